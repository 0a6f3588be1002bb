// Tiller's rows in the Chat tab. 0.2 folds whatever a turn did and draws no notice, so Tiller makes its
// rows from the log itself, and places them beside the fold.

import { createElement, Fragment, type ReactElement } from 'react'
import { type Scope, using } from './context.ts'
import { fillSlot } from './slots.ts'

interface LogEvent<Data = unknown> {
  type: string
  seq: number
  surfaceOp?: unknown
  data: Data
}

interface Match {
  id: string
  role: 'start' | 'update'
  /** 0.2: the host makes no row of its own from this event. */
  exclusive?: boolean
}

/** The events that one row was made from. */
interface RowEvents {
  key: string
  id: string
  start?: { event: LogEvent; location: unknown }
  matches: readonly { event: LogEvent }[]
}

interface Definitions {
  register(definition: {
    kind: string
    target: 'chat'
    match(event: LogEvent): Match | null
    start(): object
    update(): object
    buildViewNode(events: RowEvents): object | null
  }): () => void
}

declare module './context.ts' {
  interface Services {
    /** 0.1 */
    conversationEvents: Definitions
    /** 0.2 */
    uiConversation: { events: Definitions }
  }
}

interface RowSource {
  id: string
  /** Chooses what draws the row. */
  kind: string
  /** Sees a log's events in order. */
  match(event: LogEvent): Match | null
  /** Nothing, for no row. Once there is a row, there must always be one. */
  data(first: LogEvent, latest: LogEvent): object | undefined
}

/** After the host's own row for the same event, and before its turn's footer, whose offset is 0.1. */
const JUST_AFTER = 0.01

function define(scope: Scope, definitions: Definitions, { id, kind, match, data }: RowSource): void {
  const buildViewNode = ({ key, id, start, matches }: RowEvents): object | null => {
    const shown = start && data(start.event, (matches.at(-1) ?? start).event)
    if (!start || !shown) return null
    const place = { anchorSeq: start.event.seq + JUST_AFTER, location: start.location, groupTree: 'turn' }
    return { key, id, kind, target: 'chat', visibility: 'visible', data: shown, ...place }
  }
  const noState = (): object => ({})
  scope.effect(() =>
    definitions.register({ kind: id, target: 'chat', match, start: noState, update: noState, buildViewNode }),
  )
}

/** 0.2 folds a turn, and 0.1 does not. */
type Host = 'folding' | 'flat'

function addRows<Data extends object>(
  scope: Scope<'slots'>,
  source: Omit<RowSource, 'id'> & { data(first: LogEvent): Data | undefined; only?: Host },
  draw: (data: Data) => ReactElement | null,
): void {
  const rows = { id: source.kind, ...source }
  if (source.only !== 'flat')
    using(scope, ['uiConversation'], (inner) => define(inner, inner.uiConversation.events, rows))
  if (source.only !== 'folding')
    using(scope, ['conversationEvents'], (inner) => define(inner, inner.conversationEvents, rows))
  const seat = { name: 'conversation.chat.node', key: source.kind }
  fillSlot(scope, seat, ({ node }: { node: { data: Data } }) => draw(node.data))
}

export interface CommandRow {
  name: string
  args: string
  /** Empty while it runs. */
  outcome: string
  failed: boolean
}

interface CommandNode {
  name: string
  args: string | null
  outcome: { kind: string; text?: string } | null
  isOurs?: boolean
}

interface CommandRun {
  commandId: string
  name: string
  args?: string
}

function commandRow({ name, args, outcome }: CommandNode): CommandRow {
  return { name, args: args ?? '', outcome: outcome?.text ?? '', failed: outcome?.kind === 'error' }
}

/** Replaces the rows of these commands. `draw` gets nothing for a row that must take no room. */
export function drawCommands(
  scope: Scope<'slots'>,
  names: string[],
  isShown: (row: CommandRow) => boolean,
  draw: (row: CommandRow | undefined) => ReactElement,
): void {
  let replaced = false
  function Command({ node }: { node: CommandNode }): ReactElement {
    // A host that ignores `exclusive` still makes its own row.
    const row = replaced && !node.isOurs ? undefined : commandRow(node)
    return draw(row && isShown(row) ? row : undefined)
  }
  for (const key of names) fillSlot(scope, { name: 'conversation.chat.commandview', key }, Command)

  // A command's end does not name it.
  const begun = new Set<string>()
  const match = ({ type, data }: LogEvent): Match | null => {
    if (type !== 'command/run' && type !== 'command/done') return null
    const { commandId: id, name } = data as CommandRun
    if (type === 'command/run' && names.includes(name)) begun.add(id)
    return begun.has(id) ? { id, role: type === 'command/run' ? 'start' : 'update', exclusive: true } : null
  }
  const data = (run: LogEvent, latest: LogEvent): CommandNode | undefined => {
    const { args = null, ...command } = run.data as CommandRun
    const outcome = latest === run ? null : (latest.data as CommandNode['outcome'])
    const node = { ...command, kind: 'command', seq: run.seq, args, outcome, isOurs: true }
    return isShown(commandRow(node)) ? node : undefined
  }
  using(scope, ['uiConversation'], (inner) => {
    // Of the host's own kind, so that a session with only commands in it still counts as blank.
    define(inner, inner.uiConversation.events, { id: `tiller-/${names[0]}`, kind: 'command', match, data })
    replaced = true
  })
}

