// What Brainstorm needs to know of one session's log.

import type { PersonWrote } from '../../generated/core.js'
import type { CommandDone, CommandRun } from './commands.ts'
import { isFromPerson, isOurs, textOf } from './messages.ts'
import { loggedModel } from './models.ts'
import type { Message, SessionEvent } from './session.ts'
import type { AssistantStep, TurnEnd } from './turns.ts'

/** The first line of a notice of ours. */
export function receiptOf(message: Message): string[] {
  return isOurs(message) ? textOf(message.content).split('\n', 1) : []
}

export class Digest {
  /** The arguments of each successful run of the record command. */
  readonly records: string[] = []
  readonly receipts: string[] = []
  readonly tokens = { fresh: 0, cached: 0 }
  hadTurn = false
  conversed = false
  /** What the person has said in the latest turn. */
  said = ''
  personWrote: PersonWrote = 'never'
  inPlanMode = false
  /** The latest turn ran to its end. */
  completed = false
  reply: string | undefined
  failure: string | undefined
  /** Of the latest request. */
  model: string | undefined
  /** The length of its turns. */
  workedMs = 0
  /** The time of the last event, while a turn is open. */
  private clock: number | undefined
  private readonly pending = new Map<string, string>()
  private read = 0

  constructor(private readonly recordCommand: string) {}

  /** Reads the events added since the last call. */
  advance(events: readonly SessionEvent[]): this {
    for (const event of events.slice(this.read)) this.take(event)
    this.read = events.length
    return this
  }

  private take(event: SessionEvent): void {
    const { type, data, time, surfaceOp } = event
    // The host ends a turn that a crash cut short only when it next loads the session.
    const wasCut = type === 'turn/end' && (data as TurnEnd).reason.kind === 'interrupted'
    if (this.clock !== undefined && !wasCut) this.workedMs += Math.max(0, time - this.clock)
    if (type === 'turn/start' || this.clock !== undefined) this.clock = type === 'turn/end' ? undefined : time
    this.model = loggedModel(event)?.model ?? this.model
    // Compaction and pruning restate earlier messages.
    if (surfaceOp !== undefined && surfaceOp !== 'append') return
    if (type === 'command/run') this.commandRan(data as CommandRun)
    else if (type === 'command/done') this.commandEnded(data as CommandDone)
    else if (type === 'user/message') this.heard(data as Message)
    else if (type === 'assistant/message') this.replied(data as AssistantStep)
    else if (type === 'plan/mode') this.inPlanMode = (data as { active: boolean }).active
    else if (type === 'turn/end') this.turnEnded(data as TurnEnd)
    else if (type === 'turn/start') this.turnStarted()
  }

  private turnStarted(): void {
    Object.assign(this, { hadTurn: true, said: '', failure: undefined, completed: false })
    if (this.personWrote === 'thisTurn') this.personWrote = 'earlier'
  }

  private turnEnded({ reason }: TurnEnd): void {
    this.failure = reason.error?.message
    this.completed = reason.kind === 'completed'
  }

  private commandRan({ commandId, name, args = '' }: CommandRun): void {
    if (name === this.recordCommand) this.pending.set(commandId, args)
  }

  private commandEnded({ commandId, kind }: CommandDone): void {
    const record = this.pending.get(commandId)
    this.pending.delete(commandId)
    if (record !== undefined && kind === 'success') this.records.push(record)
  }

  private heard(message: Message): void {
    if (isFromPerson(message)) {
      this.said += `${textOf(message.content)}\n\n`
      this.personWrote = 'thisTurn'
    }
    this.receipts.push(...receiptOf(message))
  }

  private replied({ message, usage }: AssistantStep): void {
    this.conversed = true
    this.reply = textOf(message.content).trim() || this.reply
    if (!usage) return
    this.tokens.fresh += usage.inputTokens + usage.outputTokens + (usage.cacheWriteTokens ?? 0)
    this.tokens.cached += usage.cacheReadTokens ?? 0
  }
}
