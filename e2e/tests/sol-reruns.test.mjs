// What Sol runs itself when the model stops: stale checks, and those of an approved plan.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { chat, screenshot, seriousViolations, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { bash, call, textOf } from '../support/mock.mjs'
import { NODE, scripts } from '../support/projects.mjs'
import { SOL, view } from '../support/sol.mjs'
import { edit, RUNNER_ENV, Story } from '../support/story.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh({ model: SOL, env: RUNNER_ENV })
const browser = useBrowser()

const good = edit('sum.mjs', 'a + b', 'b + a')
const bad = edit('sum.mjs', 'a + b', 'a - b')
/** Each run of the tests leaves a line in runs.log, which is no change. */
const COUNTED = {
  ...NODE,
  'package.json': scripts({ test: 'echo "$MODE" >> runs.log && node --test' }),
}
/** Once the sum is edited, its tests never end. They write down their process id. */
const ENDLESS = {
  ...NODE,
  'sum.test.mjs': `${NODE['sum.test.mjs']}
import { writeFileSync } from 'node:fs'
if (String(sum).includes('b + a')) setInterval(() => writeFileSync('beat.log', String(Date.now())), 50)
`,
}
const requests = (story) => dsh.mock.sent(story.trigger).length
const plan = (checks) =>
  call('exit_plan_mode', { plan: `# Swap them\n\nSwap a and b.\n\n## Checks\n\n${checks}` })

async function hasEnded({ session }) {
  const beat = session.file('beat.log') ?? assert.fail('the check never began')
  await new Promise((resolve) => setTimeout(resolve, 400))
  return session.file('beat.log') === beat
}

test('a silenced run is run again, which shows whether it ran any test', async () => {
  const skipping = Object.fromEntries(
    Object.entries(NODE).map(([path, text]) => [path, text.replace("test('", "test.skip('")]),
  )
  for (const line of ['npm test >/dev/null 2>&1', 'npm test > test.log 2>&1 && echo done']) {
    const silenced = [good, bash(line)]
    const honest = await (await Story.begin(dsh, NODE)).ask('Change the sum', silenced)
    await honest.expect('PASS')
    const empty = await (await Story.begin(dsh, skipping)).ask('Change the sum', silenced)
    await empty.expect('INCOMPLETE', { sentBack: 1 })
  }
})

describe('a stale check', { concurrency: 2 }, () => {
  test('is run again, alone and as the model set it up, and its pass costs no request', async () => {
    const files = Object.fromEntries(Object.entries(COUNTED).map(([path, text]) => [`my app/${path}`, text]))
    const story = await Story.begin(dsh, files, { fullAccess: false })
    const line = "echo once >> other.log; export MODE='a b' && npm test 2>&1 | tail -9"
    await story.ask('Change the sum', [
      bash(line, { workdir: 'my app' }),
      edit('my app/sum.mjs', 'a + b', 'b + a'),
    ])
    await story.expect('PASS')
    assert.equal(story.session.file('my app/runs.log'), 'a b\na b\n')
    assert.equal(story.session.file('my app/other.log'), 'once\n')
    assert.equal(requests(story), 3)
  })

  test('goes back with its failing tests and its output', async () => {
    const story = await (await Story.begin(dsh, NODE)).ask('Change the sum', [bash('npm test'), bad])
    await story.expect('FAIL', { sentBack: 1 })
    assert.match(story.sendBacks[0], /Failing: .*adds/)
    assert.match(
      textOf(dsh.mock.sent(story.trigger).at(-1).messages.at(-1)),
      /````\n[\s\S]*-1 == 5[\s\S]*\n````/,
    )
  })

  test('runs under the session’s permission as it is now', async () => {
    const files = {
      ...NODE,
      'package.json': scripts({ test: 'echo ran >> "../$(basename "$PWD").log" && node --test' }),
    }
    const story = await (await Story.begin(dsh, files)).ask('Run the tests', [bash('npm test')])
    await story.session.command('/permission workspace-write')
    await story.ask('Change the sum', [good])
    await story.expect('INCOMPLETE', { sentBack: 1 })
    assert.match(JSON.stringify(await story.session.events()), /Sol was not allowed to run `npm test`/)
    assert.equal(story.sh('cat "../$(basename "$PWD").log"'), 'ran\n')
  })

  test('is not run once its script is another', async () => {
    const redefine = edit('package.json', 'node --test', 'touch gone.log; node --test')
    const story = await (await Story.begin(dsh, COUNTED)).ask('Change the sum', [bash('npm test'), redefine])
    await story.expect('INCOMPLETE', { sentBack: 1 })
    assert.equal(story.session.file('runs.log'), '\n')
  })

  test('is run in Code Mode too', async () => {
    const story = await Story.begin(dsh, COUNTED, { preset: 'code' })
    const run = (line) => `await tools.bash({ command: ${JSON.stringify(line)}, description: 'Run it' })`
    const code = `${run('npm test')}\n${run("sed -i 's/a + b/b + a/' sum.mjs")}`
    await story.ask('Change the sum', [call('run_code', { code, description: 'Change it' })])
    await story.expect('PASS')
    assert.equal(story.session.file('runs.log'), '\n\n')
  })
})

