// Keeps a session's label, its gate and its next request on one mode.

import type { ModeMoment, PlanMode } from '../../generated/core.js'
import type { Context, Scope } from '../host/context.ts'
import { isSubagent, rootOf } from '../host/lineage.ts'
import {
  blankSwitches,
  commandPlan,
  keepsPlanning,
  planModeOf,
  setPlanMode,
  shownPlanMode,
} from '../host/plan-mode.ts'
import type { Agent } from '../host/session.ts'
import { core } from '../runtime/core.ts'

export function settleMode(ctx: Context, agent: Agent, moment: ModeMoment, defaultMode: PlanMode): void {
  const [shown, next] = [shownPlanMode(ctx, agent), planModeOf(ctx, agent)]
  if (!shown || !next || (moment === 'turnEnded' && shown === next)) return
  const inherited = isSubagent(agent.session) ? (planModeOf(ctx, rootOf(ctx, agent)) ?? 'plan') : undefined
  const facts = { defaultMode, shown, next, inherited, blank: blankSwitches(agent.session) }
  const mode = core((c) => c.planModeToSet(moment, facts))
  if (mode) setPlanMode(ctx, agent, mode)
}

/** The answer to a review comes after any switch made while it was open, and the model is told of it. */
export function followReviews(ctx: Scope): void {
  ctx.on('tools/execute', async (exec, next) => {
    const result = await next()
    const { agent } = exec
    if (agent && keepsPlanning(exec, result) && shownPlanMode(ctx, agent) === 'build')
      await commandPlan(ctx, agent).catch((error) => ctx.logger.warn(error))
    return result
  })
}
