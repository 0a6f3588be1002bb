// What the rows know of each other. It is a module, not a Cordis service, so that any row works
// with any other disabled, and loads in any order.

import type { FeatureId, Lang, RowFacts, SolSummary } from '../../generated/core.js'
import type { Reach } from '../host/rpc.ts'
import type { Agent } from '../host/session.ts'
import type { RowConfig } from './config.ts'

export interface LoadedRow {
  settings: RowConfig
  facts(lang: Lang): RowFacts
}

export interface Endpoint {
  reach: Reach
  /** The payload is whatever a browser sent: let Rust read it before acting on it. */
  handle(payload: never, signal: AbortSignal): unknown
}

export interface SolOffer {
  isEnabled(): boolean
  /** Puts a new trial under Sol, whatever its model. */
  govern(agent: Agent): Promise<void>
  /** Nothing if Sol has nothing to judge in it. */
  summary(session: string, lang: Lang): Promise<SolSummary | undefined>
  /** Has Sol take note of the files as they are, if it governs the session. */
  recordDisk(agent: Agent): Promise<void>
}

export const hub = {
  rows: new Map<FeatureId, LoadedRow>(),
  endpoints: new Map<string, Endpoint>(),
  /** The language of the page that last asked for status. */
  pageLang: 'en' as Lang,
  /** The places that this page lacked for each feature's views. */
  missingSlots: new Map<FeatureId, string[]>(),
  /** Set while Sol's row is on. */
  sol: undefined as SolOffer | undefined,
  /** Set while a row can tell open pages. */
  onStatusChange: undefined as (() => void) | undefined,
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
