// What each attempt in a session's log cost: the usage that it reported, and the sizes to estimate the rest from.

import type { SolUsage } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import { loggedPrompt } from './prompt.ts'
import { eventsOf, type Session, type SessionEvent } from './session.ts'

interface Usage {
  inputTokens?: number
  outputTokens?: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

/** A block of a message, a streamed chunk, or on 0.2 a run of chunks. */
interface Piece {
  type: string
  text?: string
  texts?: string[]
  arguments?: string
  argumentsDelta?: string
  args?: string[]
  content?: readonly Piece[]
  chunk?: Piece
  usage?: Usage
}

export interface LoggedReply {
  message: { content: readonly Piece[]; source?: { replayState?: unknown } }
  usage?: Usage
}

export interface LoggedSummary {
  summary?: readonly Piece[]
  usage?: Usage
}

const MESSAGES = new Set(['user/message', 'assistant/message', 'tool/result'])
/** On 0.1 an attempt is the chunks after one of these. */
const BEFORE_ATTEMPT = new Set(['step/start', 'llm/retry'])

export function count(value: number | undefined): number {
  return value !== undefined && Number.isFinite(value) && value > 0 ? Math.round(value) : 0
}

function bytesIn(pieces: readonly Piece[] = []): number {
  let bytes = 0
  for (const piece of pieces) {
    const words =
      piece.text ?? piece.arguments ?? piece.argumentsDelta ?? (piece.texts ?? piece.args)?.join('')
    bytes += typeof words === 'string' ? Buffer.byteLength(words) : bytesIn(piece.content)
  }
  return bytes
}

function lastChunks(session: Session, before: number): Piece[] {
  const events = eventsOf(session)
  const end = events.findLastIndex(({ seq }) => seq < before) + 1
  const start = events.findLastIndex(({ type }, at) => at < end && BEFORE_ATTEMPT.has(type))
  return events
    .slice(start + 1, end)
    .flatMap(({ type, data }) => (type === 'assistant/chunk' ? (data as Piece) : []))
}

export class Spending {
  /** The size of each message that requests still carry, by its event. */
  private readonly history = new Map<number, number>()
  private historyBytes = 0
  private promptBytes = 0
  private toolBytes = 0
  /** The log has said what came of the attempt under way. */
  private isAttemptLogged = false

  /** Call it last for each event, so that a reply is not part of its own request. */
  see(event: SessionEvent): void {
    const { type, seq, data, surfaceOp, sourceEventSeqs = [] } = event
    const prompt = loggedPrompt(event)
    if (prompt !== undefined) this.promptBytes = Buffer.byteLength(prompt)
    if (type === 'request/header') this.toolBytes = JSON.stringify(Object(data).header.tools ?? []).length
    if (type === 'assistant/message' || type === 'assistant/attempt') this.isAttemptLogged = true
    if (type === 'llm/retry' || type === 'step/end') this.isAttemptLogged = false
    if (!MESSAGES.has(type)) return
    for (const replaced of surfaceOp === 'append' ? [] : sourceEventSeqs) {
      this.historyBytes -= this.history.get(replaced) ?? 0
      this.history.delete(replaced)
    }
    const { content = [] }: Piece = Object(data).message ?? data
    const bytes = bytesIn(content.filter((block) => block.type !== 'reasoning'))
    this.history.set(seq, bytes)
    this.historyBytes += bytes
  }

  ofReply({ message, usage }: LoggedReply): SolUsage {
    return this.cost(usage, message.content, message.source?.replayState !== undefined)
  }

  ofSummary({ summary, usage }: LoggedSummary): SolUsage {
    return this.cost(usage, summary, true)
  }

  /** The attempt that this event shows to have been thrown away. 0.2 logs it whole; 0.1 only its chunks. */
  ofDiscarded({ type, seq, data }: SessionEvent, session: Session): SolUsage | undefined {
    const leftChunks = !this.isAttemptLogged && (type === 'llm/retry' || type === 'step/end')
    if (!leftChunks && type !== 'assistant/attempt') return undefined
    const records: Piece[] = leftChunks ? lastChunks(session, seq) : Object(data).stream
    const pieces = records.map((record) => record.chunk ?? record)
    return this.cost(pieces.findLast((piece) => piece.type === 'usage')?.usage, pieces, false)
  }

  private cost(usage: Usage | undefined, written: readonly Piece[] | undefined, finished: boolean): SolUsage {
    const reported = {
      // What is written to the cache was read in full.
      input: count(usage?.inputTokens) + count(usage?.cacheWriteTokens),
      cached: count(usage?.cacheReadTokens),
      output: count(usage?.outputTokens),
    }
    const sent = this.promptBytes + this.toolBytes + this.historyBytes
    return core((c) => c.solUsage(reported, { sent, written: bytesIn(written), finished }))
  }
}
