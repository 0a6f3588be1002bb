// DSH 0.2's Plugins page and right sidebar.

import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { openSettings, screenshot, seriousViolations, unfold, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'
import { View } from '../support/view.mjs'

describe('on 0.2', { skip: ON_OLD_HOST && '0.1 has neither' }, () => {
  const dsh = useDsh()
  const browser = useBrowser()

  async function openListing(page) {
    await page.getByRole('button', { name: /^(Plugins|插件)$/ }).click()
    await page.getByRole('button', { name: /^(View|查看) Tiller$/ }).click()
    await page.locator('[data-plugin-row]').first().waitFor()
    return page.locator('[data-plugin-row]')
  }

  for (const [locale, titles, line] of [
    ['en-US', ['Tiller', 'Build/Plan', 'Stream repair', 'Sol', 'Brainstorm'], /^[A-Z].{30,}\.$/],
    ['zh-CN', ['Tiller', 'Build/Plan', '流修复', 'Sol', '头脑风暴'], /^\p{Script=Han}.{15,}。$/u],
  ]) {
    test(`each row has an icon, a title and a line in ${locale}`, async () => {
      const page = await browser.open(dsh, { locale, dark: locale === 'zh-CN' })
      const rows = await openListing(page)
      const texts = (await rows.allInnerTexts()).map((text) => text.split('\n'))
      await screenshot(page, `plugins-${locale}`)
      assert.deepEqual(
        texts.map(([title]) => title),
        titles,
      )
      for (const text of texts) assert.match(text[1], line)
      const drawn = (all) => all.filter(({ naturalWidth }) => naturalWidth > 0).map(({ src }) => src)
      assert.equal(new Set(await page.locator('[data-plugin-detail] img').evaluateAll(drawn)).size, 5)
      assert.equal((await rows.locator('img').evaluateAll(drawn)).length, 5)
    })
  }

  test('the tree in the right sidebar follows within its brainstorm, and no further', async () => {
    const tree = await Tree.grow(dsh, ['Redis', 'Cron'])
    const page = await browser.open(dsh, { session: tree.session, width: 1280 })
    await page.getByRole('button', { name: 'Open right sidebar' }).click()
    const entry = page.locator('[data-sidebar-right-guide-entry=tiller-brainstorm]')
    await entry.locator('svg.tiller-icon').waitFor()
    await screenshot(page, 'sidebar-guide')
    await entry.click()
    const view = new View(page, '[data-sidebar-right-session]')
    await view.select('Cron')
    await view.press('Enter conversation')
    await view.shows('Cron', 'This session')
    await screenshot(page, 'sidebar-branch')

    await tree.tell(1, ['Fast.'])
    const listed = (title) => page.getByRole('tree', { name: 'Sessions' }).getByText(title, { exact: true })
    await listed('Redis').click()
    await view.shows('Redis', 'This session')
    assert.deepEqual(await seriousViolations(page), [])

    await page.getByRole('button', { name: 'New session' }).first().click()
    await view.root.waitFor({ state: 'hidden' })
  })

  test("with the first row switched off, the other rows' controls and settings keep working", async () => {
    const session = await dsh.newSession()
    await session.prompt('Hello')
    await session.command('/plan')
    const page = await browser.open(dsh, { session })
    const first = (await openListing(page)).first().getByRole('switch')
    await first.click()
    await until('the row to be off', async () => (await dsh.feature('core')).off)
    await dsh.restart()

    const fresh = await browser.open(dsh, { session })
    await fresh.locator('.tiller-plan').getByRole('button', { name: 'Plan' }).click()
    await fresh.getByRole('menuitemradio', { name: 'Build' }).click()
    await until('Build', async () => !(await session.projection('plan')).active)
    const dialog = await unfold(await openSettings(fresh, 'Tiller'))
    await dialog.getByText('The row tiller is disabled').waitFor()
    await dialog.getByLabel('Maximum depth').fill('3')
    await dialog.getByLabel('Maximum depth').press('Enter')
    await until('the save', () => dsh.home.settings['tiller-brainstorm']?.maxDepth === 3)
    await fresh.keyboard.press('Escape')

    await (await openListing(fresh)).first().getByRole('switch').click()
    await until('/tiller', () => session.command('/tiller'))
    const last = await browser.open(dsh, { session })
    await last.locator('.tiller-plan').waitFor()
  })
})
