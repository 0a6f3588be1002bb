// The host's composer: its message box, its model selector, and the session behind it.

import { useCallback, useSyncExternalStore } from 'react'
import { type Context, using } from './context.ts'
import type { SessionProps } from './slots.ts'

interface ModelDirectory {
  load(): Promise<unknown>
  store: {
    getSnapshot(): { current: { provider: string; model: string } | null }
    subscribe(listener: () => void): () => void
  }
}

declare module './context.ts' {
  interface Services {
    modelDirectories: { directoryFor(session: string): ModelDirectory }
  }
}

/** What the host passes to the seat beside its permission control. */
export interface PlanSeatProps extends Pick<SessionProps, 'sessionId' | 'useProjection'> {
  locked: boolean
  useSessions<T>(select: (list: { byId: Record<string, { origin?: string; parentId?: string }> }) => T): T
}

/** The session that started this one, if it is a subagent. */
export function useParentSession({ sessionId, useSessions }: PlanSeatProps): string | undefined {
  return useSessions(({ byId }) =>
    byId[sessionId]?.origin === 'subagent' ? byId[sessionId].parentId : undefined,
  )
}

export function isDraft(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('[data-composer-card] :is(textarea, [contenteditable])')
}

/** A modal dialog, such as Settings, is in front of the composer. */
export function isBehindDialog(): boolean {
  return document.querySelector('[aria-modal="true"]') !== null
}

/** The 0.1 selector reads the session's model only when it opens. */
export async function reloadModel(ctx: Context, session: string): Promise<void> {
  await ctx.get('modelDirectories')?.directoryFor(session).load()
}

/** Calls `listener` when any session changes its agent preset, and when the server is back. */
export function onSessionChange(ctx: Context, listener: () => void): void {
  ctx.on('connection/reset', listener)
  using(ctx, ['remote'], (scope) => {
    scope.effect(() => scope.remote.$on('agent-preset/selected', listener))
  })
}

/** The route that the model selector shows. Empty until it has loaded, and in a host without one. */
export function useSelectedModel(ctx: Context, session: string): string {
  const store = ctx.get('modelDirectories')?.directoryFor(session).store
  const subscribe = useCallback((listener: () => void) => store?.subscribe(listener) ?? (() => {}), [store])
  return useSyncExternalStore(subscribe, () => {
    const current = store?.getSnapshot().current
    return current ? `${current.provider}/${current.model}` : ''
  })
}
