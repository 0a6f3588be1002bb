// DSH's page in a real Chromium.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { after, afterEach } from 'node:test'
import { chromium } from 'playwright-core'
import { ON_OLD_HOST, ROOT } from './home.mjs'
import { PATIENCE_MS } from './until.mjs'

const COMPOSER = '[data-composer-card] :is(textarea, [data-composer-input])'
/** 0.2's cannot be typed in until a workspace has loaded, and `fill` does not wait for that. */
export const composer = (page) => page.locator(`${COMPOSER}:not([contenteditable="false"])`)
export const draft = (page) => page.locator(COMPOSER).evaluate((box) => box.value ?? box.textContent)
/** 0.2 has another flow inside each group of tool calls. */
export const chat = (page) => page.locator('[data-chat-flow]').first()

export const focused = (control) => control.and(control.page().locator(':focus')).waitFor()
/** Views move the focus a frame after the cause. */
export const nextFrame = (page) => page.evaluate(() => new Promise(requestAnimationFrame))

/** The host takes a few frames to lay out its columns again. */
export async function resize(page, width, height) {
  await page.setViewportSize({ width, height })
  for (const _ of [1, 2, 3]) await nextFrame(page)
}

/** What Tiller logs, and what the host logs when it catches a plugin's error. */
const LOGGED_ERROR = /^dsh-tiller|slot entry crashed|without inject/
/** Any page that is open while DSH is down logs this. */
const SERVER_DOWN = /^dsh-tiller: no status:.*(Failed to fetch|network error)/is

export class Browser {
  #launched
  #pages = []

