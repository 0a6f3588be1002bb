// Makes a trial's copy, removes it, and brings it back.

import { mkdir, realpath, statfs } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { core } from '../../runtime/core.ts'
import { borrowedBytes } from '../copy/borrow.ts'
import { filesOf, type Listing, lister } from '../copy/contents.ts'
import type { CopySource } from '../copy/copy.ts'
import { CopyFailed } from '../copy/failure.ts'
import { layoutOf } from '../copy/layout.ts'
import { fillMoved, movedEnv } from '../copy/moved.ts'
import { guardPython } from '../copy/python-guard.ts'
import { isWithin } from '../nesting.ts'
import { shown } from '../paths.ts'
import { Repository } from '../repository.ts'
import { removeTree } from '../scratch.ts'
import { Stamps } from '../stamps.ts'
import { Store } from '../store.ts'
import { workspaceIn } from '../workspace.ts'
import { snapshotOf, TrialFailed } from './failure.ts'
import { type Original, sweepTrials, type TrialFolder, type TrialOrigin } from './folder.ts'
import { gapsOf } from './gaps.ts'
import { bringBackUnkept, setAsideUnkept, unkeptOf } from './unkept.ts'

const LONGEST_COPY_MS = 15 * 60 * 1000
const MOST_LACKS_NOTED = 100

/** A folder that is part of a repository is copied with the rest, whose history and dependencies it needs. */
async function originalOf(home: string, named: string): Promise<Original> {
  const [workspace, userHome] = await Promise.all([realpath(named), realpath(homedir()).catch(homedir)])
  if (isWithin(workspace, home)) throw new CopyFailed({ kind: 'holdsHome' })
  const repository = await Repository.around(workspace, new Stamps())
  const isProject = repository && ![home, userHome].some((folder) => isWithin(repository.root, folder))
  const isPart = isProject && repository.root !== workspace && (await repository.tracksAnyIn(workspace))
  return { v: 1, workspace, named, top: isPart ? repository.root : workspace }
}

/** What a copy would hold, given the snapshot of the original as it is now. */
async function sourceOf(
  { top }: Original,
  store: Store,
  wanted: Listing,
  now: Listing,
  signal: AbortSignal,
): Promise<CopySource> {
  const files = await filesOf({ snapshot: '', replaced: [] }, now, async () => wanted)
  return { workspace: top, store, files, layout: await layoutOf(top, files, now, signal), signal }
}

/** Gives the snapshot to copy, if there is room for that many copies. */
export async function measure(dshHome: string, named: string, copies: number): Promise<string> {
  const home = await realpath(dshHome)
  const original = await originalOf(home, named)
  const snapshot = await snapshotOf(workspaceIn(home, original.top))
  const [store, signal] = [Store.of(home, original.top), AbortSignal.timeout(LONGEST_COPY_MS)]
  const listing = await lister(store, signal)(snapshot)
  const source = await sourceOf(original, store, listing, listing, signal)
  let bytesEach = await borrowedBytes(source)
  for (const { bytes = 0 } of source.files.stored.values()) bytesEach += bytes
  await sweepTrials(home).catch(() => {})
  const { bavail, bsize } = await statfs(home)
  const why = core((c) => c.trialRoomRefusal({ copies, bytesEach, freeBytes: bavail * bsize }))
  if (why) throw new TrialFailed(why)
  return snapshot
}

