// How a failure reaches the person.

import type { Lang } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'

/** A refusal that is already in the person's words. */
export class Refusal extends Error {}

export function fault(error: unknown, lang: Lang): { refused: string } {
  if (error instanceof Refusal) return { refused: error.message }
  try {
    return { refused: core((c) => c.brainstormFault({ failed: messageOf(error) }, lang)) }
  } catch {
    // Nobody waits for some changes, and their rejection would end DSH.
    return { refused: messageOf(error) }
  }
}
