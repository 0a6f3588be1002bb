// A 30-step tool loop on an instant model, with Sol active.

import { bash, call } from '../support/mock.mjs'
import { interleave, ratioRows, timeTurn, withTrio } from './support/trio.mjs'

const TASK = 'Implement the next ten modules'
const FILES = { 'package.json': '{"scripts": {"test": "true"}}', Makefile: 'test:\n\t@echo "3 passed"\n' }

let tasks = 0

/** Writes, reads and shell commands in turn, ending on a check so that Sol asks for no further step. */
function nextTask({ mock }) {
  const task = ++tasks
  const steps = Array.from({ length: 10 }, (_, n) => {
    const file_path = `module-${task}-${n}.js`
    return [
      call('write', { file_path, content: `export const value = ${n}\n` }),
      call('read', { file_path }),
      bash(n < 9 ? `grep -n value ${file_path} | head -5` : 'make test'),
    ]
  })
  return mock.on(`${TASK}, batch ${task}.`, [...steps.flat(), 'Done.'])
}

async function timeTask(session) {
  const { mock } = session.dsh
  mock.requests = []
  const time = await timeTurn(session, nextTask(session.dsh))
  if (mock.requests.length !== 31) throw new Error(`The loop took ${mock.requests.length} requests, not 31`)
  return time
}

export default () =>
  withTrio({ model: 'gpt-5.6-sol' }, async (trio) => {
    const fresh = await interleave(trio, { warmUp: 4, rounds: 24 }, async (dsh) =>
      timeTask(await dsh.newSession({ files: FILES })),
    )

    const long = new Map()
    for (const dsh of trio) {
      long.set(dsh, await dsh.newSession({ files: FILES }))
      for (let task = 0; task < 9; task++) await timeTask(long.get(dsh))
    }
    const { text } = await long.get(trio[0]).command('/sol verify')
    if (!text.startsWith('PASS')) throw new Error(`Sol did not follow the loop: ${text}`)
    const late = await interleave(trio, { rounds: 12 }, async (dsh) => {
      const fork = await long.get(dsh).fork()
      await timeTurn(fork, dsh.mock.on('Hello again', ['Hello.']))
      return timeTask(fork)
    })
    return [
      ...ratioRows('30-step tool loop, Sol active', 1.05, fresh),
      ...ratioRows('The same in a session ten times as long', 1.05, late),
    ]
  })
