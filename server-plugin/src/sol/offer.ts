// What Sol does for Brainstorm's plan sessions and trials.

import { loadAgent } from '../host/gateway.ts'
import { hub } from '../runtime/hub.ts'
import { Disk } from './disk.ts'
import { currentRoute } from './person.ts'
import type { SolSessions } from './sessions.ts'

export function offerToBrainstorm(sessions: SolSessions): void {
  const { row, scope } = sessions
  scope.effect(() => {
    hub.sol = {
      isEnabled: () => row.config.enabled,
      async govern(agent) {
        const disk = new Disk(sessions, agent)
        await disk.record(disk.ask((state) => state.trialRecord()))
      },
      async summary(session, lang) {
        const agent = await loadAgent(scope, session)
        if (!agent || !sessions.governs(await currentRoute(sessions, agent))) return
        const disk = new Disk(sessions, agent)
        if (!disk.ask((state) => state.hasTask())) return
        return disk.inOrder(() => disk.look().then(() => disk.consult((state) => state.summary(lang))))
      },
      async recordDisk(agent) {
        if (!sessions.governs(await currentRoute(sessions, agent))) return
        const disk = new Disk(sessions, agent)
        await disk.inOrder(() => disk.recordLook(false))
      },
    }
    return () => {
      hub.sol = undefined
    }
  })
}
