// Makes the mock an endpoint of all four protocols whose replies end as a test says.

import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { MODELS, ROOT } from './home.mjs'
import { encodeReply, PROTOCOLS } from './wire.mjs'

const retryPolicy = { mode: 'normal', backoff: { initialDelayMs: 1, maxDelayMs: 2 } }
const models = MODELS.map((id) => ({ id }))
const TOOL_RESULT = /"role":"tool"|"type":"function_call_output"|"type":"tool_result"/

/** A chat-completions stream that llama.cpp sent: `text`, `call` or `runaway`. */
export const recorded = (name) => readFileSync(join(ROOT, `crates/repair/tests/cases/llama-cpp/${name}.sse`))

export function recordedText(name) {
  const events = String(recorded(name)).match(/(?<=^data: ){.*/gm)
  return events.map((event) => JSON.parse(event).choices[0]?.delta.content ?? '').join('')
}

export const providerOf = (protocol) => (protocol === 'deepseek' ? 'deepseek-official' : protocol)

/** One provider for each protocol, with the host's cap on retries but no wait between them. */
export function endingSettings(mock, more = {}) {
  const route = (api) => ({ baseURL: `${mock.url}/${api}`, models, retryPolicy, ...more })
  const apis = PROTOCOLS.filter((protocol) => protocol !== 'deepseek')
  return {
    'agent-default-model': { provider: apis[0], model: MODELS[0] },
    'llm-pi-ai': {
      providers: Object.fromEntries(apis.map((api) => [api, { api, apiKeyEnv: 'MOCK_KEY', ...route(api) }])),
    },
    'llm-deepseek': route('deepseek'),
  }
}

export class Endings {
  #scripts = new Map()

  constructor(dsh) {
    this.dsh = dsh
    dsh.mock.intercept((request, res) => this.#serve(request, res))
  }

  /**
   * Starts a turn. Its first step gets `attempts` in order, the last one from then on; later steps get `later`.
   * An attempt is bytes, or `{sse, ending}` with an ending of `eof`, `reset` or `hang`. `hungUp` counts the
   * hanging ones that DSH has closed.
   */
  async start(protocol, attempts, { model = 'muse-spark', files, later, session } = {}) {
    session ??= await this.dsh.newSession({ provider: providerOf(protocol), model, files })
    const trigger = `Ending ${randomUUID()}`
    const script = { attempts, later, requests: [], laterRequests: [], hungUp: { count: 0 } }
    this.#scripts.set(trigger, script)
    const from = (await session.events(1)).at(-1)?.seq ?? -1
    const turn = await session.send(trigger)
    const outcome = async () => {
      const { reason } = await turn.ended()
      const events = (await session.events()).filter(({ seq }) => seq > from)
      return { session, reason, ...script, ...summarize(events) }
    }
    return { session, outcome }
  }

  /** Runs a turn to its end. See `summarize` for what comes back. */
  async run(protocol, attempts, options) {
    return (await this.start(protocol, attempts, options)).outcome()
  }

  #serve({ url, body, isTitle }, res) {
    const protocol = url.split('/')[1]
    const sent = JSON.stringify(body)
    const trigger = sent.match(/Ending [\da-f-]{36}/g)?.at(-1)
    const script = this.#scripts.get(trigger)
    if (!script) return false
    let reply = encodeReply(protocol, [{ text: 'Done.' }])
    if (isTitle) reply = encodeReply(protocol, [{ text: 'Endings' }], 'unterminated')
    else if (TOOL_RESULT.test(sent.slice(sent.lastIndexOf(trigger)))) {
      reply = script.later?.[script.laterRequests.length] ?? reply
      script.laterRequests.push(body)
    } else {
      reply = script.attempts[script.requests.length] ?? script.attempts.at(-1)
      script.requests.push(body)
    }
    const { sse, ending } = reply.ending ? reply : { sse: reply, ending: 'eof' }
    res.writeHead(200, { 'content-type': 'text/event-stream' })
    if (ending === 'hang') res.on('close', () => script.hungUp.count++)
    if (ending === 'eof') res.end(sse)
    else res.write(sse, () => ending === 'reset' && res.destroy())
    return true
  }
}

/** What a turn kept, ran, retried and told the person. */
function summarize(events) {
  const data = (wanted) => events.filter(({ type }) => type === wanted).map((event) => event.data)
  const replies = data('assistant/message')
  const ours = data('command/run').filter(({ name }) => name === 'tiller-repair')
  return {
    replies,
    text: replies[0]?.message.content.flatMap(({ type, text }) => (type === 'text' ? text : [])).join(''),
    calls: data('tool/call').map((call) => ({ name: call.name, arguments: call.arguments })),
    retries: data('llm/retry').map(({ failure }) => failure),
    notices: ours.map(
      ({ commandId }) => data('command/done').find((done) => done.commandId === commandId).text,
    ),
  }
}
