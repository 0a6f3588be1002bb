// Back to green: `/sol restore`, and its button.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { focused, screenshot, seriousViolations, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { FAULTS, inside } from '../support/faults.mjs'
import { bash, latch, textOf } from '../support/mock.mjs'
import { NODE } from '../support/projects.mjs'
import { delegate, SOL, view, write } from '../support/sol.mjs'
import { edit, RUNNER_ENV, Story } from '../support/story.mjs'
import { until } from '../support/until.mjs'
import { pictureOf } from '../support/workspace.mjs'

const dsh = useDsh({ model: SOL, env: RUNNER_ENV, patch: [FAULTS] })
const browser = useBrowser()

const tests = bash('node --test')
const spoil = edit('sum.mjs', 'b + a', 'b - a')
const picture = ({ session }) => pictureOf(session.cwd)

async function passed(files) {
  const story = await Story.begin(dsh, { ...NODE, ...files })
  await story.ask('Reorder sum', [edit('sum.mjs', 'a + b', 'b + a'), tests])
  return story.expect('PASS')
}

async function sol({ session }, words, kind = 'success') {
  const answer = await session.command(`/sol ${words}`)
  assert.equal(answer.kind, kind, answer.text)
  return answer.text
}

/** What the model has been told about restores, as of its latest request. */
function told({ trigger }) {
  const { messages } = dsh.mock.sent(trigger).at(-1)
  return messages.flatMap((message) => textOf(message).match(/^\[Sol: restored\].*/gm) ?? [])
}

