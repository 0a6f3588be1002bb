// The `tiller-plan` row: enforcement, the default mode, and each mode's model.

import type { PlanConfig, PlanStanding } from '../../generated/core.js'
import { learnConfiner } from '../gate/confinement.ts'
import { tellPerson } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import { loadAgent } from '../host/gateway.ts'
import { isSubagent, rootOf } from '../host/lineage.ts'
import { followLogs } from '../host/log-events.ts'
import { readsModelEarly, routeWithoutGateway } from '../host/models.ts'
import {
  EXIT_PLAN_TOOL,
  hasPlanMode,
  lackedForPlanMode,
  mayChangePlanMode,
  shownPlanMode,
} from '../host/plan-mode.ts'
import type { Agent } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { featureRow, type Row } from '../runtime/row.ts'
import { buildJobs, nameBuildJobs, stopBuildJobs } from './build-jobs.ts'
import { alignMode, applyDefaultMode } from './default-mode.ts'
import { enforcePlan } from './enforce.ts'
import { ModeModels } from './models.ts'
import { replyWithUnreviewedPlans } from './unattended.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-plan'

/** Without a session, it asks only whether Plan is enforced. */
interface StandingQuery {
  session?: string
  /** The session that started it, if it is a subagent. */
  parent?: string
  /** The model of the session's mode was just changed in Settings. */
  reselect?: boolean
}

export const apply = featureRow<PlanConfig>('plan', (row) => {
  const gate = row.uses(['tools'], (scope) => enforcePlan(row, scope))
  row.report((lang) => [core((c) => c.planEnforcement(row.config.enforce, gate.attached, lang))])
  row.needs(['agents'], (scope) => followSessions(row, scope, () => gate.attached && row.config.enforce))
  row.needsSeam(() => lackedForPlanMode(row.ctx))
  row.needsLogs()
})

function followSessions(row: Row<PlanConfig>, scope: Scope<'agents'>, isEnforced: () => boolean): void {
  const models = new ModeModels(scope, row)
  const warn = (error: unknown): void => scope.logger.warn(error)
  const follow = (agent: Agent): Promise<unknown> => models.follow(agent).catch(warn)
  const open = (agent: Agent): void => {
    try {
      applyDefaultMode(scope, agent, row.config.defaultMode)
    } catch (error) {
      warn(error)
    }
    void follow(agent)
  }

  scope.on('agent/created', async ({ agent }) => {
    try {
      alignMode(scope, agent)
    } catch (error) {
      warn(error)
    }
    open(agent)
    // Such a host holds the first step for this listener, and for none after it.
    if (readsModelEarly(agent)) await follow(agent)
  })
  // `/plan <message>` starts a step in the same tick as it switches.
  scope.on('agent/inbox/claimed', ({ agent }) => {
    if (readsModelEarly(agent)) void follow(agent)
  })
  followLogs(scope, (session, event) => {
    const agent = mayChangePlanMode(event) && scope.agents.get(session.id)
    // The log takes no event while it is announcing one.
    if (!agent) return
    queueMicrotask(() => (event.type === 'agent-preset/selected' ? open(agent) : void follow(agent)))
    if (isEnforced() && !isSubagent(session)) setImmediate(() => nameBuildJobs(scope, agent).catch(warn))
  })
  // An approval logs nothing until the next request has already been given its model.
  scope.on('tools/result', ({ name, agent }) => {
    if (name === EXIT_PLAN_TOOL && agent) void follow(agent)
  })
  scope.on(
    'system-prompt/assemble',
    async (_assembly, { agent }, next) => {
      if (agent) await follow(agent)
      return next()
    },
    { prepend: true },
  )
  routeWithoutGateway(scope)
  replyWithUnreviewedPlans(scope)

  row.rpc(scope, 'plan/stop-job', async ({ session, job }: { session: string; job: string }) => {
    const agent = scope.agents.get(session)
    if (agent) await tellPerson(scope, agent, stopBuildJobs(scope, agent, String(job)))
    return null
  })

  row.rpc(
    scope,
    'plan/standing',
    async ({ session, parent, reselect }: StandingQuery): Promise<PlanStanding> => {
      const standing = { available: true, enforced: isEnforced() }
      const agent = session ? await loadAgent(scope, parent ?? session) : undefined
      if (!agent) return standing
      if (parent || isSubagent(agent.session)) {
        return { ...standing, inherited: shownPlanMode(scope, rootOf(scope, agent)) ?? 'build' }
      }
      // "New session" shows any session that is still blank, which may be older than the setting.
      open(agent)
      // The control asks after each switch, and the host acknowledges /plan before it is on disk.
      await scope.get('sessions')?.flush(agent.session).catch(warn)
      const modelProblem = await models.follow(agent, reselect)
      const level = standing.enforced ? ((await learnConfiner(scope, agent))?.level ?? 'none') : undefined
      return {
        ...standing,
        level,
        jobs: buildJobs(scope, agent),
        available: hasPlanMode(scope, agent),
        ...(modelProblem && { modelProblem }),
      }
    },
  )
}
