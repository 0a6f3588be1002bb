// What confinement reads from a command's result, and adds to it.

import type { CommandEnd } from '../../generated/core.js'
import { notice } from './messages.ts'
import {
  type Background,
  type Foreground,
  type JobRead,
  jobNotes,
  jobStatus,
  type PostToolDecision,
  type ToolResult,
} from './results.ts'
import type { ToolExecution } from './tools.ts'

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
  return { job: value.job.id, hasEnded: status.kind !== 'running', end, hostDenied: jobNotes(value).denied }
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
  heading: () => string,
): PostToolDecision {
  const [first, ...rest] = decision.content ?? result.content
  // A Code Mode program gets only the value.
  if (exec.agent && (exec.parent !== undefined || decision.kind !== 'accept' || 'value' in decision)) {
    const told = notice(exec.agent.session, note, heading())
    return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), told] }
  }
  return { ...decision, content: [{ type: 'text', text: `${note}\n${first?.text ?? ''}` }, ...rest] }
}
