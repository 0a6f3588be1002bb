// Branches leave the folder alone, a stop stops everything, and nothing sent overflows a context.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { mockSettings } from '../support/home.mjs'
import { bash, call, latch } from '../support/mock.mjs'
import { atRest } from '../support/session.mjs'
import { delegate, SOL } from '../support/sol.mjs'
import { afterSubagents } from '../support/subagents.mjs'
import { ASKS, branchOf, report, script, split, Tree, timesIn } from '../support/tree.mjs'
import { until } from '../support/until.mjs'

const WINDOWS = { small: 32_000, large: 128_000 }

const dsh = useDsh({
  patch: [{ id: 'tiller-brainstorm', config: { maxBranches: 64 } }],
  settings(mock) {
    const { 'llm-pi-ai': models } = mockSettings(mock)
    for (const [id, contextWindow] of Object.entries(WINDOWS))
      models.providers.mock.models.push({ id, contextWindow, maxTokens: 4000 })
    return { 'llm-pi-ai': models }
  },
})

const write = (content, file_path = 'shared.txt') => call('write', { file_path, content })
const newSession = (options) => dsh.newSession({ model: 'mock-a', ...options })
const linesOf = async (session) =>
  (await session.events()).flatMap(({ type, data }) => (type === 'command/done' ? (data.text ?? []) : []))
const steer = (session, text) =>
  dsh.rpc('session.prompt', { sessionId: session.id, mode: 'steer', content: [{ type: 'text', text }] })

/** As a provider does, at four characters a token. */
function refuseOverflows() {
  const refused = []
  dsh.mock.intercept(({ body }, res) => {
    if (!(JSON.stringify(body).length / 4 > WINDOWS[body.model])) return false
    refused.push(body.model)
    const error = { code: 'context_length_exceeded', message: 'The maximum context length was exceeded.' }
    return res.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error }))
  })
  return refused
}

