// After DSH is upgraded from 0.1, the sessions on Sol's preset need it back.

import type { Lang, SolConfig } from '../../generated/core.js'
import { CARRYING, carryPresetOver } from '../host/preset-folders.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'

export function keepSolPreset(row: Row<SolConfig>): void {
  let problem: Record<Lang, string> | undefined
  row.report((lang) => (problem ? [problem[lang]] : []))
  row.uses([...CARRYING], (scope) => {
    carryPresetOver(
      scope,
      core((c) => c.solPresetId()),
    ).then(
      (carried) => {
        if (!carried?.lost.length) return
        const [lost, { folder }] = [carried.lost.join(', '), carried]
        problem = {
          en: `The Sol preset was carried over from DSH 0.1 without your edits to ${lost}, which this DSH cannot load. They are still in ${folder}.`,
          zh: `Sol 预设已从 DSH 0.1 迁移，但不含你对 ${lost} 的修改，因为此版本的 DSH 无法加载。这些修改仍保存在 ${folder}。`,
        }
      },
      (error) => {
        problem = {
          en: `The Sol preset could not be carried over from DSH 0.1. Add it again with /sol preset. Cause: ${messageOf(error)}`,
          zh: `无法从 DSH 0.1 迁移 Sol 预设，请用 /sol preset 重新添加。原因：${messageOf(error)}`,
        }
      },
    )
  })
}
