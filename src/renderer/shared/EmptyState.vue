<script setup lang="ts">
defineProps<{ title: string; text: string }>()
</script>

<template>
  <section class="panel column grow empty">
    <h1>{{ title }}</h1>
    <p class="faint">{{ text }}</p>
    <div class="row"><slot /></div>
  </section>
</template>

<style scoped>
.empty {
  align-items: center;
  justify-content: center;
  gap: 14px;
  text-align: center;
}
h1 {
  font-size: 22px;
  font-weight: 600;
}
p {
  max-width: 520px;
  font-size: 14px;
}
</style>
