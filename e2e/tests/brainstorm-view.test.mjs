import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  chat,
  composer,
  focused,
  nextFrame,
  resize,
  screenshot,
  seriousViolations,
  useBrowser,
} from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST, ROOT } from '../support/home.mjs'
import { latch, textOf } from '../support/mock.mjs'
import { ASKS, report, script, split, Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'
import { growWide, View } from '../support/view.mjs'

const dsh = useDsh({ prepare: ({ home }) => home.install(`file:${join(ROOT, 'e2e/fixtures/sidebars')}`) })
const browser = useBrowser()

const MESSAGE = 'Message'
const currentSession = (page) =>
  page.evaluate(() => JSON.parse(localStorage['dsh.sessions.current']).sessionId)
const boxes = (locator) =>
  locator.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()))
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
const inside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom

async function assertClean(page) {
  assert.deepEqual(await seriousViolations(page), [])
  assert.deepEqual(page.outside, [])
}

test('every action works from the view, and a refusal keeps what was typed', async () => {
  const root = await dsh.newSession()
  await root.prompt('Hello')
  const tree = new Tree(root)
  const page = await browser.open(dsh, { session: root })
  const asksForTree = (request) => `${request.url()} ${request.postData()}`.includes('brainstorm/tree')
  await page.route(/\/tiller\//, (route) => (asksForTree(route.request()) ? route.abort() : route.continue()))
  await page.getByRole('tab', { name: 'Brainstorm' }).click()
  const view = new View(page)
  await view.root.getByRole('alert').getByText('could not be loaded').waitFor()
  await page.unrouteAll()
  await view.press('Try again')
  await view.box('Topic').fill('Caching')
  await view.press('Start')
  await view.selected('Caching')

  dsh.mock.on(ASKS.suggest, [split(['Redis', 'Cron']), 'Two directions.'])
  await view.press('Suggest directions')
  await view.submit('Your words', 'cheap ones')
  await view.shows('Cron', 'Asleep')
  assert.match(dsh.mock.sent(ASKS.suggest)[0].text, /cheap ones/)
  await tree.idle()

  dsh.mock.on(ASKS.handoff, ['I would rather not.'])
  await view.press('Split')
  await view.box('Your words').fill('compare only, change nothing')
  await view.submit('Title', ' redis ')
  const form = view.pane.locator('.tiller-form').filter({ has: page.getByRole('textbox', { name: 'Title' }) })
  await form.getByRole('alert').getByText('already has that title').waitFor()
  assert.equal(await view.box('Your words').inputValue(), 'compare only, change nothing')
  await screenshot(page, 'brainstorm-refusal')
  await view.submit('Title', 'CDN')
  await view.selected('CDN')
  await view.section('Your words at the split').getByText('compare only, change nothing').waitFor()
  await view.shows('CDN', 'Unfinished')
  dsh.mock.on(ASKS.handoff, [split(['CDN']), 'Handed over.'])
  await view.press('Ask for handoff')
  await view.section('Inherited handoff').getByText('Handoff for CDN.').waitFor()

  await view.press('Rename')
  assert.equal(await view.box('New title').inputValue(), 'CDN')
  await view.submit('New title', 'Edge cache')
  await view.selected('Edge cache')

  // Each node has its own draft, which outlasts the tab.
  await view.box(MESSAGE).fill('half a thought')
  await view.select('Redis')
  const text = script(dsh, ['It is **fast**.'], 'How fast')
  assert.equal(await view.box(MESSAGE).inputValue(), '')
  await view.submit(MESSAGE, text)
  await view.section('Latest reply').locator('strong', { hasText: 'fast' }).waitFor()
  const [sent] = dsh.mock.sent(text)
  assert.equal(textOf(sent.body.messages[sent.at]), text)
  await view.emptied(MESSAGE)
  assert.equal(await currentSession(page), root.id)
  await view.select('Edge cache')
  await page.getByRole('tab', { name: 'Chat' }).click()
  await View.open(page)
  assert.equal(await view.box(MESSAGE).inputValue(), 'half a thought')
  await view.press('Discard')
  await view.shows('Edge cache', 'Discarded')
  await view.press('Send')
  await view.pane.getByRole('alert').getByText('is discarded').waitFor()
  assert.equal(await view.box(MESSAGE).inputValue(), 'half a thought')
  await view.press('Reopen')
  await view.shows('Edge cache', 'Asleep')

  dsh.mock.on(ASKS.refresh, [report('state', 'Halfway.')])
  dsh.mock.on(ASKS.conclude, [report('return', 'Time out after 75 ms.')])
  await view.select('Redis')
  await view.press('Refresh state')
  await view.section('Current state').getByText('Halfway.').waitFor()
  await tree.idle()
  await view.press('Return')
  await view.shows('Redis', 'Returned')

  // A correction never overwrites a text that its writer has not seen.
  await view.press('Correct the conclusion')
  assert.equal(await view.box('Conclusion').inputValue(), 'Time out after 75 ms.')
  await view.box('Conclusion').fill('Time out after `750 ms`.')
  await tree.act({ correct: { node: 1, kind: 'conclusion', text: 'From another tab.' } })
  await view.press('Save')
  await view.section('Conclusion').getByRole('alert').getByText('changed while you were editing').waitFor()
  await view.section('Conclusion').getByText('From another tab.').waitFor()
  await view.press('Save')
  await view.section('Conclusion').locator('code', { hasText: '750 ms' }).waitFor()
  await assertClean(page)

  const [download] = await Promise.all([page.waitForEvent('download'), view.press('Export as Markdown')])
  assert.equal(download.suggestedFilename(), 'brainstorm-caching.md')
  assert.equal(readFileSync(await download.path(), 'utf8'), await tree.run('export'))

  await view.select('Caching')
  await view.press('End brainstorm')
  await view.shows('Caching', 'Ended')
  await view.press('Reopen')
  await view.shows('Caching', 'Awake')

  await view.select('Cron')
  await view.press('Enter conversation')
  await until('the branch', async () => (await currentSession(page)) === (await tree.node(2)).session.id)
  // Two frames after a session opens, Tiller would still turn from its own tab to Chat.
  for (const _ of [1, 2]) await nextFrame(page)
  await View.open(page)
  await view.shows('Cron', 'This session')
  await view.select('Caching')
  // The root was left on the Brainstorm tab, and must open on its conversation all the same.
  await view.press('Enter conversation')
  const transcript = chat(page)
  await transcript.getByText('Discarded #3 “Edge cache”.').waitFor()
  await transcript.getByText('Added 2 directions.').waitFor()
  await transcript.locator('.tiller-output').getByText('# Caching').waitFor()
  assert.doesNotMatch(await transcript.innerText(), /brainstorm-record|\{"/)
  await screenshot(page, 'brainstorm-transcript')
  await assertClean(page)
})

test('Explore all says how many will run and can be stopped, and a second tab follows', async () => {
  const tree = await Tree.grow(dsh, ['Redis', 'Cron', 'Queue'])
  const pages = await Promise.all([1, 2].map(() => browser.open(dsh, { session: tree.session })))
  const [view, other] = await Promise.all(pages.map(View.open))
  const held = latch()
  dsh.mock.on(ASKS.explore, () => held)
  await view.press('Explore all (3)')
  await view.root.getByText('3 directions will run in parallel').waitFor()
  assert.equal(dsh.mock.sent(ASKS.explore).length, 0)
  await view.press('Start exploring')
  await until('three requests at once', () => dsh.mock.sent(ASKS.explore).length === 3)
  for (const title of ['Redis', 'Cron', 'Queue']) await other.shows(title, 'Exploring')
  await screenshot(pages[1], 'brainstorm-exploring')

  await other.select('Cron')
  await other.press('Stop')
  await view.shows('Cron', /Awake|Unfinished/)
  await view.shows('Redis', 'Exploring')
  await view.press('Stop all')
  await tree.idle()
  await other.button('Stop all').waitFor({ state: 'detached' })
  held.release()

  await dsh.rpc('workspace.archiveSession', { sessionId: (await tree.node(2)).session.id })
  await other.shows('Cron', 'Archived')
  await other.press('Restart')
  await view.shows('Cron', 'Asleep')
})

test('a large tree is readable, searchable and usable by keyboard, as a map and as an outline', async () => {
  const long = { 2: '很长的标题'.repeat(16), 7: 'W'.repeat(80), 38: 'The needle' }
  const tree = await growWide(dsh, 40, (id) => long[id] ?? `Direction ${id}`)
  const page = await browser.open(dsh, { session: tree.session, dark: true })
  const view = await View.open(page)
  await view.count(5)
  await view.press('Unfold all')
  await view.count(40)
  await view.press('Fit to window')
  const frame = view.root.locator('.tiller-window')
  const allInView = async () => {
    const [window] = await boxes(frame)
    return (await boxes(view.nodes)).every((card) => inside(card, window))
  }
  await until('the whole map', allInView)
  const assertReadable = async () => {
    const cards = await boxes(view.nodes)
    assert.ok(cards.every((a, index) => cards.slice(index + 1).every((b) => !overlap(a, b))))
    const cut = (all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight)
    assert.deepEqual(await view.root.locator('.tiller-card-title').evaluateAll(cut), [])
    const [[own], [seat]] = await Promise.all([boxes(view.root), boxes(page.locator('[data-composer-seat]'))])
    assert.ok(own.bottom <= seat.top)
  }
  await assertReadable()

  const where = async () => (await boxes(view.node('Brainstorm')))[0]
  const fitted = await where()
  await view.press('Zoom in')
  await until('a closer map', async () => (await where()).height > fitted.height * 1.2)
  const [before, [grip]] = [await where(), await boxes(view.node('Direction 3'))]
  await page.mouse.move(grip.x + 5, grip.y + 5)
  await page.mouse.down()
  await page.mouse.move(grip.x + 45, grip.y + 65, { steps: 3 })
  await page.mouse.up()
  await until('a moved map', async () => Math.round((await where()).y - before.y) === 60)
  await view.selected('Brainstorm')
  await page.mouse.wheel(0, 60)
  await until('a scrolled map', async () => Math.round((await where()).y - before.y) === 0)

  await view.press('Fit to window')
  await until('the whole map again', allInView)

  await view.press('Fold all')
  await view.node('Brainstorm').focus()
  for (const key of ['ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowDown']) await page.keyboard.press(key)
  await focused(view.node('Direction 6'))
  await view.selected('Direction 6')
  const states = ['level', 'posinset', 'setsize', 'expanded', 'selected']
  const aria = await Promise.all(states.map((name) => view.node('Direction 6').getAttribute(`aria-${name}`)))
  assert.deepEqual(aria, ['3', '2', '4', 'false', 'true'])
  assert.equal(await view.root.locator('[role=treeitem][tabindex="0"]').count(), 1)

  await page.keyboard.press('/')
  await focused(view.root.getByRole('searchbox'))
  await page.keyboard.type('ＮＥＥＤＬＥ')
  await view.count(4)
  await page.keyboard.press('Enter')
  await focused(view.node('The needle'))
  await view.root.getByRole('searchbox').fill('')
  await until('the found node in view', async () =>
    inside((await boxes(view.node('The needle')))[0], (await boxes(frame))[0]),
  )
  await assertClean(page)

  await view.press('Show as an outline')
  await view.button('Zoom in').waitFor({ state: 'hidden' })
  await view.press('Show as a map')
  await view.button('Zoom in').waitFor()
  await resize(page, 420, 850)
  await composer(page).fill('A draft\nthat makes\nthe composer\ntaller')
  await view.button('Zoom in').waitFor({ state: 'hidden' })
  await view.press('Unfold all')
  await view.count(40)
  await view.select(long[7])
  await assertReadable()
  await view.press('Discard')
  await view.shows(long[7], 'Discarded')
  await screenshot(page, 'brainstorm-outline')
  await assertClean(page)
})

test('markup, script links and remote images are inert', async () => {
  const title = '<img src=x onerror=window.ran=1>'
  const handoff = [
    '<script>window.ran = 1</script>',
    '[run](javascript:window.ran=1) and [read](https://example.invalid/page)',
    '![pixel](https://example.invalid/pixel.png) <img src="https://example.invalid/raw.png">',
  ].join('\n\n')
  const root = await dsh.newSession()
  await root.prompt(script(dsh, [split([title, 'Plain'], () => handoff), 'Done.']))
  await new Tree(root).run('show #1')
  const page = await browser.open(dsh, { session: root, locale: 'zh-CN' })
  await page.locator('.tiller-handoffs').getByText('<script>').waitFor()
  const view = await View.open(page)
  await view.select(title)
  await view.section('继承的交接').getByText('<script>window.ran = 1</script>').waitFor()
  const links = await view.pane
    .locator('a')
    .evaluateAll((all) => all.map(({ href, rel }) => `${href} ${rel}`))
  assert.deepEqual(
    links,
    ['page', 'pixel.png'].map((path) => `https://example.invalid/${path} noopener noreferrer`),
  )
  assert.equal(await page.locator('.tiller :is(img, script)').count(), 0)
  assert.equal(await page.evaluate(() => window.ran), undefined)
  await assertClean(page)
})

test("it shares no slot id with dsh-solo-thinking's page", async () => {
  const tree = await Tree.grow(dsh, ['Redis', 'Cron'])
  const prepare = (page) => page.addInitScript("window.sidebarsAtBoot = ['better', 'solo']")
  const page = await browser.open(dsh, { session: tree.session, prepare })
  await (await View.open(page)).count(3)
  await page.getByRole('tab', { name: 'Solo' }).click()
  for (const text of ['The other tree', 'Solo action', 'Solo button']) await page.getByText(text).waitFor()
  assert.equal(await page.evaluate(() => window.sidebars.tabs()), 2)
})

// This test also runs on DSH 0.1.
test('there is one sidebar tab, whichever sidebar loads and whenever', async () => {
  const tree = await Tree.grow(dsh, ['Redis', 'Cron'])
  const prepare = (page) => page.addInitScript("window.sidebarsAtBoot = ['better']")
  const page = await browser.open(dsh, { session: tree.session, prepare })
  const registered = (tabs) => page.waitForFunction((tabs) => window.sidebars.tabs() === tabs, tabs)
  await registered(1)
  await page.locator('[data-dsh-better-sidebar]').getByRole('button', { name: 'Expand sidebar' }).click()
  const view = new View(page, '[data-dsh-better-sidebar]')
  await view.select('Cron')
  assert.equal(await view.root.getAttribute('data-shape'), 'outline')
  await view.submit(MESSAGE, script(dsh, ['Every minute.']))
  await view.section('Latest reply').getByText('Every minute.').waitFor()
  await assertClean(page)

  await page.evaluate(() => window.sidebars.unload('better'))
  const hostEntry = page.locator('[data-sidebar-right-guide-entry=tiller-brainstorm]')
  if (!ON_OLD_HOST) {
    await page.getByRole('button', { name: 'Open right sidebar' }).click()
    await hostEntry.waitFor()
  }
  await page.evaluate(() => window.sidebars.load('better'))
  await registered(1)
  await hostEntry.waitFor({ state: 'detached' })
  await view.shows('Cron', 'Awake')

  const close = page.getByRole('button', { name: 'Close Brainstorm' })
  await close.click()
  await tree.run('rename #2: Timer')
  await (await View.open(page)).node('Timer').waitFor()
  assert.equal(await close.count(), 0)

  const isOff = async () => (await dsh.feature('brainstorm')).off
  await dsh.applyPatch([{ id: 'tiller-brainstorm', disabled: true }], isOff)
  await page.getByRole('tab', { name: 'Brainstorm' }).waitFor({ state: 'detached' })
  await registered(0)
})
