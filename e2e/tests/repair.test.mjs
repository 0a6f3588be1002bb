// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { openSettings, screenshot, unfold, useBrowser } from '../support/browser.mjs'
import { Dsh } from '../support/dsh.mjs'
import { Endings, endingSettings } from '../support/endings.mjs'
import { BUNDLE, ON_OLD_HOST, ROOT } from '../support/home.mjs'
import { until } from '../support/until.mjs'
import { completionsDelta, DEEPSEEK_SPEAKS, encodeReply, PROTOCOLS } from '../support/wire.mjs'

const [COMPLETIONS, DEEPSEEK] = PROTOCOLS
const RECORDED = readFileSync(join(ROOT, 'crates/repair/tests/cases/streams.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map(JSON.parse)
/** Where the DeepSeek adapter speaks Messages, its own cases go to chat completions, and it is sent Anthropic's. */
const CASES = ON_OLD_HOST
  ? RECORDED
  : RECORDED.flatMap((each) => {
      if (each.api === DEEPSEEK) return { ...each, api: COMPLETIONS }
      return each.api === DEEPSEEK_SPEAKS
        ? [each, { ...each, api: DEEPSEEK, name: `deepseek as ${each.name}` }]
        : each
    })
/** The protocols on which only the words can show that a text was cut. */
const UNMARKED = ON_OLD_HOST ? [COMPLETIONS, DEEPSEEK] : [COMPLETIONS]
/** The first request and the host's five retries. */
const CAP = 6

const fixture = (name) => ({ id: name, name: join(ROOT, `e2e/fixtures/${name}.mjs`) })
const PROBE = { insert: [fixture('probe-ping'), fixture('stream-tap')] }
/** 0.2 no longer ships the checker. */
const GRAMMAR = { insert: ON_OLD_HOST ? [fixture('grammar')] : [] }

const dsh = new Dsh()
const browser = useBrowser()
let endings
after(() => dsh.tearDown())
before(async () => {
  await dsh.setUp({ settings: endingSettings, patch: [PROBE] })
  endings = new Endings(dsh)
  // Loaded last, the checker is outermost and sees what Tiller emits.
  if (ON_OLD_HOST)
    await dsh.applyPatch([PROBE, GRAMMAR], () => dsh.output.includes('grammar checker mounted'))
})

const write = (file_path, content) => ({ name: 'write', arguments: JSON.stringify({ file_path, content }) })
const CUT_WRITE = { name: 'write', arguments: ['{"file_path":"a.txt","content":"one\\', 'ntw'] }
const whole = (protocol, text = 'Whole.') => encodeReply(protocol, [{ text }])
const unterminated = (protocol, ...parts) => encodeReply(protocol, parts, 'unterminated')
const onEachProtocol = (run) => Promise.all(PROTOCOLS.map(run))
const notes = async () => (await dsh.feature('repair')).notes.join('\n')

async function runCase({ name, api, sse, ending, fault, correct_outcome: right }) {
  const second = right.tools.length > 0 ? encodeReply(api, right.tools) : whole(api, right.final_text)
  const turn = await endings.start(api, fault === 'once' ? [{ sse, ending }, second] : [{ sse, ending }])
  if (right.action === 'abort') {
    await until('the partial text', () => dsh.output.includes(`${turn.session.id} was sent Tea in`))
    await dsh.rpc('session.cancel', { sessionId: turn.session.id })
  }
  const { reason, requests, text, calls, replies } = await turn.outcome()
  assert.deepEqual(calls, right.tools, name)
  assert.doesNotMatch(JSON.stringify(reason), /invariant/, name)
  if (right.action === 'reject') return assert.ok(reason.kind === 'error' ? !text : text === 'Whole.', name)
  assert.equal(reason.kind, right.action === 'abort' ? 'aborted' : 'completed', name)
  assert.equal(requests.length, right.requests, name)
  if (right.action === 'abort') assert.equal(replies[0].interrupted, true, name)
  if (right.final_text) assert.equal(text, right.final_text, name)
}

async function runCases(cases) {
  const queue = cases.values()
  const wrong = []
  const work = async () => {
    for (const next of queue) await runCase(next).catch((error) => wrong.push(`${next.name}: ${error.stack}`))
  }
  await Promise.all(Array.from({ length: 8 }, work))
  return wrong
}

test('every recorded ending comes out right, with no cut call run', async () => {
  const idles = ({ name }) => name.endsWith('idle-timeout')
  const setRoutes = async (more) => {
    const settings = endingSettings(dsh.mock, more)
    for (const row of ['llm-pi-ai', 'llm-deepseek']) await dsh.configure(row, settings[row])
  }
  const wrong = await runCases(CASES.filter((each) => !idles(each)))
  // A short idle limit would also catch healthy replies while the machine is busy with the others.
  await setRoutes({ streamIdleTimeoutMs: 8000 })
  wrong.push(...(await runCases(CASES.filter(idles))))
  await setRoutes()
  assert.equal(CASES.length, ON_OLD_HOST ? 87 : 107)
  assert.deepEqual(wrong, [])
})

describe('reported faults', { concurrency: true }, () => {
  test('a whole answer completes in one request, with usage unknown and nothing said to the model', async () => {
    const first = await endings.run(COMPLETIONS, [unterminated(COMPLETIONS, { text: 'The sum is 12.' })])
    assert.deepEqual(
      [first.reason.kind, first.requests.length, first.text],
      ['completed', 1, 'The sum is 12.'],
    )
    assert.equal(first.replies[0].usage, undefined)
    assert.match(first.notices.join(), /^Repaired: the reply below had no end marker/)

    const next = await endings.run(COMPLETIONS, [whole(COMPLETIONS)], { session: first.session })
    const [[before], [after]] = [first.requests, next.requests]
    assert.deepEqual(after.messages.slice(0, before.messages.length), before.messages)
    assert.doesNotMatch(JSON.stringify(after), /end marker|tiller-repair/)
    assert.deepEqual(next.notices, [])
  })

  test('whole calls run once each, under one notice for the turn', async () => {
    const read = (id) => unterminated(DEEPSEEK, { id, name: 'read', arguments: '{"file_path":"a.txt"}' })
    const options = { files: { 'a.txt': 'plum' }, later: [read('call_2')] }
    const { calls, laterRequests, notices } = await endings.run(DEEPSEEK, [read('call_1')], options)
    assert.equal(calls.length, 2)
    assert.match(JSON.stringify(laterRequests[0].messages.at(-1)), /plum/)
    assert.deepEqual(notices, ["Repaired: this turn's tool calls came whole, but with no end marker."])
  })

  for (const [name, protocol, parts, message] of [
    ['reasoning alone', COMPLETIONS, [{ reasoning: 'First I should comp' }], /before any answer/],
    ['a cut call', COMPLETIONS, [CUT_WRITE], /inside a tool call/],
    [
      'an open fence',
      DEEPSEEK,
      [{ text: ['1. Run:\r\n   ~~', '~~sh\r\n   make\r\n   ~~~'] }],
      /inside a code block/,
    ],
    ['an empty reply', COMPLETIONS, [], /^Stream ended without finish_reason$/],
    ['an empty DeepSeek reply', DEEPSEEK, [], /before any answer/],
  ]) {
    test(`${name} is retried up to the cap, then fails visibly`, async () => {
      const turn = await endings.run(protocol, [unterminated(protocol, ...parts)], {
        files: { 'a.txt': 'kept' },
      })
      assert.deepEqual([turn.requests.length, turn.replies, turn.calls], [CAP, [], []])
      assert.match(turn.reason.error.message, message)
      assert.equal(turn.session.file('a.txt'), 'kept')
    })
  }

  test('a reset stays a transport error', async () => {
    const reset = { sse: unterminated(COMPLETIONS, { text: 'Step 1 of' }), ending: 'reset' }
    const { retries, text } = await endings.run(COMPLETIONS, [reset, whole(COMPLETIONS)])
    assert.deepEqual([retries, text], [[{ code: 'TRANSPORT', message: 'terminated' }], 'Whole.'])
  })

  test('words that dangle are accepted when the retry ends on them too', async () => {
    for (const protocol of UNMARKED) {
      const { requests, text } = await endings.run(protocol, [unterminated(protocol, { text: 'Step 1 of' })])
      assert.deepEqual([requests.length, text], [2, 'Step 1 of'])
    }
  })

  test('interleaved calls are judged apart', async () => {
    const piece = (index, raw, head) =>
      completionsDelta({
        tool_calls: [{ index, id: head && `call_${index}`, function: { name: head, arguments: raw } }],
      })
    const start = [
      piece(0, '{"file_path":"a.txt","content":"a\\', 'write'),
      piece(1, '{"file_path":"b.txt","content":"}\\u00', 'write'),
      piece(0, '"}'),
      piece(1, 'e9"}'),
    ].join('')
    for (const protocol of UNMARKED) {
      const { session, requests, calls } = await endings.run(protocol, [start, start + piece(0, '"}')])
      assert.deepEqual([requests.length, calls.length], [2, 2])
      assert.deepEqual([session.file('a.txt'), session.file('b.txt')], ['a"}', '}é'])
    }
  })

  test('on any route a cut call never runs, and a sloppy one does as on stock', async () => {
    const sloppy = { name: 'write', arguments: '{"file_path":"b.txt","content":"raw\nnewline"}' }
    await onEachProtocol(async (protocol) => {
      const attempts = [
        encodeReply(protocol, [write('c.txt', 'c'), CUT_WRITE]),
        encodeReply(protocol, [sloppy]),
      ]
      const { session, requests, calls } = await endings.run(protocol, attempts, { model: 'mock-a' })
      // 0.1's DeepSeek adapter hands the tool raw arguments, which it rejects. 0.2's fails the turn.
      const ran = protocol === DEEPSEEK && !ON_OLD_HOST ? 0 : 1
      assert.deepEqual([requests.length, calls.length], [2, ran], protocol)
      const files = ['a.txt', 'b.txt', 'c.txt'].map((path) => session.file(path))
      assert.deepEqual(
        files,
        [undefined, protocol === DEEPSEEK ? undefined : 'raw\nnewline', undefined],
        protocol,
      )
    })
  })
})

test('a compaction summary is never repaired', async () => {
  const { session } = await endings.run(COMPLETIONS, [whole(COMPLETIONS, 'A long answer. '.repeat(400))])
  const turn = await endings.run(
    COMPLETIONS,
    [whole(COMPLETIONS), unterminated(COMPLETIONS, { text: 'Summary.' })],
    { session },
  )
  const result = await session.command('/compact')
  assert.equal(turn.requests.length, 2)
  assert.equal(result.kind, 'error')
  assert.match(JSON.stringify(await session.events()), /Stream ended without finish_reason/)
})

test('/tiller counts repairs and refusals, titles aside', async () => {
  const session = await dsh.newSession({ provider: COMPLETIONS, model: 'gpt-5.6-luna' })
  const counts = async () =>
    (await session.command('/tiller')).text
      .match(/(\d+) repaired, (\d+) refused/)
      .slice(1)
      .map(Number)
  const [repaired, refused] = await counts()
  const [blank, answer] = [' ', 'Hello.'].map((text) => unterminated(COMPLETIONS, { text }))
  await endings.run(COMPLETIONS, [blank, blank, answer], { session })
  await until('the repaired title', async () =>
    JSON.stringify(await session.projection('title')).includes('Endings'),
  )
  assert.deepEqual(await counts(), [repaired + 1, refused + 2])
})

test('another route fails as on stock, is advised once in each session, and is repaired as soon as Settings says so', async () => {
  const reply = [unterminated(DEEPSEEK, { text: 'The sum is 12.' })]
  const first = await endings.run(DEEPSEEK, reply, { model: 'mock-b' })
  const { session } = first
  const again = () => endings.run(DEEPSEEK, reply, { session })
  assert.deepEqual([first.requests.length, first.reason.error.code], [1, 'STREAM_CLOSED'])
  const [advice] = first.notices
  assert.deepEqual((await endings.run(DEEPSEEK, reply, { model: 'mock-b' })).notices, [advice])
  const recovered = [unterminated(COMPLETIONS, { text: 'Twelve.' }), whole(COMPLETIONS)]
  assert.deepEqual((await endings.run(COMPLETIONS, recovered, { model: 'mock-b' })).notices, [])
  const [, advised] = advice.match(/set modelPattern to (.+)$/)
  assert.deepEqual((await again()).notices, [])
  assert.ok((await notes()).includes(advised))

  const page = await browser.open(dsh, { session })
  const dialog = await unfold(await openSettings(page, 'Tiller'))
  const pattern = dialog.locator('[data-setting=modelPattern]').getByRole('textbox')
  const saved = (values) =>
    until('the save', () => isDeepStrictEqual(dsh.home.settings['tiller-repair'], values))
  await pattern.fill(advised)
  await pattern.press('Enter')
  await saved({ modelPattern: advised })
  await pattern.fill('mock-[b')
  await pattern.press('Enter')
  await dialog.getByRole('alert').filter({ hasText: 'position 6' }).waitFor()
  await screenshot(page, 'repair-settings')
  assert.equal((await again()).reason.kind, 'completed')
  assert.doesNotMatch(await notes(), /failed for a missing/)

  const providers = dialog.locator('[data-setting=providers]').getByRole('textbox')
  await providers.fill('opencode')
  await providers.blur()
  await saved({ modelPattern: advised, providers: ['opencode'] })
  assert.equal((await again()).reason.kind, 'error')
  assert.match(await notes(), /add deepseek-official to providers/)
  await page.keyboard.press('Escape')

  await dsh.configure('tiller-repair')
  await dsh.applyPatch(
    [PROBE, GRAMMAR, { id: 'tiller-repair', config: { modelPattern: '(?<=-)b$' } }],
    async () => (await dsh.feature('repair')).settings[0].text === '(?<=-)b$',
  )
  assert.equal((await again()).reason.kind, 'completed')

  const chat = page.locator('[data-chat-flow]')
  await chat.getByText('Repaired: the reply below').nth(1).waitFor()
  await chat.locator('.tiller-output', { hasText: advised }).waitFor()
  await screenshot(page, 'repair')
  assert.doesNotMatch(await chat.innerText(), /tiller-repair/)
  const branch = chat
    .locator('[data-turn-tail]')
    .last()
    .getByRole('button', { name: /branch/i })
  assert.equal(await branch.getAttribute('aria-disabled'), null)
})

test('beside a plugin that accepts anything, no cut call runs, whichever loaded first', async () => {
  const EAGER = { insert: [fixture('eager-repair')] }
  const noCutCallRuns = () =>
    onEachProtocol(async (protocol) => {
      for (const [model, cut] of [
        ['muse-spark', CUT_WRITE],
        ['mock-a', CUT_WRITE],
        ['mock-a', { name: 'write', arguments: '' }],
      ]) {
        const attempts = [encodeReply(protocol, [write('b.txt', 'b'), cut], 'cut'), whole(protocol)]
        const { calls, text, retries } = await endings.run(protocol, attempts, { model })
        assert.deepEqual([calls, text], [[], 'Whole.'], `${protocol} ${model}`)
        assert.match(retries[0].message, /inside a tool call/)
      }
    })
  await dsh.applyPatch([PROBE, EAGER], () => dsh.output.includes('eager repair mounted'))
  await until('the default pattern', async () =>
    (await dsh.feature('repair')).settings[0].text.includes('muse'),
  )
  await noCutCallRuns()

  await dsh.applyPatch(
    [PROBE, EAGER, { id: 'tiller-repair', disabled: true }],
    async () => (await dsh.feature('repair')).off,
  )
  const alone = await endings.run(COMPLETIONS, [unterminated(COMPLETIONS, CUT_WRITE)])
  // Without Tiller the cut call runs: on 0.1 with half its text, and on 0.2 with no arguments.
  assert.deepEqual(
    [alone.calls.length, alone.session.file('a.txt')],
    [1, ON_OLD_HOST ? 'one\ntw' : undefined],
  )

  await dsh.applyPatch(
    [PROBE, EAGER, { id: 'tiller-repair', disabled: false }],
    async () => !(await dsh.feature('repair')).off,
  )
  await noCutCallRuns()
  const protocol = UNMARKED.at(-1)
  const kept = await endings.run(protocol, [unterminated(protocol, { text: 'Whole.' })])
  const status = JSON.stringify(await dsh.feature('repair'))
  assert.deepEqual([kept.requests.length, kept.text, kept.notices.length], [1, 'Whole.', 1], status)
})

test('without a page, the notice goes to standard error', async () => {
  await dsh.stop()
  await dsh.home.install(BUNDLE, 'headless')
  const route = { provider: COMPLETIONS, model: 'muse-spark' }
  dsh.home.settings = { ...endingSettings(dsh.mock), 'agent-default-model': route }
  const task = dsh.mock.on('Add five and seven', [{ text: 'The sum is 12.', finish: null }])
  const { stdout, stderr } = await dsh.home.cli('--profile', 'headless', task)
  assert.deepEqual([stdout.trim(), dsh.mock.sent(task).length], ['The sum is 12.', 1])
  assert.match(stderr, /^tiller-repair: Repaired: /m)
})
