// Makes a copy of a snapshot, runs one command in it, and removes it.

import { realpath, statfs } from 'node:fs/promises'
import { constants } from 'node:os'
import type { ConfineMeans, CopyContents, CopyRun } from '../../../generated/core.js'
import type { Context } from '../../host/context.ts'
import { dshHome } from '../../host/home.ts'
import type { Agent } from '../../host/session.ts'
import { runOnShell, type Shell, type ShellResult, shellOf, unsandboxed } from '../../host/shell.ts'
import { core } from '../../runtime/core.ts'
import { confine } from '../confine.ts'
import { confinerFor } from '../confiner.ts'
import { isWithin } from '../nesting.ts'
import { foldersOf, rawOf, shown } from '../paths.ts'
import { removeTree } from '../scratch.ts'
import { Store } from '../store.ts'
import { TrialFolder } from '../trial/folder.ts'
import type { Workspace } from '../workspace.ts'
import { filesOf, lister } from './contents.ts'
import { type CopyPlan, NO_REINSTALL, type ReadyCopy } from './copy.ts'
import { makeCovering } from './covering.ts'
import { changedDuplicates } from './duplicates.ts'
import { CopyFailed, copyFailureOf } from './failure.ts'
import { makeCopyFolder, removeLeftovers } from './folder.ts'
import { layoutOf } from './layout.ts'
import { lineFor } from './line.ts'
import { makeMoved } from './moved.ts'

export interface CopyRequest {
  contents: CopyContents
  /** A Bash line. It may `cd`, or name the workspace by its absolute path. */
  command: string
  /** From the workspace; empty for its top. */
  directory: string
  /** For making the copy and running the command. */
  timeoutMs: number
  signal: AbortSignal
  /** Asked first, and only where the machine cannot confine. */
  mayRunUnconfined(): Promise<boolean>
}

/** Of a longer output, the end is kept. */
const MAX_OUTPUT_BYTES = 4 * 1024 * 1024
/** A failed write may give back what it took, so a disk with less room than this counts as full. */
const NEARLY_FULL_BYTES = 256 * 1024 * 1024

interface Setting {
  shell: Shell
  /** Absent where the command runs unconfined. */
  means: ConfineMeans | undefined
  home: string
  workspace: string
  named: string
  snapshots: Workspace
}

interface Deadline {
  signal: AbortSignal
  leftMs(): number
}

export async function runCopied(
  ctx: Context,
  agent: Agent,
  request: CopyRequest,
  workspaceAt: (folder: string) => Workspace,
): Promise<CopyRun> {
  let timeout: AbortSignal | undefined
  try {
    request.signal.throwIfAborted()
    const setting = await settingOf(ctx, agent, workspaceAt)
    if (!setting.means && !(await request.mayRunUnconfined())) throw new CopyFailed({ kind: 'notAllowed' })
    const end = performance.now() + request.timeoutMs
    timeout = AbortSignal.timeout(Math.ceil(request.timeoutMs))
    return await run(setting, request, {
      signal: AbortSignal.any([request.signal, timeout]),
      leftMs: () => Math.max(1, Math.ceil(end - performance.now())),
    })
  } catch (error) {
    if (request.signal.aborted) return { kind: 'failed', why: { kind: 'stopped' } }
    const ranOut = timeout?.aborted && !(error instanceof CopyFailed)
    return { kind: 'failed', why: ranOut ? timedOut(request.timeoutMs).why : copyFailureOf(error) }
  }
}

const timedOut = (ms: number): CopyFailed =>
  new CopyFailed({ kind: 'timedOut', seconds: Math.ceil(ms / 1000) })

async function settingOf(
  ctx: Context,
  agent: Agent,
  workspaceAt: (folder: string) => Workspace,
): Promise<Setting> {
  const [shell, dsh, named] = [shellOf(ctx, agent), dshHome(ctx), agent.session.header.cwd]
  if (!shell) throw new CopyFailed({ kind: 'noShell' })
  if (!dsh || !named) throw new Error('this DSH does not say where its home or the workspace is')
  const [home, workspace] = await Promise.all([realpath(dsh), realpath(named)])
  if (isWithin(workspace, home)) throw new CopyFailed({ kind: 'holdsHome' })
  const means = (await confinerFor(ctx, agent))?.means
  return { shell, means, home, workspace, named, snapshots: workspaceAt(workspace) }
}

