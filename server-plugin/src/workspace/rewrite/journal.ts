// What a rewrite leaves in DSH's home, apart from the snapshots and beyond their expiry.
//
//   <id>/before, <id>/after   each version, a link as its target
//   <id>/job.json             what an undo reverses
//   <id>.<pid>.<stage>        a job under way. Renaming it needs no room, and only one process can do so
//   <id>.news                 what became of an interrupted one, until its owner has been told

import { createHash, randomBytes } from 'node:crypto'
import { mkdir, open, readdir, readFile, rename, rm, stat, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import type { InterruptedRewrite } from '../../../generated/core.js'
import { isRunning } from '../sweep.ts'
import { create, unless } from './files.ts'
import type { Copies, Job } from './swap.ts'

/** Only while `writing` are the files neither all old nor all new. */
export type Stage = 'preparing' | 'writing' | 'written'

export interface Mark {
  id: string
  pid: number
  stage: Stage
}

const UNDOS_PER_FOLDER = 20
const UNDO_EXPIRY_MS = 90 * 24 * 60 * 60 * 1000
/** After this long, a running process with a mark's pid is taken for another. */
const LONGEST_JOB_MS = 600_000
const MARK = /^([\w-]+)\.(\d+)\.(preparing|writing|written)$/

const prefixFor = (folder: string): string =>
  `${createHash('sha256').update(folder).digest('hex').slice(0, 12)}-`
const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true })

async function readJson<T>(path: string): Promise<T | undefined> {
  const text = await readFile(path, 'utf8').catch(unless('ENOENT'))
  try {
    return JSON.parse(text ?? '') as T
  } catch {
    return undefined
  }
}

export class Journal {
  readonly #root: string

  constructor(home: string) {
    this.#root = join(home, 'tiller', 'undo', 'v1')
  }

  /** A folder's ids sort by age. */
  static newId(folder: string): string {
    return `${prefixFor(folder)}${Date.now()}-${randomBytes(3).toString('hex')}`
  }

  copies({ id, isUndo }: Job['rewrite']): Copies {
    const [before, after] = [join(this.#root, id, 'before'), join(this.#root, id, 'after')]
    return isUndo ? { old: after, new: before } : { old: before, new: after }
  }

  async begin(job: Job): Promise<Mark> {
    const mark: Mark = { id: job.rewrite.id, pid: process.pid, stage: 'preparing' }
    await mkdir(this.#root, { recursive: true, mode: 0o700 })
    await create(this.#pathOf(mark), JSON.stringify(job)).catch(async (error) => {
      await this.end(mark)
      throw error
    })
    return mark
  }

  /** Also makes the job this process's. */
  async advance(mark: Mark, stage: Stage): Promise<void> {
    const next = { ...mark, pid: process.pid, stage }
    await rename(this.#pathOf(mark), this.#pathOf(next))
    Object.assign(mark, next)
    await utimes(this.#pathOf(mark), new Date(), new Date()).catch(() => {})
    // Not every system can sync a folder.
    const folder = await open(this.#root).catch(() => undefined)
    await folder?.sync().catch(() => {})
    await folder?.close()
  }

  end(mark: Mark): Promise<void> {
    return remove(this.#pathOf(mark))
  }

  jobAt(mark: Mark): Promise<Job | undefined> {
    return readJson(this.#pathOf(mark))
  }

  async marks(folder?: string): Promise<Mark[]> {
    return (await this.#names(folder)).flatMap((name) => {
      const [, id, pid, stage] = MARK.exec(name) ?? []
      return id ? { id, pid: Number(pid), stage: stage as Stage } : []
    })
  }

  /** For a caller that has no job under way. */
  async isAbandoned(mark: Mark): Promise<boolean> {
    if (mark.pid === process.pid || !isRunning(mark.pid)) return true
    const found = await stat(this.#pathOf(mark)).catch(() => undefined)
    return found !== undefined && Date.now() - found.mtimeMs > LONGEST_JOB_MS
  }

  saveUndo(job: Job): Promise<void> {
    return create(join(this.#root, job.rewrite.id, 'job.json'), JSON.stringify(job))
  }

  async undoable(folder: string, id: string): Promise<Job | undefined> {
    return (await this.#names(folder)).includes(id) ? readJson(join(this.#root, id, 'job.json')) : undefined
  }

  async dropUndo(id: string, keepCopies: boolean): Promise<void> {
    await remove(join(this.#root, id, 'job.json'))
    if (!keepCopies) await remove(join(this.#root, id))
  }

  async dropOldest(folder: string): Promise<void> {
    const ids = (await this.#names(folder)).filter((name) => !name.includes('.')).sort()
    for (const id of ids.slice(0, -UNDOS_PER_FOLDER)) await this.dropUndo(id, false)
    // In any folder, since a project may be gone. One that is not closed may hold a file's only version.
    const names = await this.#names()
    for (const id of names.filter((name) => !name.includes('.'))) {
      const isExpired = Date.now() - Number(id.split('-')[1]) > UNDO_EXPIRY_MS
      if (isExpired && !names.some((name) => name.startsWith(`${id}.`))) await this.dropUndo(id, false)
    }
  }

  async saveNews(news: InterruptedRewrite): Promise<void> {
    await this.dropNews(news)
    await create(join(this.#root, `${news.rewrite.id}.news`), JSON.stringify(news))
  }

  dropNews({ rewrite }: InterruptedRewrite): Promise<void> {
    return remove(join(this.#root, `${rewrite.id}.news`))
  }

  async news(): Promise<InterruptedRewrite[]> {
    const names = (await this.#names()).filter((name) => name.endsWith('.news'))
    const all = await Promise.all(names.map((name) => readJson<InterruptedRewrite>(join(this.#root, name))))
    return all.filter((news) => news !== undefined)
  }

  async #names(folder?: string): Promise<string[]> {
    const names = (await readdir(this.#root).catch(unless('ENOENT', 'ENOTDIR'))) ?? []
    const prefix = folder === undefined ? '' : prefixFor(folder)
    return names.filter((name) => name.startsWith(prefix))
  }

  #pathOf({ id, pid, stage }: Mark): string {
    return join(this.#root, `${id}.${pid}.${stage}`)
  }
}
