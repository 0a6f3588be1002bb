// One session's fold. Its state lives in the core, and is folded anew from the log if the core is replaced.

import type { GateRestriction, SolConfig, SolEvent, SolState } from '../../generated/core.js'
import { isFromPerson } from '../host/messages.ts'
import { type Agent, eventsOf, type Message, type Session, type SessionEvent } from '../host/session.ts'
import { concernsSol, isToolOutcome, SolLog } from '../host/sol-events.ts'
import { type Core, CoreTrap, core } from '../runtime/core.ts'

interface Fold {
  owner: Core
  state: SolState
  log: SolLog
  seq: number
  /** The person's latest words could not be read, and they may have forbidden changes. */
  deaf: boolean
}

export class Ledger {
  private fold: Fold | undefined
  /** Events that trapped the core once, which may have been the instance's fault and not theirs. */
  private readonly suspect = new Set<number>()
  /** Events that trapped the core twice. Folding them again would only trap the next one. */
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
    if (!this.held && this.current().deaf) throw new Error("Sol could not read the person's last message")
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
    const { fold } = this
    this.fold = undefined
    try {
      core((owner) => owner === fold?.owner && fold.state.free())
    } catch {
      // The state went with the instance that trapped.
    }
  }

  private current(): Fold {
    const { session } = this.agent
    // Each pass that traps marks one more event as suspect or unreadable, so this ends.
    while (this.fold === undefined || this.fold.owner !== core((owner) => owner)) {
      this.fold = core((owner) => {
        const state = new owner.SolState(this.config, session.header.cwd ?? '', this.preset)
        return { owner, state, log: new SolLog(owner.solSectionHeading(), session), seq: -1, deaf: false }
      })
      for (const event of eventsOf(session)) if (concernsSol(event)) this.take(event)
    }
    return this.fold
  }

  private take(event: SessionEvent): void {
    const { fold } = this
    if (!fold || event.seq <= fold.seq) return
    fold.seq = event.seq
    if (event.type === 'user/message' && isFromPerson(event.data as Message)) {
      fold.deaf = this.unreadable.has(event.seq)
    }
    const apply = (narrowed: SolEvent[]): void => {
      for (const each of narrowed) core(() => fold.state.apply(event.time, each))
    }
    const standIn: SolEvent[] = isToolOutcome(event) ? [{ kind: 'unreadable' }] : []
    try {
      apply(this.unreadable.has(event.seq) ? standIn : fold.log.read(event))
    } catch (error) {
      // The stand-in itself trapped, so no further pass can get past it.
      if (this.unreadable.has(event.seq)) throw error
      const trapped = error instanceof CoreTrap
      if (!trapped || this.suspect.has(event.seq)) this.unreadable.add(event.seq)
      this.suspect.add(event.seq)
      if (trapped) this.fold = undefined
      else apply(standIn)
    }
  }
}
