// Reading a session that is not loaded, without loading it.

import { stat } from 'node:fs/promises'
import { resumeAgent } from './branches.ts'
import type { Context } from './context.ts'
import { eventsOf, type SessionEvent, type SessionHeader } from './session.ts'

interface SessionPersistence {
  /** Absent on 0.2. */
  readFrom?(id: string, fromSeq: number): Promise<{ meta: SessionHeader; events: SessionEvent[] }>
  locate?(header: SessionHeader): { path: string } | undefined
}

declare module './context.ts' {
  interface Services {
    sessionPersistence: SessionPersistence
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
  const persistence = ctx.get('sessionPersistence')
  try {
    if (!persistence?.readFrom) {
      return { events: eventsOf((await resumeAgent(ctx, id)).session), isCurrent: async () => false }
    }
    const { meta, events } = await persistence.readFrom(id, 0)
    return { events, isCurrent: await watch(persistence.locate?.(meta)?.path) }
  } catch (error) {
    // The host gives this failure no code.
    if (error instanceof Error && error.message.includes(`"${id}" not found`)) return undefined
    throw error
  }
}
