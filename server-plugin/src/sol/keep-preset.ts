// After DSH is upgraded from 0.1, the sessions on Sol's preset need it back.

import type { SolConfig, SolPresetProblem } from '../../generated/core.js'
import { CARRYING, type Carried, carryPresetOver } from '../host/preset-folders.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'

function problemOf(carried: Carried | undefined): SolPresetProblem | undefined {
  if (typeof carried === 'string') return { kind: carried }
  return carried?.lost.length ? { kind: 'editsLost', ...carried } : undefined
}

export function keepSolPreset(row: Row<SolConfig>): void {
  let problems: SolPresetProblem[] = []
  row.report((lang) => problems.map((problem) => core((c) => c.solPresetProblemText(problem, lang))))
  row.uses([...CARRYING], (scope) => {
    const id = core((c) => c.solPresetId())
    void carryPresetOver(scope, id)
      .then(problemOf, (error): SolPresetProblem => ({ kind: 'failed', cause: messageOf(error) }))
      .then((problem) => {
        if (problem) problems = [problem]
      })
  })
}
