// Passes one stream on, and gives it the ending that the core decides.

import type { Judgement, Remedy, RepairConfig } from '../../generated/core.js'
import { StreamBlocks } from '../host/stream-blocks.ts'
import {
  type FinishChunk,
  failureIn,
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
import { messageOf } from '../runtime/hub.ts'
import type { Reporter } from './reporter.ts'
import { RunawayWatch } from './runaway.ts'

type Rules = RepairConfig & { covered: boolean }

export async function* watch(
  request: StreamRequest,
  source: Stream,
  rules: Rules,
  reporter: Reporter,
): Stream {
  let attempt: Attempt | undefined = new Attempt(request, rules, reporter)
  for await (const chunk of source) {
    if (!attempt) yield chunk
    else if (chunk.type === 'finish') {
      yield* (await attempt.end(chunk)) ?? [...attempt.held, chunk]
      attempt = undefined
    } else if (attempt.passes(chunk)) yield chunk
    // Leaving the source is what ends its request.
    else if (attempt.ranAway) break
  }
  if (attempt) yield* (await attempt.end(IMPLIED_FINISH)) ?? attempt.held
}

class Attempt {
  /** Usage of zero, the one chunk that waits: a repair drops it, so that usage stays unknown. */
  readonly held: StreamChunk[] = []
  ranAway = false
  private readonly runaway: RunawayWatch | undefined
  /** Gone once the core has failed on this stream, which then passes through as it is. */
  private blocks: StreamBlocks | undefined
  private outputTokens: number | undefined

  constructor(
    private readonly request: StreamRequest,
    private readonly rules: Rules,
    private readonly reporter: Reporter,
  ) {
    this.blocks = new StreamBlocks(rules.covered)
    this.runaway = rules.stopRunaways ? new RunawayWatch() : undefined
  }

  /** Takes note of a chunk. False if it is held, or shows a loop. */
  passes(chunk: StreamChunk): boolean {
    try {
      if (!this.blocks) return true
      this.blocks.add(chunk)
      this.ranAway = this.runaway?.sees(chunk) === true
      if (chunk.type !== 'usage') return !this.ranAway
      this.outputTokens = chunk.usage.outputTokens
      if (!this.rules.covered || this.outputTokens > 0) return true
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
    const { request, reporter, blocks, ranAway } = this
    if (!blocks) return undefined
    try {
      const judgement = ranAway ? core((c) => c.judgeRunaway()) : this.judge(chunk, blocks)
      const chunks = this.apply(judgement.remedy, blocks, chunk)
      await reporter.judged(request, judgement)
      return chunks
    } catch (error) {
      reporter.failed(error)
      // The source is gone, and with no finish the host would keep the loop.
      return ranAway ? [retryableFailure(messageOf(error))] : undefined
    }
  }

  private judge(chunk: FinishChunk, blocks: StreamBlocks): Judgement {
    const { request, rules } = this
    const ending = {
      covered: rules.covered,
      purpose: purposeOf(request),
      finish: finishOf(chunk, request),
      blocks: blocks.describe(request),
      outputTokens: this.outputTokens,
      maxTokens: request.maxTokens,
      doubted: this.reporter.doubted(request),
      tools: rules.retryLeakedCalls ? (request.tools ?? []).map(({ name }) => name) : [],
      lastThought: blocks.lastThought,
    }
    return core((c) => c.judgeEnding(ending))
  }

  private apply(remedy: Remedy, blocks: StreamBlocks, finish: FinishChunk): StreamChunk[] | undefined {
    switch (remedy.kind) {
      case 'pass':
        return undefined
      case 'repair':
        return [...blocks.closings(), repairedFinish(remedy.reason)]
      case 'retry':
        return [...this.held, retryableFailure(failureIn(finish))]
      case 'refuse': {
        const { lang } = this.reporter
        return [...this.held, retryableFailure(core((c) => c.refusalMessage(remedy.refusal, lang)))]
      }
    }
  }
}
