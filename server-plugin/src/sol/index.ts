// The `tiller-sol` row.

import type { SolConfig } from '../../generated/core.js'
import { requireRecords } from '../host/commands.ts'
import { core } from '../runtime/core.ts'
import { featureRow } from '../runtime/row.ts'
import { watchCalls } from './calls.ts'
import { keepSolPreset } from './keep-preset.ts'
import { offerToBrainstorm } from './offer.ts'
import { servePerson } from './person.ts'
import { enforcePolicy } from './policy.ts'
import { serveRestores } from './restore.ts'
import { SolSessions } from './sessions.ts'
import { signalViews } from './signal.ts'
import { guideSteps } from './steps.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-sol'

export const apply = featureRow<SolConfig>('sol', (row) => {
  row.needs(['agents', 'sessions', 'commands', 'tools'], (scope) => {
    requireRecords(scope)
    const sessions = new SolSessions(row, scope)
    guideSteps(sessions)
    watchCalls(sessions)
    servePerson(sessions)
    serveRestores(sessions)
    offerToBrainstorm(sessions)
    enforcePolicy(sessions, scope)
  })
  row.uses(['sessionProjections'], (scope) =>
    signalViews(scope, (route) => core((c) => c.solGoverns(row.config, route))),
  )
  row.needsLogs()
  keepSolPreset(row)
})
