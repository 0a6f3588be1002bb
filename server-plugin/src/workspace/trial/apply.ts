// Merges a trial's changes with the workspace as it is now, into a snapshot that a rewrite can go to.

import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type {
  ApplyPreview,
  FileMerge,
  FileVersion,
  LeftFile,
  RewriteRequest,
} from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import { type Listing, lister } from '../copy/contents.ts'
import { each } from '../pace.ts'
import { type RawPath, shown } from '../paths.ts'
import { removeTree } from '../scratch.ts'
import { Store } from '../store.ts'
import { workspaceIn } from '../workspace.ts'
import { snapshotOf, TrialFailed } from './failure.ts'
import type { TrialFolder, TrialOrigin } from './folder.ts'

const REMOVED = `0 ${'0'.repeat(40)}`

function versionIn(listing: Listing, path: RawPath): FileVersion | undefined {
  const file = listing.get(path)
  return file && { blob: file.id, mode: Number.parseInt(file.mode, 8), bytes: file.bytes }
}

/** A rewrite gets its id only as it runs, so its snapshot is filed under that before the next attempt. */
async function snapshotApplied(trial: TrialFolder, rewrite: string): Promise<string | undefined> {
  const filed = await trial.read(`applied-${rewrite}`)
  if (filed) return filed
  const latest = await trial.read('applying')
  if (latest) await trial.write(`applied-${rewrite}`, latest)
  return latest
}

/** Changes nothing in the workspace. */
export async function merge(
  trial: TrialFolder,
  origin: TrialOrigin,
  lastApply: string | undefined,
): Promise<{ preview: ApplyPreview; request: RewriteRequest; end: string }> {
  const { home } = trial
  const folder = trial.workspace(origin)
  const workspace = workspaceIn(home, origin.workspace)
  const [own, store] = [Store.of(home, folder), Store.of(home, origin.workspace)]
  const [end, from] = await Promise.all([snapshotOf(workspaceIn(home, folder)), snapshotOf(workspace)])
  const { scanMs, listedChanges } = core((c) => c.workspaceLimits())
  const signal = AbortSignal.timeout(scanMs)
  const listOwn = lister(own, signal)
  const [before, applied, after, now] = await Promise.all([
    listOwn(origin.start),
    listOwn((lastApply && (await snapshotApplied(trial, lastApply))) || origin.start),
    listOwn(end),
    lister(store, signal)(from),
  ])
  const changed: RawPath[] = []
  await each(new Set([...before.keys(), ...applied.keys(), ...after.keys()]), (path) => {
    const next = after.get(path)
    const differs = (old: Listing): boolean =>
      old.get(path)?.id !== next?.id || old.get(path)?.mode !== next?.mode
    if (differs(before) || differs(applied)) changed.push(path)
  })
  if (changed.length > listedChanges) throw new TrialFailed({ kind: 'tooManyChanges' })

  const scratch = await store.open()
  try {
    const [conflicts, left]: [string[], LeftFile[]] = [[], []]
    const merged = new Map<RawPath, Pick<FileVersion, 'blob' | 'mode'> | undefined>()
    for (const path of changed) {
      const change = { path, old: versionIn(before, path), new: versionIn(after, path) }
      const how = core((c) =>
        c.trialMergeFile({ change, applied: versionIn(applied, path), now: versionIn(now, path) }),
      )
      const blob = how.kind === 'lines' ? await mergeLines(how, own, store, scratch) : undefined
      if (how.kind === 'take') merged.set(path, how.version ?? undefined)
      else if (how.kind === 'leave') left.push({ path: shown(path), why: how.why })
      else if (how.kind === 'lines' && blob) merged.set(path, { blob, mode: how.mode })
      else conflicts.push(shown(path))
    }
    const taken = [...merged].filter(([path, file]) => file && file.blob !== now.get(path)?.id)
    await store.takeFrom(
      own,
      taken.flatMap(([, file]) => file?.blob ?? []),
    )

    // Removals first, so that a file can take the place of a folder.
    const entries = [...merged].map(
      ([path, file]) => `${file ? `${file.mode.toString(8)} ${file.blob}` : REMOVED}\t${path}`,
    )
    const env = { GIT_INDEX_FILE: join(scratch, 'index') }
    await store.git(['read-tree', from], { env })
    await store.git(['update-index', '-z', '--index-info'], { env, input: entries.sort() })
    const to = (await store.git(['write-tree', '--missing-ok'], { env })).bytes.toString().trim()
    await store.add(to, scratch)

    const request = { from, to, paths: [...merged.keys()].map(shown), toTime: undefined }
    const [changes, rewrite] = await Promise.all([
      workspace.changes(from, to),
      workspace.previewRewrite(request),
    ])
    if (!changes || !rewrite) throw new Error('the merged files could not be read')
    return {
      end,
      request,
      preview: core((c) => c.trialApplyPreview({ changes: changes.files, rewrite, conflicts, left })),
    }
  } finally {
    await removeTree(scratch)
  }
}

/** Gives the merged blob, unless the changes overlap or the file is binary. */
async function mergeLines(
  { versions, now }: FileMerge & { kind: 'lines' },
  own: Store,
  store: Store,
  scratch: string,
): Promise<string | undefined> {
  const save = async (holder: Store, blob: string, name: string): Promise<string> => {
    await writeFile(join(scratch, name), (await holder.git(['cat-file', 'blob', blob])).bytes)
    return join(scratch, name)
  }
  const merged = await save(store, now, 'merged')
  const files = await Promise.all(versions.map((blob, at) => save(own, blob, `version-${at}`)))
  for (let at = 1; at < files.length; at++) {
    const step = files.slice(at - 1, at + 1)
    if (!(await store.git(['merge-file', '--quiet', merged, ...step]).catch(() => undefined)))
      return undefined
  }
  return (await store.git(['hash-object', '-w', '--no-filters', merged])).bytes.toString().trim()
}
