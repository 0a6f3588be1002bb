// Saves from a copy's removal the trial's own files that no snapshot holds: secrets, and very large ones.

import { cp, mkdir, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { core } from '../../runtime/core.ts'
import { lister } from '../copy/contents.ts'
import { onDisk, parentOf } from '../paths.ts'
import { exists, Store } from '../store.ts'
import type { TrialFolder, TrialOrigin } from './folder.ts'

export const unkeptOf = (trial: TrialFolder): string => join(trial.path, 'unkept')

/** `end` is the last snapshot of the whole copy. */
export async function setAsideUnkept(trial: TrialFolder, origin: TrialOrigin, end: string): Promise<void> {
  const [folder, aside] = [trial.move(origin).to, unkeptOf(trial)]
  const { scanMs } = core((c) => c.workspaceLimits())
  const list = lister(Store.of(trial.home, folder), AbortSignal.timeout(scanMs))
  const [before, after] = await Promise.all([list(origin.wholeStart ?? origin.start), list(end)])
  for (const [path, { id, bytes }] of after) {
    if (id === before.get(path)?.id) continue
    if (bytes !== undefined && !core((c) => c.workspaceLooksSecret(path))) continue
    await mkdir(onDisk(aside, parentOf(path)), { recursive: true, mode: 0o700 })
    // It is not there if an earlier attempt moved it.
    await rename(onDisk(folder, path), onDisk(aside, path)).catch((error) => {
      if (error.code !== 'ENOENT') throw error
    })
  }
}

export async function bringBackUnkept(trial: TrialFolder, origin: TrialOrigin): Promise<void> {
  const aside = unkeptOf(trial)
  if (await exists(aside)) await cp(aside, trial.move(origin).to, { recursive: true, verbatimSymlinks: true })
}
