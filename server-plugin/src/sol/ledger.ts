// One session's fold. Its state lives in the core, and is folded anew from the log if the core is replaced.

import type { GateRestriction, SolConfig, SolEvent, SolState } from '../../generated/core.js'
import { type Agent, eventsOf, type Session, type SessionEvent } from '../host/session.ts'
import { concernsSol, isToolOutcome, SolLog } from '../host/sol-events.ts'
import { type Core, CoreTrap, core } from '../runtime/core.ts'

export class Ledger {
  private fold: { owner: Core; state: SolState; log: SolLog; seq: number } | undefined
  /** Events that trapped the core. Folding them again would only trap the next one. */
  private readonly unreadable = new Set<number>()
  /** The gate asks several times about each call. Any event or change of config drops this. */
  private held: GateRestriction[] | undefined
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
    this.held ??= this.ask((state) => state.restrictions())
    return this.held
  }

  configure(config: SolConfig): void {
    if (config === this.config) return
    this.config = config
    this.held = undefined
    this.ask((state) => state.configure(config))
  }

  see(event: SessionEvent): void {
    this.held = undefined
    this.current()
    this.take(event)
  }

  seeChild(child: Session, event: SessionEvent): void {
    this.held = undefined
    const log = this.childLogs.get(child) ?? new SolLog()
    this.childLogs.set(child, log)
    try {
      const narrowed = log.read(event)
      if (narrowed) this.ask((state) => state.applyChild(child.id, event.time, narrowed))
    } catch (error) {
      if (!isToolOutcome(event)) throw error
      this.ask((state) => state.applyChild(child.id, event.time, { kind: 'unreadable' }))
    }
  }

  close(): void {
    const { fold } = this
    this.fold = undefined
    core((owner) => owner === fold?.owner && fold.state.free())
  }

  private current(): NonNullable<Ledger['fold']> {
    const { session } = this.agent
    // Each pass that traps marks one more event as unreadable, so this ends.
    while (this.fold === undefined || this.fold.owner !== core((owner) => owner)) {
      this.fold = core((owner) => {
        const state = new owner.SolState(this.config, session.header.cwd ?? '', this.preset)
        return { owner, state, log: new SolLog(), seq: -1 }
      })
      for (const event of eventsOf(session)) if (concernsSol(event)) this.take(event)
    }
    return this.fold
  }

  private take(event: SessionEvent): void {
    const { fold } = this
    if (!fold || event.seq <= fold.seq) return
    fold.seq = event.seq
    const apply = (narrowed: SolEvent | undefined): void =>
      narrowed && core(() => fold.state.apply(event.time, narrowed))
    const standIn: SolEvent | undefined = isToolOutcome(event) ? { kind: 'unreadable' } : undefined
    try {
      apply(this.unreadable.has(event.seq) ? standIn : fold.log.read(event))
    } catch (error) {
      // The stand-in itself trapped, so no further pass can get past it.
      if (this.unreadable.has(event.seq)) throw error
      this.unreadable.add(event.seq)
      if (error instanceof CoreTrap) this.fold = undefined
      else apply(standIn)
    }
  }
}
