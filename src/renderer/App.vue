<script setup lang="ts">
import {
  darkTheme,
  NConfigProvider,
  NDialogProvider,
  NGlobalStyle,
  NMessageProvider,
  type GlobalThemeOverrides
} from 'naive-ui'
import { computed } from 'vue'
import { isDark } from './shared/theme'
import AppShell from './shell/AppShell.vue'

const overrides = computed<GlobalThemeOverrides>(() => {
  const [primaryColor, primaryColorHover] = isDark.value ? ['#56b4e9', '#7cc6ef'] : ['#0072b2', '#1a86c2']
  const sizes = { fontSize: '13px', fontSizeSmall: '13px', fontSizeMedium: '13px', heightMedium: '30px' }
  return {
    common: {
      primaryColor,
      primaryColorHover,
      primaryColorPressed: primaryColor,
      primaryColorSuppl: primaryColor,
      placeholderColor: '#85858d',
      ...sizes
    },
    DataTable: { tdPaddingSmall: '4px 8px', thPaddingSmall: '5px 8px' }
  }
})
</script>

<template>
  <NConfigProvider abstract :theme="isDark ? darkTheme : null" :theme-overrides="overrides">
    <NGlobalStyle />
    <NMessageProvider closable keep-alive-on-hover placement="bottom">
      <NDialogProvider><AppShell /></NDialogProvider>
    </NMessageProvider>
  </NConfigProvider>
</template>
