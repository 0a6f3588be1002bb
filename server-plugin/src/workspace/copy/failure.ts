// Why a run in a copy gave no result.

import type { CopyFailure } from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import { messageOf } from '../../runtime/hub.ts'

export class CopyFailed extends Error {
  readonly why: CopyFailure

  constructor(why: CopyFailure) {
    super(why.kind)
    this.why = why
  }
}

export function copyFailureOf(error: unknown): CopyFailure {
  if (error instanceof CopyFailed) return error.why
  try {
    return core((core) => core.copyFailureOf(messageOf(error)))
  } catch {
    return { kind: 'other', message: "Tiller's core failed" }
  }
}
