// Reads and compares the snapshots in a store.

import type { BlobPair, FileChanges, FileDiff, WorkspaceLimits } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import { ALL, type GitCall, type GitOutput } from './git.ts'
import { each } from './pace.ts'
import { bytesOf, type RawPath, shown } from './paths.ts'
import { EMPTY_TREE, type Store } from './store.ts'

export interface SearchQuery {
  /** As in git's `:(glob)` pathspecs. */
  globs: string[]
  text?: string[]
  limit: number
}

export interface ChangesOptions {
  /** Counting lines takes three git processes more than the one that lists the files. */
  withLines?: boolean
}

/** As in git, a file is binary if it has a NUL in this many first bytes. */
const BINARY_PROBE_BYTES = 8000

export class History {
  readonly #store: Store
  readonly #limits: WorkspaceLimits

  constructor(store: Store, limits: WorkspaceLimits) {
    this.#store = store
    this.#limits = limits
  }

  changes(
    from: string,
    to: string,
    { withLines = true }: ChangesOptions = {},
  ): Promise<FileChanges | undefined> {
    return this.#using([from, to], async () => {
      if (from === to) return { files: [], more: false }
      const limit = this.#limits.listedChanges
      const raw = joined(await this.#records(['diff-tree', '-r', '-z', from, to], 2 * (limit + 1)))
      const numstat = withLines ? await this.#compareLines(raw, await this.#sizes(raw), '--numstat') : ''
      return core((core) => core.workspaceChanges(raw, numstat.toString(), limit))
    })
  }

  diff(from: string, to: string, path: string): Promise<FileDiff | undefined> {
    return this.#using([from, to], async (): Promise<FileDiff> => {
      const file = await this.#file(from, to, path)
      if (!file) return { kind: 'hidden', why: 'unchanged' }
      if (file.blobs.hidden) return { kind: 'hidden', why: file.blobs.hidden }
      const patch = await this.#compareLines(file.raw, file.sizes, '--patch')
      return core((core) => core.workspaceDiff(patch))
    })
  }

  patch(from: string, to: string, without: string[]): Promise<Buffer | undefined> {
    const pathspec = without.map((path) => `:(exclude,literal)${path}`)
    const compare = ['-c', 'core.quotePath=false', 'diff-tree', '-r', '--patch', from, to, '--', ...pathspec]
    return this.#using([from, to], async () => (await this.#git(compare)).bytes)
  }

  read(id: string, path: string): Promise<string | undefined> {
    return this.#using([id], async () => {
      const blobs = (await this.#file(EMPTY_TREE, id, path))?.blobs
      if (!blobs?.new || blobs.hidden) return undefined
      const { bytes } = await this.#git(['cat-file', 'blob', blobs.new])
      return bytes.subarray(0, BINARY_PROBE_BYTES).includes(0) ? undefined : bytes.toString()
    })
  }

  search(id: string, { globs, text, limit }: SearchQuery): Promise<string[] | undefined> {
    return this.#using([id], async () => {
      if (globs.length === 0 || text?.length === 0 || limit < 1) return []
      const pathspec = ['--', ...globs.map((glob) => `:(glob)${glob}`)]
      const paths: string[] = []
      if (!text) {
        const list = ['diff-tree', '-r', '-z', '--name-only', EMPTY_TREE, id, ...pathspec]
        await each(await this.#records(list, Math.floor(limit)), (path) => paths.push(shown(path)))
        return paths
      }
      const grep = ['grep', '-z', '-l', '-I', '-F', ...text.flatMap((one) => ['-e', one]), id, ...pathspec]
      const { records } = await this.#git(grep, { records: ALL, mayFindNothing: true })
      await each(records, (record) => {
        const path = shown(record.slice(id.length + 1))
        // A secret's content is here if an ordinary file has the same.
        if (paths.length < limit && !core((core) => core.workspaceLooksSecret(path))) paths.push(path)
      })
      return paths
    })
  }

  /** What cannot be read is unknown, as if it had expired. */
  async #using<T>(ids: string[], read: () => Promise<T>): Promise<T | undefined> {
    const present = await Promise.all(ids.map((id) => this.#store.use(id)))
    return present.includes(false) ? undefined : read().catch(() => undefined)
  }

  #git(args: string[], call: GitCall = {}): Promise<GitOutput> {
    return this.#store.git(args, { ...call, signal: AbortSignal.timeout(this.#limits.scanMs) })
  }

  async #records(args: string[], records: number): Promise<RawPath[]> {
    return (await this.#git(args, { records })).records
  }

  async #sizes(raw: Buffer): Promise<string> {
    const input = core((core) => core.workspaceSizeQuery(raw))
    return (await this.#git(['cat-file', '--batch-check', '--buffer'], { input })).bytes.toString()
  }

  async #compareLines(raw: Buffer, sizes: string, format: string): Promise<Buffer> {
    const input = core((core) => core.workspaceCountableTrees(raw, sizes))
    const trees = (await this.#git(['mktree', '--batch'], { input })).bytes.toString().trim().split('\n')
    return (await this.#git(['diff-tree', format, ...trees])).bytes
  }

  /** One file's entry in the difference, if it has one. */
  async #file(
    from: string,
    to: string,
    path: string,
  ): Promise<{ raw: Buffer; sizes: string; blobs: BlobPair } | undefined> {
    // A name that is not UTF-8 cannot be an argument, so git is asked for the folder above it.
    const literal = path.replace(/[^/]*\\x.*$/s, '')
    const pathspec = literal ? ['--', `:(literal)${literal}`] : []
    const records = await this.#records(['diff-tree', '-r', '-z', from, to, ...pathspec], ALL)
    let entry: RawPath[] | undefined
    await each(records.entries(), ([at, record]) => {
      if (at % 2 === 1 && shown(record) === path) entry = records.slice(at - 1, at + 1)
    })
    if (!entry) return undefined
    const raw = joined(entry)
    const sizes = await this.#sizes(raw)
    const blobs = core((core) => core.workspaceBlobPair(raw, sizes, this.#limits.textBytes))
    return blobs && { raw, sizes, blobs }
  }
}

const joined = (records: RawPath[]): Buffer => bytesOf(records.join('\0'))
