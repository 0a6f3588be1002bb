// Traps, damaged logs, awkward text, odd config and hostile calls, in one DSH.

import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { stringify } from 'yaml'
import { useDsh } from '../support/dsh.mjs'
import { CHECKED, FAULTS, inside, recordEvents, runCheck, trappable, trapping } from '../support/faults.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { bash, call, latch } from '../support/mock.mjs'
import { atRest } from '../support/session.mjs'
import { delegate, lines, SOL, verdict, view, write } from '../support/sol.mjs'
import { ASKS, report, script, split, Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'

const TRUSTED = 'tiller.test'
const PATCH = [
  FAULTS,
  { id: 'connection', config: { trustedHosts: [TRUSTED] } },
  { id: 'tiller-sol', config: CHECKED.config },
  { id: 'tiller-repair', config: { modelPattern: '^gpt' } },
]

/** With a comment first, as in DSH's own patch: 0.2 cannot save to one whose BOM is followed by a row. */
const fromNotepad = (yaml) => `\uFEFF# Mine\n${yaml}`.replaceAll('\n', '\r\n')
const settingsFile = () => join(dsh.home.path, 'settings.yaml')

const dsh = useDsh({
  model: SOL,
  env: trappable(),
  patch: fromNotepad(stringify(PATCH)),
  settings: { 'tiller-brainstorm': 'maxDepth=3', 'tiller-plan': null, tiller: { allowTools: 'a\nb\n' } },
  prepare: () => writeFileSync(settingsFile(), fromNotepad(readFileSync(settingsFile(), 'utf8'))),
})

/** The event of a call that a Code Mode program made. */
const DISPATCH = ON_OLD_HOST ? 'tool/code-dispatch' : 'tool/ptc-dispatch'
const CHANGE = 'Fix the bug in a.mjs'
const open = (options) => dsh.newSession({ files: CHECKED.files, ...options })
const program = (code) => call('run_code', { code, description: 'Run a program' })
const titles = async (tree) => (await tree.nodes()).map(({ title }) => title)
const setting = async (id, name) => (await dsh.feature(id)).settings.find(({ key }) => key === name).text

/** Plays a turn, which must complete, and gives the tool results that the model saw. */
async function play(session, steps, words = CHANGE) {
  const trigger = script(dsh, steps, words)
  assert.deepEqual((await session.prompt(trigger)).reason, { kind: 'completed' })
  return dsh.mock.toolResults(trigger)
}

describe('config', () => {
  test('files with a BOM and CRLF are read, and a section that is not a map is named', async () => {
    assert.equal(await setting('repair', 'modelPattern'), '^gpt')
    assert.equal(await setting('core', 'allowTools'), 'a\nb')
    // 0.2 has moved the file's sections into the patch, all but those.
    if (!ON_OLD_HOST) return dsh.configure('tiller')
    for (const id of ['brainstorm', 'plan']) {
      const { off, problems } = await dsh.feature(id)
      assert.equal(off, null)
      assert.match(problems.join('\n'), new RegExp(`tiller-${id} in settings.yaml.*key: value`))
    }
    const { 'tiller-brainstorm': _text, 'tiller-plan': _empty, ...sound } = dsh.home.settings
    await until('the corrected file to be read', () => {
      dsh.home.settings = { ...sound, tiller: {} }
      return until('it', async () => (await setting('core', 'allowTools')) === '', 3000)
    })
  })

  test("the replaced plugins' config works under Tiller's row ids", async (t) => {
    const unset = `contextSoftLimit contextHardLimit inputPricePerMillion cachedInputPricePerMillion
      outputPricePerMillion perRequestBudget perSessionBudget maxInputTokens maxOutputTokensTotal maxSessionCost`
    const copied = {
      plan: { defaultMode: 'plan' },
      repair: { modelPattern: '^(muse-spark|gpt-5\\.6-luna|ox-)', providers: ['opencode'] },
      brainstorm: { rootTitle: 'Ideas', maxDepth: 4, maxBranches: 6, maxNodes: 40, maxHandoffChars: 8000 },
      sol: {
        ...Object.fromEntries(unset.split(/\s+/).map((key) => [key, null])),
        ...{ enabled: true, providerPattern: 'gpt', modelPatterns: [SOL], defaultMode: 'deep-analysis' },
        ...{ defaultReasoning: '', applyReasoningOverrides: false, maxOutputTokens: 0, currency: 'USD' },
        ...{ warnAtPercent: 75, compactAtPercent: 85, hardBudgetEnforcement: false },
        ...{ maxRequiresConfirmation: true, proRequiresConfirmation: true },
        ...{ maxWorkflowSteps: 40, maxFixRounds: 2, maxWallTimeMinutes: 20, maxIdenticalErrorRetries: 1 },
        ...{ maxConsecutiveToolErrors: 4, maxConsecutiveRequestErrors: 4 },
      },
    }
    const titled = (title) => async () => (await setting('brainstorm', 'rootTitle')) === title
    t.after(() => dsh.applyPatch(PATCH, titled('Brainstorm')))
    const rows = Object.entries(copied).map(([id, config]) => ({ id: `tiller-${id}`, config }))
    await dsh.applyPatch([...PATCH.slice(0, 2), ...rows], titled('Ideas'))
    await inside(dsh, 'census')
    for (const [id, config] of Object.entries(copied)) {
      const { problems, settings } = await dsh.feature(id)
      const shown = Object.fromEntries(settings.map(({ key, text }) => [key, text]))
      assert.deepEqual(problems, [], id)
      for (const [key, value] of Object.entries(config)) assert.equal(shown[key], String(value ?? ''), key)
    }
  })

  test('a row whose config is text, a list or a number runs on its defaults', async (t) => {
    const named = (count) => async () => {
      const { features } = await dsh.tiller('status', { lang: 'en' })
      return features.filter(({ off, problems }) => !off && /key: value/.test(problems)).length === count
    }
    t.after(() => dsh.applyPatch(PATCH, async () => (await setting('sol', 'checkCommands')) !== ''))
    const rows = Object.entries({ sol: 'enabled:false', plan: [{ enforce: false }], brainstorm: 4 })
    await dsh.applyPatch(
      [...PATCH.slice(0, 2), ...rows.map(([id, config]) => ({ id: `tiller-${id}`, config }))],
      named(3),
    )
    assert.deepEqual([await setting('sol', 'enabled'), await setting('plan', 'enforce')], ['true', 'true'])
  })
})

describe('a trap', () => {
  test("in any of Sol's calls loses neither the turn nor the ban on changes", async () => {
    const methods = 'new apply step restrictions mayActOnStop'.split(' ').map((name) => `solstate_${name}`)
    for (const name of [...methods, 'solGoverns', 'gateJudge']) {
      const session = await open()
      const ask = () => play(session, [write('a.mjs')], 'Explain a.mjs. Do not change anything')
      await trapping(dsh, { name, times: 1 }, ask)
      assert.equal(session.file('a.mjs'), undefined, name)
      assert.equal((await lines(session)).Profile, 'answer', name)
    }
  })

  test('that happens once costs Sol no stored decision', async () => {
    const session = await open()
    const rule = { name: 'solstate_apply', given: 'review', times: 1 }
    await trapping(dsh, rule, () => session.command('/sol review'))
    assert.equal((await lines(session)).Profile, 'review')
  })

  test("on the person's words refuses changes until words that can be read", async () => {
    const session = await open()
    await trapping(dsh, { name: '*', given: 'unreadable' }, async () => {
      const [refusal] = await play(session, [write('a.mjs')], 'Change nothing in the unreadable part')
      assert.match(refusal, /could not tell/)
      assert.equal(session.file('a.mjs'), undefined)
    })
    await play(session, [write('a.mjs'), runCheck])
    assert.equal(await verdict(session), 'PASS')
  })

  test('in Brainstorm refuses the action, keeps the tree and delivers what was due', async () => {
    const tree = await Tree.grow(dsh, ['Redis', 'Cron'])
    await tree.tell(1, [report('return', 'Use a lifetime of 30 s.')])
    for (const name of ['brainstormSelect', 'brainstormSessions', 'brainstormDecide']) {
      const rename = () => tree.ask('act', { action: { rename: { node: 2, title: name } } })
      assert.match((await trapping(dsh, { name, times: 1 }, rename)).refused, /core failed/, name)
    }
    const { refused } = await trapping(dsh, { name: 'brainstormFold', times: 1 }, () => tree.ask('tree'))
    assert.match(refused, /core failed/)
    assert.deepEqual(await titles(tree), ['Brainstorm', 'Redis', 'Cron'])

    const trigger = script(dsh, [bash('true')])
    await trapping(dsh, { name: 'brainstormNotice', times: 1 }, () => tree.session.prompt(trigger))
    const delivered = dsh.mock.sent(trigger).map(({ text }) => text.includes('lifetime of 30 s'))
    assert.deepEqual(delivered.slice(0, 2), [false, true])
  })

  test('in every call leaves DSH running and Plan closed, and /tiller tells of it afterwards', async (t) => {
    await dsh.configure('locale', { preference: 'en' })
    t.after(() => dsh.configure('locale', {}))
    const tree = await Tree.grow(dsh, ['Redis'])
    const held = latch()
    dsh.mock.on(ASKS.explore, [() => held])
    await tree.act({ explore: { nodes: [1] } })
    await until('the exploring to begin', () => dsh.mock.sent(ASKS.explore).length > 0)
    const branch = await tree.branch(1)
    await tree.session.command('/plan')

    await trapping(dsh, { name: '*' }, async () => {
      held.release('Nothing found.')
      await play(tree.session, [write('a.mjs'), split(['More'])])
      await atRest(dsh, [branch.id])
      await play(branch, ['Still talking.'])
      assert.equal((await tree.session.command('/tiller')).kind, 'error')
      await dsh.configure('tiller-plan', { shortcut: 'Alt+K' }).catch(() => {})
      assert.equal((await open().then((session) => session.prompt('Hello'))).reason.kind, 'completed')
    })
    assert.equal(tree.session.file('a.mjs'), undefined)
    assert.deepEqual(await titles(tree), ['Brainstorm', 'Redis'])
    assert.match((await tree.session.command('/tiller')).text, /core failed.*\d+ times.*unreachable/)
    await tree.session.command('/plan off')
    await play(tree.session, [write('a.mjs')])
    assert.notEqual(tree.session.file('a.mjs'), undefined)
  })
})

describe('awkward input', { concurrency: true }, () => {
  const HALF = 'cut \ud83d here \udc00'
  const MENDED = HALF.toWellFormed()

  test('half a surrogate pair in a prompt, title or handoff becomes U+FFFD', async () => {
    const root = await open()
    await root.prompt(`${script(dsh, [split([`One ${HALF}`], () => `Handoff ${HALF}`)])} ${HALF}`)
    const tree = new Tree(root)
    await tree.act({ split: { node: 1, title: `Two ${HALF}`, words: HALF } })
    await tree.run(`rename #0: Root ${HALF}`)
    assert.deepEqual(
      await titles(tree),
      ['Root', 'One', 'Two'].map((title) => `${title} ${MENDED}`),
    )
    const [{ text }] = await tree.tell(1, [report('return', `Found ${HALF}`)])
    assert.ok(text.includes(`Handoff ${MENDED}`))
    assert.ok((await tree.run('export')).includes(`Found ${MENDED}`))
  })

  test('half a surrogate pair in a call or its result is judged, counted and repaired', async () => {
    const session = await open()
    const echo = call('repeat_text', { text: HALF, times: 2 })
    await play(session, [
      { ...write('a.mjs', `// ${HALF}`), finish: null },
      echo,
      runCheck,
      { text: `${HALF}.`, finish: null },
    ])
    const { changed, verdict } = await view(session)
    assert.deepEqual(
      [changed.map(({ path }) => path), verdict, session.file('a.mjs')],
      [['a.mjs'], 'PASS', `// ${MENDED}`],
    )

    await session.command('/plan')
    const turn = play(session, [bash(`echo ${HALF} > b.txt`), echo])
    assert.match(JSON.stringify(await session.answer('Deny')), /repeat_text/)
    assert.match((await turn)[0], /Plan/)
    assert.match((await session.command(`/tiller check echo ${HALF}`)).text, /^allow/)
  })

  test('10 MB of result, of arguments and of handoff each get their answer', async () => {
    const session = await open()
    const flood = { text: 'FAIL 0123456789 测试\n', times: 500_000 }
    const big = flood.text.repeat(flood.times)
    await play(session, [write('a.mjs'), call('repeat_text', flood), runCheck])
    assert.equal(await verdict(session), 'PASS')
    // The host shortens a result before it logs it, unless that policy is off.
    const whole = { rootCallId: 'a', parentCallId: 'a', subCallId: 'b', name: 'bash', isError: false }
    const content = [{ type: 'text', text: `${big}[exit code: 1]` }]
    const events = [[DISPATCH, { ...whole, arguments: runCheck.calls[0].args, content }]]
    await inside(dsh, 'append', { session: session.id, events })
    assert.equal(await verdict(session), 'FAIL')

    const tree = await Tree.grow(dsh, ['Redis'])
    const { refused } = await tree.ask('act', {
      action: { correct: { node: 1, kind: 'inherited', text: big } },
    })
    assert.match(refused, /8,?000/)
    assert.match((await tree.session.command(`/tiller check echo ${big}`)).text, /^(sandbox|ask|deny)/)
  })

  for (const preset of ['minimal', 'code']) {
    test(`the ${preset} preset has every feature that its tools allow`, async () => {
      const root = await open({ preset })
      const use = (step) => {
        const [{ name, args }] = step.calls
        return preset === 'code' ? program(`return tools.${name}(${JSON.stringify(args)})`) : step
      }
      const shell = (command) => use(preset === 'code' ? bash(command) : call('bash', { command }))
      await play(root, [{ ...shell('echo 1 > a.mjs'), finish: null }, shell('sh check.sh')])
      assert.deepEqual([root.file('a.mjs'), await verdict(root)], ['1\n', 'PASS'])

      await play(root, [use(split(['Redis']))], 'Brainstorm')
      const tree = new Tree(root)
      await tree.tell(1, [use(report('return', 'Use it.'))])
      assert.equal((await tree.node(1)).gist, 'Use it.')
      const { available } = await dsh.tiller('plan/status', { session: root.id })
      const { refused } = await tree.ask('act', { action: { plan: { node: 1 } } })
      assert.equal(available, preset === 'code')
      assert.match(refused ?? 'planned', available ? /^planned$/ : /plan mode/i)
    })
  }
})

describe('a browser', () => {
  const ENDPOINTS = `status plan/status sol/view brainstorm/tree brainstorm/detail brainstorm/export
    brainstorm/act`.split(/\s+/)
  const LOCAL = ['settings/check', 'sol/preset']

  /** To this DSH's own port. `fetch` would not send another Host. */
  function post(path, headers, payload = { lang: 'en' }) {
    const body = { type: 'client-request', rpcId: '1', method: path.split('/').slice(2).join('/'), payload }
    const options = {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...dsh.headers, ...headers },
    }
    return new Promise((resolve, reject) => {
      const answered = async (response) =>
        resolve({ status: response.statusCode, text: (await response.toArray()).join('') })
      request(dsh.url + path, options, answered)
        .on('error', reject)
        .end(JSON.stringify(body))
    })
  }

  test('that the host turns away is turned away from every endpoint', async () => {
    const paths = ON_OLD_HOST
      ? [...ENDPOINTS.map((name) => `/tiller/${name}`), ...LOCAL.map((name) => `/tiller-local/${name}`)]
      : ['/api/tiller/call']
    for (const headers of [
      { origin: 'http://other.test' },
      { origin: 'null' },
      { host: 'other.test' },
      { 'sec-fetch-site': 'cross-site' },
      { 'content-type': 'text/plain' },
    ]) {
      const { status } = await post(ON_OLD_HOST ? '/api/session.list' : '/api/session/list', headers, {})
      assert.ok([403, 415].includes(status))
      for (const path of paths) assert.equal((await post(path, headers)).status, status, path)
    }
  })

  test('on a trusted host gets the views, but not what the host keeps for its own machine', {
    skip: !ON_OLD_HOST && '0.2 admits by login alone',
  }, async () => {
    const headers = { host: TRUSTED, origin: `http://${TRUSTED}` }
    assert.equal((await post('/api/agentPreset.copy', headers)).status, 403)
    assert.match((await post('/tiller/status', headers)).text, /"features"/)
    for (const name of LOCAL) {
      assert.equal((await post(`/tiller-local/${name}`, headers)).status, 403)
      assert.match((await post(`/tiller/${name}`, headers)).text, /Tiller has no/)
    }
    assert.doesNotMatch(JSON.stringify(await dsh.rpc('agentPreset.list')), /"sol"/)
  })

  test('gets a refusal for a malformed payload, which traps nothing and stores nothing', async () => {
    const tree = await Tree.grow(dsh, ['Redis'])
    const logged = (await tree.session.events()).length
    const before = (await dsh.feature('core')).notes
    const action = { rename: { node: 1, title: 'Taken over' } }
    const good = { session: tree.session.id, lang: 'en', nodes: [1], action }
    const sessions = [7, [good.session], { length: 2 ** 31 }, { length: 9 }]
    const bad = [
      null,
      'text',
      [],
      ...sessions.map((session) => ({ ...good, session })),
      { ...good, lang: 'xx' },
    ]
    const answer = (name, payload, channel) =>
      dsh.tiller(name, payload, channel).catch((error) => ({ refused: error.message }))
    const refuses = async (...call) =>
      assert.match(
        (await answer(...call)).refused ?? '',
        /^(?!.*(core failed|Cannot |is not a function|HTTP 500))./,
        JSON.stringify(call),
      )

    for (const name of ENDPOINTS.filter((name) => /^(sol|brainstorm)/.test(name))) {
      for (const payload of bad) await refuses(name, payload)
    }
    for (const action of [
      null,
      'heard',
      { settle: {} },
      { rename: { node: -1, title: 'x' } },
      { send: { node: 1 } },
    ]) {
      await refuses('brainstorm/act', { ...good, action })
    }
    await refuses('brainstorm/act', { ...good, session: null })
    await refuses('status', { lang: 'xx' })
    for (const payload of bad.slice(0, 3)) {
      await refuses('status', payload)
      for (const name of LOCAL) await refuses(name, payload, '/tiller-local')
    }
    await refuses('constructor', good)
    assert.equal((await tree.session.events()).length, logged)
    assert.deepEqual((await dsh.feature('core')).notes, before)
    assert.doesNotMatch(JSON.stringify(await dsh.rpc('agentPreset.list')), /"sol"/)
  })

  test('cannot start a turn in a session that the host would not let it prompt', async () => {
    const parent = await open()
    const held = latch()
    const subtask = script(dsh, [() => held], 'Wait')
    const turn = await parent.send(script(dsh, [delegate(subtask)], CHANGE))
    await until('the subagent', () => dsh.mock.sent(subtask).length > 0)
    const { sessionId: child } = (await dsh.sessions()).find(({ origin }) => origin === 'subagent')
    const listed = (await dsh.sessions()).length
    const refusesAll = async () => {
      for (const id of [child, 'session-none', '../../settings.yaml']) {
        const content = [{ type: 'text', text: 'Hello' }]
        await assert.rejects(dsh.rpc('session.prompt', { sessionId: id, mode: 'queue', content }))
        for (const action of [{ start: { topic: 'x' } }, { send: { node: 0, text: 'Hello' } }]) {
          assert.ok((await new Tree(dsh.session(id)).ask('act', { action })).refused, id)
        }
      }
    }
    await refusesAll()
    held.release('Done.')
    await turn.ended()
    await refusesAll()
    assert.equal((await dsh.sessions()).length, listed)
  })
})

