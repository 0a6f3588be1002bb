// Duplicates what a copy at another path borrows, and leads its links and scripts to the copy.
// Links to the originals would not do: Node follows them back, and an unconfined command writes through them.

import { isUtf8 } from 'node:buffer'
import { execFile } from 'node:child_process'
import { lstat, readFile, readlink, realpath, symlink, unlink, writeFile } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import type { CopyMove } from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import { isWithin } from '../nesting.ts'
import { bytesOf, onDisk, parentOf, type RawPath, rawOf, shown } from '../paths.ts'
import type { CopySource } from './copy.ts'
import { walk } from './layout.ts'

/** For an ignored file or folder that is not a dependency, and so is likely to be data. */
const MAX_OTHER_KB = 256 * 1024
const MAX_SCRIPT_BYTES = 256 * 1024
const PATHS_PER_CALL = 200
const LONGEST_MEASURING_MS = 60_000

/** Resolves only once the program has ended. */
function tool(
  name: string,
  args: string[],
  signal: AbortSignal,
): Promise<{ output: string; complaint?: string }> {
  signal.throwIfAborted()
  return new Promise((resolve) => {
    const options = { env: { ...process.env, LC_ALL: 'C' }, cwd: '/' }
    const child = execFile(name, args, options, (error, output, complaint) => {
      signal.removeEventListener('abort', stop)
      resolve(error ? { output, complaint: complaint || error.message } : { output })
    })
    const stop = (): boolean => child.kill('SIGKILL')
    signal.addEventListener('abort', stop)
  })
}

function* inCalls(paths: string[]): Generator<string[]> {
  for (let at = 0; at < paths.length; at += PATHS_PER_CALL) yield paths.slice(at, at + PATHS_PER_CALL)
}

/** Zero for what cannot be measured. */
export async function diskBytes(paths: string[]): Promise<number> {
  let total = 0
  for (const some of inCalls(paths)) {
    const { output } = await tool('du', ['-sk', ...some], AbortSignal.timeout(LONGEST_MEASURING_MS))
    for (const [size] of output.matchAll(/^\d+(?=\t)/gm)) total += 1024 * Number(size)
  }
  return total
}

export const borrowedBytes = async (source: CopySource): Promise<number> =>
  diskBytes([...(await chooseBorrowed(source)).wanted.keys()])

/** `wanted` is by the entry's path on disk. */
async function chooseBorrowed({
  workspace,
  layout,
  signal,
}: CopySource): Promise<{ wanted: Map<string, RawPath>; lacks: string[] }> {
  const lacks: string[] = []
  const wanted = new Map<string, RawPath>()
  const others: string[] = []
  for (const [path, part] of layout.borrowed) {
    if (part === 'tiedToPath') continue
    // A name that is not UTF-8 cannot be an argument.
    if (!isUtf8(bytesOf(path))) lacks.push(shown(path))
    else wanted.set(join(workspace, shown(path)), path)
    if (part === 'other') others.push(join(workspace, shown(path)))
  }
  const leaveOut = (source: string): unknown =>
    wanted.delete(source) && lacks.push(relative(workspace, source))

  for (const sources of inCalls(others)) {
    const { output, complaint = '' } = await tool('du', ['-sk', ...sources], signal)
    for (const [, size, source = ''] of output.matchAll(/^(\d+)\t(.*)$/gm))
      if (Number(size) > MAX_OTHER_KB) leaveOut(source)
    // Such as a database's folder that belongs to its container.
    for (const source of sources) if (complaint.includes(source)) leaveOut(source)
  }
  return { wanted, lacks }
}

/** The folders that hold them must exist. Gives the entries that were left out. */
export async function duplicateBorrowed(source: CopySource, top: string): Promise<string[]> {
  const { signal } = source
  const { wanted, lacks } = await chooseBorrowed(source)
  for (const [folder, entries] of Map.groupBy(wanted, ([, path]) => shown(parentOf(path)))) {
    for (const sources of inCalls(entries.map(([source]) => source))) {
      const { complaint } = await tool('cp', ['-a', ...sources, join(top, folder)], signal)
      if (complaint) throw new Error(complaint)
    }
  }
  return lacks
}

export async function leadToCopy({ workspace, files, signal }: CopySource, move: CopyMove): Promise<void> {
  await walk(move.to, signal, async (path, entry) => {
    if (entry.isSymbolicLink()) await moveLink(rawOf(workspace), rawOf(move.to), path)
    const isBorrowed = entry.isFile() && !files.stored.has(path) && !files.written.has(path)
    if (isBorrowed && core((core) => core.copyMayNameWorkspace(path))) await moveScript(move, path)
    return entry.isDirectory()
  })
}

/** Every path here is one character to a byte. */
async function moveLink(workspace: string, top: string, path: RawPath): Promise<void> {
  const link = join(top, path)
  const target = await readlink(bytesOf(link), 'latin1')
  const original = resolve(workspace, dirname(path), target)
  if (!isAbsolute(target) && isWithin(top, resolve(dirname(link), target))) return
  const real = await realpath(bytesOf(original), 'latin1').catch(() => original)
  const moved = isWithin(workspace, real) ? join(top, relative(workspace, real)) : original
  if (moved === target) return
  await unlink(bytesOf(link))
  await symlink(bytesOf(moved), bytesOf(link))
}

async function moveScript(move: CopyMove, path: RawPath): Promise<void> {
  const file = onDisk(move.to, path)
  const { size, mode } = await lstat(file)
  const bytes = size <= MAX_SCRIPT_BYTES ? await readFile(file) : undefined
  if (!bytes || !isUtf8(bytes) || !move.from.some((from) => bytes.includes(from))) return
  const text = core((core) => core.copyMovedText(move, bytes.toString()))
  await unlink(file)
  await writeFile(file, text, { mode })
}
