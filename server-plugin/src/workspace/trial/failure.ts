// Why something could not be done for a trial.

import type { TrialFailure } from '../../../generated/core.js'
import { copyFailureOf } from '../copy/failure.ts'
import type { Workspace } from '../workspace.ts'

export class TrialFailed extends Error {
  constructor(readonly why: TrialFailure) {
    super(why.kind)
  }
}

export const trialFailureOf = (error: unknown): TrialFailure =>
  error instanceof TrialFailed ? error.why : { kind: 'copy', why: copyFailureOf(error) }

export async function snapshotOf(workspace: Workspace): Promise<string> {
  const snapshot = await workspace.snapshot()
  if (snapshot.kind === 'failed') throw new TrialFailed({ kind: 'snapshot', why: snapshot.why })
  return snapshot.id
}
