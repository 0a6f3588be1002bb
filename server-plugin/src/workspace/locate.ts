// Whether snapshots see a path that a file tool wrote.

import { readlink, realpath } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { foldersOf, nameOf, rawOf, shown } from './paths.ts'
import { isInside, type Place } from './place.ts'
import type { Snapshots } from './snapshots.ts'

export interface Location {
  /** From the folder, with `/`, if it is inside; otherwise absolute. */
  path: string
  covered: boolean
  /** The topmost ignored folder that holds the path. */
  uncoveredRoot?: string
}

const MAX_LINKS = 40

export async function locate(place: Place, snapshots: Snapshots, written: string): Promise<Location> {
  const [folder, real] = await Promise.all([resolved(place.folder), resolved(resolve(place.folder, written))])
  if (!isInside(folder, real)) return { path: real, covered: false }
  const path = relative(folder, real).replaceAll(sep, '/')
  const location = snapshots.withScan(async (scan): Promise<Location> => {
    if ('why' in scan) return { path, covered: false }
    const { coverage } = scan
    const file = coverage.prefix + rawOf(path)
    if (coverage.forced.has(file)) return { path, covered: true }
    const steps = [...foldersOf(file, coverage.prefix), file]
    const ignored = await coverage.ignored(steps, AbortSignal.timeout(place.limits.scanMs))
    const unseen = ['.git', ...coverage.names.toolFolders]
    const root = steps.find(
      (step) => ignored.includes(step) || coverage.leftOut.has(step) || unseen.includes(nameOf(step)),
    )
    if (root === undefined || root === file) return { path, covered: root === undefined }
    return { path, covered: false, uncoveredRoot: shown(root.slice(coverage.prefix.length)) }
  })
  return location.catch(() => ({ path, covered: false }))
}

/** Resolves links as far as the path exists. */
async function resolved(path: string, links = 0): Promise<string> {
  const real = await realpath(path).catch(() => undefined)
  if (real || dirname(path) === path) return real ?? path
  const parent = await resolved(dirname(path), links)
  const here = join(parent, basename(path))
  const target = links < MAX_LINKS ? await readlink(here).catch(() => undefined) : undefined
  return target === undefined ? here : resolved(resolve(parent, target), links + 1)
}
