// One trial's folder: its copy of the project, its snapshots, and where the copy came from.
//
//   trial.json   written once the copy is whole
//   applying     the snapshot of the latest attempt to apply
//   applied-*    the snapshot that each apply brought, by the id of its rewrite
//   removing     exists while the copy is being removed
//   kept         see `keptMarkOf`
//   kept-whole   the same of the whole copy, of which the session's folder may be a part
//   gaps.json    what `gapsOf` found last, once the copy is removed
//   unkept/      then too: the trial's own files that no snapshot holds
//   snapshots/   out of the sweep's reach, since a trial's start must last as long as the trial
//   copy/        all that its commands may write: in/<project>, tmp and caches

import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { readdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join, relative } from 'node:path'
import type { CopyMove, CopyPart, ScratchFolders, StandIn, TrialCopyState } from '../../../generated/core.js'
import type { RawPath } from '../paths.ts'
import { removeTree, scratchFolders } from '../scratch.ts'
import { keptMarkOf, trialHolding, trialsIn } from './paths.ts'

const DAY_MS = 24 * 60 * 60 * 1000
/** How long a removed copy's snapshots outlast their last use. */
const KEPT_DAYS = 90

/** Every later release must read this. */
export interface TrialOrigin {
  v: 1
  /** The person's folder, with links resolved. */
  workspace: string
  /** Its path as their session has it. */
  named: string
  /** What was copied: the workspace, or the repository that it is part of. */
  top: string
  /** The snapshot of the copy before the trial changed it. */
  start: string
  /** The same of the whole copy, if the workspace is only a part of it. */
  wholeStart?: string
  /** What was left out of the copy. */
  lacks: string[]
  /** The folders of installed packages that the copy was given. */
  installs: [path: RawPath, part: CopyPart][]
}

export type Original = Pick<TrialOrigin, 'v' | 'workspace' | 'named' | 'top'>

type Note =
  | 'trial.json'
  | 'applying'
  | `applied-${string}`
  | 'removing'
  | 'kept'
  | 'kept-whole'
  | 'gaps.json'
  | 'changes.diff'

const isFolder = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  )

export class TrialFolder {
  constructor(readonly path: string) {}

  static async named(home: string, name: string): Promise<TrialFolder> {
    if (!/^[0-9a-f]+$/.test(name)) throw new Error(`${name} names no trial`)
    return new TrialFolder(join(trialsIn(await realpath(home)), name))
  }

  static holding(folder: string | undefined): TrialFolder | undefined {
    const path = folder && trialHolding(folder)
    return path ? new TrialFolder(path) : undefined
  }

  get home(): string {
    return dirname(dirname(dirname(dirname(this.path))))
  }

  get copy(): string {
    return join(this.path, 'copy')
  }

  /** Read without waiting, since the gate asks on each call. */
  get origin(): TrialOrigin | undefined {
    try {
      const origin: TrialOrigin = JSON.parse(readFileSync(join(this.path, 'trial.json'), 'utf8'))
      return origin.v === 1 ? origin : undefined
    } catch {
      return undefined
    }
  }

  get state(): TrialCopyState {
    if (!this.origin) return 'absent'
    if (existsSync(join(this.path, 'removing'))) return 'halfRemoved'
    return existsSync(keptMarkOf(this.path)) ? 'removed' : 'present'
  }

  read(name: Note): Promise<string | undefined> {
    return readFile(join(this.path, name), 'utf8').catch(() => undefined)
  }

  erase(name: Note): Promise<void> {
    return rm(join(this.path, name), { force: true })
  }

  async write(name: Note, content: string | Buffer): Promise<string> {
    const [draft, path] = [join(this.path, `draft-${randomUUID()}`), join(this.path, name)]
    await writeFile(draft, content, { flush: true })
    await rename(draft, path)
    return path
  }

  /** Some tools name the project after its folder, so the copy keeps that name. */
  move({ workspace, named, top }: Original): CopyMove {
    const from = new Set(top === workspace ? [top, named] : [top])
    return { from: [...from], to: join(this.copy, 'in', basename(top)), userHome: homedir() }
  }

  /** The trial session's folder. */
  workspace(origin: Original): string {
    return join(this.move(origin).to, relative(origin.top, origin.workspace))
  }

  async standIn(): Promise<StandIn | undefined> {
    const { origin } = this
    if (!origin || !(await isFolder(origin.top))) return undefined
    const [copy, original] = [this.move(origin).to, origin.top]
    const histories = await Promise.all([copy, original].map((top) => isFolder(join(top, '.git'))))
    return { copy, original, sharesHistory: !histories.includes(false) }
  }

  /** For one command. */
  scratch(): ScratchFolders {
    const { copy: root } = this
    const { stage } = scratchFolders(this.home, root, '')
    const run = join(this.path, 'runs', randomUUID())
    return { root, stage, run, temp: join(root, 'tmp'), caches: join(root, 'caches') }
  }
}

/** Deletes what is left of copies removed long ago, and those that a crash left unfinished. */
export async function sweepTrials(home: string): Promise<void> {
  for (const name of await readdir(trialsIn(home)).catch(() => [])) {
    const path = join(trialsIn(home), name)
    const isWhole = existsSync(join(path, 'trial.json'))
    const used = await stat(isWhole ? keptMarkOf(path) : path).catch(() => undefined)
    if (used && Date.now() - used.mtimeMs > (isWhole ? KEPT_DAYS : 1) * DAY_MS) await removeTree(path)
  }
}
