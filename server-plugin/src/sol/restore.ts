// Carries `/sol restore` between the session's state and the workspace service.

import type {
  FileDiff,
  Lang,
  RewriteRequest,
  Rewritten,
  SolAnswer,
  SolDiffRequest,
  SolFolderUser,
  SolRestoreAsk,
  SolRestoreFacts,
  SolRestorePreview,
  SolViewRequest,
} from '../../generated/core.js'
import { tellPerson } from '../host/commands.ts'
import { resumeAgent } from '../host/gateway.ts'
import { dshHome } from '../host/home.ts'
import { runningCommands } from '../host/jobs.ts'
import { isSubagent, rootOf } from '../host/lineage.ts'
import type { Agent } from '../host/session.ts'
import { foldersOfSession } from '../host/working-directory.ts'
import { core } from '../runtime/core.ts'
import { afterRewrites, overlap, type RewriteOwner, recoverRewrites } from '../workspace/index.ts'
import { Disk } from './disk.ts'
import type { SolSessions } from './sessions.ts'

/** A session in a folder above or below this one can write to its files too. */
function userOfFolder({ scope }: SolSessions, root: Agent): SolFolderUser | undefined {
  const folder = root.session.header.cwd ?? ''
  const isHere = (agent: Agent): boolean =>
    rootOf(scope, agent) === root || foldersOfSession(scope, agent).some((other) => overlap(folder, other))
  for (const agent of new Set([root, ...(scope.agents.list?.() ?? [])])) {
    const [job] = runningCommands(scope, agent)
    if (!(job || agent.status === 'running') || !isHere(agent)) continue
    if (job && agent.status !== 'running') return { kind: 'job', command: job.label }
    return { kind: agent === root ? 'thisSession' : isSubagent(agent.session) ? 'subagent' : 'otherSession' }
  }
  return undefined
}

async function survey(
  sessions: SolSessions,
  root: Agent,
  lang: Lang,
): Promise<{ request?: RewriteRequest; facts: SolRestoreFacts }> {
  const disk = new Disk(sessions, root)
  const user = userOfFolder(sessions, root)
  if (user || !disk.ask((state) => state.hasTask())) return { facts: { user, preview: undefined, lang } }
  await disk.recordLook(false)
  await disk.recordIfPassed()
  const request = await disk.consult((state) => state.restoreRequest())
  const preview = request && (await disk.workspace.previewRewrite(request))
  return { ...(request && { request }), facts: { user, preview, lang } }
}

async function recordWritten(disk: Disk, rewrite: Rewritten): Promise<void> {
  await disk.look()
  await disk.record(await disk.consult((state) => state.restoreRecord(rewrite)))
}

/** Call it in the disk's order. */
export async function restore(sessions: SolSessions, root: Agent, ask: SolRestoreAsk): Promise<SolAnswer> {
  const { lang } = sessions.row
  const disk = new Disk(sessions, root)
  const owner: RewriteOwner = { id: root.id, onWritten: (rewrite) => recordWritten(disk, rewrite) }
  const { request, facts } = await survey(sessions, root, lang)
  const preview = await disk.consult((state) => state.restorePreview(facts))
  // Nothing is awaited between this and the start of the rewrite, for which every later step waits.
  const answer = disk.ask((state) =>
    state.restoreAnswer(ask, { ...facts, user: userOfFolder(sessions, root) }),
  )
  if (answer) return answer
  const outcome = await (ask.kind === 'undo'
    ? disk.workspace.undoRewrite(ask.id, owner)
    : disk.workspace.rewrite(request as RewriteRequest, preview.key as string, owner))
  return core((c) => c.solRestoreOutcome(ask.kind === 'undo' ? undefined : preview, outcome, lang))
}

/** Waits for any restore under way, and tells the session if one of its own was interrupted. */
export async function afterRestores(sessions: SolSessions, root: Agent): Promise<void> {
  const { scope, row } = sessions
  const home = dshHome(scope)
  if (!home) return
  await afterRewrites(
    home,
    (owner) => owner === root.id,
    async (news) => {
      const disk = new Disk(sessions, root)
      if (news.finished) await disk.inOrder(() => recordWritten(disk, news.rewrite))
      await tellPerson(
        scope,
        root,
        core((c) => c.solInterruptionText(news, row.lang)),
      )
    },
  ).catch((error) => scope.logger.warn('Sol could not report an interrupted restore', error))
}

export function serveRestores(sessions: SolSessions): void {
  const { row, scope } = sessions
  const home = dshHome(scope)
  if (home)
    recoverRewrites(home).catch((error) => scope.logger.warn('Tiller could not recover a restore', error))

  scope.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    if (agent) await afterRestores(sessions, agent)
    return next()
  })

  row.rpc(scope, 'sol/restore', async ({ session, lang }: SolViewRequest): Promise<SolRestorePreview> => {
    const root = rootOf(scope, await resumeAgent(scope, session))
    const disk = new Disk(sessions, root)
    return disk.inOrder(async () => {
      const { facts } = await survey(sessions, root, lang)
      return disk.consult((state) => state.restorePreview(facts))
    })
  })
  row.rpc(
    scope,
    'sol/restore-diff',
    async ({ session, path }: SolDiffRequest): Promise<FileDiff | undefined> => {
      const agent = scope.agents.get(session)
      if (!agent || !sessions.isOpen(agent) || typeof path !== 'string') return undefined
      const disk = new Disk(sessions, agent)
      const [from, to] = disk.ask((state) => state.restoreSpan())
      return from && to ? disk.workspace.diff(from, to, path) : undefined
    },
  )
}
