// The shapes of a tool call's result.

import type { CallStatus } from '../../generated/core.js'
import type { ContentBlock, Message } from './session.ts'
import type { ToolExecution } from './tools.ts'

export interface ToolResult {
  isError: boolean
  content: readonly ContentBlock[]
  value?: unknown
  error?: { message?: string; info?: { code?: string } }
}

export interface PostToolDecision {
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

interface Stream {
  text: string
  /** Only its end is kept. */
  truncated?: boolean
}

export interface Foreground {
  kind: 'foreground'
  cwd?: string
  exitCode: number | null
  timedOut: boolean
  aborted: boolean
  stdout: Stream
  stderr: Stream
  sandbox?: { denied?: boolean }
}

/** `promoted` is a command that 0.2 moved to the background at its timeout. */
export interface Background {
  kind: 'background' | 'promoted'
  cwd?: string
  jobId: string
  output?: string
}

/** Of `job_output` and `job_kill`. */
export interface JobRead {
  job: { id: string; status: string; detail?: string }
  text?: string
  outcome?: string
}

/** What the host says of a job, in its detail on 0.2 and in lines of its own below the output. */
export function jobNotes({
  job,
  text = '',
}: Partial<JobRead>): Record<'denied' | 'neverRan' | 'lossy', boolean> {
  const lines = text.split('\n')
  const below = lines.slice(lines.findLastIndex((line) => !/^\[(sandbox: |some output was )/.test(line)) + 1)
  const notes = [job?.detail, ...below].join('\n')
  return {
    denied: notes.includes('[sandbox: file access denied'),
    neverRan: notes.includes('[sandbox: the sandbox runner itself failed'),
    lossy: notes.includes('[some output was dropped'),
  }
}

export function jobStatus(read: JobRead): CallStatus {
  const { job, outcome } = read
  if (outcome === 'cancellation-requested') return { kind: 'stopped' }
  if (job.status === 'killed' || job.status === 'failed') return { kind: 'cutShort' }
  if (job.status !== 'completed') return { kind: 'running' }
  if (jobNotes(read).neverRan) return { kind: 'cutShort' }
  const code = /^exit code: (-?\d+)/.exec(job.detail ?? '')?.[1]
  return code === undefined ? { kind: 'unknown' } : { kind: 'exited', code: Number(code) }
}
