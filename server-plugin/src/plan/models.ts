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
  selectModel,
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
    const mode = planModeOf(this.ctx, agent) ?? 'build'
    const stay = this.stays.get(session) ?? replay(session)
    this.stays.set(session, stay)
    const configured = JSON.stringify([config.planModel, config.buildModel])
    // A blank session follows Settings. One under way does only if it is on screen, which `reselect` says.
    const isOutdated = stay.configured !== configured && !session.requestHeader()
    if (stay.mode !== mode || isOutdated || reselect) {
      const left = stay.mode
      const entering = selectModel(this.ctx, agent, () => this.choose(agent, stay, mode, left))
      Object.assign(stay, { mode, configured, settled: entering.then(() => undefined, messageOf) })
    }
    return stay.settled
  }

  private async choose(
    agent: Agent,
    stay: Stay,
    mode: PlanMode,
    left: PlanMode | undefined,
  ): Promise<Route | undefined> {
    const { ctx } = this
    const [current, offered] = await Promise.all([currentModel(ctx, agent), offeredModels(ctx)])
    if (!current) throw new Error('the session has no model')
    if (left && left !== mode) stay.used[left] = current
    const earlier = stay.used[mode] ?? defaultModel(ctx) ?? current
    return core((c) => c.planModelOnEntry({ mode, config: this.row.config, current, earlier, offered }))
  }
}
