// Sol's limits count what was really spent, stop for the true reason, and resume only what should.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { afterEach, test } from 'node:test'
import { chat, screenshot, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { mockSettings, ON_OLD_HOST } from '../support/home.mjs'
import { bash, call, latch } from '../support/mock.mjs'
import { lines, PROJECT, read, SOL, view, write } from '../support/sol.mjs'
import { until } from '../support/until.mjs'

const THINKER = `${SOL}-thinking`
const dsh = useDsh({
  model: SOL,
  settings(mock) {
    const settings = mockSettings(mock, SOL)
    const provider = settings['llm-pi-ai'].providers.mock
    provider.retryPolicy = { mode: 'normal', backoff: { initialDelayMs: 1, maxDelayMs: 2 } }
    provider.models.push({ id: THINKER, reasoningEfforts: { low: 'low', high: 'high' } })
    return settings
  },
})
const browser = useBrowser()
afterEach(() => dsh.configure('tiller-sol'))

const open = (options) => dsh.newSession({ files: PROJECT, model: SOL, ...options })
const on = (trigger, steps) => dsh.mock.on(trigger, steps)
const sent = (trigger) => dsh.mock.sent(trigger)
const hard = (limits) => dsh.configure('tiller-sol', { hardBudgetEnforcement: true, ...limits })
const costing = (tokens, step) => ({ ...step, usage: { prompt_tokens: tokens, completion_tokens: 10 } })
const inOrder =
  (...attempts) =>
  () =>
    attempts.shift()
const CUT = call('write', '{"file_path":"a.md","content":"on')

test('two cut calls are retried as on any model, and what they cost is counted', async () => {
  const session = await open()
  const attempts = [costing(50_000, CUT), costing(30_000, CUT), costing(1000, write('a.md', 'one'))]
  const task = on('Add a.md through cuts', inOrder(...attempts, costing(7, { text: 'Added.' })))
  assert.equal((await session.prompt(task)).reason.kind, 'completed')
  assert.deepEqual([session.file('a.md'), (await lines(session))['Input tokens']], ['one', '81007'])

  await session.prompt(on('Add b.txt in vain', () => costing(100, CUT)))
  for (const counted of [session, await session.fork()])
    assert.equal((await lines(counted))['Input tokens'], '81607')
})

test('where no usage is sent, tokens and cost are estimated, marked and enforced', async () => {
  const prices = { inputPricePerMillion: 1000, outputPricePerMillion: 0 }
  for (const [key, limits] of [
    ['maxInputTokens', { maxInputTokens: 30_000 }],
    ['maxSessionCost', { maxSessionCost: 30, ...prices }],
  ]) {
    await hard({ modelPatterns: ['*'], ...limits })
    const session = await open({ model: 'muse-spark' })
    const task = on(`Fix it under ${key}`, ({ step }) =>
      step < 20 ? { ...call('glob', { pattern: `${step}` }), finish: null } : 'Done.',
    )
    const { reason } = await session.prompt(task)
    assert.match(reason.error.message, new RegExp(`estimated \\(${key}\\)`))
    const estimate = Number.parseInt((await lines(session, 'budget'))['Input tokens'], 10)
    const bytes = sent(task).reduce((sum, { body }) => sum + JSON.stringify(body).length, 0)
    assert.ok(Math.abs(estimate / (bytes / 4) - 1) < 0.15, `${estimate} tokens for ${bytes} bytes`)
  }
})

test('calls that a limit refuses are no tool errors, and raising it wakes no archived session', async () => {
  await hard({ maxInputTokens: 1000, maxConsecutiveToolErrors: 4 })
  const reads = { calls: [1, 2, 3, 4].flatMap((n) => read(`${n}.txt`).calls) }
  const [archived, live] = [await open(), await open()]
  for (const session of [archived, live]) {
    const { reason } = await session.prompt(on(`Fix ${session.id}`, [costing(2000, reads), write('a.md')]))
    assert.match(reason.error.message, /2000 \/ 1000 \(maxInputTokens\)/)
  }
  await dsh.rpc('workspace.archiveSession', { sessionId: archived.id })
  await hard({ maxInputTokens: 100_000, maxConsecutiveToolErrors: 4 })
  await until('the live session to go on', () => live.file('a.md'))
  assert.equal((await archived.events()).filter(({ type }) => type === 'turn/start').length, 1)
  assert.equal(archived.file('a.md'), undefined)
})

test('patient polling goes on', async () => {
  const session = await open({ files: { 'ci.txt': 'pending' } })
  const look = bash('cat ci.txt')
  // Without the wait, the ninth look would not be made.
  const task = on('Watch CI', [...Array(7).fill(look), bash('sleep 11; cat ci.txt'), look, look, 'Green.'])
  assert.equal((await session.prompt(task)).reason.kind, 'completed')
})

test('a model that DSH has warned of a repeated call is not warned by Sol too, and is still stopped', async () => {
  for (const together of [1, 4]) {
    const task = on(`Read it ${together} at a time`, () => ({
      calls: Array(together).fill(read('sum.mjs').calls[0]),
    }))
    const { reason } = await (await open()).prompt(task)
    assert.match(reason.error.message, /repeated 8 times/)
    assert.match(sent(task).at(-1).text, /You are repeating/)
    assert.doesNotMatch(sent(task).at(-1).text, /\[Sol: loop\]/)
  }
})

test("max sets the model's highest effort with no setting, and leaving it gives back the picker's", async () => {
  const session = await open()
  await dsh.rpc('session.selectModel', {
    sessionId: session.id,
    provider: 'mock',
    model: THINKER,
    reasoningEffort: 'low',
  })
  const efforts = []
  for (const mode of ['coding', 'max --confirm', 'auto']) {
    await session.command(`/sol mode ${mode}`)
    await session.prompt(on(`Hello in ${mode}`, ['Hi.']))
    efforts.push(sent(`Hello in ${mode}`)[0].body.reasoning_effort)
  }
  assert.deepEqual(efforts, ['low', 'high', 'low'])
})

test('a stop reads as one; after a restart it resumes or offers Continue, and keeps a queued message', async () => {
  await hard({ maxWorkflowSteps: 1 })
  const [watched, unseen] = [await open(), await open()]
  await watched.prompt(on('Add w.md', [read('sum.mjs'), write('w.md')]))
  const held = latch()
  const task = on('Add u.md', [() => held.then(() => read('sum.mjs'))])
  const turn = await unseen.send(task)
  await until('the request', () => sent(task).length === 1)
  await unseen.send(on('Then add q.md', [write('q.md')]))
  held.release()
  await turn.ended()

  await dsh.restart()
  assert.match((await view(watched)).blocked, /the work resumes/)
  await hard({ maxWorkflowSteps: 50 })
  await until('the watched session to go on', () => watched.file('w.md'))

  const page = await browser.open(dsh, { session: unseen })
  await chat(page)
    .getByText(/^Sol stopped this turn/)
    .filter({ visible: true })
    .waitFor()
  assert.doesNotMatch(await chat(page).innerText(), /failed|UNKNOWN/i)
  await page.getByRole('button', { name: /^Sol: / }).click()
  const button = page.getByRole('button', { name: 'Continue', exact: true })
  await button.waitFor()
  await screenshot(page, `sol-continue${ON_OLD_HOST ? '-0.1' : ''}`)
  assert.equal(unseen.file('q.md'), undefined)
  await button.click()
  await until('the queued message to be acted on', () => unseen.file('q.md'))
  await button.waitFor({ state: 'hidden' })
})
