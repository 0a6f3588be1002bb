import type {
  ActRequest,
  BrainstormConfig,
  DetailRequest,
  MarkdownRequest,
  TreeRequest,
} from '../../generated/core.js'
import { requireRecords } from '../host/commands.ts'
import { hasGateway } from '../host/gateway.ts'
import { registerProjection } from '../host/projections.ts'
import { dropQueuedRequests } from '../host/turns.ts'
import { core } from '../runtime/core.ts'
import { featureRow } from '../runtime/row.ts'
import { change, fault } from './changes.ts'
import { enforceConduct } from './conduct.ts'
import { deliverHandoffs } from './delivery.ts'
import { Assignments } from './assignments.ts'
import { Logs } from './logs.ts'
import { markProjection } from './mark.ts'
import { restoreModels } from './members.ts'
import { followPerson } from './person.ts'
import { type Brainstorm, TreeReader } from './reader.ts'
import { offerTools } from './tools.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-brainstorm'

export const apply = featureRow<BrainstormConfig>('brainstorm', (row) => {
  row.uses(['sessionProjections'], (scope) => registerProjection(scope, markProjection))
  row.report((lang) => (hasGateway(row.ctx) ? [] : [core((c) => c.brainstormFault('noGateway', lang))]))
  row.needs(['agents', 'commands', 'sessions', 'tools'], (scope) => {
    requireRecords(scope)
    const assignments = new Assignments((root, event) => change(app, root, event))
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
    description: {
      en: 'Explore directions in separate sessions, then merge and plan',
      zh: '在独立的会话中探索多个方向，合并后制定计划',
    },
    input: { hint: 'start [topic] | split <title> | send <branch>: <text> | export | help' },
    async handler({ agent, rawInput }) {
      const answer = await change(app, agent.id, { command: rawInput })
      return 'done' in answer
        ? { kind: 'success', text: answer.done.outcome.message }
        : { kind: 'error', text: answer.refused }
    },
  })
}

function answerView(app: Brainstorm): void {
  const { row, scope } = app
  const serve = <Request extends TreeRequest>(
    endpoint: string,
    answer: (request: Request) => Promise<unknown>,
  ): void =>
    row.rpc(scope, `brainstorm/${endpoint}`, (request: Request) => {
      if (!request.session) throw new Error('session is missing.')
      return answer(request).catch((error) => fault(error, request.lang))
    })
  const show = <Request extends TreeRequest>(
    endpoint: string,
    read: (reader: TreeReader, request: Request) => Promise<unknown>,
  ): void =>
    serve(endpoint, async (request: Request) => {
      const reader = await TreeReader.of(app, request.session, request.lang, request.tree ?? undefined)
      const shown = await read(reader, request)
      // A record is folded before it is on disk, and a crash must not take back what a view has shown.
      const root = scope.sessions.get(reader.root)
      // If the disk is full, the tree is all the more worth reading and exporting.
      if (root) await scope.sessions.flush(root).catch((error) => scope.logger.warn(error))
      return shown
    })

  show('tree', async (reader) => ({ done: (await reader.survey()).ask((c, situation) => c.brainstormView(situation)) }))
  show('export', async (reader) =>
    (await reader.survey({ replies: true })).ask((c, situation) => c.brainstormExport(situation)),
  )
  show('detail', async (reader, { nodes }: DetailRequest) =>
    (await reader.survey({ replies: true, nodes })).ask((c, situation) => c.brainstormDetails(situation, nodes)),
  )
  row.rpc(scope, 'brainstorm/markdown', (request: MarkdownRequest) =>
    core((c) => c.brainstormMarkdown(request)),
  )
  serve('act', async ({ session, lang, tree, action }: ActRequest) => {
    const answer = await change(app, session, { act: action }, lang, tree ?? undefined)
    return 'done' in answer ? { done: answer.done.outcome } : answer
  })
}
