// What release 0.1.0 stored still opens whole.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { records } from '../support/faults.mjs'
import { bash } from '../support/mock.mjs'
import { lines, read, runTests, verdict, view, write } from '../support/sol.mjs'
import { loadStored } from '../support/stored.mjs'
import { script, Tree, timesIn } from '../support/tree.mjs'
import { NO_CONFINEMENT } from '../support/unconfined.mjs'

let sessions
let settings
const dsh = useDsh({
  patch: [NO_CONFINEMENT],
  prepare(dsh) {
    ;({ sessions, settings } = loadStored(dsh))
  },
})

test('every saved setting holds', async () => {
  const { features } = await dsh.tiller('status', { lang: 'en' })
  assert.equal(Object.keys(settings).length, 5)
  for (const [row, saved] of Object.entries(settings)) {
    const feature = features.find((feature) => feature.row === row)
    const customized = feature.settings.filter(({ customized }) => customized)
    assert.deepEqual(feature.problems, [])
    assert.deepEqual(
      customized.map(({ key, text }) => [key, text]),
      Object.entries(saved).map(([key, value]) => [key, String(value)]),
    )
  }
})

test('a tree has its nodes and handoffs, and goes on', async () => {
  const tree = new Tree(sessions['tree-root'])
  assert.deepEqual(
    (await tree.nodes()).slice(1).map(({ title, state, gist }) => [title, state, gist]),
    [
      ['Redis', 'returned', 'Use Redis, for 30 s.'],
      ['Nightly job', 'asleep', 'Handoff for Cron.'],
      ['Queue', 'discarded', 'Handoff for Queue.'],
    ],
  )
  assert.deepEqual(await new Tree(sessions['tree-branch']).nodes(), await tree.nodes())
  assert.equal(timesIn((await tree.tell(1, ['Again.']))[0], 'Handoff for Redis.'), 1, 'it is not told twice')
  const [woken] = await tree.tell(2, ['Awake.'])
  assert.match(woken.text, /Handoff for Cron\./)
})

test('a session is still in Plan, and its grant holds', async () => {
  const { granted } = sessions
  await granted.prompt(script(dsh, [bash('sh gen.sh'), write('a.mjs')]))
  assert.deepEqual([granted.file('made.txt'), granted.file('a.mjs')], ['ran\nran\n', undefined])
})

test('a repaired reply keeps its row, and is in the history', async () => {
  const { repaired } = sessions
  const words = script(dsh, ['Yes.'])
  await repaired.prompt(words)
  assert.match(dsh.mock.sent(words)[0].text, /The sum is 12\./)
  assert.deepEqual(await records(repaired, 'tiller-repair'), ['{"v":1,"kind":"answer"}'])
})

test("Sol's open work stays open with its checks, and a session that only read is UNCHANGED", async () => {
  for (const [name, expected, files, check] of [
    ['sol-failing', 'FAIL', ['sum.mjs'], /^node --test: failed/],
    ['sol-passing', 'INCOMPLETE', ['sum.mjs'], /^node --test: passed · stale/],
    ['sol-delegating', 'INCOMPLETE', ['notes.mjs', 'sum.mjs'], /^node --test: passed · stale/],
    ['sol-question', 'UNCHANGED', [], /^$/],
  ]) {
    const { changed, checks } = await view(sessions[name])
    assert.deepEqual(
      [await verdict(sessions[name]), changed.map(({ path }) => path)],
      [expected, files],
      name,
    )
    assert.match(checks.map(({ command, detail }) => `${command}: ${detail}`).join(), check, name)
  }
})

test("Sol's sessions keep their mode and their records, and take a turn", async () => {
  assert.equal((await lines(sessions['sol-failing'])).Mode, 'coding (chosen)')
  assert.match((await records(sessions['sol-delegating'], 'sol-record')).join(), /"kind":"children"/)
  for (const name of ['sol-failing', 'sol-passing', 'sol-delegating', 'sol-question']) {
    const before = await verdict(sessions[name])
    const { reason } = await sessions[name].prompt(script(dsh, ['It adds.'], 'What is sum.mjs for?'))
    assert.deepEqual([reason.kind, await verdict(sessions[name])], ['completed', before], name)
  }
})

test("Sol's open work gets PASS from a whole passing run", async () => {
  const repair = [read('sum.mjs'), write('sum.mjs', 'export const sum = (a, b) => a + b\n')]
  for (const [name, steps] of [
    ['sol-failing', repair],
    ['sol-passing', []],
    ['sol-delegating', []],
  ]) {
    await sessions[name].prompt(script(dsh, [...steps, runTests], 'Finish the fix'))
    assert.equal(await verdict(sessions[name]), 'PASS', name)
  }
})
