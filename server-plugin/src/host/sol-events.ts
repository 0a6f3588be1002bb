// Narrows a session's log to the events that Sol folds, on the 0.1 and the 0.2 log formats.

import type { SolCall, SolEvent, SolFailure } from '../../generated/core.js'
import type { CommandDone, CommandRun } from './commands.ts'
import { isFromPerson, isOurs, isRepeatReminder, textOf } from './messages.ts'
import { loggedPrompt } from './prompt.ts'
import type { ContentBlock, Message, Session, SessionEvent } from './session.ts'
import { count, type LoggedReply, type LoggedSummary, Spending } from './spending.ts'

/** The command whose runs are Sol's records. */
export const RECORD_COMMAND = 'sol-record'

/** What follows `/goal` is the person's request, unless it is one of these. */
const GOAL_CONTROLS = new Set(['', 'clear', 'pause', 'resume', 'edit'])

interface ToolOutcome {
  toolCallId: string
  content: readonly ContentBlock[]
  isError?: boolean
}

interface ToolResult {
  message: { role: string; content: readonly unknown[] }
  error?: { code?: string }
}

interface NestedCall extends Omit<ToolOutcome, 'toolCallId'> {
  subCallId: string
  name: string
  arguments: unknown
  error?: { code?: string }
}

export interface RequestHeader {
  config: { provider: string; model: string }
  tools?: readonly { name: string }[]
}

/** What outlives one event: a call or a command is logged first, and its outcome later. */
export class SolLog {
  readonly calls = new Map<string, { name: string; arguments: string }>()
  readonly commands = new Map<string, CommandRun>()
  /** The call that each open approval is about. */
  readonly approvals = new Map<string, string>()
  readonly unapproved = new Set<string>()
  readonly approved = new Set<string>()
  /** In Code Mode the prompt declares the tools, as members of a TypeScript interface. */
  declared: readonly string[] = []
  /** The prompt in force holds `heading`. */
  guided = false

  readonly spending = new Spending()

  constructor(
    private readonly heading: string,
    private readonly session: Session,
  ) {}

  read(event: SessionEvent): SolEvent[] {
    const usage = this.spending.ofDiscarded(event, this.session)
    const narrowed = this.narrow(event)
    this.spending.see(event)
    return [usage && { kind: 'discarded' as const, usage }, narrowed].filter((it) => it !== undefined)
  }

  private narrow(event: SessionEvent): SolEvent | undefined {
    const prompt = loggedPrompt(event)
    // Only a header is sure to hold the whole prompt.
    if (prompt?.includes(this.heading)) this.guided = true
    else if (prompt !== undefined && event.type === 'request/header') this.guided = false
    const members = prompt?.split('interface ToolOutputMap {')[1]
    if (members) this.declared = members.match(/(?<=^ {2}"?)[\w-]+(?="?: )/gm) ?? []
    // Pruning and compaction log what is already there a second time.
    if (event.surfaceOp !== undefined && event.surfaceOp !== 'append') return undefined
    return READERS.get(event.type)?.(event.data as never, this)
  }
}

export function concernsSol(event: SessionEvent): boolean {
  return READERS.has(event.type)
}

export function isToolOutcome({ type }: SessionEvent): boolean {
  return type === 'tool/result' || type === 'tool/code-dispatch' || type === 'tool/ptc-dispatch'
}

/** What Sol is told in place of an event that it could not fold. */
export function standInFor(event: SessionEvent): SolEvent[] {
  if (isToolOutcome(event)) return [{ kind: 'missedCall' }]
  return event.type === 'user/message' && isFromPerson(event.data as Message)
    ? [{ kind: 'missedMessage' }]
    : []
}

export function failureOf({ code, message }: Partial<SolFailure>): SolFailure {
  return { code: String(code), message: String(message) }
}

function toolNames({ tools = [] }: RequestHeader, { declared }: SolLog): string[] {
  const names = tools.map(({ name }) => name)
  return names.includes('run_code') ? [...names, ...declared] : names
}

function called(call: Omit<SolCall, 'refused' | 'approved'>, { approved, unapproved }: SolLog): SolEvent {
  const refused = unapproved.delete(call.id) || call.code === 'FS_SANDBOX_DENIED'
  return { kind: 'called', ...call, refused, approved: approved.delete(call.id) }
}

