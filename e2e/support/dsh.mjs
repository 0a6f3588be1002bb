// A real DSH web server with the packed bundle installed, driven through its own HTTP API.

import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { after, before } from 'node:test'
import { wear } from '../fixtures/next-host/index.mjs'
import { BUNDLE, DSH_BIN, Home, mockEnv, mockRows, mockSettings, ON_OLD_HOST } from './home.mjs'
import { Mock } from './mock.mjs'
import { loginAddress, NextApi } from './next-api.mjs'
import { Session } from './session.mjs'
import { PATIENCE_MS, until } from './until.mjs'

/** `TILLER_SHAPE=early` or `late` puts any test on the 0.2-shaped host. */
const SHAPE = { early: {}, late: { late: true } }[process.env.TILLER_SHAPE]

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

export class Dsh {
  /** Everything DSH printed. */
  output = ''
  /** Questions and approvals that wait for the person: `{rpcId, type, sessionId, ...}`. */
  asked = []
  #process
  /** The host's event stream. */
  socket
  /** Set where the host speaks as 0.2 does. */
  next

  /**
   * Options: `model`, the default one; `settings` and `env`, each an object or a function of the mock, laid
   * over the mock's; `patch` rows; `bundle`, what to install, or false for stock DSH; `prepare(dsh)`, run
   * before the first start; `shape`, to put Tiller on the 0.2-shaped host (see its `wear`).
   */
  async setUp({ model, settings, env, patch, bundle = BUNDLE, prepare, shape = SHAPE } = {}) {
    this.mock = await Mock.start()
    const given = (option) => (typeof option === 'function' ? option(this.mock) : option)
    this.home = new Home({ ...mockEnv(this.mock), ...given(env) })
    this.home.settings = { ...mockSettings(this.mock, model), ...given(settings) }
    if (!ON_OLD_HOST) this.home.writeHomePatch(mockRows(this.mock))
    if (bundle) await this.home.install(bundle)
    if (bundle && shape) wear(this, shape)
    if (patch) this.home.writePatch(patch)
    await prepare?.(this)
    await this.start()
    this.workspaceId = await this.addWorkspace(this.home.workspace)
    return this
  }

  get pid() {
    return this.#process.pid
  }

  async start() {
    this.port ??= await freePort()
    this.url = `http://127.0.0.1:${this.port}`
    const args = [DSH_BIN, 'web', '--port', String(this.port), '--no-open']
    const spawnedAt = performance.now()
    const child = spawn(process.execPath, args, { env: this.home.env, cwd: this.home.workspace })
    this.#process = child
    const orphaned = () => child.kill('SIGKILL')
    process.once('exit', orphaned)
    child.once('exit', () => process.off('exit', orphaned))
    const from = this.output.length
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (data) => {
        this.output += data
        if (data.includes(this.url)) this.startedInMs = performance.now() - spawnedAt
      })
    }
    // DSH prints its address once every row has loaded.
    this.next = undefined
    const login = () => loginAddress(this.output.slice(from), this.url)
    const listening = async () =>
      login() ?? (this.output.includes(this.url, from) && (await this.rpc('workspace.list')))
    await until('DSH to start', () => !this.running || listening(), 2 * PATIENCE_MS)
    if (!this.running) throw new Error(`DSH did not start:\n${this.output}`)
    if (!login()) return this.#listen()
    this.asked = []
    this.next = await NextApi.connect(this, login())
    this.socket = this.next.socket
    await until('the settings to be imported', () => this.next.hasImported('llm-pi-ai'))
  }

  get running() {
    return this.#process?.exitCode === null && this.#process.signalCode === null
  }

  /** `SIGKILL` is kill -9. */
  async stop(signal = 'SIGTERM') {
    if (!this.running) return
    const exited = once(this.#process, 'exit')
    this.#process.kill(signal)
    this.socket?.close()
    await exited
  }

  async restart(signal) {
    await this.stop(signal)
    await this.start()
  }

  async tearDown() {
    await this.stop('SIGKILL')
    this.mock?.close()
    if (process.env.TILLER_KEEP) console.log(`Kept ${this.home.folder}\n${this.output}`)
    else if (this.home) rmSync(this.home.folder, { recursive: true, force: true, maxRetries: 5 })
  }

  /** Calls the host's API, and throws its error. */
  async rpc(method, payload = {}, channel = '/api') {
    if (this.next)
      return channel === '/api' ? this.next.rpc(method, payload) : this.next.tiller(method, payload)
    const { result } = await this.#post(`${channel}/${method}`, {
      type: 'client-request',
      rpcId: randomUUID(),
      method,
      payload,
    })
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  /** Calls one of Tiller's endpoints, as its views do. */
  async tiller(endpoint, payload = {}, channel = '/tiller') {
    const { value, failure } = await this.rpc(endpoint, payload, channel)
    if (failure !== undefined) throw new Error(failure)
    return value
  }

  /** A feature's entry in the status: `{off, problems, notes, settings}`. */
  async feature(id) {
    return (await this.tiller('status', { lang: 'en' })).features.find((feature) => feature.id === id)
  }

  /** Saves settings as the Settings page does, replacing those saved for the row. */
  async configure(row, section = {}) {
    await this.rpc('settings.replace', { ns: row, section })
  }

  /** Writes the patch until `applied` holds. DSH's watcher can miss a write, above all just after the start. */
  applyPatch(rows, applied) {
    return until('the patch to apply', () => {
      this.home.writePatch(rows)
      return until('the patch to apply', applied, 3000)
    })
  }

  async addWorkspace(path) {
    return (await this.rpc('workspace.create', { path })).workspace.workspaceId
  }

  /** A new session in a new, empty workspace. See `Session.create`. */
  newSession(options) {
    return Session.create(this, options)
  }

  session(id, cwd) {
    return new Session(this, id, cwd)
  }

  async sessions() {
    return (await this.rpc('session.list')).items
  }

  async respond(rpcId, value) {
    this.asked = this.asked.filter((request) => request.rpcId !== rpcId)
    if (this.next) await this.next.respond(rpcId, value)
    else await this.#post('/api/respond', { type: 'client-response', rpcId, result: { ok: true, value } })
  }

  async #post(path, body) {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    }
    const response = await fetch(this.url + path, init)
    if (!response.ok) throw new Error(`${path}: HTTP ${response.status}`)
    return response.json()
  }

  async #listen() {
    this.asked = []
    this.socket = new WebSocket(`ws://127.0.0.1:${this.port}/api/events.mux`)
    this.socket.addEventListener('message', ({ data }) => {
      if (!/\/(requested|resolved)"/.test(data)) return
      const { rpcId, payload } = JSON.parse(data)
      if (payload.type.endsWith('/requested')) this.asked.push({ rpcId, ...payload })
      else this.asked = this.asked.filter((request) => request.rpcId !== payload.questionRpcId)
    })
    await once(this.socket, 'open')
  }
}

/** One DSH for all the tests of a file or a suite. */
export function useDsh(options) {
  const dsh = new Dsh()
  before(() => dsh.setUp(options))
  after(() => dsh.tearDown())
  return dsh
}
