// Replies that run away, leak a call or die in band, and streams recorded from a real server.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { chat, screenshot, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { Endings, endingSettings, recorded, recordedText } from '../support/endings.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { until } from '../support/until.mjs'
import { completionsDelta, DEEPSEEK_SPEAKS, encodeReply, PROTOCOLS } from '../support/wire.mjs'

const [COMPLETIONS] = PROTOCOLS
const UNCOVERED = { model: 'mock-a' }
const CAP = 6

// Through JSON, since 0.1 cannot edit the YAML aliases that a shared object is saved as.
const dsh = useDsh({ settings: (mock) => JSON.parse(JSON.stringify(endingSettings(mock))) })
const browser = useBrowser()
let endings
const run = (...turn) => {
  endings ??= new Endings(dsh)
  return endings.run(...turn)
}

const whole = (protocol, text = 'Whole.') => encodeReply(protocol, [{ text }])
const onEachProtocol = (run) => Promise.all(PROTOCOLS.map(run))
const data = (payload) => `data: ${JSON.stringify(payload)}\n\n`
const CIRCLES = ['Let me check again. ', 'Wait, that is wrong. ', 'Maybe it is the config. ']
const LOOP = Array.from({ length: 800 }, (_, at) => CIRCLES[Math.floor(Math.abs(Math.sin(at)) * 1000) % 3])
const LEAK =
  'Writing it.\n<tool_call>\n{"name": "write", "arguments": {"file_path": "a.txt", "content": "a"}}\n</tool_call>'

async function withRoutes(t, more) {
  const set = (more) => dsh.configure('llm-pi-ai', endingSettings(dsh.mock, more)['llm-pi-ai'])
  t.after(() => set())
  await set(more)
}

describe('on any route', () => {
  test('an error in the middle of a call is a cut, whatever its words', async () => {
    const cutCall = encodeReply(COMPLETIONS, [{ name: 'write', arguments: '{"file_path":"a' }], 'cut')
    const sse = cutCall + data({ error: { message: 'Provider returned error' } })
    const { requests, text, calls } = await run(COMPLETIONS, [sse, whole(COMPLETIONS)], UNCOVERED)
    assert.deepEqual([requests.length, text, calls], [2, 'Whole.', []])
  })

  test('a loop is hung up on, kept out of the history and tried again', async () => {
    for (const part of [{ reasoning: LOOP }, { text: LOOP }]) {
      await onEachProtocol(async (protocol) => {
        const endless = { sse: encodeReply(protocol, [part], 'cut'), ending: 'hang' }
        const { session, text, retries, hungUp } = await run(protocol, [endless, whole(protocol)], UNCOVERED)
        assert.deepEqual([text, retries.length], ['Whole.', 1], protocol)
        await until('DSH to close the request', () => hungUp.count === 1)
        const next = await run(protocol, [whole(protocol)], { session })
        assert.doesNotMatch(JSON.stringify(next.requests), /that is wrong/)
      })
    }
  })

  test('a leaked call never runs and is tried again, whole or cut; an example is kept', async () => {
    const dsml = '<｜DSML｜function_calls>\n<｜DSML｜invoke name="write">\n<｜DSML｜parameter name="file_'
    await onEachProtocol(async (protocol) => {
      const example = `\`\`\`\n${LEAK}\n\`\`\``
      const parts = [{ text: LEAK }, { text: dsml }, { reasoning: LEAK }, { text: example }]
      const attempts = parts.map((part) => encodeReply(protocol, [part]))
      const { text, calls, retries } = await run(protocol, attempts, UNCOVERED)
      assert.deepEqual([text, calls, retries.length], [example, [], 3], protocol)
    })
  })

  test('a cut reported in band is retried, and its call never runs', async () => {
    const error = { code: 'request_timeout', message: 'stream disconnected before completion' }
    const reports = {
      'openai-completions': data({ error }),
      'openai-responses': `event: error\n${data({ type: 'error', ...error, code: 'server_error' })}`,
      'anthropic-messages': `event: error\n${data({ type: 'error', error: { type: 'api_error', message: error.message } })}`,
    }
    await onEachProtocol(async (protocol) => {
      const cut = encodeReply(
        protocol,
        [{ name: 'write', arguments: '{"file_path":"a.txt","content":"on' }],
        'cut',
      )
      const attempts = [cut + (reports[protocol] ?? reports[DEEPSEEK_SPEAKS]), whole(protocol)]
      for (const model of ['mock-a', 'muse-spark']) {
        const { session, text, calls } = await run(protocol, attempts, { model })
        assert.deepEqual([text, calls, session.file('a.txt')], ['Whole.', [], undefined], protocol)
      }
    })
  })

  test('when every attempt fails, each session shows why and what to set', async () => {
    for (const [name, attempt, words] of [
      ['loop', encodeReply(COMPLETIONS, [{ text: LOOP.join('') }]), /kept repeating.*stopRunaways/],
      ['leak', whole(COMPLETIONS, LEAK), /arrived as text.*retryLeakedCalls/],
      ['marker', encodeReply(COMPLETIONS, [{ text: 'Twelve.' }], 'unterminated'), /set modelPattern to/],
    ]) {
      const { session, requests, replies } = await run(COMPLETIONS, [attempt], UNCOVERED)
      assert.deepEqual([requests.length, replies], [CAP, []])
      const page = await browser.open(dsh, { session })
      const shown = chat(page).getByText(words).filter({ visible: true })
      await until(`${words} to show once`, async () => (await shown.count()) === 1)
      await screenshot(page, `repair-failed-${name}${ON_OLD_HOST ? '-0.1' : ''}`)
      await page.close()
    }
  })

  test('a policy that retries for ever does not pay for a loop for ever', async (t) => {
    await withRoutes(t, { retryPolicy: { mode: 'always', backoff: { initialDelayMs: 1, maxDelayMs: 2 } } })
    const loops = Array(CAP + 1).fill(whole(COMPLETIONS, LOOP.join('')))
    const { requests, reason } = await run(COMPLETIONS, [...loops, whole(COMPLETIONS)], UNCOVERED)
    assert.deepEqual([requests.length, reason.kind], [CAP, 'error'])
  })

  test('a setting turns each check off', async (t) => {
    t.after(() => dsh.configure('tiller-repair'))
    for (const [key, text] of [
      ['stopRunaways', LOOP.join('')],
      ['retryLeakedCalls', LEAK],
    ]) {
      await dsh.configure('tiller-repair', { [key]: false })
      assert.equal((await run(COMPLETIONS, [whole(COMPLETIONS, text)])).text, text)
    }
  })
})

