// Which sessions Sol governs, and a ledger for each. A session on another route has none, so none of its
// events cross into the core; its log is folded if and when it comes under Sol.

import { isDeepStrictEqual } from 'node:util'
import type { SolConfig, SolRoute } from '../../generated/core.js'
import { storedRecords, Unsaved, writeRecord } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import { isSubagent, rootOf } from '../host/lineage.ts'
import { followLogs } from '../host/log-events.ts'
import { presetOf } from '../host/routes.ts'
import type { Agent, Session, SessionEvent } from '../host/session.ts'
import { concernsSol, RECORD_COMMAND } from '../host/sol-events.ts'
import { core } from '../runtime/core.ts'
import type { Row } from '../runtime/row.ts'
import { Ledger } from './ledger.ts'

export type SolScope = Scope<'agents' | 'sessions' | 'commands'>

interface Standing {
  route: SolRoute
  /** The config that `governed` was worked out from. */
  config?: SolConfig
  governed?: boolean
}

export class SolSessions {
  private readonly ledgers = new WeakMap<Session, Ledger>()
  private readonly standings = new WeakMap<Agent, Standing>()
  /** A child that is being disposed still logs the end of its turn, when the host no longer lists it. */
  private readonly children = new WeakMap<Session, Agent>()
  /** What the person last said with `/sol on` or `/sol off`. */
  private readonly switches = new WeakMap<Session, boolean | undefined>()
  /** Why a record could not be saved, until a command has said so. */
  readonly unsaved = new WeakMap<Agent, string>()
  private readonly recording = new WeakSet<Ledger>()

  constructor(
    readonly row: Row<SolConfig>,
    readonly scope: SolScope,
  ) {
    followLogs(scope, (session, event) => {
      if (concernsSol(event)) this.see(session, event)
    })
    scope.on('agent/disposed', ({ agent }) => this.close(agent))
  }

  /** Notes the route that the agent's next request takes. */
  follow(agent: Agent, provider = '', model = ''): void {
    const route = this.routeOf(agent, provider, model)
    if (!isDeepStrictEqual(this.standings.get(agent)?.route, route)) this.standings.set(agent, { route })
  }

  routeOf(agent: Agent, provider: string, model: string): SolRoute {
    const switched = this.switchOf(rootOf(this.scope, agent).session)
    return { provider, model, preset: presetOf(this.scope, agent), switched }
  }

  /** The route of the step under way, or else of the last one. */
  routeInForce(agent: Agent): SolRoute {
    return this.standing(agent).route
  }

  /** Whether the route in force for this very agent is one of Sol's. */
  matches(agent: Agent): boolean {
    const standing = this.standing(agent)
    if (standing.config !== this.row.config) {
      standing.governed = this.governs(standing.route)
      standing.config = this.row.config
    }
    return standing.governed === true
  }

  governs(route: SolRoute): boolean {
    return core((c) => c.solGoverns(this.row.config, route))
  }

  /** The ledger of the task that the agent works on, while Sol governs it. */
  governing(agent: Agent): Ledger | undefined {
    const root = rootOf(this.scope, agent)
    return this.matches(root) ? this.open(root) : undefined
  }

  isOpen(agent: Agent): boolean {
    return this.ledgers.has(agent.session)
  }

  open(agent: Agent): Ledger {
    const { config } = this.row
    // A blank session can still change its preset. In a turn, `follow` has already asked the host.
    const preset = agent.status === 'running' ? this.routeInForce(agent).preset : presetOf(this.scope, agent)
    if (this.ledgers.get(agent.session)?.preset !== preset) this.close(agent)
    const ledger = this.ledgers.get(agent.session) ?? new Ledger(agent, config, preset)
    this.ledgers.set(agent.session, ledger)
    ledger.configure(config)
    return ledger
  }

  close(agent: Agent): void {
    const ledger = this.ledgers.get(agent.session)
    this.ledgers.delete(agent.session)
    ledger?.close()
  }

  /** Resolves once the record is in the ledger, and on disk unless `unsaved` says otherwise. */
  async record(agent: Agent, json: string): Promise<void> {
    const line = core((c) => c.solRecordLine(json, this.row.lang))
    await writeRecord(this.scope, agent, { name: RECORD_COMMAND, args: json, line }).catch((error) => {
      if (!(error instanceof Unsaved)) throw error
      this.unsaved.set(agent, error.message)
    })
    const switched = core((c) => c.solSwitchIn(json))
    if (switched === undefined) return
    this.switches.set(agent.session, switched)
    const { provider, model } = this.routeInForce(agent)
    this.follow(agent, provider, model)
  }

  private switchOf(session: Session): boolean | undefined {
    if (!this.switches.has(session)) {
      const switches = storedRecords(session, RECORD_COMMAND).flatMap(
        (json) => core((c) => c.solSwitchIn(json)) ?? [],
      )
      this.switches.set(session, switches.at(-1))
    }
    return this.switches.get(session)
  }

  private standing(agent: Agent): Standing {
    // The row was reloaded in the middle of a step, or the session has only just been resumed.
    if (!this.standings.has(agent)) {
      const route = agent.session.requestHeader()?.config
      this.follow(agent, route?.provider, route?.model)
    }
    return this.standings.get(agent) as Standing
  }

  private see(session: Session, event: SessionEvent): void {
    try {
      this.ledgers.get(session)?.see(event)
      if (!isSubagent(session)) return
      const child = this.scope.agents.get(session.id) ?? this.children.get(session)
      if (!child) return
      this.children.set(session, child)
      const ledger = this.governing(child)
      if (!ledger || ledger.agent === child) return
      ledger.seeChild(session, event)
      void this.recordChildren(ledger)
    } catch (error) {
      this.scope.logger.warn(`Sol skipped a ${event.type} event`, error)
    }
  }

  private async recordChildren(ledger: Ledger): Promise<void> {
    if (this.recording.has(ledger)) return
    this.recording.add(ledger)
    try {
      let written: string | undefined
      while (this.ledgers.get(ledger.agent.session) === ledger) {
        const due = ledger.ask((state) => state.childrenRecord())
        if (due === undefined || due === written) break
        await this.record(ledger.agent, due)
        written = due
      }
    } catch (error) {
      this.scope.logger.warn("Sol could not record a subagent's tokens", error)
    } finally {
      this.recording.delete(ledger)
    }
  }
}
