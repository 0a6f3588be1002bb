// The workspace service: snapshots of a folder, compared and copied; commands run confined; and trials' copies.

import type { CopyRun } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { dshHome } from '../host/home.ts'
import type { Agent } from '../host/session.ts'
import { type CopyRequest, runCopied } from './copy/run.ts'
import { eitherHolds } from './nesting.ts'
import { blindWorkspace, realOr, type Workspace, workspaceIn } from './workspace.ts'

export { type ConfinedCommand, confine, runConfined } from './confine.ts'
export { type Confiner, confinerFor } from './confiner.ts'
export type { Location } from './locate.ts'
export { forgetProbes, tempFolders } from './probe.ts'
export { afterRewrites, type RewriteOwner, recoverRewrites } from './rewrite/index.ts'
export { isScratchFile, leadsInto, makeScratch } from './scratch.ts'
export {
  measureForTrials,
  type TrialFiles,
  TrialFolder,
  trialEnv,
  trialFailureOf,
  trialFiles,
} from './trial/index.ts'
export type { CopyRequest, Workspace }

/** One for each real folder, shared by its sessions. It reads and writes nothing until it is used. */
export function workspaceAt(ctx: Context, path: string): Workspace {
  const home = dshHome(ctx)
  if (!home) return blindWorkspace('this DSH does not say where its home is')
  return workspaceIn(home, realOr(path))
}

/** Never rejects. Makes the copy, runs the command in it, and removes the copy. */
export const runInCopy = (ctx: Context, agent: Agent, request: CopyRequest): Promise<CopyRun> =>
  runCopied(ctx, agent, request, (folder) => workspaceAt(ctx, folder))

/** Whether two folders are the same, or one holds the other. */
export function overlap(one: string, other: string): boolean {
  return eitherHolds(realOr(one), realOr(other))
}
