// Each session's digest, whether or not the session is loaded.

import type { Membership } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { Digest } from '../host/digest.ts'
import { eventsOf, type Session } from '../host/session.ts'
import { readStoredLog, type StoredLog } from '../host/stored-logs.ts'
import { core } from '../runtime/core.ts'

export const RECORD_COMMAND = 'brainstorm-record'

/** In characters. The least recently read digests of unloaded sessions are dropped past it. */
const COLD_BUDGET = 16_000_000
const ENTRY_OVERHEAD = 4_000

interface Cold {
  digest: Digest
  isCurrent: StoredLog['isCurrent']
  size: number
}

export class Logs {
  private readonly live = new WeakMap<Session, Digest>()
  private readonly memberships = new WeakMap<Digest, { read: number; latest?: Membership }>()
  private readonly cold = new Map<string, Cold>()
  private coldSize = 0

  constructor(private readonly scope: Scope<'sessions'>) {
    scope.on('agent/created', ({ agent }) => this.forget(agent.id))
  }

  of(session: Session): Digest {
    const digest = this.live.get(session) ?? new Digest(RECORD_COMMAND)
    this.live.set(session, digest)
    return digest.advance(eventsOf(session))
  }

  /** Undefined if there is no such session. */
  async read(id: string): Promise<Digest | undefined> {
    const loaded = (): Digest | undefined => {
      const session = this.scope.sessions.get(id)
      return session && this.of(session)
    }
    if (this.scope.sessions.get(id)) return loaded()
    const stored = await this.readCold(id)
    return loaded() ?? stored
  }

  /** The tree that the log last started or joined. A log without records never reaches the core. */
  membership(digest: Digest): Membership | undefined {
    const known = this.memberships.get(digest) ?? { read: 0 }
    for (const record of digest.records.slice(known.read)) {
      known.latest = core((c) => c.brainstormMembership(record)) ?? known.latest
    }
    this.memberships.set(digest, { ...known, read: digest.records.length })
    return known.latest
  }

  /** As `membership`, but nothing in a fork, which inherits another session's. */
  ownMembership(session: Session): Membership | undefined {
    const membership = this.membership(this.of(session))
    return membership?.session === session.id ? membership : undefined
  }

  private async readCold(id: string): Promise<Digest | undefined> {
    let entry = this.cold.get(id)
    if (!(await entry?.isCurrent())) {
      const log = await readStoredLog(this.scope, id)
      entry = log && digested(log)
    }
    this.forget(id)
    if (!entry) return undefined
    for (const oldest of this.cold.keys()) {
      if (this.coldSize + entry.size <= COLD_BUDGET) break
      this.forget(oldest)
    }
    this.cold.set(id, entry)
    this.coldSize += entry.size
    return entry.digest
  }

  private forget(id: string): void {
    this.coldSize -= this.cold.get(id)?.size ?? 0
    this.cold.delete(id)
  }
}

function digested({ events, isCurrent }: StoredLog): Cold {
  const digest = new Digest(RECORD_COMMAND).advance(events)
  // Only a running session's steps use these, and they hold on to the messages they were cut from.
  digest.receipts.length = 0
  digest.said = ''
  const texts = [...digest.records, digest.reply ?? '']
  return { digest, isCurrent, size: texts.reduce((sum, text) => sum + text.length, ENTRY_OVERHEAD) }
}
