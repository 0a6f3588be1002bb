// What the tests of trials share.

import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { Tree } from './tree.mjs'
import { until } from './until.mjs'

/** The title of the direction that a trial's request is about. */
export const directionOf = (request) => /this session to try #\d+ "(.*?)"/.exec(request.text)?.[1]

export class Trials extends Tree {
  static async grow(dsh, titles, session) {
    return new Trials((await Tree.grow(dsh, titles, session)).session)
  }

  /** Scripts each direction's trial, and gives the words that start them. Past its steps a trial only answers. */
  script(stepsByTitle) {
    return this.dsh.mock.on(`Keep it small (${randomUUID()}).`, (request) => {
      const step = stepsByTitle[directionOf(request)][request.step] ?? 'Done. All tests pass.'
      return typeof step === 'function' ? step(request) : step
    })
  }

  /** Tries these directions by command, and waits. Gives the words. */
  async try(stepsByTitle) {
    const words = this.script(stepsByTitle)
    await this.run(`try ${Object.keys(stepsByTitle).join(', ')}: ${words}`)
    await this.idle()
    return words
  }

  /** The node of a direction's latest trial. */
  async trial(title) {
    const nodes = await this.nodes()
    const parent = nodes.find((node) => node.title === title).id
    return nodes.findLast((node) => node.parent === parent && node.kind === 'trial')
  }

  /** Its session, whose `cwd` is the copy. */
  async sessionOf(title) {
    const { id } = await until('the trial to begin', async () => (await this.trial(title)).session)
    return this.dsh.session(id, (await this.dsh.sessions()).find(({ sessionId }) => sessionId === id).cwd)
  }

  /** The verdict, and what its tests came to. */
  async evidence(title) {
    const { sol } = (await this.trial(title)).trial
    return [sol?.verdict, sol?.tests?.result]
  }

  /** Runs `/brainstorm`, which must be refused, and gives why. */
  async refused(words) {
    const { kind, text } = await this.session.command(`/brainstorm ${words}`)
    assert.equal(kind, 'error', text)
    return text
  }
}
