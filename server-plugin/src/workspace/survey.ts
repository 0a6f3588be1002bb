// Works out from nothing which files a snapshot holds, so that the answer never depends on earlier scans.

import { realpath, rm, writeFile } from 'node:fs/promises'
import { dirname, join, relative, sep } from 'node:path'
import { core } from '../runtime/core.ts'
import type { WorkspaceConfig } from './config.ts'
import { Coverage } from './coverage.ts'
import { lookAt } from './edits.ts'
import { Refused } from './failure.ts'
import { isInside } from './nesting.ts'
import type { OwnIndex } from './own-index.ts'
import { each, eachAtOnce } from './pace.ts'
import { foldersOf, nameOf, onDisk, parentOf, type RawPath, rawOf, shown } from './paths.ts'
import { Repository, userExcludes } from './repository.ts'
import { Stamps } from './stamps.ts'
import { EMPTY_TREE } from './store.ts'

/** A name that no rule singles out. */
const ANY_FILE = 'tiller-any-file'
/** A listing may pass the limit, since caches are taken out of it only afterwards. */
const LISTING_ALLOWANCE = 3

const pathFrom = (top: string, path: string): RawPath => rawOf(relative(top, path).replaceAll(sep, '/'))

export async function survey(
  config: WorkspaceConfig,
  index: OwnIndex,
  signal: AbortSignal,
): Promise<{ coverage: Coverage; files: Set<RawPath> }> {
  const stamps = new Stamps()
  await stamps.add([config.folder])
  const repository = await Repository.around(config.folder, stamps)
  let rules = ''
  const addRules = (more: string): Promise<void> => {
    rules += `${more}\n`
    return writeFile(index.excludes, rules, 'latin1')
  }

  const userRules = await userExcludes(repository, stamps, signal)
  await addRules(`${userRules}\n${(await repository?.excludes(stamps)) ?? ''}`)
  let coverage = new Coverage(index, config.folder, '', stamps)
  if (repository && repository.root !== config.folder) {
    const part = new Coverage(index, repository.root, `${pathFrom(repository.root, config.folder)}/`, stamps)
    const above = ['.', ...foldersOf(part.prefix, '')]
    await stamps.add(above.map((folder) => onDisk(part.top, `${folder}/.gitignore`)))
    const isPlain =
      part.prefix.split('/').includes('.git') ||
      (await part.ignored([part.prefix + ANY_FILE], signal)).length > 0
    if (isPlain) {
      rules = ''
      await addRules(await userExcludes(undefined, stamps, signal))
    } else coverage = part
  }

  const stores = await realpath(dirname(dirname(index.store.path)))
  for (const own of [stores, await realpath(config.home)])
    if (isInside(config.folder, own)) coverage.leftOut.add(pathFrom(coverage.top, own))

  const tracked = new Map<RawPath, RawPath[]>()
  if (repository) {
    coverage.repositories.push(repository)
    tracked.set(coverage.prefix, await repository.tracked(config.folder, index.folder, signal))
  }
  const enter = async (folder: RawPath): Promise<void> => {
    const nested = await Repository.at(join(coverage.top, shown(folder)), stamps)
    if (!nested) return
    coverage.repositories.push(nested)
    tracked.set(`${folder}/`, await nested.tracked(nested.root, index.folder, signal))
    await addRules(rulesIn(folder, await nested.excludes(stamps)))
  }
  const listed = await listAll(coverage, config.limits.files, signal, enter)

  const { ruleFiles, ignoredRuleFiles } = coverage
  await each(
    listed,
    (path) => coverage.isRuleFile(path) && !coverage.isInLeftOut(path) && ruleFiles.add(path),
  )
  for (const path of await coverage.ignored([...ruleFiles], signal)) ignoredRuleFiles.add(path)
  const markers: RawPath[] = []
  await each(listed, (path) => isMarker(coverage, path) && markers.push(path))
  await stamps.add([...ruleFiles, ...markers].map((path) => onDisk(coverage.top, path)))
  // Only to spare later scans the walk: `holds` decides.
  for (const folder of coverage.leftOut)
    await addRules(/[\n\r]/.test(folder) ? '' : `/${folder.replace(/[\\*?[ ]/g, '\\$&')}/`)

  const files = new Set<RawPath>()
  await each(listed, (path) => coverage.holds(path) && files.add(path))
  // Entering a submodule adds to the map, and so to this loop.
  for (const [prefix, records] of tracked) await addTracked(coverage, files, prefix, records, enter)
  if (files.size > config.limits.files)
    throw new Refused({ kind: 'tooManyFiles', limit: config.limits.files })
  return { coverage, files }
}

const rulesIn = (folder: RawPath, rules: string): string =>
  core((core) => core.workspaceNestedExcludes(folder, rules))

const isMarker = ({ names, prefix }: Coverage, path: RawPath): boolean =>
  names.markers.some((marker) => path.endsWith(marker) && nameOf(path) === marker) &&
  path.includes('/', prefix.length)

/** git walks into a nested repository only if the index has a file there, so each one found is given a made-up one. */
async function listAll(
  coverage: Coverage,
  limit: number,
  signal: AbortSignal,
  onNested: (folder: RawPath) => Promise<void>,
): Promise<RawPath[]> {
  const env = { GIT_INDEX_FILE: join(coverage.index.folder, 'survey') }
  await rm(env.GIT_INDEX_FILE, { force: true })
  for (;;) {
    const records = LISTING_ALLOWANCE * limit
    const listed = await coverage.listOthers([], { env, records, signal })
    if (listed.length === records) throw new Refused({ kind: 'tooManyFiles', limit })
    const folders: RawPath[] = []
    await each(listed, (path) => {
      if (path.endsWith('/')) folders.push(path)
      else if (isMarker(coverage, path)) coverage.leftOut.add(parentOf(path))
    })
    const found = folders
      .filter((path) => !coverage.isInLeftOut(path))
      .map((path) => path.slice(0, -1))
      .filter((folder) => !coverage.nested.has(folder))
    if (found.length === 0) return listed
    for (const folder of found) {
      coverage.nested.add(folder)
      await onNested(folder)
    }
    const input = found.map((folder) => `100644 ${EMPTY_TREE}\t${folder}/${ANY_FILE}`)
    await coverage.git(['update-index', '-z', '--index-info'], { env, input, signal })
  }
}

/** Adds the tracked files that listing did not find, and enters the submodules that it did not reach. */
async function addTracked(
  coverage: Coverage,
  files: Set<RawPath>,
  prefix: RawPath,
  records: RawPath[],
  enter: (folder: RawPath) => Promise<void>,
): Promise<void> {
  const unlisted = new Map<RawPath, { isSparse: boolean }>()
  await each(records, (record) => {
    const path = prefix + record.slice(2)
    if (files.has(path) || coverage.nested.has(path) || path.endsWith('/')) return
    if (!core((core) => core.workspaceIsBytecode(path)))
      unlisted.set(path, { isSparse: record.startsWith('S') })
  })
  const folders: RawPath[] = []
  await eachAtOnce(unlisted, async ([path, { isSparse }]) => {
    const found = await lookAt(coverage, path)
    if (!found && isSparse) return
    if (found?.isDirectory()) folders.push(path)
    coverage.forced.add(path)
    files.add(path)
  })
  for (const folder of folders) await enter(folder)
}
