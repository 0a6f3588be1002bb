// Finds where a trial's test results may not speak for the changes that Apply would bring.

import { stat } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import type { TrialGaps } from '../../../generated/core.js'
import { changedDuplicate } from '../copy/duplicates.ts'
import { rawOf } from '../paths.ts'
import { workspaceIn } from '../workspace.ts'
import { snapshotOf } from './failure.ts'
import type { TrialFolder, TrialOrigin } from './folder.ts'

const modified = (path: string | Buffer): Promise<number> =>
  stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => 0,
  )

/** `end` is the snapshot of the trial's folder as it is. */
export async function gapsOf(trial: TrialFolder, origin: TrialOrigin, end: string): Promise<TrialGaps> {
  const kept = (await trial.read('kept')) && (await trial.read('gaps.json'))
  if (kept) return JSON.parse(kept)
  const top = trial.move(origin).to
  const whole = workspaceIn(trial.home, top)
  const [from, to] = origin.wholeStart ? [origin.wholeStart, await snapshotOf(whole)] : [origin.start, end]
  const changed = (await whole.changes(from, to, { withLines: false }))?.files.map(({ path }) => path) ?? []
  const part = relative(origin.top, origin.workspace).replaceAll(sep, '/')
  const times = await Promise.all(changed.map((path) => modified(join(top, path))))
  const duplicate = await changedDuplicate(top, { borrowed: new Map(origin.installs) }, changed.map(rawOf), {
    original: origin.top,
    isReinstalled: async (record) => (await modified(record)) > Math.max(...times),
  })
  const outside = part ? changed.filter((path) => !path.startsWith(`${part}/`)) : []
  return { lacks: origin.lacks, duplicate, outside }
}
