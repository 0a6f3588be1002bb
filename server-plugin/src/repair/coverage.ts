// Which routes are covered. A pattern can backtrack for years, so each search has a time limit.

import { runInNewContext } from 'node:vm'
import type { ModelMatch, RepairConfig, RepairRoute } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import type { Row } from '../runtime/row.ts'

/** A sound search takes microseconds. It gets a second try, since a busy machine can stall any one. */
const TIME_LIMITS_MS = [50, 150]

function search(pattern: RegExp, model: string): ModelMatch {
  for (const timeout of TIME_LIMITS_MS) {
    try {
      return runInNewContext('pattern.test(model)', { pattern, model }, { timeout }) ? 'found' : 'notFound'
    } catch (error) {
      if (Object(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    }
  }
  return 'tooSlow'
}

export class Coverage {
  /** Each model is searched once for each config. */
  readonly #matches = new Map<string, ModelMatch>()

  constructor(private readonly row: Row<RepairConfig>) {
    row.onConfig(row.ctx, () => this.#matches.clear())
  }

  match(model: string): ModelMatch {
    const match = this.#matches.get(model) ?? search(new RegExp(this.row.config.modelPattern), model)
    this.#matches.set(model, match)
    return match
  }

  covers({ provider, model }: RepairRoute): boolean {
    const match = this.match(model)
    return core((c) => c.repairCovers(this.row.config, provider, match))
  }

  get slowModels(): string[] {
    return [...this.#matches].flatMap(([model, match]) => (match === 'tooSlow' ? model : []))
  }
}
