import { type ReactElement, useEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react'
import type { SolSignal } from '../generated/tiller-client.js'
import { ModelSelector } from './host/composer.ts'
import { fillSlot, type SessionProps } from './host/slots.ts'
import { leptos } from './leptos.ts'
import type { FeatureViews } from './page.ts'
import { showCommand } from './transcript.ts'

/** The least time between two fetches that a running turn causes. */
const PACE_MS = 300

/** Follows `value` at once after a quiet spell, and at most once in `PACE_MS` otherwise. */
function usePaced(value: string): string {
  const [paced, setPaced] = useState(value)
  const changedAt = useRef(-PACE_MS)
  useEffect(() => {
    if (value === paced) return
    const follow = (): void => {
      changedAt.current = performance.now()
      setPaced(value)
    }
    const wait = changedAt.current + PACE_MS - performance.now()
    if (wait <= 0) return follow()
    const timer = setTimeout(follow, wait)
    return () => clearTimeout(timer)
  }, [value, paced])
  return paced
}

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener)
  return () => removeEventListener('resize', listener)
}

export const solViews: FeatureViews = (page, scope) => {
  const selector = new ModelSelector(scope)
  function SolChip({ sessionId: session, useProjection, useSession }: SessionProps): ReactElement {
    const revision = useProjection<SolSignal>('tillerSol')?.revision
    // During a turn the server goes by the route in force, and after it by the selected one.
    const running = useSession(({ running }) => running)
    const stamp = usePaced([revision, running, selector.useRoute(session)].join())
    const width = useSyncExternalStore(onResize, () => innerWidth)
    const height = useSyncExternalStore(onResize, () => innerHeight)
    // The host draws this seat again for every key typed and every chunk streamed.
    return useMemo(
      () => leptos(page.wasm.mountSolChip, { session, stamp, width, height }, session),
      [session, stamp, width, height],
    )
  }
  fillSlot(scope, { name: 'conversation.input.left', id: 'tiller-sol' }, SolChip)
  showCommand(page, scope, 'sol')
}