test('exploring changes no file on any model: by tool, by script or by subagent', async () => {
  const files = {
    'shared.txt': 'mine',
    'gen.mjs': "import fs from 'node:fs'\nfs.writeFileSync('shared.txt', 'gen')",
  }
  const root = await newSession({ files })
  await root.command('/permission danger-full-access')
  const tree = await Tree.grow(dsh, ['Tool', 'Script', 'Child'], root)
  const child = script(dsh, [write('child', 'child.txt'), 'Refused.'], 'Write it')
  const attempts = { Tool: write('tool', 'tool.txt'), Script: bash('node gen.mjs'), Child: delegate(child) }
  dsh.mock.on(ASKS.explore, [
    (request) => attempts[branchOf(request)],
    afterSubagents(dsh, report('return', 'Read only.')),
  ])
  await tree.run('explore all')
  await until('the subagent', () => dsh.mock.sent(child).length === 2)
  await tree.idle()
  assert.deepEqual(
    ['shared.txt', 'tool.txt', 'child.txt'].map((path) => root.file(path)),
    ['mine', undefined, undefined],
  )
  const refusal = dsh.mock.sent(ASKS.explore).findLast((request) => branchOf(request) === 'Tool')
  assert.match(refusal.text, /read-only.*branches share the user's folder/)
  assert.match(dsh.mock.toolResults(child)[0], /read-only/)
  assert.deepEqual(dsh.asked, [])
})

test("a branch's first change asks, once, and says that the folder is shared", async () => {
  const tree = await Tree.grow(dsh, ['A', 'B'], await newSession())
  const root = tree.session
  const attempt = async (id, steps, label) => {
    await tree.act({ send: { node: id, text: script(dsh, steps) } })
    const question = await (await tree.branch(id)).answer(label)
    await tree.idle()
    return question
  }
  const { question } = await attempt(1, [write('1', 'a.txt'), write('2', 'b.txt'), 'Done.'], 'Allow changes')
  assert.match(question, /folder is shared/)
  await attempt(2, [write('3', 'c.txt'), write('4', 'd.txt'), 'Refused.'], 'Keep read-only')
  await dsh.restart()
  await tree.tell(1, [write('5', 'e.txt'), 'Done.'])
  dsh.mock.on(ASKS.conclude, [write('6', 'f.txt'), report('return', 'Done.')])
  await tree.run('return A')
  await tree.idle()
  assert.deepEqual(
    [...'abcdef'].map((name) => root.file(`${name}.txt`)),
    ['1', '2', undefined, undefined, '5', undefined],
  )
})

test("a branch inherits the root's ban and its grants, also after a restart", async () => {
  const root = await newSession({ model: SOL })
  const steps = [call('lookup'), split(['A']), 'One direction.']
  const turn = await root.send(script(dsh, steps, "Brainstorm two designs. Don't change anything"))
  await root.answer('Allow for this session')
  await turn.ended()
  const tree = new Tree(root)
  await tree.act({ enter: { node: 1 } })
  await dsh.restart()
  const branch = await tree.branch(1)
  const text = script(dsh, [call('lookup'), write('x'), 'Refused.'], 'Implement it')
  await branch.prompt(text)
  const [granted, banned] = dsh.mock.toolResults(text)
  assert.doesNotMatch(granted, /denied/)
  assert.match(banned, /session that this branch comes from is read-only/)
  assert.equal(root.file('shared.txt'), undefined)
})

for (const verb of ['discard', 'stop']) {
  test(`${verb} ends a node's jobs, subagents, queued messages and build`, async () => {
    const tree = await Tree.grow(dsh, ['A'], await newSession())
    const root = tree.session
    await tree.tell(1, [report('return', 'Build it.')])
    const [heldChild, heldBranch, heldBuild] = [latch(), latch(), latch()]
    const waiter = (name) => `while [ ! -e go ] && [ -d ${root.cwd} ]; do sleep 0.1; done; touch ${name}.txt`
    const job = (name) => bash(waiter(name), { run_in_background: true })
    const jobsRun = () => execFileSync('ps', ['-eww', '-o', 'args']).includes(`[ -d ${root.cwd} ]`)

    dsh.mock.on(ASKS.plan, [
      call('exit_plan_mode', { plan: '# Plan\nBuild it.' }),
      job('build-job'),
      () => heldBuild,
    ])
    const planned = dsh.mock.sent(ASKS.plan).length
    const plan = dsh.session((await tree.act({ plan: { node: 1 } })).session)
    await plan.answer('Approve')
    const child = script(dsh, [() => heldChild], 'Look around')
    const inBackground = call('subagent', { description: 'Look', prompt: child, run_in_background: true })
    const work = script(dsh, [job('job'), inBackground, () => heldBranch])
    await tree.act({ send: { node: 1, text: work } })
    const branch = await tree.branch(1)
    await branch.answer('Allow changes')
    const counts = () => [child, work, ASKS.plan].map((text) => dsh.mock.sent(text).length).join()
    await until('all three to be at work', () => counts() === `1,3,${planned + 3}` && jobsRun())
    await tree.act({ send: { node: 1, text: 'Then also do this.' } })
    assert.match((await root.command('/brainstorm end')).text, /Still running: #1/)

    const requests = dsh.mock.requests.length
    await tree.run(`${verb} A`)
    await until('the jobs to end', () => !jobsRun())
    root.writeFile('go', '')
    for (const held of [heldChild, heldBranch, heldBuild]) held.release(write('late', 'late.txt'))
    await atRest(dsh)
    assert.ok(!(await tree.node(1)).actions.includes('stop'))

    // The person can still speak to it, and nothing else has.
    const question = script(dsh, [write('asked', 'asked.txt'), 'Answered.'], 'What happened')
    await branch.send(question)
    // The stopped child's notice may get a turn first, which ends with no request.
    await until('the answer', () => dsh.mock.sent(question).length >= 2)
    await atRest(dsh, [branch.id])
    assert.deepEqual(
      dsh.mock.requests.slice(requests).map(({ trigger }) => trigger),
      [question, question],
    )
    assert.equal(timesIn(dsh.mock.sent(question)[0], 'Then also do this.'), 0)
    const written = ['job', 'build-job', 'late', 'asked'].filter(
      (name) => root.file(`${name}.txt`) !== undefined,
    )
    assert.deepEqual(written, verb === 'stop' ? ['asked'] : [])
    assert.match((await linesOf(branch)).join(), /was sent:\nThen also do this\./)
    for (const session of [branch, plan])
      assert.equal(/is discarded/.test(await linesOf(session)), verb === 'discard')
  })
}

test('64 long conclusions merge on a 128k model, which can read the rest and still compacts', async () => {
  const refused = refuseOverflows()
  const titles = Array.from({ length: 64 }, (_, at) => `D${at + 1}`)
  const tree = await Tree.grow(dsh, titles, await newSession({ model: 'large' }))
  const filler = 'word '.repeat(790)
  for (const node of titles.keys()) {
    const text = `Start ${node + 1}. ${filler} Middle ${node + 1}. ${filler}`
    await tree.act({ correct: { node: node + 1, kind: 'conclusion', text } })
  }
  dsh.mock.on(ASKS.merge, [call('brainstorm_read', { node: 64, part: 'conclusion' }), 'The brief.'])
  await tree.run(`merge ${titles.join(', ')}`)
  assert.equal((await tree.idle()).at(-1).gist, 'The brief.')
  const [asked, afterReading] = dsh.mock.sent(ASKS.merge).slice(-2)
  assert.deepEqual(
    [timesIn(asked, 'Start 64.'), timesIn(asked, 'Middle 64.'), timesIn(afterReading, 'Middle 64.')],
    [1, 0, 1],
  )
  assert.equal(timesIn(asked, 'Shortened to fit'), 64)
  assert.ok((await tree.session.events()).some(({ data }) => /shortened to fit/.test(data.source?.summary)))
  assert.equal((await tree.session.command('/compact')).kind, 'success')
  assert.equal((await tree.session.prompt(script(dsh, ['Still here.']))).reason.kind, 'completed')
  assert.deepEqual(refused, [])
})

test('a long request and seven reports fit a 32k model', async () => {
  const refused = refuseOverflows()
  const root = await newSession({ model: 'small' })
  const words = `${'Some detail. '.repeat(2400)}Hard rule: never touch billing`
  await root.prompt(script(dsh, [split([...'ABCDEFGH']), 'Done.'], words))
  const tree = new Tree(root)
  for (const node of [1, 2, 3, 4, 5, 6, 7])
    await tree.act({ correct: { node, kind: 'conclusion', text: `Result ${node}. ${'word '.repeat(1590)}` } })
  const [request] = await tree.tell(8, ['Read.'])
  for (const part of ['never touch billing', 'Handoff for H.', 'Result 1.', 'Result 7.'])
    assert.equal(timesIn(request, part), 1)
  assert.equal((await root.prompt(script(dsh, ['Read.']))).reason.kind, 'completed')
  assert.deepEqual(refused, [])
})

async function concluded() {
  const tree = await Tree.grow(dsh, ['A', 'B'], await newSession())
  for (const node of [1, 2])
    await tree.act({ correct: { node, kind: 'conclusion', text: `Result ${node}.` } })
  return tree
}

test('a side question during a merge gets its own answer, which is not the brief', async () => {
  const tree = await concluded()
  const reading = call('brainstorm_read', { node: 1, part: 'conclusion' })
  for (const first of ['The brief.', reading]) {
    const [held, before] = [latch(), dsh.mock.sent(ASKS.merge).length]
    dsh.mock.on(ASKS.merge, [() => held, 'The brief.'])
    await tree.run('merge A, B')
    await until('the request', () => dsh.mock.sent(ASKS.merge).length > before)
    const question = script(dsh, ['It is noon.'], 'What time is it')
    await steer(tree.session, question)
    held.release(first)
    await until('the answer', () => dsh.mock.sent(question).length === 1)
    assert.equal((await tree.idle()).at(-1).gist, 'The brief.')
  }
  assert.equal((await tree.nodes()).length, 5)
})

test('a long brief is shortened once; a killed merge and a failed exploration can be asked again', async () => {
  const tree = await concluded()
  await tree.act({ split: { node: 1, title: 'C', words: '' } })
  dsh.mock.on(ASKS.explore, [{ status: 402, error: { message: 'Insufficient balance.' } }])
  await tree.run('explore all')
  assert.match((await tree.idle())[2].problem, /Insufficient balance/)
  dsh.mock.on(ASKS.merge, [latch])
  await tree.run('merge A, B: no new service')
  await dsh.restart('SIGKILL')
  assert.match(await tree.run('status'), /restart came before the agent gave the brief/)

  dsh.mock.on(ASKS.merge, ['x'.repeat(8300)])
  const shorten = dsh.mock.on('That brief has 8300 characters', ['Short.'])
  await tree.run('merge')
  await until('the brief', () => tree.node(4))
  const { words, conclusion } = await tree.detail(4)
  assert.deepEqual([words, conclusion.source, dsh.mock.sent(shorten).length], ['no new service', 'Short.', 1])
  dsh.mock.on(ASKS.explore, [report('return', 'Paid up.')])
  await tree.run('explore all')
  assert.equal((await tree.idle())[2].gist, 'Paid up.')
})

test('a plan that was killed before its first reply is started by Plan this', async () => {
  const tree = await concluded()
  dsh.mock.on(ASKS.plan, [latch])
  const { session } = await tree.act({ plan: { node: 1 } })
  await dsh.restart('SIGKILL')
  assert.match(await tree.run('status'), /plan not started/)
  dsh.mock.on(ASKS.plan, ['A question first.'])
  assert.equal((await tree.act({ plan: { node: 1 } })).session, session)
  await until('the plan', async () => (await tree.node(1)).plan.stage === 'planning')
})

test('a rename in the session list renames the node, and a title that DSH cuts does not', async () => {
  const long = '很长的标题'.repeat(14)
  const tree = await Tree.grow(dsh, ['A', long], await newSession())
  await tree.tell(2, ['In prose.'])
  const { session } = await tree.act({ enter: { node: 1 } })
  await dsh.rpc('session.rename', { sessionId: session, title: 'Valkey' })
  await until('the rename', async () => (await tree.node(1)).title === 'Valkey')
  assert.match(await tree.run('export'), new RegExp(`## #1 Valkey.*## #2 ${long}\n.*> In prose\\.`, 's'))
})

test('what cannot be saved is applied, says so, and is saved once DSH can write', async (t) => {
  if (process.platform !== 'linux') return t.skip('needs prlimit')
  const root = await newSession({ model: SOL })
  const tree = await Tree.grow(dsh, ['A'], root)
  await tree.act({ enter: { node: 1 } })
  const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', String(dsh.pid), `--fsize=${bytes}:`])
  limitFiles(1)
  const answers = []
  try {
    for (const line of [
      '/brainstorm rename A: Renamed',
      '/brainstorm split under #1: Added',
      '/sol mode review',
    ])
      answers.push(await root.command(line))
  } finally {
    limitFiles('unlimited')
  }
  for (const { kind, text } of answers)
    assert.match(`${kind} ${text}`, /^success .*applied, but DSH could not save/s)
  await tree.run('rename #0: Saved')
  await dsh.restart('SIGKILL')
  assert.deepEqual(
    (await tree.nodes()).map(({ title }) => title),
    ['Saved', 'Renamed', 'Added'],
  )
  assert.match((await root.command('/sol')).text, /review/)
})
