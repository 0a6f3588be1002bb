import { type ReactElement, useEffect, useState, useSyncExternalStore } from 'react'
import type { PlanProjection } from '../generated/tiller-client.js'
import {
  acrossWorkspaces,
  isBehindDialog,
  isDraft,
  ModelSelector,
  onSessionChange,
  type PlanSeatProps,
  useParentSession,
} from './host/composer.ts'
import { fillSlot } from './host/slots.ts'
import { leptos } from './leptos.ts'
import type { FeatureViews } from './page.ts'
import type { Wasm } from './wasm.ts'

/** Just after the host's Permission row. */
const DEFAULT_MODE_ORDER = -19
/** The lowest is drawn, and a tie throws. The host's chip has 0, and other plugins take -1. */
const SEAT_PRIORITY = -1.5

export const planViews: FeatureViews = (page, scope) => {
  const { wasm, settings } = page
  const changes = new EventTarget()
  onSessionChange(scope, () => changes.dispatchEvent(new Event('change')))
  const selector = new ModelSelector(scope)
  page.answer(scope, 'host/reload-model', (session: string) => selector.reload(session))
  const useCarried = acrossWorkspaces<PlanProjection>()

  function PlanControl(seat: PlanSeatProps): ReactElement {
    const { sessionId, useProjection, locked } = seat
    const projection = useProjection<PlanProjection>('plan')
    const parent = useParentSession(seat)
    const carried = useCarried(seat, projection)
    const epoch = useCount(changes, 'change', () => true)
    const presses = useCount(window, 'keydown', (event) => takesShortcut(wasm, event as KeyboardEvent))
    const props = {
      session: sessionId,
      locked,
      presses,
      epoch,
      ...(parent && { parent }),
      ...(carried && { carried }),
      ...(projection && { projection }),
    }
    return leptos(wasm.mountPlanControl, props, sessionId)
  }

  function DefaultMode(): ReactElement {
    const writable = useSyncExternalStore(settings.subscribe, settings.isWritable)
    return leptos(wasm.mountDefaultMode, { writable })
  }

  fillSlot(scope, { name: 'conversation.input.plan', priority: SEAT_PRIORITY }, PlanControl)
  fillSlot(
    scope,
    { name: 'settings.general.item', id: 'tiller-default-mode', order: DEFAULT_MODE_ORDER },
    DefaultMode,
  )
}

/** How many events `counts` has accepted since the component mounted. */
function useCount(target: EventTarget, type: string, counts: (event: Event) => boolean): number {
  const [count, setCount] = useState(0)
  useEffect(() => {
    const listener = (event: Event): void => {
      if (counts(event)) setCount((count) => count + 1)
    }
    target.addEventListener(type, listener)
    return () => target.removeEventListener(type, listener)
  })
  return count
}

function takesShortcut(wasm: Wasm, event: KeyboardEvent): boolean {
  // Plain typing never crosses into Wasm. Autofill sends key events that have no key.
  const isTyping = (event.key?.length ?? 0) < 2 && !(event.ctrlKey || event.altKey || event.metaKey)
  if (isTyping || !wasm.isPlanShortcut(event, isDraft(event.target)) || isBehindDialog()) return false
  // Or macOS would type the Option character into the draft.
  event.preventDefault()
  return !event.repeat
}
