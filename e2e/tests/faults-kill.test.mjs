// A few rounds of the soak, and the kills that need their own timing.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { latch } from '../support/mock.mjs'
import { ASKS, script, Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'
import { SET_UP, Workload } from '../support/workload.mjs'

const dsh = useDsh(SET_UP)

/** A tree whose branch #1 is busy, with a request for its state and a message waiting behind that turn. */
async function backedUp() {
  const tree = await Tree.grow(dsh, ['Busy'])
  const [held, message] = [latch(), script(dsh, [])]
  await tree.act({ send: { node: 1, text: script(dsh, [() => held]) } })
  await tree.act({ refresh: { node: 1 } })
  await tree.act({ send: { node: 1, text: message } })
  return { tree, held, message }
}

async function assertOnlyTheMessageRuns({ tree, message }) {
  const [{ text }] = await tree.tell(1, ['Awake.'])
  assert.deepEqual([text.includes(message), text.includes(ASKS.refresh)], [true, false])
}

test('a request that was still queued is dropped, as its node says, when its row reloads', async () => {
  const waiting = await backedUp()
  const disabled = [...SET_UP.patch, { id: 'tiller-brainstorm', disabled: true }]
  await dsh.applyPatch(disabled, async () => (await dsh.feature('brainstorm')).off)
  await dsh.applyPatch(SET_UP.patch, async () => (await waiting.tree.node(1)).pending === null)
  assert.match((await waiting.tree.node(1)).problem, /restart/)
  waiting.held.release()
  await until('the message', () => dsh.mock.sent(waiting.message).length > 0)
  await assertOnlyTheMessageRuns(waiting)
})

test('so is one that was queued at kill -9, and a switch to Plan just before the kill holds', async () => {
  const waiting = await backedUp()
  const { session } = waiting.tree
  await session.command('/plan')
  await dsh.tiller('plan/status', { session: session.id })
  await dsh.restart('SIGKILL')
  assert.equal((await session.projection('plan')).active, true)
  assert.match((await waiting.tree.node(1)).problem, /restart/)
  await assertOnlyTheMessageRuns(waiting)
})

test('three kills at seeded points lose no acknowledged action, and every session opens', async () => {
  const workload = new Workload(dsh)
  const kinds = ['split', 'send', 'explore', 'Sol mode', 'switch', 'grant', 'task']
  for (const covering of [[], [], kinds]) await workload.round({ covering })
  for (const kind of kinds) assert.ok(workload.acknowledged[kind] > 0, `no ${kind} was acknowledged`)
})
