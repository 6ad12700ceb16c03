<script setup lang="ts">
defineProps<{ label: string; value: string; detail?: string; hint?: string }>()
</script>

<template>
  <div class="stat" role="group" :aria-label="label" :title="hint">
    <h3>{{ label }}</h3>
    <p class="value">{{ value }}</p>
    <p class="faint">
      <template v-for="(word, at) in detail?.split(' ')" :key="at"
        ><span class="word">{{ word }}</span
        >{{ ' ' }}</template
      >
    </p>
  </div>
</template>

<style scoped>
.stat {
  flex: 1;
  min-width: 0;
  align-self: flex-start;
}
/* A date does not break at its hyphens. */
.word {
  white-space: nowrap;
}
.value {
  font-size: 20px;
  font-weight: 600;
  line-height: 1.3;
}
</style>
