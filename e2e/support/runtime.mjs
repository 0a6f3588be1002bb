// The host's LLM runtime alone, in this process, with the bundle's repair row: for what HTTP cannot show or time.

import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { DSH_BIN, ROOT } from './home.mjs'

const load = (from, name) => import(pathToFileURL(createRequire(from).resolve(name)))

export const importFromHost = (name) => load(DSH_BIN, name)

/** `stream(source, request)` sends `source` through the runtime as a model's reply. */
export async function startRuntime({ repair = true, config } = {}) {
  const { Context } = await importFromHost('@deepseek-ai/cordis')
  const { LlmAdapter, LlmRuntime } = await importFromHost('@deepseek-ai/dsh-llm')
  const ctx = new Context()
  await ctx.plugin(LlmRuntime)
  const replies = new WeakMap()
  class Scripted extends LlmAdapter {
    stream({ signal }) {
      return replies.get(signal)
    }
  }
  ctx.llm.registerAdapter(['mock'], new Scripted())

  const stream = (source, request) => {
    const { signal } = new AbortController()
    const reply = source[Symbol.asyncIterator] ? source : play(source)
    replies.set(signal, reply)
    return ctx.llm.stream({ provider: 'mock', model: 'muse-spark', messages: [], signal, ...request })
  }
  if (!repair) return { stream }
  const row = await ctx.plugin(
    await load(join(ROOT, 'target/bundle/package.json'), 'dsh-tiller/repair'),
    config,
  )
  return { ctx, stream, row }
}

/** As `startRuntime`, with the host's own chat-completions adapter in front of the endpoint at `baseURL`. */
export async function startAdapter(baseURL) {
  const { ctx } = await startRuntime()
  const models = [{ id: 'muse-spark' }, { id: 'mock-a' }]
  process.env.MOCK_KEY = 'mock'
  const providers = { served: { api: 'openai-completions', baseURL, apiKeyEnv: 'MOCK_KEY', models } }
  await ctx.plugin(await importFromHost('@deepseek-ai/dsh-llm-pi-ai'), { providers })
  return (request) => ctx.llm.stream({ provider: 'served', messages: [], ...request })
}

export const MISSING_DONE = {
  type: 'finish',
  reason: { kind: 'error', failure: { code: 'STREAM_CLOSED', message: 'SSE stream ended without [DONE]' } },
}

async function* play(chunks) {
  for (const chunk of chunks) yield chunk
}
