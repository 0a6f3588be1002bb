// Exchanges files by renaming. New ones are written beside their places first, and old ones are only moved aside
// until all is done, so taking it back needs no room and works from any point.

import { chmod, link, mkdir, readFile, rename, rmdir, symlink, unlink } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileVersion, RewriteLayout, RewriteStep, Rewritten } from '../../../generated/core.js'
import { bytesOf, onDisk, type RawPath } from '../paths.ts'
import {
  blobOf,
  codeOf,
  contentIf,
  copyAttributes,
  create,
  eachToTheEnd,
  isLink,
  isReachable,
  look,
  unless,
} from './files.ts'

/** The journal holds this, so a field never changes. */
export interface Job {
  folder: string
  owner: string
  rewrite: Rewritten
  steps: RewriteStep[]
  layout: RewriteLayout
  /** Of the folders to be made, where they are known. */
  permissions: [RawPath, number][]
  /** Begins the names of the files that wait in the folder. */
  tag: string
}

/** The folders that hold a copy of each version. */
export interface Copies {
  old: string
  new: string
}

export class NotAsExpected extends Error {}

interface Move extends RewriteStep {
  draft: RawPath
  aside: RawPath
}

const FOLDER_IN_USE = ['ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR', 'EBUSY']

export class Swap {
  readonly #job: Job
  readonly #copies: Copies
  readonly #moves: Move[]

