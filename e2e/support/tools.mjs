// The host's tools, and which of them the gate knows.

import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { HOST, ROOT } from './home.mjs'

/** Read from the source, since most are in no stock preset. */
export function toolsDefinedByHost() {
  const scopes = ['', '@deepseek-ai/dsh/node_modules'].map((under) =>
    join(HOST, 'node_modules', under, '@deepseek-ai'),
  )
  const sources = globSync(scopes.map((scope) => join(scope, 'dsh-*/lib/{index,types/tools}.js')))
  return sources.flatMap((path) =>
    Array.from(
      readFileSync(path, 'utf8').matchAll(/defineTool\(\{\s*name: ["'](\w+)["']/g),
      ([, name]) => name,
    ),
  )
}

/** Asks the core that was built last, because a call in DSH would also run the tool. */
export async function gateKnows() {
  const { default: createGlue } = await import('../../server-plugin/generated/glue.js')
  const core = createGlue(FinalizationRegistry)
  core.initSync({ module: readFileSync(join(ROOT, 'server-plugin/generated/core_bg.wasm')) })
  const config = { allowTools: [], allowCommands: [] }
  return (tool) => !core.gateCheck({ tool }, config, 'none', 'en').includes('is not known to only read')
}
