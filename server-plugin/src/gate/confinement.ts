// What the gate must know of confinement before it judges a call. Finding out takes time, and judging cannot wait.

import { resolve } from 'node:path'
import type { EarlierRun, GateCall, GateRequest } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { fileOf } from '../host/file-tools.ts'
import type { Agent, Session } from '../host/session.ts'
import type { ToolExecution } from '../host/tools.ts'
import { type Confiner, confinerFor, isScratchFile } from '../workspace/index.ts'

const MAX_EARLIER_RUNS = 32

const confiners = new WeakMap<Agent, Confiner | undefined>()
const scratchWrites = new WeakSet<ToolExecution>()
const earlierRuns = new WeakMap<Session, Map<string, EarlierRun>>()

export async function learnConfiner(ctx: Context, agent: Agent): Promise<Confiner | undefined> {
  const confiner = await confinerFor(ctx, agent)
  confiners.set(agent, confiner)
  return confiner
}

/** For a call in a read-only session. */
export async function learnAbout(ctx: Context, exec: ToolExecution, agent: Agent): Promise<void> {
  if (exec.name === 'bash') await learnConfiner(ctx, agent)
  const [file, temp] = [fileOf(agent, exec), confiners.get(agent)?.folders().temp]
  if (file && temp && (await isScratchFile(temp, file))) scratchWrites.add(exec)
}

export const knownConfiner = (agent: Agent, tool: string): Confiner | undefined =>
  tool === 'bash' ? confiners.get(agent) : undefined

/** The parts of a request that confinement decides. */
export function confinedRequest(
  agent: Agent,
  call: GateCall,
  exec?: ToolExecution,
): Pick<GateRequest, 'call' | 'level' | 'earlier'> {
  const confiner = knownConfiner(agent, call.tool)
  const earlier = earlierRuns.get(agent.session)?.get(call.input?.trim() ?? '')
  if (!confiner)
    return { call: { ...call, writesScratch: Boolean(exec && scratchWrites.has(exec)) }, earlier }
  const { level, means, workspace } = confiner
  const folders = [confiner.folders().temp, ...(means === 'namespaces' ? ['/tmp'] : [])]
  const scratch = { folders, workspace, directory: resolve(workspace, call.workdir ?? '') }
  return { call: { ...call, scratch }, level, earlier }
}

export function rememberRun({ session }: Agent, command: string, end: EarlierRun | undefined): void {
  const runs = earlierRuns.get(session) ?? new Map<string, EarlierRun>()
  earlierRuns.set(session, runs)
  runs.delete(command.trim())
  if (end) runs.set(command.trim(), end)
  for (const oldest of [...runs.keys()].slice(0, -MAX_EARLIER_RUNS)) runs.delete(oldest)
}
