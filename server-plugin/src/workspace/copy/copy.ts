// What both kinds of copy are made from, and what they give.

import type { Confinement } from '../../../generated/core.js'
import type { Store } from '../store.ts'
import type { CopyFiles } from './contents.ts'
import type { CopyFolder } from './folder.ts'
import type { Layout } from './layout.ts'

/** These would take a copy's new file times for a reason to install again. */
export const NO_REINSTALL = {
  UV_NO_SYNC: '1',
  npm_config_verify_deps_before_run: 'false',
  pnpm_config_verify_deps_before_run: 'false',
}

export interface CopySource {
  /** With links resolved. */
  workspace: string
  store: Store
  files: CopyFiles
  layout: Layout
  signal: AbortSignal
}

export interface CopyPlan extends CopySource {
  /** The workspace's path as the session has it. */
  named: string
  /** If the workspace is itself a trial's copy, the person's folder. */
  original: string | undefined
  command: string
}

export interface ReadyCopy {
  /** Its `workspace` is where the command sees the copy. */
  confinement: Omit<Confinement, 'means'>
  command: string
  env: Record<string, string>
  /** Beyond those of the layout. */
  lacks: string[]
  /** Once the command has ended: whether it ran at all. Throws if its result cannot be trusted. */
  confirm(): Promise<boolean>
}

/** Gives nothing if this machine cannot make that kind. */
export type CopyMaker = (plan: CopyPlan, folder: CopyFolder) => Promise<ReadyCopy | undefined>

/** As `Promise.all`, but nothing is still writing when it rejects. */
export async function allEnded(work: Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === 'rejected') throw result.reason
}
