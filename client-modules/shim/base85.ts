// Bytes as text, 5 characters for 4 bytes. For the Wasm in client.js, that is 25 kB less than base64.
// No character of the alphabet needs an escape in a string: it runs from `(`, with `~` in place of the backslash.

const BASE = 85
const FIRST = 0x28
const BACKSLASH = 0x5c
const TILDE = 0x7e

/** A last group of fewer than 4 bytes takes one character more than it has bytes. */
export function encode(bytes: Uint8Array): string {
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4)
  padded.set(bytes)
  const words = new DataView(padded.buffer)
  const codes = new Uint8Array((padded.length / 4) * 5)
  for (let group = 0; group < padded.length / 4; group++) {
    let word = words.getUint32(group * 4)
    for (let at = 4; at >= 0; at--, word = Math.floor(word / BASE)) {
      const code = FIRST + (word % BASE)
      codes[group * 5 + at] = code === BACKSLASH ? TILDE : code
    }
  }
  return new TextDecoder().decode(codes.subarray(0, bytes.length + padded.length / 4))
}

export function decode(text: string): Uint8Array<ArrayBuffer> {
  const groups = Math.ceil(text.length / 5)
  // Padding with the highest digit rounds the last word up, which leaves its leading bytes as they were.
  const padded = text.padEnd(groups * 5, String.fromCharCode(FIRST + BASE - 1))
  const words = new DataView(new ArrayBuffer(groups * 4))
  for (let group = 0; group < groups; group++) {
    let word = 0
    for (let at = group * 5; at < group * 5 + 5; at++) {
      const code = padded.charCodeAt(at)
      word = word * BASE + (code === TILDE ? BACKSLASH : code) - FIRST
    }
    words.setUint32(group * 4, word)
  }
  return new Uint8Array(words.buffer, 0, text.length - groups)
}
