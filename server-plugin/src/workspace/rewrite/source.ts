// What a rewrite needs from the snapshots: its plan, and the content to write.

import { createHash } from 'node:crypto'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import type { FileVersion, RewritePlan, RewriteRequest, RewriteStep } from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import type { WorkspaceConfig } from '../config.ts'
import { ALL, type GitCall, type GitOutput } from '../git.ts'
import { each } from '../pace.ts'
import { foldersOf, nameOf, onDisk, parentOf, type RawPath, shown } from '../paths.ts'
import type { Snapshots } from '../snapshots.ts'
import { EMPTY_TREE, type Store } from '../store.ts'
import { eachToTheEnd, isLink, occupantsOf } from './files.ts'

/** About this much content is in memory at a time. */
const BATCH_BYTES = 2 ** 24

export class Source {
  readonly #config: WorkspaceConfig
  readonly #store: Store
  readonly #snapshots: Snapshots

  constructor(config: WorkspaceConfig, store: Store, snapshots: Snapshots) {
    this.#config = config
    this.#store = store
    this.#snapshots = snapshots
  }

  /** Undefined if a snapshot is gone. */
  async plan({
    from,
    to,
    paths,
    toTime,
  }: RewriteRequest): Promise<(RewritePlan & { key: string }) | undefined> {
    if (!(await this.#store.use(from)) || !(await this.#store.use(to))) return undefined
    const listed = new Set(paths)
    const differences = await this.#differences(from, to)
    const steps: RewriteStep[] = []
    await each(differences, (step) => listed.has(shown(step.path)) && steps.push(step))
    await this.#measure(steps)
    const found = await occupantsOf(
      this.#config.folder,
      steps.map(({ path }) => path),
    )
    // git refuses to be asked about a path beyond a link.
    const onHand = new Set(found.map(({ path }) => path))
    const leaving = steps.filter((step) => !step.new && onHand.has(step.path)).map(({ path }) => path)
    const hadOtherRules = differences.some(({ path }) => nameOf(path) === '.gitignore')
    const facts = {
      steps,
      found,
      ignored: [
        ...(await this.#ignoredNow(leaving)),
        ...(hadOtherRules ? await this.#ignoredIn(to, leaving) : []),
      ],
      toTime,
      umask: process.umask(),
    }
    const plan = core((core) => core.workspaceRewritePlan(facts))
    return { ...plan, key: createHash('sha256').update(JSON.stringify(plan)).digest('hex').slice(0, 12) }
  }

  /** Gives `take` the content of each step's new version. */
  async read(steps: RewriteStep[], take: (path: RawPath, bytes: Buffer) => Promise<unknown>): Promise<void> {
    const pending = steps.flatMap(({ path, new: version }) => (version ? { path, ...version } : []))
    while (pending.length > 0) {
      let total = 0
      const full = pending.findIndex(({ bytes }) => {
        total += bytes ?? 0
        return total > BATCH_BYTES
      })
      const batch = pending.splice(0, full < 0 ? pending.length : full + 1)
      const input = batch.map(({ blob }) => `${blob}\n`).join('')
      const { bytes: output } = await this.#git(['cat-file', '--batch', '--buffer'], { input })
      let end = -1
      const contents = batch.map(({ path, bytes }) => {
        const start = output.indexOf('\n', end + 1) + 1
        end = start + (bytes ?? 0)
        return [path, output.subarray(start, end)] as const
      })
      await eachToTheEnd(contents, ([path, bytes]) => take(path, bytes))
    }
  }

  async #differences(from: string, to: string, ...pathspec: string[]): Promise<RewriteStep[]> {
    const { records } = await this.#git(['diff-tree', '-r', '-z', from, to, '--', ...pathspec], {
      records: ALL,
    })
    const version = (mode = '', blob = ''): FileVersion | undefined =>
      Number(mode) ? { blob, mode: Number.parseInt(mode, 8), bytes: undefined } : undefined
    return records.flatMap((path, at) => {
      if (at % 2 === 0) return []
      const [oldMode, newMode, oldBlob, newBlob] = records[at - 1]?.slice(1).split(' ') ?? []
      return { path, old: version(oldMode, oldBlob), new: version(newMode, newBlob) }
    })
  }

  async #measure(steps: RewriteStep[]): Promise<void> {
    const versions = steps.flatMap((step) => [step.old ?? [], step.new ?? []].flat())
    const input = versions.map(({ blob }) => `${blob}\n`).join('')
    const lines = (await this.#git(['cat-file', '--batch-check', '--buffer'], { input })).bytes
      .toString()
      .split('\n')
    for (const [at, version] of versions.entries()) {
      const size = lines[at]?.split(' ')[2]
      if (size !== undefined) version.bytes = Number(size)
    }
  }

  /** Such a file is in the snapshot only because it is tracked, which it need not have been before. */
  async #ignoredNow(paths: RawPath[]): Promise<RawPath[]> {
    if (paths.length === 0) return []
    return this.#snapshots.withCoverage(async (coverage) => {
      if (!coverage) throw new Error('the ignore rules could not be read')
      const { prefix, names } = coverage
      const signal = AbortSignal.timeout(this.#config.limits.scanMs)
      const ignored = await coverage.ignored(
        paths.map((path) => prefix + path),
        signal,
      )
      const isLeftOut = (path: RawPath): boolean =>
        coverage.isInLeftOut(prefix + path) ||
        foldersOf(path, '').some((folder) => names.toolFolders.includes(nameOf(folder)))
      return [...ignored.map((path) => path.slice(prefix.length)), ...paths.filter(isLeftOut)]
    })
  }

  /** Asks git, in a folder that holds only the snapshot's rule files. */
  async #ignoredIn(id: string, paths: RawPath[]): Promise<RawPath[]> {
    if (paths.length === 0) return []
    const found = await this.#differences(EMPTY_TREE, id, ':(glob)**/.gitignore')
    await this.#measure(found)
    const rules = found.filter((step) => step.new?.bytes && !isLink(step.new))
    const top = await this.#store.open()
    try {
      await this.read(rules, async (path, bytes) => {
        await mkdir(onDisk(top, parentOf(path)), { recursive: true })
        await writeFile(onDisk(top, path), bytes)
      })
      const { records } = await this.#git(['-C', top, 'check-ignore', '--no-index', '-z', '--stdin'], {
        env: { GIT_WORK_TREE: top },
        input: paths.map((path) => `./${path}`),
        records: ALL,
        mayFindNothing: true,
      })
      return records.map((path) => path.slice(2))
    } finally {
      await rm(top, { recursive: true, force: true })
    }
  }

  #git(args: string[], call: GitCall): Promise<GitOutput> {
    return this.#store.git(args, { ...call, signal: AbortSignal.timeout(this.#config.limits.scanMs) })
  }
}
