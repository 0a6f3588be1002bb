// How a tool call ended, from its structured result. The rendered text may be cut short, and is not read.

import { resolve } from 'node:path'
import type { CallFacts, CallStatus } from '../../generated/core.js'
import type { Context } from './context.ts'
import { textOf } from './messages.ts'
import { persistentShellStatus } from './persistent-shell.ts'
import type { Agent, ContentBlock } from './session.ts'
import { narrowCall, type ToolExecution } from './tools.ts'

export interface ToolResult {
  isError: boolean
  content: readonly ContentBlock[]
  value?: unknown
  error?: { info?: { code?: string } }
}

declare module './context.ts' {
  interface Events {
    'tools/execute'(exec: ToolExecution, next: () => Promise<ToolResult>): Promise<ToolResult>
  }
}

export type Outcome = Pick<CallFacts, 'shell' | 'job' | 'status' | 'refused' | 'output'>

interface Foreground {
  kind: 'foreground'
  cwd?: string
  exitCode: number | null
  timedOut: boolean
  aborted: boolean
  stdout: { text: string }
  stderr: { text: string }
  sandbox?: { denied?: boolean }
}

/** `promoted` is a command that 0.2 moved to the background at its timeout. */
interface Background {
  kind: 'background' | 'promoted'
  cwd?: string
  jobId: string
  output?: string
}

/** Of `job_output` and `job_kill`. */
interface JobRead {
  job: { id: string; status: string; detail?: string }
  text?: string
  outcome?: string
}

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

function jobStatus({ job, outcome }: JobRead): CallStatus {
  if (outcome === 'cancellation-requested') return { kind: 'stopped' }
  if (job.status === 'killed' || job.status === 'failed') return { kind: 'cutShort' }
  if (job.status !== 'completed') return { kind: 'running' }
  const code = /^exit code: (-?\d+)/.exec(job.detail ?? '')?.[1]
  return code === undefined ? { kind: 'unknown' } : { kind: 'exited', code: Number(code) }
}

const PATH_ARGUMENT = new Map([
  ['write', 'file_path'],
  ['edit', 'file_path'],
  ['str_replace_editor', 'path'],
])

/** For one of the host's file tools, the absolute path that it wrote, if it did. Otherwise undefined. */
export function writtenBy(agent: Agent, exec: ToolExecution, result?: ToolResult): string[] | undefined {
  const argument = PATH_ARGUMENT.get(exec.name)
  if (!argument) return undefined
  const path: unknown = Object(result?.value).path ?? Object(exec.arguments)[argument]
  return result?.isError === false && typeof path === 'string'
    ? [resolve(agent.session.header.cwd ?? '', path)]
    : []
}
