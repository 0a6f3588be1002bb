// The repair row chunk by chunk, in the host's LLM runtime.

import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { traps } from '../fixtures/trap.mjs'
import { HOST } from '../support/home.mjs'
import { MISSING_DONE, startRuntime } from '../support/runtime.mjs'
import { until } from '../support/until.mjs'

const ROUNDS = Number(process.env.TILLER_FUZZ_ROUNDS ?? 200)
const MODELS = ['muse-spark', 'mock-a']

const { instances } = traps
const { stream } = await startRuntime()
const through = (chunks, request) => Array.fromAsync(stream(chunks, request))

const start = (index, blockType) => ({ type: 'block-start', index, blockType })
const say = (text) => ({ type: 'text-delta', index: 0, text })
const argue = (index, argumentsDelta) => ({
  type: 'tool-call-delta',
  index,
  id: `c${index}`,
  name: 'write',
  argumentsDelta,
})
const endCall = (index, raw) => ({
  type: 'block-end',
  index,
  block: { type: 'tool-call', id: `c${index}`, name: 'write', arguments: raw },
})
const usage = (outputTokens) => ({ type: 'usage', usage: { inputTokens: 0, outputTokens } })
const FINISH = { type: 'finish', reason: { kind: 'tool-calls' }, replayState: { response: {} } }

let seed = 1
function below(limit) {
  seed = (seed * 48271) % 2147483647
  return seed % limit
}

const PIECES = ['"', '\\', '{', '}', '[', ']', '\n', '```', '😀', '模', ' the', 'x'.repeat(1500)]
const awkward = () => Array.from({ length: below(14) }, () => PIECES[below(PIECES.length)]).join('')

/** Splits anywhere, even inside an escape or a surrogate pair. */
function split(text) {
  const points = Array.from({ length: below(12) }, () => below(text.length + 1)).sort((a, b) => a - b)
  return [0, ...points].map((from, at) => text.slice(from, points[at]))
}

function interleave(...lists) {
  const mixed = []
  for (let left = lists; left.length > 0; left = left.filter((list) => list.length > 0)) {
    mixed.push(left[below(left.length)].shift())
  }
  return mixed
}

const rawArguments = () => JSON.stringify({ [awkward()]: [awkward(), { n: below(99) }], content: awkward() })
const callChunks = (index, raw) => [
  start(index, 'tool-call'),
  ...split(raw).map((part) => argue(index, part)),
]

test('any split of a healthy stream passes through unchanged', async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const [text, first, second] = [awkward(), rawArguments(), rawArguments()]
    const chunks = [
      ...interleave([start(0, 'text'), ...split(text).map(say)], callChunks(1, first), callChunks(2, second)),
      { type: 'block-end', index: 0, block: { type: 'text', text } },
      endCall(1, first),
      endCall(2, second),
      usage(below(2)),
      FINISH,
    ]
    const passed = await through(chunks, { model: MODELS[round % 2] })
    assert.equal(passed.length, chunks.length)
    assert.ok(
      passed.every((chunk, at) => chunk === chunks[at]),
      `round ${round}`,
    )
  }
})

test('whole arguments are closed as they were sent, and no strict prefix is accepted', async () => {
  for (let round = 0; round < ROUNDS; round++) {
    const raw = rawArguments()
    const repaired = await through([...callChunks(0, raw), MISSING_DONE])
    assert.deepEqual(repaired.slice(-2), [
      endCall(0, raw),
      { type: 'finish', reason: { kind: 'tool-calls' } },
    ])

    const prefix = raw.slice(0, 1 + below(raw.length - 1))
    for (const ending of [[MISSING_DONE], [endCall(0, raw), usage(9), FINISH], []]) {
      const passed = await through([...callChunks(0, prefix), ...ending], { model: MODELS[round % 2] })
      assert.equal(passed.at(-1).reason.kind, 'error', `round ${round}`)
    }
  }
})

test("every message with which the host's adapters report a missing terminator is recognised", async () => {
  const adapters = ['@deepseek-ai/dsh-llm-deepseek/lib/index.js', '@earendil-works/pi-ai/dist/api/*.js']
  const thrown = /new (?:Llm)?Error\(["`]([^"`]*stream ended [^"`]*)["`]/gi
  const messages = globSync(adapters.map((path) => join(HOST, 'node_modules', path))).flatMap((path) =>
    Array.from(readFileSync(path, 'utf8').matchAll(thrown), ([, text]) => text.replace(/\$\{.*?\}/, 'mock')),
  )
  assert.ok(messages.length >= 4)
  const text = [
    start(0, 'text'),
    say('Whole.'),
    { type: 'block-end', index: 0, block: { type: 'text', text: 'Whole.' } },
  ]
  // 0.1's parser has always thrown before that one.
  for (const message of messages.filter((text) => !text.startsWith('SSE payload'))) {
    const failed = { type: 'finish', reason: { kind: 'error', failure: { code: 'TRANSPORT', message } } }
    assert.equal((await through([...text, failed])).at(-1).reason.kind, 'stop', message)
    const cut = await through([...callChunks(0, '{"content":"on'), failed])
    assert.match(cut.at(-1).reason.failure.message, /inside a tool call/, message)
  }
})

test('each chunk is passed on before the next is asked for', async () => {
  let sent = 0
  async function* counted() {
    for (const chunk of [start(0, 'text'), say('Hi'), ...callChunks(1, '{}'), usage(9), MISSING_DONE]) {
      sent++
      yield chunk
    }
  }
  let received = 0
  for await (const { type } of stream(counted())) {
    if (type !== 'block-end' && type !== 'finish') assert.equal(++received, sent)
  }
  assert.ok(received >= 5)
})

test('a trap passes the stream through, and the next stream is repaired', async () => {
  const chunks = [...callChunks(0, JSON.stringify({ content: 'x'.repeat(9000) })), usage(0), MISSING_DONE]
  for (const name of ['repairCovers', 'readArguments', 'judgeEnding']) {
    const before = instances.length
    traps.rule = { name, times: 1 }
    // A route is matched only once, so each round takes a new one.
    const request = { model: `muse-spark-${name}` }
    assert.deepEqual(await through(chunks, request), chunks, name)
    assert.equal((await through(chunks, request)).at(-1).reason.kind, 'tool-calls', name)
    assert.equal(instances.length, before + 1)
  }
})

test('an abandoned stream closes its source and leaves nothing behind', async () => {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  let closed = 0
  async function* endless() {
    try {
      yield argue(0, '{"content":"')
      for (;;) yield argue(0, 'x'.repeat(5000))
    } finally {
      closed++
    }
  }
  const abandon = async (politely) => {
    const tools = []
    const chunks = stream(endless(), { tools })[Symbol.asyncIterator]()
    for (let count = 0; count < 5; count++) await chunks.next()
    if (politely) await chunks.return()
    return new WeakRef(tools)
  }
  const wasmBytes = () => instances.at(-1).exports.memory.buffer.byteLength
  const requests = [await abandon(true)]
  const before = wasmBytes()
  for (let count = 1; count < 400; count++) requests.push(await abandon(count % 2 === 0))
  assert.deepEqual([closed, wasmBytes()], [200, before])
  await until('the requests to be collected', () => {
    collect()
    return requests.every((request) => request.deref() === undefined)
  })
})
