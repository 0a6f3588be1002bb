// One story, in order: a tree is built, DSH is killed, files go missing, and Tiller is removed.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { globSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { ROOT } from '../support/home.mjs'
import { latch } from '../support/mock.mjs'
import { ASKS, report, script, split, Tree, timesIn } from '../support/tree.mjs'

const neighbour = { id: 'neighbour', name: join(ROOT, 'e2e/fixtures/solo-thinking-names.mjs') }
const dsh = useDsh({
  patch: [{ insert: [neighbour] }],
  prepare: ({ home }) => home.install(undefined, 'headless'),
})

let tree
let orphan

function deleteFiles(session) {
  const [folder] = globSync(join(dsh.home.path, 'sessions/*', session.id))
  rmSync(folder, { recursive: true })
}

test("it runs beside a plugin with dsh-solo-thinking's names", async () => {
  tree = await Tree.grow(
    dsh,
    ['Returned', 'Entered', 'Lost', 'Exploring', 'Told'],
    await dsh.newSession({ model: 'mock-b' }),
  )
  await dsh.newSession({ model: 'mock-a' })
  const [{ body }] = await tree.tell(1, [report('return', 'Kept conclusion.')])
  assert.equal(body.tools.filter((tool) => /^(thinking|brainstorm)_/.test(tool.function.name)).length, 11)
  assert.equal((await tree.session.command('/thinking')).kind, 'success')
})

test('every acknowledged action survives kill -9', async () => {
  const lostRoot = await Tree.grow(dsh, ['Orphan'])
  await lostRoot.tell(1, ['Awake.'])
  orphan = new Tree(await lostRoot.branch(1))
  await tree.tell(3, [report('state', 'Kept state.'), 'Noted.'])
  const lost = await tree.branch(3)
  await tree.act({ enter: { node: 2 } })
  dsh.mock.on(ASKS.explore, [latch])
  await tree.act({ explore: { nodes: [4] } })
  const words = script(dsh, [latch])
  await Promise.all([tree.act({ send: { node: 5, text: words } }), tree.run('rename #2: Renamed')])
  await dsh.stop('SIGKILL')
  deleteFiles(lost)
  deleteFiles(lostRoot.session)

  const headless = script(dsh, [split(['One', 'Two']), 'Split without a browser.'])
  const [{ stdout }] = await Promise.all([dsh.home.cli('--profile', 'headless', headless), dsh.start()])
  assert.match(stdout, /Split without a browser/)

  const nodes = await tree.nodes()
  assert.deepEqual(
    nodes.map(({ title }) => title),
    ['Brainstorm', 'Returned', 'Renamed', 'Lost', 'Exploring', 'Told'],
  )
  assert.deepEqual([nodes[1].gist, nodes[1].session.tokens.fresh], ['Kept conclusion.', 110])
  assert.deepEqual([nodes[4].pending, /restart/.test(nodes[4].problem)], [null, true])
  assert.equal(await (await tree.branch(2)).projection('title'), 'Renamed')
  const told = await (await tree.branch(5)).events()
  assert.ok(told.some(({ type, data }) => type === 'user/message' && data.content[0].text === words))
})

test('an unloaded member sees the current tree, keeps its model, and reports to an unloaded root', async () => {
  const member = new Tree(await tree.branch(2))
  assert.deepEqual(await member.nodes(), await tree.nodes())
  const words = script(dsh, [report('return', 'After the restart.')])
  await member.session.prompt(words)
  const [request] = dsh.mock.sent(words)
  assert.deepEqual([request.body.model, timesIn(request, 'Kept conclusion.')], ['mock-b', 1])

  await tree.run('rename Returned: First')
  assert.equal((await member.node(1)).title, 'First')
  const next = script(dsh, ['Noted.'])
  await tree.session.prompt(next)
  for (const text of ['Kept conclusion.', 'After the restart.'])
    assert.equal(timesIn(dsh.mock.sent(next)[0], text), 1)
})

test('a branch whose files are gone restarts from its handoffs, and one whose root is gone still talks', async () => {
  assert.equal((await tree.node(3)).session.presence, 'missing')
  assert.match((await tree.session.command('/brainstorm send Lost: hello')).text, /Restart #3/)
  await tree.run('restart Lost')
  assert.match((await tree.tell(3, ['Back.']))[0].text, /Handoff for Lost\..*Kept state\./s)

  assert.match((await orphan.view()).empty.note, /is gone/)
  const words = script(dsh, [report('return', 'To nobody.'), 'Here it is instead.'])
  assert.equal((await orphan.session.prompt(words)).reason.kind, 'completed')
  assert.match(dsh.mock.toolResults(words)[0], /was not stored/)
})

test('a tree that the headless profile split goes on in the browser', async () => {
  const { sessionId } = (await dsh.sessions()).find(({ cwd }) => cwd === dsh.home.workspace)
  const headless = new Tree(dsh.session(sessionId))
  assert.match((await headless.tell(2, ['Awake.']))[0].text, /Handoff for Two\./)
})

test('every session opens and takes a turn once Tiller is removed', async () => {
  await tree.act({ plan: { node: 1 } })
  await tree.run('end --confirm')
  await dsh.stop()
  await dsh.home.uninstall()
  await dsh.start()
  const sessions = await dsh.sessions()
  assert.ok(sessions.length >= 10)
  await Promise.all(
    sessions.map(async ({ sessionId }) => {
      const session = dsh.session(sessionId)
      assert.equal(await session.command('/brainstorm status'), undefined)
      assert.equal((await session.prompt(script(dsh, ['Fine.']))).reason.kind, 'completed')
    }),
  )
})
