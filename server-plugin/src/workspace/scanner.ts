// Brings an index up to date with the disk, and writes it as a tree. After a failure it is thrown away.

import type { Stats } from 'node:fs'
import type { WorkspaceConfig } from './config.ts'
import type { Coverage } from './coverage.ts'
import { type Edits, editsFor, lookAt } from './edits.ts'
import { Refused } from './failure.ts'
import { ALL } from './git.ts'
import { type OwnIndex, TICK_MS } from './own-index.ts'
import { each, eachAtOnce } from './pace.ts'
import { type RawPath, shown } from './paths.ts'
import { stampOf } from './stamps.ts'
import { exists } from './store.ts'
import { survey } from './survey.ts'
import { isFull } from './sweep.ts'
import { trialHolding } from './trial/paths.ts'

/** Up to these, one git process lists the changes sooner than two side by side. */
const FEW_FILES = 2000
const QUICK_MS = 100
const NO_OBJECT = '0'.repeat(40)

export interface Scan {
  id: string
  coverage: Coverage
  /** At most this much was added to the store. */
  keptBytes: number
}

export class Scanner {
  readonly index: OwnIndex
  readonly #config: WorkspaceConfig
  #last?: Scan
  #count = 0
  #listingMs = 0
  #isPublished = false
  /** Tracked files that are not on disk. If one is ignored, git would not report its return. */
  readonly #absent = new Set<RawPath>()
  readonly #unreadable = new Map<RawPath, string>()
  readonly #backdated = new Map<RawPath, Stats>()

  constructor(config: WorkspaceConfig, index: OwnIndex) {
    this.#config = config
    this.index = index
  }

