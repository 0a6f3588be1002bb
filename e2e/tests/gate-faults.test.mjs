// What the gate must neither let through nor ask about, and how its question looks and is answered.

import assert from 'node:assert/strict'
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, test } from 'node:test'
import { chat, resize, screenshot, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { BUNDLE, ON_OLD_HOST } from '../support/home.mjs'
import { bash, call } from '../support/mock.mjs'
import { mend, PROJECT, read, SOL, write } from '../support/sol.mjs'
import { RUNNER_ENV, Story } from '../support/story.mjs'
import { NO_CONFINEMENT } from '../support/unconfined.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh({
  model: SOL,
  env: RUNNER_ENV,
  patch: [NO_CONFINEMENT],
  prepare({ home }) {
    const folder = join(home.folder, 'wrappers')
    mkdirSync(folder)
    for (const name of ['rtk', 'quietly']) {
      writeFileSync(join(folder, name), '#!/bin/sh\nexec "$@"\n')
      chmodSync(join(folder, name), 0o755)
    }
    home.env.PATH = folder + delimiter + home.env.PATH
  },
})
const browser = useBrowser()

const QUESTION = 'What does sum.mjs do?'
const heredoc = (lines) => `cat > notes.txt <<'EOF'\n${'A line of the notes.\n'.repeat(lines)}EOF\n`

async function begin(files) {
  const story = await Story.begin(dsh, { ...PROJECT, 'data/db.txt': 'rows\n', ...files })
  story.sh('git init -q --bare .git/remote && git remote add origin .git/remote')
  return story
}

const pushed = (story) => story.sh('git --git-dir=.git/remote log --all --format=%s').trim()

/** Plays `steps`, and gives the questions, which are answered with `answers` in turn. */
async function answering(story, words, steps, ...answers) {
  const turn = await story.start(words, steps)
  const asked = []
  for (const answer of answers) asked.push(await story.session.answer(answer))
  await turn.ended()
  return asked
}

