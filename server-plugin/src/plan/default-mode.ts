// The mode that a session is in when it opens.

import type { PlanMode } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { isSubagent, rootOf } from '../host/lineage.ts'
import { planHistory, planModeOf, setPlanMode, shownPlanMode } from '../host/plan-mode.ts'
import type { Agent, Session } from '../host/session.ts'
import { core } from '../runtime/core.ts'

const ownSwitches = new WeakMap<Session, number>()

/** Leaves alone a session that has started, was forked or delegated, or had its mode chosen. */
export function applyDefaultMode(ctx: Context, agent: Agent, mode: PlanMode): void {
  const { session } = agent
  if (!core((c) => c.planTakesDefault(planHistory(session), ownSwitches.get(session) ?? 0))) return
  setPlanMode(ctx, agent, mode)
  ownSwitches.set(session, planHistory(session).switches)
}

/** Tells the model the mode that the person sees, where the host would tell it another. */
export function alignMode(ctx: Context, agent: Agent): void {
  if (!isSubagent(agent.session)) {
    // The host keeps a pending switch in memory, so after a restart it is shown but never applied.
    const shown = shownPlanMode(ctx, agent)
    if (shown) setPlanMode(ctx, agent, shown)
  } else if (planModeOf(ctx, agent) === 'plan' && planModeOf(ctx, rootOf(ctx, agent)) === 'build') {
    // A child forked to carry out an approved plan copies a log that ends before the approval.
    setPlanMode(ctx, agent, 'build')
  }
}
