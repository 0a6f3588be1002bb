// Background jobs.

import type { Context } from './context.ts'
import type { Agent } from './session.ts'

interface Job {
  id: string
  kind: string
  label: string
  status: string
}

/** 0.1 knows a caller by its agent, and 0.2 by its id. */
type Caller = Agent | string

interface Jobs {
  list(caller: Caller): Job[]
  kill(id: string, caller: Caller, reason: string): unknown
  /** Came with callers by id. */
  readAt?: unknown
}

declare module './context.ts' {
  interface Services {
    jobs: Jobs
  }
}

const callerFor = (jobs: Jobs, agent: Agent): Caller => (jobs.readAt ? agent.id : agent)

/** The agent's shell commands that still run as jobs. */
export function runningCommands(ctx: Context, agent: Agent): Job[] {
  const jobs = ctx.get('jobs')
  const all = jobs?.list(callerFor(jobs, agent)) ?? []
  return all.filter(({ kind, status }) => status === 'running' && (kind === 'bash' || kind === 'pwsh'))
}

export function stopJob(ctx: Context, agent: Agent, id: string): void {
  const jobs = ctx.get('jobs')
  jobs?.kill(id, callerFor(jobs, agent), 'the user stopped it')
}
