// Wakes the sessions that a hard limit stopped, when it is raised.

import type { SolNotice } from '../../generated/core.js'
import { archivedSessions } from '../host/branches.ts'
import { notice } from '../host/messages.ts'
import type { Agent } from '../host/session.ts'
import type { SolSessions } from './sessions.ts'

/**
 * The sessions that wake by themselves: those whose stop the person has seen since DSH started. Any other offers
 * Continue.
 * Editing the patch reloads the row, so this outlives it.
 */
const autoResumed = new Set<string>()

export function setAutoResume({ id }: Agent, resumes: boolean): void {
  if (resumes) autoResumed.add(id)
  else autoResumed.delete(id)
}

export function wake(agent: Agent, { text, summary }: SolNotice): void {
  autoResumed.delete(agent.id)
  agent.followup(notice(agent.session, text, summary))
}

export function resumeWhenRaised(sessions: SolSessions): void {
  const { row, scope } = sessions
  const resume = (): void => {
    const archived = archivedSessions(scope)
    for (const id of autoResumed) {
      const agent = scope.agents.get(id)
      if (!agent || archived.has(id)) {
        autoResumed.delete(id)
        continue
      }
      try {
        const { lang } = row
        const resumption = sessions.open(agent).ask((state) => state.resumption(lang))
        if (resumption) wake(agent, resumption)
      } catch (error) {
        scope.logger.warn(error)
      }
    }
  }
  row.onConfig(scope, resume)
  resume()
}
