// Reads a repository of the person's. Nothing here writes to one, or runs a program that its config names.
// The one trace is git's own: with core.splitIndex, reading the index renews the shared index's modification time.

import { createHash } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { ALL, git, settings } from './git.ts'
import { each } from './pace.ts'
import type { RawPath } from './paths.ts'
import { Stamps } from './stamps.ts'

/** Reading an index would start the file monitor, and a partial clone would fetch what it lacks. */
const INERT = settings({ 'core.fsmonitor': '' })
/** Keeps git from expanding a sparse index for a folder that is on disk after all. */
const STAY_SPARSE = settings({ 'sparse.expectFilesOutsideOfPatterns': true })
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' }

/** One character to a byte. Empty unless it is a readable file: opening a FIFO would wait for ever. */
async function contentOf(path: string): Promise<string> {
  try {
    return (await stat(path)).isFile() ? (await readFile(path, 'latin1')).replace(/^\xef\xbb\xbf/, '') : ''
  } catch {
    return ''
  }
}

const lineOf = async (path: string): Promise<string> =>
  Buffer.from(await contentOf(path), 'latin1')
    .toString()
    .replace(/\r?\n$/, '')

export class Repository {
  readonly root: string
  readonly #gitDir: string
  /** What linked worktrees share. */
  readonly commonDir: string
  #lastListed?: { folder: string; scratch: string; digest: string; index: Stamps }

  private constructor(root: string, gitDir: string, commonDir: string) {
    this.root = root
    this.#gitDir = gitDir
    this.commonDir = commonDir
  }

  static async at(root: string, stamps: Stamps): Promise<Repository | undefined> {
    const dotGit = join(root, '.git')
    await stamps.add([dotGit])
    const pointer = /^gitdir: (.+)$/s.exec(await lineOf(dotGit))?.[1]
    const gitDir = pointer ? resolve(root, pointer) : dotGit
    const commonDir = resolve(gitDir, await lineOf(join(gitDir, 'commondir')))
    await stamps.add([join(commonDir, 'objects')])
    const hasObjects = await stat(join(commonDir, 'objects')).catch(() => undefined)
    return hasObjects && (await contentOf(join(gitDir, 'HEAD')))
      ? new Repository(root, gitDir, commonDir)
      : undefined
  }

  /** The nearest one that holds `folder`. */
  static async around(folder: string, stamps: Stamps): Promise<Repository | undefined> {
    const found = await Repository.at(folder, stamps)
    return found || dirname(folder) === folder ? found : Repository.around(dirname(folder), stamps)
  }

  get env(): Record<string, string> {
    return { GIT_DIR: this.#gitDir, GIT_WORK_TREE: this.root, ...OFFLINE }
  }

  async excludes(stamps: Stamps): Promise<string> {
    const path = join(this.commonDir, 'info', 'exclude')
    await stamps.add([path])
    return contentOf(path)
  }

  /**
   * The tracked paths under `folder`, from there. Each follows a letter and a space: `S` if it may be left out
   * of a sparse checkout. git writes trees even to read a sparse index, so it is given `scratch` for its objects.
   */
  async tracked(folder: string, scratch: string, signal: AbortSignal): Promise<RawPath[]> {
    const index = new Stamps()
    await index.add([join(this.#gitDir, 'index')])
    const sparse = (await this.#hasSparseIndex(signal)) ? ['--sparse'] : []
    const list = [...INERT, ...STAY_SPARSE, '-C', folder, 'ls-files', '-z', '-t', ...sparse]
    const env = { ...this.env, GIT_OBJECT_DIRECTORY: scratch }
    const { records } = await git(list, { env, records: ALL, signal })
    const hash = createHash('sha1')
    await each(records, (record) => hash.update(`${record}\0`))
    this.#lastListed = { folder, scratch, digest: hash.digest('hex'), index }
    return records
  }

  async tracksAnyIn(folder: string): Promise<boolean> {
    const list = [
      ...INERT,
      ...STAY_SPARSE,
      '-C',
      folder,
      'ls-files',
      '-z',
      ...((await this.#hasSparseIndex()) ? ['--sparse'] : []),
    ]
    return (await git(list, { env: this.env, records: 1 })).records.length > 0
  }

  /** Most git commands rewrite the index, and few of them change which files it lists. */
  async tracksOtherFiles(signal: AbortSignal): Promise<boolean> {
    const before = this.#lastListed
    if (!before || !(await before.index.changed())) return false
    await this.tracked(before.folder, before.scratch, signal)
    return this.#lastListed?.digest !== before.digest
  }

  async #hasSparseIndex(signal = AbortSignal.timeout(10_000)): Promise<boolean> {
    if (!(await contentOf(join(this.#gitDir, 'info', 'sparse-checkout')))) return false
    const query = ['config', '--bool', 'index.sparse']
    const { bytes } = await git(query, { env: this.env, mayFindNothing: true, signal })
    return bytes.toString().trim() === 'true'
  }
}

/** The rules in the file that `core.excludesFile` names, for a repository or for a folder outside any. */
export async function userExcludes(
  repository: Repository | undefined,
  stamps: Stamps,
  signal: AbortSignal,
): Promise<string> {
  const userFolder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git')
  await stamps.add([join(homedir(), '.gitconfig'), join(userFolder, 'config')])
  if (repository) await stamps.add([join(repository.commonDir, 'config')])
  const query = ['config', '-z', '--show-origin', '--path', '--get', 'core.excludesFile']
  const { bytes } = await git(query, { env: repository?.env, mayFindNothing: true, signal })
  const [origin, named] = bytes.toString().split('\0')
  const path =
    named === undefined ? join(userFolder, 'ignore') : resolve(repository?.root ?? homedir(), named)
  await stamps.add(origin ? [path, origin.replace(/^file:/, '')] : [path])
  return contentOf(path)
}