async function run(setting: Setting, request: CopyRequest, deadline: Deadline): Promise<CopyRun> {
  const { means, home, workspace, snapshots } = setting
  const [start] = await Promise.all([snapshotOf(snapshots), removeLeftovers(home)])
  const plan = await planFor(setting, request, start, deadline.signal)
  // An overlay needs Linux 5.11, and a workspace with no other mount inside it.
  for (const make of means === 'namespaces' ? [makeCovering, makeMoved] : [makeMoved]) {
    const folder = await makeCopyFolder(home, workspace)
    try {
      const copy = await make(plan, folder)
      if (!copy) continue
      const result = await runIn(copy, setting, request, deadline)
      if (!(await copy.confirm())) continue
      if (copy.confinement.cover) await refuseAdded(snapshots, start)
      return await ended(result, copy, plan, setting)
    } catch (error) {
      // git does not always say why it could not write a file.
      if (!(error instanceof CopyFailed) && !deadline.signal.aborted) await refuseFullDisk(folder.path)
      throw error
    } finally {
      // What cannot be removed now goes at a later start.
      await removeTree(folder.path).catch(() => {})
    }
  }
  throw new Error('no kind of copy works on this machine')
}

async function snapshotOf(snapshots: Workspace): Promise<string> {
  const snapshot = await snapshots.snapshot()
  if (snapshot.kind === 'taken') return snapshot.id
  if (snapshot.why.kind === 'storeFull') throw new CopyFailed({ kind: 'diskFull' })
  throw new Error(core((core) => core.workspaceFailureText(snapshot.why, 'en')))
}

async function planFor(
  { home, workspace, named }: Setting,
  { contents, command, directory }: CopyRequest,
  start: string,
  signal: AbortSignal,
): Promise<CopyPlan> {
  const store = Store.of(home, workspace)
  const list = lister(store, signal)
  const [now] = await Promise.all([list(start), list(contents.snapshot)])
  const files = await filesOf(contents, now, list)
  const layout = await layoutOf(workspace, files, now, signal)
  const [duplicate] = await changedDuplicates(workspace, layout, files.differing.map(shown))
  if (duplicate) throw new CopyFailed({ kind: 'installedDuplicate', source: duplicate.source })

  const isReached = (step: string): boolean => layout.borrowed.has(step) || files.stored.has(step)
  const hasDirectory =
    layout.folders.has(rawOf(directory)) ||
    (core((core) => core.copyIsPath(directory)) && foldersOf(`${rawOf(directory)}/`, '').some(isReached))
  if (!hasDirectory) throw new Error(`it has no folder ${directory}`)
  const original = TrialFolder.holding(workspace)?.origin?.workspace
  return { workspace, named, original, store, files, layout, command, signal }
}

async function runIn(
  copy: ReadyCopy,
  { shell, means }: Setting,
  { directory, timeoutMs }: CopyRequest,
  { signal, leftMs }: Deadline,
): Promise<ShellResult> {
  const top = copy.confinement.workspace
  const command = lineFor(copy.command, directory)
  // Its `finish` is not called: the run's folder is in the copy's.
  const { rewrite } = await confine({ ...copy.confinement, means: means ?? 'hostSandbox' }, command, top)
  signal.throwIfAborted()
  const allowedMs = leftMs()
  const confined = rewrite({
    command,
    workdir: top,
    timeoutMs: allowedMs,
    stdoutMaxBytes: MAX_OUTPUT_BYTES,
    signal,
  })
  confined.env = { ...confined.env, ...NO_REINSTALL, ...copy.env }
  const result = await runOnShell(shell, means ? confined : unsandboxed(confined))
  if (result.timedOut) throw timedOut(result.timeoutMs < allowedMs ? result.timeoutMs : timeoutMs)
  if (result.aborted) throw new Error('it was stopped')
  return result
}

async function refuseFullDisk(folder: string): Promise<void> {
  const { bavail, bsize } = await statfs(folder)
  if (bavail * bsize < NEARLY_FULL_BYTES) throw new CopyFailed({ kind: 'diskFull' })
}

async function refuseAdded(snapshots: Workspace, start: string): Promise<void> {
  const changes = await snapshots.changes(start, await snapshotOf(snapshots))
  if (!changes) throw new CopyFailed({ kind: 'snapshotGone' })
  for (const { kind, path } of changes.files)
    if (kind === 'added' && !core((core) => core.confineIsProduct(path)))
      throw new CopyFailed({ kind: 'fileAdded', path })
}

async function ended(
  result: ShellResult,
  copy: ReadyCopy,
  { layout }: CopyPlan,
  { means, workspace }: Setting,
): Promise<CopyRun> {
  const output = (result.stdout.text + result.stderr.text).replaceAll(
    copy.confinement.workspace,
    () => workspace,
  )
  const exitCode = result.exitCode ?? 128 + constants.signals[result.signal ?? 'SIGKILL']
  if (exitCode !== 0 && core((core) => core.copyTellsOfFullDisk(output)))
    await refuseFullDisk(copy.confinement.folders.root)
  return {
    kind: 'ended',
    exitCode,
    output,
    lacks: [...layout.lacks.map(shown), ...copy.lacks].sort(),
    stoppedByConfinement: exitCode !== 0 && !!means && core((core) => core.copyLooksStopped(means, output)),
  }
}