  /**
   * Opens DSH, on `session` if given, and waits for the composer. The page collects `errors` (uncaught, or
   * logged) and `outside` (requests for anything but DSH, all blocked). `prepare(page)` runs first.
   */
  async open(
    dsh,
    { session, locale = 'en-US', width = 1400, height = 850, dark = false, scale, prepare } = {},
  ) {
    // Nothing but loopback resolves, so no page can reach another machine.
    const args = ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']
    this.#launched ??= chromium.launch({ executablePath: process.env.CHROMIUM, args })
    const context = await (await this.#launched).newContext({
      locale,
      viewport: { width, height },
      colorScheme: dark ? 'dark' : 'light',
      deviceScaleFactor: scale,
      // A spinner drawn in software takes most of a core.
      reducedMotion: 'reduce',
    })
    context.setDefaultTimeout(PATIENCE_MS)
    if (dsh.remote) await context.addCookies(dsh.remote.browserCookies)
    const page = Object.assign(await context.newPage(), { errors: [], outside: [] })
    this.#pages.push(page)
    page.on('pageerror', (error) => page.errors.push(error.stack || error.message))
    page.on('console', (line) => LOGGED_ERROR.test(line.text()) && page.errors.push(line.text()))
    page.on('request', (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(dsh.url))
        page.outside.push(request.url())
    })
    if (session) {
      await page.addInitScript((sessionId) => {
        localStorage['dsh.sessions.current'] ??= JSON.stringify({ sessionId })
      }, session.id)
    }
    await prepare?.(page)
    await page.goto(dsh.url)
    await page.locator(COMPOSER).waitFor()
    // 0.2 draws the composer first. As its sessions arrive it closes Settings, and leaves a blank session that
    // got a message meanwhile.
    if (dsh.remote)
      await page.locator(`[data-conversation-session${session ? `="${session.id}"` : ''}]`).waitFor()
    return page
  }

  /** Saves a picture of each open page. */
  async photograph(name) {
    const open = this.#pages.filter((page) => !page.isClosed())
    await Promise.allSettled(open.map((page, at) => screenshot(page, `${name}-${at}`)))
  }

  /** The errors of every page since the last call. */
  takeErrors() {
    const errors = this.#pages.flatMap((page) => page.errors.splice(0))
    this.#pages = this.#pages.filter((page) => !page.isClosed())
    return errors.filter((error) => !SERVER_DOWN.test(error))
  }

  async closePages() {
    await Promise.all((await this.#launched)?.contexts().map((context) => context.close()) ?? [])
  }

  async close() {
    await (await this.#launched)?.close()
  }
}

/**
 * One Chromium for a file, started on first use. Pages close after each test, unless `keepPages`. A page's
 * error fails the test, so one that provokes errors takes them out of `page.errors`.
 */
export function useBrowser({ keepPages = false } = {}) {
  const browser = new Browser()
  afterEach(async (t) => {
    if (t.error) await browser.photograph(`failed-${t.name.replace(/\W+/g, '-').slice(0, 40)}`)
    if (!keepPages) await browser.closePages()
    const errors = browser.takeErrors()
    // Only a test's first failure is reported.
    if (t.error) for (const error of errors) t.diagnostic(error)
    assert.deepEqual(errors, [])
  })
  after(() => browser.close())
  return browser
}

/** Opens Settings, on the named section if given. Returns the dialog. */
export async function openSettings(page, section) {
  // In a narrow window 0.1's button has no name.
  if (ON_OLD_HOST) await page.locator('[data-slot="sidebar.settings"] [aria-haspopup=dialog]').click()
  else {
    await page.getByRole('button', { name: /^(Account menu|账[户号]菜单)$/ }).click()
    await page.getByRole('menuitem', { name: /^(Settings|设置)$/ }).click()
  }
  const dialog = page.getByRole('dialog')
  if (section) await dialog.getByRole('button', { name: section, exact: true }).click()
  return dialog
}

/** Opens every "More settings" in Tiller's page of the dialog. Returns the dialog. */
export async function unfold(dialog) {
  const closed = dialog.locator('.tiller-settings details:not([open]) > summary')
  await dialog.locator('.tiller-settings summary').first().waitFor()
  while ((await closed.count()) > 0) await closed.first().click()
  return dialog
}

/** Saves target/screenshots/<name>.png, for a person to look at. */
export function screenshot(target, name) {
  return target.screenshot({ path: join(ROOT, 'target/screenshots', `${name}.png`), animations: 'disabled' })
}

/** What axe-core finds serious or critical in Tiller's views on the page, in its theme and in the other. */
export async function seriousViolations(page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'))
  const violations = await page.evaluate(async () => {
    const check = async (options) =>
      (await globalThis.axe.run('.tiller', { resultTypes: ['violations'], ...options })).violations
    const switchTheme = () => {
      document.body.toggleAttribute('data-ds-dark-theme')
      for (const change of document.getAnimations()) if (change instanceof CSSTransition) change.finish()
    }
    const found = await check()
    switchTheme()
    return [...found, ...(await check({ runOnly: ['color-contrast'] }).finally(switchTheme))]
  })
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`))
}

/** The controls in `view` that Tab does not reach, or reaches with nothing to show for it. */
export async function missedByTab(view) {
  const tour = await view.evaluateHandle((root) => {
    const isOffered = (one) => one.checkVisibility({ visibilityProperty: true }) && !one.disabled
    // Arrow keys move inside a tree.
    const all = root.querySelectorAll(':is(button, input, textarea, summary, a[href]):not([role=tree] *)')
    const waiting = new Set([...all].filter(isOffered))
    const look = (one) => {
      for (const change of one.getAnimations()) change.finish()
      const { outlineStyle, boxShadow, borderColor } = getComputedStyle(one)
      return [outlineStyle, boxShadow, borderColor].join()
    }
    document.activeElement.blur()
    const unfocused = new Map([...waiting].map((one) => [one, look(one)]))
    const note = ({ target }) => {
      // A caret shows where the focus is.
      if (target.selectionStart != null || look(target) !== unfocused.get(target)) waiting.delete(target)
    }
    root.addEventListener('keyup', note)
    // Tab goes on from here.
    const start = Object.assign(document.createElement('span'), { tabIndex: -1 })
    root.prepend(start)
    start.focus()
    return { waiting, start, stops: waiting.size + root.querySelectorAll('[tabindex="0"]').length }
  })
  for (let left = await tour.evaluate(({ stops }) => stops); left > 0; left--)
    await view.page().keyboard.press('Tab')
  return tour.evaluate(({ waiting, start }) => {
    start.remove()
    return [...waiting].map((one) => one.outerHTML)
  })
}
