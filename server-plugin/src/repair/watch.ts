// Passes one stream on, and gives it the ending that the core decides.

import type { Remedy } from '../../generated/core.js'
import { StreamBlocks } from '../host/stream-blocks.ts'
import {
  type FinishChunk,
  finishOf,
  IMPLIED_FINISH,
  purposeOf,
  repairedFinish,
  retryableFailure,
  type Stream,
  type StreamChunk,
  type StreamRequest,
} from '../host/streams.ts'
import { core } from '../runtime/core.ts'
import type { Reporter } from './reporter.ts'

export async function* watch(
  request: StreamRequest,
  source: Stream,
  covered: boolean,
  reporter: Reporter,
): Stream {
  let attempt: Attempt | undefined = new Attempt(request, covered, reporter)
  for await (const chunk of source) {
    if (!attempt) yield chunk
    else if (chunk.type === 'finish') {
      yield* (await attempt.end(chunk)) ?? [...attempt.held, chunk]
      attempt = undefined
    } else if (attempt.passes(chunk)) yield chunk
  }
  if (attempt) yield* (await attempt.end(IMPLIED_FINISH)) ?? attempt.held
}

class Attempt {
  /** Usage of zero, the one chunk that waits: a repair drops it, so that usage stays unknown. */
  readonly held: StreamChunk[] = []
  /** Gone once the core has failed on this stream, which then passes through as it is. */
  private blocks: StreamBlocks | undefined
  private outputTokens: number | undefined

  constructor(
    private readonly request: StreamRequest,
    private readonly covered: boolean,
    private readonly reporter: Reporter,
  ) {
    this.blocks = new StreamBlocks(covered)
  }

  /** Takes note of a chunk. False if it is held. */
  passes(chunk: StreamChunk): boolean {
    try {
      this.blocks?.add(chunk)
      if (chunk.type !== 'usage') return true
      this.outputTokens = chunk.usage.outputTokens
      if (!this.covered || this.outputTokens > 0) return true
      this.held.push(chunk)
      return false
    } catch (error) {
      this.blocks = undefined
      this.reporter.failed(error)
      return true
    }
  }

  /** The chunks that take the place of the held ones and `finish`, if any do. */
  async end(chunk: FinishChunk): Promise<StreamChunk[] | undefined> {
    const { request, covered, reporter, blocks, outputTokens } = this
    if (!blocks) return undefined
    try {
      const finish = finishOf(chunk, request)
      const ending = {
        covered,
        purpose: purposeOf(request),
        finish,
        blocks: blocks.describe(request, chunk.replayState === undefined),
        outputTokens,
        maxTokens: request.maxTokens,
        ...reporter.recall(request),
      }
      const judgement = core((c) => c.judgeEnding(ending))
      const chunks = this.apply(judgement.remedy, blocks)
      await reporter.judged(request, judgement)
      return chunks
    } catch (error) {
      reporter.failed(error)
      return undefined
    }
  }

  private apply(remedy: Remedy, blocks: StreamBlocks): StreamChunk[] | undefined {
    switch (remedy.kind) {
      case 'pass':
        return undefined
      case 'repair':
        return [...blocks.closings(), repairedFinish(remedy.reason)]
      case 'refuse': {
        const { lang } = this.reporter
        return [...this.held, retryableFailure(core((c) => c.refusalMessage(remedy.refusal, lang)))]
      }
    }
  }
}
