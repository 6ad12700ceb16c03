import { useEventListener } from '@vueuse/core'

const ACTIONS = 'button, .n-dropdown-option, .n-base-select-option'
/** Controls that step through something, where every press counts. */
const STEPPERS = '[data-repeats], .n-input-number'

function isAction({ target }: Event): boolean {
  return target instanceof Element && target.closest(ACTIONS) !== null && !target.closest(STEPPERS)
}

function swallow(event: Event): void {
  event.preventDefault()
  event.stopImmediatePropagation()
}

/**
 * A double click on a button counts as one click, and a held Enter as one press. The second half is dropped wherever it
 * lands, since by then a dialog or another button may have taken the first one's place.
 */
export function useSingleClicks(): void {
  let beganOnAction = false
  useEventListener(
    ['mousedown', 'mouseup', 'click'],
    (event) => {
      if (event.type === 'mousedown' && event.detail === 1) beganOnAction = isAction(event)
      if (event.detail > 1 && beganOnAction) swallow(event)
    },
    { capture: true }
  )
  useEventListener(
    'keydown',
    (event) => {
      if (event.repeat && event.key === 'Enter' && !(event.target instanceof HTMLTextAreaElement)) swallow(event)
    },
    { capture: true }
  )
}
