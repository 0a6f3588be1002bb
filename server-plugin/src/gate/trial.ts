// Runs a trial's commands so that they change only its copy, and load only its code.

import { realpath } from 'node:fs/promises'
import type { GateCall } from '../../generated/core.js'
import { progressOf, refusedResult } from '../host/confined-results.ts'
import type { Context } from '../host/context.ts'
import { fileOf } from '../host/file-tools.ts'
import { rootOf } from '../host/lineage.ts'
import type { ToolResult } from '../host/results.ts'
import type { Agent } from '../host/session.ts'
import {
  distrustBash,
  type Rewrite,
  shellOf,
  withoutEscalation,
  withRewrite,
  writesNothing,
} from '../host/shell.ts'
import type { ToolExecution } from '../host/tools.ts'
import { core } from '../runtime/core.ts'
import {
  type Confiner,
  confine,
  confinerFor,
  leadsInto,
  TrialFolder,
  tempFolders,
  trialEnv,
} from '../workspace/index.ts'
import { directoryOf } from './confinement.ts'

export const BYPASSED =
  "This command ran unconfined, because this session's bash tool bypasses DSH's shell. Tell the user."

/** See `GateCall.staysInCopy`. */
const staying = new WeakMap<ToolExecution, boolean | undefined>()

export const staysInCopy = (exec: ToolExecution): boolean | undefined => staying.get(exec)

const folderOf = (ctx: Context, agent: Agent): string => rootOf(ctx, agent).session.header.cwd ?? ''

export async function learnIfStaysInCopy(ctx: Context, exec: ToolExecution, agent: Agent): Promise<void> {
  const folder = folderOf(ctx, agent)
  const trial = TrialFolder.holding(folder)
  const original = trial?.origin?.top
  const file = fileOf(ctx, agent, exec)
  if (!trial || !original || (!file && exec.name !== 'bash')) return
  const temporary = await tempFolders()
  if (file) {
    const isIn = async (folders: string[]): Promise<boolean> =>
      (await Promise.all(folders.map((one) => leadsInto(one, file)))).includes(true)
    const isScratch = (await isIn(temporary)) && !(await isIn([original, trial.home]))
    return void staying.set(exec, isScratch || (await isIn([await realpath(folder), trial.scratch().temp])))
  }
  const means = (await confinerFor(ctx, agent, folder))?.means
  staying.set(
    exec,
    (means && core((c) => c.confineLevel(means, original, temporary)) !== 'none') || undefined,
  )
}

/** For a command that the gate confines by itself, because the trial is read-only. */
export async function envOfTrial(ctx: Context, agent: Agent): Promise<Record<string, string>> {
  const trial = TrialFolder.holding(folderOf(ctx, agent))
  const origin = trial?.origin
  return trial && origin ? trialEnv(trial, origin) : {}
}

/** `line` is the command as it is to run. */
export async function runInTrial(
  ctx: Context,
  exec: ToolExecution,
  agent: Agent,
  { call, line }: { call: GateCall; line: string },
  next: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const run = (): Promise<ToolResult> => withoutEscalation(exec, next)
  const [shell, folder] = [shellOf(ctx, agent), folderOf(ctx, agent)]
  const trial = TrialFolder.holding(folder)
  if (!shell || !trial) return run()
  const [confiner, env] = await Promise.all([confinerFor(ctx, agent, folder), envOfTrial(ctx, agent)])
  const confined = confiner && (await confineToCopy(confiner, trial, line, directoryOf(agent, call)))
  const rewrite: Rewrite = (request) => {
    const own = { ...request, command: line, env: { ...request.env, ...env } }
    // The person may have made the session's own permission narrower still.
    return confined && !writesNothing(request) ? confined.rewrite(own) : own
  }
  const { result, applied } = await withRewrite(shell, call.input ?? '', rewrite, run)
  // A job may not have read its mount table yet. That goes with the copy.
  if (progressOf(result)?.job === undefined) await confined?.finish()
  if (applied || result.isError) return result
  distrustBash(ctx, agent)
  return refusedResult(BYPASSED)
}

async function confineToCopy(
  { means, workspace }: Confiner,
  trial: TrialFolder,
  line: string,
  directory: string,
): ReturnType<typeof confine> {
  const [folders, standIn] = [trial.scratch(), await trial.standIn()]
  return confine({ means, workspace, connected: true, writes: 'kept', folders, standIn }, line, directory)
}
