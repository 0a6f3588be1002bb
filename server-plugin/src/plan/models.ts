// Keeps a session on the model that Settings gives its mode.

import type { AppliedModel, ModelChange, PlanConfig, PlanMode } from '../../generated/core.js'
import { storedRecords, writeRecord } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import { isSubagent } from '../host/lineage.ts'
import {
  currentModel,
  defaultModel,
  inheritModel,
  keptModelSince,
  modelsUsed,
  offeredModels,
  type Route,
  readsModelEarly,
  selectModel,
  selectModelAtOnce,
} from '../host/models.ts'
import { planModeOf } from '../host/plan-mode.ts'
import type { Agent, Session } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'

const RECORD_COMMAND = 'tiller-model'

interface Followed {
  applied: AppliedModel | undefined
  /** Until its model is first worked out after it was loaded. */
  needsReapplying: boolean
  /** The mode and the settings for which it was last worked out. */
  asked?: string
  /** Resolves once the selection is made and stored, with what went wrong if anything did. */
  selected?: Promise<string | undefined>
}

export class ModeModels {
  private readonly sessions = new WeakMap<Session, Followed>()
  /** As last listed, for a host on which a switch of mode cannot wait for the list. */
  private offered: Route[] | undefined

  constructor(
    private readonly ctx: Scope,
    private readonly row: Row<PlanConfig>,
  ) {}

  /** Whether a setting decides the session's model, or once did. */
  setsModel({ session }: Agent): boolean {
    const { planModel, buildModel } = this.row.config
    return Boolean(planModel || buildModel || this.followed(session).applied)
  }

  /** Resolves once the agent has its mode's model, with the reason if it could not get it. */
  async follow(agent: Agent): Promise<string | undefined> {
    if (isSubagent(agent.session) || !this.setsModel(agent)) return undefined
    if (readsModelEarly(agent)) this.offered ??= await offeredModels(this.ctx)
    const { config } = this.row
    const mode = planModeOf(this.ctx, agent) ?? 'build'
    const followed = this.followed(agent.session)
    const asked = JSON.stringify([mode, config.planModel, config.buildModel])
    if (followed.asked !== asked) {
      followed.asked = asked
      followed.selected = this.enter(agent, mode, followed)
    }
    return followed.selected
  }

  /** A subagent works on the model of the agent that started it. */
  inherit(child: Agent, parent: Agent, root: Agent): void {
    if (this.setsModel(root)) inheritModel(child, parent)
  }

  private followed(session: Session): Followed {
    const followed = this.sessions.get(session) ??
      this.load(session) ?? { applied: undefined, needsReapplying: false }
    this.sessions.set(session, followed)
    return followed
  }

  private load(session: Session): Followed | undefined {
    const records = storedRecords(session, RECORD_COMMAND)
    if (records.length === 0) return undefined
    const hasRequests = session.requestHeader() !== undefined
    const hostRestores = keptModelSince(this.ctx, session, RECORD_COMMAND)
    return core((c) => c.planLoadModel({ records, hasRequests, hostRestores }))
  }

  private async enter(agent: Agent, mode: PlanMode, followed: Followed): Promise<string | undefined> {
    const { ctx } = this
    let change: ModelChange | undefined
    const choose = (current: Route | undefined, offered: Route[]): Route[] => {
      change = this.change(agent.session, mode, followed, current, offered)
      return change?.routes ?? []
    }
    try {
      const taken = await (readsModelEarly(agent)
        ? selectModelAtOnce(ctx, agent, (current) => choose(current, this.offered ?? []))
        : selectModel(ctx, agent, async () =>
            choose(...(await Promise.all([currentModel(ctx, agent), offeredModels(ctx)]))),
          ))
      if (change)
        await this.keep(agent, followed, { ...change.applied, route: taken ?? change.applied.route })
      return undefined
    } catch (error) {
      // The host's reason may not say which model it means.
      const [route] = change?.routes ?? []
      return route ? `${route.provider}/${route.model}. ${messageOf(error)}` : messageOf(error)
    } finally {
      if (readsModelEarly(agent)) this.offered = await offeredModels(ctx)
    }
  }

  private change(
    session: Session,
    mode: PlanMode,
    followed: Followed,
    current: Route | undefined,
    offered: Route[],
  ): ModelChange | undefined {
    if (!current) throw new Error('the session has no model')
    const { applied, needsReapplying } = followed
    followed.needsReapplying = false
    const used = applied ? [] : modelsUsed(session)
    const facts = { mode, config: this.row.config, current, applied, needsReapplying, used, offered }
    return core((c) => c.planModelChange({ ...facts, defaultModel: defaultModel(this.ctx) ?? current }))
  }

  private async keep(agent: Agent, followed: Followed, applied: AppliedModel): Promise<void> {
    followed.applied = applied
    const [commands, sessions] = [this.ctx.get('commands'), this.ctx.get('sessions')]
    if (!commands || !sessions) return
    const record = { name: RECORD_COMMAND, args: core((c) => c.planAppliedRecord(applied)) }
    // The model was selected all the same.
    await writeRecord({ commands, sessions }, agent, record).catch((error) => this.ctx.logger.warn(error))
  }
}
