// Whether snapshots see a path that a file tool wrote.

import { readlink, realpath } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import type { WorkspaceConfig } from './config.ts'
import type { Coverage } from './coverage.ts'
import { lookAt } from './edits.ts'
import { isInside } from './nesting.ts'
import { foldersOf, nameOf, type RawPath, rawOf, shown } from './paths.ts'
import type { Snapshots } from './snapshots.ts'

export interface Location {
  /** From the folder, with `/`, if it is inside; otherwise absolute. */
  path: string
  covered: boolean
  /** The topmost ignored folder that holds the path. */
  uncoveredRoot?: string
}

const MAX_LINKS = 40

export async function locate(
  config: WorkspaceConfig,
  snapshots: Snapshots,
  written: string,
  held?: ReadonlySet<string>,
): Promise<Location> {
  const [folder, real] = await Promise.all([
    resolved(config.folder),
    resolved(resolve(config.folder, written)),
  ])
  if (!isInside(folder, real)) return { path: real, covered: false }
  const path = relative(folder, real).replaceAll(sep, '/')
  if (held?.has(path)) return { path, covered: true }
  const location = snapshots.withCoverage(async (coverage): Promise<Location> => {
    if (!coverage) return { path, covered: false }
    const file = coverage.prefix + rawOf(path)
    if (coverage.forced.has(file)) return { path, covered: true }
    const steps = [...foldersOf(file, coverage.prefix), file]
    const ignored = await coverage.ignored(steps, AbortSignal.timeout(config.limits.scanMs))
    const unseen = ['.git', ...coverage.names.toolFolders]
    const marked = await Promise.all(steps.map((step) => hasMarker(coverage, step)))
    const root = steps.find(
      (step, at) =>
        ignored.includes(step) || marked[at] || coverage.leftOut.has(step) || unseen.includes(nameOf(step)),
    )
    if (root === undefined || root === file) return { path, covered: root === undefined }
    return { path, covered: false, uncoveredRoot: shown(root.slice(coverage.prefix.length)) }
  })
  return location.catch(() => ({ path, covered: false }))
}

/** The marker may be newer than the last scan. */
async function hasMarker(coverage: Coverage, folder: RawPath): Promise<boolean> {
  const found = await Promise.all(coverage.names.markers.map((name) => lookAt(coverage, `${folder}/${name}`)))
  return found.some(Boolean)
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
