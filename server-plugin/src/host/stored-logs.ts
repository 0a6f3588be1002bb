// Reading a session that is not loaded, without loading it.

import { stat } from 'node:fs/promises'
import type { Context } from './context.ts'
import { resumeAgent } from './gateway.ts'
import { eventsOf, type SessionEvent, type SessionHeader } from './session.ts'

interface SessionPersistence {
  /** 0.1 */
  readFrom?(id: string, fromSeq: number): Promise<{ meta: SessionHeader; events: SessionEvent[] }>
  locate?(header: SessionHeader): { path: string } | undefined
  /** 0.2. The revision stays the same for as long as the log does. */
  stat?(id: string): Promise<{ revision: unknown } | undefined>
}

interface SessionQuery {
  /** 0.2. It reads a log of an earlier format too, and holds it in memory until disposed of. */
  observeSession?(
    id: string,
    options: { projectionMode: 'none' },
  ): Promise<{ events: readonly SessionEvent[] } & Disposable>
}

declare module './context.ts' {
  interface Services {
    sessionPersistence: SessionPersistence
    sessionQuery: SessionQuery
  }
}

export interface StoredLog {
  events: readonly SessionEvent[]
  /** Whether its file is still there and unchanged. It does not keep `events` alive. */
  isCurrent(): Promise<boolean>
}

async function stampOf(path: string | undefined): Promise<string | undefined> {
  const file = path === undefined ? undefined : await stat(path).catch(() => undefined)
  return file && `${file.size} ${file.mtimeMs}`
}

async function watch(path: string | undefined): Promise<StoredLog['isCurrent']> {
  const stamp = await stampOf(path)
  return async () => (await stampOf(path)) === stamp
}

/** Undefined if there is no such session. Throws if there is one that cannot be read. */
export async function readStoredLog(ctx: Context, id: string): Promise<StoredLog | undefined> {
  const [persistence, query] = [ctx.get('sessionPersistence'), ctx.get('sessionQuery')]
  try {
    if (persistence?.stat && query?.observeSession) {
      const revision = async (): Promise<unknown> => (await persistence.stat?.(id))?.revision
      const read = await revision()
      const observation = await query.observeSession(id, { projectionMode: 'none' })
      const { events } = observation
      observation[Symbol.dispose]()
      return { events, isCurrent: async () => (await revision()) === read }
    }
    if (!persistence?.readFrom) {
      return { events: eventsOf((await resumeAgent(ctx, id)).session), isCurrent: async () => false }
    }
    const { meta, events } = await persistence.readFrom(id, 0)
    return { events, isCurrent: await watch(persistence.locate?.(meta)?.path) }
  } catch (error) {
    // 0.1 gives this failure no code. Both lines word it so.
    if (error instanceof Error && error.message.includes(`"${id}" not found`)) return undefined
    throw error
  }
}
