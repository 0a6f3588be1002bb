// Does on disk what the core asks for its trials.

import { setTimeout as sleep } from 'node:timers/promises'
import type {
  BrainstormEvent,
  CopyWanted,
  Lang,
  NodeId,
  TrialJob,
  TrialJobResult,
} from '../../generated/core.js'
import { tellPerson } from '../host/commands.ts'
import { resumeAgent } from '../host/gateway.ts'
import { hasBackgroundWork } from '../host/halt.ts'
import { dshHome } from '../host/home.ts'
import { core } from '../runtime/core.ts'
import { hub } from '../runtime/hub.ts'
import {
  afterRewrites,
  measureForTrials,
  type RewriteOwner,
  type TrialFiles,
  trialFailureOf,
  trialFiles,
  workspaceAt,
} from '../workspace/index.ts'
import type { Brainstorm } from './app.ts'
import { Refusal } from './refusal.ts'

/** How long a stopped trial's commands may take to end before its copy is removed all the same. */
const LONGEST_STOP_MS = 10_000
const STOP_POLL_MS = 50

/** Puts an event to the root's tree. */
type Tell = (event: BrainstormEvent) => Promise<unknown>

function homeOf({ scope }: Brainstorm): string {
  const home = dshHome(scope)
  if (!home) throw new Error('this DSH does not say where its home is')
  return home
}

export const filesOf = async (app: Brainstorm, copy: string): Promise<TrialFiles> =>
  trialFiles(homeOf(app), copy)

export const failureText = (error: unknown, lang: Lang): string =>
  core((c) => c.trialFailureText(trialFailureOf(error), lang))

const ownerOf = (root: string, node: NodeId | ''): string => `trial of ${root} #${node}`

export async function runJob(
  app: Brainstorm,
  root: string,
  job: TrialJob,
  lang: Lang,
  tell: Tell,
): Promise<TrialJobResult> {
  const startsTrial = job.kind === 'measure' || job.kind === 'copy'
  if (startsTrial && !hub.sol?.isEnabled()) throw new Refusal(core((c) => c.brainstormFault('noSol', lang)))
  if (startsTrial && !app.isGated) throw new Refusal(core((c) => c.brainstormFault('noGate', lang)))
  const agent = await resumeAgent(app.scope, root)
  const workspace = agent.session.header.cwd ?? ''
  const owner = (node: NodeId): RewriteOwner => ({
    id: ownerOf(root, node),
    onWritten: async (rewrite) => void (await tell({ written: { node, rewrite } })),
  })
  try {
    switch (job.kind) {
      case 'measure':
        return {
          kind: 'measured',
          snapshot: await measureForTrials(homeOf(app), workspace, job.choices.length),
        }
      case 'copy':
        return { kind: 'copied', folder: await (await filesOf(app, job.copy)).make(workspace, job.snapshot) }
      case 'diff':
        return { kind: 'diff', ...(await (await filesOf(app, job.copy)).patch()) }
      case 'apply': {
        // Or Sol, if it has not looked yet, would take the applied files for those that it began with.
        await hub.sol?.recordDisk(agent)
        const files = await filesOf(app, job.copy.name)
        const applied = await files.apply(
          job.copy.lastApply ?? undefined,
          job.key ?? undefined,
          owner(job.node),
        )
        await hub.sol?.recordDisk(agent)
        return { kind: 'applied', ...applied }
      }
      case 'undo': {
        const outcome = await workspaceAt(app.scope, workspace).undoRewrite(job.rewrite, owner(job.node))
        await hub.sol?.recordDisk(agent)
        return { kind: 'undone', outcome }
      }
    }
  } catch (error) {
    return { kind: 'failed', why: trialFailureOf(error) }
  }
}

/** Gives what went wrong, if anything. */
export async function removeOrRestore(
  app: Brainstorm,
  { copy, session, present }: CopyWanted,
  lang: Lang,
): Promise<string | undefined> {
  try {
    const files = await filesOf(app, copy)
    const agent = present || !session ? undefined : app.scope.agents.get(session)
    const deadline = Date.now() + LONGEST_STOP_MS
    while (
      agent &&
      (agent.status === 'running' || hasBackgroundWork(app.scope, agent)) &&
      Date.now() < deadline
    )
      await sleep(STOP_POLL_MS)
    await (present ? files.restore() : files.remove())
    return undefined
  } catch (error) {
    return core((c) => c.brainstormFault({ copy: { present, why: trialFailureOf(error) } }, lang))
  }
}

/** Waits for any apply under way, and reports one that a crash cut short. */
export async function afterApplies(app: Brainstorm, root: string, tell: Tell): Promise<void> {
  const { scope, row } = app
  const [home, prefix] = [dshHome(scope), ownerOf(root, '')]
  if (!home) return
  await afterRewrites(
    home,
    (owner) => owner.startsWith(prefix),
    async (news) => {
      const node = Number(news.owner.slice(prefix.length))
      if (news.finished) await tell({ written: { node, rewrite: news.rewrite } })
      const line = core((c) => c.brainstormFault({ interrupted: news }, row.lang))
      await tellPerson(scope, await resumeAgent(scope, root), line)
    },
  ).catch((error) => scope.logger.warn('Tiller could not report an interrupted apply', error))
}
