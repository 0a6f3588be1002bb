// Hands Sol's policy to the gate, and takes back what the person answers there.

import type { GateRestriction } from '../../generated/core.js'
import { restrict } from '../gate/index.ts'
import type { Scope } from '../host/context.ts'
import { isSubagent } from '../host/lineage.ts'
import type { Agent } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { recordUnconfirmed } from './calls.ts'
import { Disk } from './disk.ts'
import type { SolSessions } from './sessions.ts'

export function enforcePolicy(sessions: SolSessions, scope: Scope<'tools'>): void {
  // The gate holds a child to whatever holds the agents that it works for.
  const restrictions = (agent: Agent): GateRestriction[] =>
    isSubagent(agent.session) ? [] : (sessions.governing(agent)?.restrictions() ?? [])

  restrict(scope, {
    restrictions,
    decided: (agent, decision) =>
      sessions.record(
        agent,
        core((c) => c.solDecisionRecord(decision)),
      ),
    unconfirmed: (exec) => recordUnconfirmed(sessions, exec),
    async remarkOnShipping(root, lang) {
      if (!sessions.matches(root)) return undefined
      const disk = new Disk(sessions, root)
      return disk.inOrder(() => disk.look().then(() => disk.consult((state) => state.verdictLine(lang))))
    },
  })

  const recordWait = async (agent: Agent, waitedMs: number): Promise<void> => {
    const root = sessions.governing(agent)?.agent
    const record = root && core((c) => c.solWaitedRecord(waitedMs))
    if (root && record) await sessions.record(root, record)
  }
  scope.on(
    'tools/pre-execute',
    async ({ agent }, next) => {
      const asked = Date.now()
      const decision = await next()
      if (agent) await recordWait(agent, Date.now() - asked).catch((error) => scope.logger.warn(error))
      return decision
    },
    { prepend: true },
  )
}
