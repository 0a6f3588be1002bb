// Shows the core a reply's words as they arrive, so that a loop can be ended early. Never a call's arguments.

import type { StreamChunk } from '../host/streams.ts'
import { core } from '../runtime/core.ts'

/** Words cross into Wasm in batches of about this many characters, which is also how late a loop can be seen. */
const BATCH_CHARS = 512

interface Words {
  recent: Uint8Array
  unread: string
}

const noWords = (): Words => ({ recent: new Uint8Array(), unread: '' })

export class RunawayWatch {
  readonly #text = noWords()
  readonly #reasoning = noWords()

  /** True if the reply is a loop by the end of this chunk. */
  sees(chunk: StreamChunk): boolean {
    if (chunk.type !== 'text-delta' && chunk.type !== 'reasoning-delta') return false
    const words = chunk.type === 'text-delta' ? this.#text : this.#reasoning
    words.unread += chunk.text
    if (words.unread.length < BATCH_CHARS) return false
    const recent = core((c) => c.readWords(words.recent, words.unread))
    if (!recent) return true
    words.recent = recent
    words.unread = ''
    return false
  }
}
