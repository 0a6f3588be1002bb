// The folders that a confined command may write to, in DSH's home.

import { execFile } from 'node:child_process'
import { createHash, randomUUID } from 'node:crypto'
import { lstat, lutimes, mkdir, readdir, realpath, rm, symlink, writeFile } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import type { ScratchFolders } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import { isInside } from './nesting.ts'

const EXPIRY_MS = 3 * 24 * 60 * 60 * 1000
const SWEEP_EVERY_MS = 60 * 60 * 1000
const PRIVATE = { recursive: true, mode: 0o700 }
const STAGE = 'stage'
const DEVICE_LINKS = {
  fd: '/proc/self/fd',
  stdin: 'fd/0',
  stdout: 'fd/1',
  stderr: 'fd/2',
  ptmx: 'pts/ptmx',
}

const sweptAt = new Map<string, number>()

/** Short, because a socket's whole path must fit in about 100 bytes. */
const nameFor = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 10)
const found = (path: string) => lstat(path).catch(() => undefined)

export const scratchIn = (home: string): string => join(home, 'tiller', 'scratch', 'v1')

/** Each `owner` has a temporary folder, and each workspace its caches. Nothing is made yet. */
export function scratchFolders(home: string, workspace: string, owner: string): ScratchFolders {
  const top = scratchIn(home)
  const root = join(top, nameFor(workspace))
  return {
    root,
    temp: join(root, nameFor(owner)),
    caches: join(root, 'caches'),
    run: join(top, 'runs', randomUUID()),
    stage: join(top, STAGE),
  }
}

export async function makeScratch({ temp, caches, stage }: ScratchFolders): Promise<void> {
  const now = new Date()
  await Promise.all(
    [temp, caches].map(async (folder) => {
      // A confined command may have left a link in its place.
      if ((await found(folder))?.isDirectory()) return lutimes(folder, now, now)
      await rm(folder, { force: true }).catch(() => {})
      await mkdir(folder, PRIVATE)
    }),
  )
  const top = dirname(stage)
  if (Date.now() - (sweptAt.get(top) ?? 0) < SWEEP_EVERY_MS) return
  sweptAt.set(top, Date.now())
  sweep(top).catch(() => {})
}

/** The places that a Linux seal mounts on. They stay empty. */
export async function makeStage({ stage }: ScratchFolders): Promise<void> {
  const dev = join(stage, 'dev')
  await mkdir(join(stage, 'stand-in'), PRIVATE)
  if (await found(join(dev, 'ptmx'))) return
  for (const folder of ['dev/pts', 'dev/shm', 'run', 'tmp']) await mkdir(join(stage, folder), PRIVATE)
  for (const device of core((c) => c.confineDevices())) await writeFile(join(dev, device), '')
  for (const [name, target] of Object.entries(DEVICE_LINKS)) {
    await symlink(target, join(dev, name)).catch((error) => {
      if (error.code !== 'EEXIST') throw error
    })
  }
}

/** Whether writing `path` writes in the folder, wherever its links lead. */
export async function leadsInto(folder: string, path: string): Promise<boolean> {
  const real = async (path: string): Promise<string> =>
    (await found(path)) ? realpath(path) : join(await real(dirname(path)), basename(path))
  // A `..` after a link leads one way if the tool shortens the path first, and another if it does not.
  const ends = await Promise.all([path, resolve(path)].map((way) => real(way).catch(() => '/')))
  return ends.every((end) => isInside(folder, end))
}

export const isScratchFile = async (temp: string, path: string): Promise<boolean> =>
  isInside(temp, path) && leadsInto(temp, path)

/** Follows no link. Runners and overlays leave folders that their owner may not enter or empty. */
export async function removeTree(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true })
  await remove().catch(async () => {
    await promisify(execFile)('chmod', ['-R', 'u+rwX', path])
    await remove()
  })
}

async function sweep(top: string): Promise<void> {
  for (const group of await readdir(top)) {
    for (const name of group === STAGE ? [] : await readdir(join(top, group))) {
      const path = join(top, group, name)
      if (Date.now() - ((await found(path))?.mtimeMs ?? Date.now()) > EXPIRY_MS) await removeTree(path)
    }
  }
}
