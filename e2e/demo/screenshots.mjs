// `cargo xtask screenshots`: plays the demo's story in each language, and photographs it for the READMEs.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import UPNG from 'upng-js'
import { Browser } from '../support/browser.mjs'
import { Dsh } from '../support/dsh.mjs'
import { ROOT } from '../support/home.mjs'
import { Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'
import { View } from '../support/view.mjs'
import { addProject } from './project.mjs'
import { playStory } from './story.mjs'
import { EN, ZH } from './words.mjs'

const IMAGES = join(ROOT, 'docs/images')
const COLOURS = 256
const dsh = new Dsh()
const browser = new Browser()

async function newSession(model) {
  const { sessionId } = await dsh.rpc('session.create', { workspaceId: dsh.workspaceId })
  rmSync(join(dsh.home.workspace, 'cache.test.js'), { force: true })
  addProject(dsh.home.workspace)
  const session = dsh.session(sessionId, dsh.home.workspace)
  await session.selectModel(model)
  return session
}

async function brainstorm({ say, titles }, open) {
  const root = await newSession('mock-a')
  await root.prompt(say.brainstorm)
  const tree = new Tree(root)
  await tree.run(`rename #0: ${titles.brainstorm}`)
  await tree.run('try #1, #2, #3')
  await tree.idle()
  const page = await open(root, 1020, 850)
  const view = await View.open(page)
  await view.button(/^(Compare|比较)$/).click()
  for (const column of await view.root.locator('.tiller-column').all())
    await column.getByRole('button', { name: /^prices\.js/ }).click()
  await view.root.getByText('redis?.get(sku)').waitFor()
  return page
}

async function plan({ say }, open) {
  const session = await newSession('mock-a')
  await session.command('/plan')
  const turn = await session.send(say.tidy)
  await turn.ended()
  const page = await open(session, 800, 780)
  await page.locator('[data-turn-tail]').waitFor()
  await page.getByRole('button', { name: 'Plan', exact: true }).click()
  await page.getByRole('menu').waitFor()
  return page
}

async function sol({ say }, open) {
  const session = await newSession('gpt-5.6-sol')
  await session.prompt(say.build)
  const page = await open(session, 800, 780)
  await page.getByRole('button', { name: /^Sol.*PASS/ }).click()
  await page.getByRole('button', { name: /^(Prove|证明)$/ }).click()
  await page.getByRole('dialog').getByText('PROVEN', { exact: true }).waitFor()
  return page
}

async function photograph(page, file) {
  await page.mouse.move(0, 0)
  if (page.errors.length > 0)
    throw new Error(`${file} would show a page with errors:\n${page.errors.join('\n')}`)
  if ((await page.locator('body').innerText()).includes(dsh.home.folder))
    throw new Error(`${file} would show a temporary path`)
  let last
  const steady = await until(`${file} to hold still`, async () => {
    const before = last
    last = await page.screenshot({ animations: 'disabled' })
    return before?.equals(last) && last
  })
  const image = UPNG.decode(steady)
  const small = Buffer.from(UPNG.encode(UPNG.toRGBA8(image), image.width, image.height, COLOURS))
  writeFileSync(join(IMAGES, file), small)
  console.log(`docs/images/${file}: ${Math.round(small.length / 1000)} kB`)
  await page.context().close()
}

try {
  await dsh.setUp()
  playStory(dsh.mock)
  mkdirSync(IMAGES, { recursive: true })
  for (const [words, locale, suffix] of [
    [EN, 'en-US', '.png'],
    [ZH, 'zh-CN', '.zh.png'],
  ]) {
    await dsh.configure('locale', { preference: locale.slice(0, 2) })
    const open = (session, width, height) => browser.open(dsh, { session, locale, width, height, scale: 1.5 })
    for (const picture of [brainstorm, plan, sol])
      await photograph(await picture(words, open), picture.name + suffix)
  }
} finally {
  await browser.close()
  await dsh.tearDown()
}
