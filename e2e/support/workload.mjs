// Uses every feature at once, kills DSH at a seeded point, and checks that nothing acknowledged was lost.

import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { CHECKED, records, runCheck } from './faults.mjs'
import { call } from './mock.mjs'
import { Session } from './session.mjs'
import { delegate, SOL, view, write } from './sol.mjs'
import { afterSubagents } from './subagents.mjs'
import { ASKS, report, script, split, Tree } from './tree.mjs'
import { until } from './until.mjs'

/** For `Dsh.setUp`. */
export const SET_UP = {
  model: SOL,
  patch: [
    { id: 'tiller-sol', config: CHECKED.config },
    { id: 'tiller-repair', config: { modelPattern: '^gpt' } },
    { id: 'tiller-brainstorm', config: { maxBranches: 100 } },
  ],
}

const MOST_ACTIONS = 60
const LONGEST_DELAY_MS = 250
const NEVER = new Promise(() => {})

/** Park and Miller's generator. Gives a function for whole numbers below its argument. */
function seeded(seed) {
  let state = (seed * 7919 + 104_729) % 2_147_483_647
  return (below) => {
    state = (state * 48_271) % 2_147_483_647
    return state % below
  }
}

/** `dsh` until `isDead()`. From then on a call stays unanswered, so none reaches the next process. */
function mortal(dsh, isDead) {
  const guarded =
    (method) =>
    (...args) =>
      isDead() ? NEVER : dsh[method](...args).catch((error) => (isDead() ? NEVER : Promise.reject(error)))
  const calls = ['rpc', 'tiller', 'configure', 'respond', 'addWorkspace', 'sessions'].map((name) => [
    name,
    guarded(name),
  ])
  return {
    ...Object.fromEntries(calls),
    session(id) {
      return new Session(this, id)
    },
    mock: dsh.mock,
    home: dsh.home,
    get asked() {
      return isDead() ? [] : dsh.asked
    },
  }
}

/** What must be true after a kill. An action that was not yet acknowledged may have happened or not. */
class Facts {
  #all = new Map()
  #touched = new Set()

