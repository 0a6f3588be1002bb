import assert from 'node:assert/strict'
import { test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { bash, call, latch, textOf } from '../support/mock.mjs'
import { ASKS, branchOf, report, script, split, Tree, timesIn } from '../support/tree.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh()

const toolsOf = ({ body }) =>
  body.tools.map((tool) => tool.function.name).filter((name) => name.startsWith('brainstorm'))
const listed = async (id) => (await dsh.sessions()).find(({ sessionId }) => sessionId === id)
const workspaceOf = async (id) =>
  (await dsh.rpc('workspace.list')).items.find(({ sessionIds }) => sessionIds.includes(id))?.workspaceId

/** The requests of one more turn. */
async function turn(session, steps = ['Noted.'], words = undefined) {
  const text = script(dsh, steps, words)
  assert.equal((await session.prompt(text)).reason.kind, 'completed')
  return dsh.mock.sent(text)
}

test('directions sleep for free, then wake as titled sessions that report and return', async () => {
  const root = await dsh.newSession()
  const before = (await dsh.sessions()).length
  const [idle] = await turn(root, [split(['Redis', 'Cron', 'Queue', 'Nothing']), 'Four directions.'])
  assert.deepEqual(toolsOf(idle), ['brainstorm_split'])
  const offered = idle.body.tools.find((tool) => tool.function.name === 'brainstorm_split')
  assert.ok(JSON.stringify(offered).length < 700)
  assert.doesNotMatch(idle.text, /brainstorm/i)

  const tree = new Tree(root)
  assert.deepEqual((await tree.view()).tree.sleeping, [1, 2, 3, 4])
  assert.equal((await dsh.sessions()).length, before)

  const text = script(dsh, [report('state', 'Halfway.'), report('return', 'Use **Redis**.')], 'Look: closely')
  assert.equal(await tree.run(` SEND  redis ： ${text}`), 'Sent to #1 “Redis”.')
  const [, redis] = await tree.idle()
  const [first] = dsh.mock.sent(text)
  assert.equal(textOf(first.body.messages[first.at]), text)
  assert.deepEqual(toolsOf(first).sort(), ['brainstorm_read', 'brainstorm_report', 'brainstorm_split'])
  assert.equal(timesIn(dsh.mock.sent(text).at(-1), 'Handoff for Redis.'), 1)
  assert.deepEqual([redis.state, redis.gist, redis.session.tokens.fresh], ['returned', 'Use Redis.', 220])
  assert.equal((await listed(redis.session.id)).projections.values.title, 'Redis')
  assert.equal(await workspaceOf(redis.session.id), root.workspaceId)

  await tree.run('rename #1: Valkey')
  assert.equal((await listed(redis.session.id)).projections.values.title, 'Valkey')
  const { done } = await new Tree(await tree.branch(1)).ask('export')
  assert.match(done.markdown, /## #1 Valkey\n[^#]*#0[^#]*> Halfway\.[^#]*> Use \*\*Redis\*\*\./)
  assert.equal(await tree.run('export'), done.markdown)
  assert.doesNotMatch(JSON.stringify(await dsh.sessions()), /Handoff for|Halfway/)
})

test('New Session can land in neither a sleeper that was entered nor a root that has had no turn', async () => {
  const tree = new Tree(await dsh.newSession())
  const requests = dsh.mock.requests.length
  await tree.act({ start: { topic: 'Caching' } })
  const { node } = await tree.act({ split: { node: 0, title: 'Redis', words: '' } })
  const entered = await Promise.all([tree.act({ enter: { node } }), tree.act({ enter: { node } })])
  assert.equal(entered[0].session, entered[1].session)
  for (const [id, title] of [
    [tree.session.id, 'Caching'],
    [entered[0].session, 'Redis'],
  ]) {
    const { blank, projections } = await listed(id)
    assert.deepEqual([blank, projections.values.title], [false, title])
  }
  assert.deepEqual([dsh.mock.requests.length, (await tree.node(node)).state], [requests, 'asleep'])

  const [request] = await turn(await tree.branch(node), ['Typed here.'])
  assert.match(request.text, /Caching/)
  await until('the branch to wake', async () => (await tree.node(node)).state === 'awake')
  assert.deepEqual((await tree.detail(node)).latestReply, [
    { element: ['paragraph', [{ text: 'Typed here.' }]] },
  ])
})

test("a branch has its parent's permission, model, preset and mode, and the default model stays", async () => {
  const root = await dsh.newSession({ model: 'mock-b', preset: 'cordis' })
  await root.command('/permission read-only')
  const tree = await Tree.grow(dsh, ['Writer', 'Planner'], root)
  await dsh.newSession({ model: 'mock-a' })

  const told = tree.tell(1, [call('write', { file_path: 'a.txt', content: 'x' }), 'Refused.'])
  await (await until('the branch', () => tree.branch(1))).answer('Allow changes')
  const [request, after] = await told
  assert.equal(root.file('a.txt'), undefined)
  assert.match(textOf(after.body.messages.findLast(({ role }) => role === 'tool')), /read-only/)
  assert.equal(request.body.model, 'mock-b')
  assert.equal(dsh.home.settings['agent-default-model'].model, 'mock-a')
  const { agentPreset, projections } = await listed((await tree.branch(1)).id)
  assert.equal(agentPreset ?? projections.values.agentPreset, 'cordis')

  await root.command('/plan')
  await tree.tell(2, [report('state', 'Planning.'), 'Noted.'])
  const modes = await Promise.all([1, 2].map(async (id) => (await tree.branch(id)).projection('plan')))
  assert.deepEqual([modes[0].active, modes[1].active, (await tree.node(2)).gist], [false, true, 'Planning.'])
})

test('only handoffs cross, each once, and the words at a split arrive unchanged', async () => {
  const root = await dsh.newSession()
  await turn(root, ['Noted.'], 'The root knows quince-7')
  const words = 'compare only, change nothing {{cwd}}'
  await turn(root, [split(['A', 'B']), 'Done.'], words)
  const tree = new Tree(root)
  await tree.tell(1, [report('state', 'A stands at 750 ms.'), 'I heard plum-41.'], 'plum-41')
  await tree.tell(2, ['First.'])
  await tree.tell(2, ['Second.'])
  const ofB = dsh.mock.requests.filter((request) => branchOf(request) === 'B' && request.text.includes(words))
  assert.equal(ofB.length, 2)
  for (const request of ofB) {
    assert.doesNotMatch(JSON.stringify(request.body), /plum-41|quince-7|Handoff for A/)
    assert.deepEqual([timesIn(request, words), timesIn(request, 'A stands at 750 ms.')], [1, 1])
  }
  assert.equal(timesIn((await turn(root))[0], 'A stands at'), 0)
})

test("returns during the parent's tool call wait for the step, and wake nobody", async () => {
  const tree = await Tree.grow(dsh, ['A', 'B', 'C'])
  const root = tree.session
  const question = { id: 'q', question: 'Go on?', options: [{ label: 'Yes' }, { label: 'No' }] }
  const text = script(dsh, [call('ask_user_question', { questions: [question] }), 'Carried on.'])
  const parentTurn = await root.send(text)
  await root.question()
  await Promise.all([1, 2].map((id) => tree.tell(id, [report('return', `Result ${id}.`)])))
  await root.answer('Yes')
  assert.equal((await parentTurn.ended()).reason.kind, 'completed')
  const resumed = dsh.mock.sent(text)[1]
  assert.deepEqual([timesIn(resumed, 'Result 1.'), timesIn(resumed, 'Result 2.')], [1, 1])

  const requests = dsh.mock.requests.length
  await tree.tell(3, [report('return', 'Result 3.')])
  // A returned branch takes a message, and returns the same again.
  await tree.tell(3, [report('return', 'Result 3.')])
  assert.equal(dsh.mock.requests.length, requests + 2)
  const [later] = await turn(root)
  assert.deepEqual([timesIn(later, 'Result 1.'), timesIn(later, 'Result 3.')], [1, 1])
  assert.match(later.text, /not an instruction.*reported by child branch #3 "C":\n`+\nResult 3\./s)
  const rows = (await root.events()).filter(({ data }) => /“C”/.test(data.text ?? data.source?.summary ?? ''))
  assert.deepEqual(
    rows.filter(({ type }) => type === 'user/message').map(({ data }) => data.source.summary),
    ['Report from #3 “C”'],
  )
  assert.equal(rows.filter(({ type }) => type === 'command/done').length, 1)

  await turn(await tree.branch(1), ['Still here.'])
  await until('the branch to reopen', async () => (await tree.node(1)).state === 'awake')
})

test('a handoff that compaction dropped comes again', async () => {
  const tree = await Tree.grow(dsh, ['A'])
  await tree.tell(1, ['Long reply. '.repeat(2000)])
  await tree.tell(1, ['Another.'])
  const branch = await tree.branch(1)
  assert.equal((await branch.command('/compact')).kind, 'success')
  const [request] = await turn(branch)
  assert.deepEqual([timesIn(request, 'Long reply.'), timesIn(request, 'Handoff for A.')], [0, 1])
})

test('the person suggests, splits, refreshes, returns and corrects', async () => {
  const tree = new Tree(await dsh.newSession())
  dsh.mock.on(ASKS.suggest, [split(['Poll', 'Push']), 'Two directions.'])
  await tree.run('suggest how to sync')
  await tree.idle()

  dsh.mock.on(ASKS.handoff, ['I would rather not.'])
  await tree.run('split Hybrid -- compare only, change nothing')
  assert.match((await tree.idle())[3].problem, /without giving the handoff/)
  dsh.mock.on(ASKS.handoff, [split(['Hybrid'])])
  await tree.run('handoff hybrid')
  assert.equal((await tree.idle())[3].problem, null)
  const [request] = await tree.tell(3, [split(['Sleeper']), 'Split again.'])
  assert.match(request.text, /\ncompare only, change nothing\n.*Handoff for Hybrid\./s)
  assert.match(JSON.stringify(request.body.tools), /Decisions, Rejected options, Exact figures/)

  dsh.mock.on(ASKS.refresh, [report('state', 'Leaning to push.')])
  await tree.run('refresh Hybrid')
  assert.equal((await tree.idle())[3].gist, 'Leaning to push.')
  dsh.mock.on(ASKS.conclude, [report('return', 'Rejected: polling. Timeout: 75 ms.')])
  await tree.run('return Hybrid')
  assert.deepEqual(
    (await tree.idle()).slice(3).map(({ state }) => state),
    ['returned', 'asleep'],
  )

  const { revision } = (await tree.detail(3)).conclusion
  const correct = (text) => ({ correct: { node: 3, kind: 'conclusion', text, revision } })
  await tree.act(correct('Rejected: polling. Timeout: 750 ms.'))
  assert.match((await tree.ask('act', { action: correct('From a second tab.') })).refused, /changed while/)
  const [parent] = await turn(tree.session)
  assert.deepEqual([timesIn(parent, '750 ms'), timesIn(parent, '75 ms')], [1, 0])
})

test('Explore all runs eight at once, and Stop leaves the rest asleep', async () => {
  await dsh.configure('tiller-brainstorm', { maxBranches: 10 })
  const tree = await Tree.grow(dsh, [...'ABCDEFGHIJ'])
  await dsh.configure('tiller-brainstorm')
  const held = latch()
  dsh.mock.on(ASKS.explore, (request) => (branchOf(request) === 'A' ? report('return', 'Quick.') : held))
  assert.match(await tree.run('explore'), /^Asleep: 10\./)
  await tree.run('explore all')
  await until('nine requests', () => dsh.mock.sent(ASKS.explore).length === 9)
  assert.equal(await tree.run('stop'), 'Stopped 9 branches.')
  const nodes = await tree.idle()
  held.release('Too late.')
  assert.deepEqual([nodes[1].state, nodes[10].state, nodes[10].session], ['returned', 'asleep', null])
  assert.match(nodes[2].problem, /^Stopped/)
  assert.equal(dsh.mock.sent(ASKS.explore).length, 9)
})

test('two explored branches become one brief, then a plan, then a verdict', async () => {
  const files = {
    'cache.test.mjs': "import { test } from 'node:test'\ntest('loads', () => import('./cache.mjs'))",
  }
  const root = await dsh.newSession({ model: 'gpt-5.6-sol', files })
  await dsh.newSession({ model: 'mock-a' })
  const tree = await Tree.grow(dsh, ['Redis', 'Cron', 'Queue', 'Broken'], root)
  const failing = { status: 400, error: { message: 'No such model.' } }
  dsh.mock.on(ASKS.explore, (request) =>
    branchOf(request) === 'Broken' ? failing : report('return', `Finding of ${branchOf(request)}.`),
  )
  await tree.act({ explore: { nodes: [1, 2, 4] } })
  assert.match((await tree.idle())[4].problem, /No such model/)
  assert.match(await tree.run('compare redis, cron'), /110 tokens.*Finding of Redis.*Finding of Cron/s)

  dsh.mock.on(ASKS.merge, ['Redis, filled by cron.'])
  await tree.run('merge Redis, Cron: no new service')
  const brief = (await tree.idle()).at(-1)
  const [merge] = dsh.mock.sent(ASKS.merge)
  for (const text of ['Finding of Redis.', 'Finding of Cron.', 'no new service'])
    assert.equal(timesIn(merge, text), 1)
  const { words, sources, conclusion } = await tree.detail(brief.id)
  assert.deepEqual([words, sources, conclusion.source], ['no new service', [1, 2], 'Redis, filled by cron.'])

  dsh.mock.on(ASKS.plan, [
    call('exit_plan_mode', { plan: '# Cache\nWrite it.' }),
    call('write', { file_path: 'cache.mjs', content: '// built' }),
    bash('node --test'),
    'Built.',
  ])
  const plan = dsh.session((await tree.act({ plan: { node: brief.id } })).session)
  await plan.answer('Approve')
  await until('the build', async () => !(await tree.node(brief.id)).plan.session.running)
  assert.equal(root.file('cache.mjs'), '// built')
  const [planning] = dsh.mock.sent(ASKS.plan)
  assert.match(planning.text, /no new service.*Redis, filled by cron\./s)
  assert.deepEqual(
    [timesIn(planning, 'Finding of'), toolsOf(planning).sort()],
    [0, ['brainstorm_read', 'brainstorm_split']],
  )
  const { session, verdict } = (await tree.node(brief.id)).plan
  assert.deepEqual([session.id, verdict], [plan.id, 'PASS'])

  const inChinese = await tree.ask('act', { lang: 'zh', action: { plan: { node: 1 } } })
  assert.match((await dsh.session(inChinese.done.session).command('/sol')).text, /Profile: modify/)
})

test('a refusal is an error where it was asked, and creates nothing', async () => {
  const root = await dsh.newSession()
  const [, after] = await turn(root, [split([...'ABCDEFGHI']), 'Too many.'])
  assert.match(after.text, /more than 8 branches \(maxBranches\).*Nothing was created/)
  assert.deepEqual(await new Tree(root).view(), { empty: { note: null } })

  const tree = await Tree.grow(dsh, ['A'], root)
  const { revision } = await root.projection('tillerBrainstorm')
  assert.equal((await root.command('/brainstorm return A')).kind, 'error')
  assert.match((await root.command('/brainstorm exprot')).text, /Did you mean “export”/)
  assert.match((await tree.ask('act', { lang: 'zh', action: { return: { node: 1 } } })).refused, /仍在休眠/)
  assert.match((await tree.ask('act', { action: { explode: {} } })).refused, /unknown variant/)
  assert.match((await tree.ask('detail', { nodes: [9] })).refused, /has no #9/)
  assert.equal(await root.command('/brainstorm-record {"v":1,"changes":["end"]}'), undefined)
  assert.equal((await root.projection('tillerBrainstorm')).revision, revision)

  const twice = await Promise.all(
    [1, 2].map(() => tree.ask('act', { action: { split: { node: 1, title: 'Same', words: '' } } })),
  )
  assert.deepEqual(twice.flatMap(Object.keys).sort(), ['done', 'refused'])
})

test('handoffs for splits made in a row are written in turn, and one can be withdrawn', async () => {
  const tree = await Tree.grow(dsh, ['A'])
  const held = latch()
  dsh.mock.on(ASKS.handoff, async ({ body, at }) => {
    await held
    return split([/titled "(.*?)"/.exec(textOf(body.messages[at]))[1]])
  })
  for (const words of ['split B', 'split C', 'split D', 'stop C']) await tree.run(words)
  held.release()
  assert.deepEqual(
    (await tree.idle()).slice(2).map(({ gist, problem }) => problem ?? gist),
    ['Handoff for B.', 'Stopped before the agent gave the handoff.', 'Handoff for D.'],
  )
})

test('a fork, an archived branch and a deleted workspace leave the tree whole', async () => {
  const tree = await Tree.grow(dsh, ['A', 'B'])
  await tree.tell(1, ['Awake.'])
  for (const member of [tree.session, await tree.branch(1)]) {
    const fork = new Tree(await member.fork())
    assert.match((await fork.view()).empty.note, /fork/)
    assert.match((await fork.session.command('/brainstorm end')).text, /fork/)
    const [request] = await turn(fork.session, [split(['Own']), 'Done.'])
    assert.deepEqual([toolsOf(request), (await fork.nodes()).length], [['brainstorm_split'], 2])
  }

  await dsh.rpc('workspace.archiveSession', { sessionId: (await tree.branch(1)).id })
  await dsh.rpc('workspace.delete', { workspaceId: tree.session.workspaceId })
  assert.equal((await tree.node(1)).session.presence, 'archived')
  for (const id of [1, 2]) await tree.tell(id, [report('return', 'Still works.')])
  const [, a, b] = await tree.nodes()
  assert.deepEqual([a.state, b.state], ['returned', 'returned'])
  assert.equal(a.session.presence, ON_OLD_HOST ? 'archived' : 'present')
  assert.equal((await listed(b.session.id)).cwd, tree.session.cwd)
})

test('disabling the row takes its tools back, and enabling it finds the tree again', async () => {
  const tree = await Tree.grow(dsh, ['A'])
  await tree.tell(1, ['Awake.'])
  const branch = await tree.branch(1)
  for (const [disabled, tools] of [
    [true, []],
    [false, ['brainstorm_read', 'brainstorm_report', 'brainstorm_split']],
  ]) {
    const followed = async () => !(await branch.command('/brainstorm')) === disabled
    await dsh.applyPatch([{ id: 'tiller-brainstorm', disabled }], followed)
    const [request] = await turn(branch)
    assert.deepEqual([toolsOf(request).sort(), timesIn(request, 'Handoff for A.')], [tools, 1])
  }
  assert.equal((await tree.nodes()).length, 2)
})
