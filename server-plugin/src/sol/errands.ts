// The two things that `/sol` changes outside a session.

import type { Lang, SolErrand, SolErrandOutcome, SolErrandText } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { addPreset } from '../host/presets.ts'
import { clearSettings } from '../host/settings.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'

const PRESET_METADATA = new URL('../../presets/sol/preset.yml', import.meta.url)

/** Sol knows the preset by its id. */
async function addSolPreset(ctx: Context): Promise<SolErrandOutcome> {
  const id = core((c) => c.solPresetId())
  const added = await addPreset(ctx, id, PRESET_METADATA)
  if (added === 'unsupported') return { kind: 'presetUnsupported' }
  return added === 'present' ? { kind: 'presetPresent' } : { kind: 'presetAdded', folder: added.place }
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
  const outcome = await (errand === 'addPreset' ? addSolPreset(ctx) : clearSaved(ctx)).catch(
    (error): SolErrandOutcome => ({ kind: 'failed', cause: messageOf(error) }),
  )
  return core((c) => c.solErrandText(outcome, lang))
}
