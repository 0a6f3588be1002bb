// How a tool call ended, from its structured result where it has one. A status that no result gives is unknown.

import { resolve } from 'node:path'
import type { CallFacts, CallStatus } from '../../generated/core.js'
import type { Context } from './context.ts'
import { textOf } from './messages.ts'
import { persistentShellStatus } from './persistent-shell.ts'
import { type Background, type Foreground, type JobRead, jobStatus, type ToolResult } from './results.ts'
import type { Agent } from './session.ts'
import { narrowCall, type ToolExecution } from './tools.ts'

export type Outcome = Pick<CallFacts, 'shell' | 'job' | 'status' | 'refused' | 'output'>

const SHELLS = new Set(['bash', 'pwsh', 'terminal_send'])
const CUT_OFF = new Set<unknown>(['ABORTED', 'TOOL_TIMEOUT'])

/** Whether the call goes to a shell that lives on between calls. Those answer in plain text. */
export function usesPersistentShell(ctx: Context, { name, agent }: ToolExecution): boolean {
  if (!SHELLS.has(name)) return false
  return (
    name === 'terminal_send' || Object(ctx.get('tools')?.get?.(name, agent)?.output.schema).type === 'string'
  )
}

/** `result` is absent if the call threw, or never began. */
export function outcomeOf(ctx: Context, agent: Agent, exec: ToolExecution, result?: ToolResult): Outcome {
  const { input, workdir } = narrowCall(exec)
  const value: Partial<Foreground | Background> & Partial<JobRead> = Object(result?.value)
  const directory = value.cwd ?? resolve(agent.session.header.cwd ?? '', workdir ?? '')
  const persistent = usesPersistentShell(ctx, exec)
  const shell =
    SHELLS.has(exec.name) && input !== undefined ? { line: input, directory, persistent } : undefined
  const nothing = { shell, job: undefined, refused: false, output: '' }
  if (!result || result.isError) {
    return { ...nothing, status: { kind: CUT_OFF.has(result?.error?.info?.code) ? 'cutShort' : 'notRun' } }
  }
  if (!shell && value.job && exec.name.startsWith('job_')) {
    return { ...nothing, job: value.job.id, status: jobStatus(value as JobRead), output: value.text ?? '' }
  }
  if (!shell) return { ...nothing, status: { kind: 'exited', code: 0 } }
  if (value.kind === 'foreground') return { ...nothing, ...finished(value as Foreground) }
  if (value.kind === 'background' || value.kind === 'promoted') {
    return { ...nothing, job: value.jobId, status: { kind: 'running' }, output: value.output ?? '' }
  }
  const text = typeof result.value === 'string' ? result.value : undefined
  const status: CallStatus =
    text === undefined ? { kind: 'unknown' } : persistentShellStatus(ctx, agent, text)
  return { ...nothing, status, output: text ?? textOf(result.content) }
}

function finished({
  exitCode,
  timedOut,
  aborted,
  stdout,
  stderr,
  sandbox,
}: Foreground): Omit<Outcome, 'shell' | 'job'> {
  return {
    status:
      timedOut || aborted || exitCode === null ? { kind: 'cutShort' } : { kind: 'exited', code: exitCode },
    refused: sandbox?.denied === true,
    output: `${stdout.text}\n${stderr.text}`,
  }
}
