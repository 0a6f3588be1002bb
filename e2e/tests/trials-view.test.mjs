// Trials in the Brainstorm tab.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { chat, focused, screenshot, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { call } from '../support/mock.mjs'
import { PROJECT, runTests, write } from '../support/sol.mjs'
import { edit, RUNNER_ENV, Story } from '../support/story.mjs'
import { Trials } from '../support/trials.mjs'
import { until } from '../support/until.mjs'
import { View } from '../support/view.mjs'

const dsh = useDsh({ env: RUNNER_ENV })
const browser = useBrowser()

const mendAs = (body) => [edit('sum.mjs', 'a - b', body), runTests]
const begin = async (titles) =>
  Trials.grow(dsh, titles, (await Story.begin(dsh, PROJECT, { model: 'mock-a' })).session)
const overflows = (view) => view.root.evaluate((root) => root.scrollWidth > root.clientWidth)

test('by keyboard: tick directions, pick models, compare the evidence, apply one and undo it', async () => {
  const tree = await begin(['Plus', 'Power'])
  const root = tree.session
  const words = tree.script({ Plus: mendAs('a + b'), Power: mendAs('a ** 3') })
  const page = await browser.open(dsh, { session: root })
  const view = await View.open(page)
  const { keyboard } = page
  const press = (name) => view.button(name).press('Enter')

  await view.nodes.first().focus()
  for (const key of ['ArrowDown', 'Space', 'ArrowDown', 'Space']) await keyboard.press(key)
  await focused(view.node('Power'))
  await press('Try in code (2)')
  await focused(view.box('Your words'))
  await press('Also try Plus on another model')
  await focused(view.root.locator('.tiller-trying li:nth-child(2) button'))
  await keyboard.press('Enter')
  await page.getByRole('menuitemradio', { name: /^mock-b/ }).press('Enter')
  await view.box('Your words').fill(words)
  await screenshot(page, 'trials-start')
  await view.box('Your words').press('Enter')
  await view.shows('Trial of Plus', 'PASS')
  await view.shows('Trial of Plus (2)', 'PASS')
  await view.shows('Trial of Power', 'FAIL')
  assert.match(
    await view.node('Trial of Plus (2)').innerText(),
    /1 passed, 0 failed · 1 file, \+1 −1 · \d+ tokens · \d+ s · mock-b/,
  )
  await view.root.getByText(/^Trials on disk: \d+ MB$/).waitFor()
  await screenshot(page, 'trials-map')

  await press('Compare')
  const columns = view.root.locator('.tiller-column')
  const [winner, loser] = [columns.first(), columns.last()]
  await loser.getByText('0 passed, 1 failed · node --test').waitFor()
  await winner.getByRole('button', { name: /^sum\.mjs/ }).press('Enter')
  await winner.getByText('+ export const sum = (a, b) => a + b').waitFor()
  await screenshot(page, 'trials-compare')

  const preview = view.root.getByRole('alertdialog')
  const openPreview = async (column) => {
    await column.getByRole('button', { name: 'Apply…' }).press('Enter')
    await focused(preview)
  }
  const closePreview = async (column) => {
    await keyboard.press('Escape')
    await focused(column.getByRole('button', { name: 'Apply…' }))
  }
  await openPreview(winner)
  await closePreview(winner)
  assert.equal(root.file('sum.mjs'), PROJECT['sum.mjs'])
  await openPreview(winner)
  await screenshot(page, 'trials-preview')
  await press('Apply')
  await view.button('Undo apply').waitFor()
  await preview.waitFor({ state: 'detached' })
  await focused(winner.locator('.tiller-apply button'))
  assert.match(root.file('sum.mjs'), /a \+ b/)

  await openPreview(loser)
  assert.match(
    await preview.innerText(),
    /conflicts.*nothing would be changed:\s+sum\.mjs\s+Cancel\s+Hand the diff/s,
  )
  await screenshot(page, 'trials-conflict')
  await closePreview(loser)
  await press('Undo apply')
  await view.button('Undo apply').waitFor({ state: 'detached' })
  assert.equal(root.file('sum.mjs'), PROJECT['sum.mjs'])

  await press('Back to the tree')
  await view.select('Trial of Power')
  await press('Enter conversation')
  await chat(page).getByText('Handoff for Power.', { exact: true }).waitFor()
  await page.getByRole('button', { name: /^Sol.*FAIL/ }).waitFor()
  await screenshot(page, 'trials-chat')
})

test('dark, Chinese and 390 px: a diff of 5,000 lines opens, and its text stays text', async () => {
  const tree = await begin(['Large', 'Small'])
  const markup = '<img src=x onerror="window.ran = true">'
  const content = Array.from({ length: 5000 }, (_, at) => `${markup} line ${at + 1}\n`).join('')
  await tree.try({ Large: [call('write', { file_path: '<b>big.txt', content })], Small: [write('a.mjs')] })
  tree.session.writeFile('later.txt', 'later')
  await tree.try({ Small: mendAs('a + b') })
  await dsh.configure('locale', { preference: 'zh' })
  try {
    const page = await browser.open(dsh, { session: tree.session, locale: 'zh-CN', dark: true, width: 390 })
    const view = await View.open(page)
    await view.select('Small')
    await view.press('用代码试做')
    await view.button('开始试做').waitFor()
    assert.equal(await overflows(view), false)
    await screenshot(page, 'trials-narrow-start')
    await view.press('取消')

    await view.select('Trial of Large')
    await view.pane.getByRole('button', { name: /^<b>big\.txt \+5000/ }).press('Enter')
    const diff = view.pane.getByRole('group', { name: '<b>big.txt' })
    await diff.press('End')
    await until('the last line', () =>
      diff.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight < 2),
    )
    await diff.getByText(`+ ${markup} line 5000`).waitFor()
    assert.deepEqual(
      [await view.root.locator('img, b').count(), await page.evaluate(() => window.ran)],
      [0, undefined],
    )
    assert.equal(await overflows(view), false)
    await screenshot(page, 'trials-narrow-diff')

    await view.press('比较')
    await view.root.getByText('这些试做开始时的工作区状态不同', { exact: false }).waitFor()
    await view.root.getByText('1 个通过，0 个失败 · node --test').waitFor()
    await screenshot(page, 'trials-narrow-compare')
  } finally {
    await dsh.configure('locale', { preference: 'en' })
  }
})
