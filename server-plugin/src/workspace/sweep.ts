// Keeps the stores within their cap and expiry. It takes no lock, so no snapshot waits for it.

import { readdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { WorkspaceLimits } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import type { WorkspaceConfig } from './config.ts'
import { eachAtOnce } from './pace.ts'
import { DISCARDED, Store, storesIn } from './store.ts'

/** Writing this share of the cap calls for a sweep before its time. */
const EARLY_SHARE = 1 / 16

const sweepers = new Map<string, { written: number; checkedAt: number; isWaiting: boolean }>()

const sweptMark = (home: string): string => join(storesIn(home), 'swept')
const fullMark = (home: string): string => join(storesIn(home), 'full')
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => [])
const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true })
const changedAt = (path: string): Promise<number> =>
  stat(path).then(
    (found) => found.mtimeMs,
    () => 0,
  )

export const isFull = async (home: string): Promise<boolean> => (await changedAt(fullMark(home))) > 0

/** Called after each snapshot, and so never while DSH starts. */
export function sweepLater({ home, limits }: WorkspaceConfig, writtenBytes: number): void {
  const sweeper = sweepers.get(home) ?? { written: 0, checkedAt: 0, isWaiting: false }
  sweepers.set(home, sweeper)
  sweeper.written += writtenBytes
  const isEarly = (): boolean => sweeper.written >= EARLY_SHARE * limits.storeBytes
  if (sweeper.isWaiting || !(isEarly() || Date.now() - sweeper.checkedAt > limits.sweepEveryMs)) return
  sweeper.isWaiting = true
  setTimeout(async () => {
    sweeper.checkedAt = Date.now()
    if (isEarly() || Date.now() - (await changedAt(sweptMark(home))) > limits.sweepEveryMs) {
      sweeper.written = 0
      // The next sweep tries again.
      await sweep(home, limits).catch(() => {})
    }
    sweeper.isWaiting = false
  }, limits.sweepDelayMs).unref()
}

export async function sweep(home: string, limits: WorkspaceLimits): Promise<void> {
  const root = storesIn(home)
  const now = Date.now()
  const idle = async (path: string): Promise<number> => Math.max(0, Math.floor(now - (await changedAt(path))))
  const stores: Store[] = []
  for (const name of await namesIn(root)) {
    if (name.endsWith(DISCARDED)) await remove(join(root, name))
    else if (/^[0-9a-f]+$/.test(name)) stores.push(new Store(join(root, name)))
  }

  /** Removes the snapshots unused for `idleMs`, and measures what is left. */
  const thin = async (store: Store, idleMs: number): Promise<{ bytes: number; idleMs: number[] }> => {
    const left: number[] = []
    const ids = await namesIn(store.refs)
    await eachAtOnce(ids, async (id) => {
      const unused = await idle(join(store.refs, id))
      if (unused >= idleMs) await remove(join(store.refs, id))
      else left.push(unused)
    })
    // A store with no snapshot yet may be in the middle of its first.
    if (left.length === 0 && (await idle(join(store.path, 'HEAD'))) > limits.recentMs) {
      await store.discard()
      return { bytes: 0, idleMs: [] }
    }
    for (const name of await namesIn(store.work))
      if (!isRunning(Number.parseInt(name, 10)) && (await idle(join(store.work, name))) > limits.recentMs)
        await remove(join(store.work, name))
    // Recent objects may belong to a snapshot that is still being taken.
    const prune = ['prune', `--expire=${new Date(now - limits.recentMs).toISOString()}`]
    if (left.length < ids.length || idleMs === Number.POSITIVE_INFINITY)
      await store.git(prune, { env: { GIT_INDEX_FILE: store.index } }).catch(() => {})
    return { bytes: await sizeOf(store), idleMs: left }
  }

  for (let idleMs = Number.POSITIVE_INFINITY; ; ) {
    let used = { bytes: 0, idleMs: [] as number[] }
    for (const store of stores) {
      const left = await thin(store, idleMs)
      used = { bytes: used.bytes + left.bytes, idleMs: used.idleMs.concat(left.idleMs) }
    }
    const plan = core((core) => core.workspaceSweepPlan(used, limits))
    if (typeof plan.removeIdleMs === 'number') {
      idleMs = plan.removeIdleMs
      continue
    }
    await (plan.full ? writeFile(fullMark(home), '') : remove(fullMark(home)))
    return writeFile(sweptMark(home), '')
  }
}

/** On disk, so a small object counts as a whole block. */
async function sizeOf(store: Store): Promise<number> {
  const counted = await store.git(['count-objects', '-v']).catch(() => undefined)
  const sizes = String(counted?.bytes).matchAll(/^size\S*: (\d+)$/gm)
  const index = await stat(store.index).catch(() => undefined)
  return [...sizes].reduce((sum, [, kilobytes]) => sum + 1024 * Number(kilobytes), index?.size ?? 0)
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
