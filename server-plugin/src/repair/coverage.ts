// Which routes are covered. A pattern can backtrack for years, so each search has a time limit.

import { runInNewContext } from 'node:vm'
import type { ModelMatch, RepairConfig, RepairRoute } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import type { Row } from '../runtime/row.ts'

/** A sound search takes microseconds. */
const TIME_LIMIT_MS = 100
/** How much CPU time the searches that timed out must have used, for the pattern to be at fault. */
const TOO_SLOW_CPU_MS = 50

function cpuMs(): number {
  const { user, system } = process.threadCpuUsage?.() ?? process.cpuUsage()
  return (user + system) / 1000
}

/** The time limit runs on the clock, so a busy machine can end any search. Only CPU time shows a slow pattern. */
function search(pattern: RegExp, model: string): ModelMatch {
  const start = cpuMs()
  do {
    try {
      const isFound = runInNewContext('pattern.test(model)', { pattern, model }, { timeout: TIME_LIMIT_MS })
      return isFound ? 'found' : 'notFound'
    } catch (error) {
      if (Object(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    }
  } while (cpuMs() - start < TOO_SLOW_CPU_MS)
  return 'tooSlow'
}

export const routeKey = ({ provider, model }: RepairRoute): string => `${provider}\n${model}`

/** Each model is searched, and each route judged, once for each config. */
export class Coverage {
  readonly #matches = new Map<string, ModelMatch>()
  readonly #covered = new Map<string, boolean>()

  constructor(private readonly row: Row<RepairConfig>) {
    row.onConfig(row.ctx, () => {
      this.#matches.clear()
      this.#covered.clear()
    })
  }

  match(model: string): ModelMatch {
    const match = this.#matches.get(model) ?? search(new RegExp(this.row.config.modelPattern), model)
    this.#matches.set(model, match)
    return match
  }

  covers(route: RepairRoute): boolean {
    const key = routeKey(route)
    const match = this.match(route.model)
    const covered =
      this.#covered.get(key) ?? core((c) => c.repairCovers(this.row.config, route.provider, match))
    this.#covered.set(key, covered)
    return covered
  }

  get slowModels(): string[] {
    return [...this.#matches].flatMap(([model, match]) => (match === 'tooSlow' ? model : []))
  }
}
