// How long the gate takes over one shell command: through the Wasm boundary, as the server calls it.

import { readFileSync } from 'node:fs'
import createGlue from '../../server-plugin/generated/glue.js'

const RUNS = 101
const TARGET_MS = 0.2
const LIMIT_BYTES = 64 * 1024

const bytesOf = (path) => readFileSync(new URL(path, import.meta.url))
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]

export default async function measure() {
  const core = createGlue(FinalizationRegistry)
  core.initSync({ module: bytesOf('../../server-plugin/generated/core_bg.wasm') })
  const config = { allowTools: [], allowCommands: [] }
  const time = (input) => {
    const request = {
      call: { tool: 'bash', input },
      restrictions: [{ kind: 'plan' }],
      config,
      grants: [],
      delegated: false,
    }
    const start = performance.now()
    core.gateJudge(request)
    return performance.now() - start
  }
  const median = (input, runs) =>
    quantile(
      Array.from({ length: runs }, () => time(input)),
      0.5,
    )

  const lines = String(bytesOf('../../crates/shell/tests/cases/basics.jsonl')).trim().split('\n')
  const commands = lines.map((line) => JSON.parse(line).command)
  const first = time(commands[0])
  const times = commands.map((command) => median(command, RUNS))
  const [typical, slow] = [quantile(times, 0.5), quantile(times, 0.99)]

  const piece = 'grep -n "a b" src/*.rs | sort | head -5; '
  const filling = (bytes) => piece.repeat(Math.floor(bytes / piece.length))
  const [small, large, over] = [LIMIT_BYTES / 8, LIMIT_BYTES, 2 * LIMIT_BYTES].map((bytes) =>
    median(filling(bytes), 21),
  )
  return [
    {
      measure: `Gate, one shell command: median and 99th percentile of ${commands.length}, and the first call`,
      target: `median under ${TARGET_MS} ms`,
      result: `${typical.toFixed(3)} and ${slow.toFixed(3)} ms; first ${first.toFixed(1)} ms`,
      met: typical < TARGET_MS,
    },
    {
      measure: 'Gate, a line of 8 kB, of 64 kB, and of 128 kB, which is past the limit',
      target: 'linear; past the limit, cheaper than at it',
      result: `${small.toFixed(2)}, ${large.toFixed(2)} and ${over.toFixed(2)} ms`,
      met: large < 2 * 8 * small && over < large,
    },
  ]
}