describe('a log', () => {
  const rename = (title, v = 1) => ({ v, changes: [{ rename: { node: 1, title } }] })
  const grant = (session, v = 1) => ({ v, session: session.id, grant: { kind: 'tool', name: 'repeat_text' } })
  const mode = (mode, v = 1) => ({ v, kind: 'mode', mode })
  const RUBBISH = ['', 'null', '[]', '{}', '{"v":1}', '{"v":"1"}', '\ud83d', '"\\ud83d"', '['.repeat(100_000)]
  const kept = {}

  /** Every way in which a record that would take effect can fail to count. */
  const damaged = (name, record) => [
    ...[...RUBBISH, JSON.stringify(record).slice(0, -3)].flatMap((args) => recordEvents(name, args)),
    ...[0, 99].flatMap((v) => recordEvents(name, { ...record, v })),
    ...recordEvents(name, record, 'error'),
    recordEvents(name, record)[0],
  ]

  async function isUnharmed({ session }) {
    assert.deepEqual(await titles(new Tree(session)), ['Brainstorm', 'Redis'])
    assert.equal((await lines(session)).Profile, 'review')
    const turn = play(session, [call('repeat_text', { text: 'x', times: 1 }), write('a.mjs')])
    await session.answer('Deny')
    await turn
    assert.equal(session.file('a.mjs'), undefined)
  }

  test('with damaged and later records of every kind reads as if they were not there', async () => {
    const tree = await Tree.grow(dsh, ['Redis'])
    const { session } = tree
    await session.command('/sol review')
    const join = { join: { session: session.id, root: 'session-none', role: 'branch', model: null } }
    const events = [
      ...damaged('brainstorm-record', rename('Damaged')),
      ...damaged('brainstorm-record', { v: 1, changes: [join] }),
      ...recordEvents('brainstorm-record', { v: 1, changes: [{ teleport: {} }] }),
      ...damaged('sol-record', mode('coding')),
      ...damaged('sol-record', { v: 1, kind: 'reset' }),
      ...recordEvents('sol-record', mode('warp')),
      ...recordEvents('sol-record', { v: 1, kind: 'children', tokens: -1 }),
      ...damaged('tiller-allow', grant(session)),
      ...recordEvents('tiller-allow', { ...grant(session), grant: { kind: 'everything' } }),
      ...damaged('tiller-repair', { v: 1, kind: 'answer' }),
    ]
    await inside(dsh, 'append', { session: session.id, events })
    await isUnharmed(tree)
    kept.damaged = tree
  })

  test('of 100,000 events is folded whole, and both logs are read alike after a restart', async () => {
    const session = await open()
    await play(session, [write('a.mjs'), runCheck])
    const tree = await Tree.grow(dsh, ['Redis'], session)
    const nested = {
      rootCallId: 'a',
      parentCallId: 'a',
      subCallId: 'a:%n',
      name: 'read',
      arguments: { file_path: '%n.mjs' },
    }
    const events = [
      ...recordEvents('brainstorm-record', rename('Title %n')),
      ...recordEvents('sol-record', mode('frontend')),
      ...recordEvents('tiller-repair', { v: 1, kind: 'answer' }),
      ...recordEvents('permission', ''),
      [`${DISPATCH}-start`, nested],
      [DISPATCH, { ...nested, isError: false, content: [{ type: 'text', text: 'A line' }] }],
    ]
    await inside(dsh, 'append', { session: session.id, events: recordEvents('tiller-allow', grant(session)) })
    await dsh.restart('SIGKILL')
    assert.ok((await inside(dsh, 'pad', { session: session.id, events, times: 10_000 })) > 100_000)

    await isUnharmed(kept.damaged)
    assert.deepEqual(await titles(tree), ['Brainstorm', 'Title 9999'])
    assert.equal((await view(session)).mode, 'frontend')
    await session.command('/plan')
    const trigger = script(dsh, [call('repeat_text', { text: 'granted', times: 1 }), write('b.mjs')])
    await tree.act({ send: { node: 0, text: trigger } })
    await until('the turn', () => dsh.mock.sent(trigger).length >= 3)
    assert.deepEqual([dsh.mock.toolResults(trigger)[0], session.file('b.mjs')], ['granted', undefined])
  })
})
