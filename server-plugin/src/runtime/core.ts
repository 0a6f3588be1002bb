// The Wasm core. A trap leaves an instance unusable, so the next call gets a new one.

import { readFileSync } from 'node:fs'
import createGlue from '../../generated/glue.js'

export type Core = ReturnType<typeof createGlue>

/** The core trapped. Objects made by that instance are gone with it. */
export class CoreTrap extends Error {}

/** For `/tiller`: callers contain a trap, and the stock profiles print no log. */
export const traps = { count: 0, last: '' }

let compiled: WebAssembly.Module | undefined
let current: Core | undefined
let panic: string | undefined

/** Frees Wasm objects for the glue. A trap in a finalizer would be uncaught, and end DSH. */
class ContainedFinalizers<T> extends FinalizationRegistry<T> {
  constructor(free: (held: T) => void) {
    super((held) => {
      try {
        free(held)
      } catch {
        // Its instance trapped and was replaced; the memory goes with it.
      }
    })
  }
}

function instantiate(): Core {
  compiled ??= new WebAssembly.Module(readFileSync(new URL('./core.wasm', import.meta.url)))
  const glue = createGlue(ContainedFinalizers)
  glue.initSync({ module: compiled })
  glue.onPanic((message) => {
    panic = message
  })
  return glue
}

/** Runs `use` on the current instance. Throws `CoreTrap` if it trapped, and any other error as it is. */
export function core<T>(use: (core: Core) => T): T {
  try {
    current ??= instantiate()
    return use(current)
  } catch (error) {
    // A RangeError is the engine's stack running out, which also abandons Rust mid-call.
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error
    traps.count++
    traps.last = panic ?? error.message
    current = undefined
    panic = undefined
    throw new CoreTrap(`Tiller's core failed and was restarted (${traps.last})`)
  }
}
