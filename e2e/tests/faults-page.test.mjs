// Rows going on and off, panics, other plugins and upgrades, under a page that stays open.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import {
  chat,
  composer,
  draft,
  openSettings,
  screenshot,
  seriousViolations,
  useBrowser,
} from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { FAULTS, fixture, inside } from '../support/faults.mjs'
import { BUNDLE, mockSettings, ON_OLD_HOST } from '../support/home.mjs'
import { SOL, write } from '../support/sol.mjs'
import { ASKS, report, script, Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'
import { View } from '../support/view.mjs'

const ROWS = ['tiller', 'tiller-plan', 'tiller-repair', 'tiller-sol', 'tiller-brainstorm']
const PATCH = [
  FAULTS,
  { id: 'tiller-repair', config: { modelPattern: '^gpt' } },
  { id: 'tiller-sol', config: { maxFixRounds: 0 } },
]

const dsh = useDsh({
  model: SOL,
  patch: PATCH,
  settings(mock) {
    const settings = mockSettings(mock, SOL)
    settings['llm-pi-ai'].providers.mock.retryPolicy = { mode: 'normal', maxRetries: 0 }
    return settings
  },
  prepare: ({ home }) => home.install(`file:${fixture('rival')}`),
})
const browser = useBrowser()

const seat = (page) => page.locator('[data-slot="conversation.input.plan"]')
const control = (page, name = /^(Build|Plan)$/) => seat(page).getByRole('button', { name, exact: true })
const notice = (page) => page.locator('.tiller-notice')
const stockChip = (page) => page.getByRole('button', { name: 'Plan mode on, press to turn off' })
const running = async () => (await inside(dsh, 'census')).rows.filter((row) => ROWS.includes(row))

function runOnly(rows) {
  const off = ROWS.filter((id) => !rows.includes(id)).map((id) => ({ id, disabled: true }))
  return dsh.applyPatch([...PATCH, ...off], async () =>
    isDeepStrictEqual(new Set(await running()), new Set(rows)),
  )
}

async function assertComposerWorks(page) {
  const reply = `Reply ${dsh.mock.requests.length}.`
  await composer(page).fill(script(dsh, [reply]))
  await composer(page).press('Enter')
  await page.getByText(reply).waitFor()
}

async function inPlan() {
  const session = await dsh.newSession()
  await session.prompt('Hello')
  await session.command('/plan')
  return session
}

test('every subset of the rows gives just its own features, and a row that goes leaves no listener', async (t) => {
  t.after(() => runOnly(ROWS))
  const session = await inPlan()
  await session.command('/sol mode coding')
  const listeners = async () => (await inside(dsh, 'census')).listeners
  const atFirst = await listeners()
  // In Gray code, where each subset is one row away from the last.
  for (let count = 0; count < 2 ** ROWS.length; count++) {
    const rows = ROWS.filter((_, bit) => !((count ^ (count >> 1)) & (1 << bit)))
    await runOnly(rows)
    const trigger = script(dsh, [write(`${count}.md`), { text: 'It is done.', finish: null }], 'Add a file')
    const { reason } = await session.prompt(trigger)
    const [{ body }] = dsh.mock.sent(trigger)
    const listed = dsh.remote?.load(session.id) ?? dsh.rpc('commands/list', { args: { agentId: session.id } })
    const commands = (await listed).map(({ name }) => name)
    const signs = {
      tiller: [commands.includes('tiller')],
      'tiller-plan': [/Plan mode/.test(dsh.mock.toolResults(trigger)[0]) && !session.file(`${count}.md`)],
      'tiller-repair': [reason.kind === 'completed'],
      'tiller-sol': [commands.includes('sol'), body.messages[0].content.includes('# Sol workflow')],
      'tiller-brainstorm': [
        commands.includes('brainstorm'),
        JSON.stringify(body.tools).includes('brainstorm_split'),
      ],
    }
    const answers = () => dsh.feature('core').then(Boolean, () => false)
    await until(`pages to be served by any of [${rows}]`, async () => (await answers()) === rows.length > 0)
    for (const row of ROWS) {
      assert.deepEqual(
        signs[row],
        signs[row].map(() => rows.includes(row)),
        `${row} among [${rows}]`,
      )
    }
  }
  await runOnly(ROWS)
  assert.deepEqual(await listeners(), atFirst)
})

/** In the page: `held()` lists the global listeners, observers and timers that Tiller's code still has. */
function trackResources() {
  const held = new Set()
  const isOurs = () => /dsh-tiller|wasm:/.test(new Error().stack)
  const after = (owner, name, note) => {
    const original = owner[name]
    owner[name] = function (...args) {
      const result = original.apply(this, args)
      note(this ?? window, args, result)
      return result
    }
  }
  // 0.2 serves its connection in one script with Tiller, so a stack cannot tell their listeners apart.
  const ofConnection = ['online', 'offline', 'abort']
  const hold = (what, ...key) => isOurs() && !ofConnection.includes(what) && held.add({ what, key })
  const release = (...key) => {
    for (const entry of held) if (key.every((part, at) => part === entry.key[at])) held.delete(entry)
  }
  after(EventTarget.prototype, 'addEventListener', (target, [type, listener]) =>
    hold(type, target, type, listener),
  )
  after(EventTarget.prototype, 'removeEventListener', (target, [type, listener]) =>
    release(target, type, listener),
  )
  for (const { name, prototype } of [ResizeObserver, MutationObserver]) {
    after(prototype, 'observe', (observer) => hold(name, observer))
    after(prototype, 'disconnect', (observer) => release(observer))
  }
  after(window, 'setInterval', (_window, _args, id) => hold('interval', id))
  after(window, 'clearInterval', (_window, [id]) => release(id))
  // A listener on an element that has left the page goes with it.
  window.held = () => [...held].filter(({ key }) => key[0].isConnected !== false).map(({ what }) => what)
}

test('disabling a row takes its views from an open page, and disabling all leaves nothing', async (t) => {
  t.after(() => runOnly(ROWS))
  const { session } = await Tree.grow(dsh, ['Redis'])
  await session.command('/plan')
  const page = await browser.open(dsh, { session, prepare: (page) => page.addInitScript(trackResources) })
  const views = {
    'tiller-plan': control(page),
    'tiller-sol': page.locator('[data-slot="conversation.input.left"] .tiller button'),
    'tiller-brainstorm': page.getByRole('tab', { name: 'Brainstorm' }),
  }
  const shows = async (rows) => {
    for (const [row, view] of Object.entries(views)) {
      await view.waitFor({ state: rows.includes(row) ? 'attached' : 'detached' })
    }
  }
  const left = () =>
    page.evaluate(() => ({
      styles: document.querySelectorAll('style[data-plugin=dsh-tiller]').length,
      elements: document.querySelectorAll('[class*=tiller]').length,
      held: window.held(),
    }))

  for (const rows of [ROWS.slice(0, 4), ROWS.slice(0, 2), ['tiller'], ROWS, ROWS.slice(1), ROWS, []]) {
    await runOnly(rows)
    await shows(rows)
    if (rows.includes('tiller-brainstorm')) {
      await (await View.open(page)).select('Redis')
      const { styles, held } = await left()
      assert.deepEqual([styles, held.includes('keydown'), held.includes('ResizeObserver')], [1, true, true])
    } else if (rows.length === 0) {
      await stockChip(page).waitFor()
      assert.deepEqual(await left(), { styles: 0, elements: 0, held: [] })
    }
  }
  await assertComposerWorks(page)
})

/** In the page: while `window.panics` is above 0, Wasm cannot make an element, at which Leptos panics. */
function breakElements() {
  Error.stackTraceLimit = 30
  const create = document.createElement
  document.createElement = function (...args) {
    if (!(window.panics > 0 && new Error().stack.includes('wasm:'))) return create.apply(this, args)
    window.panics--
    throw new Error('no element')
  }
}

test("after a panic the views come back, and after several in a row the host's control does", async () => {
  const session = await inPlan()
  const page = await browser.open(dsh, { session, prepare: (page) => page.addInitScript(breakElements) })
  await composer(page).fill('A draft')
  // In one task, so that no other view draws first and takes the panic.
  const clickIntoPanics = async (count) => {
    await control(page, 'Plan').click({ trial: true })
    return control(page, 'Plan').evaluateHandle((button, count) => {
      window.panics = count
      button.click()
      return button
    }, count)
  }
  const panicked = await clickIntoPanics(1)
  await page.waitForFunction((element) => !element.isConnected, panicked)
  await control(page, 'Plan').click()
  await page.getByRole('menuitemradio', { name: 'Build' }).waitFor()
  await page.keyboard.press('Escape')
  assert.match(page.errors.join('\n'), /dsh-tiller: panicked/)
  assert.deepEqual([await draft(page), await notice(page).count()], ['A draft', 0])

  await clickIntoPanics(Infinity)
  await notice(page).getByText('kept failing').waitFor()
  await stockChip(page).waitFor()
  await assertComposerWorks(page)
  await notice(page).getByRole('button', { name: 'Dismiss' }).click()
  await page.locator('style[data-plugin=dsh-tiller]').waitFor({ state: 'detached' })
  page.errors.length = 0
})

test("where the browser refuses Wasm, the host's control and the composer work, and Settings says why", async () => {
  const session = await inPlan()
  const forbid = "WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError('Refused'))"
  const page = await browser.open(dsh, { session, prepare: (page) => page.addInitScript(forbid) })
  await stockChip(page).click()
  await until('Build', async () => !(await session.projection('plan')).active)
  await assertComposerWorks(page)
  await (await openSettings(page, 'Tiller')).getByText('does not run WebAssembly').waitFor()
  assert.match(page.errors.shift(), /cannot run Tiller's views/)
})

test("beside another plugin in the plan seat, Tiller's control is drawn, whichever came first", async (t) => {
  t.after(() => runOnly(ROWS))
  const session = await inPlan()
  const earlier = await browser.open(dsh, {
    session,
    prepare: (page) => page.addInitScript('window.rivalAtBoot = true'),
  })
  const later = await browser.open(dsh, { session })
  await control(later).waitFor()
  await later.evaluate('takeSeat()')
  for (const page of [earlier, later]) await control(page).waitFor()
  await runOnly(['tiller'])
  for (const page of [earlier, later]) await control(page, 'Rival').waitFor()
})

test("a record that follows a turn leaves the host's Branch button on", async () => {
  const tree = await Tree.grow(dsh, ['Redis', 'Cron'])
  for (const node of [1, 2]) await tree.tell(node, [report('return', `Conclusion ${node}.`)])
  const page = await browser.open(dsh, { session: tree.session })
  dsh.mock.on(ASKS.merge, [{ text: 'Use both.', finish: null }])
  await tree.act({ merge: { nodes: [1, 2], constraint: '' } })
  await tree.idle()
  await tree.run('rename #1: After the turn')
  for (const live of [true, false]) {
    if (!live) await page.reload()
    await chat(page).locator('.tiller').getByText('Renamed #1').first().waitFor()
    const buttons = page.getByRole('button', { name: 'Branch into a new conversation' })
    await buttons.nth(1).waitFor()
    assert.deepEqual(await buttons.evaluateAll((all) => all.map((one) => one.ariaDisabled)), [null, null])
  }
})

/** The bundle under test, as another release. */
function laterRelease() {
  const folder = join(dsh.home.folder, 'later')
  mkdirSync(folder)
  execFileSync('tar', ['-xzf', BUNDLE], { cwd: folder })
  const { version } = JSON.parse(readFileSync(join(folder, 'package/package.json'), 'utf8'))
  for (const file of globSync(join(folder, 'package/{package.json,dist/**/*.js}'))) {
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(`"${version}"`, '"99.0.0"'))
  }
  execFileSync('tar', ['-czf', 'later.tgz', 'package'], { cwd: folder })
  return join(folder, 'later.tgz')
}

// This test also runs on DSH 0.1.
test('an open page says when to restart and when to reload, and works throughout', async () => {
  const session = await inPlan()
  const page = await browser.open(dsh, { session })
  await control(page, 'Plan').waitFor()

  await dsh.home.install(laterRelease())
  await notice(page).getByText('Restart DSH').waitFor()
  await assertComposerWorks(page)
  await screenshot(page, 'notice-restart')
  // 0.2 replaces a page's plugins when this channel reconnects, which is seconds before or after the rest.
  const channel = Promise.withResolvers()
  await page.route('**/plugins/events', (route) => channel.promise.then(() => route.continue()))
  await dsh.restart('SIGKILL')
  await notice(page).waitFor({ state: 'detached' })
  await control(page, 'Plan').click()
  await page.getByRole('menuitemradio', { name: 'Build' }).click()
  await until('Build', async () => !(await session.projection('plan')).active)

  await dsh.stop()
  await dsh.home.install()
  dsh.home.writePatch([{ id: 'rival', config: { early: ['sol'], late: ['brainstorm', 'tiller'] } }])
  await dsh.start()
  await notice(page).getByText('Reload this page').waitFor()
  await assertComposerWorks(page)
  assert.deepEqual(await seriousViolations(page), [])
  channel.resolve()
  if (ON_OLD_HOST) {
    await Promise.all([
      page.waitForEvent('load'),
      notice(page).getByRole('button', { name: 'Reload' }).click(),
    ])
  }
  await notice(page).waitFor({ state: 'detached' })
  await (await openSettings(page, 'Tiller')).getByText('Another plugin owns /sol').waitFor()
  await page.keyboard.press('Escape')
  await assertComposerWorks(page)
  await control(page, 'Build').waitFor()
  assert.equal(await notice(page).count(), 0)
})

test("that start left Tiller's commands to a plugin that wanted them, early or late", async () => {
  const tree = await Tree.grow(dsh, ['Redis'])
  for (const [id, name] of Object.entries({ sol: 'sol', brainstorm: 'brainstorm', core: 'tiller' })) {
    assert.equal((await tree.session.command(`/${name}`)).text, 'Rival')
    assert.match(JSON.stringify(await dsh.feature(id)), new RegExp(`Another plugin owns /${name}`))
  }
  await tree.act({ rename: { node: 1, title: 'Still works' } })
})
