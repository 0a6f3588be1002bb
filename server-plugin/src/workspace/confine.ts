// Readies one command to run confined, and clears up after it.

import {
  constants,
  copyFile,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  realpath,
  stat,
  writeFile,
} from 'node:fs/promises'
import { join } from 'node:path'
import type { Confinement, DiscardedWrite, FoundPath, Machine, PathKind } from '../../generated/core.js'
import { launching, type Rewrite, runOnShell, type Shell, type ShellResult } from '../host/shell.ts'
import { core } from '../runtime/core.ts'
import { makeScratch, makeStage, removeTree } from './scratch.ts'

/** Of the discarded writes. Past it, a run counts as having rewritten the folder that was not read. */
const MAX_EXAMINED = 2000
const MAX_COMPARED_BYTES = 8 * 1024 * 1024

export interface ConfinedCommand {
  /** Turns the host's request for the command into a confined one. */
  rewrite: Rewrite
  /** The scratch files that it names as if they were in `/tmp`. */
  throughTmp: string[]
  /** Call it once the command has ended. */
  finish(): Promise<DiscardedWrite[]>
}

/** `directory` is where the command starts. Use a means only once `provenMeans` has given it. */
export async function confine(
  confinement: Confinement,
  command: string,
  directory: string,
): Promise<ConfinedCommand> {
  const { folders, workspace, means } = confinement
  const [machine] = await Promise.all([readMachine(confinement, directory), makeScratch(folders)])
  const paths = core((c) => c.confinePathsOfInterest(confinement, command, machine))
  const found = (await Promise.all(paths.map(lookUp))).flat()
  const launch = core((c) => c.confineLaunch(confinement, command, machine, found))
  const discards = means === 'namespaces' && confinement.writes === 'discarded' && !confinement.cover
  if (launch.mountTables.length > 0) {
    await Promise.all([makeStage(folders), mkdir(folders.run, { recursive: true, mode: 0o700 })])
    await Promise.all([
      ...launch.mountTables.map(([name, table]) => writeFile(join(folders.run, name), table)),
      ...(discards ? ['upper', 'work'] : []).map((name) => mkdir(join(folders.run, name))),
      ...launch.mountPoints.map(([name, kind]) => makeMountPoint(join(folders.temp, name), kind)),
      ...launch.copies.map(([source, name]) => copyIn(source, join(folders.temp, name))),
    ])
  }
  return {
    rewrite: launching(launch),
    throughTmp: launch.throughTmp,
    async finish() {
      const writes = discards ? await discardedWrites(join(folders.run, 'upper'), workspace) : []
      const spoiled = writes.length > 0 ? core((c) => c.confineSpoiledCaches(command, writes)) : []
      for (const name of spoiled) await removeTree(join(folders.caches, name))
      removeTree(folders.run).catch(() => {})
      return writes
    },
  }
}

/** For a command of Tiller's own. */
export async function runConfined(
  shell: Shell,
  confinement: Confinement,
  request: { command: string; timeoutMs?: number; signal?: AbortSignal },
): Promise<ShellResult> {
  const { rewrite, finish } = await confine(confinement, request.command, confinement.workspace)
  try {
    return await runOnShell(shell, rewrite({ ...request, workdir: confinement.workspace }))
  } finally {
    await finish()
  }
}

async function readMachine({ means }: Confinement, directory: string): Promise<Machine> {
  const [mounts = '', sockets = '', mountNamespace = ''] =
    means === 'namespaces'
      ? await Promise.all([
          readFile('/proc/self/mountinfo', 'utf8'),
          readFile('/proc/net/unix', 'utf8'),
          readlink('/proc/self/ns/mnt'),
        ])
      : []
  const env = Object.entries(process.env).map(([name, value]): [string, string] => [name, value ?? ''])
  const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0]
  return { uid, gid, env, directory, mounts, sockets, mountNamespace }
}

async function lookUp(path: string): Promise<FoundPath[]> {
  try {
    const [real, stats] = await Promise.all([realpath(path), stat(path)])
    const isChannel = stats.isSocket() || stats.isFIFO()
    const kind = stats.isDirectory() ? 'folder' : isChannel ? 'channel' : 'file'
    return [{ path, real, kind, bytes: stats.size, modified: stats.mtimeMs }]
  } catch {
    return []
  }
}

/** Neither call follows a link that a confined command left there. What is there already will do. */
async function makeMountPoint(path: string, kind: PathKind): Promise<void> {
  await (kind === 'folder' ? mkdir(path) : writeFile(path, '', { flag: 'wx' })).catch(() => {})
}

/** Follows no link that a confined command left there. A file that cannot be read is left out. */
async function copyIn(source: string, path: string): Promise<void> {
  await removeTree(path)
  await copyFile(source, path, constants.COPYFILE_EXCL).catch(() => {})
}

/** What `upper` makes, changes or removes. */
async function discardedWrites(upper: string, workspace: string): Promise<DiscardedWrite[]> {
  const writes: DiscardedWrite[] = []
  const paths = await readdir(upper).catch((): string[] => [])
  for (const [examined, path] of paths.entries()) {
    const both = [join(workspace, path), join(upper, path)] as const
    const [before, after] = await Promise.all(both.map((side) => lstat(side).catch(() => undefined)))
    if (!before || !after || core((c) => c.confineIsProduct(path))) {
      writes.push({ path, isNew: !before })
      continue
    }
    if (before.isDirectory() && after.isDirectory() && examined < MAX_EXAMINED) {
      for (const name of await readdir(both[1]).catch(() => [])) paths.push(`${path}/${name}`)
      continue
    }
    const isComparable =
      before.isFile() && after.isFile() && before.size === after.size && after.size <= MAX_COMPARED_BYTES
    const [old, now] = isComparable
      ? await Promise.all(both.map((side) => readFile(side).catch(() => undefined)))
      : []
    if (!(old && now?.equals(old))) writes.push({ path, isNew: false })
  }
  return writes
}
