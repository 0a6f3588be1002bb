// Keeps a session's label, its gate and its next request on one mode.

import type { ModeMoment, PlanConfig, PlanMode } from '../../generated/core.js'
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
import type { Row } from '../runtime/row.ts'

function modeToSet(
  ctx: Context,
  agent: Agent,
  moment: ModeMoment,
  defaultMode: PlanMode,
): PlanMode | undefined {
  const [shown, next] = [shownPlanMode(ctx, agent), planModeOf(ctx, agent)]
  // An ordinary turn's end never crosses into Wasm.
  if (!shown || !next || (moment === 'turnEnded' && shown === next)) return undefined
  const inherited = isSubagent(agent.session) ? (planModeOf(ctx, rootOf(ctx, agent)) ?? 'plan') : undefined
  const facts = { defaultMode, shown, next, inherited, blank: blankSwitches(agent.session) }
  return core((c) => c.planModeToSet(moment, facts))
}

export function syncMode(ctx: Context, agent: Agent, moment: ModeMoment, defaultMode: PlanMode): void {
  const mode = modeToSet(ctx, agent, moment, defaultMode)
  if (mode) setPlanMode(ctx, agent, mode)
}

export function followReviews(ctx: Scope, row: Row<PlanConfig>): void {
  const keptPlanning = async (agent: Agent): Promise<void> => {
    if (modeToSet(ctx, agent, 'keptPlanning', row.config.defaultMode)) await commandPlan(ctx, agent)
  }
  ctx.on('tools/execute', async (exec, next) => {
    const result = await next()
    if (exec.agent && keepsPlanning(exec, result))
      await keptPlanning(exec.agent).catch((error) => ctx.logger.warn(error))
    return result
  })
}
