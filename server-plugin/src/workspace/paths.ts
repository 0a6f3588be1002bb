// A file name need not be UTF-8, so paths from git are held as one character to a byte.

import { core } from '../runtime/core.ts'

/** Relative, with `/` between its parts, and one character to a byte. */
export type RawPath = string

export const rawOf = (text: string): RawPath => Buffer.from(text).toString('latin1')
export const bytesOf = (raw: string): Buffer => Buffer.from(raw, 'latin1')
export const shown = (path: RawPath): string => core((core) => core.workspaceShownPath(bytesOf(path)))
export const onDisk = (top: string, path: RawPath): Buffer => bytesOf(`${rawOf(top)}/${path}`)
export const nameOf = (path: RawPath): string => path.slice(path.lastIndexOf('/') + 1)
export const parentOf = (path: RawPath): RawPath => path.slice(0, Math.max(0, path.lastIndexOf('/')))

/** The folders that hold `path`, topmost first, without those that make up `prefix`. */
export function foldersOf(path: RawPath, prefix: RawPath): RawPath[] {
  const folders = []
  for (let end = path.indexOf('/', prefix.length); end >= 0; end = path.indexOf('/', end + 1))
    folders.push(path.slice(0, end))
  return folders
}