describe('on a covered route', () => {
  test('the token limit inside a code fence finishes as max-tokens in one request, on other routes too', async (t) => {
    await withRoutes(t, { models: ['muse-spark', UNCOVERED.model].map((id) => ({ id, maxTokens: 64 })) })
    const usage = data({ choices: [], usage: { prompt_tokens: 40, completion_tokens: 64 } })
    const cutCall = encodeReply(COMPLETIONS, [{ name: 'write', arguments: '{"file_path":"a' }], 'cut')
    for (const [start, route] of ['', cutCall].flatMap((start) => [[start], [start, UNCOVERED]])) {
      const sse = completionsDelta({ content: '```py\nprint(' }) + start + usage
      const { requests, reason, text, calls } = await run(COMPLETIONS, [sse], route)
      assert.deepEqual([requests.length, reason.kind, text, calls], [1, 'max-tokens', '```py\nprint(', []])
    }
  })

  test('Chinese that stops mid-sentence is retried', async () => {
    const attempts = ['主要原因是配置文件里的', '这是正常的'].map((content) => completionsDelta({ content }))
    const { requests, text } = await run(COMPLETIONS, attempts)
    assert.deepEqual([requests.length, text], [2, '这是正常的'])
  })
})

describe("llama.cpp's streams", () => {
  const COMMAND = { command: 'echo hello world > a.txt && echo second line >> a.txt' }
  const SPEAKERS = ON_OLD_HOST ? [COMPLETIONS, 'deepseek'] : [COMPLETIONS]
  const argumentsOf = ({ calls }) => calls.map((call) => JSON.parse(call.arguments))
  const beforeFinish = (sse) => sse.subarray(0, sse.indexOf('data: {"choices":[{"finish_reason":"'))

  test('pass unchanged, and complete without their terminator', async () => {
    for (const protocol of SPEAKERS) {
      for (const [shorten, notices] of [
        [(sse) => sse, 0],
        [beforeFinish, 1],
      ]) {
        const said = await run(protocol, [shorten(recorded('text'))])
        assert.deepEqual(
          [said.requests.length, said.text, said.notices.length],
          [1, recordedText('text'), notices],
        )
        const called = await run(protocol, [shorten(recorded('call'))])
        assert.deepEqual(
          [called.requests.length, argumentsOf(called), called.notices.length],
          [1, [COMMAND], notices],
        )
      }
    }
  })

  test('a loop that the server ends early is kept, and one that goes on is not', async () => {
    const sse = recorded('runaway')
    const short = await run(COMPLETIONS, [sse], UNCOVERED)
    assert.deepEqual([short.reason.kind, short.text], ['max-tokens', recordedText('runaway')])
    const more = completionsDelta({ content: '春水、' }).repeat(1650)
    const endless = { sse: beforeFinish(sse) + more, ending: 'hang' }
    assert.equal((await run(COMPLETIONS, [endless, whole(COMPLETIONS)], UNCOVERED)).text, 'Whole.')
  })
})
