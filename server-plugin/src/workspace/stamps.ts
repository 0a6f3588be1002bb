// Notices that a file changed, appeared or went, without reading it.

import type { PathLike, Stats } from 'node:fs'
import { stat } from 'node:fs/promises'
import { eachAtOnce } from './pace.ts'

/** The kernel stamps files from a clock that lags by up to this much. */
const CLOCK_LAG_MS = 12

export function stampOf(found: Stats | undefined): string {
  if (!found) return 'absent'
  return found.isDirectory() ? `${found.ino}` : `${found.ino} ${found.size} ${found.mtimeMs} ${found.ctimeMs}`
}

const look = (path: PathLike): Promise<Stats | undefined> => stat(path).catch(() => undefined)

export class Stamps {
  readonly #stamps = new Map<PathLike, string>()
  readonly #since = Date.now() - CLOCK_LAG_MS

  /** A file written since this object was made may have been read before that, and counts as changed. */
  add(paths: PathLike[]): Promise<void> {
    return eachAtOnce(paths, async (path) => {
      const found = await look(path)
      const isNew = found?.isFile() && found.ctimeMs >= this.#since && found.ctimeMs <= Date.now() + 1
      this.#stamps.set(path, isNew ? 'unsure' : stampOf(found))
    })
  }

  async changed(): Promise<boolean> {
    let changed = false
    await eachAtOnce(this.#stamps, async ([path, stamp]) => {
      if (stampOf(await look(path)) !== stamp) changed = true
    })
    return changed
  }
}
