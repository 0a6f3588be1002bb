// Reads and writes single files and links, and never through a link.

import { isUtf8 } from 'node:buffer'
import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { constants, type PathLike, type Stats } from 'node:fs'
import { type FileHandle, lstat, open, readdir, readFile, readlink } from 'node:fs/promises'
import { promisify } from 'node:util'
import type { FileVersion, Occupant } from '../../../generated/core.js'
import { eachAtOnce } from '../pace.ts'
import { foldersOf, onDisk, parentOf, type RawPath } from '../paths.ts'

export const isLink = ({ mode }: FileVersion): boolean => mode === constants.S_IFLNK
export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? ''

/** For `catch`. */
export const unless =
  (...codes: string[]) =>
  (error: unknown): undefined => {
    if (!codes.includes(codeOf(error))) throw error
    return undefined
  }

export const look = (path: PathLike): Promise<Stats | undefined> =>
  lstat(path).catch(unless('ENOENT', 'ENOTDIR'))

export const blobOf = (bytes: Buffer): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')

/** Whether every folder above the path is one, and not a link. */
export async function isReachable(top: string, path: RawPath): Promise<boolean> {
  for (const folder of foldersOf(path, ''))
    if (!(await look(onDisk(top, folder)))?.isDirectory()) return false
  return true
}

/** The content, if the path holds this version. Its permissions count only if `exactly`. */
export async function contentIf(
  top: string,
  path: RawPath,
  version: FileVersion,
  exactly = false,
): Promise<Buffer | undefined> {
  const file = onDisk(top, path)
  const found = (await isReachable(top, path)) ? await look(file) : undefined
  let bytes: Buffer | undefined
  if (isLink(version)) bytes = found?.isSymbolicLink() ? await readlink(file, 'buffer') : undefined
  else if (found?.isFile() && found.size === version.bytes && (!exactly || found.mode === version.mode)) {
    const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
    bytes = await readFile(file, { flag }).catch(unless('ENOENT', 'ELOOP', 'EACCES'))
  }
  return bytes && blobOf(bytes) === version.blob ? bytes : undefined
}

/** Makes a file that is not there yet, private unless `finish` says otherwise, and waits for the disk. */
export async function create(
  path: PathLike,
  bytes: Buffer | string,
  finish?: (file: FileHandle) => Promise<void>,
): Promise<void> {
  const file = await open(path, 'wx', 0o600)
  try {
    await file.writeFile(bytes)
    await finish?.(file)
    await file.sync()
  } finally {
    await file.close()
  }
}

/** Carries over an ACL and extended attributes, for which Node has no call. Only GNU's `cp` can. */
export async function copyAttributes(from: Buffer, to: Buffer): Promise<void> {
  if (process.platform !== 'linux' || !isUtf8(from)) return
  const args = ['--attributes-only', '--preserve=mode,xattr', '--', String(from), String(to)]
  await promisify(execFile)('cp', args, { cwd: '/' }).catch(() => {})
}

/** As `eachAtOnce`, but nothing is still writing when it fails. */
export async function eachToTheEnd<T>(
  items: Iterable<T>,
  visit: (item: T) => Promise<unknown>,
): Promise<void> {
  const errors: unknown[] = []
  await eachAtOnce(
    items,
    async (item) => errors.length > 0 || visit(item).catch((error) => errors.push(error)),
  )
  if (errors.length > 0) throw errors[0]
}

/** What is at each path, and at the folders above it. */
export async function occupantsOf(top: string, paths: RawPath[]): Promise<Occupant[]> {
  const seen = new Map<RawPath, Promise<Occupant | undefined>>()
  const find = async (path: RawPath): Promise<Occupant | undefined> => {
    const above = path.includes('/') ? (await at(parentOf(path)))?.mode : constants.S_IFDIR
    if (((above ?? 0) & constants.S_IFMT) !== constants.S_IFDIR) return undefined
    const file = onDisk(top, path)
    const found = await look(file).catch(() => null)
    if (found === null) return { path, mode: 0, entries: undefined, changedAt: 0 }
    const names = found?.isDirectory() ? await readdir(file).catch(() => undefined) : undefined
    return found && { path, mode: found.mode, entries: names?.length, changedAt: found.ctimeMs }
  }
  const at = (path: RawPath): Promise<Occupant | undefined> => {
    const answer = seen.get(path) ?? find(path)
    seen.set(path, answer)
    return answer
  }
  await eachAtOnce(paths, at)
  return (await Promise.all(seen.values())).filter((found) => found !== undefined)
}