  constructor(job: Job, copies: Copies) {
    this.#job = job
    this.#copies = copies
    this.#moves = job.steps.map((step, at) => {
      const bench = job.layout.benches[at]
      const name = `${bench ? `${bench}/` : ''}${job.tag}-${at}`
      return { ...step, draft: `${name}.new`, aside: `${name}.old` }
    })
  }

  /** Writes the new files under other names. Each step's mode becomes what the file system made of it. */
  stage(): Promise<void> {
    return eachToTheEnd(
      this.#moves,
      async (move) => move.new && this.#draft(move, move.new, this.#copies.new),
    )
  }

  async run(): Promise<void> {
    const { layout, permissions } = this.#job
    for (const move of this.#moves) if (!move.new) await this.#setAside(move)
    for (const { path } of layout.removed) await this.#removeFolder(path)
    const known = new Map(permissions)
    for (const path of layout.made) await this.#makeFolder(path, known.get(path))
    for (const move of this.#moves) {
      if (!move.new) continue
      await this.#setAside(move)
      if (!(await this.#place(move.draft, move.path))) throw new NotAsExpected(move.path)
    }
  }

  /** Removes what was set aside. Gives those files that were written to since, which stay. */
  async finish(): Promise<string[]> {
    const kept: string[] = []
    await eachToTheEnd(this.#moves, async (move) => kept.push(...(await this.#dropAside(move))))
    await this.dropDrafts()
    return kept
  }

  dropDrafts(): Promise<void> {
    return eachToTheEnd(this.#moves, ({ draft }) => this.#remove(draft))
  }

  /**
   * Overwrites nothing that somebody has written since, and gives where the old versions of such files are.
   * `afterDeath`: the files that were set aside may have been cleaned away.
   */
  async takeBack(afterDeath: boolean): Promise<string[]> {
    const { folder, layout } = this.#job
    // Its disk may not be mounted yet. Going on would close the job with the files half written.
    if (!(await look(folder))?.isDirectory()) throw new Error(`${folder} is no longer a folder`)
    await this.dropDrafts()
    const displaced: Move[] = []
    for (const move of this.#moves) {
      const isAside = await this.#has(move.aside)
      const isLost = afterDeath && move.old && !isAside && !(await contentIf(folder, move.path, move.old))
      if (isAside || isLost) displaced.push(move)
      if (move.new && (isAside || isLost || !move.old) && (await contentIf(folder, move.path, move.new)))
        await this.#remove(move.path)
    }
    for (const path of layout.made.toReversed()) await this.#removeFolder(path)
    for (const { path, permissions } of layout.removed.toReversed()) await this.#makeFolder(path, permissions)
    const kept: string[] = []
    for (const move of displaced) if (!(await this.#putBack(move))) kept.push(...(await this.#keep(move)))
    await this.dropDrafts()
    return kept
  }

  async #putBack(move: Move): Promise<boolean> {
    const { folder } = this.#job
    if (!move.old || !(await isReachable(folder, move.path)) || (await this.#has(move.path))) return false
    if (await this.#has(move.aside)) return rename(this.#at(move.aside), this.#at(move.path)).then(() => true)
    await this.#draft(move, { ...move.old }, this.#copies.old)
    return this.#place(move.draft, move.path)
  }

  async #keep(move: Move): Promise<string[]> {
    return [join(this.#copies.old, bytesOf(move.path).toString()), ...(await this.#dropAside(move))]
  }

  async #dropAside({ aside, old }: Move): Promise<string[]> {
    if (old && (await contentIf(this.#job.folder, aside, old))) await this.#remove(aside)
    return (await this.#has(aside)) ? [this.#at(aside).toString()] : []
  }

  async #draft({ path, draft }: Move, version: FileVersion, copies: string): Promise<void> {
    const { folder } = this.#job
    const bytes = await readFile(onDisk(copies, path))
    if (blobOf(bytes) !== version.blob) throw new Error(`${onDisk(copies, path)} is damaged`)
    if (!(await isReachable(folder, draft))) throw new NotAsExpected(path)
    if (isLink(version)) return symlink(bytes, this.#at(draft))
    const replaced = (await isReachable(folder, path)) ? await look(this.#at(path)) : undefined
    // Root must not leave the person with files that they cannot write.
    const model = replaced ?? (process.geteuid?.() === 0 ? await look(folder) : undefined)
    await create(this.#at(draft), bytes, async (file) => {
      if (model) await file.chown(model.uid, model.gid).catch(() => {})
      if (replaced?.isFile()) await copyAttributes(this.#at(path), this.#at(draft))
      await file.chmod(version.mode & 0o7777).catch(unless('EPERM', 'ENOTSUP'))
      version.mode = (await file.stat()).mode
    })
  }

  /** It is checked after the move, so that no write can come between the check and the move. */
  async #setAside({ path, aside, old }: Move): Promise<void> {
    if (!old) return
    const found = (await isReachable(this.#job.folder, path)) ? await look(this.#at(path)) : undefined
    if (!found || found.isDirectory()) throw new NotAsExpected(path)
    await rename(this.#at(path), this.#at(aside))
    if (!(await contentIf(this.#job.folder, aside, old, true))) throw new NotAsExpected(path)
  }

  /** False if the place is taken. Unlike a rename, a hard link never replaces a file. */
  async #place(draft: RawPath, path: RawPath): Promise<boolean> {
    const [from, to] = [this.#at(draft), this.#at(path)]
    if (!(await isReachable(this.#job.folder, path))) return false
    // Some systems would link to a link's target, and some have no hard links.
    const refusal = (await look(from))?.isFile() ? await link(from, to).catch(codeOf) : 'ENOTSUP'
    if (refusal === undefined) return true
    return !(await look(to)) && rename(from, to).then(() => true)
  }

  async #makeFolder(path: RawPath, permissions: number | undefined): Promise<void> {
    if (!(await isReachable(this.#job.folder, path)) || (await this.#has(path))) return
    await mkdir(this.#at(path))
    if (permissions !== undefined) await chmod(this.#at(path), permissions).catch(unless('EPERM', 'ENOTSUP'))
  }

  async #removeFolder(path: RawPath): Promise<void> {
    if (await isReachable(this.#job.folder, `${path}/`))
      await rmdir(this.#at(path)).catch(unless(...FOLDER_IN_USE))
  }

  async #remove(path: RawPath): Promise<void> {
    if (await this.#has(path)) await unlink(this.#at(path))
  }

  async #has(path: RawPath): Promise<boolean> {
    return (await isReachable(this.#job.folder, path)) && (await look(this.#at(path))) !== undefined
  }

  #at(path: RawPath): Buffer {
    return onDisk(this.#job.folder, path)
  }
}