interface Message {
  source: { kind: string; plugin?: string; summary?: string; callId?: string }
  content: Block[]
  isError?: boolean
}

/** On 0.1 a tool's result is one block that holds the others. */
interface Block {
  text?: string
  isError?: boolean
  content?: Block[]
}

function textIn(blocks: Block[] = []): string {
  return blocks.map(({ text, content }) => text ?? textIn(content)).join('\n')
}

export interface NoticeRow {
  /** For the person. */
  summary: string
  /** For the model. */
  text: string
}

function noticeIn({ source, content }: Message): NoticeRow | undefined {
  const isOurs = source.kind === 'plugin:dsh-tiller' || source.plugin === 'dsh-tiller'
  if (!isOurs || typeof source.summary !== 'string') return undefined
  return { summary: source.summary, text: textIn(content) }
}

/** Draws each message that Tiller added to the conversation. */
export function drawNotices(scope: Scope<'slots'>, draw: (row: NoticeRow) => ReactElement): void {
  const match = ({ type, seq, surfaceOp, data }: LogEvent): Match | null =>
    type === 'user/message' && surfaceOp === 'append' && noticeIn(data as Message)
      ? { id: String(seq), role: 'start', exclusive: true }
      : null
  addRows(
    scope,
    { kind: 'tiller-notice', match, data: ({ data }: LogEvent) => noticeIn(data as Message) },
    draw,
  )
}

/** Marks where Tiller queued a turn that does nothing, so that a style can hide the time that it took. */
export function markEmptyTurns(scope: Scope<'slots'>): void {
  const isMarker = (message: Message): boolean => noticeIn(message)?.text === 'Brainstorm'
  const match = ({ type, seq, data }: LogEvent): Match | null =>
    type === 'agent/inbox/spliced' && (data as { inserted?: Message[] }).inserted?.some(isMarker)
      ? { id: String(seq), role: 'start' }
      : null
  addRows(scope, { kind: 'tiller-empty-turn', match, data: () => ({}) }, () => null)
}

interface TurnEnd {
  turn: number
  reason: { error?: { code: string; message: string } }
}

/** A plugin can end a turn with a reason only by failing it. This draws such an end in place of the failure. */
export function drawStops(
  scope: Scope<'slots'>,
  isStop: (message: string) => boolean,
  draw: (message: string) => ReactElement,
): void {
  const data = ({ type, data }: LogEvent): { turn: number; message: string } | undefined => {
    if (type !== 'turn/end') return undefined
    const { turn, reason } = data as TurnEnd
    const message = String(reason.error?.message)
    return isStop(message) ? { turn: Number(turn), message } : undefined
  }
  const match = (event: LogEvent): Match | null =>
    data(event) ? { id: String(event.seq), role: 'start' } : null
  addRows(scope, { kind: 'tiller-stop', match, data }, ({ turn, message }) => {
    // 0.2 heads such a turn with "Failed", and never folds it. Only its number ties that heading to this row.
    const row = (kind: string): string => `[data-chat-flow-kind="${kind}"][data-chat-turn="${turn}"]`
    const style = `${row('turn-process')}:has(button:disabled):has(~ ${row('tiller-stop')}) { display: none }`
    return createElement(Fragment, null, draw(message), createElement('style', null, style))
  })
}

/** Draws why a turn failed where 0.1 hides that, which is in any turn with a retry. */
export function drawHiddenFailures(
  scope: Scope<'slots'>,
  isStop: (message: string) => boolean,
  draw: (message: string) => ReactElement,
): void {
  let retried: number | undefined
  const failures = new WeakMap<LogEvent, { message: string }>()
  const match = (event: LogEvent): Match | null => {
    if (event.type === 'llm/retry') retried = (event.data as TurnEnd).turn
    if (event.type !== 'turn/end') return null
    const { turn, reason } = event.data as TurnEnd
    // The host never shows that one's words, which may hold a key.
    const message = reason.error?.code === 'AUTH' ? 'AUTH' : reason.error?.message
    if (message && turn === retried && !isStop(message)) failures.set(event, { message })
    retried = undefined
    return failures.has(event) ? { id: String(event.seq), role: 'start' } : null
  }
  const data = (event: LogEvent): { message: string } | undefined => failures.get(event)
  addRows(scope, { kind: 'tiller-failure', only: 'flat', match, data }, ({ message }) => draw(message))
}

