// What confinement adds to a command: the same steps in Plan and in Build, under full access.

import { Dsh } from '../support/dsh.mjs'
import { bash } from '../support/mock.mjs'
import { METER, median, timeTurn } from './support/trio.mjs'

const TARGET_MS = 50
const STEPS = 10
const ROUNDS = 9
const FILES = { 'a.sh': 'echo fine\n', Makefile: 'test:\n\t@echo fine\n' }
const COMMANDS = { 'a read': 'echo fine', 'a script': 'sh a.sh', 'a check': 'make test' }

export default async function measure() {
  const dsh = await new Dsh().setUp({ patch: [METER] })
  let turns = 0
  async function timeStep(mode, command) {
    const session = await dsh.newSession({ files: FILES })
    await session.command('/permission danger-full-access')
    await session.command(mode)
    if (!(await session.command('/tiller')).text.includes('Confinement: sealed'))
      throw new Error('This machine cannot seal a command')
    // A number in each keeps the host from taking them for a loop.
    const steps = Array.from({ length: STEPS }, (_, step) => bash(`${command} # ${step}`))
    dsh.mock.requests = []
    const trigger = dsh.mock.on(`Turn ${++turns}.`, steps)
    const { wall } = await timeTurn(session, trigger)
    const results = dsh.mock.toolResults(trigger)
    if (results.join('') !== 'fine\n'.repeat(STEPS)) throw new Error(`${command} gave ${results}`)
    return wall / STEPS
  }
  try {
    const rows = []
    for (const [kind, command] of Object.entries(COMMANDS)) {
      const [free, added] = [[], []]
      for (let round = 0; round < ROUNDS; round++) {
        const times = {}
        for (const mode of round % 2 ? ['/plan', '/plan off'] : ['/plan off', '/plan'])
          times[mode] = await timeStep(mode, command)
        free.push(times['/plan off'])
        added.push(times['/plan'] - times['/plan off'])
      }
      rows.push({
        measure: `Confinement, added to ${kind}`,
        target: `${TARGET_MS} ms`,
        result: `${median(added).toFixed(0)} ms, on a step of ${median(free).toFixed(0)} ms`,
        met: median(added) <= TARGET_MS,
      })
    }
    return rows
  } finally {
    await dsh.tearDown()
  }
}
