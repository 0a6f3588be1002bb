// Sorts what the disk has beside a copy's own files into what the copy may use and what it must not see.

import type { Dirent } from 'node:fs'
import { readdir } from 'node:fs/promises'
import type { CopyPart, UncoveredEntry } from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import { each, eachAtOnce } from '../pace.ts'
import { foldersOf, onDisk, parentOf, type RawPath } from '../paths.ts'
import type { CopyFiles, Listing } from './contents.ts'

/** In one ignored folder. A larger one is data or build output, and is taken as it is. */
const MOST_FOLDERS_SEARCHED = 5000

export interface Layout {
  /** Dependencies, caches, generated files, and files too large for the store. */
  borrowed: Map<RawPath, CopyPart>
  /** The topmost entries to hide. */
  hidden: RawPath[]
  lacks: RawPath[]
  /** The copy's folders, but for those in what it borrows. */
  folders: Set<RawPath>
}

/** Names are one character to a byte. What cannot be read is empty. */
export const entriesOf = (top: string, folder: RawPath): Promise<Dirent[]> =>
  readdir(onDisk(top, folder), { withFileTypes: true, encoding: 'buffer' }).then(
    (entries) =>
      entries.map((entry) => Object.assign(entry, { name: entry.name.toString('latin1') }) as Dirent),
    () => [],
  )

export const pathIn = (folder: RawPath, name: string): RawPath => (folder ? `${folder}/${name}` : name)

/** Visits each entry, and goes into those for which `visit` gives true. */
export async function walk(
  top: string,
  signal: AbortSignal,
  visit: (path: RawPath, entry: Dirent) => boolean | Promise<boolean>,
): Promise<void> {
  for (let level: RawPath[] = ['']; level.length > 0; ) {
    const next: RawPath[] = []
    await eachAtOnce(level, async (folder) => {
      signal.throwIfAborted()
      for (const entry of await entriesOf(top, folder)) {
        const path = pathIn(folder, entry.name)
        if (await visit(path, entry)) next.push(path)
      }
    })
    level = next
  }
}

async function foldersHolding(...lists: Iterable<RawPath>[]): Promise<Set<RawPath>> {
  const folders = new Set<RawPath>([''])
  for (const paths of lists)
    await each(paths, (path) => {
      if (!folders.has(parentOf(path))) for (const folder of foldersOf(path, '')) folders.add(folder)
    })
  return folders
}

export async function layoutOf(
  workspace: string,
  files: CopyFiles,
  now: Listing,
  signal: AbortSignal,
): Promise<Layout> {
  const { stored, written, absent } = files
  const own = await foldersHolding(stored.keys(), written.keys(), files.onDisk)
  const covered = await foldersHolding(now.keys())
  const borrowed = new Map<RawPath, CopyPart>()
  const unwanted: RawPath[] = []
  const lacks = [...files.lacks]

  await walk(workspace, signal, async (path, entry) => {
    if (stored.has(path) || written.has(path)) return false
    if (own.has(path)) return entry.isDirectory()
    if (files.onDisk.has(path)) borrowed.set(path, 'other')
    else if (covered.has(path) || now.has(path) || absent.has(path)) {
      unwanted.push(path)
      return entry.isDirectory()
    } else {
      const part = await partOf(workspace, path, entry, { folders: MOST_FOLDERS_SEARCHED })
      if (part === 'mixed') return true
      if (part === 'secret') lacks.push(path)
      if (part === 'secret' || part === 'dropped') unwanted.push(path)
      else borrowed.set(path, part)
    }
    return false
  })

  const folders = new Set([...own, ...(await foldersHolding(borrowed.keys()))])
  const topmost = (path: RawPath): RawPath[] =>
    [...foldersOf(path, ''), path].filter((step) => !folders.has(step)).slice(0, 1)
  return { borrowed, hidden: [...new Set(unwanted.flatMap(topmost))], lacks, folders }
}

/** `left` is how much more may be searched for secrets. */
async function partOf(
  workspace: string,
  path: RawPath,
  entry: Dirent,
  left: { folders: number },
): Promise<CopyPart> {
  const isFile = entry.isFile() || entry.isSymbolicLink()
  const entries = entry.isDirectory() ? await entriesOf(workspace, path) : []
  const uncovered: UncoveredEntry = {
    path,
    kind: entry.isDirectory() ? 'folder' : isFile ? 'file' : 'channel',
    holds: entries.map(({ name }) => name),
  }
  const part = core((core) => core.copyPart(uncovered))
  for (const inner of part === 'other' ? entries : []) {
    if (!inner.isDirectory() || left.folders-- <= 0) continue
    if ((await partOf(workspace, pathIn(path, inner.name), inner, left)) === 'mixed') return 'mixed'
  }
  return part
}