test('a check that never ends is stopped at its time, and the setting turns reruns off', async (t) => {
  t.after(() => dsh.configure('tiller-sol'))
  await dsh.configure('tiller-sol', { checkTimeoutSeconds: 10 })
  const slow = await (await Story.begin(dsh, ENDLESS)).ask('Change the sum', [bash('npm test'), good])
  await slow.expect('INCOMPLETE', { says: /npm test \(test\): stopped/, sentBack: 1 })
  await until('the check to end', () => hasEnded(slow))
  assert.equal(requests(slow), 4)

  await dsh.configure('tiller-sol', { runChecks: false })
  const off = await (await Story.begin(dsh, COUNTED)).ask('Change the sum', [bash('npm test'), good])
  await off.expect('INCOMPLETE', { sentBack: 1 })
  assert.equal(off.session.file('runs.log'), '\n')
})

test('the chip shows a run, and Stop ends it without sending the model back', async () => {
  const story = await Story.begin(dsh, ENDLESS)
  const turn = await story.start('Change the sum', [bash('npm test'), good])
  const page = await browser.open(dsh, { session: story.session })
  await page.getByRole('button', { name: /^Sol: Checking/ }).click()
  const panel = page.getByRole('dialog', { name: 'Sol' })
  await panel.getByRole('status').filter({ hasText: 'Running npm test' }).waitFor()
  await until('the check to begin', () => story.session.file('beat.log'))
  await screenshot(page, 'sol-running')
  assert.deepEqual(await seriousViolations(page), [])
  await panel.getByRole('button', { name: 'Stop' }).click()
  await turn.ended()
  await story.expect('INCOMPLETE')
  await until('the check to end', () => hasEnded(story))
  await page.getByRole('button', { name: /^Sol: .*INCOMPLETE/ }).waitFor()
  await chat(page)
    .getByText(/Sol's run of .*npm test.* was stopped/)
    .waitFor()
})

test('DSH’s own Stop ends a run too', async () => {
  const story = await Story.begin(dsh, ENDLESS)
  const turn = await story.start('Change the sum', [bash('npm test'), good])
  await until('the check to begin', () => story.session.file('beat.log'))
  await dsh.rpc('session.cancel', { sessionId: story.session.id })
  await (await turn.ended()).expect('INCOMPLETE')
  await until('the check to end', () => hasEnded(story))
})

describe('an approved plan', () => {
  async function approve(checks, steps) {
    const story = await Story.begin(dsh, { ...COUNTED, 'data/keep.txt': 'mine' })
    await story.session.command('/plan')
    const turn = await story.start('Change the sum', [plan(checks), ...steps])
    await story.session.answer(/^Approve/)
    return { story, turn }
  }

  test('owes its checks, which Sol runs and the panel lists', async () => {
    const { story, turn } = await approve("- `npm test`\n- `grep -q 'b + a' sum.mjs`", [good])
    await turn.ended()
    assert.match(
      JSON.stringify(dsh.mock.sent(story.trigger)[0].messages),
      /end it with a \\"Checks\\" heading/,
    )
    await story.expect('PASS', { says: /The plan's checks:\n- npm test: passed\n- grep .*: passed/ })
    assert.equal(requests(story), 3)
    const page = await browser.open(dsh, { session: story.session })
    await chat(page)
      .getByText(/Sol ran .*npm test.*, and it succeeded/)
      .waitFor()
    await page.getByRole('button', { name: /^Sol: PASS/ }).click()
    await page.locator('section').filter({ hasText: "The plan's checks" }).getByText('npm test').waitFor()
    await screenshot(page, 'sol-planned')
  })

  test('does not excuse a risky check from its question', async () => {
    const { story, turn } = await approve('- `rm -rf data && npm test`', [good, bash('npm test')])
    assert.match((await story.session.answer('Deny')).header, /Risky/)
    await turn.ended()
    assert.equal(story.session.file('data/keep.txt'), 'mine')
    await story.expect('BLOCKED')
    assert.equal((await view(story.session)).activity ?? null, null)
  })
})
