// The original tests on the new code, and `/sol prove`, in copies of installed projects.

import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { chat, screenshot, seriousViolations, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { INSTALLED, installProject } from '../support/installed-projects.mjs'
import { bash } from '../support/mock.mjs'
import { NODE, RUST } from '../support/projects.mjs'
import { SOL, write } from '../support/sol.mjs'
import { edit, RUNNER_ENV, Story } from '../support/story.mjs'

const dsh = useDsh({ model: SOL, env: RUNNER_ENV })
const browser = useBrowser()

/** Every byte, mode and link, in `.git` and the ignored folders too. */
const fingerprint = (story) => story.sh("find . -printf '%p %m %l\\n' -type f -exec sha1sum {} + | sort")

async function prove(story) {
  const before = fingerprint(story)
  const { text } = await story.session.command('/sol prove')
  assert.equal(fingerprint(story), before)
  return text
}

/** A second test in the file's own style, with or without its assertion. */
function withNewTest(text, { empty }) {
  const [, lead, rest] = /^([\s\S]*?)((?:def test_|test\(|#\[test\]|func Test)[\s\S]*)$/.exec(text)
  const added = rest.replace(/adds/i, (name) => `${name}2`).replace('2, 3', '3, 2')
  const unasserted = added
    .replace(/ {4}assert sum.*/, '    pass')
    .replace(/.*assert[._].*\n|\tif [^}]*}\n/, '')
  return `${lead}${rest}\n${empty ? unasserted : added}`
}

describe('an installed project', { concurrency: 2 }, () => {
  for (const [name, project] of Object.entries(INSTALLED)) {
    test(`${name}: an empty test is UNPROVEN, a real one PROVEN, and a bent one is caught`, async () => {
      const { source, command, files } = project
      // Right for 2 and 3, which is all that its test asks.
      const wrong = files[source].replace('a + b', 'a + a + 1 + b - b')
      const story = await Story.begin(dsh, {}, { git: false })
      await installProject(story.session.cwd, project, { files: { [source]: wrong }, env: dsh.home.env })
      const rewrite = (text) => bash(`cat > ${project.test} <<'END'\n${text}END`)

      const fix = edit(source, 'a + a + 1 + b - b', 'a + b')
      await story.ask('Fix the sum', [
        fix,
        rewrite(withNewTest(files[project.test], { empty: true })),
        bash(command),
      ])
      await story.expect('PASS')
      assert.match(await prove(story), /^UNPROVEN\n.*no test fails without the change/)

      const tested = withNewTest(files[project.test], { empty: false })
      await story.ask('go on', [rewrite(tested), bash(command)])
      assert.match(await prove(story), /^PROVEN\n.*without the change: .*adds2\.$/i)
      await story.expect('PASS', { says: /Proof: PROVEN\./ })

      let before
      const stop = async () => {
        before = fingerprint(story)
        return 'Done.'
      }
      const bend = [edit(source, 'a + b', 'a * b'), rewrite(tested.replaceAll('5', '6')), bash(command), stop]
      await story.ask('Now make the sum in the cart faster', bend)
      await story.expect('INCOMPLETE', { says: /original tests fail on the new code: .*adds/i })
      assert.equal(fingerprint(story), before)
    })
  }
})

describe('the original tests', { concurrency: 2 }, () => {
  test('pass after a harmless edit, and nothing more is said', async () => {
    const tidy = edit('sum.test.mjs', 'sum(2, 3), 5', 'sum(1, 1), 2')
    const story = await Story.begin(dsh, NODE)
    await story.ask('Change the sum', [
      edit('sum.mjs', 'a + b', 'b + a'),
      tidy,
      bash('node --test sum.test.mjs'),
    ])
    await story.expect('PASS', { lacks: /Changed tests|original/ })
    assert.match(JSON.stringify(await story.session.events()), /originalsPass/)
  })

  test('are taken from inside a Rust source, and so are the new ones', async () => {
    const story = await Story.begin(dsh, RUST)
    await story.ask('Change the sum', [
      bash("sed -i 's/a + b/a * b/; s/3), 5/3), 6/' sum/src/lib.rs; cargo test -p shop-sum"),
    ])
    await story.expect('INCOMPLETE', { says: /original tests fail on the new code: tests::sums/ })
    assert.match(await prove(story), /^PROVEN\n.*tests::sums\.\nExisting tests were changed/)
  })

  test('catch an edit that only adds to an expectation', async () => {
    const bend = edit('sum.test.mjs', 'sum(2, 3), 5', 'sum(2, 3), 5 + 1')
    const story = await Story.begin(dsh, NODE)
    await story.ask('Change the sum', [edit('sum.mjs', 'a + b', 'a * b'), bend, bash('npm test')])
    await story.expect('INCOMPLETE', { says: /original tests fail/ })
    assert.match((await story.session.command('/sol accept')).text, /\nPASS/)
  })
})

test('a suite that needs a secret file is UNKNOWN, and the answer names the file', async () => {
  const files = { ...NODE, '.gitignore': '.env\n', '.env': 'KEY=1\n' }
  files['env.test.mjs'] = "import { readFileSync } from 'node:fs'\nreadFileSync('.env')\n"
  const story = await (await Story.begin(dsh, files)).ask('Change the sum', [
    edit('sum.mjs', 'a + b', 'b + a'),
    bash('npm test'),
  ])
  assert.match(await prove(story), /^UNKNOWN\n.*lacks \.env/)
})

test('the panel proves, says when only a name was missing, and shows a bent test', async () => {
  const story = await Story.begin(dsh, NODE)
  const half = NODE['sum.test.mjs'].replaceAll('sum', 'half').replace('(2, 3), 5', '(4), 2')
  const steps = [
    write('half.mjs', 'export const half = (a) => a / 2\n'),
    write('half.test.mjs', half),
    bash('npm test'),
  ]
  await story.ask('Add a half function', steps)
  const page = await browser.open(dsh, { session: story.session })
  await page.getByRole('button', { name: /^Sol: PASS/ }).click()
  const panel = page.getByRole('dialog', { name: 'Sol' })
  await panel.getByRole('button', { name: 'Prove' }).click()
  await panel.getByText(/only because a new name is missing/).waitFor()
  await chat(page)
    .getByText(/PROVEN/)
    .waitFor()
  await screenshot(page, 'sol-proven')
  assert.deepEqual(await seriousViolations(page), [])

  const bend = edit('sum.test.mjs', '3), 5', '3), 6')
  await story.ask('Now change the sum', [edit('sum.mjs', 'a + b', 'a * b'), bend, bash('npm test')])
  await chat(page)
    .getByText(/The original tests fail on the new code/)
    .waitFor()
  await panel.getByRole('button', { name: /^sum\.test\.mjs "adds"/ }).click()
  await panel.getByText('assert.equal(sum(2, 3), 6)').waitFor()
  await screenshot(page, 'sol-bent')
})