function toolResult({ message, error }: ToolResult, log: SolLog): SolEvent | undefined {
  const {
    toolCallId: id,
    content,
    isError,
  } = (message.role === 'tool' ? message : message.content[0]) as ToolOutcome
  const call = log.calls.get(id)
  if (!call) return undefined
  log.calls.delete(id)
  const outcome = { output: textOf(content), isError: isError === true, code: error?.code }
  return called({ id, tool: call.name, arguments: call.arguments, ...outcome, nested: false }, log)
}

function nestedCall(call: NestedCall, log: SolLog): SolEvent {
  const outcome = { output: textOf(call.content), isError: call.isError === true, code: call.error?.code }
  const written = JSON.stringify(call.arguments ?? {})
  return called({ id: call.subCallId, tool: call.name, arguments: written, ...outcome, nested: true }, log)
}

function approvalDecided({ id, outcome }: { id: string; outcome: string }, log: SolLog): SolEvent {
  const callId = log.approvals.get(id)
  log.approvals.delete(id)
  if (callId && outcome === 'allowed-once') log.approved.add(callId)
  // One that is cancelled was withdrawn, as when the person stops the turn.
  if (callId && outcome !== 'allowed-once' && outcome !== 'cancelled') log.unapproved.add(callId)
  return { kind: 'waited' }
}

function commandDone({ commandId, kind }: CommandDone, { commands }: SolLog): SolEvent | undefined {
  const run = commands.get(commandId)
  commands.delete(commandId)
  if (!run || kind !== 'success') return undefined
  const args = run.args?.trim() ?? ''
  if (run.name === RECORD_COMMAND) return { kind: 'record', json: args }
  return GOAL_CONTROLS.has(args.toLowerCase()) ? undefined : { kind: 'message', text: args }
}

type Reader = (data: never, log: SolLog) => SolEvent | undefined

const READERS = new Map<string, Reader>(
  Object.entries({
    'turn/start': () => ({ kind: 'turnStarted' }),
    'turn/end': ({ reason }: { reason: { kind: string; error?: SolFailure } }, { calls }) => {
      calls.clear()
      const failure = reason.error && failureOf(reason.error)
      return { kind: 'turnEnded', completed: reason.kind === 'completed', failure }
    },
    'step/end': () => ({ kind: 'stepEnded' }),
    'user/message': (message: Message) => {
      if (isFromPerson(message)) return { kind: 'message', text: textOf(message.content) }
      if (isRepeatReminder(message)) return { kind: 'reminded' }
      return isOurs(message) ? { kind: 'notice', text: textOf(message.content).slice(0, 80) } : undefined
    },
    'system/message': () => undefined,
    'request/header': ({ header }: { header: RequestHeader }, log) => ({
      kind: 'route',
      provider: header.config.provider,
      model: header.config.model,
      tools: toolNames(header, log),
      guided: log.guided,
    }),
    'request/context': ({ contextWindow }: { contextWindow?: number }) => ({
      kind: 'window',
      tokens: count(contextWindow) || undefined,
    }),
    'assistant/message': (reply: LoggedReply, { spending }) => ({
      kind: 'reply',
      usage: spending.ofReply(reply),
      callsTools: reply.message.content.some(({ type }) => type === 'tool-call'),
    }),
    'assistant/attempt': () => undefined,
    'llm/retry': ({ failure }: { failure: SolFailure }) => ({ kind: 'retried', failure: failureOf(failure) }),
    'tool/call': (call: { callId: string; name: string; arguments: string }, { calls }) =>
      void calls.set(call.callId, call),
    'tool/result': toolResult,
    'tool/code-dispatch': nestedCall,
    'tool/ptc-dispatch': nestedCall,
    'approval/asked': ({ id, callId }: { id: string; callId?: string }, { approvals }) =>
      void (callId && approvals.set(id, callId)),
    'approval/decided': approvalDecided,
    'compaction/summary': (summary: LoggedSummary, { spending }) => ({
      kind: 'compacted',
      usage: spending.ofSummary(summary),
    }),
    'plan/mode': ({ active }: { active: boolean }) => ({ kind: 'plan', active: active === true }),
    'command/run': (run: CommandRun, { commands }) =>
      run.name === RECORD_COMMAND || run.name === 'goal' ? void commands.set(run.commandId, run) : undefined,
    'command/done': commandDone,
  } satisfies Record<string, Reader>),
)
