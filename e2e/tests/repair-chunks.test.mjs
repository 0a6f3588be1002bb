// The repair row chunk by chunk, in the host's LLM runtime.

import assert from 'node:assert/strict'
import { globSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { traps } from '../fixtures/trap.mjs'
import { recorded, recordedText } from '../support/endings.mjs'
import { HOST } from '../support/home.mjs'
import { Mock } from '../support/mock.mjs'
import { MISSING_DONE, startAdapter, startRuntime } from '../support/runtime.mjs'
import { until } from '../support/until.mjs'

const ROUNDS = Number(process.env.TILLER_FUZZ_ROUNDS ?? 200)
/** Every file and every byte take minutes, so by default the tests take a sample. */
const THOROUGH = process.env.TILLER_FUZZ_ROUNDS !== undefined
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

const sentence = (at) => `Case ${at} of the parser needs a closer look. `
const verdictOn = async (chunks, request) => (await through(chunks, request)).at(-1).reason

test('a loop ends its source within 16 kB, wherever it starts', async () => {
  const real = recordedText('runaway').slice(-3)
  const circles = ['Let me check again. ', 'Wait, that is wrong. ', 'Maybe it is the config.\n']
  for (const type of ['text-delta', 'reasoning-delta']) {
    for (const next of [() => real, () => circles[below(3)], () => '😀']) {
      let [bytes, closed] = [0, false]
      async function* looping() {
        try {
          for (let at = below(900); at > 0; at--) yield { type, index: 0, text: sentence(at) }
          while (bytes < 100_000) {
            const text = next()
            bytes += Buffer.byteLength(text)
            yield { type, index: 0, text }
          }
        } finally {
          closed = true
        }
      }
      assert.match((await verdictOn(looping(), { model: 'mock-a' })).failure.message, /kept repeating/)
      assert.ok(closed && bytes < 16_000, `${bytes} bytes`)
    }
  }
})

test("a call's arguments are never taken for a loop", async () => {
  const raw = JSON.stringify({ content: 'Again and again. '.repeat(9000) })
  assert.equal((await verdictOn([...callChunks(0, raw), endCall(0, raw), FINISH])).kind, 'tool-calls')
})

test("no README, source file, table or lock file of the host's is stopped or taken for a call", async () => {
  const files = readdirSync(HOST, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(md|[cm]?[jt]s|json|ya?ml|[ct]sv|css|lock)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
  assert.ok(files.length > 5000)
  const request = { model: 'mock-a', tools: [{ name: 'bash' }, { name: 'write' }] }
  const stopped = []
  for (const path of files.filter((_, at) => THOROUGH || at % 40 === 0)) {
    const text = readFileSync(path, 'utf8')
    const chunks = [say(text), { type: 'block-end', index: 0, block: { type: 'text', text } }, FINISH]
    if ((await verdictOn(chunks, request)).kind === 'error') stopped.push(path)
  }
  assert.deepEqual(stopped, [])
})

test("llama.cpp's call, cut at any byte, runs whole or not at all", async (t) => {
  const sse = recorded('call')
  const mock = await Mock.start()
  t.after(() => mock.close())
  // The adapter's client prints each torn event.
  t.mock.method(console, 'error', () => {})
  let sent
  mock.intercept((_request, res) => res.writeHead(200, { 'content-type': 'text/event-stream' }).end(sent))
  const request = await startAdapter(mock.url)
  const tools = [{ name: 'bash', description: 'Run', parameters: { type: 'object', required: ['command'] } }]
  const whole = { command: 'echo hello world > a.txt && echo second line >> a.txt' }
  const finishAt = sse.indexOf('data: {"choices":[{"finish_reason":"')
  const lastPieceAt = sse.lastIndexOf('data: ', finishAt - 1)
  for (let at = 0; at <= sse.length; at++) {
    const isNearTheEnd = at >= lastPieceAt && at <= finishAt
    if (!THOROUGH && !isNearTheEnd && at % 23 !== sse.length % 23) continue
    sent = sse.subarray(0, at)
    const chunks = await Array.fromAsync(request({ model: 'muse-spark', tools }))
    const runs = chunks.at(-1).reason.kind !== 'error'
    if (at <= lastPieceAt || at === finishAt || at === sse.length)
      assert.equal(runs, at > lastPieceAt, `${at}`)
    if (!runs) assert.equal(chunks.at(-1).reason.failure.code, 'TRANSPORT', `${at}`)
    else assert.deepEqual(JSON.parse(chunks.find(({ block }) => block).block.arguments), whole, `${at}`)
  }
})

test('a pattern means what it does in JavaScript, and a slow one is given up', async () => {
  const long = 'accounts/fireworks/models/some-very-long-model-name-that-goes-on-and-on-v2'
  for (const [modelPattern, model, covered] of [
    ['^muse', 'Muse-Spark', false],
    ['luna', 'gpt-5.6-luna-high', true],
    ['^(?!gpt)', 'gpt-5', false],
    ['(?<=/)muse', 'meta/muse-spark', true],
    ['^([\\w-]+/?)*muse-spark$', 'meta/muse-spark', true],
    ['^([\\w-]+/?)*muse-spark$', long, false],
    [`^${long}$|^([\\w-]+/?)*muse-spark$`, long, true],
  ]) {
    const { stream } = await startRuntime({ config: { modelPattern } })
    const passed = await Array.fromAsync(stream([start(0, 'text'), say('Whole.'), MISSING_DONE], { model }))
    assert.equal(passed.at(-1).reason.kind, covered ? 'stop' : 'error', `${modelPattern} on ${model}`)
  }
})

test('a sound pattern is not given up because the machine stalled', async (t) => {
  const model = 'muse-spark-stalled'
  const search = RegExp.prototype.test
  let stalls = 3
  t.mock.method(RegExp.prototype, 'test', function (text) {
    // As when the process is not scheduled: time passes, and no CPU is used.
    if (text === model && stalls-- > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000)
    return search.call(this, text)
  })
  const { stream } = await startRuntime()
  const passed = await Array.fromAsync(stream([start(0, 'text'), say('Whole.'), MISSING_DONE], { model }))
  assert.equal(passed.at(-1).reason.kind, 'stop')
  assert.ok(stalls < 0)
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
