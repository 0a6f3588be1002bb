// How a tool call ended, from its structured result. The rendered text may be cut short, and is not read.

import { resolve } from 'node:path'
import type { CallFacts, CallStatus, CommandEnd } from '../../generated/core.js'
import type { Context } from './context.ts'
import { notice, textOf } from './messages.ts'
import { persistentShellStatus } from './persistent-shell.ts'
import type { Agent, ContentBlock, Message } from './session.ts'
import { narrowCall, type ToolExecution } from './tools.ts'

export interface ToolResult {
  isError: boolean
  content: readonly ContentBlock[]
  value?: unknown
  error?: { message?: string; info?: { code?: string } }
}

interface PostToolDecision {
  kind: string
  content?: readonly ContentBlock[]
  value?: unknown
  additionalContexts?: readonly Message[]
}

declare module './context.ts' {
  interface Events {
    'tools/execute'(exec: ToolExecution, next: () => Promise<ToolResult>): Promise<ToolResult>
    'tools/post-execute'(
      exec: ToolExecution,
      result: ToolResult,
      next: () => Promise<PostToolDecision>,
    ): Promise<PostToolDecision>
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

export interface Progress {
  /** Set if the command runs, or ran, as a job. */
  job?: string
  hasEnded: boolean
  end: CommandEnd
  hostDenied?: boolean
}

/** How far a command has got, by the result of its call or of a read of its job. */
export function progressOf(result: ToolResult): Progress | undefined {
  const value: Partial<Foreground | Background> & Partial<JobRead> = Object(result.value)
  if (value.kind === 'foreground') {
    const { exitCode, stdout, stderr, sandbox } = value as Foreground
    const end = { failed: exitCode !== 0, stdout: stdout.text, stderr: stderr.text }
    return { hasEnded: true, end, hostDenied: sandbox?.denied === true }
  }
  if (value.kind === 'background' || value.kind === 'promoted') {
    const { jobId, output = '' } = value as Background
    return { job: jobId, hasEnded: false, end: { failed: false, stdout: output, stderr: '' } }
  }
  if (!value.job) return undefined
  const status = jobStatus(value as JobRead)
  const end = { failed: status.kind === 'exited' && status.code !== 0, stdout: value.text ?? '', stderr: '' }
  return { job: value.job.id, hasEnded: status.kind !== 'running', end }
}

/** As the host words a refusal. */
export function refusedResult(message: string): ToolResult {
  return { isError: true, content: [{ type: 'text', text: `Error: ${message}` }], error: { message } }
}

/** Puts `note` above a result's text, since the page reads the exit status from its end. The value is untouched. */
export function withNote(
  exec: ToolExecution,
  result: ToolResult,
  decision: PostToolDecision,
  note: string,
): PostToolDecision {
  const [first, ...rest] = decision.content ?? result.content
  // A Code Mode program gets only the value.
  if (exec.agent && (exec.parent !== undefined || decision.kind !== 'accept' || 'value' in decision)) {
    const told = notice(exec.agent.session, note, 'A command ran confined')
    return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), told] }
  }
  return { ...decision, content: [{ type: 'text', text: `${note}\n${first?.text ?? ''}` }, ...rest] }
}

const PATH_ARGUMENT = new Map([
  ['write', 'file_path'],
  ['edit', 'file_path'],
  ['str_replace_editor', 'path'],
])

/** For one of the host's file tools, the absolute path that it is told to write. */
export function fileOf(agent: Agent, exec: ToolExecution): string | undefined {
  const path: unknown = Object(exec.arguments)[PATH_ARGUMENT.get(exec.name) ?? '']
  // A link before `..` would lead elsewhere than the text says.
  return typeof path === 'string' && !path.includes('..')
    ? resolve(agent.session.header.cwd ?? '', path)
    : undefined
}

/** For one of the host's file tools, the absolute path that it wrote, if it did. Otherwise undefined. */
export function writtenBy(agent: Agent, exec: ToolExecution, result?: ToolResult): string[] | undefined {
  const argument = PATH_ARGUMENT.get(exec.name)
  if (!argument) return undefined
  const path: unknown = Object(result?.value).path ?? Object(exec.arguments)[argument]
  return result?.isError === false && typeof path === 'string'
    ? [resolve(agent.session.header.cwd ?? '', path)]
    : []
}
