// Agent presets, each of which holds its own copy of some services.

import type { Context, Scope } from './context.ts'
import type { Agent } from './session.ts'
import { refreshPages } from './settings.ts'

export interface AgentPresets {
  /** The preset that an agent runs under now. Its session's header may name an earlier one. */
  composedPreset(agentContext: Scope): string | undefined
  serviceFor(agent: Agent, name: string): unknown
  list(): Promise<{ id: string }[]>
  /** `path` is the preset's composition file. */
  resolve(id: string): Promise<{ path: string }>
  /** Copies a preset into the user's own folder. Gone in 0.2, where a preset is a patch row. */
  copy?(from: string, id: string, name: string): Promise<void>
}

declare module './context.ts' {
  interface Services {
    agentPresets: AgentPresets
  }
}

/** An open page's picker lists the presets again only when their settings change. */
export function refreshPresetPickers(ctx: Context): void {
  refreshPages(ctx, 'agent-presets')
}
