// The host's live list of sessions, and going to one of them.

import type { Context } from './context.ts'

interface Observable<T> {
  getSnapshot(): T
  subscribe(listener: () => void): () => void
}

interface Summary {
  id: string
  running: boolean
  updatedAt: number
  /** 0.1. On 0.2 it is in the session's status. */
  pendingInteraction?: string
  projectionValues?: Record<string, unknown>
}

interface Sessions {
  list: Observable<{ byId: Record<string, Summary> }>
  /** DSH 0.2 moved this to `uiWorkspace`. */
  open?(id: string): void
}

type Statuses = Observable<ReadonlyMap<string, { pendingInteraction?: unknown }>>

declare module './context.ts' {
  interface Services {
    sessions: Sessions
    workspaces: { list: Observable<{ archivedSessionIds?: readonly string[] }> }
    /** 0.2 */
    uiSession: { sessionStatus?: Statuses }
    /** Late 0.2 made it a service of its own. */
    'uiSession.sessionStatus': Statuses
    uiWorkspace: { openSession(id: string): unknown }
  }
}

export interface ListedSession {
  id: string
  running: boolean
  /** On a question or an approval. */
  waiting: boolean
  archived: boolean
  updatedAt: number
  projections: Record<string, unknown>
}

function statusesOf(ctx: Context): Statuses | undefined {
  try {
    return ctx.get('uiSession.sessionStatus') ?? ctx.get('uiSession')?.sessionStatus
  } catch {
    // Where it is a service but is not loaded, reading it as a member throws.
    return undefined
  }
}

export function listSessions(ctx: Context): ListedSession[] {
  const statuses = statusesOf(ctx)?.getSnapshot()
  const archived = new Set(ctx.get('workspaces')?.list.getSnapshot().archivedSessionIds)
  return Object.values(ctx.get('sessions')?.list.getSnapshot().byId ?? {}).map((summary) => ({
    id: summary.id,
    running: summary.running,
    waiting: (summary.pendingInteraction ?? statuses?.get(summary.id)?.pendingInteraction) !== undefined,
    archived: archived.has(summary.id),
    updatedAt: summary.updatedAt,
    projections: summary.projectionValues ?? {},
  }))
}

/** Calls `listener` whenever the list may have changed, until the returned function is called. */
export function onSessionsChange(ctx: Context, listener: () => void): () => void {
  const sources = [ctx.get('sessions')?.list, ctx.get('workspaces')?.list, statusesOf(ctx)]
  const stops = sources.map((source) => source?.subscribe(listener))
  return () => {
    for (const stop of stops) stop?.()
  }
}

const LISTING_PATIENCE_MS = 10_000

/** A session that the server has just made may reach the page after the answer that names it. */
function whenListed(ctx: Context, id: string): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (listed: boolean): void => {
      clearTimeout(timer)
      stop()
      resolve(listed)
    }
    const check = (): void => {
      if (ctx.get('sessions')?.list.getSnapshot().byId[id]) finish(true)
    }
    const timer = setTimeout(finish, LISTING_PATIENCE_MS, false)
    const stop = onSessionsChange(ctx, check)
    check()
  })
}

/** False if the host does not list the session, or has no way to open one. */
export async function openSession(ctx: Context, id: string): Promise<boolean> {
  if (!(await whenListed(ctx, id))) return false
  const [sessions, workspace] = [ctx.get('sessions'), ctx.get('uiWorkspace')]
  if (sessions?.open) sessions.open(id)
  else if (workspace) await workspace.openSession(id)
  else return false
  return true
}
