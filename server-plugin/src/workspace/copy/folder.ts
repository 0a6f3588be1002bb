// The folder that holds one copy, among the scratch folders. Its name says which process owns it.

import { createHash } from 'node:crypto'
import { readlinkSync } from 'node:fs'
import { mkdir, mkdtemp, readdir } from 'node:fs/promises'
import { hostname } from 'node:os'
import { join } from 'node:path'
import type { ScratchFolders } from '../../../generated/core.js'
import { removeTree, scratchFolders, scratchIn } from '../scratch.ts'
import { isRunning } from '../sweep.ts'

const AFTER_START_MS = 3000
/** Tells this process from an earlier one with its id, as in a container that was restarted. */
const STARTED = Math.floor(performance.timeOrigin).toString(36).slice(-4)

/** A process id means something only on one machine, and in one of its containers. */
function prefix(): string {
  const hash = createHash('sha256').update(hostname())
  try {
    hash.update(readlinkSync('/proc/self/ns/pid'))
  } catch {
    // Only Linux has it.
  }
  return `copy-${hash.digest('hex').slice(0, 6)}-`
}

export interface CopyFolder {
  path: string
  /** Only `caches` outlasts the copy. */
  folders: ScratchFolders
}

export async function makeCopyFolder(home: string, workspace: string): Promise<CopyFolder> {
  const shared = scratchFolders(home, workspace, '')
  await mkdir(shared.root, { recursive: true, mode: 0o700 })
  const path = await mkdtemp(join(shared.root, `${prefix()}${process.pid}-${STARTED}-`))
  return { path, folders: { ...shared, temp: join(path, 'tmp'), run: join(path, 'run') } }
}

/** Never rejects. Another machine's copies are left to the scratch folders' expiry. */
export async function removeLeftovers(home: string): Promise<void> {
  const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => [])
  const [top, ours] = [scratchIn(home), prefix()]
  for (const group of await namesIn(top)) {
    for (const name of await namesIn(join(top, group))) {
      if (!name.startsWith(ours)) continue
      const [pid, started] = name.slice(ours.length).split('-')
      const isLive = Number(pid) === process.pid ? started === STARTED : isRunning(Number(pid))
      if (!isLive) await removeTree(join(top, group, name)).catch(() => {})
    }
  }
}

/** Gives a function that calls it off. */
export function removeLeftoversSoon(home: string | undefined): () => void {
  const timer = setTimeout(() => home && removeLeftovers(home), AFTER_START_MS).unref()
  return () => clearTimeout(timer)
}
