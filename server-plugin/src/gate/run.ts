// Runs a read-only session's command as the gate decided, and tells the model what confinement did to it.

import { resolve } from 'node:path'
import type { CommandEnd, Confinement, GateRun } from '../../generated/core.js'
import { progressOf, refusedResult } from '../host/confined-results.ts'
import type { Scope } from '../host/context.ts'
import { isSubagent } from '../host/lineage.ts'
import type { ToolResult } from '../host/results.ts'
import type { Agent, Session } from '../host/session.ts'
import { distrustBash, type Rewrite, withoutEscalation, withRewrite } from '../host/shell.ts'
import { narrowCall, type ToolExecution } from '../host/tools.ts'
import { withFolder } from '../host/working-directory.ts'
import { core } from '../runtime/core.ts'
import { type Confiner, confine } from '../workspace/index.ts'
import { lastWord } from './admit.ts'
import { knownConfiner, rememberRun } from './confinement.ts'
import { judge, prepareToJudge } from './request.ts'
import { watchChanges } from './watch.ts'

/** A confined command whose end has not been seen. */
interface Running {
  command: string
  escalates: boolean
  confinement: Confinement
  finish(): Promise<string[]>
  /** An earlier part of its output showed it. */
  stopped: boolean
}

export interface ConfinedCall {
  /** It has ended, and its result says nothing about the project. */
  stopped: boolean
  /** For the model. */
  note: string | undefined
}

type Next = () => Promise<ToolResult>

const met = new WeakSet<ToolExecution>()
const confinedCalls = new WeakMap<ToolExecution, ConfinedCall>()
/** By job id, until the model has read the job's end. */
const confinedJobs = new WeakMap<Session, Map<string, Running>>()
const toldOfTmp = new WeakSet<Session>()

/** Set once a confined command, or a read of its job, has returned. */
export const confinedCall = (exec: ToolExecution): ConfinedCall | undefined => confinedCalls.get(exec)

export const isConfinedJob = ({ session }: Agent, id: string): boolean =>
  confinedJobs.get(session)?.has(id) ?? false

export async function runAdmitted(scope: Scope, exec: ToolExecution, next: Next): Promise<ToolResult> {
  const { agent, name } = exec
  if (!agent || met.has(exec)) return next()
  met.add(exec)
  if (name.startsWith('job_') && confinedJobs.has(agent.session)) return readJob(exec, agent, await next())
  if ((name !== 'bash' && name !== 'pwsh') || !(await prepareToJudge(scope, exec))) return next()
  // The mode may have changed while the call waited for its turn.
  const refusal = lastWord(scope, exec)
  if (refusal !== undefined) return refusedResult(refusal)
  const request = judge(scope, exec)?.request
  const run = request ? core((c) => c.gateHowToRun(request)) : undefined
  if (!run || run.kind === 'free') return next()
  if (run.kind === 'unconfined') return runUnconfined(scope, exec, agent, run, next)
  const confiner = knownConfiner(agent, name)
  if (!confiner) throw new Error('Tiller could not confine this command, so it did not run')
  return runConfined(scope, exec, agent, { confiner, run }, next)
}

async function runConfined(
  scope: Scope,
  exec: ToolExecution,
  agent: Agent,
  { confiner, run }: { confiner: Confiner; run: GateRun & { kind: 'confined' } },
  next: Next,
): Promise<ToolResult> {
  const { input: command = '', workdir = '', escalates = false } = withFolder(scope, agent, narrowCall(exec))
  const { means, workspace, shell } = confiner
  const confinement = {
    means,
    workspace,
    connected: run.connected,
    writes: run.writes,
    folders: confiner.folders(),
  }
  const directory = resolve(workspace, workdir)
  const { rewrite, finish } = await confine(confinement, command, directory)
  const { result, applied } = await withRewrite(shell, command, rewrite, () => withoutEscalation(exec, next))
  const progress = progressOf(result)
  if (!applied || !progress) {
    await finish()
    if (result.isError) return result
    distrustBash(scope, agent)
    return refusedResult(
      "This command ran unconfined, because this session's bash tool bypasses DSH's shell. Tell the user.",
    )
  }
  const running = { command, escalates, confinement, finish, stopped: false }
  if (progress.job !== undefined) {
    const jobs = confinedJobs.get(agent.session) ?? new Map<string, Running>()
    confinedJobs.set(agent.session, jobs.set(progress.job, running))
  }
  await conclude(exec, agent, running, progress)
  return result
}

async function readJob(exec: ToolExecution, agent: Agent, result: ToolResult): Promise<ToolResult> {
  const [progress, jobs] = [progressOf(result), confinedJobs.get(agent.session)]
  const running = progress?.job === undefined ? undefined : jobs?.get(progress.job)
  if (!progress || !running) return result
  if (progress.hasEnded) jobs?.delete(progress.job ?? '')
  await conclude(exec, agent, running, progress)
  return result
}

async function conclude(
  exec: ToolExecution,
  agent: Agent,
  running: Running,
  { hasEnded, end }: { hasEnded: boolean; end: CommandEnd },
): Promise<void> {
  const { command, confinement, escalates } = running
  const { means, connected, folders } = confinement
  const namesTmp =
    means === 'namespaces' && /(^|[\s"'=>])\/tmp\b/.test(command.replaceAll(confinement.workspace, ''))
  const introduces = namesTmp && !toldOfTmp.has(agent.session) ? folders.temp : undefined
  if (introduces) toldOfTmp.add(agent.session)
  const rewritten = hasEnded ? await running.finish() : []
  const delegated = isSubagent(agent.session)
  const { stopped, note } = core((c) =>
    c.gateAftermath({ means, connected, end, rewritten, introduces, delegated }),
  )
  running.stopped ||= stopped
  rememberRun(agent, command, running.stopped ? 'stopped' : end.failed && !escalates ? 'failed' : undefined)
  confinedCalls.set(exec, { stopped: hasEnded && running.stopped, note: note ?? undefined })
}

async function runUnconfined(
  scope: Scope,
  exec: ToolExecution,
  agent: Agent,
  { watched, mayEscalate }: GateRun & { kind: 'unconfined' },
  next: Next,
): Promise<ToolResult> {
  const command = narrowCall(exec).input ?? ''
  const tell = watched ? await watchChanges(scope, agent) : undefined
  const run = (): Promise<ToolResult> => (mayEscalate ? next() : withoutEscalation(exec, next))
  // It still finds the scratch files that it names.
  const confiner = command.includes('TMPDIR') ? knownConfiner(agent, exec.name) : undefined
  const withScratch: Rewrite = (request) => ({
    ...request,
    env: { ...request.env, TMPDIR: confiner?.folders().temp ?? '' },
  })
  const result = confiner
    ? (await withRewrite(confiner.shell, command, withScratch, run)).result
    : await run()
  const progress = progressOf(result)
  rememberRun(agent, command, progress?.hostDenied ? 'hostDenied' : undefined)
  await tell?.(progress?.job)
  return result
}
