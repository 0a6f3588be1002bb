import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  chat,
  composer,
  focused,
  missedByTab,
  openSettings,
  screenshot,
  seriousViolations,
  useBrowser,
} from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { bash, latch } from '../support/mock.mjs'
import { lines, mend, PROJECT, read, runTests, SOL, write } from '../support/sol.mjs'
import { edit } from '../support/story.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh({ model: SOL })
const browser = useBrowser()

/** 0.1 names the endpoint in the address, and 0.2 in the body. */
const routeView = (page, handle) =>
  page.route(/\/tiller\//, (route) =>
    `${route.request().url()} ${route.request().postData()}`.includes('sol/view')
      ? handle(route)
      : route.continue(),
  )
const chip = (page, name = /^Sol: /) => page.getByRole('button', { name, exact: true })
const panel = (page) => page.getByRole('dialog', { name: 'Sol', exact: true })
const held = (gate, step) => () => gate.then(() => step)

async function open({ settings, model = SOL, files = PROJECT, ...options } = {}) {
  await dsh.configure('tiller-sol', settings)
  const session = await dsh.newSession({ files, model })
  return { session, page: await browser.open(dsh, { session, ...options }) }
}

async function type(page, line) {
  await composer(page).fill(line)
  await page.getByRole('button', { name: /^(Send message|发送消息)$/ }).click()
}

test('the chip follows the model, the patterns and the preset in a blank session', async () => {
  const { page } = await open()
  await chip(page, 'Sol: Idle').waitFor()

  await page.locator('[data-slot="conversation.input.model"] button').first().click()
  await page.getByRole('menuitem', { name: /Model/ }).click()
  await page.getByRole('menuitemradio', { name: 'mock-b' }).click()
  await chip(page).waitFor({ state: 'detached' })

  const settings = await openSettings(page, 'Tiller')
  const patterns = settings.locator('[data-setting=modelPatterns]')
  await patterns.getByRole('textbox').fill('*')
  await patterns.getByRole('textbox').blur()
  await page.locator('.tiller-sol').waitFor()
  await patterns.getByRole('button', { name: 'Reset' }).click()
  await page.locator('.tiller-sol').waitFor({ state: 'detached' })

  await settings.getByRole('button', { name: 'Add preset' }).click()
  await settings.getByRole('status').filter({ hasText: 'Added the Sol preset' }).waitFor()
  await screenshot(page, 'sol-preset')
  await page.keyboard.press('Escape')
  // 0.2 closes this menu when its new list arrives.
  const picker = page.locator('[data-slot="conversation.hero.agentPreset"] button').first()
  await until('Sol among the presets', async () => {
    if (!(await page.getByRole('menu').count())) await picker.click()
    await page.getByRole('menu').getByText('Sol', { exact: true }).click({ timeout: 3000 })
    return true
  })
  await chip(page).click()
  await panel(page).getByText('mock/mock-b').waitFor()
})

test('the keyboard picks a mode, max asks first, and a refusal stays in the panel', async () => {
  const { page, session } = await open()
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  const mode = async () => (await lines(session)).Mode.split(' ')[0]
  const picker = (name) => panel(page).getByRole('button', { name, exact: true })
  const choose = async (name) => {
    await press('Enter')
    await panel(page).getByRole('menuitemradio', { name, exact: true }).press('Enter')
  }
  await chip(page).press('Enter')
  await focused(panel(page))
  await press('Tab', 'Tab')
  await focused(picker('auto'))
  await choose('review')
  await focused(picker('review'))
  assert.equal(await mode(), 'review')
  await chip(page, 'Sol: review').waitFor()

  await choose('max')
  const question = panel(page).getByRole('alertdialog', { name: /max mode can cost much more/ })
  await focused(question.getByRole('button', { name: 'Cancel' }))
  await screenshot(page, 'sol-confirm')
  assert.deepEqual(await seriousViolations(page), [])
  await press('Escape')
  await focused(picker('review'))
  assert.equal(await mode(), 'review')
  await choose('max')
  await focused(question.getByRole('button', { name: 'Cancel' }))
  await press('Tab', 'Enter')
  await focused(picker('max'))
  assert.equal(await mode(), 'max')

  await choose('pro')
  await panel(page).getByRole('alert').filter({ hasText: 'pro' }).waitFor()
  await page.route('**/api/commands/execute', (route) => route.abort())
  await choose('coding')
  await panel(page).getByRole('alert').filter({ hasText: 'Could not switch' }).waitFor()
  assert.equal(await mode(), 'max')

  await press('Enter')
  await focused(panel(page).getByRole('menuitemradio', { name: 'max' }))
  await screenshot(page, 'sol-modes')
  await press('Escape')
  await focused(picker('max'))
  await press('Escape')
  await focused(chip(page))
  assert.equal(await chip(page).getAttribute('aria-expanded'), 'false')
  for (const leave of [
    () => page.mouse.click(1300, 60),
    () => press('Tab', 'Tab', 'Tab', 'Tab'),
    () => chip(page).click(),
  ]) {
    await chip(page).click()
    await panel(page).getByRole('heading', { name: 'Budgets' }).waitFor()
    await leave()
    await panel(page).waitFor({ state: 'hidden' })
  }
})

