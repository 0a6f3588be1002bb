// Switches, changes of settings and restarts in a seeded order. After each, the label, the model selector,
// the gate and the next request must agree. TILLER_SEED picks another order.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { basename } from 'node:path'
import { test } from 'node:test'
import { composer, draft, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { bash, call, textOf } from '../support/mock.mjs'
import { atRest } from '../support/session.mjs'
import { afterSubagents } from '../support/subagents.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh()
const browser = useBrowser({ keepPages: true })

const SEED = Number(process.env.TILLER_SEED ?? 1)
let state = SEED
function below(count) {
  state = (state * 48271) % 2147483647
  return (state >> 4) % count
}
const shuffled = (items) => items.reduce((all, item) => all.toSpliced(below(all.length + 1), 0, item), [])

const other = (mode) => (mode === 'Plan' ? 'Build' : 'Plan')
const keyOf = (mode) => `${mode.toLowerCase()}Model`
const review = { name: 'exit_plan_mode', args: { plan: '# Plan' } }

/** DeepSeek's models have efforts, and the mock's own have none. The person's is `own`, at Max. */
let own, rival
let page, session, folders
let mode = 'Build'
let scripts = 0
const settings = { defaultMode: 'build' }

const script = (steps) => dsh.mock.on(`step ${++scripts}.`, steps)
const wanted = () => settings[keyOf(mode)] ?? own.id
const sessionOnScreen = () => page.evaluate(() => JSON.parse(localStorage['dsh.sessions.current']).sessionId)

function labelSays(mode) {
  const settled = page.locator('.tiller-plan:not([data-pending])')
  return settled.getByRole('button', { name: mode, exact: true, disabled: false }).waitFor()
}

function configure(values) {
  return dsh.configure('tiller-plan', Object.assign(settings, values))
}

async function switchTo(target) {
  await labelSays(mode)
  if (mode !== target) await page.keyboard.press('Alt+p')
  mode = target
  await labelSays(mode)
}

async function restart() {
  await page.context().close()
  await dsh.restart()
  page = await browser.open(dsh, { session })
}

async function arriveAt(isRight) {
  const listed = async () => {
    const id = await sessionOnScreen()
    return (await dsh.sessions()).find((item) => item.sessionId === id && item.blank && isRight(item))
  }
  const { sessionId, cwd } = await until('the new-session screen', listed)
  session = dsh.session(sessionId, cwd)
}

async function newSession() {
  const { id } = session
  await page.getByRole('button', { name: 'New session', exact: true }).first().click()
  await arriveAt(({ sessionId }) => sessionId !== id)
  mode = settings.defaultMode === 'plan' ? 'Plan' : 'Build'
}

function assertRoute({ body }) {
  assert.equal(body.model, wanted())
  const effort = body.reasoning_effort ?? body.output_config?.effort
  assert.equal(effort, wanted().startsWith('mock') ? undefined : 'max')
}

async function allAgree() {
  await labelSays(mode)
  const name = [own, rival].find(({ id }) => id === wanted())?.name ?? wanted()
  await page.locator('[data-slot="conversation.input.model"]').getByText(name).first().waitFor()
  const file = `${scripts}.txt`
  const probe = script([call('write', { file_path: file, content: 'x' })])
  await session.prompt(probe)
  const [request] = dsh.mock.sent(probe)
  const prompt = textOf(request.messages.findLast(({ role }) => role === 'system'))
  assert.equal(/You are in plan mode/.test(prompt), mode === 'Plan', 'what the model is told')
  assert.equal(session.file(file) === undefined, mode === 'Plan', 'what the gate does')
  assertRoute(request)
  await labelSays(mode)
}

async function changeDefault() {
  await newSession()
  await switchTo(other(mode))
  await switchTo(other(mode))
  mode = other(mode)
  await configure({ defaultMode: mode.toLowerCase() })
  // New Session shows this blank session again.
  await restart()
}

async function switchDuringReview(task, answer) {
  await switchTo('Plan')
  const turn = await session.send(task)
  await page.getByRole('button', { name: 'Approve' }).waitFor()
  await page.keyboard.press('Alt+p')
  await until('the switch', async () => (await session.projection('plan')).pending)
  await answer()
  await turn.ended()
}

const MOVES = {
  async 'the mode goes along with the draft to another workspace'() {
    await newSession()
    await switchTo(other(mode))
    await composer(page).fill('half a thought')
    const folder = folders.find((folder) => folder !== session.cwd)
    await page.getByRole('button', { name: 'Choose workspace' }).click()
    await page.getByRole('menu').getByText(basename(folder)).first().click()
    await arriveAt(({ cwd }) => cwd === folder)
    await until('the draft', async () => (await draft(page)) === 'half a thought')
    await composer(page).fill('')
  },
  'a blank session that was switched twice takes a new default (one way)': changeDefault,
  'a blank session that was switched twice takes a new default (the other way)': changeDefault,
  async 'an approval stands when the turn is stopped before its next step'() {
    await switchTo('Plan')
    const results = async () => (await session.events()).filter(({ type }) => type === 'tool/result').length
    const before = await results()
    const turn = await session.send(script([{ calls: [review, ...bash('sleep 60').calls] }]))
    await session.answer('Approve')
    await until('the approval', async () => (await results()) > before)
    await dsh.rpc('session.cancel', { sessionId: session.id })
    await turn.ended()
    mode = 'Build'
  },
  async 'refusing a plan undoes a switch made during its review'() {
    const task = script([{ calls: [review] }, call('write', { file_path: 'refused.txt', content: 'x' })])
    await switchDuringReview(task, () => session.answer('Keep planning'))
    assert.equal(session.file('refused.txt'), undefined)
    assertRoute(dsh.mock.sent(task)[1])
  },
  'asking for changes to a plan undoes a switch made during its review': () =>
    switchDuringReview(script([{ calls: [review] }]), () =>
      page.getByRole('button', { name: /^(Chat about it|Request changes)$/ }).click(),
    ),
  async "a subagent uses its mode's model"() {
    await configure({ [keyOf(mode)]: rival.id, [keyOf(other(mode))]: 'mock-a' })
    const prompt = script(['Helped.'])
    const delegation = call('subagent', { description: 'Help', prompt, run_in_background: false })
    await session.prompt(script([delegation, afterSubagents(dsh)]))
    assertRoute(await until("the child's request", () => dsh.mock.sent(prompt)[0]))
    // On 0.2 the answer wakes the parent some time after the child has stopped.
    await until("the child's answer", async () => JSON.stringify(await session.events()).includes('Helped.'))
    await atRest(dsh)
  },
  async 'the effort outlasts a model that has none'() {
    await configure({ [keyOf(mode)]: rival.id, [keyOf(other(mode))]: 'mock-b' })
    await switchTo(other(mode))
    await allAgree()
    await switchTo(other(mode))
  },
  async "a mode's model that was changed just before a restart is used"() {
    await configure({ [keyOf(mode)]: 'mock-a' })
    await allAgree()
    await configure({ [keyOf(mode)]: 'mock-b' })
    await restart()
  },
  async "leaving Plan returns to the earlier model, though Plan's was changed"() {
    await configure({ planModel: 'mock-a', buildModel: undefined })
    await switchTo('Plan')
    await allAgree()
    await configure({ planModel: rival.id })
    await switchTo('Build')
  },
  async "resetting Plan's model returns to the earlier one"() {
    await configure({ planModel: 'mock-b', buildModel: undefined })
    await switchTo('Plan')
    await allAgree()
    await configure({ planModel: undefined })
    await allAgree()
    await switchTo('Build')
  },
}

test(`a session starts on the person's model, at Max (seed ${SEED})`, async () => {
  session = await dsh.newSession()
  folders = [session.cwd, (await dsh.newSession()).cwd]
  const { groups } = await dsh.rpc('session.models', { sessionId: session.id })
  const { id: provider, models } = groups.find(({ id }) => id === 'deepseek-official')
  own = models[0]
  rival = models.find(({ id }) => id.endsWith('pro'))
  await dsh.rpc('session.selectModel', {
    sessionId: session.id,
    provider,
    model: own.id,
    reasoningEffort: 'max',
  })
  page = await browser.open(dsh, { session })
  await allAgree()
})

for (const [name, move] of shuffled(Object.entries(MOVES))) {
  test(name, async () => {
    await switchTo(below(2) ? 'Plan' : 'Build')
    await move()
    await allAgree()
  })
}
