// What Sol is running for a session: shown on the chip, and stopped by `/sol stop`.

import { tellPerson } from '../host/commands.ts'
import type { Agent, Session } from '../host/session.ts'
import type { SolSessions } from './sessions.ts'

const activities = new WeakMap<Session, Map<AbortController, string>>()

/** `work` gets a signal for the person's stop, of either kind. */
export async function whileShown<T>(
  sessions: SolSessions,
  agent: Agent,
  { activity, signal }: { activity: string; signal: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const running = activities.get(agent.session) ?? new Map<AbortController, string>()
  activities.set(agent.session, running)
  const show = (): Promise<void> => {
    sessions.open(agent).ask((state) => state.setActivity([...running.values()].at(-1)))
    // Any command makes open pages fetch the view again.
    return tellPerson(sessions.scope, agent, '')
  }
  const stop = new AbortController()
  running.set(stop, activity)
  try {
    await show()
    return await work(AbortSignal.any([signal, stop.signal]))
  } finally {
    running.delete(stop)
    await show()
  }
}

export function stopActivities({ session }: Agent): void {
  for (const stop of activities.get(session)?.keys() ?? []) stop.abort()
}
