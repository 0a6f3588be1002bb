// The Build/Plan control, the default mode, the shortcut and each mode's model, in a real browser.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { afterEach, test } from 'node:test'
import { composer, openSettings, screenshot, seriousViolations, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { bash, call, latch } from '../support/mock.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh()
const browser = useBrowser()
afterEach(() => dsh.configure('tiller-plan'))

const seat = (page) => page.locator('[data-slot="conversation.input.plan"]')
const control = (page, name = /^(Build|Plan)$/) => seat(page).getByRole('button', { name, exact: true })
const item = (page, name) => page.getByRole('menuitemradio', { name, exact: true })
const stockChip = (page) => page.getByRole('button', { name: 'Plan mode on, press to turn off' })
const isPlan = async (session) => (await session.projection('plan')).active
const modelsUsed = (trigger) => dsh.mock.sent(trigger).map(({ body }) => body.model)

/** Waits until the control shows `mode` with no switch pending. */
async function settledIn(page, mode) {
  await seat(page)
    .locator(':not([data-pending]) > .tiller-dropdown')
    .getByRole('button', { name: mode })
    .waitFor()
}

async function choose(page, mode) {
  await control(page).click()
  await item(page, mode).click()
}

async function open(session, options) {
  const page = await browser.open(dsh, { session, ...options })
  await control(page).waitFor()
  return page
}

test('the control switches the mode, by mouse and by keyboard, and rolls back a refusal', async () => {
  const session = await dsh.newSession()
  const page = await open(session)
  await control(page, 'Build').click()
  await page.getByText('changes are refused').waitFor()
  assert.equal(await item(page, 'Build').getAttribute('aria-checked'), 'true')
  await screenshot(page, 'plan-menu')
  assert.deepEqual(await seriousViolations(page), [])
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  await settledIn(page, 'Plan')
  assert.equal(await isPlan(session), true)
  assert.deepEqual(await seriousViolations(page), [])

  const sent = latch()
  await page.route('**/api/commands/execute', (route) => sent.then(() => route.abort()))
  await choose(page, 'Build')
  await control(page, 'Build').waitFor()
  sent.release()
  await seat(page).getByRole('alert').getByText('Could not switch').waitFor()
  await control(page, 'Plan').waitFor()
  await screenshot(page, 'plan-refused')

  await dsh.configure('tiller-plan', { enforce: false })
  await control(page).click()
  await page.getByText('not enforced').waitFor()
  await dsh.configure('tiller-plan')
  await page.getByText('changes are refused').waitFor()
  await dsh.configure('tiller', { allowTools: ['mcp__notes__find', 'Bash'] })
  await page.getByText('not enforced').waitFor()
  assert.match((await session.command('/tiller')).text, /not enforced, because “Read-only tools” lists bash,/)
  await dsh.configure('tiller')
  await page.keyboard.press('Escape')

  // The preset that has no plan mode also has no way to leave it, so nothing is refused there.
  await dsh.rpc('agentPreset.select', { sessionId: session.id, agentPreset: 'minimal' })
  await until('the control to be disabled', () => control(page, 'Build').isDisabled())
  assert.match(await control(page).getAttribute('title'), /preset has no Plan mode/)
  await session.prompt(dsh.mock.on('minimal', [call('bash', { command: 'touch made.txt' })]))
  assert.equal(session.file('made.txt'), '')
})

test('the shortcut keeps the draft and caret, and can be changed or turned off', async () => {
  const session = await dsh.newSession()
  const page = await open(session)
  // A text area on 0.1, and an editable element on 0.2.
  const draft = () =>
    composer(page).evaluate((box) => [
      box.value ?? box.textContent,
      box.selectionStart ?? getSelection().anchorOffset,
      box === document.activeElement,
    ])
  await composer(page).fill('half a thought')
  for (const _ of ' a thought') await page.keyboard.press('ArrowLeft')
  const toggles = async (press, mode) => {
    await press()
    await settledIn(page, mode)
    assert.equal(await isPlan(session), mode === 'Plan')
    assert.deepEqual(await draft(), ['half a thought', 4, true])
  }
  const useShortcut = async (shortcut, title) => {
    await dsh.configure('tiller-plan', { shortcut })
    await until('the new shortcut', async () => title.test(await control(page).getAttribute('title')))
  }

  await toggles(() => page.keyboard.press('Alt+p'), 'Plan')
  const devtools = await page.context().newCDPSession(page)
  const optionP = {
    type: 'keyDown',
    modifiers: 1,
    key: 'π',
    text: 'π',
    code: 'KeyP',
    windowsVirtualKeyCode: 80,
  }
  await toggles(() => devtools.send('Input.dispatchKeyEvent', optionP), 'Build')

  await useShortcut('shift + tab', /\(Shift\+Tab\)$/)
  await toggles(() => page.keyboard.press('Shift+Tab'), 'Plan')

  await useShortcut('off', /refused$/)
  await page.keyboard.press('Alt+p')
  await page.keyboard.press('Shift+Tab')
  assert.equal((await draft())[2], false)
  await control(page, 'Plan').waitFor()
  assert.equal((await session.events()).filter(({ type }) => type === 'command/run').length, 3)
})

test('a switch in mid-turn shows as pending and withdraws an open question', async () => {
  const session = await dsh.newSession({ files: { 'gen.sh': 'echo ran > made.txt\n' } })
  const [replied, finished] = [latch(), latch()]
  const again = bash('sh gen.sh', { sandbox_permissions: 'workspace-write', justification: 'It writes.' })
  const steps = [() => replied.then(() => bash('sh gen.sh')), again, () => finished.then(() => 'Done.')]
  const turn = await session.send(dsh.mock.on('mid-turn', steps))
  const page = await open(session, { dark: true })
  await choose(page, 'Plan')
  await until('the switch', async () => (await session.projection('plan')).pending)
  assert.match(await control(page, 'Plan').getAttribute('title'), /^Switching/)
  await screenshot(page, 'plan-pending')

  replied.release()
  await page.getByRole('radio', { name: 'Allow once' }).waitFor()
  await screenshot(page, 'plan-question')
  assert.equal(session.file('made.txt'), undefined)
  await page.keyboard.press('Alt+p')
  await page.getByText('Switching to Build').waitFor()
  // DSH 0.1 itself refuses a request for the permission that the session already has.
  const refusedByHost = () => /not strictly wider/.test(dsh.mock.toolResults('mid-turn').at(-1))
  const ran = () => session.file('made.txt') === 'ran\n'
  await until('the call to reach the host', ON_OLD_HOST ? refusedByHost : ran)
  await settledIn(page, 'Build')
  finished.release()
  await turn.ended()
})

test('the menu names the level of confinement, and stops a job that began in Build', async () => {
  const session = await dsh.newSession()
  await session.prompt(dsh.mock.on('serve', [bash('sleep 600', { run_in_background: true })]))
  const page = await open(session)
  await choose(page, 'Plan')
  await page.getByText('Still running from Build').waitFor()
  await settledIn(page, 'Plan')
  await control(page).click()
  await page.getByText('Sealed: tests and scripts run unasked').waitFor()
  const stop = page.getByRole('menuitem', { name: 'Stop sleep 600' })
  await stop.waitFor()
  await screenshot(page, 'plan-build-job')
  assert.deepEqual(await seriousViolations(page), [])
  await stop.click()
  await page.getByText('Stopped “sleep 600”').waitFor()
  assert.match((await session.command('/tiller stop')).text, /^No job/)
})

test('each mode uses its model from the very next request, and the default model stays', async () => {
  const saved = dsh.home.settings['agent-default-model']
  await dsh.configure('tiller-plan', { planModel: 'mock/mock-b', buildModel: 'muse-spark' })
  const session = await dsh.newSession()
  const page = await open(session)
  const selectorShows = (model) =>
    page.locator('[data-slot="conversation.input.model"]').getByText(model).waitFor()
  await selectorShows('muse-spark')
  await choose(page, 'Plan')
  await selectorShows('mock-b')

  const review = [call('exit_plan_mode', { plan: '# Plan' })]
  const turn = await session.send(dsh.mock.on('two models', review))
  await page.getByRole('button', { name: 'Approve' }).click()
  await turn.ended()
  assert.deepEqual(modelsUsed('two models'), ['mock-b', 'muse-spark'])
  await selectorShows('muse-spark')

  await dsh.configure('tiller-plan', { planModel: 'mock-b' })
  await session.command('/plan')
  const next = await session.send(dsh.mock.on('one model', review))
  await session.answer('Approve')
  await next.ended()
  assert.deepEqual(modelsUsed('one model'), ['mock-b', saved.model])
  assert.deepEqual(dsh.home.settings['agent-default-model'], saved)

  await dsh.configure('tiller-plan', { planModel: 'mock/retired' })
  await choose(page, 'Plan')
  await seat(page)
    .getByRole('alert')
    .getByText(/Model not switched.*retired/)
    .waitFor()
  await screenshot(page, 'plan-model-refused')

  await dsh.configure('tiller-plan', { planModel: 'mock-b' })
  await selectorShows('mock-b')

  // The person's own pick holds, and is still saved as their default.
  await session.selectModel('gpt-5.6-luna')
  await session.prompt(dsh.mock.on('own pick', ['OK.']))
  assert.deepEqual(modelsUsed('own pick'), ['gpt-5.6-luna'])
  await until('the new default', () => dsh.home.settings['agent-default-model'].model === 'gpt-5.6-luna')
  await session.selectModel(saved.model)
})

test('at 390 px, models can be told apart and a refusal keeps its reason', async () => {
  const session = await dsh.newSession()
  await session.prompt('Hello.')
  const { groups } = await dsh.rpc('session.models', { sessionId: session.id })
  const { id, models } = groups.find(({ id }) => id === 'deepseek-official')
  await dsh.configure('tiller-plan', { buildModel: 'mock/retired' })
  const page = await open(session, { width: 390, dark: true, locale: 'zh-CN' })
  /** Whether all of its text is drawn, inside the window and with nothing over it. */
  const isWhole = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect()
    const isSeen = (x, y) => element.contains(document.elementFromPoint(x, y))
    return (
      element.scrollWidth <= element.clientWidth && isSeen(left + 8, top + 8) && isSeen(right - 8, bottom - 8)
    )
  }
  const alert = seat(page).getByRole('alert')
  await alert.getByText(/模型未切换.*retired/).waitFor()
  await screenshot(page, 'plan-model-refused-narrow')
  assert.ok(await alert.evaluate(isWhole))

  await dsh.configure('tiller-plan', {
    planModel: `${id}/${models[0].id}`,
    buildModel: `${id}/${models[1].id}`,
  })
  const dialog = await openSettings(page, 'Tiller')
  for (const [at, key] of ['planModel', 'buildModel'].entries()) {
    const label = dialog.locator(`[data-setting=${key}]`).getByText(models[at].name)
    await label.evaluate((element) => element.scrollIntoView({ block: 'center' }))
    await screenshot(page, 'settings-narrow')
    assert.ok(await label.evaluate(isWhole), key)
  }
})

