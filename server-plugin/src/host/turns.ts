// Starting a turn in a session, and following it to its end.

import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { AssignmentEnding } from '../../generated/core.js'
import { flush } from './commands.ts'
import type { Scope } from './context.ts'
import { isFromPerson, isOurs, notice, textOf } from './messages.ts'
import type { Agent, Message } from './session.ts'

declare module './session.ts' {
  interface Agent {
    inbox: { nextTurn: readonly Message[]; nextStep: readonly Message[]; remove(messageId: string): boolean }
    cancel(cause: { kind: 'user' }, options: { keepInbox: boolean }): void
  }
}

export interface AssistantStep {
  message: Message
  usage?: { inputTokens: number; outputTokens: number; cacheReadTokens?: number; cacheWriteTokens?: number }
}

export interface TurnEnd {
  reason: { kind: string; error?: { message: string } }
}

export interface Turn {
  /** Resolves once a crash can no longer lose the message, or with why it could not be saved. */
  unsaved: Promise<string | undefined>
  ended: Promise<AssignmentEnding>
  /** Takes the message back if it is still queued. */
  unqueue(): void
  /** As `unqueue`, and otherwise stops its turn. */
  withdraw(): void
}

/** Compaction can hold a first step for minutes, which is too long to keep the person waiting. */
const LONGEST_WAIT_TO_ENTER_MS = 10_000

export function personMessage(text: string): Message {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } }
}

/** As the host's own Stop button does: what the person has queued stays. */
export function stopTurn(agent: Agent): void {
  agent.cancel({ kind: 'user' }, { keepInbox: true })
}

function endingOf({ kind, error }: TurnEnd['reason'], reply: string): AssignmentEnding {
  if (kind === 'completed') return { replied: reply }
  if (kind === 'max-tokens') return 'cutOff'
  if (kind === 'blocked') return 'blocked'
  return error ? { failed: error.message } : 'stopped'
}

/**
 * The host keeps a queue across a restart, and runs it at the session's next message. Nobody follows a
 * request of Tiller's by then, so a session that has just loaded must drop them. The person's words stay.
 */
export function dropQueuedRequests({ inbox }: Agent): void {
  for (const { id } of inbox.nextTurn.filter(isOurs)) inbox.remove(id)
}

/**
 * Gives the message a turn of its own, after any that are running or queued. If it is to be answered `alone`,
 * the turn's result is its first whole reply, and what the person steers in before that waits for the next turn.
 */
export function startTurn(scope: Scope<'sessions'>, agent: Agent, message: Message, alone = false): Turn {
  const entered = Promise.withResolvers<void>()
  const ended = Promise.withResolvers<AssignmentEnding>()
  let phase: 'waiting' | 'running' | 'over' = 'waiting'
  let reply = ''
  let answered = false
  let wentOn = false
  let ending: AssignmentEnding = 'stopped'

  const stopDeferring = alone
    ? deferPerson(scope, agent, message, () => phase === 'running' && !answered)
    : undefined
  const unlisten = scope.on('session/event', (session, { type, data }) => {
    if (session !== agent.session) return
    if (type === 'user/message' && (data as Message).id === message.id) {
      phase = 'running'
      entered.resolve()
    } else if (type === 'assistant/message' && phase === 'running') {
      if (answered) return
      const { content } = (data as AssistantStep).message
      const text = textOf(content).trim()
      answered = alone && text !== '' && !content.some((block) => block.type === 'tool-call')
      reply = text || reply
    } else if (type === 'step/start' && answered) {
      wentOn = true
    } else if (type === 'turn/end') {
      ending = endingOf((data as TurnEnd).reason, reply)
      // What became of a later step takes nothing from the answer.
      if (wentOn && ending !== 'cutOff') ending = { replied: reply }
      if (phase === 'running') finish()
    }
  })
  const finish = (): void => {
    if (phase === 'over') return
    phase = 'over'
    unlisten()
    stopDeferring?.()
    entered.resolve()
    ended.resolve(ending)
  }

  // A queued message is in the logged inbox. One that starts a turn leaves it at once, and is
  // logged again only when its step begins.
  if (agent.status !== 'idle') entered.resolve()
  agent.followup(message)
  agent.whenIdle().then(finish, finish)

  const patience = sleep(LONGEST_WAIT_TO_ENTER_MS, undefined, { ref: false })
  const stored = Promise.race([entered.promise, patience]).then(() => flush(scope, agent.session))
  return {
    unsaved: stored.then(
      () => undefined,
      (error: Error) => error.message,
    ),
    ended: ended.promise,
    unqueue: () => void agent.inbox.remove(message.id),
    withdraw() {
      if (!agent.inbox.remove(message.id) && phase !== 'over') stopTurn(agent)
      ending = 'stopped'
      finish()
    },
  }
}

/** Queues the person's messages again, from the step that `request` enters and for as long as it is `unanswered`. */
function deferPerson(scope: Scope, agent: Agent, request: Message, unanswered: () => boolean): () => unknown {
  return scope.on(
    'agent/pre-step',
    async (step, next) => {
      const decision = await next()
      const holds =
        step.agent === agent && (unanswered() || step.messages.some(({ id }) => id === request.id))
      if (!holds || decision.kind !== 'enter') return decision
      for (const message of decision.messages.filter(isFromPerson)) agent.followup(message)
      return { ...decision, messages: decision.messages.filter((message) => !isFromPerson(message)) }
    },
    { prepend: true },
  )
}

/** A turn that calls no model. After it the host lists the session, and New Session leaves it alone. */
export async function runEmptyTurn(scope: Scope, agent: Agent): Promise<void> {
  const marker = notice(agent.session, 'Brainstorm', 'Brainstorm')
  // Registered last and prepended, so that no other listener can add a message to the step.
  const unlisten = scope.on(
    'agent/pre-step',
    async ({ messages }, next) => {
      if (!messages.some(({ id }) => id === marker.id)) return next()
      for (const message of messages) if (message.id !== marker.id) agent.inject(message)
      return { kind: 'enter', messages: [] }
    },
    { prepend: true },
  )
  try {
    agent.followup(marker)
    await agent.whenIdle()
  } finally {
    unlisten()
  }
  // The host goes idle after an empty turn even if a message arrived during it.
  const stranded = agent.inbox.nextTurn.at(-1)
  if (stranded && agent.inbox.remove(stranded.id)) agent.followup(stranded)
}

export const hasMessageWaiting = ({ inbox }: Agent): boolean =>
  [...inbox.nextStep, ...inbox.nextTurn].some(isFromPerson)
