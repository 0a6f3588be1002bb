// What stream repair adds to each chunk, and what it holds, in the host's LLM runtime with and without the row.

import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { MISSING_DONE, startRuntime } from '../support/runtime.mjs'
import { median } from './support/trio.mjs'

const SIZES = [10_000, 100_000]
const RUNS = 15
const TARGET_MICROSECONDS = 2
/** Ten times the chunks may cost this much more for each and still count as flat. */
const FLAT_MICROSECONDS = 0.25
const FINISH = { type: 'finish', reason: { kind: 'stop' }, replayState: { response: {} } }

const text = (at) => ({
  type: 'text-delta',
  index: 0,
  text: at % 12 === 11 ? `${at}.\n` : `w${at % 100} `,
})
const argument = (argumentsDelta) => ({
  type: 'tool-call-delta',
  index: 0,
  id: 'c',
  name: 'write',
  argumentsDelta,
})

function* answer(size) {
  yield { type: 'block-start', index: 0, blockType: 'text' }
  for (let at = 0; at < size; at++) yield text(at)
}

function* call(size) {
  yield { type: 'block-start', index: 0, blockType: 'tool-call' }
  yield argument('{"content":"')
  for (let at = 0; at < size; at++) yield argument(`w${at % 100} `)
  yield argument('"}')
}

const STREAMS = [
  ['text, other route', 'mock-a', answer, FINISH],
  ['call, other route', 'mock-a', call, FINISH],
  ['text, healthy', 'muse-spark', answer, FINISH],
  ['text, repaired', 'muse-spark', answer, MISSING_DONE],
  ['call, repaired', 'muse-spark', call, MISSING_DONE],
]

setFlagsFromString('--expose-gc')
const collect = runInNewContext('gc')

/** CPU time, which other work on the machine disturbs less than it does the clock. */
async function microseconds(runtime, chunks, model) {
  const before = process.cpuUsage()
  let last
  for await (const chunk of runtime.stream(chunks, { model })) last = chunk
  const { user, system } = process.cpuUsage(before)
  if (runtime.row && last.reason.kind === 'error') throw new Error('The stream was not repaired')
  return user + system
}

/** The heap just before the finish, when the most is held. */
async function heapAtEnd(runtime, deltas, model) {
  let bytes
  function* measured() {
    yield* deltas
    collect()
    bytes = process.memoryUsage().heapUsed
    yield FINISH
  }
  await microseconds(runtime, measured(), model)
  return bytes
}

export default async function measure() {
  const [stock, tiller] = [await startRuntime({ repair: false }), await startRuntime()]
  const added = async (gauge) => (await gauge(tiller)) - (await gauge(stock))
  const rows = []
  for (const [stream, model, deltas, finish] of STREAMS) {
    const costs = []
    for (const size of SIZES) {
      const chunks = [...deltas(size), finish]
      const runs = []
      while (runs.length < RUNS) runs.push(await added((runtime) => microseconds(runtime, chunks, model)))
      costs.push(median(runs) / size)
    }
    const held = await added((runtime) => heapAtEnd(runtime, deltas(SIZES[1]), model))
    rows.push({
      measure: `Stream repair, added per chunk at 10,000 and 100,000 chunks: ${stream}`,
      target: `under ${TARGET_MICROSECONDS} µs, flat`,
      result: `${costs.map((cost) => cost.toFixed(2)).join(' and ')} µs; ${(Math.max(held, 0) / 1e6).toFixed(1)} MB held`,
      met: Math.max(...costs) < TARGET_MICROSECONDS && costs[1] < costs[0] + FLAT_MICROSECONDS,
    })
  }
  return rows
}
