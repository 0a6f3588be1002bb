// A real DSH web server with the packed bundle installed, driven through its own HTTP API.

import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { after, before } from 'node:test'
import { BUNDLE, binOf, HOST, Home, isOld, mockEnv, mockRows, mockSettings } from './home.mjs'
import { Mock } from './mock.mjs'
import { JSON_POST, loginAddress, Remote } from './remote.mjs'
import { Session } from './session.mjs'
import { PATIENCE_MS, until } from './until.mjs'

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
  /** 0.2's API. Undefined on 0.1. */
  remote
  /** Where a person opens it. On 0.2 the address logs the browser in. */
  address
  /** A command that DSH is started through. It must end by becoming DSH. */
  launcher = []
  #process
  #socket

  /**
   * Options: `model`, the default one; `settings` and `env`, each an object or a function of the mock, laid
   * over the mock's; `patch` rows; `bundle`, what to install, or false for stock DSH; `prepare(dsh)`, run
   * before the first start; `host`, one of `HOSTS`.
   */
  async setUp({ model, settings, env, patch, bundle = BUNDLE, prepare, host = HOST } = {}) {
    this.mock = await Mock.start()
    const given = (option) => (typeof option === 'function' ? option(this.mock) : option)
    this.home = new Home({ ...mockEnv(this.mock), ...given(env) })
    this.home.settings = { ...mockSettings(this.mock, model, host), ...given(settings) }
    this.useHost(host)
    if (bundle) await this.home.install(bundle)
    if (patch) this.home.writePatch(patch)
    await prepare?.(this)
    await this.start()
    this.workspaceId = await this.addWorkspace(this.home.workspace)
    return this
  }

  /** Runs this DSH from the next start on, in the same home. */
  useHost(host) {
    this.home.host = host
    if (!isOld(host)) this.home.writeHomePatch(mockRows(this.mock))
  }

  get pid() {
    return this.#process.pid
  }

  async start() {
    this.port ??= await freePort()
    this.url = `http://127.0.0.1:${this.port}`
    const lastSection = Object.keys(this.home.settingsFile ?? {}).at(-1)
    const args = [binOf(this.home.host), 'web', '--port', String(this.port), '--no-open']
    const spawnedAt = performance.now()
    const [program, ...rest] = [...this.launcher, process.execPath, ...args]
    const child = spawn(program, rest, { env: this.home.env, cwd: this.home.workspace })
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
    this.remote = undefined
    const login = () => loginAddress(this.output.slice(from), this.url)
    const listening = async () =>
      login() ?? (this.output.includes(this.url, from) && (await this.rpc('workspace.list')))
    await until('DSH to start', () => !this.running || listening(), 2 * PATIENCE_MS)
    if (!this.running) throw new Error(`DSH did not start:\n${this.output}`)
    this.address = login() ?? this.url
    if (!login()) return this.#listen()
    this.asked = []
    this.remote = await Remote.connect(this, this.address)
    this.#socket = this.remote.socket
    if (lastSection) await until('the settings to be imported', () => this.remote.hasImported(lastSection))
  }

  get running() {
    return this.#process?.exitCode === null && this.#process.signalCode === null
  }

  /** `SIGKILL` is kill -9. */
  async stop(signal = 'SIGTERM') {
    if (!this.running) return
    const exited = once(this.#process, 'exit')
    this.#process.kill(signal)
    this.#socket?.close()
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
    if (this.remote)
      return channel === '/api'
        ? this.remote.rpc(method, payload)
        : this.remote.plugin(channel, method, payload)
    const { result } = await this.#post(`${channel}/${method}`, {
      type: 'client-request',
      rpcId: randomUUID(),
      method,
      payload,
    })
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  /** What a request needs for the host to admit it. */
  get headers() {
    return this.remote ? { cookie: this.remote.cookie } : {}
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
    if (this.remote) await this.remote.respond(rpcId, value)
    else await this.#post('/api/respond', { type: 'client-response', rpcId, result: { ok: true, value } })
  }

  async #post(path, body) {
    const init = {
      method: 'POST',
      headers: JSON_POST,
      body: JSON.stringify(body),
    }
    const response = await fetch(this.url + path, init)
    if (!response.ok) throw new Error(`${path}: HTTP ${response.status}`)
    return response.json()
  }

  async #listen() {
    this.asked = []
    this.#socket = new WebSocket(`ws://127.0.0.1:${this.port}/api/events.mux`)
    this.#socket.addEventListener('message', ({ data }) => {
      if (!/\/(requested|resolved)"/.test(data)) return
      const { rpcId, payload } = JSON.parse(data)
      if (payload.type.endsWith('/requested')) this.asked.push({ rpcId, ...payload })
      else this.asked = this.asked.filter((request) => request.rpcId !== payload.questionRpcId)
    })
    await once(this.#socket, 'open')
  }
}

/** One DSH for all the tests of a file or a suite. */
export function useDsh(options) {
  const dsh = new Dsh()
  before(() => dsh.setUp(options))
  after(() => dsh.tearDown())
  return dsh
}
