// Making a session that takes after another.

import type { Context, Scope } from './context.ts'
import { callGateway, resumeAgent } from './gateway.ts'
import { type Agent, eventsOf, type Session, type SessionEvent } from './session.ts'
import type { ToolDefinition } from './tools.ts'

interface Workspace {
  sessionIds: readonly string[]
  attachSession(id: string): Promise<void>
}

declare module './context.ts' {
  interface Services {
    workspaceRegistry: {
      list(): Workspace[]
      archivedSessionIds?: readonly string[]
      /** 0.2 */
      unarchiveSession?(id: string): Promise<void>
    }
    sessionTitle: { rename(session: Session, title: string): unknown }
  }
}

declare module './session.ts' {
  interface Session {
    /** What the model can see now. */
    deriveMessages(): Message[]
  }
  interface Agents {
    list(): Agent[]
  }
}

declare module './tools.ts' {
  interface ToolExecution {
    concludeTurn(): void
  }
}

/** Offers a tool to this agent alone, and gives the way to take it back. */
export function registerFor<Value>(agent: Agent, tool: ToolDefinition<Value>): () => unknown {
  return (agent.ctx as Scope<'tools'>).tools.register(tool)
}

/** The host's permission is the last of each of these. Copying them also carries a custom mix. */
const PERMISSION_EVENTS = ['permission/preset', 'sandbox/mode', 'approval/policy']

/** What a session in a folder of its own may change, whatever its parent may. The host names the preset that fits. */
const OWN_FOLDER_ONLY: Record<string, unknown> = {
  'sandbox/mode': { mode: 'workspace-write' },
  'approval/policy': { policy: 'ask' },
}

/** With the same preset, and as yet in no workspace. Unless it gets a `folder`, it has the parent's, and its permission. */
export async function createLike(
  ctx: Context,
  parent: Agent,
  sessionId: string,
  folder?: string,
): Promise<Agent> {
  const agentPreset = ctx.get('agentPresets')?.composedPreset?.(parent.ctx)
  // An agent that the gateway creates outlives this plugin; one from `agents.create` would not.
  await callGateway(ctx, 'create', { sessionId, cwd: folder ?? parent.session.header.cwd, agentPreset })
  const agent = await resumeAgent(ctx, sessionId)
  const last = (session: Session, type: string): unknown =>
    eventsOf(session).findLast((event) => event.type === type)?.data
  for (const type of PERMISSION_EVENTS) {
    const wanted = folder ? OWN_FOLDER_ONLY[type] : last(parent.session, type)
    const differs = JSON.stringify(wanted) !== JSON.stringify(last(agent.session, type))
    if (wanted !== undefined && differs) agent.session.append(type, wanted)
  }
  return agent
}

/** If the parent's workspace was deleted, the session stays ungrouped, as the parent is. */
export async function joinWorkspaceOf(ctx: Context, parent: Agent, agent: Agent): Promise<void> {
  const workspaces = ctx.get('workspaceRegistry')?.list()
  await workspaces?.find(({ sessionIds }) => sessionIds.includes(parent.id))?.attachSession(agent.id)
}

export function archivedSessions(ctx: Context): Set<string> {
  return new Set(ctx.get('workspaceRegistry')?.archivedSessionIds)
}

/** 0.2 drops every message to an archived session. 0.1 runs it, and cannot unarchive. */
export async function unarchive(ctx: Context, agent: Agent): Promise<void> {
  if (archivedSessions(ctx).has(agent.id)) await ctx.get('workspaceRegistry')?.unarchiveSession?.(agent.id)
}

/** The host may cut a title, which must not be taken for the person's renaming. */
let settingTitle = false

export function setTitle(ctx: Context, agent: Agent, title: string): void {
  settingTitle = true
  try {
    ctx.get('sessionTitle')?.rename(agent.session, title)
  } finally {
    settingTitle = false
  }
}

/** The new title, for an event that is being logged because the person renamed the session. */
export function typedTitle({ type, data }: SessionEvent): string | undefined {
  if (type !== 'session/title' || settingTitle) return undefined
  const { title, source } = data as { title: string; source: { kind: string } }
  return source.kind === 'user' ? title : undefined
}
