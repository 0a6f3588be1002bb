// Moves a session to its mode's model whenever it enters the mode.

import type { PlanConfig, PlanMode } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { isSubagent } from '../host/lineage.ts'
import {
  currentModel,
  defaultModel,
  loggedModel,
  offeredModels,
  type Route,
  readsModelEarly,
  selectModel,
  selectModelAtOnce,
} from '../host/models.ts'
import { eventsByMode, planModeOf } from '../host/plan-mode.ts'
import type { Agent, Session } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'

interface Stay {
  /** The mode that the selected model was chosen for. Absent before a session's first one. */
  mode: PlanMode | undefined
  /** The model last used in each mode. */
  used: { [mode in PlanMode]?: Route | undefined }
  /** The models as configured at that time. */
  configured?: string
  /** Resolves once the selection is made, with what went wrong if anything did. */
  settled?: Promise<string | undefined>
}

function replay(session: Session): Stay {
  const stay: Stay = { mode: undefined, used: {} }
  let route: Route | undefined
  for (const [event, mode] of eventsByMode(session)) {
    route = loggedModel(event) ?? route
    if (event.type !== 'step/end') continue
    stay.mode = mode
    stay.used[mode] = route
  }
  return stay
}

export class ModeModels {
  private readonly stays = new WeakMap<Session, Stay>()
  /** As last listed, for a host on which a switch of mode cannot wait for the list. */
  private offered: Route[] | undefined

  constructor(
    private readonly ctx: Context,
    private readonly row: Row<PlanConfig>,
  ) {}

  /** Resolves once the agent has its mode's model, with the reason if it could not get it. */
  async follow(agent: Agent, reselect = false): Promise<string | undefined> {
    const { session } = agent
    const { config } = this.row
    if (!(config.planModel || config.buildModel) || isSubagent(session)) {
      this.stays.delete(session)
      return undefined
    }
    if (readsModelEarly(agent)) this.offered ??= await offeredModels(this.ctx)
    const mode = planModeOf(this.ctx, agent) ?? 'build'
    const stay = this.stays.get(session) ?? replay(session)
    this.stays.set(session, stay)
    const configured = JSON.stringify([config.planModel, config.buildModel])
    // A blank session follows Settings. One under way does only if it is on screen, which `reselect` says.
    const isOutdated = stay.configured !== configured && !session.requestHeader()
    if (stay.mode !== mode || isOutdated || reselect) {
      const left = stay.mode
      let chosen: Route | undefined
      const entering = this.enter(agent, (current, offered) => {
        chosen = this.choose(stay, mode, left, current, offered)
        return chosen
      })
      // The host's reason may not say which model it means.
      const problem = (error: unknown): string =>
        chosen ? `${chosen.provider}/${chosen.model}. ${messageOf(error)}` : messageOf(error)
      Object.assign(stay, { mode, configured, settled: entering.then(() => undefined, problem) })
    }
    return stay.settled
  }

  private async enter(
    agent: Agent,
    choose: (current: Route | undefined, offered: Route[]) => Route | undefined,
  ): Promise<void> {
    const { ctx, offered = [] } = this
    if (!readsModelEarly(agent)) {
      return selectModel(ctx, agent, async () =>
        choose(...(await Promise.all([currentModel(ctx, agent), offeredModels(ctx)]))),
      )
    }
    try {
      await selectModelAtOnce(ctx, agent, (current) => choose(current, offered))
    } finally {
      this.offered = await offeredModels(ctx)
    }
  }

  private choose(
    stay: Stay,
    mode: PlanMode,
    left: PlanMode | undefined,
    current: Route | undefined,
    offered: Route[],
  ): Route | undefined {
    if (!current) throw new Error('the session has no model')
    if (left && left !== mode) stay.used[left] = current
    const earlier = stay.used[mode] ?? defaultModel(this.ctx) ?? current
    return core((c) => c.planModelOnEntry({ mode, config: this.row.config, current, earlier, offered }))
  }
}
