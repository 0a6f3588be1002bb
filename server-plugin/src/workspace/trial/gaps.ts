// Finds where a trial's test results may not speak for the changes that Apply would bring.

import { stat } from 'node:fs/promises'
import { dirname, join, relative, sep } from 'node:path'
import type { TrialGaps } from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import { changedDuplicates } from '../copy/duplicates.ts'
import { shown } from '../paths.ts'
import { workspaceIn } from '../workspace.ts'
import { snapshotOf, TrialFailed } from './failure.ts'
import type { TrialFolder, TrialOrigin } from './folder.ts'

/** A removed file is dated by the folder that lost it. */
const modified = (path: string): Promise<number> =>
  stat(path).then(
    ({ mtimeMs }) => Math.floor(mtimeMs),
    () => modified(dirname(path)),
  )

export async function gapsOf(trial: TrialFolder, origin: TrialOrigin): Promise<TrialGaps> {
  const kept = (await trial.read('kept')) && (await trial.read('gaps.json'))
  if (kept) return JSON.parse(kept)
  const top = trial.move(origin).to
  const whole = workspaceIn(trial.home, top)
  const [from, to] = [origin.wholeStart ?? origin.start, await snapshotOf(whole)]
  const changes = await whole.changes(from, to, { withLines: false })
  if (!changes) throw new TrialFailed({ kind: 'gone' })
  const changed = changes.files.map(({ path }) => path)
  const part = relative(origin.top, origin.workspace).replaceAll(sep, '/')
  const outside = part ? changed.filter((path) => !path.startsWith(`${part}/`)) : []

  const lastModified = async (paths: string[]): Promise<number> =>
    Math.max(0, ...(await Promise.all(paths.map((path) => modified(join(top, path))))))
  const code = core((c) => changed.filter((path) => c.solIsCodeUnderTest(path)))
  const found = await changedDuplicates(top, { borrowed: new Map(origin.installs) }, code, origin.top)
  const duplicates = await Promise.all(
    found.map(async ({ source, changed, installed }) => ({
      source,
      changedAt: await lastModified(changed),
      installedAt: await lastModified(installed.map(shown)),
    })),
  )
  return { lacks: origin.lacks, duplicates, outside }
}
