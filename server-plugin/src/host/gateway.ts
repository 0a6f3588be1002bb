// The session calls that the browser makes, made in process. The headless profile has no gateway.

import { randomUUID } from 'node:crypto'
import type { Context } from './context.ts'
import type { Agent } from './session.ts'

/** `models` is 0.1's alone. */
type Method = 'create' | 'selectModel' | 'models'

type Answer = {
  result: { ok: true; value: unknown } | { ok: false; error: { code: string; message: string } }
}

declare module './context.ts' {
  interface Services {
    /** 0.1 */
    apiProxy: { sessions: Record<string, (request: { rpcId: string; payload: object }) => Promise<Answer>> }
    /** 0.2, which takes the bare payload and throws. */
    sessionController: Partial<Record<Method, (payload: object, signal: AbortSignal) => Promise<unknown>>> & {
      resolveAgent(id: string): Promise<{ agent: Agent } | { error: Error }>
    }
  }
}

export function hasGateway(ctx: Context): boolean {
  return Boolean(ctx.get('apiProxy') ?? ctx.get('sessionController'))
}

/** Resolves with the call's value. Rejects with the host's message, and its `code`. */
export async function callGateway<Value>(ctx: Context, method: Method, payload: object): Promise<Value> {
  const controller = ctx.get('sessionController')
  if (controller?.[method]) return (await controller[method](payload, new AbortController().signal)) as Value
  const answer = await ctx.get('apiProxy')?.sessions[method]?.({ rpcId: randomUUID(), payload })
  if (!answer) throw new Error(`this DSH profile has no session.${method}`)
  const { result } = answer
  if (result.ok) return result.value as Value
  throw Object.assign(new Error(result.error.message), { code: result.error.code })
}

/** The session's agent, loaded as the browser would load it. Rejects with the host's reason. */
export async function resumeAgent(ctx: Context, sessionId: string): Promise<Agent> {
  const agents = ctx.get('agents')
  if (!agents?.get(sessionId)) {
    const resolved = await ctx.get('sessionController')?.resolveAgent(sessionId)
    // Asking 0.1 for a session's models resumes it, and changes nothing.
    if (!resolved) await callGateway(ctx, 'models', { sessionId })
    else if ('error' in resolved) throw resolved.error
  }
  const agent = agents?.get(sessionId)
  if (!agent) throw new Error(`session "${sessionId}" closed as it was loading`)
  return agent
}

/** As `resumeAgent`, but nothing for a session that cannot be loaded, such as a subagent that has finished. */
export function loadAgent(ctx: Context, sessionId: string): Promise<Agent | undefined> {
  return resumeAgent(ctx, sessionId).catch(() => undefined)
}
