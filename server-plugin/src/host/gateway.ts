// The session calls that the browser makes, made in process. The headless profile has no gateway.

import { randomUUID } from 'node:crypto'
import type { Context } from './context.ts'
import type { Agent } from './session.ts'

type Answer = {
  result: { ok: true; value: unknown } | { ok: false; error: { code: string; message: string } }
}

declare module './context.ts' {
  interface Services {
    /** 0.1 */
    apiProxy: { sessions: Record<string, (request: { rpcId: string; payload: object }) => Promise<Answer>> }
    /** 0.2, which takes the bare payload and throws. */
    sessionController: Record<string, (payload: object, signal: AbortSignal) => Promise<unknown>>
  }
}

export function hasGateway(ctx: Context): boolean {
  return Boolean(ctx.get('apiProxy') ?? ctx.get('sessionController'))
}

/** Resolves with the call's value. Rejects with the host's message, and its `code`. */
export async function callGateway<Value>(ctx: Context, method: string, payload: object): Promise<Value> {
  const controller = ctx.get('sessionController')
  if (controller?.[method]) return (await controller[method](payload, new AbortController().signal)) as Value
  const answer = await ctx.get('apiProxy')?.sessions[method]?.({ rpcId: randomUUID(), payload })
  if (!answer) throw new Error(`this DSH profile has no session.${method}`)
  const { result } = answer
  if (result.ok) return result.value as Value
  throw Object.assign(new Error(result.error.message), { code: result.error.code })
}

/** The session's agent, resumed if it was not loaded. A subagent that has finished cannot be. */
export async function loadAgent(ctx: Context, sessionId: string): Promise<Agent | undefined> {
  const agents = ctx.get('agents')
  // Asking for a session's models resumes it, and changes nothing.
  if (!agents?.get(sessionId)) await callGateway(ctx, 'models', { sessionId }).catch(() => {})
  return agents?.get(sessionId)
}