  /** `read` gives `value` once `action` has resolved; until then it may also give what it gave before. */
  async set(name, value, action, read) {
    const fact = { read, allowed: this.#all.has(name) ? [...this.#all.get(name).allowed, value] : undefined }
    const note = () => {
      this.#all.set(name, fact)
      this.#touched.add(name)
    }
    if (fact.allowed) note()
    const result = await action()
    fact.allowed = [value]
    note()
    return result
  }

  async check(everything) {
    const names = [...(everything ? this.#all.keys() : this.#touched)]
    this.#touched.clear()
    for (const name of names) {
      const fact = this.#all.get(name)
      const found = await fact.read()
      assert.ok(fact.allowed.includes(found), `${name} is ${found}, not ${fact.allowed.join(' or ')}`)
      fact.allowed = [found]
    }
    return names.length
  }
}

// Each lane works on one session until the kill. It acts through `live`, and reads back through `dsh`.

async function branches({ dsh, live, did, pick, word, kept }) {
  const root = kept.root ?? (await Session.create(live, { files: CHECKED.files }))
  const [tree, stored] = [live, dsh].map((through) => new Tree(new Session(through, root.id, root.cwd)))
  const field = (id, read) => async () => read(await stored.node(id))
  const act = (action) => () => tree.act(action)
  const sprout = async () => {
    const [title, handoff] = [word(), word()]
    const exists = async () => (await stored.run('export')).includes(handoff)
    await did(
      'split',
      title,
      true,
      () => tree.session.prompt(script(live, [split([title], () => handoff)])),
      exists,
    )
    kept.root = root
    return (await tree.nodes()).find((node) => node.title === title).id
  }
  for (;;) {
    const node = await sprout()
    const name = `${root.id} #${node}`
    const [title, text, gist] = [word(), script(live, []), word()]
    const rename = pick(2) ? act({ rename: { node, title } }) : () => tree.run(`rename #${node}: ${title}`)
    await did(
      'rename',
      `${name} title`,
      title,
      rename,
      field(node, (it) => it.title),
    )
    const heard = async ({ session }) =>
      (await dsh.session(session.id).events()).some(
        ({ type, data }) => type === 'user/message' && data.content[0].text === text,
      )
    await did('send', `${name} message`, true, act({ send: { node, text } }), field(node, heard))
    await until('the branch', async () => !(await tree.node(node)).session.running)
    await did(
      'return',
      `${name} gist`,
      gist,
      () => tree.tell(node, [report('return', gist)]),
      field(node, (it) => it.gist),
    )
    if (pick(2))
      await did(
        'plan this',
        `${name} plan`,
        'present',
        act({ plan: { node } }),
        field(node, (it) => it.plan?.session.presence),
      )
    else
      await did(
        'discard',
        `${name} state`,
        'discarded',
        act({ discard: { node } }),
        field(node, (it) => it.state),
      )
  }
}

/** A whole brainstorm outlasts most rounds, so each round takes up the tree where the kill left it. */
async function wholeBrainstorms({ dsh, live, did, word, lasting }) {
  live.mock.on(ASKS.merge, ['The brief.'])
  live.mock.on(ASKS.plan, [
    call('exit_plan_mode', { plan: '# Plan\nWrite it.' }),
    write('built.mjs'),
    runCheck,
    'Built.',
  ])
  for (;;) {
    if (!lasting.root) {
      const { session } = await Tree.grow(
        live,
        ['A', 'B'],
        await Session.create(live, { files: CHECKED.files }),
      )
      for (const node of [1, 2])
        await new Tree(session).act({ correct: { node, kind: 'conclusion', text: word() } })
      lasting.root = session
    }
    const { id, cwd } = lasting.root
    const [tree, stored] = [live, dsh].map((through) => new Tree(new Session(through, id, cwd)))
    if (!(await tree.node(3))) {
      // After a kill, this repeats the merge with its constraint.
      const hasFailed = (await tree.node(0)).actions.includes('mergeAgain')
      const merge = () =>
        tree.run(hasFailed ? 'merge' : `merge A, B: ${id}`).then(() => until('the brief', () => tree.node(3)))
      await did('merge to plan', `${id} constraint`, id, merge, async () => (await stored.detail(3)).words)
    }
    const { plan } = await tree.node(3)
    const isApproved =
      plan && !(await live.session(plan.session.id).projection('plan')).active && plan.stage !== 'notStarted'
    const build = async () => {
      const session = live.session((await tree.act({ plan: { node: 3 } })).session)
      if (isApproved)
        await session.prompt(script(live, [write('built.mjs'), runCheck, 'Built.'], 'Finish it'))
      else await session.answer('Approve')
      await until('the build', async () => (await tree.node(3)).plan.stage === 'buildEnded')
      lasting.root = undefined
    }
    await did('plan built', `${id} verdict`, 'PASS', build, async () => (await stored.node(3)).plan.verdict)
  }
}

async function assignments({ dsh, live, did, word }) {
  live.mock.on(ASKS.explore, [report('return', 'Explored.')])
  for (;;) {
    const session = await Session.create(live)
    const [tree, stored] = [session, dsh.session(session.id)].map((it) => new Tree(it))
    const title = word()
    await did(
      'start',
      title,
      title,
      () => tree.run(`start ${title}`),
      async () => (await stored.node(0)).title,
    )
    for (const title of [word(), word()]) await tree.act({ split: { node: 0, title, words: '' } })
    // Cut short, an assignment must say so rather than vanish or seem to go on.
    const isAccountedFor = async () => {
      const nodes = (await stored.nodes()).slice(1, 3)
      return nodes.every(({ pending, problem, state }) => !pending && (problem || state === 'returned'))
    }
    await did(
      'explore',
      `${title} assignments`,
      true,
      () => tree.act({ explore: { nodes: [1, 2] } }),
      isAccountedFor,
    )
    await tree.idle()
    const merge = () => tree.act({ merge: { nodes: [1, 2], constraint: '' } }).then(() => tree.idle())
    await did('merge', `${title} brief`, 'brief', merge, async () => (await stored.node(3))?.kind)
  }
}

async function modes({ dsh, live, did, pick, word, kept }) {
  const { id, cwd } = kept.modes ?? (await Session.create(live))
  const [session, stored] = [live, dsh].map((through) => new Session(through, id, cwd))
  // As the Build/Plan control does it.
  const switchTo = (plan) => async () => {
    await session.command(plan ? '/plan' : '/plan off')
    await live.tiller('plan/status', { session: id })
  }
  const inPlan = async () => {
    const { active, pending } = await stored.projection('plan')
    return active !== pending
  }
  for (;;) {
    const mode = ['coding', 'balanced', 'frontend'][pick(3)]
    await did(
      'Sol mode',
      `${id} mode`,
      mode,
      () => session.command(`/sol mode ${mode}`),
      async () => (await view(stored)).mode,
    )
    kept.modes = session
    await did('switch', `${id} plan`, true, switchTo(true), inPlan)
    const tool = `unknown_${word()}`
    const allow = async () => {
      const turn = await session.send(script(live, [call(tool)]))
      await session.answer('Allow for this session')
      await turn.ended()
    }
    await did('grant', tool, true, allow, async () =>
      (await records(stored, 'tiller-allow')).join().includes(tool),
    )
    await did('switch', `${id} plan`, false, switchTo(false), inPlan)
    const title = word()
    const shown = async () =>
      (await dsh.feature('brainstorm')).settings.find(({ key }) => key === 'rootTitle').text
    await did(
      'setting',
      'rootTitle',
      title,
      () => live.configure('tiller-brainstorm', { rootTitle: title }),
      shown,
    )
  }
}

async function tasks({ dsh, live, did, pick, word }) {
  for (;;) {
    const session = await Session.create(live, { files: CHECKED.files })
    const stored = dsh.session(session.id)
    const file = `${word()}.mjs`
    const change = { ...write(file), finish: null }
    const steps = [
      pick(2) ? change : delegate(script(live, [change], `Add ${file}`)),
      afterSubagents(live, runCheck),
    ]
    const work = () => session.prompt(script(live, steps, 'Fix the bug'))
    const outcome = async () => {
      const { verdict, changed } = await view(stored)
      return `${verdict} ${changed.map(({ path }) => path)}`
    }
    await did('task', `${session.id} verdict`, `PASS ${file}`, work, outcome)
    if (steps[0] !== change) continue
    const notices = async () => (await records(stored, 'tiller-repair')).length
    await did('repair', `${session.id} notices`, 1, async () => {}, notices)
  }
}

/** DSH 0.2.1 opens no log of a subagent that 0.1 ran, for a field that DSH itself wrote. */
function unlessOldSubagent(error) {
  if (!/subagent\/descriptor \d+ uses unsupported descriptor version 2/.test(error.message)) throw error
}

export class Workload {
  /** How many actions of each kind were acknowledged. */
  acknowledged = {}
  #facts = new Facts()
  #kept = {}
  /** Never dropped. */
  #lasting = {}
  #opened = new Set()
  #words = 0

  /** `long` adds the lane that needs many rounds to get anywhere. */
  constructor(dsh, seed = 1, { long = false } = {}) {
    this.lanes = [branches, assignments, modes, tasks, ...(long ? [wholeBrainstorms] : [])]
    this.dsh = dsh
    this.random = seeded(seed)
  }

  /**
   * Works, kills, restarts and checks. The kill comes with the nth acknowledgement, or just after it. It is put
   * off until each kind of action in `covering` has had one, since the lanes go at their own pace.
   */
  async round({ covering = [] } = {}) {
    const { dsh, random } = this
    const plan = { actions: 1 + random(MOST_ACTIONS), delayMs: random(2) * random(LONGEST_DELAY_MS) }
    if (random(3) === 0) this.#kept = {}
    const killed = Promise.withResolvers()
    let [count, due, dead] = [0, false, false]
    const kill = () => {
      dead = true
      killed.resolve(dsh.stop('SIGKILL'))
    }
    const did = async (kind, ...fact) => {
      await this.#facts.set(...fact)
      this.acknowledged[kind] = (this.acknowledged[kind] ?? 0) + 1
      if (!due && ++count >= plan.actions && covering.every((kind) => this.acknowledged[kind])) {
        due = true
        void (plan.delayMs > 0 ? sleep(plan.delayMs).then(kill) : kill())
      }
      if (dead) await NEVER
    }
    const shared = {
      dsh,
      did,
      live: mortal(dsh, () => dead),
      kept: this.#kept,
      lasting: this.#lasting,
      word: () => `w${++this.#words}x`,
    }
    for (const lane of this.lanes) {
      lane({ ...shared, pick: seeded(random(1e6)) }).catch(killed.reject)
    }
    await killed.promise
    // Killed while saving, DSH may leave its lock for the operator to remove: 0.1 the first, 0.2 the second.
    for (const lock of ['settings.yaml.lock', 'profiles/web/package.json.lock'])
      rmSync(join(dsh.home.path, lock), { force: true })
    await dsh.start()
    return { ...plan, ...(await this.check()) }
  }

  /** Checks what the last round touched, or else everything. */
  async check({ everything = false } = {}) {
    const facts = await this.#facts.check(everything)
    return { facts, sessions: await this.openSessions({ everything }) }
  }

  async openSessions({ everything = false } = {}) {
    let opened = 0
    for (const { sessionId, origin, updatedAt } of await this.dsh.sessions()) {
      const version = `${sessionId} ${updatedAt}`
      if (this.#opened.has(version) && !everything) continue
      this.#opened.add(version)
      await this.dsh.session(sessionId).history(1).catch(unlessOldSubagent)
      // This resumes it, which reads more strictly. The host resumes a subagent only for its parent.
      if (origin !== 'subagent') await this.dsh.rpc('session.models', { sessionId })
      opened++
    }
    return opened
  }
}
