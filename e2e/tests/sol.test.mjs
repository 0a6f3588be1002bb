import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, test } from 'node:test'
import { parse } from 'yaml'
import { useDsh } from '../support/dsh.mjs'
import { trappable } from '../support/faults.mjs'
import { mockSettings, ON_OLD_HOST, ROOT } from '../support/home.mjs'
import { bash, call, latch, textOf } from '../support/mock.mjs'
import { delegate, lines, mend, PROJECT, read, runTests, SOL, verdict, view, write } from '../support/sol.mjs'
import { RUNNER_ENV, Story } from '../support/story.mjs'
import { afterSubagents } from '../support/subagents.mjs'
import { until } from '../support/until.mjs'

const OTHER_SOL = { insert: [{ id: 'other-sol', name: join(ROOT, 'e2e/fixtures/sol-command.mjs') }] }

const dsh = useDsh({
  model: SOL,
  patch: [{ insert: [{ id: 'browser', name: join(ROOT, 'e2e/fixtures/browser-tool.mjs') }] }],
  env: { ...RUNNER_ENV, ...trappable('solstate_apply') },
  prepare: (dsh) => dsh.home.install(undefined, 'headless'),
  settings(mock) {
    const { mock: provider } = mockSettings(mock)['llm-pi-ai'].providers
    const thinker = {
      id: `${SOL}-thinking`,
      contextWindow: 50_000,
      reasoningEfforts: { low: 'low', medium: 'medium', high: 'high' },
    }
    const retryPolicy = { mode: 'normal', backoff: { initialDelayMs: 1, maxDelayMs: 2 } }
    const providers = {
      mock: { ...provider, retryPolicy, models: [...provider.models, thinker] },
      'opencode-mock': provider,
    }
    return { 'llm-pi-ai': { providers } }
  },
})

const open = (options) => dsh.newSession({ files: PROJECT, model: SOL, ...options })
const on = (trigger, steps) => dsh.mock.on(trigger, steps)
const sent = (trigger) => dsh.mock.sent(trigger)
const changed = async (session) => (await view(session)).changed.map(({ path }) => path)
const spending = (step, fresh, cached = 0) => ({
  ...step,
  usage: {
    prompt_tokens: fresh + cached,
    completion_tokens: 1,
    prompt_tokens_details: { cached_tokens: cached },
  },
})

test('turned on after the fact, Sol does not trust a pass that a child worked after', async (t) => {
  t.after(() => dsh.configure('tiller-sol'))
  const session = await dsh.newSession({ files: PROJECT, model: 'mock-b' })
  const subtask = dsh.mock.on('Add the extra module', [write('extra.mjs'), 'Added.'])
  const steps = [read('sum.mjs'), mend, runTests, delegate(subtask), afterSubagents(dsh)]
  await session.prompt(dsh.mock.on('Fix the sum, then add a module', steps))
  assert.ok(session.file('extra.mjs'))
  await dsh.configure('tiller-sol', { modelPatterns: ['*'] })
  assert.equal(await verdict(session), 'INCOMPLETE')
  await session.selectModel(SOL)
})

