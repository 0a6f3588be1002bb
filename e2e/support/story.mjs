// Plays a session on real files, and gives what Sol made of it.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { call, textOf } from './mock.mjs'
import { read } from './sol.mjs'

/** git needs a name to commit, and the runners must not reach for the network. */
export const RUNNER_ENV = {
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  CARGO_NET_OFFLINE: 'true',
  npm_config_update_notifier: 'false',
}

/** One reply that reads a file and edits it, since the host allows no edit of an unread file. */
export const edit = (path, from, to) => ({
  calls: [...read(path).calls, ...call('edit', { file_path: path, old_string: from, new_string: to }).calls],
})

export class Story {
  constructor(session) {
    this.session = session
  }

  /** With full access, so that runners can use their caches. `files` are committed unless `git` is false. */
  static async begin(dsh, files, { git = true, fullAccess = true, ...options } = {}) {
    const story = new Story(await dsh.newSession({ files, ...options }))
    if (git) story.sh('git init -q -b main && git add -A && git commit -qm Start')
    if (fullAccess) await story.session.command('/permission danger-full-access')
    return story
  }

  /** As the person would, outside the session. */
  sh(line) {
    const { cwd, dsh } = this.session
    return execFileSync('bash', ['--norc', '-c', line], {
      cwd,
      env: dsh.home.env,
      encoding: 'utf8',
      stdio: 'pipe',
    })
  }

  /** Resolves with `{ended()}`. Past `steps` the model only answers in words. */
  async start(words, steps) {
    const { mock } = this.session.dsh
    // A quotation is no part of what the words ask for.
    this.trigger = mock.on(`"${randomUUID()}"`, steps)
    const turn = await this.session.send(`${words}\n\`\`\`\n${this.trigger}\n\`\`\``)
    const ended = async () => {
      this.reason = (await turn.ended()).reason
      return this
    }
    return { ended }
  }

  async ask(words, steps = []) {
    return (await this.start(words, steps)).ended()
  }

  /** What Sol told the model each time it sent it back. */
  get sendBacks() {
    const messages = this.session.dsh.mock.sent(this.trigger).at(-1)?.messages ?? []
    return messages.flatMap((message) => textOf(message).match(/^\[Sol: check\].*/gm) ?? [])
  }

  get toolResults() {
    return this.session.dsh.mock.toolResults(this.trigger)
  }

  async report() {
    return (await this.session.command('/sol verify')).text
  }

  /** `says` and `lacks` are patterns for the report; `sentBack` counts over the whole session. */
  async expect(verdict, { says = [], lacks = [], sentBack = 0 } = {}) {
    const report = await this.report()
    const context = `${report}\n\nSent back:\n${this.sendBacks.join('\n')}\n\nLast result:\n${this.trigger && this.toolResults.at(-1)?.slice(-800)}`
    assert.equal(report.split(/\s/)[0], verdict, context)
    for (const pattern of [says].flat()) assert.match(report, pattern, `${pattern} in\n${context}`)
    for (const pattern of [lacks].flat()) assert.doesNotMatch(report, pattern, `no ${pattern} in\n${context}`)
    assert.equal(this.sendBacks.length, sentBack, context)
    return this
  }
}