test('the default mode survives a restart and reaches only brand-new sessions', async () => {
  const [old, blank] = [await dsh.newSession(), await dsh.newSession()]
  await old.prompt('Hello.')
  const page = await open(blank)
  const dialog = await openSettings(page)
  const rows = dialog.locator('[data-slot="settings.general.item"] > *')
  await rows.getByText('Default mode').waitFor()
  const titles = (await rows.allInnerTexts()).map((text) => text.split('\n')[0])
  assert.equal(titles[titles.indexOf('Permission') + 1], 'Default mode')
  await dialog.getByRole('button', { name: 'Build', exact: true }).click()
  await screenshot(page, 'plan-default-mode')
  assert.deepEqual(await seriousViolations(page), [])
  await item(page, 'Plan').click()
  await until('the new-session screen to follow', () => isPlan(blank))
  await page.close()

  await dsh.configure('tiller-plan', { ...dsh.home.settings['tiller-plan'], planModel: 'mock-b' })
  const switched = await dsh.newSession()
  await switched.prompt('Hello.')
  await switched.command('/plan off')
  await dsh.restart()

  const fresh = await dsh.newSession()
  const fork = await old.fork()
  dsh.mock.on('child of Build', [call('write', { file_path: 'child.txt', content: 'x' })])
  const delegation = call('subagent', {
    description: 'Help',
    prompt: 'child of Build',
    run_in_background: false,
  })
  await old.prompt(dsh.mock.on('resumed', [delegation]))
  assert.deepEqual(await Promise.all([fresh, old, fork].map(isPlan)), [true, false, false])
  // On DSH 0.2 the child outlives its parent's turn.
  await until("the child's write", () => old.file('child.txt') === 'x')
  assert.doesNotMatch(dsh.mock.sent('child of Build')[0].text, /You are in plan mode/)

  // The host forgets a selection that no request has used yet.
  await switched.prompt(dsh.mock.on('switched before the restart', ['OK.']))
  assert.deepEqual(modelsUsed('switched before the restart'), ['mock-a'])
})

