// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { composer, missedByTab, screenshot, seriousViolations, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { call } from '../support/mock.mjs'
import { mend, PROJECT, read, runTests, SOL } from '../support/sol.mjs'
import { ASKS, branchOf, report, split } from '../support/tree.mjs'
import { View } from '../support/view.mjs'

const dsh = useDsh({ model: SOL })
const browser = useBrowser()

const DIRECTIONS = ['Mend the operator', 'Use a library', 'Rewrite it', 'Leave it']
const CONCLUSIONS = {
  'Mend the operator': '## Summary\nChange `-` to `+`: one character.',
  'Use a library': '## Summary\nIt works, but adds 70 kB.',
}
const BRIEF = '## Summary\nMend the operator, and run the tests.\n\n## Rejected options\n- A library: 70 kB'
const PLAN = '# Mend sum\n\n1. Change `-` to `+` in sum.mjs.\n2. Run the tests.'

test('brainstorm, explore two, compare, merge, plan, approve, build, PASS', async () => {
  const root = await dsh.newSession({ files: PROJECT })
  const page = await browser.open(dsh, { session: root })
  await composer(page).fill(
    dsh.mock.on('Brainstorm ways to get sum right', [split(DIRECTIONS), 'Four ways.']),
  )
  await composer(page).press('Enter')
  await page.getByText('Four ways.').waitFor()
  const view = await View.open(page)

  const conclude = (request) => {
    const usage = { prompt_tokens: branchOf(request) === DIRECTIONS[0] ? 1200 : 3400, completion_tokens: 50 }
    return { ...report('return', CONCLUSIONS[branchOf(request)]), usage }
  }
  dsh.mock.on(ASKS.explore, [conclude])
  for (const title of Object.keys(CONCLUSIONS)) {
    await view.select(title)
    await view.press('Explore')
    await view.shows(title, 'Returned')
  }
  await view.node('Use a library').press('Space')
  await view.node('Mend the operator').locator('.tiller-pick').click()
  await view.shows('Rewrite it', 'Asleep')

  await view.press('Compare (2)')
  const columns = view.root.getByRole('article')
  await columns.first().getByText('one character').waitFor()
  await columns.last().getByText('adds 70 kB').waitFor()
  const spent = (await columns.allInnerTexts()).map((text) => /([\d,]+) tokens/.exec(text)[1])
  assert.deepEqual(spent, ['1,250', '3,450'])
  assert.deepEqual(await seriousViolations(page), [])
  await screenshot(page, 'walkthrough-compare')
  assert.deepEqual(await missedByTab(view.root), [])

  dsh.mock.on(ASKS.merge, [BRIEF])
  await view.box('Constraint').fill('no new dependency')
  await view.press('Merge into a brief')
  await view.section('Constraint').getByText('no new dependency').waitFor()
  assert.deepEqual(
    await view.section('Merged from').getByRole('button').allInnerTexts(),
    Object.keys(CONCLUSIONS),
  )
  assert.match(
    dsh.mock.sent(ASKS.merge)[0].text,
    /one character.*70 kB.*no new dependency|no new dependency.*one character.*70 kB/s,
  )
  const brief = await view.pane.getByRole('heading', { level: 2 }).innerText()

  dsh.mock.on(ASKS.plan, [
    read('sum.mjs'),
    mend,
    call('exit_plan_mode', { plan: PLAN }),
    mend,
    runTests,
    'Mended.',
  ])
  await view.press('Plan this')
  await view.shows(brief, 'Needs you')
  assert.match(dsh.mock.sent(ASKS.plan)[0].text, /Mend the operator, and run the tests/)
  assert.equal(root.file('sum.mjs'), PROJECT['sum.mjs'], 'Plan mode refused the early edit')
  await view.press('Enter plan conversation')
  await page.locator('[data-plan-review-key]').getByRole('button', { name: 'Approve' }).click()
  await page.getByText('Mended.').waitFor()
  await page.locator('[data-composer-card]').getByRole('button', { name: 'Build', exact: true }).waitFor()
  assert.match(root.file('sum.mjs'), /\+/)

  await View.open(page)
  await view.shows(brief, 'PASS')
  await screenshot(page, 'walkthrough-pass')
  assert.deepEqual(await missedByTab(view.root), [])
  assert.deepEqual([page.outside, await seriousViolations(page)], [[], []])
})
