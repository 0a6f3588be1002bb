// What `/sol` reads or changes outside a session.

import type { Lang, SolErrand, SolErrandOutcome, SolErrandText } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { addPreset } from '../host/presets.ts'
import { clearSettings, savedSettings, savesToPatch } from '../host/settings.ts'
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

const solRow = (): string => core((c) => c.rowId('sol'))

const listed = (saved: object): string[] =>
  Object.entries(saved).map(([key, value]) => `${key}: ${JSON.stringify(value)}`)

const ERRANDS: Record<SolErrand, (ctx: Context) => Promise<SolErrandOutcome>> = {
  addPreset: addSolPreset,
  listSettings: async (ctx) => ({
    kind: 'settingsListed',
    settings: listed(savedSettings(ctx, solRow())),
    patched: savesToPatch(ctx),
  }),
  clearSettings: async (ctx) => ({
    kind: 'settingsCleared',
    settings: listed(await clearSettings(ctx, solRow())),
  }),
}

export async function runErrand(ctx: Context, errand: SolErrand, lang: Lang): Promise<SolErrandText> {
  const outcome = await ERRANDS[errand](ctx).catch(
    (error): SolErrandOutcome => ({ kind: 'failed', cause: messageOf(error) }),
  )
  return core((c) => c.solErrandText(outcome, lang))
}
