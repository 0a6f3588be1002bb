// Opening the session of a branch, a plan or a trial.

import type { BrainstormStep, Lang } from '../../generated/core.js'
import { createLike, joinWorkspaceOf, setTitle } from '../host/branches.ts'
import { writeRecord } from '../host/commands.ts'
import { hasGateway, resumeAgent } from '../host/gateway.ts'
import { currentModel, remembersModel, selectModel } from '../host/models.ts'
import { hasPlanMode, planModeOf, setPlanMode } from '../host/plan-mode.ts'
import type { Agent } from '../host/session.ts'
import { runEmptyTurn } from '../host/turns.ts'
import { core } from '../runtime/core.ts'
import { hub } from '../runtime/hub.ts'
import type { Brainstorm } from './app.ts'
import { RECORD_COMMAND } from './logs.ts'
import { Refusal } from './refusal.ts'

export async function openMember(
  { scope }: Brainstorm,
  { session, like, root, role, title, line, trial }: Extract<BrainstormStep, { do: 'open' }>,
  lang: Lang,
): Promise<void> {
  if (!hasGateway(scope)) throw new Refusal(core((c) => c.brainstormFault('noGateway', lang)))
  const parent = await resumeAgent(scope, like)
  if (role === 'plan' && !hasPlanMode(scope, parent)) {
    throw new Refusal(core((c) => c.brainstormFault('noPlanMode', lang)))
  }
  const route = await currentModel(scope, parent)
  const agent = await createLike(scope, parent, session, trial?.folder)
  if (route) await selectModel(scope, agent, route)
  const inherited = trial ? 'build' : (planModeOf(scope, parent) ?? 'build')
  setPlanMode(scope, agent, role === 'plan' ? 'plan' : inherited)
  if (trial) await hub.sol?.govern(agent)
  // After the mode, whose own model Settings may name.
  const picked = trial?.model && (await selectModel(scope, agent, trial.model))
  setTitle(scope, agent, title)
  const chosen = picked ?? route
  const model = chosen && { reasoningEffort: undefined, ...chosen }
  const args = core((c) => c.brainstormJoinRecord({ session, root, role, model }))
  await writeRecord(scope, agent, { name: RECORD_COMMAND, args, line })
  // The host shows a session only after its first turn, and New Session takes one from its workspace
  // only before it. In this order a failure leaves nothing in sight, and no moment is open to reuse.
  await runEmptyTurn(scope, agent)
  await scope.sessions.flush(agent.session)
  // A workspace takes only sessions that work in its own folder.
  if (!trial) await joinWorkspaceOf(scope, parent, agent)
}

/** Selects the inherited model again in a member that was entered, but made no request before a restart. */
export function restoreModels({ scope, logs }: Brainstorm): void {
  const restoring = new WeakMap<Agent, Promise<unknown>>()
  const restore = async (agent: Agent): Promise<void> => {
    const model = logs.ownMembership(agent.session)?.model
    if (model && !remembersModel(agent.session)) await selectModel(scope, agent, model)
  }
  scope.on('agent/created', ({ agent }) => {
    // If the model is no longer offered, the selector shows the default that the session then has.
    const restored = restore(agent).catch((error) => scope.logger.warn(error))
    restoring.set(agent, restored)
  })
  scope.on(
    'system-prompt/assemble',
    async (_assembly, { agent }, next) => {
      if (agent) await restoring.get(agent)
      return next()
    },
    { prepend: true },
  )
}
