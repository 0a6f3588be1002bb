// Agents, sessions and their logs.

import type { Scope } from './context.ts'
import { MissingSeam } from './seams.ts'

export interface SessionEvent<Data = unknown> {
  type: string
  seq: number
  time: number
  data: Data
  /** `'append'`, unless the event replaces an earlier one, as pruning does. */
  surfaceOp?: unknown
  /** Among them, those that it replaces. */
  sourceEventSeqs?: readonly number[]
}

export interface SessionHeader {
  /** The log's format: 0 on 0.1.0, 4 on 0.2. */
  version: number
  id: string
  cwd?: string
  parentSession?: string
  origin?: string
  agentPreset?: string
  seedLength?: number
  isSeeded?: boolean
}

export interface Session {
  id: string
  header: SessionHeader
  events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
  /** Only for event types of the host's own. A message needs its `surfaceOp`. */
  append(type: string, data: unknown, intent?: { surfaceOp: 'append' }): unknown
}

export interface ContentBlock {
  type: string
  text?: string
}

export interface Message {
  id: string
  role: string
  content: readonly ContentBlock[]
  source: { kind: string; plugin?: string; form?: string; summary?: string }
}

export interface Agent {
  id: string
  ctx: Scope
  session: Session
  status: string
  followup(message: Message): void
  steer(message: Message): void
  inject(message: Message): void
  whenIdle(): Promise<void>
}

export interface Agents {
  get(id: string): Agent | undefined
}

export interface Sessions {
  get(id: string): Session | undefined
  flush(session: Session): Promise<unknown>
}

declare module './context.ts' {
  interface Services {
    agents: Agents
    sessions: Sessions
  }
  interface Events {
    'session/event'(session: Session, event: SessionEvent): void
    /** 0.2 waits for each listener. A throw fails the creation, and a returned value skips later listeners. */
    'agent/created'(payload: { agent: Agent; source?: string }): Promise<void> | void
  }
}

const LOG_READER = 'session.snapshotEvents'

/** The seam that the host lacks, if its sessions' logs cannot be read. */
export function lackedForLogs(session: Session): string | undefined {
  if (!('snapshotEvents' in session || 'events' in session)) return LOG_READER
  return 'requestHeader' in session ? undefined : 'session.requestHeader'
}

/** The whole log. Prefer a projection for anything read more than once. */
export function eventsOf(session: Session): readonly SessionEvent[] {
  const events = session.snapshotEvents?.() ?? session.events
  // An empty log in its place would look like a session in which nothing has happened.
  if (!events) throw new MissingSeam(LOG_READER)
  return events
}
