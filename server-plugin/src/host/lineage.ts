// Whom an agent works for.

import type { Context } from './context.ts'
import type { Agent, Session } from './session.ts'

// A parent can be unloaded while its child still runs, and the child must not forget it.
const parents = new WeakMap<Agent, Agent>()

/** A person's fork names a parent session too, but works for nobody. */
export function isSubagent(session: Session): boolean {
  return session.header.origin === 'subagent'
}

export function parentOf(ctx: Context, agent: Agent): Agent | undefined {
  const { parentSession } = agent.session.header
  if (!parentSession || !isSubagent(agent.session)) return undefined
  const live = ctx.get('agents')?.get(parentSession)
  if (live) parents.set(agent, live)
  return parents.get(agent)
}

/** The agent, then each one that it works for. */
export function lineageOf(ctx: Context, agent: Agent): Agent[] {
  const parent = parentOf(ctx, agent)
  return parent ? [agent, ...lineageOf(ctx, parent)] : [agent]
}

/** The agent at the top of the lineage: the one that the person talks to. */
export function rootOf(ctx: Context, agent: Agent): Agent {
  return lineageOf(ctx, agent).at(-1) ?? agent
}