test('the panel follows a turn to PASS, and shows a path as text', async () => {
  const { page, session } = await open({ settings: { maxWorkflowSteps: 4 } })
  const [failed, changed] = [latch(), latch()]
  const path = '<img src=x onerror=alert(1)>.mjs'
  const steps = [
    read('sum.mjs'),
    runTests,
    held(failed, mend),
    write(path),
    held(changed, runTests),
    'Fixed.',
  ]
  const turn = await session.send(dsh.mock.on('Fix the bug in sum.mjs', steps))
  await chip(page, /FAIL/).click()
  const row = panel(page)
    .getByRole('listitem')
    .filter({ has: page.getByText('node --test', { exact: true }) })
  await row.getByText(/failed.* fresh/).waitFor()

  await panel(page).getByRole('button', { name: 'auto' }).click()
  await page.keyboard.press('End')
  failed.release()
  await panel(page).getByText(path, { exact: true }).waitFor()
  await focused(panel(page).getByRole('menuitemradio', { name: 'pro' }))
  await page.keyboard.press('Escape')
  await row.getByText(/stale/).waitFor()
  assert.equal(await panel(page).locator('[aria-current=step]').innerText(), 'Implement')
  await chip(page, /1 warning/).waitFor()
  await panel(page)
    .getByText(/maxWorkflowSteps/)
    .waitFor()
  assert.equal(await panel(page).getByRole('meter', { name: 'Steps' }).getAttribute('aria-valuenow'), '100')
  await screenshot(page, 'sol-running')
  assert.deepEqual(await seriousViolations(page), [])

  changed.release()
  await turn.ended()
  await chip(page, 'Sol: PASS, 1 warning').waitFor()
  await row.getByText(/passed.* fresh/).waitFor()
  assert.equal(await panel(page).locator('img').count(), 0)
  await dsh.configure('tiller-sol')
  await chip(page, 'Sol: PASS').waitFor()
  await screenshot(page, 'sol-pass')
  assert.deepEqual(await seriousViolations(page), [])

  await page.keyboard.press('Escape')
  await type(page, '/sol verify')
  await chat(page)
    .getByText(/^PASS\s.*sum\.mjs/s)
    .waitFor()
  await type(page, '/sol mode coding')
  await chat(page)
    .getByText(/^Mode: coding/)
    .waitFor()
  assert.doesNotMatch(await chat(page).innerText(), /sol-record|"kind"/)
  await screenshot(page, 'sol-transcript')
})

