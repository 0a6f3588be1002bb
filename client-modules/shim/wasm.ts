// The views' Wasm, which travels inside client.js: the host serves no other file of a plugin.

import createGlue from '../generated/glue.js'

export type Wasm = ReturnType<typeof createGlue>

/** Gzipped, then base64. */
declare const TILLER_WASM: string

let compiled: Promise<WebAssembly.Module> | undefined

async function compile(): Promise<WebAssembly.Module> {
  const text = atob(TILLER_WASM)
  const bytes = new Uint8Array(text.length)
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i)
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer())
}

export async function instantiate(): Promise<Wasm> {
  compiled ??= compile()
  const wasm = createGlue(FinalizationRegistry)
  await wasm.default({ module_or_path: await compiled })
  return wasm
}
