// The scripted model: a chat-completions and Messages endpoint on loopback, and the only thing the tests mock.

import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { encodeReply } from './wire.mjs'

/** A step that calls one tool. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] })
export const bash = (command, more = {}) => call('bash', { command, description: 'Run a command', ...more })
/** The id of the first background job that a text names. */
export const jobIn = (text) => /job (bash-\w+)/.exec(text)[1]

export function textOf({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '')
}

/** A promise with its `release`, for holding a reply until the test is ready. */
export function latch() {
  const { promise, resolve } = Promise.withResolvers()
  return Object.assign(promise, { release: resolve })
}

/** Real providers refuse a request with anything between a tool call and its result. */
function brokenExchange(messages) {
  let owed = 0
  for (const message of messages) {
    if (owed > 0 !== (message.role === 'tool')) return true
    owed = message.role === 'tool' ? owed - 1 : (message.tool_calls?.length ?? 0)
  }
  return owed > 0
}

const raw = (args) => (typeof args === 'string' ? args : JSON.stringify(args))
const speaksMessages = ({ url }) => /\/messages(\?|$)/.test(url)

/** A Messages request's conversation, in the form of chat completions. */
function asChat({ system, messages }) {
  const converted = messages.flatMap(({ role, content }) => {
    const blocks = (wanted) => [content].flat().filter(({ type }) => type === wanted)
    const results = blocks('tool_result').map(({ content }) => ({ role: 'tool', content }))
    if (results.length > 0 && blocks('text').length === 0) return results
    return [...results, { role, content, tool_calls: blocks('tool_use') }]
  })
  return [{ role: 'system', content: system }, ...converted]
}

export class Mock {
  /** Every request but those for titles: `{url, body, messages, trigger, step, text}`. */
  requests = []
  /** The reply when no script applies, or past a script's end. */
  fallback = 'OK.'
  #scripts = new Map()
  #handlers = []
  #callCount = 0
  // Idle connections stay open, or a busy DSH would now and then reuse one just as it closes.
  #server = createServer({ keepAliveTimeout: 0 }, (req, res) =>
    this.#serve(req, res).catch((error) => res.destroy(error)),
  )

  static async start() {
    const mock = new Mock()
    await once(mock.#server.listen(0, '127.0.0.1'), 'listening')
    mock.url = `http://127.0.0.1:${mock.#server.address().port}`
    return mock
  }

  /**
   * Scripts the replies after the latest user message that contains `trigger`. `steps` is a list, or a
   * function of the request. A step is text; `{text, reasoning, calls: [{name, args}], usage, finish}`,
   * where `finish: null` leaves the ending out; `{status, error}`; or an async function giving one of those.
   */
  on(trigger, steps) {
    this.#scripts.set(trigger, steps)
    return trigger
  }

  /** Sees each request first. Returns true if it answered `res` itself. */
  intercept(handler) {
    this.#handlers.push(handler)
  }

  sent(trigger) {
    return this.requests.filter((request) => request.trigger === trigger)
  }

  /** The tool results that the model was shown since the trigger, in its latest request. */
  toolResults(trigger) {
    const { messages, at } = this.sent(trigger).at(-1)
    return messages
      .slice(at)
      .filter(({ role }) => role === 'tool')
      .map(textOf)
  }

  close() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  #locate(messages) {
    const triggers = [...this.#scripts.keys()].sort((a, b) => b.length - a.length)
    for (let at = messages.length - 1; at >= 0; at--) {
      const text = messages[at].role === 'user' ? textOf(messages[at]) : ''
      const trigger = triggers.find((candidate) => text.includes(candidate))
      if (trigger)
        return { trigger, at, step: messages.slice(at).filter(({ role }) => role === 'assistant').length }
    }
    return {}
  }

  async #serve(req, res) {
    const body = await json(req)
    const messages = speaksMessages(req) ? asChat(body) : (body.messages ?? [])
    const isTitle = !body.tools && JSON.stringify(body).includes('Create a concise title')
    const request = {
      url: req.url,
      body,
      messages,
      isTitle,
      ...this.#locate(messages),
      get text() {
        return messages.map(textOf).join('\n')
      },
    }
    if (!isTitle) this.requests.push(request)
    for (const handler of this.#handlers) if (await handler(request, res)) return
    if (isTitle) return this.#reply(res, { text: this.title?.(request) ?? 'Scripted session' })
    if (brokenExchange(messages)) {
      return this.#reply(res, {
        status: 400,
        error: { message: 'A tool call must be followed by its result.' },
      })
    }
    const script = this.#scripts.get(request.trigger)
    const planned = (Array.isArray(script) ? script[request.step] : script) ?? this.fallback
    const step = (typeof planned === 'function' ? await planned(request) : planned) ?? 'OK.'
    this.#reply(res, typeof step === 'string' ? { text: step } : step)
  }

  #reply(
    res,
    { status, error, text, reasoning, calls = [], usage, finish = calls.length ? 'tool_calls' : 'stop' },
  ) {
    if (status)
      return res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error }))
    res.writeHead(200, { 'content-type': 'text/event-stream' })
    if (speaksMessages(res.req)) {
      const said = [reasoning && { reasoning }, text && { text }].filter(Boolean)
      const parts = calls.map(({ name, args }) => ({
        id: `call_${++this.#callCount}`,
        name,
        arguments: raw(args),
      }))
      return res.end(
        encodeReply('anthropic-messages', [...said, ...parts], finish === null ? 'unterminated' : 'finished'),
      )
    }
    const send = (choice, more) =>
      res.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], ...more })}\n\n`)
    if (reasoning) send({ delta: { reasoning_content: reasoning } })
    if (text) send({ delta: { content: text } })
    calls.forEach(({ name, args }, index) => {
      const fn = { name, arguments: raw(args) }
      send({
        delta: { tool_calls: [{ index, id: `call_${++this.#callCount}`, type: 'function', function: fn }] },
      })
    })
    if (finish === null) return res.end()
    send(
      { delta: {}, finish_reason: finish },
      { usage: usage ?? { prompt_tokens: 100, completion_tokens: 10 } },
    )
    res.end('data: [DONE]\n\n')
  }
}
