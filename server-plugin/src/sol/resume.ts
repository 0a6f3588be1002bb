// Wakes the sessions that a hard limit stopped, when it is raised.

import type { SolNotice } from '../../generated/core.js'
import { archivedSessions } from '../host/branches.ts'
import { notice } from '../host/messages.ts'
import type { Agent } from '../host/session.ts'
import type { SolSessions } from './sessions.ts'

/**
 * Those whose stop has been shown since DSH started. An older one must not wake unseen, and offers Continue.
 * Editing the patch reloads the row, so this outlives it.
 */
const promised = new Set<string>()

export function promiseToResume({ id }: Agent, isPromised: boolean): void {
  if (isPromised) promised.add(id)
  else promised.delete(id)
}

export function wake(agent: Agent, { text, summary }: SolNotice): void {
  promised.delete(agent.id)
  agent.followup(notice(agent.session, text, summary))
}

export function resumeWhenRaised(sessions: SolSessions): void {
  const { row, scope } = sessions
  const resume = (): void => {
    const archived = archivedSessions(scope)
    for (const id of promised) {
      const agent = scope.agents.get(id)
      if (!agent || archived.has(id)) {
        promised.delete(id)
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
