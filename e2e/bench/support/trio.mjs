// Tiller beside two stock servers. The second stock server gives the noise floor.

import { join } from 'node:path'
import { Dsh } from '../../support/dsh.mjs'
import { ROOT } from '../../support/home.mjs'

export const METER = { insert: [{ id: 'meter', name: join(ROOT, 'e2e/fixtures/meter.mjs') }] }

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

export const meter = (dsh, endpoint, payload) => dsh.rpc(endpoint, payload, '/meter')

/** Runs `use([tiller, stock, stockAgain])`. */
export async function withTrio(options, use) {
  const trio = [new Dsh(), new Dsh(), new Dsh()]
  try {
    for (const [place, dsh] of trio.entries()) {
      const env = { NODE_OPTIONS: '--expose-gc' }
      await dsh.setUp({ ...options, env, patch: [METER], ...(place > 0 && { bundle: false }) })
    }
    return await use(trio)
  } finally {
    await Promise.all(trio.map((dsh) => dsh.tearDown()))
  }
}

/** Takes `sample(dsh)` from each server in turn, starting with another each round. Warm-up rounds are dropped. */
export async function interleave(trio, { warmUp = 1, rounds }, sample) {
  const samples = trio.map(() => [])
  for (let round = -warmUp; round < rounds; round++) {
    for (let turn = 0; turn < trio.length; turn++) {
      const place = (round + warmUp + turn) % trio.length
      const taken = await sample(trio[place])
      if (round >= 0) samples[place].push(taken)
    }
  }
  return samples
}

/** Wall and server CPU milliseconds of one turn. It listens for the end, because polling would cost CPU. */
export async function timeTurn(session, text) {
  const { dsh, id } = session
  await meter(dsh, 'expectTurn', { id })
  const ended = meter(dsh, 'turnEnd', { id })
  const [cpu, start] = [await meter(dsh, 'cpu'), performance.now()]
  await dsh.rpc('session.prompt', { sessionId: id, mode: 'queue', content: [{ type: 'text', text }] })
  const { reason } = await ended
  const wall = performance.now() - start
  if (reason.kind !== 'completed') throw new Error(`The turn did not complete: ${JSON.stringify(reason)}`)
  return { wall, cpu: (await meter(dsh, 'cpu')) - cpu }
}

/**
 * A row for one meter: the median over rounds of Tiller's time against the mean of that round's two stock
 * times, beside the same for one stock server against the other.
 */
export function ratioRow(measure, limit, samples, kind) {
  const [tiller, stock, again] = samples.map((taken) => taken.map((sample) => sample[kind]))
  const ratio = median(tiller.map((time, round) => (2 * time) / (stock[round] + again[round])))
  const noise = median(again.map((time, round) => time / stock[round]))
  return {
    measure: `${measure}, ${kind === 'cpu' ? 'server CPU' : 'wall time'}`,
    target: `at most ${limit} × stock`,
    result: `${ratio.toFixed(3)} × ${median([...stock, ...again]).toFixed(0)} ms (stock to stock ${noise.toFixed(3)})`,
    met: ratio <= limit,
  }
}

export const ratioRows = (measure, limit, samples) =>
  ['wall', 'cpu'].map((kind) => ratioRow(measure, limit, samples, kind))
