// A scanner's own git index. No other process writes it, so a lock left by kill -9 is in nobody's way.

import { copyFile, link, open, rename, rm, stat, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { type GitCall, type GitOutput, settings } from './git.ts'
import type { Store } from './store.ts'

/** The coarsest tick of a file system's clock. */
export const TICK_MS = 2000

export class OwnIndex {
  readonly store: Store
  readonly folder: string
  readonly path: string
  /** The ignore rules that are not in a .gitignore. */
  readonly excludes: string

  private constructor(store: Store, folder: string) {
    this.store = store
    this.folder = folder
    this.path = join(folder, 'index')
    this.excludes = join(folder, 'excludes')
  }

  static async open(store: Store, from: 'shared' | 'nothing'): Promise<OwnIndex> {
    const index = new OwnIndex(store, await store.open())
    try {
      if (from === 'nothing') await rm(store.index, { force: true })
      await share(store.index, index.path)
    } catch {
      await store.git(['read-tree', '--empty'], { env: { GIT_INDEX_FILE: index.path } })
    }
    return index
  }

  /** Runs git on the files under `top`. */
  git(top: string, args: string[], call: GitCall): Promise<GitOutput> {
    return this.store.git(['-C', top, ...settings({ 'core.excludesFile': this.excludes }), ...args], {
      ...call,
      env: { GIT_WORK_TREE: top, GIT_INDEX_FILE: this.path, ...call.env },
    })
  }

  async count(): Promise<number> {
    const file = await open(this.path)
    try {
      return (await file.read(Buffer.alloc(4), 0, 4, 8)).buffer.readUInt32BE()
    } finally {
      await file.close()
    }
  }

  /**
   * git trusts a file's size and time only if the file is older than the index. Dating the index before the
   * scan makes the next one read any file that could have changed again within the same tick.
   */
  dateBefore(scanStart: number): Promise<void> {
    const time = new Date(scanStart - TICK_MS)
    return utimes(this.path, time, time)
  }

  async publish(): Promise<void> {
    const draft = join(this.folder, 'published')
    await rm(draft, { force: true })
    await share(this.path, draft)
    await rename(draft, this.store.index)
  }

  close(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true }).catch(() => {})
  }
}

/** git replaces an index and never edits one, so a hard link is as good as a copy, where the disk has them. */
async function share(from: string, to: string): Promise<void> {
  await link(from, to).catch(async () => {
    const { mtime } = await stat(from)
    await copyFile(from, to)
    await utimes(to, mtime, mtime)
  })
}
