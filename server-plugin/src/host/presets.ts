// Agent presets, each of which holds its own copy of some services.

import { copyFile, readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context, Scope } from './context.ts'
import { addPresetRow, type PresetRow } from './preset-rows.ts'
import type { Agent } from './session.ts'
import { refreshPages } from './settings.ts'

export interface AgentPresets {
  /** The preset that an agent runs under now. Its session's header may name an earlier one. */
  composedPreset?(agentContext: Scope): string | undefined
  serviceFor?(agent: Agent, name: string): unknown
  list(): Promise<{ id: string }[]>
  /** On 0.1, `path` is the preset's composition file. On 0.2, `broken` says why it did not load. */
  resolve(id: string): Promise<{ path: string; broken?: string }>
  /** 0.1. Copies a preset into the user's own folder. */
  copy?(from: string, id: string): Promise<void>
  /** 0.2. `content` is the preset's plugins, as YAML. */
  readDocument?(id: string): Promise<{ content: string }>
  /** 0.2. Loads a preset, until the function that it gives is called. */
  register?(preset: { id: string; plugins: object[] }): Promise<() => Promise<void>>
}

declare module './context.ts' {
  interface Services {
    agentPresets: AgentPresets
  }
}

export const STANDARD = 'standard'
/** The host loads a new row when it sees the patch change. */
const LOAD_PATIENCE_MS = 20_000

type Added = { path: string } | 'present' | 'unsupported'

export async function isListed(presets: AgentPresets, id: string): Promise<boolean> {
  return (await presets.list()).some((preset) => preset.id === id)
}

/**
 * Adds a copy of the host's standard preset, named by the YAML file `metadata`, and resolves with where
 * it is. It holds stock rows only, so its sessions still open when Tiller is gone.
 */
export async function addPreset(ctx: Context, id: string, metadata: URL): Promise<Added> {
  const presets = ctx.get('agentPresets')
  if (!presets) return 'unsupported'
  if (await isListed(presets, id)) return 'present'
  if (presets.copy) {
    await presets.copy(STANDARD, id)
    const path = dirname((await presets.resolve(id)).path)
    await copyFile(metadata, join(path, 'preset.yml'))
    // An open page's picker lists the presets again only when their settings change.
    refreshPages(ctx, 'agent-presets')
    return { path }
  }
  return addAsRow(ctx, presets, { id, metadata: await readFile(metadata, 'utf8') })
}

/** 0.2. Resolves once the host has loaded it. */
export async function addAsRow(
  ctx: Context,
  presets: AgentPresets,
  preset: Omit<PresetRow, 'like'>,
): Promise<Added> {
  const row = await addPresetRow(ctx, { ...preset, like: STANDARD })
  if (!row) return 'unsupported'
  if (!row.added) return 'present'
  const deadline = Date.now() + LOAD_PATIENCE_MS
  while (!(await isListed(presets, preset.id))) {
    if (Date.now() > deadline)
      throw new Error(`the preset is in ${row.path}, but DSH has not loaded it. Restart DSH.`)
    await sleep(100)
  }
  refreshPages(ctx, 'agent-preset-registry')
  return { path: row.path }
}
