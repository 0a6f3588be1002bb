// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import {
  composer,
  missedByTab,
  openSettings,
  screenshot,
  seriousViolations,
  unfold,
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
  await dialog.getByLabel('Model pattern').waitFor()
  assert.ok((await dialog.locator('[data-setting]:visible').count()) <= 8)
  await dialog.getByText('allowCommands', { exact: true }).waitFor()
  await screenshot(page, 'settings-folded')
  await unfold(dialog)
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

const field = (dialog, key) => dialog.locator(`[data-setting=${key}]`)
const box = (dialog, key) => field(dialog, key).getByRole('textbox')
const refusal = (dialog, key, text) => field(dialog, key).getByRole('alert').getByText(text).waitFor()
const saved = (row, key, value) =>
  until(`${key} to be saved`, () => isDeepStrictEqual(dsh.home.settings[row]?.[key], value))

async function enter(dialog, key, text) {
  await box(dialog, key).fill(text)
  await box(dialog, key).blur()
}

test('a warning stays below its limit, and a refused value is saved once it fits', async () => {
  const page = await browser.open(dsh)
  const dialog = await unfold(await openSettings(page, 'Tiller'))
  await enter(dialog, 'compactAtPercent', '60')
  await refusal(dialog, 'compactAtPercent', '“Warn at, percent” (75) must be below')
  await enter(dialog, 'warnAtPercent', '40')
  await saved('tiller-sol', 'warnAtPercent', 40)
  await box(dialog, 'compactAtPercent').press('Enter')
  await saved('tiller-sol', 'compactAtPercent', 60)
  await field(dialog, 'warnAtPercent').getByRole('button', { name: 'Reset' }).click()
  await refusal(dialog, 'warnAtPercent', 'must be below “Advise compaction at, percent” (60)')
  await screenshot(page, 'settings-order')

  await enter(dialog, 'contextHardLimit', '1000')
  await enter(dialog, 'contextSoftLimit', '2000')
  await refusal(dialog, 'contextSoftLimit', 'must be below “Context limit, in tokens” (1000)')
  await page.close()
  await dsh.restart()
  const keys = ['warnAtPercent', 'compactAtPercent', 'contextSoftLimit', 'contextHardLimit']
  assert.deepEqual(await Promise.all(keys.map((key) => shown('sol', key))), ['40', '60', '', '1000'])
})

test('what could never work is refused with the cause, even as the dialog closes', async () => {
  const page = await browser.open(dsh, { dark: true })
  const dialog = await unfold(await openSettings(page, 'Tiller'))
  for (const [key, text, cause] of [
    ['allowCommands', 'npm test, npm run lint', '“npm test, npm run lint” is more than one command'],
    ['allowCommands', 'npm test && npm run lint', '“npm test && npm run lint” is more than one command'],
    ['allowCommands', 'npm "test', 'never closed'],
    ['modelPattern', '/^glm-/i', 'no flags: ^glm-'],
    ['modelPatterns', '/^glm-/i', 'plain names'],
    ...['Ctrl+V', 'Ctrl+C', 'Ctrl+W', 'F5'].map((keys) => ['shortcut', keys, `${keys} is already used`]),
  ]) {
    await enter(dialog, key, text)
    await refusal(dialog, key, cause)
  }
  assert.deepEqual([await shown('core', 'allowCommands'), await shown('plan', 'shortcut')], ['', 'Alt+P'])
  for (const [key, text] of Object.entries({ allowCommands: '', modelPattern: '^glm-', shortcut: 'Alt+P' }))
    await enter(dialog, key, text)
  await enter(dialog, 'modelPatterns', '“*”')
  await saved('tiller-sol', 'modelPatterns', ['*'])

  await box(dialog, 'maxDepth').fill('deep')
  await page.keyboard.press('Escape')
  await page.getByRole('alert').getByText('“Maximum depth” was not saved. Write a whole number').waitFor()
  await screenshot(page, 'settings-unsaved')
  await openSettings(page, 'Tiller')
  await refusal(dialog, 'maxDepth', 'whole number')
  assert.equal(await box(dialog, 'maxDepth').inputValue(), 'deep')
  await dsh.configure('tiller-repair')
})

test('saves that overlap all succeed, and none is reported as failed', async () => {
  const page = await browser.open(dsh)
  const dialog = await unfold(await openSettings(page, 'Tiller'))
  const values = { maxDepth: 4, maxBranches: 5, maxHandoffChars: 600 }
  // In one task, so that no save can finish before the next begins.
  await page.evaluate((values) => {
    for (const [key, value] of Object.entries(values)) {
      const input = Object.assign(document.querySelector(`[data-setting=${key}] input`), {
        value: ` ${value}`,
      })
      input.dispatchEvent(new Event('input', { bubbles: true }))
      input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }))
    }
  }, values)
  for (const [key, value] of Object.entries(values)) {
    await until('the clean value', async () => (await box(dialog, key).inputValue()) === String(value))
    await saved('tiller-brainstorm', key, value)
  }
  assert.deepEqual(await dialog.locator('.tiller').getByRole('alert').allInnerTexts(), [])
})

test('a save that is still unanswered is not sent again as the dialog closes', async () => {
  const page = await browser.open(dsh)
  const dialog = await unfold(await openSettings(page, 'Tiller'))
  const { promise: answerable, resolve: answer } = Promise.withResolvers()
  const checked = []
  await page.route(/tiller/, async (route) => {
    const { payload } = route.request().postDataJSON() ?? {}
    const { key } = payload?.payload ?? payload ?? {}
    if (key) checked.push(key)
    if (key) await answerable
    await route.continue()
  })
  await box(dialog, 'maxNodes').fill('41')
  await box(dialog, 'maxNodes').press('Enter')
  await page.keyboard.press('Escape')
  await dialog.waitFor({ state: 'hidden' })
  answer()
  // Saves are sent in order, so a repeat would come before this one.
  await enter(await unfold(await openSettings(page, 'Tiller')), 'maxDepth', '3')
  await saved('tiller-brainstorm', 'maxDepth', 3)
  assert.deepEqual(checked, ['maxNodes', 'maxDepth'])
})

test('/sol reset says what it would clear, and clears it only when confirmed', async () => {
  await dsh.configure('tiller-sol', { maxFixRounds: 7 })
  const session = await dsh.newSession()
  const { text } = await session.command('/sol reset')
  assert.match(text, /for every session.*\n- maxFixRounds: 7\nRun \/sol reset --confirm/)
  assert.equal(/by hand/.test(text), !ON_OLD_HOST)
  assert.equal(await shown('sol', 'maxFixRounds'), '7')
  assert.match((await session.command('/sol Reset —confirm')).text, /cleared:\n- maxFixRounds: 7/)
  await until('the default', async () => (await shown('sol', 'maxFixRounds')) === '2')
})

test('an open page follows the patch, and a bad edit keeps the old value', async () => {
  const page = await browser.open(dsh, { locale: 'zh-CN' })
  // An open menu keeps the descriptions that it had before the page told the server its language.
  await until('a description in Chinese', async () => {
    await composer(page).fill('')
    await composer(page).fill('/till')
    await page.getByText('查看 Tiller 各功能的状态').waitFor({ timeout: 3000 })
    return true
  })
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
