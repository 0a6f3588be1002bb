// What can be done with one trial's files. Each method may reject; `trialFailureOf` says why.

import type {
  ApplyPreview,
  FileChanges,
  FileDiff,
  RewriteOutcome,
  TrialCopyState,
  TrialGaps,
} from '../../../generated/core.js'
import { Queue } from '../../runtime/queue.ts'
import { diskBytes } from '../copy/borrow.ts'
import type { RewriteOwner } from '../rewrite/index.ts'
import { type Workspace, workspaceIn } from '../workspace.ts'
import { merge } from './apply.ts'
import { makeCopy, removeCopy, restoreCopy } from './copy.ts'
import { snapshotOf, TrialFailed } from './failure.ts'
import { TrialFolder, type TrialOrigin } from './folder.ts'
import { gapsOf } from './gaps.ts'

export { measure as measureForTrials, trialEnv } from './copy.ts'
export { trialFailureOf } from './failure.ts'
export { TrialFolder }

const trials = new Map<string, TrialFiles>()

/** One for each trial, so that its copy is never made and removed at once. */
export async function trialFiles(home: string, name: string): Promise<TrialFiles> {
  const folder = await TrialFolder.named(home, name)
  const files = trials.get(folder.path) ?? new TrialFiles(folder)
  trials.set(folder.path, files)
  return files
}

export class TrialFiles {
  readonly #queue = new Queue()
  #size?: { state: TrialCopyState; snapshot: string | undefined; bytes: number }

  constructor(private readonly folder: TrialFolder) {}

  get state(): TrialCopyState {
    return this.folder.state
  }

  make(workspace: string, snapshot: string): Promise<string> {
    return this.#queue.run(() => makeCopy(this.folder, workspace, snapshot))
  }

  remove(): Promise<void> {
    return this.#queue.run(() => removeCopy(this.folder))
  }

  restore(): Promise<void> {
    return this.#queue.run(() => restoreCopy(this.folder))
  }

  /** Never rejects. A trial that is at work is not scanned. */
  async describe(
    isAtWork: boolean,
  ): Promise<{ bytes: number; changes: FileChanges | undefined; gaps: TrialGaps | undefined }> {
    const span = isAtWork ? undefined : await this.#span().catch(() => undefined)
    const changes = await span?.snapshots.changes(span.start, span.end)
    const gaps = span && (await gapsOf(this.folder, span.origin).catch(() => undefined))
    const { state } = this
    if (state === 'absent') return { bytes: 0, changes, gaps }
    // Measuring reads every folder, so it waits for a change to the files.
    if (this.#size?.state !== state || (span && span.end !== this.#size.snapshot))
      this.#size = { state, snapshot: span?.end, bytes: await diskBytes([this.folder.path]) }
    return { bytes: this.#size.bytes, changes, gaps }
  }

  async diff(path: string): Promise<FileDiff | undefined> {
    const { snapshots, start, end } = await this.#span()
    return snapshots.diff(start, end, path)
  }

  /** The unified diff, which is saved as `file` too. */
  async patch(): Promise<{ text: string; file: string; hidden: string[] }> {
    const { snapshots, start, end } = await this.#span()
    const changes = await snapshots.changes(start, end)
    if (changes?.more) throw new TrialFailed({ kind: 'tooManyChanges' })
    const hidden = changes?.files.flatMap(({ path, lines }) => (lines ? [] : path)) ?? []
    const patch = changes && (await snapshots.patch(start, end, hidden))
    if (!patch) throw new TrialFailed({ kind: 'gone' })
    return { text: patch.toString(), file: await this.folder.write('changes.diff', patch), hidden }
  }

  /** `lastApply` names the rewrite of this trial's last apply that was not undone. */
  async preview(lastApply: string | undefined): Promise<ApplyPreview> {
    return (await merge(this.folder, this.#origin(), lastApply)).preview
  }

  /** With `seen`, only if that is still the preview's key. There is no outcome if nothing was to be written. */
  async apply(
    lastApply: string | undefined,
    seen: string | undefined,
    owner: RewriteOwner,
  ): Promise<{ preview: ApplyPreview; outcome: RewriteOutcome | undefined }> {
    const origin = this.#origin()
    const { preview, request, end } = await merge(this.folder, origin, lastApply)
    if (!preview.key) return { preview, outcome: undefined }
    const workspace = workspaceIn(this.folder.home, origin.workspace)
    await this.folder.write('applying', end)
    return { preview, outcome: await workspace.rewrite(request, seen ?? preview.key, owner) }
  }

  #origin(): TrialOrigin {
    const { origin } = this.folder
    if (!origin) throw new TrialFailed({ kind: 'gone' })
    return origin
  }

  async #span(): Promise<{ origin: TrialOrigin; snapshots: Workspace; start: string; end: string }> {
    const origin = this.#origin()
    const snapshots = workspaceIn(this.folder.home, this.folder.workspace(origin))
    return { origin, snapshots, start: origin.start, end: await snapshotOf(snapshots) }
  }
}
