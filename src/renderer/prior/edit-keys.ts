import { onKeyStroke } from '@vueuse/core'
import { onScopeDispose } from 'vue'
import { TEXT_FIELDS, type Events } from '@contract/calls'
import { subscribe } from '../shared/bridge'

/** Hears Undo and Redo, from the keyboard and the menu, unless they are meant for a text field or a dialog is open. */
export function onUndoRedo(act: (step: Events['menu.edit']) => void): void {
  function actInView(step: Events['menu.edit']): void {
    if (!document.querySelector('[role="dialog"]')) act(step)
  }
  onScopeDispose(subscribe('menu.edit', actInView))
  onKeyStroke(['z', 'Z', 'y', 'Y'], (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || document.activeElement?.matches(TEXT_FIELDS)) return
    // Or else the menu's accelerator would act as well.
    event.preventDefault()
    actInView(event.shiftKey || event.key.toLowerCase() === 'y' ? 'redo' : 'undo')
  })
}
