// The agent loop's hooks, in the order that one step meets them. A listener with `next` is a waterfall:
// `{ prepend: true }` puts it outermost, where it sees what every other listener decided.

import { randomUUID } from 'node:crypto'
import { isFromPerson } from './messages.ts'
import { type Agent, eventsOf, type Message, type Session } from './session.ts'

export interface PromptPart {
  name: string
  text: string
  order?: number
}

export interface PromptAssembly {
  /** The system prompt. Any change here loses the provider's cache. */
  sections: PromptPart[]
  /** Runtime context, appended to the conversation when its text changes. */
  contexts: PromptPart[]
  /** After `next()`, `provider` and `model` are the route really selected. */
  variables: Record<string, string | undefined>
}

export interface AssemblyContext {
  agent?: Agent
  signal?: AbortSignal
  /** Late 0.2 chooses the step's model before it assembles the prompt. */
  modelSelection?: { provider: string; model: string }
}

export interface StepPosition {
  agent: Agent
  turn: number
  step: number
  signal: AbortSignal
}

/** Rejecting ends the turn and drops the messages it had claimed. */
export type StepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }

export interface RequestConfig {
  provider: string
  model: string
  reasoningEffort?: string
  maxTokens?: number
}

export interface RequestFailure {
  code: string
  message: string
}

export interface FailedRequest extends StepPosition {
  provider: string
  failure: RequestFailure
  retryPolicy?: { mode: string }
}

export const retriesForEver = ({ retryPolicy }: FailedRequest): boolean => retryPolicy?.mode === 'always'

export type RetryDecision = { kind: 'retry' } | undefined

declare module './context.ts' {
  interface Events {
    'agent/inbox/claimed'(payload: { agent: Agent; message: Message; turn: number }): void
    'system-prompt/assemble'(
      assembly: PromptAssembly,
      context: AssemblyContext,
      next: () => Promise<PromptAssembly>,
    ): Promise<PromptAssembly>
    'agent/pre-step'(
      payload: StepPosition & { messages: Message[] },
      next: () => Promise<StepDecision>,
    ): Promise<StepDecision>
    'agent/request'(payload: StepPosition, next: () => Promise<RequestConfig>): Promise<RequestConfig>
    'agent/request-error'(payload: FailedRequest, next: () => Promise<RetryDecision>): Promise<RetryDecision>
    /** The turn is about to end in this error. */
    'agent/error'(payload: { agent: Agent; error: unknown }): void
    'agent/turn-stopping'(payload: Omit<StepPosition, 'step'>): Promise<void> | void
    'agent/disposed'(payload: { agent: Agent }): void
  }
}

/** The route of the step whose prompt this is. `assembly` is what `next()` gave. */
export function routeOfStep(
  assembly: PromptAssembly,
  context: AssemblyContext,
): { provider?: string | undefined; model?: string | undefined } {
  return context.modelSelection ?? assembly.variables
}

/**
 * For a listener that is about to fail `agent/request`. By then 0.1 has logged the messages that the
 * step claimed, but 0.2 has not, and would drop them.
 */
export function keepClaimed({ session }: Agent, claimed: readonly Message[]): void {
  const logged = eventsOf(session).flatMap(({ type, data }) =>
    type === 'user/message' ? (data as Message).id : [],
  )
  for (const message of claimed) {
    // The host works that one out afresh for the next step.
    if (logged.includes(message.id) || message.source.kind === 'runtime-context') continue
    reservePrompt(session)
    session.append('user/message', message, { surfaceOp: 'append' })
  }
}

/** Takes the person's messages out of the queue, since a failed turn would leave them there and a shutdown would drop them. */
export function takeQueued({ inbox }: Agent): Message[] {
  return [...inbox.nextStep, ...inbox.nextTurn].filter((it) => isFromPerson(it) && inbox.remove(it.id))
}

/** 0.2 never again opens a log in which a message comes before the system prompt. It fills in an empty one. */
function reservePrompt(session: Session): void {
  const events = eventsOf(session)
  if (events.some(({ type }) => type === 'system/message' || type === 'user/message')) return
  const { turn, step } = Object(events.findLast(({ type }) => type === 'step/start')?.data)
  const message = { id: randomUUID(), role: 'system', content: [], source: { kind: 'system-prompt' } }
  session.append('system/message', { turn, step, message }, { surfaceOp: 'append' })
}
