// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  composer,
  missedByTab,
  openSettings,
  screenshot,
  seriousViolations,
  useBrowser,
} from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh({
  patch: [
    { id: 'tiller-brainstorm', config: { maxDepht: 3, max_nodes: '40', maxBranches: 'many' } },
    { id: 'tiller-repair', config: { modelPattern: '^(muse' } },
  ],
  settings: { 'tiller-sol': { maxFixRounds: -1 } },
})
const browser = useBrowser()

const shown = async (feature, name) =>
  (await dsh.feature(feature)).settings.find(({ key }) => key === name).text

test('bad config is named by key, and DSH starts with the rest of it', async () => {
  const { kind, text } = await (await dsh.newSession()).command('/tiller')
  assert.equal(kind, 'success')
  assert.match(text, /^Tiller \d+\.\d+\.\d+ · DSH \d/)
  assert.match(text, /Brainstorm \(tiller-brainstorm\): on/)
  assert.match(text, /maxDepht in the profile's patch.*Did you mean maxDepth\?/)
  assert.match(text, /maxBranches in the profile's patch.*whole number/)
  assert.match(text, /modelPattern in the profile's patch.*position 2/)
  // 0.2 saves settings in the patch.
  assert.match(
    text,
    ON_OLD_HOST ? /maxFixRounds in the saved settings/ : /maxFixRounds in the profile's patch/,
  )
  assert.equal(await shown('brainstorm', 'maxNodes'), '40')
  assert.equal(await shown('brainstorm', 'maxBranches'), '8')
})

test('a bad value sent to the host takes no effect, and one already saved blocks no other edit', async () => {
  const before = await shown('repair', 'modelPattern')
  const saving = dsh.configure('tiller-repair', { modelPattern: 'ab[' })
  // 0.2 asks no plugin before it saves.
  const said = ON_OLD_HOST ? await saving.catch(String) : await saving.then(() => dsh.feature('repair'))
  assert.match(JSON.stringify(said), /modelPattern.*position 3/)
  assert.equal(await shown('repair', 'modelPattern'), before)
  await dsh.rpc('settings.update', { ns: 'tiller-sol', patch: { maxWorkflowSteps: 7 } })
  assert.equal(await shown('sol', 'maxWorkflowSteps'), '7')
})

test('Settings saves, refuses with the typed text kept, and resets', async () => {
  const page = await browser.open(dsh)
  const dialog = await openSettings(page, 'Tiller')
  const depth = dialog.getByLabel('Maximum depth')
  await depth.fill('three')
  await depth.press('Enter')
  await dialog.getByRole('alert').filter({ hasText: 'whole number' }).waitFor()
  assert.equal(await depth.inputValue(), 'three')
  await depth.fill(' ３ ')
  await depth.press('Enter')
  await until('the clean value', async () => (await depth.inputValue()) === '3')
  assert.equal(dsh.home.settings['tiller-brainstorm'].maxDepth, 3)
  await dialog.locator('[data-setting=maxDepth]').getByRole('button', { name: 'Reset' }).click()
  await until('the default', async () => (await depth.inputValue()) === '6')

  await dialog.locator('[data-setting=planModel]').getByRole('button').focus()
  await page.keyboard.press('ArrowDown')
  await dialog.getByRole('menuitemradio', { name: 'mock-b' }).waitFor()
  await screenshot(page, 'settings')
  await page.keyboard.press('Escape')
  await dialog.getByRole('menu').waitFor({ state: 'detached' })
  await page.keyboard.press('Enter')
  await dialog.getByRole('menuitemradio', { name: 'mock-b' }).click()
  await until('the model', async () => (await shown('plan', 'planModel')) === 'mock/mock-b')

  await dialog.locator('[data-setting=planModel]').getByRole('button', { name: 'Reset' }).waitFor()
  assert.deepEqual(await missedByTab(dialog.locator('.tiller')), [])
  assert.deepEqual(await seriousViolations(page), [])
})

test('an open page follows the patch, and a bad edit keeps the old value', async () => {
  const page = await browser.open(dsh, { locale: 'zh-CN' })
  await composer(page).fill('/till')
  await page.getByText('查看 Tiller 各功能的状态').waitFor()
  await composer(page).fill('')
  const dialog = await openSettings(page, 'Tiller')
  const pattern = dialog.getByLabel('模型匹配式')
  const good = [{ id: 'tiller-repair', config: { modelPattern: '^good' } }]
  await dsh.applyPatch(good, async () => (await pattern.inputValue()) === '^good')
  const bad = [
    { id: 'tiller-repair', config: { modelPattern: '*bad' } },
    { id: 'tiller-brainstorm', disabled: true },
  ]
  await dsh.applyPatch(bad, async () => (await dsh.feature('brainstorm')).off)
  await dialog.getByText('配置补丁中已禁用 tiller-brainstorm 行').waitFor()
  await dialog.getByText('已忽略配置补丁中的 modelPattern').waitFor()
  assert.equal(await pattern.inputValue(), '^good')
})
