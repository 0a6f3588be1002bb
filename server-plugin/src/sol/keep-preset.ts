// After DSH is upgraded from 0.1, the sessions on Sol's preset need it back.

import type { Lang, SolConfig } from '../../generated/core.js'
import { CARRYING, carryPresetOver } from '../host/preset-folders.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'

const NOT_CARRIED = {
  present: {
    en: "The Sol preset was not carried over from DSH 0.1: the profile's patch already has the row tiller-preset-sol, which has not loaded. Enable that row, or delete it and restart DSH.",
    zh: 'Sol 预设未从 DSH 0.1 迁移：配置补丁中已有 tiller-preset-sol 行，但它没有加载。请启用该行，或删除该行后重启 DSH。',
  },
  unsupported: {
    en: 'The Sol preset was not carried over from DSH 0.1: it is made from the standard preset, which this profile has no row for. Restore that row and restart DSH.',
    zh: 'Sol 预设未从 DSH 0.1 迁移：它基于 standard 预设，而当前配置中没有该预设的行。请恢复该行后重启 DSH。',
  },
}

export function keepSolPreset(row: Row<SolConfig>): void {
  let problem: Record<Lang, string> | undefined
  row.report((lang) => (problem ? [problem[lang]] : []))
  row.uses([...CARRYING], (scope) => {
    carryPresetOver(
      scope,
      core((c) => c.solPresetId()),
    ).then(
      (carried) => {
        if (typeof carried === 'string') problem = NOT_CARRIED[carried]
        if (typeof carried === 'string' || !carried?.lost.length) return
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
