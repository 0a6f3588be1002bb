// Finds where a trial's test results may not speak for the changes that Apply would bring.

import type { Stats } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname, join, relative, sep } from 'node:path'
import type { ChangedDuplicate, TrialGaps } from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import { changedDuplicates } from '../copy/duplicates.ts'
import { ALL } from '../git.ts'
import { each, eachAtOnce } from '../pace.ts'
import { shown } from '../paths.ts'
import { workspaceIn } from '../workspace.ts'
import { snapshotOf, TrialFailed } from './failure.ts'
import type { TrialFolder, TrialOrigin } from './folder.ts'

type Dating = (found: Stats) => number

/** Only ctime shows a rename, but it also moves when pnpm links the file. */
const whenChanged: Dating = (found) => (found.isFile() && found.nlink === 1 ? found.ctimeMs : found.mtimeMs)
/** Duplicating an install for the copy keeps this time. */
const whenWritten: Dating = (found) => found.mtimeMs

/** A removed file is dated by the folder that lost it. */
const statOrParent = (path: string): Promise<Stats> => stat(path).catch(() => statOrParent(dirname(path)))

async function latest(top: string, paths: string[], dating: Dating): Promise<number> {
  let last = 0
  await eachAtOnce(paths, async (path) => {
    const found = await statOrParent(join(top, path))
    last = Math.max(last, Math.floor(dating(found)))
  })
  return last
}

async function codeIn(source: string, paths: string[]): Promise<string[]> {
  const prefix = source === '.' ? '' : `${source}/`
  const code: string[] = []
  await each(paths, (path) => {
    if (path.startsWith(prefix) && core((c) => c.solIsCodeUnderTest(path.slice(prefix.length))))
      code.push(path)
  })
  return code
}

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

  const duplicates: ChangedDuplicate[] = []
  const installs = { borrowed: new Map(origin.installs) }
  for (const { source, installed } of await changedDuplicates(top, installs, changed, origin.top)) {
    const code = await codeIn(source, changed)
    if (code.length === 0) continue
    // A file that is back as it began may have been installed while it differed.
    const all = await whole.search(to, { globs: ['**'], limit: ALL })
    if (!all) throw new TrialFailed({ kind: 'gone' })
    duplicates.push({
      source,
      changedAt: await latest(top, code.concat(await codeIn(source, all)), whenChanged),
      installedAt: await latest(top, installed.map(shown), whenWritten),
    })
  }
  return { lacks: origin.lacks, duplicates, outside }
}
