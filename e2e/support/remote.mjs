// DSH 0.2's login and its API, which it calls Remote. Tests name calls as 0.1 does, and this translates them.

import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { until } from './until.mjs'

/** A busy DSH can close an idle connection just as a request is sent on it, so none is reused. */
export const JSON_POST = { 'content-type': 'application/json', connection: 'close' }

/** The address that 0.2 prints, with the token that logs a browser in. 0.1 has no login. */
export function loginAddress(output, url) {
  return output.match(/http:\S+[?&]token=[\w-]+/g)?.findLast((address) => address.startsWith(url))
}

const PRESETS = { code: 'ptc' }

async function childAddress(api, childSessionId) {
  const { parentSessionId } = (await api.dsh.sessions()).find(({ sessionId }) => sessionId === childSessionId)
  return { kind: 'subagent', parentSessionId, childSessionId, mode: 'unknown' }
}

/** The calls that differ by more than `a.b(payload)` becoming `a/b({request: payload})`. */
const CALLS = {
  'session.create': (api, { agentPreset, ...request }) =>
    api.remote('session/create', {
      request: { ...request, agentPreset: PRESETS[agentPreset] ?? agentPreset },
    }),
  'session.list': (api) => api.remote('session/list', { _request: {} }),
  'session.selectModel': (api, request) => api.selectModel(request),
  'session.prompt': (api, prompt) =>
    api.remote('session/prompt', { request: { requestId: randomUUID(), ...prompt } }),
  async 'session.history'(api, { sessionId, maxMessages }) {
    const read = () => api.remote('session/projections', { request: { sessionId } })
    let projections = await read()
    // A log in an earlier format has no last event to page from until it is loaded.
    if (projections.asOfSeq === undefined) {
      await api.load(sessionId)
      projections = await read()
    }
    const address = projections.values.subagent
      ? await childAddress(api, sessionId)
      : { kind: 'session', sessionId }
    const request = { address, throughSeq: projections.asOfSeq, maxMessages }
    return { events: (await api.remote('session/page', { request })).records, projections }
  },
  async 'session.models'(api, request) {
    await api.load(request.sessionId)
    const { values } = await api.remote('session/projections', { request })
    const catalogue = await api.remote('session/modelCatalog', {})
    return { ...catalogue, current: values.modelSelection?.next ?? catalogue.default }
  },
  'workspace.list': async (api) => (await api.firstItem('workspace/follow')).value,
  'settings.describe': (api) => api.remote('settings/describe', {}),
  'settings.update': (api, args) => api.remote('settings/update', args),
  'settings.replace': (api, args) => api.remote('settings/replace', args),
  'agentPreset.list': (api) => api.remote('agentPresets/list', {}),
  'agentPreset.select': (api, { sessionId, agentPreset }) =>
    api.remote('agentPresets/select', {
      agentId: sessionId,
      agentPreset: PRESETS[agentPreset] ?? agentPreset,
    }),
  'commands/execute': (api, { args: { images, ...args } }) =>
    api.remote('commands/execute', { ...args, submittedAttachments: images }),
}

const ASKED = { 'user-questions/request': 'question/requested', 'approval/request': 'approval/requested' }

export class Remote {
  #selections = Promise.resolve()
  #streams = new Map()
  #clientId

  /** Logs in, and keeps `dsh.asked` up to date. */
  static async connect(dsh, address) {
    const api = Object.assign(new Remote(), { dsh })
    const login = await fetch(address, { redirect: 'manual' })
    api.cookie = login.headers.getSetCookie()[0]?.split(';')[0]
    if (!api.cookie) throw new Error(`DSH did not accept its own login token: HTTP ${login.status}`)
    api.socket = new WebSocket(`ws://127.0.0.1:${dsh.port}/api/remote.mux`, {
      headers: { cookie: api.cookie },
    })
    api.socket.addEventListener('message', ({ data }) => {
      const frame = JSON.parse(data)
      api.#streams.get(frame.streamId)?.(frame)
    })
    await once(api.socket, 'open')
    api.#clientId = (await api.firstItem('$events', (frame) => api.#heard(frame))).clientId
    return api
  }

  /** For Playwright's `addCookies`. */
  get browserCookies() {
    const [name, value] = this.cookie.split(/=(.*)/)
    return [{ name, value, url: this.dsh.url }]
  }

  /** 0.2 moves settings.yaml into the profile's patch, one section at a time, after it has started. */
  async hasImported(section) {
    const { namespaces } = await this.remote('settings/describe', {})
    return Object.keys(namespaces.find(({ ns }) => ns === section)?.user ?? {}).length > 0
  }

  rpc(method, payload) {
    return CALLS[method]?.(this, payload) ?? this.remote(method.replace('.', '/'), { request: payload })
  }

  remote(endpoint, args) {
    return this.#post(endpoint, { args })
  }

  /** Listing a session's commands loads it, and changes nothing. */
  load(sessionId) {
    return this.remote('commands/list', { agentId: sessionId })
  }

  /** Resolves once the model is the default too, which 0.2 saves after it has answered. */
  selectModel(request) {
    const isDefault = async () => {
      const { provider, model } = (await this.remote('session/modelCatalog', {})).default
      return provider === request.provider && model === request.model
    }
    const selected = this.#selections.then(async () => {
      const answer = await this.remote('session/selectModel', { request })
      await until('the default model to be saved', isDefault)
      return answer
    })
    this.#selections = selected.catch(() => {})
    return selected
  }

  /** An endpoint of Tiller's or a fixture's. Each has one route, where 0.1 has a channel for each reach. */
  plugin(channel, endpoint, payload) {
    return this.#post(`${channel.slice(1).replace(/-local$/, '')}/call`, { endpoint, payload })
  }

  /** `reply` is as 0.1 takes it. */
  respond(eventId, reply) {
    const outcome = { kind: 'result', value: reply.answer ?? reply.outcome }
    return this.remote('$events/result', { clientId: this.#clientId, eventId, outcome })
  }

  /** Opens a stream and resolves with its first item. It stays open only if there is a `rest` to call. */
  firstItem(endpoint, rest) {
    const streamId = randomUUID()
    return new Promise((resolve, reject) => {
      this.#streams.set(streamId, ({ type, value, error }) => {
        this.#streams.set(streamId, (frame) => frame.type === 'item' && rest?.(frame.value))
        if (!rest) this.socket.send(JSON.stringify({ type: 'cancel', streamId }))
        if (type === 'item') resolve(value)
        else reject(new Error(`${endpoint}: ${error?.message ?? 'ended'}`))
      })
      this.socket.send(JSON.stringify({ type: 'open', streamId, endpoint, payload: { args: {} } }))
    })
  }

  #heard({ type, event, eventId, agentId, request }) {
    const { dsh } = this
    if (type === 'cancel') dsh.asked = dsh.asked.filter(({ rpcId }) => rpcId !== eventId)
    if (type === 'waterfall')
      dsh.asked.push({ rpcId: eventId, type: ASKED[event], sessionId: agentId, ...request })
  }

  async #post(method, payload) {
    const response = await fetch(`${this.dsh.url}/api/${method}`, {
      method: 'POST',
      headers: { ...JSON_POST, cookie: this.cookie },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    if (!response.ok) throw new Error(`/api/${method}: HTTP ${response.status}`)
    const { result } = await response.json()
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }
}
