// Runs a read-only session's command as the gate decided, and tells the model what confinement did to it.

import { stat } from 'node:fs/promises'
import type { CommandEnd, ConfinedEnd, GateRun } from '../../generated/core.js'
import { progressOf, refusedResult } from '../host/confined-results.ts'
import type { Scope } from '../host/context.ts'
import { isSubagent } from '../host/lineage.ts'
import type { ToolResult } from '../host/results.ts'
import type { Agent, Session } from '../host/session.ts'
import { distrustBash, type Rewrite, withoutEscalation, withRewrite, writesNothing } from '../host/shell.ts'
import { narrowCall, type ToolExecution } from '../host/tools.ts'
import { withFolder } from '../host/working-directory.ts'
import { core } from '../runtime/core.ts'
import {
  type ConfinedCommand,
  type Confiner,
  confine,
  forgetProbes,
  makeScratch,
} from '../workspace/index.ts'
import { finalRefusal } from './admit.ts'
import { directoryOf, knownConfiner, rememberRun, runKeyOf } from './confinement.ts'
import { judge, prepareToJudge } from './request.ts'
import { BYPASSED, envOfTrial, runInTrial } from './trial.ts'
import { watchChanges } from './watch.ts'

/** A confined command whose end has not been seen. */
interface Running {
  facts: Omit<ConfinedEnd, 'hasEnded' | 'end' | 'discarded' | 'knowsTmp'>
  finish: ConfinedCommand['finish']
}

export interface ConfinedCall {
  /** It has ended, and its result says nothing about the project. */
  stopped: boolean
  /** For the model. */
  note: string | undefined
}

type Next = () => Promise<ToolResult>

const seen = new WeakSet<ToolExecution>()
const confinedCalls = new WeakMap<ToolExecution, ConfinedCall>()
/** By job id, until the model has read the job's end. */
const confinedJobs = new WeakMap<Session, Map<string, Running>>()
/** The run key of each job that was let out of confinement, for as long. */
const unconfinedJobs = new WeakMap<Session, Map<string, string>>()
const toldOfTmp = new WeakSet<Session>()

/** Set once a confined command, or a read of its job, has returned. */
export const confinedCall = (exec: ToolExecution): ConfinedCall | undefined => confinedCalls.get(exec)

export const isConfinedJob = ({ session }: Agent, id: string): boolean =>
  confinedJobs.get(session)?.has(id) ?? false

export async function runAdmitted(scope: Scope, exec: ToolExecution, next: Next): Promise<ToolResult> {
  const { agent, name } = exec
  if (!agent || seen.has(exec)) return next()
  seen.add(exec)
  if (name.startsWith('job_')) return readJob(exec, agent, await next())
  if ((name !== 'bash' && name !== 'pwsh') || !(await prepareToJudge(scope, exec))) return next()
  // The mode may have changed while the call waited for its turn.
  const refusal = finalRefusal(scope, exec)
  if (refusal !== undefined) return refusedResult(refusal)
  const request = judge(scope, exec)?.request
  const run = request ? core((c) => c.gateHowToRun(request)) : undefined
  if (!request || !run || run.kind === 'free') return next()
  if (run.kind === 'inCopy')
    return runInTrial(scope, exec, agent, { call: request.call, line: run.line }, next)
  if (run.kind === 'unconfined') return runUnconfined(scope, exec, agent, run, next)
  const confiner = knownConfiner(agent, name)
  if (!confiner) throw new Error('Tiller could not confine this command, so it did not run')
  return runCallConfined(scope, exec, agent, { confiner, run }, next)
}

