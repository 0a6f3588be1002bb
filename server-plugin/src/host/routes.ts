// What Sol needs to know about an agent's model and preset.

import type { SolCapabilities } from '../../generated/core.js'
import type { Context } from './context.ts'
import type { Agent } from './session.ts'

export function presetOf(ctx: Context, agent: Agent): string | undefined {
  return ctx.get('agentPresets')?.composedPreset?.(agent.ctx)
}

/** On late 0.2 the effort is part of the session's selection, and changing it on a request throws. */
export function fixesEffort(agent: Agent): boolean {
  return agent.model !== undefined
}

/** What the route's adapter declares. For a route that none serves, everything is unknown. */
export async function capabilitiesOf(
  ctx: Context,
  { provider, model }: { provider: string; model: string },
): Promise<SolCapabilities> {
  const info = await ctx
    .get('llm')
    ?.resolveModelInfo(provider, model)
    .catch(() => undefined)
  return {
    inputModalities: info?.inputModalities?.slice(),
    efforts: info?.reasoning?.efforts.map(({ id }) => id),
    defaultEffort: info?.reasoning?.defaultEffort,
    contextWindow: info?.context?.contextWindow,
    maxOutputTokens: info?.defaultMaxTokens,
  }
}
