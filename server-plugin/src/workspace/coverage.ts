// Which of a folder's files a snapshot holds, as a survey found it. It stands until a rule changes.

import { readdir } from 'node:fs/promises'
import { core } from '../runtime/core.ts'
import { ALL, type GitCall } from './git.ts'
import type { OwnIndex } from './own-index.ts'
import { foldersOf, nameOf, onDisk, type RawPath, shown } from './paths.ts'
import type { Repository } from './repository.ts'
import type { Stamps } from './stamps.ts'

export class Coverage {
  readonly index: OwnIndex
  /** Where ignore rules start: the root of the folder's repository, or the folder. Every path is from here. */
  readonly top: string
  /** The folder, ending in `/`; empty if it is the top. */
  readonly prefix: RawPath
  /** Every file that the survey depended on, but for the repositories' indexes. */
  readonly stamps: Stamps
  readonly names = core((core) => core.workspaceCoverageNames())
  readonly repositories: Repository[] = []
  /** The folders below the top that have a repository of their own. */
  readonly nested = new Set<RawPath>()
  /** Virtual environments, caches and DSH's home. */
  readonly leftOut = new Set<RawPath>()
  /** Each .gitignore and marker that the survey saw, and those of them that are themselves ignored. */
  readonly ruleFiles = new Set<RawPath>()
  readonly ignoredRuleFiles = new Set<RawPath>()
  /** Tracked paths that listing would not find: ignored, left out or deleted. */
  readonly forced = new Set<RawPath>()
  #isOutdated = false

  constructor(index: OwnIndex, top: string, prefix: RawPath, stamps: Stamps) {
    this.index = index
    this.top = top
    this.prefix = prefix
    this.stamps = stamps
  }

  async git(args: string[], call: GitCall): Promise<RawPath[]> {
    return (await this.index.git(this.top, args, { records: ALL, ...call })).records
  }

  get pathspec(): string[] {
    return this.prefix ? ['--', `:(literal)${shown(this.prefix)}`] : []
  }

  /** Lists files that are not in the index. Rule files are listed even if ignored, so that a new one is noticed. */
  listOthers(flags: string[], call: GitCall): Promise<RawPath[]> {
    const { toolFolders, markers } = this.names
    // A project that itself lies in a node_modules leaves out only those below it.
    const below = (name: string): string =>
      this.prefix ? core((core) => core.workspaceNestedExcludes(shown(this.prefix), name)).trimEnd() : name
    const rules = [...toolFolders.map(below), ...['.gitignore', ...markers].map((name) => `!${name}`)]
    const excludes = ['--exclude-standard', ...rules.map((rule) => `--exclude=${rule}`)]
    return this.git(['ls-files', '-z', '--others', ...flags, ...excludes, ...this.pathspec], call)
  }

  /** Those of `paths` that an ignore rule matches. */
  async ignored(paths: RawPath[], signal: AbortSignal): Promise<RawPath[]> {
    if (paths.length === 0) return []
    // The dot keeps a leading colon from being read as pathspec magic.
    const input = paths.map((path) => `./${path}`)
    const found = await this.git(['check-ignore', '--no-index', '-z', '--stdin'], {
      input,
      mayFindNothing: true,
      signal,
    })
    return found.map((path) => path.slice(2))
  }

  isRuleFile(path: RawPath): boolean {
    const name = nameOf(path)
    return name === '.gitignore' || this.names.markers.includes(name)
  }

  isInLeftOut(path: RawPath): boolean {
    return this.leftOut.size > 0 && foldersOf(path, this.prefix).some((folder) => this.leftOut.has(folder))
  }

  /** For a path that git listed. */
  holds(path: RawPath): boolean {
    if (this.forced.has(path)) return true
    return !path.endsWith('/') && !this.ignoredRuleFiles.has(path) && !this.isInLeftOut(path)
  }

  async isOutdated(signal: AbortSignal): Promise<boolean> {
    // A repository reports a change only once.
    this.#isOutdated ||= await this.stamps.changed()
    for (const repository of this.repositories) this.#isOutdated ||= await repository.tracksOtherFiles(signal)
    return this.#isOutdated
  }

  /** Whether a path that git listed is a rule file or a repository that the survey did not see. */
  async isOutdatedBy(path: RawPath): Promise<boolean> {
    if (!path.endsWith('/')) return !this.ruleFiles.has(path)
    // git lists a nested repository as one entry for as long as the index has no file in it.
    return !this.nested.has(path.slice(0, -1)) || (await readdir(onDisk(this.top, path))).length > 1
  }
}
