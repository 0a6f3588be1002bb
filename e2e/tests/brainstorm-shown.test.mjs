// What the Brainstorm view and its Chat rows show stays true, readable and in reach.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { chat, composer, focused, screenshot, seriousViolations, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { call, latch } from '../support/mock.mjs'
import { ASKS, report, script, split, Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'
import { View } from '../support/view.mjs'

const dsh = useDsh()
const browser = useBrowser()

const TABLE = `| Option | Latency | Throughput | Memory | Monthly cost | Operations |
|---|---|---|---|---|---|
| Redis | 1,250 ms | 12,000,000 | 512 MiB | $1,200.00 | straightforward |`

async function concluded() {
  const tree = await Tree.grow(dsh, ['Redis', 'Cron'])
  await tree.tell(1, [report('return', `## Summary\nUse **Redis**.\n\n${TABLE}`)])
  await tree.tell(2, [report('return', 'Cron works.')])
  return tree
}

const open = async (tree, options) =>
  View.open(await browser.open(dsh, { session: tree.session, ...options }))

test('End asks while something runs, and an ended tree stays one pick away', async () => {
  const tree = await Tree.grow(dsh, ['Redis', 'Cron'])
  const view = await open(tree)
  dsh.mock.on(ASKS.explore, [{ status: 402, error: { message: 'Insufficient balance.' } }])
  await view.press('Explore all (2)')
  await focused(view.button('Start exploring'))
  await view.page.keyboard.press('Escape')
  await view.button('Start exploring').waitFor({ state: 'detached' })
  await view.select('Redis')
  await view.press('Explore')
  await view.shows('Redis', 'Unfinished')
  dsh.mock.on(ASKS.explore, [latch])
  await view.press('Explore again')
  await view.shows('Redis', 'Exploring')

  const { title } = await tree.node(0)
  await view.select(title)
  await view.press('End brainstorm')
  await view.root.getByText('Still running: 1.').waitFor()
  assert.equal((await tree.view()).tree.ended, false)
  await screenshot(view.page, 'brainstorm-end')
  await view.press('Stop and end')
  await view.shows(title, 'Ended')
  assert.ok((await tree.idle()).every(({ session }) => !session?.running))

  await tree.session.prompt(script(dsh, [split(['Poll']), 'One.'], 'Brainstorm syncing. Keep it cheap'))
  await view.press('#3 Brainstorm syncing')
  await view.page.getByRole('menuitemradio', { name: `#0 ${title}` }).click()
  await view.select('Cron')
  await view.section('Inherited handoff').getByText('Handoff for Cron.').waitFor()
  await screenshot(view.page, 'brainstorm-earlier')
  const saved = view.page.waitForEvent('download')
  await view.press('Export as Markdown')
  assert.match((await (await (await saved).createReadStream()).toArray()).join(''), /Handoff for Cron/)
  assert.deepEqual(await seriousViolations(view.page), [])
})

test('Compare shows the latest report, a failed merge can be repeated, and corrections are kept', async () => {
  const tree = await concluded()
  await tree.run('correct Cron conclusion: Cron, every 5 minutes.')
  await tree.tell(2, [report('return', 'Cron, hourly.')])
  await tree.tell(2, [report('state', 'This will not work.'), 'Noted.'])
  const view = await open(tree)
  await view.select('Cron')
  await view.section('Earlier, as you corrected it').getByText('Cron, every 5 minutes.').waitFor()
  await screenshot(view.page, 'brainstorm-corrected')
  await view.press('Compare')
  await view.root.locator('.tiller-column').getByText('This will not work.').waitFor()

  dsh.mock.on(ASKS.merge, [{ status: 402, error: { message: 'Insufficient balance.' } }])
  await view.submit('Constraint', 'no new service')
  await view.pane.getByText('Insufficient balance').waitFor()
  await screenshot(view.page, 'brainstorm-merge-failed')
  dsh.mock.on(ASKS.merge, ['The brief.'])
  await view.press('Merge again')
  await view.section('Constraint').getByText('no new service').waitFor()
  await view.press('Compare')
  await view.emptied('Constraint')
})

// This test also runs on DSH 0.1.
test('on a phone, a table keeps its words whole and a plan can be approved', async () => {
  const tree = await concluded()
  const view = await open(tree, { width: 360, height: 740 })
  const { page } = view
  await view.select('Redis')
  const table = view.section('Conclusion').locator('.tiller-table')
  await table.scrollIntoViewIfNeeded()
  const brokenWords = await table.evaluate((box) =>
    [...box.querySelectorAll('td, th')].flatMap(({ firstChild: text }) =>
      [...text.data.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
        const range = document.createRange()
        range.setStart(text, index)
        range.setEnd(text, index + word.length)
        return range.getClientRects().length > 1 ? word : []
      }),
    ),
  )
  assert.deepEqual(
    [brokenWords, await table.evaluate((box) => box.scrollWidth > box.clientWidth)],
    [[], true],
  )
  await screenshot(page, 'brainstorm-table')

  const entered = latch()
  const review = () => entered.then(() => call('exit_plan_mode', { plan: '# Cache\nWrite it.' }))
  dsh.mock.on(ASKS.plan, [review, 'Built.'])
  await view.press('Plan this')
  await view.press('Enter plan conversation')
  // The review takes the composer's place while that has the focus.
  await composer(page).click({ trial: true })
  await composer(page).focus()
  entered.release()
  await page.locator('[data-plan-review-key]').waitFor({ state: 'attached' })
  await until('the focus', () =>
    page.evaluate(() => document.activeElement !== document.body && document.activeElement.checkVisibility()),
  )
  // 0.2 shows the plan itself first, over the whole of a narrow page.
  if (!ON_OLD_HOST) {
    await page.locator('[data-plan-preview]').waitFor()
    await page
      .locator('[data-rightbar-col]')
      .getByRole('button', { name: /^Close/ })
      .first()
      .click()
  }
  const card = page.locator('[data-plan-review-key] > section')
  const approve = card.getByRole('button', { name: 'Approve' })
  const [outer, inner] = [await card.boundingBox(), await approve.boundingBox()]
  assert.ok(inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width)
  await screenshot(page, 'brainstorm-approve')
  await approve.click()

  // The plan's own session goes on showing the tree, also once another plan has replaced it.
  await View.open(page)
  await view.pane.getByText('Build ended').waitFor()
  await tree.run('correct Redis conclusion: Memcached.')
  await view.pane.getByText('The conclusion changed after this plan began').waitFor()
  await screenshot(page, 'brainstorm-outdated')
  await view.press('Plan this')
  await view.pane.getByText('Needs you').waitFor()
})

test('Chat draws printed reports, says that a branch is discarded, and forgets a lost connection', async () => {
  const tree = await concluded()
  await tree.run('compare Redis, Cron')
  const page = await browser.open(dsh, { session: tree.session })
  await chat(page).locator('strong', { hasText: 'Redis' }).waitFor()
  assert.doesNotMatch(await chat(page).innerText(), /\*\*|## /)
  await screenshot(page, 'brainstorm-printed')

  const view = await View.open(page)
  await view.select('Cron')
  await view.section('Conclusion').getByText('Cron works.').waitFor()
  await dsh.stop()
  await view.press('Discard')
  const lost = view.root.getByText('DSH did not answer')
  await lost.first().waitFor()
  await dsh.start()
  await until('the message to go', async () => (await lost.count()) === 0)
  await view.press('Discard')
  await view.root.getByText('Discarded #2').waitFor()
  await view.press('Enter conversation')
  await chat(page).getByText('#2 “Cron” is discarded').waitFor()
  await screenshot(page, 'brainstorm-discarded')
})