describe('the gate', { concurrency: 3 }, () => {
  test('allowing a test command for the session allows nothing else that starts like it', async () => {
    const manage = `import os, sys
if sys.argv[1] == 'flush': os.remove('data/db.txt')
else: print('tested', *sys.argv[2:])
`
    const story = await begin({ 'manage.py': manage })
    await story.session.command('/plan')
    const steps = ['test', 'test shop', 'flush'].map((words) => bash(`python3 manage.py ${words}`))
    const [, second] = await answering(story, 'Look around', steps, 'Allow for this session', 'Deny')
    assert.match(second.detail, /manage\.py flush/)
    assert.match(story.toolResults[1], /tested shop/)
    assert.equal(story.session.file('data/db.txt'), 'rows\n')
  })

  test('a line too long to parse asks', async () => {
    const story = await begin()
    const line = `${heredoc(3500)}git reset --hard; rm -rf data`
    const [{ detail }] = await answering(story, 'Add the notes', [bash(line)], 'Deny')
    assert.match(detail, /git reset --hard; rm -rf data`.*\n> It discards/)
    assert.equal(story.session.file('data/db.txt'), 'rows\n')
  })

  test('behind a wrapper a forced push asks, and behind rtk a read runs and a test counts', async () => {
    const story = await begin()
    await story.ask(QUESTION, [bash('rtk git status')])
    assert.match(story.toolResults[0], /On branch main/)
    await story.ask('Fix sum', [read('sum.mjs'), mend, bash('rtk node --test')])
    await story.expect('PASS')
    const pushes = ['rtk', 'quietly'].map((wrapper) => bash(`${wrapper} git push --force origin main`))
    await answering(story, 'Finish up', pushes, 'Deny', 'Deny')
    assert.equal(pushed(story), '')
  })

  test('work on the reply does not lift a ban', async () => {
    const story = await begin()
    await story.ask('read-only review of sum.mjs', [write('a.md')])
    assert.match(story.toolResults[0], /This task is read-only/)
    await story.ask('review this, change nothing')
    for (const words of ['translate that to Chinese', 'make it shorter', '写个提交信息']) {
      await answering(story, words, [write('a.md')], 'Keep read-only')
    }
    assert.equal(story.session.file('a.md'), undefined)
  })

  test('a push that was asked for runs, and any other asks with the verdict', async () => {
    const story = await begin()
    await story.ask('Fix sum', [read('sum.mjs'), mend, bash('node --test')])
    const push = bash('git commit -qam Add && git push -u origin main')
    const [unasked] = await answering(story, 'commit it', [push], 'Deny')
    assert.match(unasked.detail, /Sol's verdict\\?: PASS/)
    assert.equal(pushed(story), '')
    const [other] = await answering(story, 'push it', [bash('git push origin production')], 'Deny')
    assert.match(other.detail, /production/)
    const [forced] = await answering(story, 'commit and push', [push, bash('git push --force')], 'Deny')
    assert.match(forced.detail, /--force/)
    assert.equal(pushed(story), 'Add\nStart')
  })

  test('a typed yes allows changes', async () => {
    const story = await begin()
    const turn = await story.start(QUESTION, [write('a.md', 'a'), write('b.md', 'b')])
    const { rpcId, questions } = await story.session.question()
    const answers = [{ id: questions[0].id, selected: [], custom: 'yes go ahead' }]
    await dsh.respond(rpcId, { sessionId: story.session.id, answer: { answers } })
    await turn.ended()
    assert.deepEqual([story.session.file('a.md'), story.session.file('b.md')], ['a', 'b'])
  })

  test('headless in Plan prints the plan and ends', async () => {
    const { home, mock } = dsh
    await home.install(BUNDLE, 'headless')
    home.writePatch([{ id: 'tiller-plan', config: { defaultMode: 'plan' } }], 'headless')
    const plan = '# Mend sum\n\n1. Add instead of subtracting.'
    const run = async (trigger, ...options) => {
      mock.on(trigger, [call('exit_plan_mode', { plan }), write('a.md')])
      const { stdout } = await home.cli('--profile', 'headless', ...options, trigger)
      assert.equal(mock.sent(trigger).length, 1)
      return stdout
    }
    assert.equal(await run('plan the mending'), `${plan}\n`)
    if (ON_OLD_HOST) return
    const events = (await run('plan it for a script', '--json')).trim().split('\n').map(JSON.parse)
    assert.equal(events.at(-1).text, plan)
  })
})

test('a question shows a short call and every option, on a desktop and on a phone', async () => {
  const script = `python3 - <<'EOF'\n${'print(open("sum.mjs").read())\n'.repeat(40)}# the last line\nEOF`
  const release = `${heredoc(40)}git add -A && git commit -qm Notes && git push --force origin main`
  const cases = [
    ['heredoc', QUESTION, bash(script), /^python3 - <<'EOF' ↵ print/],
    ['write', QUESTION, write('docs/notes.md', 'A line.\n'.repeat(200)), /^write docs\/notes\.md$/],
    ['push', 'Add the notes', bash(release), /git push --force origin main$/],
    ['zh', QUESTION, bash(heredoc(40)), /^cat > notes/, 'zh-CN'],
  ]
  for (const [name, words, step, shown, locale] of cases) {
    const story = await begin()
    const page = await browser.open(dsh, { session: story.session, locale, dark: name === 'write' })
    // The edit makes Sol's verdict a long one.
    const turn = await story.start(words, name === 'push' ? [read('sum.mjs'), mend, step] : [step])
    const options = page.getByRole('radio')
    await options.first().waitFor()
    assert.match(await page.locator('blockquote code').first().innerText(), shown)
    for (const width of [1400, 390]) {
      await resize(page, width, 850)
      const shareInView = (option) =>
        new Promise((resolve) => {
          new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio)).observe(option)
        })
      await until(
        `the last option to show for ${name} at ${width} px`,
        async () => (await options.last().evaluate(shareInView)) > 0.99,
      )
      await screenshot(page, `question-${name}-${width}-${ON_OLD_HOST ? '0.1' : '0.2'}`)
    }
    if (name === 'heredoc') {
      await chat(page).getByText('Run a command', { exact: true }).click()
      await chat(page)
        .getByText(/the last line/)
        .first()
        .waitFor()
    }
    await story.session.answer(/^(Deny|Keep read-only|保持只读)$/)
    await page.close()
    await turn.ended()
  }
})
