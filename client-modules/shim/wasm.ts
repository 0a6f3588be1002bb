// The views' Wasm, which travels inside client.js: the host serves no other file of a plugin.

import createGlue from '../generated/glue.js'
import { decode } from './base85.ts'

export type Wasm = ReturnType<typeof createGlue>

/** Gzipped, then base85. */
declare const TILLER_WASM: string

let compiled: Promise<WebAssembly.Module> | undefined

async function compile(): Promise<WebAssembly.Module> {
  const unpacked = new Blob([decode(TILLER_WASM)]).stream().pipeThrough(new DecompressionStream('gzip'))
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer())
}

export async function instantiate(): Promise<Wasm> {
  compiled ??= compile()
  const wasm = createGlue(FinalizationRegistry)
  await wasm.default({ module_or_path: await compiled })
  return wasm
}
