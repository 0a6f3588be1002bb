// Looks at the paths that may have changed, and says what the index must do with each.

import { createHash } from 'node:crypto'
import { constants, type Stats } from 'node:fs'
import { access, lstat } from 'node:fs/promises'
import type { WorkspaceLimits } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import type { Coverage } from './coverage.ts'
import { Refused } from './failure.ts'
import { TICK_MS } from './own-index.ts'
import { eachAtOnce } from './pace.ts'
import { foldersOf, onDisk, type RawPath } from './paths.ts'

export interface Edits {
  keep: RawPath[]
  hash: RawPath[]
  remove: RawPath[]
  /** Each with a made-up object id: a file that cannot be read has not been deleted. */
  unreadable: Map<RawPath, string>
  /** Just written but dated earlier, as by `cp -p`. git would miss another such write within the second. */
  backdated: Map<RawPath, Stats>
  keptBytes: number
  /** A repository has appeared where git would not report it. */
  hasNewRepository: boolean
}

const BLOCK_BYTES = 4096

export const lookAt = (coverage: Coverage, path: RawPath): Promise<Stats | undefined> =>
  lstat(onDisk(coverage.top, path)).catch((error: NodeJS.ErrnoException) => {
    if (['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP'].includes(error.code ?? '')) return undefined
    throw error
  })

export async function editsFor(
  coverage: Coverage,
  paths: Iterable<RawPath>,
  limits: WorkspaceLimits,
  signal: AbortSignal,
): Promise<Edits> {
  const edits: Edits = {
    keep: [],
    hash: [],
    remove: [],
    unreadable: new Map(),
    backdated: new Map(),
    keptBytes: 0,
    hasNewRepository: false,
  }
  const start = Date.now()
  let [readBytes, keptBytes] = [0, 0]

  const noteRepository = async (folder: RawPath): Promise<void> => {
    if (coverage.nested.has(folder) || coverage.isInLeftOut(`${folder}/`)) return
    if (await lookAt(coverage, `${folder}/.git`)) edits.hasNewRepository = true
  }
  const folders = new Map<RawPath, Promise<boolean>>()
  const isFolder = (folder: RawPath): Promise<boolean> => {
    const answer =
      folders.get(folder) ??
      Promise.all([lookAt(coverage, folder), noteRepository(folder)]).then(
        ([found]) => !!found?.isDirectory(),
      )
    folders.set(folder, answer)
    return answer
  }

  await eachAtOnce(paths, async (path) => {
    signal.throwIfAborted()
    const [found, ...above] = await Promise.all([
      lookAt(coverage, path),
      ...foldersOf(path, coverage.prefix).map(isFolder),
    ])
    if (found?.isDirectory() && !coverage.forced.has(path)) await noteRepository(path)
    // What lies beyond a link belongs to the link's target.
    if (!found || above.includes(false) || !(found.isFile() || found.isSymbolicLink()))
      return edits.remove.push(path)
    if (found.isFile() && !(await isReadable(onDisk(coverage.top, path))))
      return edits.unreadable.set(path, madeUpId(found))

    const keeps = found.isSymbolicLink() || core((core) => core.workspaceKeeps(path, found.size))
    readBytes += found.size
    if (keeps) {
      keptBytes += found.size
      edits.keptBytes += found.size + BLOCK_BYTES
    }
    if (readBytes > limits.readBytes) throw tooLarge(limits.readBytes)
    if (keptBytes > limits.keptBytes) throw tooLarge(limits.keptBytes)
    if (found.ctimeMs > start - TICK_MS && found.ctimeMs - found.mtimeMs > TICK_MS / 2)
      edits.backdated.set(path, found)
    return (keeps ? edits.keep : edits.hash).push(path)
  })
  return edits
}

const tooLarge = (bytes: number): Refused =>
  new Refused({ kind: 'tooLarge', megabytes: Math.ceil(bytes / 2 ** 20) })

const isReadable = (path: Buffer): Promise<boolean> =>
  access(path, constants.R_OK).then(
    () => true,
    () => false,
  )

function madeUpId(file: Stats): string {
  const prefix = core((core) => core.workspaceUnreadablePrefix())
  return prefix + createHash('sha1').update(`${file.size} ${file.mtimeMs}`).digest('hex').slice(prefix.length)
}
