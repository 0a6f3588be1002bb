// How long the Brainstorm tab takes to open, and how much of it one change redraws.

import { Browser } from '../support/browser.mjs'
import { Dsh } from '../support/dsh.mjs'
import { growWide, View } from '../support/view.mjs'
import { median } from './support/trio.mjs'

const RUNS = 15

/** Runs in the page: milliseconds from a click until `ready` matches and that frame is painted. */
async function timeClick(target, ready) {
  const start = performance.now()
  target.click()
  await new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(ready)) return
      observer.disconnect()
      resolve()
    })
    observer.observe(document.body, { subtree: true, childList: true, attributes: true })
  })
  await new Promise((resolve) => setTimeout(resolve))
  return performance.now() - start
}

/** Runs in the page: collects the labels of the nodes in which anything changes. */
function watchNodes(tree) {
  window.redrawn = new Set()
  const note = (node) =>
    window.redrawn.add(node.closest?.('[role=treeitem]') ?? node.parentElement?.closest('[role=treeitem]'))
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) [target, ...addedNodes].forEach(note)
  }).observe(tree, { subtree: true, childList: true, attributes: true, characterData: true })
}

const placed = (nth) => `[role=treeitem]:nth-child(${nth})[style*="--at"]`

async function measure(dsh, browser, size) {
  const tree = await growWide(dsh, size)
  const page = await browser.open(dsh, { session: tree.session })
  const opening = []
  for (let run = 0; run < RUNS; run++) {
    await page.getByRole('tab', { name: 'Chat' }).click()
    await page.locator('[data-chat-flow]').first().waitFor()
    opening.push(await page.getByRole('tab', { name: 'Brainstorm' }).evaluate(timeClick, placed(5)))
  }
  const view = new View(page)
  const shown = await view.nodes.count()
  const unfolding = shown < size && (await view.button('Unfold all').evaluate(timeClick, placed(size)))

  await view.root.getByRole('tree').evaluate(watchNodes)
  await tree.act({ rename: { node: size - 1, title: 'Renamed' } })
  await view.node('Renamed').waitFor({ state: 'attached' })
  const redrawn = await page.evaluate(async () => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame)
    return [...window.redrawn].filter(Boolean).length
  })
  await browser.closePages()
  return { opening: median(opening), shown, unfolding, redrawn }
}

export default async function bench() {
  const [dsh, browser] = [new Dsh(), new Browser()]
  try {
    await dsh.setUp()
    const [small, large] = [await measure(dsh, browser, 5), await measure(dsh, browser, 400)]
    const ratio = large.opening / small.opening
    const ms = (time) => `${Math.round(time)} ms`
    return [
      {
        measure: `Brainstorm tab, click to painted map, 400 nodes against 5 (median of ${RUNS})`,
        target: 'within 3 times',
        result:
          `${ratio.toFixed(1)} times: ${ms(large.opening)} against ${ms(small.opening)}. The large tree opens ` +
          `folded to ${large.shown} cards; unfolding all 400 takes ${ms(large.unfolding)} more`,
        met: ratio <= 3,
      },
      {
        measure: 'Cards touched by one rename, 400 showing',
        target: '1',
        result: String(large.redrawn),
        met: large.redrawn === 1,
      },
    ]
  } finally {
    await browser.close()
    await dsh.tearDown()
  }
}
