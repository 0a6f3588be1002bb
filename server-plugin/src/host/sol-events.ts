// Narrows a session's log to the events that Sol folds, on the 0.1 and the 0.2 log formats.

import type { SolCall, SolEvent, SolFailure, SolUsage } from '../../generated/core.js'
import type { CommandDone, CommandRun } from './commands.ts'
import { isFromPerson, isOurs, textOf } from './messages.ts'
import { loggedPrompt } from './prompt.ts'
import type { ContentBlock, Message, SessionEvent } from './session.ts'

/** The command whose runs are Sol's records. */
export const RECORD_COMMAND = 'sol-record'

/** What follows `/goal` is the person's request, unless it is one of these. */
const GOAL_CONTROLS = new Set(['', 'clear', 'pause', 'resume', 'edit'])

interface Usage {
  inputTokens?: number
  outputTokens?: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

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
  name: string
  arguments: unknown
}

export interface RequestHeader {
  config: { provider: string; model: string }
  tools?: readonly { name: string }[]
}

/** What outlives one event: a call or a command is logged first, and its outcome later. */
export class SolLog {
  readonly calls = new Map<string, { name: string; arguments: string }>()
  readonly commands = new Map<string, CommandRun>()
  /** In Code Mode the prompt declares the tools, as members of a TypeScript interface. */
  declared: readonly string[] = []
  /** The prompt in force has `section`. */
  guided = false

  constructor(private readonly section: string) {}

  read(event: SessionEvent): SolEvent | undefined {
    const prompt = loggedPrompt(event)
    // Only a header is sure to hold the whole prompt.
    if (prompt?.includes(this.section)) this.guided = true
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

export function failureOf({ code, message }: Partial<SolFailure>): SolFailure {
  return { code: String(code), message: String(message) }
}

function count(value: number | undefined): number {
  return value !== undefined && Number.isFinite(value) && value > 0 ? Math.round(value) : 0
}

function usageOf(usage: Usage = {}): SolUsage {
  return {
    // What is written to the cache was read in full.
    input: count(usage.inputTokens) + count(usage.cacheWriteTokens),
    cached: count(usage.cacheReadTokens),
    output: count(usage.outputTokens),
  }
}

function toolNames({ tools = [] }: RequestHeader, { declared }: SolLog): string[] {
  const names = tools.map(({ name }) => name)
  return names.includes('run_code') ? [...names, ...declared] : names
}

function called(call: SolCall): SolEvent {
  return { kind: 'called', ...call }
}

function toolResult({ message, error }: ToolResult, { calls }: SolLog): SolEvent | undefined {
  const outcome = (message.role === 'tool' ? message : message.content[0]) as ToolOutcome
  const call = calls.get(outcome.toolCallId)
  if (!call) return undefined
  calls.delete(outcome.toolCallId)
  // After a crash the host closes the call for it, and nobody knows how far it got.
  const cutOff = error?.code === 'TOOL_OUTCOME_UNKNOWN'
  return called({
    tool: call.name,
    arguments: call.arguments,
    output: cutOff ? 'tool call aborted' : textOf(outcome.content),
    isError: outcome.isError === true,
    code: error?.code,
    nested: false,
  })
}

function nestedCall(call: NestedCall): SolEvent {
  return called({
    tool: call.name,
    arguments: JSON.stringify(call.arguments ?? {}),
    output: textOf(call.content),
    isError: call.isError === true,
    code: undefined,
    nested: true,
  })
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
    'assistant/message': ({ message, usage }: { message: Message; usage?: Usage }) => ({
      kind: 'reply',
      usage: usageOf(usage),
      callsTools: message.content.some(({ type }) => type === 'tool-call'),
    }),
    'llm/retry': ({ failure }: { failure: SolFailure }) => ({ kind: 'retried', failure: failureOf(failure) }),
    'tool/call': (call: { callId: string; name: string; arguments: string }, { calls }) =>
      void calls.set(call.callId, call),
    'tool/result': toolResult,
    'tool/code-dispatch': nestedCall,
    'tool/ptc-dispatch': nestedCall,
    'approval/decided': () => ({ kind: 'waited' }),
    'compaction/summary': ({ usage }: { usage?: Usage }) => ({ kind: 'compacted', usage: usageOf(usage) }),
    'plan/mode': ({ active }: { active: boolean }) => ({ kind: 'plan', active: active === true }),
    'command/run': (run: CommandRun, { commands }) =>
      run.name === RECORD_COMMAND || run.name === 'goal' ? void commands.set(run.commandId, run) : undefined,
    'command/done': commandDone,
    'gpt56-sol/state': (state: unknown) => ({ kind: 'solKit', json: JSON.stringify(state ?? null) }),
  } satisfies Record<string, Reader>),
)
