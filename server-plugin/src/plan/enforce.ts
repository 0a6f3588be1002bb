// Holds sessions in Plan to reading.

import type { GateRestriction, PlanConfig } from '../../generated/core.js'
import { restrict } from '../gate/index.ts'
import type { Scope } from '../host/context.ts'
import { isSubagent } from '../host/lineage.ts'
import { followLogs } from '../host/log-events.ts'
import { mayChangePlanMode, shownPlanMode } from '../host/plan-mode.ts'
import type { Session } from '../host/session.ts'
import type { Row } from '../runtime/row.ts'

const PLAN: readonly GateRestriction[] = [{ kind: 'plan' }]
const BUILD: readonly GateRestriction[] = []

export function enforcePlan(row: Row<PlanConfig>, scope: Scope<'tools'>): void {
  const known = new WeakMap<Session, readonly GateRestriction[]>()
  followLogs(scope, (session, event) => {
    if (mayChangePlanMode(event)) known.delete(session)
  })
  restrict(scope, {
    restrictions(agent) {
      // A forked child's log repeats its parent's earlier mode. Only the parent's present one counts.
      if (!row.config.enforce || isSubagent(agent.session)) return BUILD
      const held = known.get(agent.session) ?? (shownPlanMode(scope, agent) === 'plan' ? PLAN : BUILD)
      known.set(agent.session, held)
      return held
    },
  })
}