describe('a task', () => {
  test('goes through its phases to PASS, and every request extends the one before', async () => {
    const session = await open()
    const task = on('Fix the bug in sum.mjs', [
      read('sum.mjs'),
      mend,
      runTests,
      bash("sed -i 's/a + b/a % b/' sum.mjs"),
      'Fixed.',
      bash("sed -i 's/a % b/a + b/' sum.mjs"),
      'Fixed now.',
    ])
    assert.equal((await session.prompt(task)).reason.kind, 'completed')
    assert.doesNotMatch(sent(task).at(-1).text, /Phase:|Profile:/)
    assert.match(sent(task)[5].text, /not verified yet: the evidence is FAIL/)
    const { text } = await session.command('/sol verify')
    assert.match(text, /^PASS\n.*- sum\.mjs \(\+1 -1\)\n.*node --test.*passed, fresh/s)
    const { phase, track } = await view(session)
    assert.deepEqual([phase, track.filter(({ visited }) => !visited)], ['complete', []])

    const more = on('Also add a helper', [write('helper.mjs'), runTests, 'Added.'])
    await session.prompt(more)
    await session.command('/sol review')
    const last = on('Look it over', ['Fine.'])
    await session.prompt(last)
    const bodies = [task, more, last].flatMap(sent).map(({ body }) => body)
    assert.equal(bodies.length, 11)
    bodies.reduce((before, body) => {
      assert.ok(JSON.stringify(body.messages).startsWith(JSON.stringify(before.messages).slice(0, -1)))
      assert.equal(JSON.stringify(body.tools), JSON.stringify(before.tools))
      return body
    })
  })

  test('that claims success unchecked is sent back once and stays INCOMPLETE; prose is let be', async () => {
    const session = await open()
    const task = on('Add a.mjs', [write('a.mjs'), bash('cat sum.mjs'), 'Tests pass.'])
    await session.prompt(task)
    assert.equal(sent(task).length, 4)
    assert.match((await session.command('/sol verify')).text, /^INCOMPLETE\n.*Next: Run the project's tests/s)
    assert.equal((await lines(session, 'workflow'))['Fix rounds'], '1 / 2')

    const prose = on('Write a README', [write('README.md', '# Sum\n'), 'Written.'])
    await (await open()).prompt(prose)
    assert.equal(sent(prose).length, 2)
  })

  test('in Code Mode knows of a browser tool, and goes stale through a change', async () => {
    const session = await open({ preset: 'code' })
    const program = (code) => call('run_code', { code, description: 'Run' })
    const check = program(
      `await tools.bash({ command: 'sed -i s/-/+/ sum.mjs && node --test', description: 'Test' })`,
    )
    await session.prompt(on('Fix sum in a program', [check]))
    assert.equal(await verdict(session), 'PASS')
    await session.command('/sol mode frontend')
    assert.match((await session.command('/sol verify')).text, /Browser check: none ran/)
    const restyle = program(`await tools.write({ file_path: 'a.css', content: '' })`)
    await session.prompt(on('Also add a.css', [restyle, check]))
    assert.match((await session.command('/sol verify')).text, /^INCOMPLETE.*Next: Check the changed page/s)
    await session.command('/sol mode auto')
    await session.prompt(
      on('Also add b.mjs', [program(`await tools.write({ file_path: 'b.mjs', content: '' })`)]),
    )
    assert.deepEqual(await changed(session), ['a.css', 'b.mjs', 'sum.mjs'])
    assert.equal(await verdict(session), 'INCOMPLETE')
  })
})

describe('policy', () => {
  test('/sol review refuses write and edit, also to a child, and lets reads run', async () => {
    const session = await open()
    await session.command('/sol review')
    const child = on('Write c.mjs for me', [write('c.mjs')])
    const task = on('Fix it under review', [
      read('sum.mjs'),
      mend,
      write('a.mjs'),
      bash('ls'),
      delegate(child),
      afterSubagents(dsh),
    ])
    await session.prompt(task)
    const [, edited, written, listed] = dsh.mock.toolResults(task)
    for (const refusal of [edited, written]) assert.match(refusal, /read-only.*\/sol mode coding/)
    assert.match(listed, /sum\.test\.mjs/)
    assert.match(dsh.mock.toolResults(child)[0], /read-only/)
    assert.deepEqual(
      ['sum.mjs', 'a.mjs', 'c.mjs'].map((path) => session.file(path)),
      [PROJECT['sum.mjs'], undefined, undefined],
    )
    assert.equal((await lines(session)).Profile, 'review')
    assert.equal(await verdict(session), 'UNCHANGED')
  })

  test('follows the model really selected, and another route gets nothing', async () => {
    const session = await open({ model: 'mock-a' })
    assert.equal((await view(session)).active, false)
    const signal = await session.projection('tillerSol')
    const elsewhere = on('Write on another model', [write('a.mjs')])
    await session.prompt(elsewhere)
    assert.equal(sent(elsewhere).length, 2)
    assert.doesNotMatch(sent(elsewhere)[1].text, /\bSol\b/)
    assert.deepEqual(await session.projection('tillerSol'), signal)

    await session.selectModel(SOL)
    assert.equal((await view(session)).active, true)
    assert.equal((await lines(session))['Input tokens'], '0')
    await session.prompt(on('Explain it, and change nothing', [write('b.mjs')]))
    assert.notDeepEqual(await session.projection('tillerSol'), signal)

    await session.selectModel('mock-b')
    assert.match((await lines(session)).Sol, /^inactive/)
    await session.prompt(on('Write on a third', [write('c.mjs')]))
    assert.deepEqual(
      ['a.mjs', 'b.mjs', 'c.mjs'].map((path) => session.file(path) !== undefined),
      [true, false, true],
    )
  })

  test('a guess lets tests run and costs one click; "change nothing" denies without asking', async () => {
    const session = await open()
    const turn = await session.send(
      on('Why does the sum test fail?', [read('sum.mjs'), runTests, mend, write('a.mjs'), runTests]),
    )
    await session.question()
    assert.equal(sent('Why does the sum test fail?').length, 3)
    assert.equal((await lines(session)).Profile, 'diagnose')
    await session.answer('Allow changes')
    await turn.ended()
    assert.deepEqual([(await lines(session)).Profile, await verdict(session)], ['modify', 'PASS'])

    const banned = await open()
    await banned.prompt(on('Find the bug, but do not change anything', [write('a.mjs')]))
    assert.equal(banned.file('a.mjs'), undefined)
    const nod = await banned.send(on('makes sense', [write('a.mjs')]))
    await banned.question()
    await banned.answer('Keep read-only')
    await nod.ended()
    assert.equal(banned.file('a.mjs'), undefined)
    await banned.prompt(on('yes, go ahead', [write('a.mjs')]))
    assert.ok(banned.file('a.mjs'))
  })

  test('a risky action waits for confirmation, and the word alone does not', async () => {
    const story = await Story.begin(dsh, PROJECT, { model: SOL })
    story.sh('git init -q --bare "$PWD.git" && git remote add origin "$PWD.git"')
    const push = bash('git push origin main')
    const turn = await story.start('Add release notes and publish', [write('NOTES.md'), push])
    await story.session.answer('Deny')
    await (await turn.ended()).expect('BLOCKED', { says: /NOTES\.md/ })
    assert.match(story.toolResults[1], /did not confirm/)
    assert.equal(story.sh('git ls-remote origin'), '')
    await story.session.command('/sol confirm')
    await story.ask('Publish it now', [push])
    assert.match(story.sh('git ls-remote origin'), /refs\/heads\/main/)
  })
})

describe('recovery', () => {
  const failing = (status, message) => () => ({ status, error: { message } })

  test('quota and auth stop at once, with the reason, and block even a PASS until a request works', async () => {
    const story = await new Story(await open()).ask('Fix the sum', [read('sum.mjs'), mend, runTests])
    for (const [status, message, reason] of [
      [429, 'insufficient_quota', /quota/],
      [401, 'bad key', /API key/],
    ]) {
      await (await story.ask('Fix it further', failing(status, message))).expect('BLOCKED')
      assert.equal(sent(story.trigger).length, 1)
      assert.match((await lines(story.session)).Blocked, reason)
      await (await story.ask('continue')).expect('PASS')
    }
  })

  test("an identical failure is retried once, and a server error keeps the host's retries", async () => {
    for (const [name, reply, model, requests] of [
      ['empty', () => ({}), SOL, 2],
      ['empty elsewhere', () => ({}), 'mock-a', 6],
      ['overloaded', failing(503, 'overloaded'), SOL, 6],
    ]) {
      const task = on(`Fix it, ${name}`, reply)
      await (await open({ model })).prompt(task)
      assert.equal(sent(task).length, requests, name)
    }
  })
})

describe('loops', () => {
  test('a child that only relabels its call is warned, then stopped, and its parent is told', async () => {
    const child = on('Keep listing', ({ step }) => bash('ls', { description: `Look ${step}` }))
    const task = on('Fix it with a helper', [delegate(child), afterSubagents(dsh, 'It looped.')])
    assert.equal((await (await open()).prompt(task)).reason.kind, 'completed')
    assert.equal(sent(child).length, 8)
    assert.match(sent(child)[4].text, /\[Sol: loop\]/)
    const isTold = ({ text }) => /was stopped before it finished.*repeated 8 times/.test(text)
    await until('the parent to be told', () => dsh.mock.requests.some(isTold))
  })

  test('polling goes on, a cycle ends the turn with the reason, and a message unblocks it', async () => {
    const session = await open()
    const poll = () => {
      session.writeFile('log.txt', `${session.file('log.txt') ?? ''}line\n`)
      return read('log.txt')
    }
    const cycle = [read('sum.mjs'), write('a.mjs'), runTests]
    const task = on('Fix it round and round', ({ step }) => (step < 10 ? poll() : cycle[(step - 10) % 3]))
    const { reason } = await session.prompt(task)
    assert.match(reason.error.message, /same 3 calls were repeated 8 times/)
    assert.ok(sent(task).length <= 10 + 3 * 10)
    assert.equal((await lines(session)).Phase, 'blocked')
    await session.prompt(on('Try adding b.mjs instead', [write('b.mjs')]))
    assert.ok(session.file('b.mjs'))
  })
})

describe('settings', () => {
  afterEach(() => dsh.configure('tiller-sol'))

  test('cached input trips no cap, and a soft limit shows in the transcript and the view', async () => {
    await dsh.configure('tiller-sol', { maxInputTokens: 10_000, maxWorkflowSteps: 3 })
    const session = await open()
    const task = on(
      'Fix it from the cache',
      [1, 2, 3, 4]
        .map((n) => call('glob', { pattern: `${n}` }))
        .concat({ text: 'Done.' })
        .map((step) => spending(step, 100, 50_000)),
    )
    assert.equal((await session.prompt(task)).reason.kind, 'completed')
    const budget = await lines(session, 'budget')
    assert.deepEqual([budget['Input tokens'], budget['Cached tokens']], ['500 / 10000', '250000'])
    const summaries = (await session.events()).flatMap(
      ({ type, data }) => (type === 'user/message' && data.source.summary) || [],
    )
    assert.deepEqual(summaries, ['Budget limit reached: Steps 3 / 3 (maxWorkflowSteps).'])
    assert.equal((await view(session)).warnings.length, 1)
  })

  test('a hard cap counts children, keeps what the person writes, and resumes when raised', async () => {
    const cap = (maxInputTokens) =>
      dsh.configure('tiller-sol', { maxInputTokens, hardBudgetEnforcement: true })
    await cap(1000)
    const session = await open()
    const child = on('Spend a little', [spending(write('c.mjs'), 500)])
    const waiting = afterSubagents(dsh, spending(read('sum.mjs'), 0))
    const task = on('Fix it within the cap', [spending(delegate(child), 600), waiting])
    assert.match(
      (await session.prompt(task)).reason.error.message,
      /1100 \/ 1000 \(maxInputTokens\).*Raise it/,
    )
    const meanwhile = on('Then add d.mjs', [write('d.mjs')])
    await session.prompt(meanwhile)
    assert.deepEqual(
      [child, meanwhile].map((it) => sent(it).length),
      [1, 0],
    )
    assert.equal(session.file('c.mjs'), undefined)
    await cap(100_000)
    await until('the work to resume', () => session.file('d.mjs'))
  })

  test("overrides set effort and the cap, step down, keep the person's own, and are taken back", async () => {
    await dsh.configure('tiller-sol', { applyReasoningOverrides: true, maxOutputTokens: 777 })
    const model = `${SOL}-thinking`
    const session = await open({ model })
    const asked = async (line) => {
      assert.equal((await session.command(line)).kind, 'success')
      await session.prompt(on(`Hello after ${line}`, ['Hi.']))
      const { body } = dsh.mock.requests.findLast(({ trigger }) => trigger === `Hello after ${line}`)
      return [body.reasoning_effort, (body.max_tokens ?? body.max_completion_tokens) === 777]
    }
    assert.equal((await session.command('/sol mode max')).kind, 'error')
    assert.deepEqual(await asked('/sol mode max --confirm'), ['high', true])
    assert.deepEqual(await asked('/sol mode balanced'), ['medium', true])
    assert.deepEqual(await asked('/sol mode auto'), [undefined, true])
    await dsh.rpc('session.selectModel', {
      sessionId: session.id,
      provider: 'mock',
      model,
      reasoningEffort: 'low',
    })
    assert.deepEqual(await asked('/sol mode coding'), ['low', true])
    const capabilities = await lines(session, 'capabilities')
    assert.deepEqual(
      [capabilities['Reasoning efforts'], capabilities['Context window']],
      ['low, medium, high', '50000'],
    )
    await session.selectModel('mock-a')
    assert.deepEqual(await asked('/sol off'), [undefined, false])
  })

  test('/sol reset clears the saved settings and says what they were', async () => {
    await dsh.configure('tiller-sol', { maxFixRounds: 7 })
    const session = await open()
    assert.match((await session.command('/sol reset --confirm')).text, /maxFixRounds: 7/)
    assert.equal((await lines(session, 'budget'))['Fix rounds'], '0 / 2')
  })
})

describe('refusals', () => {
  const ESCALATION = { sandbox_permissions: 'danger-full-access', justification: 'It is needed.' }

  async function rejectApproval(session) {
    const mine = ({ type, sessionId }) => type === 'approval/requested' && sessionId === session.id
    const { rpcId, approvalId } = await until('an approval', () => dsh.asked.find(mine))
    await dsh.respond(rpcId, { sessionId: session.id, approvalId, outcome: 'rejected' })
  }

  test('a rejected approval blocks, unless the work then gets done another way', async () => {
    const escalated = bash('node --test', ESCALATION)
    const edit = call('edit', { ...mend.calls[0].args, ...ESCALATION })
    for (const [steps, expected, says] of [
      [[mend, escalated], 'BLOCKED', /`node --test` was refused/],
      [[edit], 'BLOCKED', /Changed files: none.*`sum\.mjs` was refused/s],
      [[mend, escalated, runTests], 'PASS', /passed, fresh/],
    ]) {
      const story = new Story(await open())
      const turn = await story.start('Fix the sum', [read('sum.mjs'), ...steps])
      await rejectApproval(story.session)
      await (await turn.ended()).expect(expected, { says })
    }
  })

  test("the sandbox's denial blocks a command or an edit, until the person lifts it", async () => {
    const story = new Story(await open())
    await story.session.command('/permission read-only')
    await story.ask('Fix the sum', [bash('sed -i s/-/+/ sum.mjs')])
    await story.expect('BLOCKED', { says: /Changed files: none.*`sed .*` was refused/s })
    await story.ask('Fix the sum with an edit', [read('sum.mjs'), mend])
    await story.expect('BLOCKED', { says: /`sum\.mjs` was refused/ })
    await story.session.command('/permission workspace-write')
    await (await story.ask('Try again', [mend, runTests])).expect('PASS')
  })

  test('a failing test that prints the words of a refusal is a failure', async () => {
    const words = 'Error: the user rejected tool "bash"; insufficient_quota'
    const files = { ...PROJECT, 'sum.test.mjs': `${PROJECT['sum.test.mjs']}console.log('${words}')\n` }
    await (await new Story(await open({ files })).ask('Fix the sum', [runTests])).expect('FAIL')
  })
})

describe('presets and other plugins', () => {
  test('the preset holds stock rows only, and turns Sol on for any model', async () => {
    assert.equal((await (await open()).command('/sol preset')).kind, 'success')
    const stored = (path) => parse(readFileSync(join(dsh.home.path, path), 'utf8'), { logLevel: 'error' })
    const rows = () => stored('profiles/web/cordis.patch.yml').flatMap(({ insert = [] }) => insert)
    const plugins = ON_OLD_HOST
      ? stored('.agent-presets/sol/agent.cordis.yml')
      : rows().find(({ config }) => config?.id === 'sol').config.plugins
    assert.ok(plugins.length > 0)
    assert.doesNotMatch(JSON.stringify(plugins), /tiller/i)
    const { presets } = await dsh.rpc('agentPreset.list')
    assert.match(presets.find(({ id }) => id === 'sol').description, /Sol workflow/)
    const again = await dsh.tiller('sol/preset', { lang: 'en' }, '/tiller-local')
    assert.deepEqual([again.installed, /already there/.test(again.message)], [true, true])

    const session = await open({ model: 'mock-a', preset: 'sol' })
    const task = on('Add a.mjs with the preset', [write('a.mjs')])
    await session.prompt(task)
    assert.match(textOf(sent(task)[0].body.messages[0]), /# Sol workflow/)
    assert.deepEqual([await verdict(session), (await lines(session))['Input tokens']], ['INCOMPLETE', '300'])
  })

  test('each overlay does what it says', async () => {
    const sol = await open()
    const other = await open({ model: 'mock-a' })
    const opencode = await open({ model: 'mock-a', provider: 'opencode-mock' })
    const active = async () =>
      (await Promise.all([sol, other, opencode].map(view))).map((it) => it.active).join()
    for (const [name, holds] of [
      ['all-models', async () => (await active()) === 'true,true,true'],
      ['opencode', async () => (await active()) === 'false,false,true'],
      ['strict-budgets', async () => (await lines(sol, 'budget')).Limits === 'stop the work'],
    ]) {
      const overlay = readFileSync(join(ROOT, `presets/overlays/${name}.patch.yml`), 'utf8')
      await dsh.applyPatch(parse(overlay), holds)
      const { features } = await dsh.tiller('status', { lang: 'en' })
      assert.deepEqual(
        features.flatMap(({ problems }) => problems),
        [],
      )
    }
    await dsh.applyPatch([], async () => (await lines(sol, 'budget')).Limits === 'warn only')
  })

  test('in the headless profile a guess is only advice, and a stop is printed', async () => {
    await open()
    const task = on('What does a.mjs export?', ({ step }) => (step === 0 ? write('a.mjs') : read('a.mjs')))
    const run = await dsh.home.cli('--profile', 'headless', task).catch((failure) => failure)
    assert.ok(existsSync(join(dsh.home.workspace, 'a.mjs')))
    assert.match(run.stderr, /Sol stopped this turn\. Loop/)
  })
})

describe('state', () => {
  const lasting = async (session) => {
    const { budgets, ...rest } = await view(session)
    return {
      ...rest,
      budgets: budgets.filter(({ id }) => ['steps', 'fixRounds', 'inputTokens'].includes(id)),
    }
  }

  test('is folded again after the core traps, and what the call that trapped it changed is not lost', async () => {
    const session = await open()
    await session.command('/sol mode coding')
    await session.prompt(on('Mend sum before the trap', [read('sum.mjs'), mend, runTests]))
    assert.equal(await verdict(session), 'PASS')
    const { reason } = await session.prompt(on('please continue', [bash('echo trap-now >> sum.mjs')]))
    assert.equal(reason.kind, 'completed')
    const { mode, changed, verdict: after } = await view(session)
    const sum = { path: 'sum.mjs', kind: 'modified', lines: { added: 2, removed: 1 }, author: 'model' }
    assert.deepEqual([mode, changed, after], ['coding', [sum], 'FAIL'])
  })

  test("survives a fork, compaction and kill -9, children's work included; DSH boots beside another /sol", async () => {
    const session = await open()
    await session.command('/sol mode coding')
    const held = latch()
    const child = on('Add c.mjs in the background', [() => held.then(() => write('c.mjs'))])
    const long = `Done. ${'Much was considered. '.repeat(200)}`
    const task = on('Mend sum, then delegate', [
      read('sum.mjs'),
      mend,
      runTests,
      delegate(child, { run_in_background: true }),
      long,
    ])
    await session.prompt(task)
    assert.equal(await verdict(session), 'PASS')
    held.release()
    const ended = async () => (await session.events()).filter(({ type }) => type === 'turn/end').length === 2
    await until("the turn that the child's end starts", ended)
    const before = await lasting(session)
    assert.deepEqual(
      [before.verdict, await changed(session), before.mode],
      ['PASS', ['c.mjs', 'sum.mjs'], 'coding'],
    )

    assert.deepEqual(await lasting(await session.fork()), before)
    await session.command('/compact')
    assert.ok((await session.events()).some(({ type }) => type === 'compaction/summary'))
    await session.command('/sol mode frontend')
    const compacted = await lasting(session)
    assert.deepEqual(
      [compacted.verdict, compacted.changed, compacted.checks],
      [before.verdict, before.changed, before.checks],
    )

    await dsh.stop('SIGKILL')
    dsh.home.writePatch([OTHER_SOL])
    await dsh.start()
    assert.deepEqual(await lasting(session), compacted)
    assert.equal((await session.command('/sol')).text, 'Another Sol')
    assert.match((await session.command('/tiller')).text, /Another plugin owns \/sol/)
  })
})
