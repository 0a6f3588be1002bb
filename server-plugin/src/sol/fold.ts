// One session's fold. Its state lives in the core, and is folded anew from the log if the core is replaced.

import type { GateRestriction, SolConfig, SolEvent, SolState } from '../../generated/core.js'
import { type Agent, eventsOf, type Session, type SessionEvent } from '../host/session.ts'
import { concernsSol, SolLog, standInFor } from '../host/sol-events.ts'
import { type Core, CoreTrap, core } from '../runtime/core.ts'

/** How far one instance of the core has folded the log. */
interface Progress {
  owner: Core
  state: SolState
  log: SolLog
  seq: number
}

export class SolFold {
  private progress: Progress | undefined
  /** Events that trapped the core once, which may have been the instance's fault and not theirs. */
  private readonly trappedOnce = new Set<number>()
  /** Events that trapped the core twice. Folding them again would only trap the next one. */
  private readonly skipped = new Set<number>()
  /** The gate asks several times about each call. Any event or change of config drops this. */
  private cachedRestrictions: GateRestriction[] | undefined
  private readonly childLogs = new WeakMap<Session, SolLog>()

  constructor(
    readonly agent: Agent,
    private config: SolConfig,
    readonly preset: string | undefined,
  ) {}

  /** Asks the state, which is up to date with the log. */
  ask<T>(question: (state: SolState) => T): T {
    const { state } = this.current()
    return core(() => question(state))
  }

  restrictions(): GateRestriction[] {
    this.cachedRestrictions ??= this.ask((state) => state.restrictions())
    return this.cachedRestrictions
  }

  configure(config: SolConfig): void {
    if (config === this.config) return
    this.config = config
    this.cachedRestrictions = undefined
    this.ask((state) => state.configure(config))
  }

  see(event: SessionEvent): void {
    this.cachedRestrictions = undefined
    this.current()
    this.take(event)
  }

  seeChild(child: Session, event: SessionEvent): void {
    this.cachedRestrictions = undefined
    const log =
      this.childLogs.get(child) ??
      new SolLog(
        core((c) => c.solSectionHeading()),
        child,
      )
    this.childLogs.set(child, log)
    for (const narrowed of log.read(event))
      this.ask((state) => state.applyChild(child.id, event.time, narrowed))
  }

  close(): void {
    const { progress } = this
    this.progress = undefined
    try {
      core((owner) => owner === progress?.owner && progress.state.free())
    } catch {
      // The state went with the instance that trapped.
    }
  }

  private current(): Progress {
    const { session } = this.agent
    // Each pass that traps marks one more event as trapped once or skipped, so this ends.
    while (this.progress === undefined || this.progress.owner !== core((owner) => owner)) {
      this.progress = core((owner) => {
        const state = new owner.SolState(this.config, session.header.cwd ?? '', this.preset)
        return { owner, state, log: new SolLog(owner.solSectionHeading(), session), seq: -1 }
      })
      for (const event of eventsOf(session)) if (concernsSol(event)) this.take(event)
    }
    return this.progress
  }

  private take(event: SessionEvent): void {
    const { progress } = this
    if (!progress || event.seq <= progress.seq) return
    progress.seq = event.seq
    const apply = (narrowed: SolEvent[]): void => {
      for (const each of narrowed) core(() => progress.state.apply(event.time, each))
    }
    try {
      apply(this.skipped.has(event.seq) ? standInFor(event) : progress.log.read(event))
    } catch (error) {
      // The stand-in itself trapped, so no further pass can get past it.
      if (this.skipped.has(event.seq)) throw error
      const trapped = error instanceof CoreTrap
      if (!trapped || this.trappedOnce.has(event.seq)) this.skipped.add(event.seq)
      this.trappedOnce.add(event.seq)
      if (trapped) this.progress = undefined
      else apply(standInFor(event))
    }
  }
}
