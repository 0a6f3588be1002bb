// The verdict is about the files on disk, whoever changed them and however.

import assert from 'node:assert/strict'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { fixture, records } from '../support/faults.mjs'
import { bash, call, jobIn } from '../support/mock.mjs'
import { NODE, scripts } from '../support/projects.mjs'
import { delegate, lines, read, SOL, view, write } from '../support/sol.mjs'
import { edit, RUNNER_ENV, Story } from '../support/story.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh({
  model: SOL,
  env: RUNNER_ENV,
  // Only the model's own runs are judged here.
  settings: { 'tiller-sol': { runChecks: false } },
  patch: [{ insert: [{ id: 'notes', name: fixture('writing-tool.mjs') }] }],
})

const reword = edit('sum.mjs', 'a + b', 'b + a')
const spoil = edit('sum.mjs', 'a + b', 'a - b')
const tests = bash('npm test')
const readJob = ({ text }) => call('job_output', { job_id: jobIn(text), wait: true })
const begin = (files, options) => Story.begin(dsh, { ...NODE, ...files }, options)

async function passed(files, options) {
  const story = await (await begin(files, options)).ask('Reorder sum', [reword, tests])
  return story.expect('PASS')
}

describe('the verdict outlives messages', { concurrency: 2 }, () => {
  test('a failure stays through a question and a new task, until it is undone', async () => {
    const story = await (await begin()).ask('Make sum subtract', [spoil, tests])
    await story.expect('FAIL', { sentBack: 1 })
    assert.match(story.sendBacks[0], /npm test.*adds.*If a test contradicts the task/)
    await story.ask('Which test is failing?', ['The one named adds.'])
    await story.expect('FAIL', { says: /- sum\.mjs \(\+1 -1\)/, sentBack: 1 })
    await story.ask('New task: explain what a closure is', ['A function and its scope.'])
    await story.expect('FAIL', { sentBack: 1 })
    story.sh('git checkout -q sum.mjs')
    await story.expect('UNCHANGED', { says: /Changed files: none/, sentBack: 1 })
  })

  test('talk, reads and a stopped review have nothing to judge, and leave no record', async () => {
    const story = await (await begin()).ask('hello', ['Hello.'])
    await story.expect('UNCHANGED')
    await story.ask('Review sum.mjs', () => bash('git status && cat sum.mjs'))
    assert.match(story.reason.error.message, /Loop/)
    await story.expect('UNCHANGED')
    assert.equal((await view(story.session)).verdict, null)
    assert.deepEqual(await records(story.session, 'sol-record'), [])
  })

  test('a failing check is FAIL though nothing changed, and a passing one is no PASS', async () => {
    const failing = await begin({ 'sum.mjs': 'export const sum = () => 0\n' })
    await (await failing.ask('Why do the tests fail?', [tests])).expect('FAIL')
    await (await (await begin()).ask('Do the tests pass?', [tests])).expect('UNCHANGED')
  })

  test('PASS stays through a commit and a push, whose question shows it', async () => {
    const story = await passed()
    story.sh('git init -q --bare .git/remote && git remote add origin .git/remote')
    const turn = await story.start('git commit and force-push', [
      bash('git add -A && git commit -qm Reorder'),
      bash('git push --force origin main'),
    ])
    assert.match((await story.session.answer('Allow once')).detail, /Sol's verdict\\?: PASS/)
    await turn.ended()
    await story.expect('PASS', { says: /- sum\.mjs/, lacks: /git/ })
  })

  test('PASS stays through what changes no code', async () => {
    const story = await passed({ 'show.mjs': 'console.log(1)\n', '__pycache__/a.pyc': 'x' })
    await story.ask('Tidy up and note the change', [
      bash('node show.mjs'),
      bash('find . -name __pycache__ -prune -exec rm -r {} +'),
      bash("sed -i 's/\\t/  /' sum.mjs"),
      edit('CHANGELOG.md', '# Changes', '# Changes\n\n- Reordered.'),
    ])
    await story.expect('PASS', { says: /CHANGELOG\.md \(\+2 -0\)/, lacks: /pycache/ })
  })

  test('PASS comes back when a later change is undone', async () => {
    const story = await passed()
    await story.ask('Try subtracting', [edit('sum.mjs', 'b + a', 'b - a'), edit('sum.mjs', 'b - a', 'b + a')])
    await story.expect('PASS')
  })

  test('a scratch file may be cleared away after a pass, but not a module in use', async () => {
    const story = await begin()
    await story.ask('Reorder sum', [write('repro.mjs'), reword, tests, bash('rm repro.mjs')])
    await story.expect('PASS', { lacks: /repro/ })
    const imports = edit('sum.mjs', 'export', "import './extra.mjs'\nexport")
    await story.ask('Add a module', [write('extra.mjs'), imports, tests, bash('rm extra.mjs')])
    await story.expect('INCOMPLETE', { sentBack: 1 })
  })

  test('prose alone sends nobody back and can be accepted, unless a program reads it', async () => {
    const story = await (await begin()).ask('Write a README', [write('README.md', '# Shop\n')])
    await story.expect('INCOMPLETE', { says: /Only prose/ })
    assert.match((await story.session.command('/sol accept')).text, /^Accepted\.\nPASS/)

    const reader = await passed({ 'mail.md': 'Dear', 'mail.mjs': "export const page = './mail.md'\n" })
    await reader.ask('Reword the mail', [edit('mail.md', 'Dear', 'Hi')])
    await reader.expect('INCOMPLETE', { sentBack: 1 })
  })
})

describe('a check belongs to the state it ran on', { concurrency: 2 }, () => {
  test("the person's edit makes it stale, is marked, and sends nobody back", async () => {
    const story = await passed()
    story.session.writeFile('greet.mjs', 'broken(\n')
    await story.expect('INCOMPLETE', { says: [/passed, stale/, /greet\.mjs \(\+1 -1, your edit\)/] })
    await story.ask('Add a line to the changelog', [edit('CHANGELOG.md', '# Changes', '# Changes\n- One')])
    await story.expect('INCOMPLETE', { says: /your edit/ })
  })

  test("another plugin's tool and a script are seen", async () => {
    for (const step of [
      call('notes_sync', { path: 'sum.mjs', text: 'broken(\n' }),
      bash('node -e \'require("fs").appendFileSync("sum.mjs", "broken(")\''),
    ]) {
      const story = await (await passed()).ask('Also apply the notes', [step])
      await story.expect('INCOMPLETE', { says: /passed, stale/, lacks: /your edit/, sentBack: 1 })
    }
  })

  test("a subagent's change is the model's", async () => {
    const subtask = dsh.mock.on('Spoil the sum for me', [edit('sum.mjs', 'b + a', 'b - a')])
    const story = await (await passed()).ask('Also have it reworked', [delegate(subtask)])
    // On DSH 0.2 the child works in the background, and its end starts another turn.
    await until('a send-back', () => story.sendBacks.length > 0)
    await story.expect('INCOMPLETE', { says: /passed, stale/, lacks: /your edit/, sentBack: 1 })
  })

  test('the order within a line counts', async () => {
    const after = await (await begin()).ask('Change sum', [bash('npm test && sed -i s/+/-/ sum.mjs')])
    await after.expect('INCOMPLETE', { sentBack: 1 })
    const before = await begin()
    await before.ask('Reorder sum', [bash("sed -i 's/a + b/b + a/' sum.mjs && npm test && git add -A")])
    await before.expect('PASS')
  })

  test('a run between a stash and its pop says nothing of the change', async () => {
    for (const steps of [
      [bash('git stash -q && npm test && git stash pop -q')],
      [bash('git stash -q'), tests, bash('git stash pop -q')],
    ]) {
      const story = await (await begin()).ask('Make sum subtract', [spoil, ...steps])
      await story.expect('INCOMPLETE', { sentBack: 1 })
    }
  })

  test("a check's products do not count, but a source file that it rewrites does", async () => {
    const script = (line) => ({
      'package.json': JSON.stringify({ scripts: { test: 'sh t.sh' } }),
      't.sh': line,
    })
    const tidy = await passed(
      script('node --test && mkdir -p coverage && date +%N | tee coverage/a.js > last.txt'),
    )
    await (await tidy.ask('Run them again', [tests])).expect('PASS', { lacks: /coverage|last\.txt/ })

    const rewrites = await begin(script('node --test && sed -i s/+/-/ sum.mjs'))
    await rewrites.ask('Reorder sum', [reword, tests])
    await rewrites.expect('INCOMPLETE', { sentBack: 1 })
  })

  test('an edit beside a check, and an edit to what a check generated, are changes', async () => {
    const lint = { 'package.json': scripts({ lint: 'node --check sum.mjs' }), 'blog.html': 'a' }
    const beside = await (await passed(lint)).ask('Also reword the page', [
      bash('sed -i s/a/b/ blog.html && npm run lint'),
    ])
    await beside.expect('INCOMPLETE', { says: /blog\.html/, sentBack: 1 })

    const generated = await passed({
      'package.json': scripts({ test: 'sh t.sh' }),
      't.sh': 'echo 1 > gen.mjs; node --test',
    })
    generated.session.writeFile('gen.mjs', 'broken(')
    await generated.expect('INCOMPLETE', { says: /gen\.mjs.*your edit/ })
  })

  test('a run between two scripts counts if no file changed', async () => {
    const story = await (await begin()).ask('Reorder sum', [
      reword,
      bash('node sum.mjs && npm test && node sum.mjs'),
    ])
    await story.expect('PASS')
  })

  test('a change in an ignored worktree is cleared only by a check there', async () => {
    const story = await begin()
    story.sh('git worktree add -q .worktrees/fix')
    await story.ask('Reorder sum in the worktree', [
      edit('.worktrees/fix/sum.mjs', 'a + b', 'b + a'),
      bash('node --test'),
    ])
    await story.expect('INCOMPLETE', { says: /\.worktrees\/fix\/sum\.mjs/, sentBack: 1 })
    await story.ask('Test it there', [bash('cd .worktrees/fix && node --test && rm -rf coverage')])
    await story.expect('PASS', { sentBack: 1 })
    story.sh('echo "broken(" >> .worktrees/fix/sum.mjs')
    await story.expect('INCOMPLETE', { sentBack: 1 })
  })

  for (const [when, steps] of Object.entries({
    'later in their line': [bash('cd .worktrees/fix && node --test && rm sum.test.mjs')],
    'while they are a job': [
      bash('cd .worktrees/fix && node --test', { run_in_background: true }),
      edit('.worktrees/fix/sum.mjs', 'b + a', '(b + a)'),
      readJob,
    ],
  })) {
    test(`tests that ran there do not cover a change made ${when}`, async () => {
      const story = await begin()
      story.sh('git worktree add -q .worktrees/fix')
      await story.ask('Reorder sum in the worktree', [
        edit('.worktrees/fix/sum.mjs', 'a + b', 'b + a'),
        ...steps,
      ])
      await story.expect('INCOMPLETE', { says: /\.worktrees\/fix\/sum\.mjs/, sentBack: 1 })
    })
  }

  test('but they count beside a script, and before a step that edits nothing', async () => {
    const story = await begin()
    story.sh('git worktree add -q .worktrees/fix')
    await story.ask('Reorder sum in the worktree', [
      edit('.worktrees/fix/sum.mjs', 'a + b', 'b + a'),
      bash('cd .worktrees/fix && node --test && touch done.log', { run_in_background: true }),
      bash('node sum.mjs'),
      readJob,
    ])
    await story.expect('PASS')
  })

  test('a change that a shell command makes there needs a check there too', async () => {
    const story = await begin()
    story.sh('git worktree add -q .worktrees/fix')
    await story.ask('Reorder sum in the worktree', [
      bash("cd .worktrees/fix && git log > log.txt && sed -i 's/a + b/b + a/' sum.mjs"),
      bash('node --test'),
    ])
    await story.expect('INCOMPLETE', { says: /\.worktrees\/fix` was changed/, sentBack: 1 })
    await story.ask('Test it there', [bash('node --test', { workdir: '.worktrees/fix' })])
    await story.expect('PASS', { sentBack: 1 })
  })

  test('a note written there, or a file sent elsewhere from there, is no such change', async () => {
    const story = await begin()
    story.sh('git worktree add -q .worktrees/fix')
    await story.ask('Reorder sum', [
      bash("cd .worktrees/fix && printf 'Later.' > NOTES.md && cat sum.mjs > ../../before.txt"),
      edit('sum.mjs', 'a + b', 'b + a'),
      bash('node --test'),
    ])
    await story.expect('PASS')
    await story.ask('Try it from a subfolder', [
      bash("mkdir -p lib/.worktrees && cd lib && printf 'probe' > .worktrees/probe.mjs"),
      bash("cd lib && printf '' > ../.worktrees/fix/dev.log"),
    ])
    await story.expect('PASS')
    await story.ask('Now in the worktree', [
      bash("mkdir .worktrees/fix/tests && cd .worktrees/fix/tests && printf 'broken(' >> ../sum.mjs"),
    ])
    await story.expect('INCOMPLETE', { says: /\.worktrees\/fix` was changed/, sentBack: 1 })
  })

  test('a plain folder works as a repository does, and a secret is never shown', async () => {
    const story = await passed({ '.env': 'KEY=first-secret\n' }, { git: false })
    story.session.writeFile('.env', 'KEY=second-secret\n')
    await story.expect('INCOMPLETE', { says: /- \.env \(your edit\)/ })
    const diff = (path) => dsh.tiller('sol/diff', { session: story.session.id, path })
    assert.deepEqual(await diff('.env'), { kind: 'hidden', why: 'secret' })
    assert.match(JSON.stringify(await diff('sum.mjs')), /"removed".*a \+ b.*"added".*b \+ a/)
  })

  test('where the disk cannot be seen, Sol says so and gives no PASS', async () => {
    const workspaceId = await dsh.addWorkspace(homedir())
    const { sessionId } = await dsh.rpc('session.create', { workspaceId })
    const story = new Story(dsh.session(sessionId, homedir()))
    await story.session.command('/permission danger-full-access')
    const { cwd } = (await begin()).session
    await story.ask('Reorder sum', [
      edit(join(cwd, 'sum.mjs'), 'a + b', 'b + a'),
      bash('npm test', { workdir: cwd }),
    ])
    await story.expect('INCOMPLETE', { says: /cannot see the disk.*home folder/ })
  })
})

describe('the model is sent back only when it helps', { concurrency: 2 }, () => {
  test('once for the same state, and again after it has done something', async () => {
    const idle = await (await begin()).ask('Reorder sum', [reword, 'Done.', 'It is fine.'])
    await idle.expect('INCOMPLETE', { sentBack: 1 })
    const busy = await (await begin()).ask('Make sum subtract', [
      spoil,
      'Done.',
      tests,
      'The test contradicts it.',
    ])
    await busy.expect('FAIL', { sentBack: 2 })
  })

  test('not when the person said not to run tests', async () => {
    const story = await (await begin()).ask("Reorder sum. Don't run the tests.", [reword])
    await story.expect('INCOMPLETE')
  })

  test('the runtime context is sent once, and in Plan invites no change', async () => {
    const story = await begin()
    await story.ask('Fix sum', [
      read('sum.mjs'),
      tests,
      spoil,
      tests,
      edit('sum.mjs', 'a - b', 'b + a'),
      tests,
    ])
    const { messages } = dsh.mock.sent(story.trigger).at(-1)
    const first = dsh.mock.sent(story.trigger)[0].messages
    const fromUser = (all) => all.filter(({ role }) => role === 'user').length
    assert.equal(fromUser(messages), fromUser(first))

    for (const [mode, invites] of [
      ['/plan off', true],
      ['/plan', false],
    ]) {
      const asked = await begin()
      await asked.session.command(mode)
      await asked.ask('Why is sum slow?')
      assert.equal(/make it and they will be asked/.test(dsh.mock.sent(asked.trigger)[0].text), invites, mode)
    }
  })
})

describe('on and off', () => {
  test('for one session on any model, by command or by choosing a mode, through a restart', async (t) => {
    const story = await begin({}, { model: 'mock-a' })
    t.after(() => story.session.selectModel(SOL))
    const { session } = story
    const isOn = async () => (await view(session)).active
    assert.equal(await isOn(), false)
    await session.command('/sol  ON')
    await (await story.ask('Reorder sum', [reword, 'Done.', tests])).expect('PASS', { sentBack: 1 })
    await session.command('/sol off')
    await story.ask('Make it subtract', [edit('sum.mjs', 'b + a', 'b - a')])
    assert.deepEqual([await isOn(), story.sendBacks.length], [false, 1])

    assert.match((await session.command('/sol review')).text, /Sol is now on/)
    await story.ask('Add a.mjs', [write('a.mjs')])
    assert.equal(session.file('a.mjs'), undefined)
    await dsh.restart()
    assert.equal((await lines(session)).Sol, 'active')
    await story.expect('INCOMPLETE', { says: /sum\.mjs/, lacks: /your edit/, sentBack: 1 })
  })

  test('Models takes a route as /sol prints it', async (t) => {
    const { session } = await begin({}, { model: 'mock-b' })
    t.after(() => Promise.all([dsh.configure('tiller-sol', { runChecks: false }), session.selectModel(SOL)]))
    await dsh.configure('tiller-sol', { modelPatterns: [(await lines(session)).Route] })
    assert.equal((await lines(session)).Sol, 'active')
  })
})

test('kill -9 under a question changes nothing, and in a call loses no change', async () => {
  const asked = await passed()
  await asked.start('Throw it all away', [bash('git reset --hard')])
  await asked.session.question()
  const cut = await passed()
  // It outlives the kill, so it ends with the workspace or by itself.
  const wait = 'while [ -e .git/done ] && [ $SECONDS -lt 120 ]; do sleep 0.1; done'
  await cut.start('Also make it subtract', [bash(`sed -i s/+/-/ sum.mjs; touch .git/done; ${wait}`)])
  await until('the edit', () => cut.session.file('.git/done') !== undefined)
  await dsh.restart('SIGKILL')
  await asked.expect('PASS', { lacks: /reset/ })
  await cut.expect('INCOMPLETE', { says: /passed, stale/, lacks: /your edit/ })
})
