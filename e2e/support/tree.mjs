// A brainstorm, driven as its view drives it.

import assert from 'node:assert/strict'
import { call } from './mock.mjs'
import { until } from './until.mjs'

/** What the scripted model can recognise in each request that the person makes of an agent. */
export const ASKS = {
  suggest: 'The user asks for directions',
  handoff: 'The user split off a new branch',
  refresh: "The user asks for this branch's current state",
  conclude: 'The user asks this branch to conclude',
  explore: "The user asks you to explore this branch's direction",
  merge: 'The user asks you to merge',
  plan: 'Implement the conclusion of the brainstorm',
}

export const split = (titles, handoff = (title) => `Handoff for ${title}.`) =>
  call('brainstorm_split', { directions: titles.map((title) => ({ title, handoff: handoff(title) })) })
export const report = (kind, handoff) => call('brainstorm_report', { kind, handoff })

/** The title of the branch that sent a request. */
export const branchOf = (request) => /This session is branch #\d+ "(.*?)"/.exec(request.text)?.[1]
export const timesIn = (request, text) => request.text.split(text).length - 1

let scripts = 0

/** Scripts a turn, and gives the message that starts it. */
export const script = (dsh, steps, words = 'Go on') => dsh.mock.on(`${words} (${++scripts}).`, steps)

export class Tree {
  /** `session` is the member that the view is shown in. */
  constructor(session) {
    this.session = session
    this.dsh = session.dsh
  }

  /** Has the model split a session, by default a new one, into directions #1, #2, … */
  static async grow(dsh, titles, session) {
    const root = session ?? (await dsh.newSession())
    await root.prompt(script(dsh, [split(titles), 'Here they are.'], 'Brainstorm. Give me options'))
    return new Tree(root)
  }

  /** Resolves with `{done}` or `{refused}`. */
  ask(endpoint, payload) {
    return this.dsh.tiller(`brainstorm/${endpoint}`, { session: this.session.id, lang: 'en', ...payload })
  }

  async #done(endpoint, payload) {
    const { done, refused } = await this.ask(endpoint, payload)
    assert.equal(refused, undefined)
    return done
  }

  act(action) {
    return this.#done('act', { action })
  }

  /** Resolves with `{tree}` or `{empty}`. */
  view() {
    return this.#done('tree')
  }

  async nodes() {
    return (await this.view()).tree.nodes
  }

  async node(id) {
    return (await this.nodes()).find((node) => node.id === id)
  }

  async detail(id) {
    return (await this.#done('detail', { nodes: [id] }))[0]
  }

  /** Runs `/brainstorm`, which must succeed, and gives its output. */
  async run(words) {
    const { kind, text } = await this.session.command(`/brainstorm ${words}`)
    assert.equal(kind, 'success', text)
    return text
  }

  async branch(id) {
    return this.dsh.session((await this.node(id)).session.id, this.session.cwd)
  }

  /** Waits until nothing runs or is pending, and gives the nodes. */
  idle() {
    return until('the tree to be idle', async () => {
      const nodes = await this.nodes()
      return nodes.every(({ session, pending }) => !session?.running && !pending) && nodes
    })
  }

  /** Sends a scripted message to a branch, waits for its turn, and gives the requests it made. */
  async tell(id, steps, words) {
    const text = script(this.dsh, steps, words)
    await this.act({ send: { node: id, text } })
    await until('the branch to finish', async () => !(await this.node(id)).session.running)
    return this.dsh.mock.sent(text)
  }
}
