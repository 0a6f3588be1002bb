// What release 0.2.0 stored still opens whole.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { verdict } from '../support/sol.mjs'
import { loadStored } from '../support/stored.mjs'
import { script, Tree } from '../support/tree.mjs'

let sessions
const dsh = useDsh({
  prepare(dsh) {
    ;({ sessions } = loadStored(dsh, '0.2.0'))
  },
})

test('a tree has its nodes, and knows which trial was applied', async () => {
  const states = (await new Tree(sessions['tree-root']).nodes()).slice(1).map(({ state }) => state)
  assert.deepEqual(states, ['returned', 'asleep', 'discarded'])
  const { kind, title, trial } = await new Tree(sessions['trial-root']).node(2)
  assert.deepEqual([kind, title, trial.applied], ['trial', 'Trial of Plus', true])
})

test("Sol's verdicts stand", async () => {
  const names = ['sol-failing', 'sol-passing', 'sol-delegating', 'sol-question']
  const verdicts = await Promise.all(names.map((name) => verdict(sessions[name])))
  assert.deepEqual(verdicts, ['FAIL', 'PASS', 'INCOMPLETE', 'UNCHANGED'])
})

test("a session on Plan's model goes back to its own in Build", async () => {
  const { switched } = sessions
  await switched.command('/plan off')
  const words = script(dsh, ['Built.'])
  await switched.prompt(words)
  assert.equal(dsh.mock.sent(words)[0].body.model, 'mock-a')
})
