// The two things that `/sol` changes outside a session.

import { copyFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Lang, SolErrand, SolErrandOutcome, SolErrandText } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { refreshPresetPickers } from '../host/presets.ts'
import { clearSettings } from '../host/settings.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'

const PRESET_METADATA = new URL('../../presets/sol/preset.yml', import.meta.url)

/**
 * The preset is a copy of this host's own standard one, so it holds stock rows only, and its sessions
 * still open when Tiller is gone. Sol knows it by its id.
 */
async function addPreset(ctx: Context): Promise<SolErrandOutcome> {
  const presets = ctx.get('agentPresets')
  if (!presets?.copy) return { kind: 'presetUnsupported' }
  const id = core((c) => c.solPresetId())
  if ((await presets.list()).some((preset) => preset.id === id)) return { kind: 'presetPresent' }
  await presets.copy('standard', id, 'Sol')
  const folder = dirname((await presets.resolve(id)).path)
  await copyFile(PRESET_METADATA, join(folder, 'preset.yml'))
  refreshPresetPickers(ctx)
  return { kind: 'presetAdded', folder }
}

async function clearSaved(ctx: Context): Promise<SolErrandOutcome> {
  const cleared = await clearSettings(
    ctx,
    core((c) => c.rowId('sol')),
  )
  const settings = Object.entries(cleared).map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
  return { kind: 'settingsCleared', settings }
}

export async function runErrand(ctx: Context, errand: SolErrand, lang: Lang): Promise<SolErrandText> {
  const outcome = await (errand === 'addPreset' ? addPreset(ctx) : clearSaved(ctx)).catch(
    (error): SolErrandOutcome => ({ kind: 'failed', cause: messageOf(error) }),
  )
  return core((c) => c.solErrandText(outcome, lang))
}
