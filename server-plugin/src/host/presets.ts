// Agent presets, each of which holds its own copy of some services.

import type { Scope } from './context.ts'
import type { Agent } from './session.ts'

export interface AgentPresets {
  /** The preset that an agent runs under now. Its session's header may name an earlier one. */
  composedPreset(agentContext: Scope): string | undefined
  serviceFor(agent: Agent, name: string): unknown
}

declare module './context.ts' {
  interface Services {
    agentPresets: AgentPresets
  }
}
