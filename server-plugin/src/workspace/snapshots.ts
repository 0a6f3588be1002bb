// Takes a folder's snapshots one at a time, and recovers from what goes wrong.

import { constants } from 'node:fs'
import { access, realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { SnapshotFailure } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import { Queue } from '../runtime/queue.ts'
import type { WorkspaceConfig } from './config.ts'
import type { Coverage } from './coverage.ts'
import { failureOf, Refused } from './failure.ts'
import { OwnIndex } from './own-index.ts'
import { type Scan, Scanner } from './scanner.ts'
import { Stamps } from './stamps.ts'
import type { Store } from './store.ts'
import { sweepLater } from './sweep.ts'

export type Outcome = Scan | { why: SnapshotFailure }

/** A file that vanishes while git reads it fails a try, and so does a damaged index. */
const TRIES = ['shared', 'shared', 'shared', 'nothing'] as const

export class Snapshots {
  readonly #config: WorkspaceConfig
  readonly #store: Store
  #scanner?: Scanner
  readonly #queue = new Queue()
  #next?: Promise<Outcome>
  /** The last failure at a limit. It stands until its time is up or the folder's ignore rules change. */
  #resting?: { why: SnapshotFailure; until: number; rules: Stamps }

  constructor(config: WorkspaceConfig, store: Store) {
    this.#config = config
    this.#store = store
  }

  /** Callers share a scan only if it has not begun. */
  take(): Promise<Outcome> {
    this.#next ??= this.#queue.run(() => {
      this.#next = undefined
      return this.#takeNow()
    })
    return this.#next
  }

  /** Runs `work` between scans, which change the files that a coverage uses. It scans only if it must. */
  withCoverage<T>(work: (coverage: Coverage | undefined) => Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      const valid = await this.#scanner?.validCoverage(AbortSignal.timeout(this.#config.limits.scanMs))
      if (valid) return work(valid)
      const outcome = await this.#takeNow()
      return work('why' in outcome ? undefined : outcome.coverage)
    })
  }

  async #takeNow(): Promise<Outcome> {
    const { folder, limits } = this.#config
    const resting = this.#resting
    if (resting && performance.now() < resting.until && !(await resting.rules.changed())) return resting
    const start = performance.now()
    try {
      const scan = await this.#scan()
      sweepLater(this.#config, scan.keptBytes)
      return scan
    } catch (error) {
      const why = failureOf(error)
      if (why.kind === 'tooManyFiles' || why.kind === 'tooLarge' || why.kind === 'tooSlow') {
        const now = performance.now()
        this.#resting = { why, until: now + limits.restFactor * (now - start), rules: new Stamps() }
        await this.#resting.rules.add([join(folder, '.gitignore'), join(folder, '.git', 'info', 'exclude')])
      }
      sweepLater(this.#config, why.kind === 'storeFull' ? limits.storeBytes : 0)
      return { why }
    }
  }

  async #scan(): Promise<Scan> {
    const { scanMs } = this.#config.limits
    const signal = AbortSignal.timeout(scanMs)
    let failure: unknown
    for (const from of TRIES) {
      try {
        if (this.#scanner && !(await this.#scanner.isIntact())) await this.#dropScanner()
        if (!this.#scanner) {
          await checkFolder(this.#config.folder)
          this.#scanner = new Scanner(this.#config, await OwnIndex.open(this.#store, from))
        }
        return await this.#scanner.scan(signal)
      } catch (error) {
        await this.#dropScanner()
        if (error instanceof Refused) throw error
        if (signal.aborted) throw new Refused({ kind: 'tooSlow', seconds: Math.ceil(scanMs / 1000) })
        failure = error
      }
    }
    throw failure
  }

  async #dropScanner(): Promise<void> {
    await this.#scanner?.index.close()
    this.#scanner = undefined
  }
}

async function checkFolder(folder: string): Promise<void> {
  await access(`${folder}/.`, constants.R_OK | constants.X_OK).catch(() => {
    throw new Refused({ kind: 'noFolder' })
  })
  const [real, home] = await Promise.all([realpath(folder), realpath(homedir()).catch(homedir)])
  const why = core((core) => core.workspaceRefusal(real, home))
  if (why) throw new Refused(why)
}