  /** False once a sweep, or the person, has removed what the index refers to. */
  async isIntact(): Promise<boolean> {
    if (!this.#last) return true
    const { store, path, excludes } = this.index
    return !(await Promise.all([store.use(this.#last.id), exists(path), exists(excludes)])).includes(false)
  }

  /** The last scan's, unless a file that it depended on has changed. */
  async validCoverage(signal: AbortSignal): Promise<Coverage | undefined> {
    const coverage = this.#last?.coverage
    return coverage && (await this.isIntact()) && !(await coverage.isOutdated(signal)) ? coverage : undefined
  }

  async scan(signal: AbortSignal): Promise<Scan> {
    const start = Date.now()
    const rewritten = await this.#rewritten(start)
    const { coverage, edits } =
      (await this.#recheck(rewritten, signal)) ?? (await this.#resurvey(rewritten, signal))
    let id = this.#last?.id
    if ((await this.#apply(coverage, edits, rewritten, signal)) || !id) {
      id = await this.#writeTree(coverage, signal)
      this.#isPublished = false
    }
    await this.index.dateBefore(start)
    // Another process would not know which files to distrust.
    if (!this.#isPublished && this.#backdated.size === 0) {
      await this.index.publish()
      this.#isPublished = true
    }
    this.#last = { id, coverage, keptBytes: edits.keptBytes }
    return this.#last
  }

  /** The backdated files that have been written again. */
  async #rewritten(start: number): Promise<RawPath[]> {
    const coverage = this.#last?.coverage
    const paths: RawPath[] = []
    if (!coverage) return paths
    await eachAtOnce(this.#backdated, async ([path, before]) => {
      const changed = stampOf(await lookAt(coverage, path)) !== stampOf(before)
      if (changed) paths.push(path)
      if (changed || before.ctimeMs < start - TICK_MS) this.#backdated.delete(path)
    })
    return paths
  }

  /** The usual scan. Gives nothing if the last survey no longer stands. */
  async #recheck(rewritten: RawPath[], signal: AbortSignal): Promise<Found | undefined> {
    const coverage = this.#last?.coverage
    if (!coverage || (await coverage.isOutdated(signal))) return undefined
    const listed = await this.#listChanged(coverage, signal)
    if (listed.length > this.#config.limits.files) return undefined
    const paths = new Set([...rewritten, ...this.#absent])
    const rules: RawPath[] = []
    await each(listed, (path) => {
      if (coverage.holds(path)) paths.add(path)
      if ((path.endsWith('/') || coverage.isRuleFile(path)) && !coverage.isInLeftOut(path))
        if (!coverage.forced.has(path)) rules.push(path)
    })
    for (const path of rules) if (await coverage.isOutdatedBy(path)) return undefined
    const edits = await editsFor(coverage, paths, this.#config.limits, signal)
    edits.remove = edits.remove.filter((path) => !this.#absent.has(path))
    return edits.hasNewRepository ? undefined : { coverage, edits }
  }

  async #listChanged(coverage: Coverage, signal: AbortSignal): Promise<RawPath[]> {
    const call = { signal, records: this.#config.limits.files + 1 }
    const start = performance.now()
    // `--modified` reads a file that was only touched again at every scan, and makes it slow if that is large.
    const listed =
      this.#count <= FEW_FILES && this.#listingMs <= QUICK_MS
        ? await coverage.listOthers(['--modified'], call)
        : await Promise.all([this.#listModified(coverage, signal), coverage.listOthers([], call)]).then(
            ([modified, others]) => modified.concat(others),
          )
    this.#listingMs = performance.now() - start
    return listed
  }

  async #listModified(coverage: Coverage, signal: AbortSignal): Promise<RawPath[]> {
    const compare = ['diff-files', '-z', '--name-only', '--ignore-submodules']
    const { records, complaint } = await this.index.git(coverage.top, compare, { records: ALL, signal })
    // It passes over the files of a folder that it may not enter.
    return complaint ? records.concat(await coverage.git(['ls-files', '-z', '-m'], { signal })) : records
  }

  async #resurvey(rewritten: RawPath[], signal: AbortSignal): Promise<Found> {
    const { coverage, files } = await survey(this.#config, this.index, signal)
    const held = await coverage.git(['ls-files', '-z'], { signal })
    const stale = new Set(rewritten)
    if (held.length > 0) await each(await this.#listModified(coverage, signal), (path) => stale.add(path))
    const dropped: RawPath[] = []
    await each(held, (path) => {
      if (!files.has(path)) dropped.push(path)
      else if (!stale.has(path)) files.delete(path)
    })
    const edits = await editsFor(coverage, files, this.#config.limits, signal)
    edits.remove = edits.remove.concat(dropped)
    this.#absent.clear()
    this.#unreadable.clear()
    return { coverage, edits }
  }

  /** Whether the index changed. */
  async #apply(
    coverage: Coverage,
    edits: Edits,
    rewritten: RawPath[],
    signal: AbortSignal,
  ): Promise<boolean> {
    // A trial's snapshots are not in the store that has a cap.
    const isCapped = !trialHolding(this.#config.folder)
    if (edits.keep.length > 0 && isCapped && (await isFull(this.#config.home)))
      throw new Refused({ kind: 'storeFull' })
    const entries = rewritten.map((path) => `0 ${NO_OBJECT}\t${path}`)
    await each(edits.remove, (path) => {
      entries.push(`0 ${NO_OBJECT}\t${path}`)
      this.#unreadable.delete(path)
      if (coverage.forced.has(path)) this.#absent.add(path)
    })
    for (const [path, id] of edits.unreadable) {
      if (this.#unreadable.get(path) !== id) entries.push(`100644 ${id}\t${path}`)
      this.#unreadable.set(path, id)
      this.#absent.delete(path)
    }
    for (const paths of [edits.keep, edits.hash])
      await each(paths, (path) => {
        this.#absent.delete(path)
        this.#unreadable.delete(path)
      })
    await each(edits.backdated, ([path, found]) => this.#backdated.set(path, found))

    const update = ['update-index', '-z', '--add', '--remove', '--replace']
    const steps: [string[], RawPath[]][] = [
      [['--index-info'], entries],
      [['--stdin'], edits.keep],
      [['--info-only', '--stdin'], edits.hash],
    ]
    for (const [flags, input] of steps)
      if (input.length > 0) await coverage.git([...update, ...flags], { input, signal })
    return steps.some(([, input]) => input.length > 0)
  }

  async #writeTree(coverage: Coverage, signal: AbortSignal): Promise<string> {
    const { files: limit } = this.#config.limits
    this.#count = await this.index.count()
    if (this.#count > limit) throw new Refused({ kind: 'tooManyFiles', limit })
    const prefix = coverage.prefix && this.#count > 0 ? [`--prefix=${shown(coverage.prefix)}`] : []
    const { bytes } = await this.index.git(coverage.top, ['write-tree', '--missing-ok', ...prefix], {
      signal,
    })
    const id = bytes.toString().trim()
    await this.index.store.add(id, this.index.folder)
    return id
  }
}

interface Found {
  coverage: Coverage
  edits: Edits
}
