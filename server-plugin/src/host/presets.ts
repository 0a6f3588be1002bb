// Agent presets, each of which holds its own copy of some services.

import { copyFile, readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context, Scope } from './context.ts'
import { addPresetRow } from './preset-rows.ts'
import type { Agent } from './session.ts'
import { refreshPages } from './settings.ts'

export interface AgentPresets {
  /** The preset that an agent runs under now. Its session's header may name an earlier one. */
  composedPreset?(agentContext: Scope): string | undefined
  serviceFor?(agent: Agent, name: string): unknown
  list(): Promise<{ id: string }[]>
  /** On 0.1, `path` is the preset's composition file. */
  resolve(id: string): Promise<{ path: string }>
  /** 0.1. Copies a preset into the user's own folder. */
  copy?(from: string, id: string): Promise<void>
  /** 0.2. `content` is the preset's plugins, as YAML. */
  readDocument?(id: string): Promise<{ content: string }>
}

declare module './context.ts' {
  interface Services {
    agentPresets: AgentPresets
  }
}

const STANDARD = 'standard'
/** The host loads a new row when it sees the patch change. */
const LOAD_PATIENCE_MS = 20_000

/**
 * Adds a copy of the host's standard preset, named by the YAML file `metadata`, and resolves with where
 * it is. It holds stock rows only, so its sessions still open when Tiller is gone.
 */
export async function addPreset(
  ctx: Context,
  id: string,
  metadata: URL,
): Promise<{ place: string } | 'present' | 'unsupported'> {
  const presets = ctx.get('agentPresets')
  if (!presets) return 'unsupported'
  const isListed = async (): Promise<boolean> => (await presets.list()).some((preset) => preset.id === id)
  if (await isListed()) return 'present'
  if (presets.copy) {
    await presets.copy(STANDARD, id)
    const place = dirname((await presets.resolve(id)).path)
    await copyFile(metadata, join(place, 'preset.yml'))
    // An open page's picker lists the presets again only when their settings change.
    refreshPages(ctx, 'agent-presets')
    return { place }
  }
  const row = await addPresetRow(ctx, { id, like: STANDARD, metadata: await readFile(metadata, 'utf8') })
  if (!row) return 'unsupported'
  if (!row.added) return 'present'
  const deadline = Date.now() + LOAD_PATIENCE_MS
  while (!(await isListed())) {
    if (Date.now() > deadline)
      throw new Error(`the preset is in ${row.path}, but DSH has not loaded it. Restart DSH.`)
    await sleep(100)
  }
  refreshPages(ctx, 'agent-preset-registry')
  return { place: row.path }
}