async function runCallConfined(
  scope: Scope,
  exec: ToolExecution,
  agent: Agent,
  { confiner, run }: { confiner: Confiner; run: GateRun & { kind: 'confined' } },
  next: Next,
): Promise<ToolResult> {
  const call = withFolder(scope, agent, narrowCall(exec))
  const { input: command = '', escalates = false } = call
  const { means, workspace, shell } = confiner
  const confinement = {
    means,
    workspace,
    connected: run.connected,
    writes: run.writes,
    folders: confiner.folders(),
  }
  const directory = directoryOf(agent, call)
  const [{ rewrite, finish, throughTmp }, { uid }, env] = await Promise.all([
    confine(confinement, command, directory),
    stat(workspace),
    envOfTrial(scope, agent),
  ])
  const facts = {
    command,
    directory,
    confinement,
    escalates,
    throughTmp,
    earlierSign: undefined,
    writesNothing: false,
    foreign: uid !== process.getuid?.(),
    delegated: isSubagent(agent.session),
  }
  const noting: Rewrite = (request) => {
    const confined = rewrite({ ...request, env: { ...request.env, ...env } })
    facts.writesNothing = writesNothing(confined)
    return confined
  }
  const { result, applied } = await withRewrite(shell, command, noting, () => withoutEscalation(exec, next))
  const progress = progressOf(result)
  if (!applied || !progress) {
    await finish()
    if (result.isError) return result
    distrustBash(scope, agent)
    return refusedResult(BYPASSED)
  }
  const running = { facts, finish }
  if (progress.job !== undefined) {
    const jobs = confinedJobs.get(agent.session) ?? new Map<string, Running>()
    confinedJobs.set(agent.session, jobs.set(progress.job, running))
  }
  await conclude(exec, agent, running, progress)
  return result
}

async function readJob(exec: ToolExecution, agent: Agent, result: ToolResult): Promise<ToolResult> {
  const [confined, unconfined] = [confinedJobs.get(agent.session), unconfinedJobs.get(agent.session)]
  const progress = (confined || unconfined) && progressOf(result)
  if (progress?.job === undefined) return result
  const [running, key] = [confined?.get(progress.job), unconfined?.get(progress.job)]
  if (progress.hasEnded) for (const jobs of [confined, unconfined]) jobs?.delete(progress.job)
  if (key !== undefined && progress.hostDenied) rememberRun(agent, key, 'hostDenied')
  if (running) await conclude(exec, agent, running, progress)
  return result
}

async function conclude(
  exec: ToolExecution,
  agent: Agent,
  running: Running,
  { hasEnded, end }: { hasEnded: boolean; end: CommandEnd },
): Promise<void> {
  const discarded = hasEnded ? await running.finish() : []
  const ended = { ...running.facts, hasEnded, end, discarded, knowsTmp: toldOfTmp.has(agent.session) }
  const { stopped, sign, note, knowsTmp, earlier, key } = core((c) => c.gateReportRun(ended))
  running.facts.earlierSign = sign
  if (knowsTmp) toldOfTmp.add(agent.session)
  if (sign === 'notConfined') forgetProbes()
  rememberRun(agent, key, earlier)
  confinedCalls.set(exec, { stopped: hasEnded && stopped, note: note ?? undefined })
}

async function runUnconfined(
  scope: Scope,
  exec: ToolExecution,
  agent: Agent,
  { watched, mayEscalate }: GateRun & { kind: 'unconfined' },
  next: Next,
): Promise<ToolResult> {
  const call = withFolder(scope, agent, narrowCall(exec))
  const command = call.input ?? ''
  const tell = watched ? await watchChanges(scope, agent) : undefined
  const run = (): Promise<ToolResult> => (mayEscalate ? next() : withoutEscalation(exec, next))
  // It still finds the scratch files that it names.
  const confiner = command.includes('TMPDIR') ? knownConfiner(agent, exec.name) : undefined
  if (confiner) await makeScratch(confiner.folders())
  const withScratch: Rewrite = (request) => ({
    ...request,
    env: { ...request.env, TMPDIR: confiner?.folders().temp ?? '' },
  })
  const result = confiner
    ? (await withRewrite(confiner.shell, command, withScratch, run)).result
    : await run()
  const [progress, key] = [progressOf(result), runKeyOf(agent, call)]
  rememberRun(agent, key, progress?.hostDenied ? 'hostDenied' : undefined)
  if (progress?.job !== undefined) {
    const jobs = unconfinedJobs.get(agent.session) ?? new Map<string, string>()
    unconfinedJobs.set(agent.session, jobs.set(progress.job, key))
  }
  await tell?.(progress?.job)
  return result
}
