// Answers the Brainstorm tab. `crates/brainstorm/src/wire.rs` describes the calls.

import type {
  ActRequest,
  DetailRequest,
  MarkdownRequest,
  NodeVerb,
  TreeRequest,
  TrialCopy,
  TrialRequest,
} from '../../generated/core.js'
import { offeredModels } from '../host/models.ts'
import { core } from '../runtime/core.ts'
import type { TrialFiles } from '../workspace/index.ts'
import type { Brainstorm } from './app.ts'
import { afterAppliesOf, change } from './changes.ts'
import { TreeReader } from './reader.ts'
import { fault } from './refusal.ts'
import { failureText, filesOf } from './trials.ts'

export function answerView(app: Brainstorm): void {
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
      await afterAppliesOf(app, request.session)
      const reader = await TreeReader.of(app, request.session, request.lang, request.tree ?? undefined)
      const shown = await read(reader, request)
      // A record is folded before it is on disk, and a crash must not take back what a view has shown.
      const root = scope.sessions.get(reader.root)
      // If the disk is full, the tree is all the more worth reading and exporting.
      if (root) await scope.sessions.flush(root).catch((error) => scope.logger.warn(error))
      return shown
    })

  show('tree', async (reader) => ({
    done: (await reader.survey({ evidence: true })).ask((c, situation) => c.brainstormView(situation)),
  }))
  show('export', async (reader) =>
    (await reader.survey({ replies: true, evidence: true })).ask((c, situation) =>
      c.brainstormExport(situation),
    ),
  )
  show('detail', async (reader, { nodes }: DetailRequest) =>
    (await reader.survey({ replies: true, evidence: true }, nodes)).ask((c, situation) =>
      c.brainstormDetails(situation, nodes),
    ),
  )
  const showOfTrial = (
    endpoint: string,
    verb: NodeVerb,
    read: (files: TrialFiles, path: string, copy: TrialCopy) => Promise<unknown>,
  ): void =>
    show(endpoint, async (reader, { node, path = '', lang }: TrialRequest) => {
      const copy = (await reader.survey({}, [node])).ask((c, situation) =>
        c.brainstormCopyOf(situation, node, verb),
      )
      if ('refused' in copy) return copy
      return read(await filesOf(app, copy.done.name), String(path), copy.done).then(
        (done) => ({ done: done ?? null }),
        (error) => ({ refused: failureText(error, lang) }),
      )
    })
  showOfTrial('diff', 'diff', (files, path) => files.diff(path))
  showOfTrial('preview', 'apply', (files, _, { lastApply }) => files.preview(lastApply ?? undefined))
  row.rpc(scope, 'brainstorm/models', () => offeredModels(scope))
  row.rpc(scope, 'brainstorm/markdown', (request: MarkdownRequest) =>
    core((c) => c.brainstormMarkdown(request)),
  )
  serve('act', async ({ session, lang, tree, action }: ActRequest) => {
    const answer = await change(app, session, { act: action }, lang, tree ?? undefined)
    return 'done' in answer ? { done: answer.done.outcome } : answer
  })
}