/** Empty while they are still arriving, or if the model wrote them badly. */
type ToolArgs = Record<string, unknown>

interface ToolBlock {
  argsRaw?: string
  call?: { argsRaw: string } | null
  content?: Block[]
  isError?: boolean
}

function parsed(args: unknown): ToolArgs {
  try {
    return Object(typeof args === 'string' ? JSON.parse(args) : args)
  } catch {
    return {}
  }
}

/** Replaces the row of one tool, which would show its arguments as JSON. 0.2 keeps it in the turn's fold. */
export function drawTool(
  scope: Scope<'slots'>,
  name: string,
  draw: (args: ToolArgs, failure: string | undefined) => ReactElement,
): void {
  function Tool({ block }: { block: ToolBlock }): ReactElement {
    const failure = block.isError ? textIn(block.content) : undefined
    return draw(parsed(block.argsRaw ?? block.call?.argsRaw), failure)
  }
  fillSlot(scope, { name: 'tool.call.toolview', key: name }, Tool)
}

interface ToolEvent {
  callId: string
  name: string
  arguments: unknown
  isError?: boolean
  content?: Block[]
  message: Message
}

interface FinishedCall {
  name: string
  args: unknown
  failure: string | undefined
}

/** Gives a function that is shown a log's events in order, and answers for each that ends a call. */
function followCalls(): (event: LogEvent) => FinishedCall | undefined {
  // A result names only its call's id.
  const waiting = new Map<string, ToolEvent>()
  const finished = (
    { name, arguments: args }: ToolEvent,
    failed = false,
    content?: Block[],
  ): FinishedCall => ({
    name,
    args,
    failure: failed ? textIn(content) : undefined,
  })
  return ({ type, surfaceOp, data }) => {
    const event = data as ToolEvent
    if (type === 'tool/call') waiting.set(event.callId, event)
    if (type === 'tool/ptc-dispatch' || type === 'tool/code-dispatch')
      return finished(event, event.isError, event.content)
    if (type !== 'tool/result' || surfaceOp !== 'append') return undefined
    const { source, content, isError = content[0]?.isError } = event.message
    const call = waiting.get(source.callId ?? '')
    waiting.delete(source.callId ?? '')
    return call && finished(call, isError, content)
  }
}

function addRowsAfterCalls<Data extends object>(
  scope: Scope<'slots'>,
  source: { kind: string; only?: Host },
  choose: (call: FinishedCall) => Data | undefined,
  draw: (data: Data) => ReactElement,
): void {
  const callEndedBy = followCalls()
  const rows = new WeakMap<LogEvent, Data>()
  const match = (event: LogEvent): Match | null => {
    const call = callEndedBy(event)
    const row = call && choose(call)
    if (row) rows.set(event, row)
    return rows.has(event) ? { id: String(event.seq), role: 'start' } : null
  }
  addRows(scope, { ...source, match, data: (event: LogEvent) => rows.get(event) }, draw)
}

/** Adds a row after each call of this tool that succeeded. */
export function drawAfterTool(
  scope: Scope<'slots'>,
  tool: string,
  draw: (args: ToolArgs) => ReactElement,
): void {
  const choose = ({ name, args, failure }: FinishedCall): ToolArgs | undefined =>
    name === tool && failure === undefined ? parsed(args) : undefined
  addRowsAfterCalls(scope, { kind: `tiller-after-${tool}` }, choose, draw)
}

export interface RefusalRow {
  /** Its command, or else its tool and file. */
  call: string
  /** What the model read. */
  text: string
}

/** Adds a row after each call that failed with a refusal. 0.1 shows the call's own row, and needs none. */
export function drawRefusals(
  scope: Scope<'slots'>,
  isRefusal: (text: string) => boolean,
  draw: (row: RefusalRow) => ReactElement,
): void {
  const choose = ({ name, args, failure }: FinishedCall): RefusalRow | undefined => {
    const text = failure?.replace(/^Error: /, '')
    if (!text || !isRefusal(text)) return undefined
    const { command, path, file_path: file = path } = parsed(args)
    if (typeof file === 'string') return { call: `${name} ${file}`, text }
    return { call: typeof command === 'string' ? command : name, text }
  }
  addRowsAfterCalls(scope, { kind: 'tiller-refusal', only: 'folding' }, choose, draw)
}
