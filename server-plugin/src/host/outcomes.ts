// How a tool call ended, from its structured result where it has one. A status that no result gives is unknown.

import { resolve } from 'node:path'
import type { CallFacts } from '../../generated/core.js'
import type { Context } from './context.ts'
import { textOf } from './messages.ts'
import { persistentShellEnd } from './persistent-shell.ts'
import {
  type Background,
  type Foreground,
  type JobRead,
  jobNotes,
  jobStatus,
  type ToolResult,
} from './results.ts'
import type { Agent } from './session.ts'
import { narrowCall, type ToolExecution } from './tools.ts'

export type Outcome = Pick<CallFacts, 'shell' | 'job' | 'status' | 'refused' | 'output' | 'cut'>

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
  const nothing = { shell, job: undefined, refused: false, output: '', cut: { start: false, end: false } }
  if (!result || result.isError) {
    return { ...nothing, status: { kind: CUT_OFF.has(result?.error?.info?.code) ? 'cutShort' : 'notRun' } }
  }
  if (!shell && value.job && exec.name.startsWith('job_')) {
    const read = value as JobRead
    return { ...nothing, ...ofJob(read), job: read.job.id, status: jobStatus(read) }
  }
  if (!shell) return { ...nothing, status: { kind: 'exited', code: 0 } }
  if (value.kind === 'foreground') return { ...nothing, ...finished(value as Foreground) }
  if (value.kind === 'background' || value.kind === 'promoted') {
    return { ...nothing, ...ofJob({ text: value.output }), job: value.jobId, status: { kind: 'running' } }
  }
  if (typeof result.value !== 'string')
    return { ...nothing, status: { kind: 'unknown' }, output: textOf(result.content) }
  return { ...nothing, ...persistentShellEnd(ctx, agent, exec, result.value), output: result.value }
}

function ofJob(read: Partial<JobRead>): Pick<Outcome, 'refused' | 'output' | 'cut'> {
  const { denied, lossy } = jobNotes(read)
  return { refused: denied, output: read.text ?? '', cut: { start: lossy, end: false } }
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
    cut: { start: stdout.truncated === true || stderr.truncated === true, end: false },
  }
}
