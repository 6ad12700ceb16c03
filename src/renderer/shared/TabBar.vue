<script setup lang="ts" generic="Name extends string">
defineProps<{ tabs: readonly Name[] }>()
const current = defineModel<Name>({ required: true })
</script>

<template>
  <div class="tabs" role="tablist">
    <button v-for="name in tabs" :key="name" role="tab" :aria-selected="name === current" @click="current = name">
      {{ name }}
    </button>
  </div>
</template>

<style scoped>
.tabs {
  display: flex;
  gap: 20px;
  border-bottom: 1px solid var(--line);
}
button {
  padding: 2px 0 6px;
  border: 0;
  border-bottom: 2px solid transparent;
  background: none;
  color: inherit;
  font: inherit;
  cursor: pointer;
}
button[aria-selected='true'] {
  border-color: var(--accent);
  color: var(--accent);
}
</style>
