// Which sessions Sol governs, and a fold for each. A session on another route has none, so none of its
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
import { SolFold } from './fold.ts'

export type SolScope = Scope<'agents' | 'sessions' | 'commands'>

interface RouteInForce {
  route: SolRoute
  /** The config that `governed` was worked out from. */
  config?: SolConfig
  governed?: boolean
}

export class SolSessions {
  private readonly folds = new WeakMap<Session, SolFold>()
  private readonly routes = new WeakMap<Agent, RouteInForce>()
  /** A child that is being disposed still logs the end of its turn, when the host no longer lists it. */
  private readonly children = new WeakMap<Session, Agent>()
  /** What the person last said with `/sol on` or `/sol off`. */
  private readonly switches = new WeakMap<Session, boolean | undefined>()
  /** Why a record could not be saved, until a command has said so. */
  readonly unsaved = new WeakMap<Agent, string>()
  private readonly recording = new WeakSet<SolFold>()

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
    if (!isDeepStrictEqual(this.routes.get(agent)?.route, route)) this.routes.set(agent, { route })
  }

  routeOf(agent: Agent, provider: string, model: string): SolRoute {
    const switched = this.switchOf(rootOf(this.scope, agent).session)
    return { provider, model, preset: presetOf(this.scope, agent), switched }
  }

  /** The route of the step under way, or else of the last one. */
  routeInForce(agent: Agent): SolRoute {
    return this.inForce(agent).route
  }

  /** Whether the route in force for this very agent is one of Sol's. */
  matches(agent: Agent): boolean {
    const inForce = this.inForce(agent)
    if (inForce.config !== this.row.config) {
      inForce.governed = this.governs(inForce.route)
      inForce.config = this.row.config
    }
    return inForce.governed === true
  }

  governs(route: SolRoute): boolean {
    return core((c) => c.solGoverns(this.row.config, route))
  }

  /** The fold of the task that the agent works on, while Sol governs it. */
  governing(agent: Agent): SolFold | undefined {
    const root = rootOf(this.scope, agent)
    return this.matches(root) ? this.open(root) : undefined
  }

  isOpen(agent: Agent): boolean {
    return this.folds.has(agent.session)
  }

  open(agent: Agent): SolFold {
    const { config } = this.row
    // A blank session can still change its preset. In a turn, `follow` has already asked the host.
    const preset = agent.status === 'running' ? this.routeInForce(agent).preset : presetOf(this.scope, agent)
    if (this.folds.get(agent.session)?.preset !== preset) this.close(agent)
    const fold = this.folds.get(agent.session) ?? new SolFold(agent, config, preset)
    this.folds.set(agent.session, fold)
    fold.configure(config)
    return fold
  }

  close(agent: Agent): void {
    const fold = this.folds.get(agent.session)
    this.folds.delete(agent.session)
    fold?.close()
  }

  /** Resolves once the record is in the fold, and on disk unless `unsaved` says otherwise. */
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

  private inForce(agent: Agent): RouteInForce {
    // The row was reloaded in the middle of a step, or the session has only just been resumed.
    if (!this.routes.has(agent)) {
      const route = agent.session.requestHeader()?.config
      this.follow(agent, route?.provider, route?.model)
    }
    return this.routes.get(agent) as RouteInForce
  }

  private see(session: Session, event: SessionEvent): void {
    try {
      this.folds.get(session)?.see(event)
      if (!isSubagent(session)) return
      const child = this.scope.agents.get(session.id) ?? this.children.get(session)
      if (!child) return
      this.children.set(session, child)
      const fold = this.governing(child)
      if (!fold || fold.agent === child) return
      fold.seeChild(session, event)
      void this.recordChildren(fold)
    } catch (error) {
      this.scope.logger.warn(`Sol skipped a ${event.type} event`, error)
    }
  }

  private async recordChildren(fold: SolFold): Promise<void> {
    if (this.recording.has(fold)) return
    this.recording.add(fold)
    try {
      let written: string | undefined
      while (this.folds.get(fold.agent.session) === fold) {
        const due = fold.ask((state) => state.childrenRecord())
        if (due === undefined || due === written) break
        await this.record(fold.agent, due)
        written = due
      }
    } catch (error) {
      this.scope.logger.warn("Sol could not record a subagent's tokens", error)
    } finally {
      this.recording.delete(fold)
    }
  }
}
