// The host's model streams: the `llm/stream` waterfall, its chunks and its requests. 0.1 and 0.2 agree on them.

import type { Finish, Purpose, Repaired, Parameters as ToolParameters } from '../../generated/core.js'
import type { Context } from './context.ts'

export type WholeBlock =
  | { type: 'text' | 'reasoning'; text: string }
  | { type: 'tool-call'; id: string; name: string; arguments: string }

export interface FinishChunk {
  type: 'finish'
  reason: { kind: string; failure?: { code: string; message: string } }
  replayState?: unknown
}

export type StreamChunk =
  | { type: 'block-start'; index: number; blockType: string }
  | { type: 'text-delta' | 'reasoning-delta'; index: number; text: string }
  | { type: 'tool-call-delta'; index: number; id: string; name?: string; argumentsDelta: string }
  | { type: 'block-end'; index: number; block: WholeBlock }
  | { type: 'usage'; usage: { outputTokens: number } }
  | FinishChunk

export type Stream = AsyncIterable<StreamChunk>

export interface StreamRequest {
  provider: string
  model: string
  tools?: { name: string; parameters?: Record<string, unknown> }[]
  maxTokens?: number
  /** One signal serves every attempt and step of a turn. */
  signal?: AbortSignal
  sessionId?: string
  purpose?: string
}

declare module './context.ts' {
  interface Events {
    'llm/stream'(request: StreamRequest, next: () => Stream): Stream
  }
}

/** Listens outside other plugins, whichever loaded first, so that `wrap` sees what the host would act on. */
export function wrapStreams(ctx: Context, wrap: (request: StreamRequest, source: Stream) => Stream): void {
  ctx.on('llm/stream', (request, next) => wrap(request, next()), { prepend: true })
}

/** What the host assumes of a stream that ends with no finish. */
export const IMPLIED_FINISH: FinishChunk = { type: 'finish', reason: { kind: 'stop' } }

/** A whole reply of these words. */
export async function* textReply(text: string): Stream {
  yield { type: 'block-start', index: 0, blockType: 'text' }
  yield { type: 'text-delta', index: 0, text }
  yield { type: 'block-end', index: 0, block: { type: 'text', text } }
  yield IMPLIED_FINISH
}

export function purposeOf({ purpose }: StreamRequest): Purpose {
  if (purpose === undefined) return 'reply'
  return purpose === 'session-title' ? 'title' : 'other'
}

export function finishOf({ reason, replayState }: FinishChunk, request: StreamRequest): Finish {
  if (reason.kind === 'aborted' || request.signal?.aborted) return { kind: 'aborted' }
  if (reason.kind === 'error') {
    const { code, message = '' } = reason.failure ?? {}
    return { kind: 'error', message, unclassified: code === 'PI_AI_ERROR' }
  }
  if (reason.kind === 'max-tokens') return { kind: 'maxTokens' }
  // The host runs a reply's calls after any other reason, even one it does not know.
  return { kind: 'success', replayable: replayState !== undefined }
}

export const failureIn = ({ reason }: FinishChunk): string => reason.failure?.message ?? ''

export const repairedFinish = (kind: Repaired): FinishChunk => ({ type: 'finish', reason: { kind } })

/** Every adapter's default policy retries `TRANSPORT`, up to its cap. */
export const retryableFailure = (message: string): FinishChunk => ({
  type: 'finish',
  reason: { kind: 'error', failure: { code: 'TRANSPORT', message } },
})

const PARAMETER_KEYWORDS = [
  'properties',
  'patternProperties',
  'additionalProperties',
  'oneOf',
  'anyOf',
  'allOf',
  '$ref',
]

export function parametersOf(request: StreamRequest, name: string): ToolParameters {
  const tool = request.tools?.find((offered) => offered.name === name)
  if (!tool) return 'unknown'
  const declares = (keyword: string): boolean => Object.keys(tool.parameters?.[keyword] ?? {}).length > 0
  if (declares('required')) return 'required'
  return PARAMETER_KEYWORDS.some(declares) ? 'optional' : 'none'
}
