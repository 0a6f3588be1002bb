// The Brainstorm view in a page, as a person uses it.

import { nextFrame } from './browser.mjs'
import { Tree } from './tree.mjs'
import { until } from './until.mjs'

export class View {
  /** `within` holds the view: by default the top tab. */
  constructor(page, within = '.tiller-top-tab') {
    this.page = page
    this.root = page.locator(`${within} .tiller-brainstorm`)
    this.pane = this.root.locator('.tiller-detail')
    this.nodes = this.root.getByRole('treeitem')
  }

  static async open(page) {
    await page.getByRole('tab', { name: /^(Brainstorm|头脑风暴)$/ }).click()
    const view = new View(page)
    await view.root.locator('[role=tree], .tiller-empty').waitFor({ state: 'attached' })
    return view
  }

  node(title) {
    const named = this.page.locator('.tiller-card-title').and(this.page.getByText(title, { exact: true }))
    return this.nodes.filter({ has: named })
  }

  async select(title) {
    await this.node(title).locator('.tiller-card-title').click()
    await this.selected(title)
  }

  selected(title) {
    return this.pane.getByRole('heading', { name: title, level: 2, exact: true }).waitFor()
  }

  button(name) {
    return this.root.getByRole('button', { name, exact: true })
  }

  /** Buttons do nothing until the last action is answered, which may be after the tree shows its result. */
  answered() {
    return this.root.locator('[data-busy=true]').first().waitFor({ state: 'detached' })
  }

  async press(name) {
    await this.answered()
    await this.button(name).click()
    await nextFrame(this.page)
  }

  box(name) {
    return this.root.getByRole('textbox', { name, exact: true })
  }

  /** Fills a box and presses Enter. */
  async submit(name, text) {
    await this.answered()
    await this.box(name).fill(text)
    await this.box(name).press('Enter')
  }

  /** A box is emptied once its action is answered, which may be after the tree shows the result. */
  emptied(name) {
    return until(`${name} to be emptied`, async () => (await this.box(name).inputValue()) === '')
  }

  /** Waits until a node's card shows these words. */
  shows(title, words) {
    return this.node(title).locator('.tiller-card-facts').getByText(words).waitFor()
  }

  section(heading) {
    return this.pane
      .locator('section')
      .filter({ has: this.page.getByRole('heading', { name: heading, level: 3 }) })
  }

  count(nodes) {
    return until(`${nodes} nodes to show`, async () => (await this.nodes.count()) === nodes)
  }
}

/** A tree of `size` sleeping nodes, four to a parent, numbered level by level. `title` names a node by its id. */
export async function growWide(dsh, size, title = (id) => `Direction ${id}`) {
  const tree = await Tree.grow(dsh, [1, 2, 3, 4].map(title))
  for (let id = 5; id < size; id++) {
    await tree.act({ split: { node: Math.floor((id - 1) / 4), title: title(id), words: '' } })
  }
  return tree
}