test("a changed file has its counts and its diff, and the person's edit is marked and ends a PASS", async () => {
  const { page, session } = await open({ files: { ...PROJECT, 'old.txt': 'one\ntwo\n' } })
  const file = (name) => panel(page).getByRole('button', { name })
  await session.prompt(dsh.mock.on('What does sum.mjs export?', [read('sum.mjs'), 'A function.']))
  await chip(page, 'Sol: Complete').waitFor()
  assert.equal(await chip(page).locator('.tiller-sol-badge, .tiller-sol-mark').count(), 0)

  const helper = write('helper.mjs', '// <b>bold</b>\nexport {}\n')
  await session.prompt(dsh.mock.on('Fix sum and tidy up', [mend, helper, bash('rm old.txt'), runTests]))
  await chip(page, 'Sol: PASS').waitFor()
  session.writeFile('helper.mjs', `${session.file('helper.mjs')}// Mine\n`)
  session.writeFile('mine.mjs', 'export {}\n')
  await chip(page, /INCOMPLETE/).click()
  await panel(page).getByText('passed · stale').waitFor()
  await file(/^mine/).waitFor()
  const rows = await panel(page).locator('.tiller-file').allTextContents()
  assert.deepEqual(rows, [
    'helper.mjs new · partly your edit +3 −0',
    'mine.mjs new · your edit +1 −0',
    'old.txt removed +0 −2',
    'sum.mjs  +1 −1',
  ])
  assert.deepEqual(await missedByTab(panel(page)), [])

  const diff = (name) => panel(page).getByRole('group', { name })
  await file(/^helper/).press('Enter')
  await diff('helper.mjs').getByText('+ // <b>bold</b>').waitFor()
  await file(/^sum/).click()
  await diff('sum.mjs').getByText('- export const sum = (a, b) => a - b').waitFor()
  await diff('sum.mjs').getByText('+ export const sum = (a, b) => a + b').waitFor()
  assert.equal(await diff('helper.mjs').count(), 0)
  await screenshot(page, 'sol-diff')
  assert.deepEqual(await seriousViolations(page), [])
})

test('in Chinese, dark and narrow: a changed test shows its diff, and Accept gives PASS', async () => {
  const { page, session } = await open({ locale: 'zh-CN', dark: true, width: 390, height: 760 })
  const steps = [edit('sum.test.mjs', 'sum(2, 2), 4', 'sum(2, 2), 0'), runTests, '改好了。']
  await session.prompt(dsh.mock.on('修复 sum 的测试', steps))
  await chip(page, /INCOMPLETE/).click()
  await panel(page)
    .getByRole('button', { name: /预期已被修改/ })
    .click()
  await panel(page)
    .getByText(/\+ test.*sum\(2, 2\), 0/)
    .waitFor()
  const isCut = (diff) => diff.scrollWidth > diff.clientWidth
  assert.equal(await panel(page).getByRole('group', { name: 'sum.test.mjs' }).evaluate(isCut), false)
  await screenshot(page, 'sol-accept')
  assert.deepEqual(await seriousViolations(page), [])

  const accept = panel(page).getByRole('button', { name: '接受', exact: true })
  await accept.press('Enter')
  await chip(page, 'Sol: PASS').waitFor()
  assert.equal(await accept.count(), 0)
  await focused(panel(page).getByRole('group', { name: '进展和证据' }))
  await screenshot(page, 'sol-accepted')
})

test('on another model, the page turns Sol on and off, and the focus stays on its control', async () => {
  const { page, session } = await open({ model: 'mock-a' })
  const turnOn = page.getByRole('button', { name: 'Turn Sol on' })
  await turnOn.waitFor()
  await screenshot(page, 'sol-off')
  assert.deepEqual(await seriousViolations(page), [])
  await turnOn.press('Enter')
  await focused(chip(page, 'Sol: Idle'))
  await session.prompt(dsh.mock.on('Fix the sum on another model', [read('sum.mjs'), mend, runTests]))
  await chip(page, 'Sol: PASS').click()
  await panel(page).getByText('mock/mock-a').waitFor()
  await panel(page).getByRole('button', { name: 'Turn Sol off for this session' }).press('Enter')
  await focused(turnOn)
  assert.equal(await chip(page).count(), 0)
  assert.match((await lines(session)).Sol, /^inactive/)
  await chat(page)
    .getByText(/^Sol is off for this session/)
    .waitFor()
  await screenshot(page, 'sol-turned-off')
})

