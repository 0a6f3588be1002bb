// The agent loop's hooks, in the order that one step meets them. A listener with `next` is a waterfall:
// `{ prepend: true }` puts it outermost, where it sees what every other listener decided.

import type { Agent, Message } from './session.ts'

export interface PromptPart {
  name: string
  text: string
}

export interface PromptAssembly {
  /** The system prompt. Any change here loses the provider's cache. */
  sections: PromptPart[]
  /** Runtime context, appended to the conversation when its text changes. */
  contexts: PromptPart[]
  /** After `next()`, `provider` and `model` are the route really selected. */
  variables: Record<string, string | undefined>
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

export type RetryDecision = { kind: 'retry' } | undefined

declare module './context.ts' {
  interface Events {
    'agent/inbox/claimed'(payload: { agent: Agent; message: Message; turn: number }): void
    'system-prompt/assemble'(
      assembly: PromptAssembly,
      context: { agent?: Agent; signal?: AbortSignal },
      next: () => Promise<PromptAssembly>,
    ): Promise<PromptAssembly>
    'agent/pre-step'(
      payload: StepPosition & { messages: Message[] },
      next: () => Promise<StepDecision>,
    ): Promise<StepDecision>
    'agent/request'(payload: StepPosition, next: () => Promise<RequestConfig>): Promise<RequestConfig>
    'agent/request-error'(
      payload: StepPosition & { provider: string; failure: RequestFailure },
      next: () => Promise<RetryDecision>,
    ): Promise<RetryDecision>
    'agent/turn-stopping'(payload: Omit<StepPosition, 'step'>): Promise<void> | void
    'agent/disposed'(payload: { agent: Agent }): void
  }
}
