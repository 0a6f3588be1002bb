// The `tiller-plan` row: enforcement, the default mode, and each mode's model.

import type { ModeMoment, PlanConfig, PlanStanding } from '../../generated/core.js'
import { learnConfiner } from '../gate/confinement.ts'
import { gateConfig } from '../gate/request.ts'
import { tellPerson } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import { loadAgent } from '../host/gateway.ts'
import { isSubagent, parentOf, rootOf } from '../host/lineage.ts'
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
import { enforcePlan } from './enforce.ts'
import { followReviews, settleMode } from './mode.ts'
import { ModeModels } from './models.ts'
import { replyWithUnreviewedPlans } from './unattended.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-plan'

/** Without a session, it asks only whether Plan is enforced. */
interface StandingQuery {
  session?: string
  /** The session that started it, if it is a subagent. */
  parent?: string
}

const toolsLetPast = (): string[] => core((c) => c.planToolsLetPast(gateConfig()))

export const apply = featureRow<PlanConfig>('plan', (row) => {
  const gate = row.uses(['tools'], (scope) => enforcePlan(row, scope))
  row.report((lang) => {
    const letPast = toolsLetPast()
    return [core((c) => c.planEnforcement(row.config.enforce, gate.attached, letPast, lang))]
  })
  row.needs(['agents'], (scope) => followSessions(row, scope, () => gate.attached && row.config.enforce))
  row.needsSeam(() => lackedForPlanMode(row.ctx))
  row.needsLogs()
})

function followSessions(row: Row<PlanConfig>, scope: Scope<'agents'>, isGated: () => boolean): void {
  const models = new ModeModels(scope, row)
  const warn = (error: unknown): void => scope.logger.warn(error)
  const follow = (agent: Agent): Promise<unknown> => models.follow(agent).catch(warn)
  const settle = (agent: Agent, moment: ModeMoment): void => {
    try {
      settleMode(scope, agent, moment, row.config.defaultMode)
    } catch (error) {
      warn(error)
    }
  }
  const open = (agent: Agent, moment: ModeMoment = 'opened'): void => {
    settle(agent, moment)
    void follow(agent)
  }

  // Sessions may be loaded already, as when the row is enabled or restarted.
  for (const agent of scope.agents.list?.() ?? []) if (agent.status !== 'running') settle(agent, 'opened')
  let { defaultMode } = row.config
  row.onConfig(scope, (config) => {
    if (config.defaultMode === defaultMode) return
    defaultMode = config.defaultMode
    for (const agent of scope.agents.list?.() ?? []) settle(agent, 'defaultChanged')
  })
  scope.on('agent/created', async ({ agent }) => {
    open(agent)
    const parent = parentOf(scope, agent)
    try {
      if (parent) models.handDown(agent, parent, rootOf(scope, agent))
    } catch (error) {
      warn(error)
    }
    // Such a host holds the first step for this listener, and for none after it.
    if (readsModelEarly(agent)) await follow(agent)
  })
  // `/plan <message>` starts a step in the same tick as it switches.
  scope.on('agent/inbox/claimed', ({ agent }) => {
    if (readsModelEarly(agent)) void follow(agent)
  })
  followLogs(scope, (session, event) => {
    const ended = event.type === 'turn/end'
    const agent = (ended || mayChangePlanMode(event)) && scope.agents.get(session.id)
    if (!agent) return
    // The log takes no event while it is announcing one.
    if (ended) return queueMicrotask(() => settle(agent, 'turnEnded'))
    queueMicrotask(() =>
      event.type === 'agent-preset/selected' ? open(agent, 'presetChanged') : void follow(agent),
    )
    if (isGated() && !isSubagent(session)) setImmediate(() => nameBuildJobs(scope, agent).catch(warn))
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
  followReviews(scope)
  replyWithUnreviewedPlans(scope)

  row.rpc(scope, 'plan/stop-job', async ({ session, job }: { session: string; job: string }) => {
    const agent = scope.agents.get(session)
    if (agent) await tellPerson(scope, agent, stopBuildJobs(scope, agent, String(job)))
    return null
  })

  row.rpc(scope, 'plan/standing', async ({ session, parent }: StandingQuery): Promise<PlanStanding> => {
    const standing = { available: true, enforced: isGated() && toolsLetPast().length === 0 }
    const agent = session ? await loadAgent(scope, parent ?? session) : undefined
    if (!agent) return standing
    if (parent || isSubagent(agent.session)) {
      return { ...standing, inherited: shownPlanMode(scope, rootOf(scope, agent)) ?? 'build' }
    }
    // The control asks after each switch, and the host acknowledges /plan before it is on disk.
    await scope.get('sessions')?.flush(agent.session).catch(warn)
    const modelProblem = await models.follow(agent)
    const level = standing.enforced ? ((await learnConfiner(scope, agent))?.level ?? 'none') : undefined
    return {
      ...standing,
      level,
      jobs: buildJobs(scope, agent),
      available: hasPlanMode(scope, agent),
      movesModel: models.moves(agent),
      ...(modelProblem && { modelProblem }),
    }
  })
}
