// What the gate must know of confinement before it judges a call. Finding out takes time, and judging cannot wait.

import { resolve } from 'node:path'
import type { EarlierRun, GateCall, GateRequest } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { fileOf } from '../host/file-tools.ts'
import type { Agent, Session } from '../host/session.ts'
import type { ToolExecution } from '../host/tools.ts'
import { core } from '../runtime/core.ts'
import { type Confiner, confinerFor, isScratchFile } from '../workspace/index.ts'

const MAX_EARLIER_RUNS = 32

const confiners = new WeakMap<Agent, Confiner | undefined>()
/** For a file tool's call, where commands have a scratch folder. */
const writesScratch = new WeakMap<ToolExecution, boolean>()
const earlierRuns = new WeakMap<Session, Map<string, EarlierRun>>()

export async function learnConfiner(ctx: Context, agent: Agent): Promise<Confiner | undefined> {
  const confiner = await confinerFor(ctx, agent)
  confiners.set(agent, confiner)
  return confiner
}

/** For a call in a read-only session. */
export async function learnAbout(ctx: Context, exec: ToolExecution, agent: Agent): Promise<void> {
  const file = fileOf(ctx, agent, exec)
  const confiner = exec.name === 'bash' || file ? await learnConfiner(ctx, agent) : undefined
  if (file && confiner) writesScratch.set(exec, await isScratchFile(confiner.folders().temp, file))
}

export const knownConfiner = (agent: Agent, tool: string): Confiner | undefined =>
  tool === 'bash' ? confiners.get(agent) : undefined

/** The parts of a request that confinement decides. */
export function confinedRequest(
  agent: Agent,
  call: GateCall,
  exec?: ToolExecution,
): Pick<GateRequest, 'call' | 'level' | 'earlier'> {
  const runs = earlierRuns.get(agent.session)
  const earlier = runs?.size && call.escalates ? runs.get(runKeyOf(agent, call)) : undefined
  const isFileTool = exec !== undefined && writesScratch.has(exec)
  const confiner = isFileTool ? confiners.get(agent) : knownConfiner(agent, call.tool)
  if (!confiner) return { call, earlier }
  const { level, means, workspace } = confiner
  const folders = [confiner.folders().temp, ...(means === 'namespaces' ? ['/tmp'] : [])]
  const scratch = { folders, workspace, directory: directoryOf(agent, call) }
  return isFileTool
    ? { call: { ...call, scratch, writesScratch: writesScratch.get(exec) } }
    : { call: { ...call, scratch }, level, earlier }
}

/** Where a command starts. */
export const directoryOf = (agent: Agent, { tool, workdir }: GateCall): string =>
  resolve(knownConfiner(agent, tool)?.workspace ?? agent.session.header.cwd ?? '', workdir ?? '')

export function runKeyOf(agent: Agent, call: GateCall): string {
  const temp = knownConfiner(agent, call.tool)?.folders().temp
  return core((c) => c.gateRunKey(call.input ?? '', directoryOf(agent, call), temp))
}

export function rememberRun({ session }: Agent, key: string, end: EarlierRun | undefined): void {
  const runs = earlierRuns.get(session) ?? new Map<string, EarlierRun>()
  earlierRuns.set(session, runs)
  runs.delete(key)
  if (end) runs.set(key, end)
  for (const oldest of [...runs.keys()].slice(0, -MAX_EARLIER_RUNS)) runs.delete(oldest)
}
