// Why a snapshot could not be taken.

import type { SnapshotFailure } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'

/** A failure that trying again at once would not mend. */
export class Refused extends Error {
  readonly why: SnapshotFailure

  constructor(why: SnapshotFailure) {
    super(why.kind)
    this.why = why
  }
}

export function failureOf(error: unknown): SnapshotFailure {
  if (error instanceof Refused) return error.why
  const message = messageOf(error)
  if (/ENOSPC|EDQUOT|No space left|quota exceeded/.test(message)) return { kind: 'storeFull' }
  try {
    return core((core) => core.workspaceOtherFailure(message))
  } catch {
    return { kind: 'other', message: "Tiller's core failed" }
  }
}
