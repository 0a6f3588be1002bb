// The `tiller-plan` row: enforcement, the default mode, and each mode's model.

import type { Lang, ModeMoment, PlanConfig, PlanEnforcement, PlanStatus } from '../../generated/core.js'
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
import { type Attachment, featureRow, type Row } from '../runtime/row.ts'
import { buildJobs, nameBuildJobs, stopBuildJobs } from './build-jobs.ts'
import { enforcePlan } from './enforce.ts'
import { followReviews, syncMode } from './mode.ts'
import { ModeModels } from './models.ts'
import { replyWithUnreviewedPlans } from './unattended.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-plan'

/** Without a session, it asks only whether Plan is enforced. */
interface StatusQuery {
  session?: string
  /** The session that started it, if it is a subagent. */
  parent?: string
}

const enforcement = (row: Row<PlanConfig>, gate: Attachment, lang: Lang): PlanEnforcement =>
  core((c) => c.planEnforcement(row.config.enforce, gate.attached, gateConfig(), lang))

export const apply = featureRow<PlanConfig>('plan', (row) => {
  const gate = row.uses(['tools'], (scope) => enforcePlan(row, scope))
  row.report((lang) => [enforcement(row, gate, lang).line])
  row.needs(['agents'], (scope) => {
    const models = new ModeModels(scope, row)
    followSessions(row, scope, models, gate)
    answerControl(row, scope, models, gate)
  })
  row.needsSeam(() => lackedForPlanMode(row.ctx))
  row.needsLogs()
})

function followSessions(
  row: Row<PlanConfig>,
  scope: Scope<'agents'>,
  models: ModeModels,
  gate: Attachment,
): void {
  const warn = (error: unknown): void => scope.logger.warn(error)
  const follow = (agent: Agent): Promise<unknown> => models.follow(agent).catch(warn)
  const sync = (agent: Agent, moment: ModeMoment): void => {
    try {
      syncMode(scope, agent, moment, row.config.defaultMode)
    } catch (error) {
      warn(error)
    }
  }
  const open = (agent: Agent, moment: ModeMoment = 'opened'): void => {
    sync(agent, moment)
    void follow(agent)
  }

  // Sessions may be loaded already, as when the row is enabled or restarted.
  for (const agent of scope.agents.list?.() ?? []) if (agent.status !== 'running') sync(agent, 'opened')
  let { defaultMode } = row.config
  row.onConfig(scope, (config) => {
    if (config.defaultMode === defaultMode) return
    defaultMode = config.defaultMode
    for (const agent of scope.agents.list?.() ?? []) sync(agent, 'defaultChanged')
  })
  scope.on('agent/created', async ({ agent }) => {
    open(agent)
    const parent = parentOf(scope, agent)
    try {
      if (parent) models.inherit(agent, parent, rootOf(scope, agent))
    } catch (error) {
      warn(error)
    }
    // This is the last listener that such a host waits for before it reads the first step's model.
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
    if (ended) return queueMicrotask(() => sync(agent, 'turnEnded'))
    queueMicrotask(() =>
      event.type === 'agent-preset/selected' ? open(agent, 'presetChanged') : void follow(agent),
    )
    if (gate.attached && row.config.enforce && !isSubagent(session))
      setImmediate(() => nameBuildJobs(scope, agent).catch(warn))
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
  followReviews(scope, row)
  replyWithUnreviewedPlans(scope)
}

/** The endpoints of the Build/Plan control in the page. */
function answerControl(
  row: Row<PlanConfig>,
  scope: Scope<'agents'>,
  models: ModeModels,
  gate: Attachment,
): void {
  row.rpc(scope, 'plan/stop-job', async ({ session, job }: { session: string; job: string }) => {
    const agent = scope.agents.get(session)
    if (agent) await tellPerson(scope, agent, stopBuildJobs(scope, agent, String(job)))
    return null
  })

  row.rpc(scope, 'plan/status', async ({ session, parent }: StatusQuery): Promise<PlanStatus> => {
    const { status } = enforcement(row, gate, row.lang)
    const agent = session ? await loadAgent(scope, parent ?? session) : undefined
    if (!agent) return status
    if (parent || isSubagent(agent.session)) {
      return { ...status, inherited: shownPlanMode(scope, rootOf(scope, agent)) ?? 'build' }
    }
    // The control asks after each switch, and the host acknowledges /plan before it is on disk.
    await scope
      .get('sessions')
      ?.flush(agent.session)
      .catch((error) => scope.logger.warn(error))
    const modelProblem = await models.follow(agent)
    const level = status.enforced ? ((await learnConfiner(scope, agent))?.level ?? 'none') : undefined
    return {
      ...status,
      level,
      jobs: buildJobs(scope, agent),
      available: hasPlanMode(scope, agent),
      setsModel: models.setsModel(agent),
      ...(modelProblem && { modelProblem }),
    }
  })
}