describe('/sol restore', { concurrency: 2 }, () => {
  test('previews, goes back to PASS, tells the model once, and is undone', async () => {
    const story = await passed({ '.env': 'A=1\n' })
    const green = picture(story)
    const reporting = bash('node --test --test-reporter=junit --test-reporter-destination=junit.xml')
    await story.ask('Make sum subtract', [spoil, write('lib/extra.mjs'), bash('rm greet.mjs'), reporting])
    story.sh('echo "- Mine." >> CHANGELOG.md && echo "// mine" >> sum.mjs && chmod 640 lib/extra.mjs')
    await story.ask('Which tests fail? Run them', [tests])
    await story.expect('FAIL', { sentBack: story.sendBacks.length })
    const [red, requests, sentBack] = [
      picture(story),
      dsh.mock.sent(story.trigger).length,
      story.sendBacks.length,
    ]

    assert.equal(
      await sol(story, 'restore'),
      `Going back to the last PASS would change 4 files:
- CHANGELOG.md (+0 -1, your edit)
- greet.mjs (+1 -0, to be brought back)
- lib/extra.mjs (+0 -1, to be deleted)
- sum.mjs (+1 -2, partly your edit)
Run /sol restore --confirm to go back. /sol restore undo takes that back.`,
    )
    assert.deepEqual(picture(story), red)
    assert.match(await sol(story, ' ＲＥＳＴＯＲＥ　 －－Confirm '), /^Restored 4 files.*\nPASS/)
    assert.deepEqual(picture(story), { ...green, 'junit.xml': red['junit.xml'] })
    await story.expect('PASS', { lacks: /your edit|failed/, sentBack })
    assert.equal(dsh.mock.sent(story.trigger).length, requests)
    assert.match(await sol(story, 'restore'), /nothing to restore/)

    await story.ask('What does sum do now?', [bash('cat sum.mjs'), 'It adds.'])
    await story.expect('PASS', { sentBack })
    assert.equal(told(story).length, 1)
    assert.match(told(story)[0], /"CHANGELOG.md", "greet.mjs", "lib\/extra.mjs", "sum.mjs"/)

    assert.match(await sol(story, 'Restore：Undo。'), /undone.*\nFAIL/)
    assert.deepEqual(picture(story), red)
    await story.ask('And now?', ['It subtracts.'])
    await story.expect('FAIL', {
      says: [/CHANGELOG.md \(\+1 -0, your edit/, /extra.mjs \(\+1 -0, new\)/],
      sentBack,
    })
    assert.match(told(story)[1], /has undone that/)
    assert.match(await sol(story, 'restore undo', 'error'), /no restore to undo/)
  })

  test('confirms only what was previewed, and leaves a secret alone', async () => {
    const blank = await Story.begin(dsh, NODE)
    assert.match(await sol(blank, 'restore --confirm', 'error'), /no PASS/)
    assert.match(await sol(blank, 'restore everything', 'error'), /Nothing was done/)

    const story = await passed({ '.env': 'A=1\n' })
    story.sh('echo "// mine" >> sum.mjs && echo A=2 > .env')
    let before = picture(story)
    assert.match(await sol(story, 'restore —confirm', 'error'), /needs a preview.*\n.*1 file:\n- sum.mjs/)
    assert.deepEqual(picture(story), before)
    story.sh('echo "// more" >> sum.mjs')
    before = picture(story)
    assert.match(
      await sol(story, 'restore --confirm', 'error'),
      /differ.*\n.*\n- sum.mjs \(\+0 -2, your edit/,
    )
    assert.deepEqual(picture(story), before)
    const done = await sol(story, 'restore --confirm')
    assert.match(done, /Left alone:\n- .env \(looks like a secret\)\nINCOMPLETE/)
    assert.equal(story.session.file('.env'), 'A=2\n')

    story.sh('echo "// later" >> sum.mjs')
    assert.match(await sol(story, 'restore undo', 'error'), /Nothing was changed.*later changes to sum.mjs/)
    assert.match(story.session.file('sum.mjs'), /later/)
  })

  test('the model hears of every restore since its last request', async () => {
    const story = await passed()
    for (const file of ['sum.mjs', 'greet.mjs']) {
      story.sh(`echo "// mine" >> ${file}`)
      await sol(story, 'restore')
      await sol(story, 'restore --confirm')
    }
    await story.ask('What does sum do?', [bash('cat sum.mjs'), 'It adds.'])
    assert.deepEqual(
      told(story)
        .join()
        .match(/\w+\.mjs/g),
      ['sum.mjs', 'greet.mjs'],
    )
  })

  test("an undo leaves a bent test the model's", async () => {
    const story = await passed()
    await story.ask('Make sum subtract', [spoil, edit('sum.test.mjs', '5)', '1)'), tests])
    await story.expect('INCOMPLETE', { says: /adds/ })
    await sol(story, 'restore')
    await sol(story, 'restore --confirm')
    await story.ask('New task: reword the greeting code', [
      edit('greet.mjs', "'Hello, '", '"Hello, "'),
      tests,
    ])
    await story.expect('PASS')
    await sol(story, 'restore undo')
    await (await story.ask('Run the tests', [tests])).expect('INCOMPLETE', {
      says: /adds/,
      lacks: /your edit/,
    })
  })

  test('is refused while a session, a subagent or a job runs in the folder', async () => {
    const story = await passed()
    const { session } = story
    story.sh('echo "// mine" >> sum.mjs')
    await sol(story, 'restore')
    const refused = async (who, words = 'restore --confirm') => {
      const before = session.file('sum.mjs')
      assert.match(await sol(story, words, 'error'), who)
      assert.equal(session.file('sum.mjs'), before)
    }
    const held = () => {
      const [reached, gate] = [latch(), latch()]
      return { reached, gate, step: () => reached.release() ?? gate.then(() => 'Done.') }
    }
    const during = async (teller, who, words) => {
      const { reached, gate, step } = held()
      const turn = await teller.start('Think it over', [step])
      await reached
      await refused(who, words)
      gate.release()
      await turn.ended()
    }
    await during(story, /^This session is running/)
    const { sessionId } = await dsh.rpc('session.create', { workspaceId: session.workspaceId })
    const other = new Story(dsh.session(sessionId, session.cwd))
    await other.session.command('/sol off')
    await during(other, /^Another session/)

    const child = held()
    const subtask = dsh.mock.on(`subtask ${session.id}`, [child.step])
    await story.ask('Have a helper think', [delegate(subtask, { run_in_background: true })])
    await child.reached
    await refused(/^A subagent/)
    child.gate.release()
    const isFree = async () => (await session.command('/sol restore')).kind === 'success'
    await until('the subagent to end', isFree)

    const job = 'API_TOKEN=hunter2 true; until test -e .git/go; do sleep 0.1; done'
    await other.session.command('/permission danger-full-access')
    await other.ask('Start the waiter', [bash(job, { run_in_background: true })])
    await refused(/^A background job \(API_TOKEN=… .*until test/)
    story.sh('touch .git/go')
    await until(
      'the restore',
      async () => (await session.command('/sol restore --confirm')).kind === 'success',
    )
    await during(other, /^Another session/, 'restore undo')
  })
})

test('a preview, the notice and the undo outlive a restart, and kill -9 in a restore loses nothing', async () => {
  const story = await passed()
  story.sh('echo "// mine" >> sum.mjs')
  const mine = picture(story)
  await sol(story, 'restore')
  await sol(story, 'restore --confirm')

  const killed = await passed()
  killed.sh('for n in $(seq 400); do echo $n > part$n.mjs; done')
  const before = picture(killed)
  await sol(killed, 'restore')
  const killAt = async (ending, says) => {
    await inside(dsh, 'dieAfterRename', { ending })
    await assert.rejects(killed.session.command('/sol restore --confirm'))
    await dsh.stop()
    assert.ok(readdirSync(killed.session.cwd).some((name) => name.startsWith('.tiller-')))
    await dsh.start()
    await killed.report()
    assert.equal((await killed.session.events()).filter(({ data }) => says.test(data?.text)).length, 1)
  }
  await killAt('-200.old', /restore was interrupted. It has been taken back/)
  assert.deepEqual(picture(killed), before)
  await killAt('.written', /interrupted. It has now been finished/)
  await killed.expect('PASS')
  await sol(killed, 'restore undo')
  assert.deepEqual(picture(killed), before)

  await (await story.ask('What does sum do?', ['It adds.'])).expect('PASS')
  assert.equal(told(story).length, 1)
  rmSync(join(dsh.home.env.DSH_HOME, 'tiller/snapshots'), { recursive: true })
  await sol(story, 'workflow reset')
  await sol(story, 'restore undo')
  assert.deepEqual(picture(story), mine)
  assert.match(await sol(killed, 'restore', 'error'), /expired/)
})

test('the panel previews, restores only what it showed, and undoes', async () => {
  const story = await passed({ '.env': 'A=1\n' })
  const { session } = story
  assert.equal((await view(session)).restore, null)
  await story.ask('Make sum subtract', [spoil, write('extra.mjs'), tests])
  story.sh('echo "- Mine." >> CHANGELOG.md && echo A=2 > .env')
  const page = await browser.open(dsh, { session })
  const panel = page.getByRole('dialog', { name: 'Sol', exact: true })
  const button = (name) => panel.getByRole('button', { name, exact: true })
  const preview = panel.getByRole('alertdialog', { name: 'Back to green' })
  await page.getByRole('button', { name: /^Sol: / }).click()
  await button('Back to green…').waitFor()
  await screenshot(page, 'sol-restore-offer')
  await button('Back to green…').press('Enter')
  await focused(preview)
  await page.keyboard.press('Escape')
  await button('Back to green…').press('Enter')
  await preview.getByRole('button', { name: /CHANGELOG.md.*your edit/ }).click()
  await preview.getByText('- - Mine.').waitFor()
  await preview.getByText('looks like a secret').waitFor()
  await screenshot(page, 'sol-restore-preview')
  assert.deepEqual(await seriousViolations(page), [])

  story.sh('echo A=1 > .env && echo "// mine" >> greet.mjs')
  // A preview that was typed elsewhere is not the one that this page shows.
  await sol(story, 'restore')
  const before = picture(story)
  await button('Restore').click()
  await panel.getByRole('alert').filter({ hasText: 'differ from the last preview' }).waitFor()
  await preview.getByRole('button', { name: /greet.mjs.*your edit/ }).waitFor()
  assert.deepEqual(picture(story), before)
  await button('Restore').click()
  await page.getByRole('button', { name: 'Sol: PASS' }).waitFor()
  assert.equal(session.file('extra.mjs'), undefined)
  await button('Undo restore').waitFor()
  await screenshot(page, 'sol-restore-done')
  await button('Undo restore').click()
  await button('Back to green…').waitFor()
  assert.deepEqual(picture(story), before)
  assert.deepEqual(page.errors, [])
})
