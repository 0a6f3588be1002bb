// One conversation in a running DSH.

import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { until } from './until.mjs'

/** Waits until none of these sessions, by default all, has a turn running. */
export function atRest(dsh, ids) {
  const isAtWork = ({ sessionId, running }) => running && (!ids || ids.includes(sessionId))
  return until('the sessions to rest', async () => !(await dsh.sessions()).some(isAtWork))
}

export class Session {
  constructor(dsh, id, cwd) {
    Object.assign(this, { dsh, id, cwd })
  }

  /** Options: `files` for its workspace, by path; `model`, which also becomes DSH's default; `provider`; `preset`. */
  static async create(dsh, { files = {}, model, provider = 'mock', preset } = {}) {
    const cwd = mkdtempSync(join(dsh.home.folder, 'project-'))
    const workspaceId = await dsh.addWorkspace(cwd)
    const { sessionId } = await dsh.rpc('session.create', {
      workspaceId,
      ...(preset && { agentPreset: preset }),
    })
    const session = Object.assign(new Session(dsh, sessionId, cwd), { workspaceId })
    for (const [path, text] of Object.entries(files)) session.writeFile(path, text)
    if (model) await session.selectModel(model, provider)
    return session
  }

  selectModel(model, provider = 'mock') {
    return this.dsh.rpc('session.selectModel', { sessionId: this.id, provider, model })
  }

  /** Sends a message. Resolves once it is accepted, with `{ended()}`, which waits for its turn's end. */
  async send(text) {
    const from = (await this.events(1)).at(-1)?.seq ?? -1
    await this.dsh.rpc('session.prompt', {
      sessionId: this.id,
      mode: 'queue',
      content: [{ type: 'text', text }],
    })
    const end = async () =>
      (await this.events(1)).findLast(({ type, seq }) => type === 'turn/end' && seq > from)
    const ended = async () => {
      try {
        return (await until(`the end of the turn "${text.slice(0, 60)}"`, end)).data
      } catch (error) {
        throw Object.assign(error, await this.#standing())
      }
    }
    return { ended }
  }

  /** What a turn that does not end may be waiting for. */
  async #standing() {
    const brief = (value) => JSON.stringify(value).slice(0, 600)
    const events = await this.events(3).catch(() => [])
    return {
      asked: this.dsh.asked.map(brief),
      lastEvents: events.slice(-12).map(brief),
      printed: this.dsh.output.slice(-2000),
    }
  }

  /** Sends a message and waits. Resolves with the data of `turn/end`. */
  async prompt(text) {
    return (await this.send(text)).ended()
  }

  /** Resolves with `{kind, text}`, or undefined if there is no such command. */
  async command(line) {
    return (await this.dsh.rpc('commands/execute', { args: { agentId: this.id, line, images: [] } }))?.result
  }

  history(maxMessages = 10_000) {
    return this.dsh.rpc('session.history', { sessionId: this.id, maxMessages })
  }

  async events(maxMessages) {
    return (await this.history(maxMessages)).events.map(({ event }) => event)
  }

  async projection(key) {
    return (await this.history(1)).projections?.values[key]
  }

  async fork() {
    const { sessionId } = await this.dsh.rpc('session.fork', { sessionId: this.id })
    return new Session(this.dsh, sessionId, this.cwd)
  }

  /** Waits for a question to the person: `{rpcId, questions: [{id, question, options}]}`. */
  question() {
    const mine = ({ type, sessionId }) => type === 'question/requested' && sessionId === this.id
    return until('a question', () => this.dsh.asked.find(mine))
  }

  /** Waits for a question and picks the option with this label, or matching this pattern. Returns the question. */
  async answer(label) {
    const { rpcId, questions } = await this.question()
    const [question] = questions
    const option = question.options.find((option) => label.test?.(option.label) ?? option.label === label)
    if (!option) throw new Error(`No option ${label} in ${JSON.stringify(question)}`)
    const answers = [{ id: question.id, selected: [option.label] }]
    await this.dsh.respond(rpcId, { sessionId: this.id, answer: { answers } })
    return question
  }

  /** A file's text, or undefined. */
  file(path) {
    const full = join(this.cwd, path)
    return existsSync(full) ? readFileSync(full, 'utf8') : undefined
  }

  writeFile(path, text) {
    const full = join(this.cwd, path)
    mkdirSync(dirname(full), { recursive: true })
    writeFileSync(full, text)
  }
}