test("the host's own chip returns without Wasm, and when the row is disabled", async () => {
  const session = await dsh.newSession()
  await session.command('/plan')
  const breakWasm = (page) =>
    page.addInitScript(() => {
      delete globalThis.WebAssembly
    })
  const bare = await browser.open(dsh, { session, prepare: breakWasm })
  await stockChip(bare).waitFor()
  assert.match(await until('the error', () => bare.errors.shift()), /cannot run Tiller's views/)

  const page = await open(session, { locale: 'zh-CN', width: 480 })
  await control(page, 'Plan').click()
  await page.getByText('修改会被拒绝').waitFor()
  await screenshot(page, 'plan-narrow-zh')
  await dsh.applyPatch([{ id: 'tiller-plan', disabled: true }], async () => (await dsh.feature('plan')).off)
  await seat(page).locator('.tiller').waitFor({ state: 'detached' })
  await seat(page)
    .getByText(/^(Plan|计划)$/)
    .waitFor()
  await session.prompt(dsh.mock.on('row disabled', [call('write', { file_path: 'w.txt', content: 'x' })]))
  assert.equal(session.file('w.txt'), 'x')
  // Sol holds a session through the same gate, which does not go with Plan's row.
  await session.selectModel('gpt-5.6-sol')
  await session.command('/sol review')
  await session.prompt(dsh.mock.on('Sol alone', [call('write', { file_path: 'sol.txt', content: 'x' })]))
  assert.match(dsh.mock.toolResults('Sol alone')[0], /This task is read-only/)
  assert.equal(session.file('sol.txt'), undefined)

  await dsh.applyPatch([], async () => !(await dsh.feature('plan')).off)
  await control(page, 'Plan').waitFor()
})
