// Background jobs.

import type { Context } from './context.ts'
import type { Agent } from './session.ts'

interface Job {
  id: string
  kind: string
  label: string
  status: string
  /** The owner's session: `ownerSession` on 0.1. A job without one is listed for everybody. */
  owner?: string
  ownerSession?: string
}

/** 0.1 knows a caller by its agent, and 0.2 by its id. */
type Caller = Agent | string

interface Jobs {
  list(caller: Caller): Job[]
  kill(id: string, caller: Caller, reason: string): unknown
  /** 0.2 */
  wait?(id: string, timeoutMs: number, caller: Caller): Promise<unknown>
  remove?(id: string, caller: Caller): unknown
  /** Came with callers by id. */
  readAt?: unknown
}

declare module './context.ts' {
  interface Services {
    jobs: Jobs
  }
}

const END_WAIT_MS = 30_000

const callerFor = (jobs: Jobs, agent: Agent): Caller => (jobs.readAt ? agent.id : agent)

function running(ctx: Context, agent: Agent): Job[] {
  const jobs = ctx.get('jobs')
  return jobs?.list(callerFor(jobs, agent)).filter(({ status }) => status === 'running') ?? []
}

/** The running shell commands that the agent can see: its own, and those that nobody owns. */
export const runningCommands = (ctx: Context, agent: Agent): Job[] =>
  running(ctx, agent).filter(({ kind }) => kind === 'bash' || kind === 'pwsh')

/** The running jobs of any kind that the agent owns. */
export const ownRunningJobs = (ctx: Context, agent: Agent): Job[] =>
  running(ctx, agent).filter(({ owner, ownerSession }) => (owner ?? ownerSession) === agent.id)

export function stopJob(ctx: Context, agent: Agent, id: string): void {
  const jobs = ctx.get('jobs')
  jobs?.kill(id, callerFor(jobs, agent), 'the user stopped it')
}

/** As `stopJob`, but its end does not wake the agent. */
export function stopJobQuietly(ctx: Context, agent: Agent, id: string): void {
  const jobs = ctx.get('jobs')
  if (!jobs) return
  jobs.wait?.(id, END_WAIT_MS, callerFor(jobs, agent)).catch(() => {})
  stopJob(ctx, agent, id)
}

/** For a job that the model does not know of. The host announces the end of one that nobody waits for. */
export async function dropJob(ctx: Context, agent: Agent, id: string): Promise<void> {
  const jobs = ctx.get('jobs')
  if (!jobs) return
  const caller = callerFor(jobs, agent)
  jobs.kill(id, caller, 'its time was up')
  await jobs.wait?.(id, END_WAIT_MS, caller)
  jobs.remove?.(id, caller)
}
