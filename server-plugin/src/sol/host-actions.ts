// What `/sol` reads or changes outside a session.

import type { Lang, SolHostAction, SolHostActionOutcome, SolHostActionText } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { addPreset } from '../host/presets.ts'
import { clearSettings, savedSettings, savesToPatch } from '../host/settings.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'

const PRESET_METADATA = new URL('../../presets/sol/preset.yml', import.meta.url)

/** Sol knows the preset by its id. */
async function addSolPreset(ctx: Context): Promise<SolHostActionOutcome> {
  const id = core((c) => c.solPresetId())
  const added = await addPreset(ctx, id, PRESET_METADATA)
  if (added === 'unsupported') return { kind: 'presetUnsupported' }
  return added === 'present' ? { kind: 'presetPresent' } : { kind: 'presetAdded', folder: added.path }
}

const solRow = (): string => core((c) => c.rowId('sol'))

const listed = (saved: object): string[] =>
  Object.entries(saved).map(([key, value]) => `${key}: ${JSON.stringify(value)}`)

const ACTIONS: Record<SolHostAction, (ctx: Context) => Promise<SolHostActionOutcome>> = {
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

export async function runHostAction(
  ctx: Context,
  action: SolHostAction,
  lang: Lang,
): Promise<SolHostActionText> {
  const outcome = await ACTIONS[action](ctx).catch(
    (error): SolHostActionOutcome => ({ kind: 'failed', cause: messageOf(error) }),
  )
  return core((c) => c.solHostActionText(outcome, lang))
}
