// Server start, and page load to a composer that takes text.

import { Browser } from '../support/browser.mjs'
import { interleave, meter, ratioRow, ratioRows, withTrio } from './support/trio.mjs'

/** Runs in the page before its scripts, and notes when the composer can first be typed in. */
function watchComposer() {
  globalThis.composerReady = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      const input = ':is(textarea:enabled:not([readonly]), [data-composer-input][contenteditable=true])'
      if (!document.querySelector(`[data-composer-card] ${input}`)) return
      observer.disconnect()
      requestAnimationFrame(() => resolve(performance.now()))
    })
    observer.observe(document, { childList: true, subtree: true, attributes: true })
  })
}

export default () =>
  withTrio({}, async (trio) => {
    const starts = await interleave(trio, { rounds: 12 }, async (dsh) => {
      await dsh.restart()
      return { wall: dsh.startedInMs, cpu: await meter(dsh, 'cpu') }
    })
    const browser = new Browser()
    try {
      const loads = await interleave(trio, { warmUp: 2, rounds: 15 }, async (dsh) => {
        const page = await browser.open(dsh, { prepare: (page) => page.addInitScript(watchComposer) })
        const wall = await page.evaluate(() => globalThis.composerReady)
        await browser.closePages()
        return { wall }
      })
      return [
        ...ratioRows('Server start', 1.05, starts),
        ratioRow('Page load to a usable composer', 1.05, loads, 'wall'),
      ]
    } finally {
      await browser.close()
    }
  })
