// The host's composer: its message box, its model selector, and the session behind it.

import { useCallback, useEffect, useSyncExternalStore } from 'react'
import { type Context, type Scope, type Services, using } from './context.ts'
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
  useSessions<T>(select: (list: { byId: Record<string, Listed> }) => T): T
}

interface Listed {
  origin?: string
  parentId?: string
  blank?: boolean
  cwd?: string
}

/**
 * Choosing a workspace on the new-session screen opens a blank session there, and the host tells nobody.
 * The hook gives the `value` that the blank session before it had, if that one was in another workspace.
 */
export function acrossWorkspaces<T>(): (seat: PlanSeatProps, value: T | undefined) => T | undefined {
  let last: { session: string; folder: string | undefined; value: T | undefined } | undefined
  return ({ sessionId: session, useSessions }, value) => {
    const folder = useSessions(({ byId }) => (byId[session]?.blank ? byId[session].cwd : undefined))
    const isMove = folder && last?.folder && last.session !== session && last.folder !== folder
    useEffect(() => {
      last = { session, folder, value }
    })
    return isMove ? last?.value : undefined
  }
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

/** Calls `listener` when any session changes its agent preset, and when the server is back. */
export function onSessionChange(ctx: Context, listener: () => void): void {
  ctx.on('connection/reset', listener)
  using(ctx, ['remote'], (scope) => {
    scope.effect(() => scope.remote.$on('agent-preset/selected', listener))
  })
}

export class ModelSelector {
  private directories: Services['modelDirectories'] | undefined
  private readonly listeners = new Set<() => void>()

  constructor(ctx: Context) {
    const follow = (scope: Scope<'modelDirectories'>): void =>
      void scope.effect(() => {
        this.set(scope.modelDirectories)
        return () => this.set(undefined)
      })
    using(ctx, ['modelDirectories'], (scope) => {
      // On 0.2 it reaches these through its caller's scope.
      if (scope.get('remote.session'))
        using(scope, ['modelDirectories', 'sessions', 'remote', 'remote.session'], follow)
      else follow(scope)
    })
  }

  /** The 0.1 selector reads the session's model only when it opens. */
  async reload(session: string): Promise<void> {
    await this.directories?.directoryFor(session).load()
  }

  /** The route that it shows. Empty until it has loaded, and in a host without one. */
  useRoute(session: string): string {
    const store = useSyncExternalStore(this.subscribe, () => this.directories)?.directoryFor(session).store
    const subscribe = useCallback((listener: () => void) => store?.subscribe(listener) ?? (() => {}), [store])
    return useSyncExternalStore(subscribe, () => {
      const current = store?.getSnapshot().current
      return current ? `${current.provider}/${current.model}` : ''
    })
  }

  private readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  private set(directories: Services['modelDirectories'] | undefined): void {
    this.directories = directories
    for (const listener of this.listeners) listener()
  }
}