/** Gives the copy the files of `snapshot`, which is in the store `from`. */
async function fill(
  trial: TrialFolder,
  original: Original,
  from: Store,
  snapshot: string,
): Promise<Pick<TrialOrigin, 'lacks' | 'installs'>> {
  const { home } = trial
  const signal = AbortSignal.timeout(LONGEST_COPY_MS)
  const own = Store.of(home, trial.workspace(original))
  const listOriginal = lister(Store.of(home, original.top), signal)
  const now = await listOriginal(await snapshotOf(workspaceIn(home, original.top)))
  const source = await sourceOf(original, own, await lister(from, signal)(snapshot), now, signal)
  await removeTree(trial.copy)
  const scratch = await own.open()
  try {
    await own.takeFrom(
      from,
      [...source.files.stored.values()].map(({ id }) => id),
    )
    const tooLarge = await fillMoved(source, trial.move(original), scratch)
    await mkdir(trial.workspace(original), { recursive: true })
    const { borrowed, lacks } = source.layout
    return {
      lacks: [...lacks.map(shown), ...tooLarge].slice(0, MOST_LACKS_NOTED),
      installs: [...borrowed].filter(([, part]) => part === 'packages' || part === 'environment'),
    }
  } finally {
    await removeTree(scratch)
  }
}

/** Gives the folder for the trial's session. */
export async function makeCopy(trial: TrialFolder, named: string, snapshot: string): Promise<string> {
  if (trial.origin) return trial.workspace(trial.origin)
  const original = await originalOf(trial.home, named)
  const folder = trial.workspace(original)
  try {
    await mkdir(trial.path, { recursive: true, mode: 0o700 })
    const filled = await fill(trial, original, Store.of(trial.home, original.top), snapshot)
    // Not `snapshot`: the copy lacks secrets, which the trial must not seem to have deleted.
    const start = await snapshotOf(workspaceIn(trial.home, folder))
    const whole = trial.move(original).to
    const wholeStart = whole === folder ? undefined : await snapshotOf(workspaceIn(trial.home, whole))
    const origin: TrialOrigin = { ...original, ...filled, start, wholeStart }
    await trial.write('trial.json', JSON.stringify(origin))
    return folder
  } catch (error) {
    await removeTree(trial.path).catch(() => {})
    throw error
  }
}

async function keptWhole(trial: TrialFolder): Promise<string> {
  const snapshot = await trial.read('kept-whole')
  if (!snapshot) throw new TrialFailed({ kind: 'gone' })
  return snapshot
}

/** Also finishes a removal that was cut short. */
export async function removeCopy(trial: TrialFolder): Promise<void> {
  const { origin, state } = trial
  if (!origin || state === 'removed') return
  const folder = trial.workspace(origin)
  const end = await snapshotOf(workspaceIn(trial.home, folder))
  if (!(await trial.read('kept'))) {
    await trial.write('gaps.json', JSON.stringify({ v: 1, ...(await gapsOf(trial, origin)) }))
    await trial.write('kept-whole', await snapshotOf(workspaceIn(trial.home, trial.move(origin).to)))
  }
  await trial.write('removing', '')
  await trial.write('kept', end)
  await setAsideUnkept(trial, origin, await keptWhole(trial))
  for (const part of [trial.copy, dirname(trial.scratch().run)]) await removeTree(part)
  // DSH 0.2 fails every turn of a session whose folder is gone.
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await trial.erase('removing')
}

/** Only the dependencies are the person's as they are now. */
export async function restoreCopy(trial: TrialFolder): Promise<void> {
  const { origin } = trial
  if (!origin || trial.state === 'present') return
  await removeCopy(trial)
  await fill(trial, origin, Store.of(trial.home, trial.move(origin).to), await keptWhole(trial))
  await bringBackUnkept(trial, origin)
  await trial.erase('kept')
  await removeTree(unkeptOf(trial))
}

/** Leads a command of the trial's to the copy's code. */
export async function trialEnv(trial: TrialFolder, origin: TrialOrigin): Promise<Record<string, string>> {
  const move = trial.move(origin)
  const env = movedEnv(move, trial.workspace(origin))
  const guard = await guardPython(join(trial.path, 'python'), {
    workspace: origin.top,
    copy: move.to,
    searchPath: env.PYTHONPATH ?? process.env.PYTHONPATH,
    refuses: true,
  })
  return { ...env, ...guard.env }
}
