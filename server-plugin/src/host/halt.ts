// All that a session has under way: its turn, its queue, its jobs and its subagents.

import type { CommandRun } from './commands.ts'
import type { Scope } from './context.ts'
import { ownRunningJobs, stopJobQuietly } from './jobs.ts'
import { isSubagent, rootOf } from './lineage.ts'
import { isFromPerson, textOf } from './messages.ts'
import type { Agent, SessionEvent } from './session.ts'

function subagentsOf(scope: Scope<'agents'>, agent: Agent): Agent[] {
  return scope.agents.list().filter((other) => isSubagent(other.session) && rootOf(scope, other) === agent)
}

/** Whether it has work beside its own turn, or could start some without the person. */
export function hasBackgroundWork(scope: Scope<'agents'>, agent: Agent): boolean {
  const hasWork = (one: Agent): boolean =>
    one.inbox.nextTurn.length > 0 || ownRunningJobs(scope, one).length > 0
  return (
    hasWork(agent) || subagentsOf(scope, agent).some((child) => child.status === 'running' || hasWork(child))
  )
}

/** Ends it all, and gives the person's messages that were still queued. */
export function halt(scope: Scope<'agents'>, agent: Agent): { text: string; attachments: number }[] {
  const unsent = [...agent.inbox.nextStep, ...agent.inbox.nextTurn].filter(isFromPerson)
  for (const one of [agent, ...subagentsOf(scope, agent)]) {
    one.cancel({ kind: 'user' }, { keepInbox: false })
    for (const { id } of ownRunningJobs(scope, one)) stopJobQuietly(scope, one, id)
  }
  return unsent.map(({ content }) => ({
    text: textOf(content),
    attachments: content.filter(({ type }) => type !== 'text').length,
  }))
}

/** A goal's rounds are the person's doing, though no message of theirs starts them. */
export const setsGoal = ({ type, data }: SessionEvent): boolean =>
  type === 'command/run' && (data as CommandRun).name === 'goal'
