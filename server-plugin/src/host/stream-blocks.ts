// Keeps what the judgement needs of a stream's blocks. It lives in JavaScript, so an abandoned stream is simply
// collected, and a replaced Wasm instance loses nothing.

import type { Block, Content } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import { parametersOf, type StreamChunk, type StreamRequest, type WholeBlock } from './streams.ts'

/** Arguments cross into Wasm in batches of about this many characters. */
const BATCH_CHARS = 4096

interface Kept {
  type: string
  closed: boolean
  /** A closed block's words, which the host holds anyway. On a covered route, also what closing it would need. */
  body: string
  id: string
  name: string
  /** The core's reading of the raw arguments, and those it has yet to read. */
  state: number
  unread: string
}

export class StreamBlocks {
  readonly #blocks = new Map<number, Kept>()
  readonly #covered: boolean

  constructor(covered: boolean) {
    this.#covered = covered
  }

  /** Like the host's assembler, takes a delta with no start and ignores whatever follows an end. */
  add(chunk: StreamChunk): void {
    switch (chunk.type) {
      case 'block-start':
        this.#open(chunk.index, chunk.blockType)
        break
      case 'text-delta':
      case 'reasoning-delta': {
        const block = this.#open(chunk.index, chunk.type === 'text-delta' ? 'text' : 'reasoning')
        if (block && this.#covered) block.body += chunk.text
        break
      }
      case 'tool-call-delta': {
        const block = this.#open(chunk.index, 'tool-call')
        if (!block) break
        block.id = chunk.id || block.id
        block.name = chunk.name || block.name
        if (this.#covered) block.body += chunk.argumentsDelta
        block.unread += chunk.argumentsDelta
        if (block.unread.length >= BATCH_CHARS) readArguments(block)
        break
      }
      case 'block-end':
        this.#close(chunk.index, chunk.block)
        break
    }
  }

  describe(request: StreamRequest): Block[] {
    const content = (block: Kept): Content => {
      if (block.type === 'text') return { text: block.body }
      if (block.type !== 'tool-call') return block.type === 'reasoning' ? 'reasoning' : 'other'
      const named = block.id !== '' && block.name !== ''
      return {
        call: { named, arguments: readArguments(block), parameters: parametersOf(request, block.name) },
      }
    }
    return Array.from(this.#blocks.values(), (block) => ({ closed: block.closed, content: content(block) }))
  }

  get lastThought(): string {
    return [...this.#blocks.values()].findLast(({ type }) => type === 'reasoning')?.body ?? ''
  }

  /** The chunks that end every open block. */
  *closings(): Generator<StreamChunk> {
    for (const [index, { closed, type, body, id, name }] of this.#blocks) {
      if (closed) continue
      const block: WholeBlock =
        type === 'text' || type === 'reasoning'
          ? { type, text: body }
          : { type: 'tool-call', id, name, arguments: body.trim() === '' ? '{}' : body }
      yield { type: 'block-end', index, block }
    }
  }

  #open(index: number, type: string): Kept | undefined {
    let block = this.#blocks.get(index)
    if (!block) {
      block = { type, closed: false, body: '', id: '', name: '', state: 0, unread: '' }
      this.#blocks.set(index, block)
    }
    return block.closed ? undefined : block
  }

  #close(index: number, whole: WholeBlock): void {
    const block = this.#open(index, whole.type)
    if (!block) return
    block.closed = true
    block.body = whole.type === 'text' || whole.type === 'reasoning' ? whole.text : ''
    if (whole.type !== 'tool-call') return
    block.id = whole.id
    block.name = whole.name
    // A call sent in one piece has no deltas. `{}` proves nothing: pi-ai writes it for arguments that never came.
    if (block.state === 0 && block.unread === '' && whole.arguments !== '{}') block.unread = whole.arguments
  }
}

function readArguments(block: Kept): number {
  block.state = core((c) => c.readArguments(block.state, block.unread))
  block.unread = ''
  return block.state
}
