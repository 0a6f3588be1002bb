// Whatever Tiller tells the person is in Chat once, with no fold to open.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { chat, composer, resize, screenshot, seriousViolations, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { FAULTS, inside, recordEvents } from '../support/faults.mjs'
import { mockSettings, ON_OLD_HOST } from '../support/home.mjs'
import { bash, call, latch } from '../support/mock.mjs'
import { delegate, mend, PROJECT, read, runTests, SOL, write } from '../support/sol.mjs'
import { afterSubagents } from '../support/subagents.mjs'
import { ASKS, report, script, split, Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh({
  patch: [FAULTS],
  settings(mock) {
    const settings = mockSettings(mock)
    settings['llm-pi-ai'].providers.mock.retryPolicy = { mode: 'normal', maxRetries: 0 }
    return settings
  },
})
const browser = useBrowser()

const shot = (page, name) => screenshot(page, `chat-${name}${ON_OLD_HOST ? '-0.1' : ''}`)
const visible = (page, text) => chat(page).getByText(text).filter({ visible: true })
const folds = (page, open) =>
  page.locator(`:is([data-turn-process], [data-process-activity])[aria-expanded=${open}]:enabled:visible`)

const untilFolded = (page) => until('the turn to fold', async () => (await folds(page, true).count()) === 0)

async function unfold(page) {
  while (await folds(page, false).count()) await folds(page, false).first().click()
}

/** Each text is in sight once: as the turn left the page, after a reload, and with every fold open. */
async function assertSaidOnce(page, texts, picture) {
  const check = async (when) => {
    for (const text of texts)
      await until(`${text} to show once ${when}`, async () => (await visible(page, text).count()) === 1)
  }
  await untilFolded(page)
  await check('in the open page')
  await page.reload()
  // Until Tiller has loaded, the host's own rows say some of the same.
  await chat(page).locator('.tiller').first().waitFor({ state: 'attached' })
  await check('after a reload')
  await shot(page, picture)
  assert.doesNotMatch(
    await chat(page).innerText(),
    /-record|tiller-|Execution requested|Context injection.*tiller/,
  )
  assert.deepEqual(await seriousViolations(page), [])
  await unfold(page)
  await check('with the folds open')
}

async function openSol(settings, options) {
  await dsh.configure('tiller-sol', settings)
  const session = await dsh.newSession({ files: PROJECT, model: SOL })
  return { session, page: await browser.open(dsh, { session, ...options }) }
}

test("Sol's send-back and its warning of a budget", async () => {
  const { session, page } = await openSol({ maxWorkflowSteps: 4 })
  await session.prompt(script(dsh, [read('sum.mjs'), mend, 'Mended.', runTests, 'It passes.'], 'Fix sum'))
  await assertSaidOnce(page, [/sent back to check/, /maxWorkflowSteps/, 'It passes.'], 'sol')
  await visible(page, /sent back to check/).click()
  await visible(page, /^\[Sol: check\]/).waitFor()
})

test("Sol's warning of a loop, and its reason for the stop", async () => {
  const { session, page } = await openSol({}, { dark: true, width: 390 })
  await session.prompt(script(dsh, () => read('sum.mjs'), 'Fix it by reading'))
  await assertSaidOnce(page, [/^Loop: the same call/, /stopped.*same/i], 'loop')
  assert.doesNotMatch(await chat(page).innerText(), /failed|UNKNOWN/i)
})

test('the output of a command, after a stopped turn and during a running one', async () => {
  const { session, page } = await openSol({}, { locale: 'zh-CN' })
  const held = latch()
  const words = script(dsh, [read('sum.mjs'), mend, () => held.then(() => 'Late.')], 'Fix sum')
  const turn = await session.send(words)
  await until('the third request', () => dsh.mock.sent(words).length === 3)
  await session.command('/tiller check ls')
  await dsh.rpc('session.cancel', { sessionId: session.id })
  await turn.ended()
  held.release()
  await composer(page).fill('/sol verify')
  await page.getByRole('button', { name: '发送消息' }).click()
  await assertSaidOnce(page, [/^allow/, /^INCOMPLETE\s.*sum\.mjs/s], 'command')
})

test('the output of a command, after Sol has stopped a turn that edited a file', async () => {
  const { session, page } = await openSol({ maxWorkflowSteps: 2, hardBudgetEnforcement: true })
  await session.prompt(script(dsh, [read('sum.mjs'), mend, write('a.mjs')], 'Fix sum'))
  await session.command('/sol verify')
  await assertSaidOnce(page, [/^[A-Z]+\s.*sum\.mjs/s], 'stopped')
})

test('a refusal, in Plan and in a read-only task', async () => {
  const { session, page } = await openSol({}, { width: 390 })
  const long = `sed -i 's/a - b/a + b/' sum.mjs && echo ${'very '.repeat(30)}long`
  await session.command('/plan')
  await session.prompt(script(dsh, [read('missing.mjs'), bash(long), 'Refused.']))
  await session.command('/plan off')
  await session.command('/sol review')
  await session.prompt(script(dsh, [read('sum.mjs'), mend, 'Refused again.']))
  const said = ON_OLD_HOST
    ? [/Plan mode is read-only/, /This task is read-only/]
    : ['Refused in Plan', 'Refused in a read-only task']
  await assertSaidOnce(page, said, 'refusal')
  const calls = await chat(page).locator('.tiller-refusal code').allTextContents()
  assert.deepEqual(calls, ON_OLD_HOST ? [] : [long, 'edit sum.mjs'])
})

test("a subagent's refusal for want of anyone to ask", {
  skip: ON_OLD_HOST && '0.1 folds no call',
}, async () => {
  const parent = await dsh.newSession({ files: PROJECT, model: SOL })
  const subtask = script(dsh, [bash('git reset --hard'), 'It is left.'])
  await parent.prompt(script(dsh, [delegate(subtask), afterSubagents(dsh)], 'Fix sum'))
  const child = (await dsh.sessions()).find(({ parentSessionId }) => parentSessionId === parent.id)
  const page = await browser.open(dsh, { session: { id: child.sessionId } })
  await assertSaidOnce(page, ['Refused, with nobody to ask', 'It is left.'], 'unattended')
})

test("Plan's lines: a job from Build, a grant, a confined command, and files that changed", async (t) => {
  await dsh.configure('locale', { preference: 'zh' })
  t.after(() => dsh.configure('locale', {}))
  const files = { 'gen.sh': 'echo ran > made.txt' }
  const session = await dsh.newSession({ files, model: 'mock-a', preset: 'code' })
  const use = (tool, args) =>
    call('run_code', { code: `await tools.${tool}(${JSON.stringify(args)})`, description: 'Run' })
  const run = (command, more) => use('bash', { command, description: 'Run', ...more })
  await session.prompt(script(dsh, [run('sleep 600', { run_in_background: true })]))
  const page = await browser.open(dsh, { session, locale: 'zh-CN' })
  await session.command('/plan')
  const wider = { sandbox_permissions: 'danger-full-access', justification: 'It is needed.' }
  const steps = [run('sh gen.sh'), run('sh gen.sh', wider), use('job_kill', { job_id: 'none' }), 'Made.']
  const turn = await session.send(script(dsh, steps))
  await session.answer('允许一次')
  await session.answer('本会话内允许')
  await turn.ended()
  const said = [/Build.*sleep 600/, '一条命令在隔离状态下运行', /发生了变化：made\.txt/, /^本会话内已允许/]
  await assertSaidOnce(page, said, 'plan-lines')
})

test("Sol's records between tool calls change nothing in Chat", async () => {
  const layouts = []
  for (const records of [0, 1]) {
    const session = await dsh.newSession({ files: PROJECT, model: 'mock-a' })
    const page = await browser.open(dsh, { session })
    const store = async () => {
      const events = recordEvents('sol-record', { v: 1, kind: 'bookkeeping' })
      if (records) await inside(dsh, 'append', { session: session.id, events })
    }
    const steps = [read('sum.mjs'), read('sum.test.mjs'), read('sum.mjs'), 'Read.']
    await session.prompt(
      script(
        dsh,
        steps.map((step) => () => store().then(() => step)),
      ),
    )
    await store()
    const layout = async () => {
      await visible(page, 'Read.').waitFor()
      await page.locator('[data-composer-card] .tiller-plan').waitFor()
      await untilFolded(page)
      await unfold(page)
      const rows = chat(page).locator(':is([data-chat-flow-kind], [data-process-activity]):visible')
      const kindAndHeight = (row) => `${row.dataset.chatFlowKind ?? 'group'} ${row.offsetHeight}`
      return Promise.all((await rows.all()).map((row) => row.evaluate(kindAndHeight)))
    }
    layouts.push(await layout())
    await page.reload()
    layouts.push(await layout())
    assert.equal(
      (await session.events()).filter(({ data }) => data?.name === 'sol-record').length,
      records * 5,
    )
  }
  assert.equal(layouts[0].filter((row) => row.startsWith('tool-call')).length, 3)
  assert.deepEqual(layouts.slice(2), layouts.slice(0, 2))
})

test('the mark of a repair, and the advice for a model that keeps failing', async () => {
  const session = await dsh.newSession({ files: PROJECT, model: 'muse-spark' })
  const page = await browser.open(dsh, { session, dark: true })
  const cut = { text: 'It subtracts.', finish: null }
  await session.prompt(script(dsh, [{ ...read('sum.mjs'), finish: null }, cut]))
  await session.selectModel('mock-b')
  for (const _ of [1, 2, 3]) await session.prompt(script(dsh, [{ text: 'Whole.', finish: null }]))
  const marks = [/^Repaired: this turn's tool calls/, /^Repaired: the reply below/]
  await assertSaidOnce(
    page,
    [...marks, /mock-b failed for a missing end marker/, /set modelPattern to/],
    'repair',
  )
  assert.match(await chat(page).innerText(), /the reply below.*It subtracts/s)
  const branch = page.getByRole('button', { name: 'Branch into a new conversation' }).first()
  assert.equal(await branch.getAttribute('aria-disabled'), null)
})

test('what an explored branch and a plan session were given, and the conclusion', async () => {
  const root = await dsh.newSession({ files: PROJECT, model: 'mock-a' })
  const handoff = (title) => `## Objective\nTry **${title}** for the prices.`
  await root.prompt(script(dsh, [split(['Redis', 'Cron'], handoff), 'Two ways.'], 'Keep it cheap'))
  const tree = new Tree(root)
  const conclusion = '## Summary\nKeep prices for `30 s`.\n\n- It needs <b>one</b> more server'
  dsh.mock.on(ASKS.explore, [read('sum.mjs'), report('return', ''), report('return', conclusion)])
  await tree.run('explore #1')
  await tree.idle()
  const concluded = [/^Keep prices for 30 s\.$/, /^It needs <b>one<\/b> more server$/]
  const given = [/^Keep it cheap/, /^Try Redis for the prices\.$/, /^Explore this direction$/]
  const branch = await browser.open(dsh, { session: await tree.branch(1) })
  await assertSaidOnce(branch, [...given, /^Conclusion$/, ...concluded], 'branch')
  if (!ON_OLD_HOST) assert.equal(await visible(branch, /^Completed in/).count(), 1)

  dsh.mock.on(ASKS.plan, [read('sum.mjs'), 'Here is a plan.'])
  const { session: id } = await tree.act({ plan: { node: 1 } })
  await until('the plan', () => dsh.mock.sent(ASKS.plan).length === 2)
  const plan = await browser.open(dsh, { session: { id }, locale: 'zh-CN', dark: true, width: 390 })
  await assertSaidOnce(plan, [/^结论 #1 "Redis"$/, ...concluded, 'Here is a plan.'], 'plan')

  await root.prompt(script(dsh, ['Redis it is.']))
  const page = await browser.open(dsh, { session: root })
  await assertSaidOnce(
    page,
    [/^Added 2 directions/, /returned its conclusion/, /^(Report from|来自) #1/],
    'root',
  )
})

test('the composer keeps one row and whole words, at any width', async () => {
  const { session, page } = await openSol({ maxWorkflowSteps: 3, maxFixRounds: 0 }, { width: 1280 })
  const card = page.locator('[data-composer-card]')
  const faults = () =>
    card.evaluate((card) => {
      const shown = [...card.querySelectorAll('button')].filter((one) => one.checkVisibility())
      const boxes = shown.map((one) => one.getBoundingClientRect())
      const words = [...card.querySelectorAll('.tiller button span')]
      return {
        wraps: boxes.some((box) => box.top >= boxes[0].bottom),
        overlaps: boxes.some(
          (box, at) => at > 0 && box.top < boxes[at - 1].bottom && box.left < boxes[at - 1].right,
        ),
        cut: words.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent),
      }
    })
  const assertFits = async (width) => {
    await resize(page, width, 800)
    // 0.1's own controls do not shrink enough to leave room for two more icons.
    const mayWrap = ON_OLD_HOST && (width === 580 || width < 540)
    await until(`a fit at ${width} px`, async () => {
      const { wraps, ...rest } = await faults()
      assert.deepEqual({ wraps: wraps && !mayWrap, ...rest }, { wraps: false, overlaps: false, cut: [] })
      return true
    })
  }
  const widths = [1280, 1100, 1024, 900, 800, 740, 700, 660, 620, 580, 540, 480, 430, 390]

  await session.prompt(script(dsh, [read('sum.mjs'), mend, write('a.mjs'), 'Mended.'], 'Fix sum'))
  await card.getByRole('button', { name: /^Sol: .*INCOMPLETE, 1 warning/ }).waitFor()
  for (const width of widths) await assertFits(width)
  await session.prompt(script(dsh, () => read('sum.mjs'), 'Fix it by reading'))
  await card.getByRole('button', { name: /^Sol: Blocked/ }).waitFor()
  for (const width of widths) await assertFits(width)
  await shot(page, 'composer-390')

  if (ON_OLD_HOST) return
  await resize(page, 1280, 800)
  await page.getByRole('button', { name: 'Open right sidebar' }).click()
  await page.locator('[data-sidebar-right-guide]').waitFor()
  await until('a narrow composer', async () => (await card.boundingBox()).width < 500)
  await assertFits(1280)
  await shot(page, 'composer-1280')
})