test('a slow answer is followed by one more fetch, and a failed one withdraws the verdict', async () => {
  const { page, session } = await open()
  await chip(page, 'Sol: Idle').waitFor()
  const slow = latch()
  let fetches = 0
  await routeView(page, async (route) => {
    fetches++
    const response = await route.fetch()
    await slow
    await route.fulfill({ response })
  })
  const files = Array.from({ length: 8 }, (_, n) => write(`part-${n}.mjs`))
  await session.prompt(
    dsh.mock.on('Split sum into parts', [...files, read('sum.mjs'), mend, runTests, 'All split.']),
  )
  await page.getByText('All split.').waitFor()
  assert.equal(fetches, 1)
  slow.release()
  await chip(page, 'Sol: PASS').waitFor()
  // The pace may still hold back the turn's last change, and a PASS is fetched again now and then.
  assert.ok(fetches <= 4, `${fetches} fetches`)

  await routeView(page, (route) => route.abort())
  await chip(page).click()
  await panel(page).getByText('This may be out of date').waitFor()
  await chip(page, 'Sol: Complete, 1 warning').waitFor()
  assert.equal(await panel(page).getByText('part-7.mjs').count(), 0)
  await panel(page).getByRole('button', { name: 'Show all' }).click()
  await panel(page).getByText('part-7.mjs').waitFor()
})

test("of Sol's records, only the person's decisions get a row in Chat", async () => {
  const { page, session } = await open()
  await session.prompt(dsh.mock.on('What does sum do?', ['It adds.']))
  await session.command('/sol mode coding')
  await session.command('/sol confirm')
  await chat(page).getByText('Risky actions confirmed').filter({ visible: true }).waitFor()
  assert.equal(await chat(page).getByText('Mode saved').filter({ visible: true }).count(), 0)
})

test('a loop and a spent quota give their reasons in the transcript and in the panel', async () => {
  const { page, session } = await open({ dark: true })
  const failure = page.locator('[data-chat-flow-kind=turn-error]')
  await session.prompt(dsh.mock.on('Fix it by reading', () => read('sum.mjs')))
  await page
    .locator('[data-chat-flow-kind=tiller-stop]')
    .getByText(/^Sol stopped.*same/)
    .waitFor()
  await chip(page, /^Sol: Blocked/).click()
  await panel(page)
    .getByText(/^Blocked: .*same/)
    .waitFor()

  const spent = {
    status: 429,
    error: { code: 'insufficient_quota', message: 'You exceeded your current quota.' },
  }
  await session.prompt(dsh.mock.on('Fix it another way', () => spent))
  await failure.getByText(/quota/).waitFor()
  await chip(page, /BLOCKED/).waitFor()
  await panel(page)
    .getByText(/^Blocked: .*QUOTA/)
    .waitFor()
  await screenshot(page, 'sol-blocked')
  assert.deepEqual(await seriousViolations(page), [])
})

test('in Chinese, dark and narrow: a command answers in a blank session, and a stop gives its reason', async () => {
  const settings = { maxWorkflowSteps: 3, hardBudgetEnforcement: true }
  const { page, session } = await open({ settings, locale: 'zh-CN', dark: true, width: 420, height: 760 })
  await chip(page, 'Sol: 空闲').waitFor()
  await type(page, '/tiller')
  await page.getByText(/Tiller \d.*tiller-sol/s).waitFor()
  await screenshot(page, 'sol-blank-command')

  await session.prompt(dsh.mock.on('修复 sum 的错误', [read('sum.mjs'), runTests, mend, write('a.mjs')]))
  await chat(page)
    .getByText(/^Sol 已结束本轮.*maxWorkflowSteps/)
    .filter({ visible: true })
    .waitFor()
  await screenshot(page, 'sol-stopped')
  await chip(page, /^Sol: 受阻/).click()
  await panel(page)
    .getByText(/受阻：.*在设置中提高/)
    .waitFor()
  const { x, y, width, height } = await panel(page).boundingBox()
  assert.ok(x >= 0 && y >= 0 && x + width <= 420 && y + height <= 760)
  await screenshot(page, 'sol-narrow')
  assert.deepEqual(await seriousViolations(page), [])
})
