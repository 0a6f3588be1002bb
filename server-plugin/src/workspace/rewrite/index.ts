// Makes some of a folder's files as another snapshot has them: all or nothing, and undoably.

import { randomBytes } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import type {
  RewriteOutcome,
  RewritePreview,
  RewriteRequest,
  RewriteStep,
  Rewritten,
} from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import type { WorkspaceConfig } from '../config.ts'
import { onDisk, parentOf, type RawPath, shown } from '../paths.ts'
import type { Snapshots } from '../snapshots.ts'
import type { Store } from '../store.ts'
import { contentIf, create, eachToTheEnd, occupantsOf } from './files.ts'
import { carryOut, failed, failureFrom, inTurn, recover } from './jobs.ts'
import { Journal } from './journal.ts'
import { Source } from './source.ts'
import { type Job, NotAsExpected } from './swap.ts'

export { afterRewrites, recoverRewrites } from './jobs.ts'

export interface RewriteOwner {
  /** Who is told if the process dies. */
  id: string
  /** Stores that the files are written. If the process dies first, the owner hears that it was finished. */
  onWritten(rewrite: Rewritten): Promise<void>
}

export interface Rewrites {
  /** Changes nothing. */
  previewRewrite(request: RewriteRequest): Promise<RewritePreview | undefined>
  /** Only if its preview would still have this key. */
  rewrite(request: RewriteRequest, key: string, owner: RewriteOwner): Promise<RewriteOutcome>
  /** Only if the files are still as the rewrite left them. It needs no snapshot. */
  undoRewrite(id: string, owner: RewriteOwner): Promise<RewriteOutcome>
}

export const NO_REWRITES: Rewrites = {
  previewRewrite: async () => undefined,
  rewrite: async () => failed({ kind: 'outdated' }),
  undoRewrite: async () => failed({ kind: 'noUndo' }),
}

const pathsOf = (steps: RewriteStep[]): RawPath[] => steps.map(({ path }) => path)

async function save(copies: string, path: RawPath, bytes: Buffer): Promise<void> {
  await mkdir(onDisk(copies, parentOf(path)), { recursive: true, mode: 0o700 })
  await create(onDisk(copies, path), bytes)
}

export function openRewrites(config: WorkspaceConfig, store: Store, snapshots: Snapshots): Rewrites {
  const { folder } = config
  const source = new Source(config, store, snapshots)
  const journal = new Journal(config.home)

  const alone = (work: () => Promise<RewriteOutcome>): Promise<RewriteOutcome> =>
    inTurn(() => recover(journal).then(work)).catch((error) => failed(failureFrom(error)))

  const jobFor = async (steps: RewriteStep[], owner: RewriteOwner, undone?: Job): Promise<Job> => {
    const found = await occupantsOf(folder, pathsOf(steps))
    const removed = undone?.layout.removed ?? []
    const site = { steps, found, removable: undone?.layout.made, wanted: removed.map(({ path }) => path) }
    const id = undone?.rewrite.id ?? Journal.newId(folder)
    return {
      folder,
      owner: owner.id,
      rewrite: { id, isUndo: undone !== undefined, paths: pathsOf(steps).map(shown) },
      steps,
      layout: core((core) => core.workspaceRewriteLayout(site)),
      permissions: removed.map(({ path, permissions }) => [path, permissions]),
      tag: `.tiller-${randomBytes(4).toString('hex')}`,
    }
  }

  const rewrite = async (
    request: RewriteRequest,
    key: string,
    owner: RewriteOwner,
  ): Promise<RewriteOutcome> => {
    const plan = await source.plan(request)
    if (plan?.key !== key || plan.steps.length === 0) return failed({ kind: 'outdated' })
    const job = await jobFor(plan.steps, owner)
    const copies = journal.copies(job.rewrite)
    const prepare = async (): Promise<void> => {
      await eachToTheEnd(job.steps, async ({ path, old }) => {
        if (!old) return
        const bytes = await contentIf(folder, path, old, true)
        if (!bytes) throw new NotAsExpected(path)
        await save(copies.old, path, bytes)
      })
      await source.read(job.steps, (path, bytes) => save(copies.new, path, bytes))
    }
    return carryOut(journal, job, prepare, () => owner.onWritten(job.rewrite))
  }

  const undo = async (id: string, owner: RewriteOwner): Promise<RewriteOutcome> => {
    const done = await journal.undoable(folder, id)
    if (!done) return failed({ kind: 'noUndo' })
    const steps = done.steps.map((step) => ({ path: step.path, old: step.new, new: step.old }))
    const job = await jobFor(steps, owner, done)
    const edited = [...job.layout.blocked]
    await eachToTheEnd(steps, async ({ path, old }) => {
      if (old && !(await contentIf(folder, path, old, true))) edited.push(path)
    })
    const saved = journal.copies(job.rewrite).new
    if (edited.length > 0) return failed({ kind: 'edited', paths: edited.sort().map(shown), saved })
    return carryOut(
      journal,
      job,
      async () => {},
      () => owner.onWritten(job.rewrite),
    )
  }

  return {
    async previewRewrite(request) {
      const plan = await source.plan(request).catch(() => undefined)
      return plan && { key: plan.key, paths: pathsOf(plan.steps).map(shown), left: plan.left }
    },
    rewrite: (request, key, owner) => alone(() => rewrite(request, key, owner)),
    undoRewrite: (id, owner) => alone(() => undo(id, owner)),
  }
}
