import type { BrainstormConfig } from '../../generated/core.js'
import { requireRecords } from '../host/commands.ts'
import { hasGateway } from '../host/gateway.ts'
import { dshHome } from '../host/home.ts'
import { registerProjection } from '../host/projections.ts'
import { dropQueuedRequests } from '../host/turns.ts'
import { core } from '../runtime/core.ts'
import { featureRow } from '../runtime/row.ts'
import { recoverRewrites } from '../workspace/index.ts'
import type { Brainstorm } from './app.ts'
import { Assignments } from './assignments.ts'
import { afterAppliesOf, change } from './changes.ts'
import { enforceConduct } from './conduct.ts'
import { deliverHandoffs } from './delivery.ts'
import { Logs } from './logs.ts'
import { markProjection } from './mark.ts'
import { restoreModels } from './members.ts'
import { followPerson } from './person.ts'
import { offerTools } from './tools.ts'
import { answerView } from './views.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-brainstorm'

export const apply = featureRow<BrainstormConfig>('brainstorm', (row) => {
  row.uses(['sessionProjections'], (scope) => registerProjection(scope, markProjection))
  row.report((lang) => (hasGateway(row.ctx) ? [] : [core((c) => c.brainstormFault('noGateway', lang))]))
  row.needs(['agents', 'commands', 'sessions', 'tools'], (scope) => {
    requireRecords(scope)
    const assignments = new Assignments(
      (root, event) => change(app, root, event),
      (error) => scope.logger.warn(error),
    )
    const app: Brainstorm = {
      row,
      scope,
      assignments,
      logs: new Logs(scope),
      halted: new WeakSet(),
      isGated: false,
    }
    scope.effect(() => () => assignments.dispose())
    scope.on('agent/created', ({ agent }) => {
      try {
        dropQueuedRequests(agent)
      } catch (error) {
        // A throw would keep the session from opening.
        scope.logger.warn(error)
      }
    })
    const home = dshHome(scope)
    if (home)
      recoverRewrites(home).catch((error) => scope.logger.warn('Tiller could not recover an apply', error))
    offerTools(app)
    deliverHandoffs(app)
    // After delivery, so that it is asked first whether a step begins at all.
    enforceConduct(app)
    followPerson(app)
    restoreModels(app)
    answerCommand(app)
    answerView(app)
  })
  row.needsLogs()
})

function answerCommand(app: Brainstorm): void {
  app.row.command(app.scope, {
    name: 'brainstorm',
    description: core((c) => c.brainstormCommandDescription()),
    input: {
      hint: 'start [topic] | split <title> | send <branch>: <text> | try <branch> | apply <branch> | export | help',
    },
    async handler({ agent, rawInput }) {
      await afterAppliesOf(app, agent.id)
      const answer = await change(app, agent.id, { command: rawInput })
      return 'done' in answer
        ? { kind: 'success', text: answer.done.outcome.message }
        : { kind: 'error', text: answer.refused }
    },
  })
}
