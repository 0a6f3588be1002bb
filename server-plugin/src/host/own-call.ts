// A shell call of Tiller's own. It goes through the host's tool pipeline, so the session's permission, its
// environment and every hook apply as they do to the model's. The loop logs calls, so this one is in no log.

import { randomUUID } from 'node:crypto'
import type { Context } from './context.ts'
import { dropJob } from './jobs.ts'
import { type Outcome, outcomeOf, usesPersistentShell } from './outcomes.ts'
import type { ToolResult } from './results.ts'
import type { Agent } from './session.ts'
import type { ToolExecution } from './tools.ts'

const ID_PREFIX = 'tiller-own-'

export const isOwnCall = ({ callId }: ToolExecution): boolean => callId.startsWith(ID_PREFIX)

/** Gives nothing where the agent has no `bash` tool that starts a fresh shell. */
export async function callShell(
  ctx: Context,
  agent: Agent,
  { command, workdir, timeoutMs }: { command: string; workdir: string; timeoutMs: number },
  signal: AbortSignal,
): Promise<Outcome | undefined> {
  const tools = ctx.get('tools')
  const callId = ID_PREFIX + randomUUID()
  const call = {
    name: 'bash',
    arguments: { command, workdir, description: "Sol's check", timeoutMs },
    callId,
    rootCallId: callId,
    agent,
    // In Code Mode, only a nested call may name a tool.
    parent: Symbol(callId),
    signal,
  }
  // The host adds the rest.
  const exec = call as ToolExecution
  if (!tools?.execute || !tools.get?.(exec.name, agent) || usesPersistentShell(ctx, exec)) return undefined
  const outcome = outcomeOf(ctx, agent, exec, (await tools.execute(exec)) as ToolResult)
  // At its timeout, 0.2 keeps a command as a job.
  if (outcome.job !== undefined) await dropJob(ctx, agent, outcome.job)
  return outcome
}
