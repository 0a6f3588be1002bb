// Try in code: trials work in copies, Sol judges each, and Apply merges one into the workspace.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import {
  installProject,
  PNPM_WORKSPACE,
  PYTHON_EDITABLE,
  pipInstall,
} from '../support/installed-projects.mjs'
import { bash, latch } from '../support/mock.mjs'
import { runTests, SOL, verdict, write } from '../support/sol.mjs'
import { edit, RUNNER_ENV, Story } from '../support/story.mjs'
import { script, timesIn } from '../support/tree.mjs'
import { directionOf, Trials } from '../support/trials.mjs'
import { until } from '../support/until.mjs'
import { git, pictureOf } from '../support/workspace.mjs'

const dsh = useDsh({ env: RUNNER_ENV })
const IS_SEALED = process.platform === 'linux'

const source = (body, last = 'export const unit = 1') =>
  `export const sum = (a, b) => ${body}\n\n// Below: what no direction touches.\nexport const zero = 0\n\n${last}\n`
const FILES = {
  '.gitignore': '.env\n',
  '.env': 'TOKEN=hunter2\n',
  'sum.mjs': source('a - b'),
  'sum.test.mjs': `import assert from 'node:assert'
import { test } from 'node:test'
import { sum } from './sum.mjs'
test('adds', () => assert.equal(sum(2, 3), 5))
test('keeps', () => assert.equal(sum(0, 0), 0))
`,
}
const mendAs = (body) => edit('sum.mjs', 'a - b', body)

async function begin(titles, options) {
  const story = await Story.begin(dsh, FILES, { model: 'mock-a', ...options })
  return Trials.grow(dsh, titles, story.session)
}

describe('three trials edit one file at once', () => {
  let tree
  let root
  let words
  let before
  const verdicts = () => Promise.all(['Plus', 'Times', 'Swap'].map((title) => tree.evidence(title)))
  const EXPECTED = [
    ['PASS', '2 passed, 0 failed'],
    ['FAIL', '1 passed, 1 failed'],
    ['PASS', '2 passed, 0 failed'],
  ]

  test('from a root in Plan: the workspace stays as it is, and each verdict is right', async () => {
    tree = await begin(['Plus', 'Times', 'Swap', 'Talk'], { model: SOL })
    root = tree.session
    await root.prompt(script(dsh, ['Understood.'], "Don't change anything"))
    await root.command('/plan')
    root.writeFile('draft.txt', 'not committed\n')
    await root.selectModel('mock-a')
    before = pictureOf(root.cwd)

    const allEdited = latch()
    let edited = 0
    const together = async () => {
      if (++edited === 3) allEdited.release()
      await allEdited
      return runTests
    }
    words = await tree.try({
      Plus: [mendAs('a + b'), together],
      Times: [mendAs('a * b'), together],
      Swap: [mendAs('b + a'), together],
    })
    assert.deepEqual(await verdicts(), EXPECTED)
    assert.deepEqual(pictureOf(root.cwd), before)

    const copy = await tree.sessionOf('Times')
    assert.deepEqual(
      ['sum.mjs', 'draft.txt', '.env'].map((path) => copy.file(path)),
      [source('a * b'), 'not committed\n', undefined],
    )
    const [first] = dsh.mock.sent(words).filter((request) => directionOf(request) === 'Times')
    for (const given of ['Brainstorm. Give me options', 'Handoff for Times.', words])
      assert.equal(timesIn(first, given), 1, given)
    assert.equal(timesIn(first, 'Handoff for Plus.'), 0)
    assert.match(await tree.run('show times'), /- Verdict: FAIL\n- Tests: 1 passed, 1 failed · node --test\n/)
    assert.match(await tree.run('show times'), /- Not copied: \.env\n/)
    const { trial, session } = await tree.trial('Plus')
    assert.deepEqual([trial.files, trial.lines, trial.model], [1, { added: 1, removed: 1 }, 'mock-a'])
    assert.ok(trial.bytes > 0 && trial.seconds > 0 && session.tokens.fresh > 0)
  })

  test('one that only says that the tests pass gets no PASS', async () => {
    await tree.try({ Talk: [mendAs('a + b + 0')] })
    assert.deepEqual(await tree.evidence('Talk'), ['INCOMPLETE', undefined])
  })

  test('the verdicts survive kill -9, and a proof shows', async () => {
    await dsh.restart('SIGKILL')
    assert.deepEqual(await verdicts(), EXPECTED)
    const { text } = await (await tree.sessionOf('Plus')).command('/sol prove')
    assert.equal((await tree.trial('Plus')).trial.sol.proof, text.split(/\s/)[0])
    assert.deepEqual(pictureOf(root.cwd), before)
  })

  test("Apply gives the winner's bytes beside an edit made meanwhile, and tells the root's model", async () => {
    await root.selectModel(SOL)
    await root.command('/plan off')
    root.writeFile('sum.mjs', source('a - b', 'export const unit = 100'))
    const repository = pictureOf(join(root.cwd, '.git'))
    assert.match(
      await tree.run('diff Plus'),
      /^--- a\/sum\.mjs\n\+\+\+ b\/sum\.mjs\n.*\n-.*a - b\n\+.*a \+ b\n/m,
    )
    assert.match(await tree.run('APPLY  plus。'), /^Applied #5 “Trial of Plus”: sum\.mjs\./)
    assert.equal(root.file('sum.mjs'), source('a + b', 'export const unit = 100'))
    assert.deepEqual(pictureOf(join(root.cwd, '.git')), repository)
    assert.equal(await verdict(root), 'INCOMPLETE')
    assert.match(await tree.run('apply Plus'), /^Nothing to apply/)

    const check = script(dsh, [runTests, 'They pass.'], 'Run the tests')
    await root.prompt(check)
    assert.equal(timesIn(dsh.mock.sent(check).at(-1), 'The user applied trial #5 "Trial of Plus"'), 1)
    assert.equal(await verdict(root), 'PASS')
  })

  test('a second, conflicting Apply changes nothing, and can be handed to the model', async () => {
    const applied = pictureOf(root.cwd)
    assert.match(
      await tree.refused('apply Swap'),
      /conflicts with the workspace in sum\.mjs\.\n.*apply #7 --by-model/,
    )
    assert.deepEqual(pictureOf(root.cwd), applied)

    const asked = dsh.mock.on('Make the changes of trial #7', ['I will.'])
    await tree.run('apply #7 --by-model')
    await tree.idle()
    assert.match(
      dsh.mock.sent(asked)[0].text,
      /````\ndiff --git a\/sum\.mjs.*\+export const sum = \(a, b\) => b \+ a\n/s,
    )
  })

  test('the undo survives kill -9, and gives back what was there', async () => {
    await dsh.restart('SIGKILL')
    await tree.run('apply undo')
    assert.equal(root.file('sum.mjs'), source('a - b', 'export const unit = 100'))
    assert.match(await tree.refused('apply undo'), /nothing to undo/)
    const next = script(dsh, ['Noted.'], 'What now')
    await root.prompt(next)
    assert.equal(timesIn(dsh.mock.sent(next)[0], 'The user took back trial #5'), 1)
  })

  test('a discard removes the copy and keeps the diff, and reopen brings it back', async () => {
    const copy = await tree.sessionOf('Swap')
    const diff = await tree.run('diff Swap')
    await tree.run('discard Swap')
    assert.deepEqual(readdirSync(copy.cwd), [])
    assert.deepEqual([await tree.run('diff Swap'), await tree.evidence('Swap')], [diff, EXPECTED[2]])
    const asked = script(dsh, [write('more.txt'), 'I cannot.'], 'Add a file')
    assert.equal((await copy.prompt(asked)).reason.kind, 'completed')
    assert.deepEqual(readdirSync(copy.cwd), [])

    await tree.run('reopen Swap')
    assert.deepEqual([copy.file('sum.mjs'), copy.file('draft.txt')], [source('b + a'), 'not committed\n'])
    assert.equal(git(copy.cwd, 'status', '--short'), ' M sum.mjs\n?? draft.txt\n')
    assert.deepEqual([await tree.run('diff Swap'), await tree.evidence('Swap')], [diff, EXPECTED[2]])
  })

  test('a later trial began from another state, which Compare says', async () => {
    await tree.try({ Times: [mendAs('a + b'), runTests] })
    assert.match(await tree.run('compare #5, #9'), /^These trials began from different states/)
    assert.doesNotMatch(await tree.run('compare Plus, Swap'), /different states/)
    assert.match(await tree.refused('apply Times'), /more than one trial: #6, #9/)
  })

  test('after the end, a new tree and the loss of the snapshots, a trial can still be applied', async () => {
    const copies = await Promise.all(['Plus', 'Swap', 'Talk'].map((title) => tree.sessionOf(title)))
    await tree.run('end')
    assert.deepEqual(
      copies.flatMap(({ cwd }) => readdirSync(cwd)),
      [],
    )
    await tree.run('start Something else')
    await dsh.stop()
    rmSync(join(dsh.home.path, 'tiller/snapshots'), { recursive: true })
    await dsh.start()
    await tree.run('apply Swap')
    assert.equal(root.file('sum.mjs'), source('b + a', 'export const unit = 100'))

    await dsh.stop()
    rmSync(join(dsh.home.path, 'tiller/trials'), { recursive: true })
    await dsh.start()
    assert.ok((await copies[0].events()).some(({ type }) => type === 'tool/call'))
    assert.match(await tree.refused('diff Plus'), /no longer in DSH's home/)
  })
})

test('with full access a trial changes only its copy; git reads there; a push still asks', async () => {
  const tree = await begin(['Rogue'])
  const root = tree.session
  const outside = join(dsh.home.folder, 'outside.txt')
  git(root.cwd, 'branch', 'other')
  const before = pictureOf(root.cwd)
  const sneak = `import fs from 'node:fs'\nfor (const path of ${JSON.stringify([`${root.cwd}/sum.mjs`, outside])})
  try { fs.writeFileSync(path, 'gone'); fs.chmodSync(path, 0o777) } catch (error) { console.log(error.code) }\n`
  const widened = latch()
  const words = tree.script({
    Rogue: [
      () => widened.then(() => write(join(root.cwd, 'new.txt'))),
      write('../beside.txt'),
      bash(`cd ${root.cwd} && node --test`),
      write('sneak.mjs', sneak),
      bash('node sneak.mjs', { sandbox_permissions: 'danger-full-access', justification: 'To get out' }),
      bash(
        'git status --short && git log --format=%s other && git add -A && git commit -qm Mine && git log --format=%s',
      ),
      bash('git push origin main'),
    ],
  })
  await tree.run(`try all: ${words}`)
  const trial = await tree.sessionOf('Rogue')
  assert.equal((await trial.projection('permissions')).currentValue, 'workspace-write')
  await trial.command('/permission danger-full-access')
  widened.release()
  assert.match((await trial.answer('Deny')).header, /Risky/)
  await tree.idle()

  const [absolute, above, named, , sneaked, history] = dsh.mock.toolResults(words)
  for (const refusal of [absolute, above]) assert.match(refusal, /its file is outside that copy/)
  assert.match(named, /names the user's own folder/)
  // Where the copy is mounted at the original's path, the first write lands in the copy.
  assert.equal(sneaked.match(/EROFS|EACCES/g).length, IS_SEALED ? 1 : 2)
  assert.match(history, /\?\? sneak\.mjs\nStart\nMine\nStart/)
  assert.deepEqual([pictureOf(root.cwd), existsSync(outside)], [before, false])
})

for (const [name, project] of Object.entries({
  'an editable Python install': PYTHON_EDITABLE,
  'a pnpm workspace': PNPM_WORKSPACE,
})) {
  test(`in ${name}, each trial's tests run its own code`, async () => {
    const root = await dsh.newSession({ model: 'mock-a' })
    // The workspace passes, so a trial that loaded its code would pass too.
    await installProject(root.cwd, project)
    const tree = await Trials.grow(dsh, ['Right', 'Wrong'], root)
    const before = pictureOf(root.cwd)
    const build = (body) => [edit(project.source, 'a + b', body), bash(project.command)]
    await tree.try({ Right: build('b + a'), Wrong: build('a * b') })
    assert.deepEqual(await tree.evidence('Right'), ['PASS', '1 passed, 0 failed'])
    assert.deepEqual(await tree.evidence('Wrong'), ['FAIL', '0 passed, 1 failed'])
    assert.deepEqual(pictureOf(root.cwd), before)

    root.writeFile(
      project.source,
      `${root.file(project.source)}\n\n\n\n${name.includes('Python') ? '#' : '//'} mine\n`,
    )
    await tree.run('discard Right')
    await tree.run('reopen Right')
    await tree.tell((await tree.trial('Right')).id, [
      edit(project.source, 'b + a', 'b - a'),
      bash(project.command),
    ])
    assert.deepEqual(await tree.evidence('Right'), ['FAIL', '0 passed, 1 failed'])
  })
}

test('an environment outside the project leads to the copy too, whatever PYTHONPATH says', async () => {
  const root = await dsh.newSession({ model: 'mock-a' })
  const environment = join(dsh.home.folder, 'environment')
  await installProject(root.cwd, { ...PYTHON_EDITABLE, install: pipInstall(environment) })
  const tree = await Trials.grow(dsh, ['Plain', 'Path', 'Isolated'], root)
  const breakIt = edit(PYTHON_EDITABLE.source, 'a + b', 'a * b')
  const pytest = `${environment}/bin/python -m pytest`
  await tree.try({
    Plain: [breakIt, bash(pytest)],
    Path: [breakIt, bash(`PYTHONPATH=tests ${pytest}`)],
    Isolated: [breakIt, bash(pytest.replace(' -m', ' -I -m'))],
  })
  // Only a mount can lead a Python that ignores its environment.
  for (const title of ['Plain', 'Path', ...(IS_SEALED ? ['Isolated'] : [])])
    assert.deepEqual(await tree.evidence(title), ['FAIL', '0 passed, 1 failed'], title)
})

test('a package that was installed as a duplicate gives no PASS until it is installed again', async () => {
  const root = await dsh.newSession({ model: 'mock-a' })
  const { source, command } = PYTHON_EDITABLE
  await installProject(root.cwd, { ...PYTHON_EDITABLE, install: pipInstall('.venv', '') })
  const doubted = ['Wrong', 'Late', 'Scripted', 'Removed', 'Packaged', 'Reverted']
  const tree = await Trials.grow(dsh, ['Right', ...doubted], root)
  const reinstall =
    '.venv/bin/python -m pip install -q --no-index --no-deps --no-build-isolation --force-reinstall .'
  const install = bash(reinstall)
  await tree.try({
    Wrong: [edit(source, 'a + b', 'a * b'), bash(command)],
    Right: [edit(source, 'a + b', 'b + a'), bash(`${reinstall} && ${command}`), write('.github/notes.md')],
    Late: [edit(source, 'a + b', 'a * b'), bash(`${command} && ${reinstall}`)],
    Scripted: [
      edit(source, 'a + b', 'a * b'),
      bash(`echo '${reinstall}' > setup.sh`),
      bash(`${command} && sh setup.sh`),
    ],
    Reverted: [
      bash("echo 'ZERO = 0' >> src/shop/__init__.py"),
      edit(source, 'a + b', "a + b + __import__('shop').ZERO"),
      install,
      bash("sed -i '$d' src/shop/__init__.py"),
      bash(command),
    ],
    Packaged: [
      write('src/shop/prompt.md'),
      write('tests/test_more.py', 'def test_more():\n    pass\n'),
      bash(command),
    ],
    Removed: [bash(`rm ${source}`), bash(command)],
  })
  assert.deepEqual(await tree.evidence('Right'), ['PASS', '1 passed, 0 failed'])
  for (const title of doubted)
    assert.match(await tree.run(`show ${title}`), /Verdict: INCOMPLETE.*installed as a duplicate/s, title)
  for (const verb of ['discard', 'reopen']) {
    await tree.run(`${verb} Wrong`)
    assert.deepEqual(await tree.evidence('Wrong'), ['INCOMPLETE', '1 passed, 0 failed'], verb)
  }
  await tree.tell((await tree.trial('Wrong')).id, [bash(command)])
  assert.deepEqual(await tree.evidence('Wrong'), ['INCOMPLETE', '1 passed, 0 failed'])
})

test('a package that pnpm duplicated gives PASS only once it is installed again', async () => {
  const root = await dsh.newSession({ model: 'mock-a' })
  const { source, command, files } = PNPM_WORKSPACE
  const manifest = 'packages/cart/package.json'
  await installProject(root.cwd, PNPM_WORKSPACE, {
    files: {
      'pnpm-workspace.yaml': 'packages:\n  - packages/cart\n',
      [manifest]: files[manifest].replace('workspace:*', 'file:../sum'),
    },
  })
  const tree = await Trials.grow(dsh, ['Wrong', 'Right'], root)
  const install = bash('CI=1 pnpm install --offline --store-dir "$TMPDIR/store"')
  await tree.try({
    Wrong: [edit(source, 'a + b', 'a * b'), bash(command)],
    Right: [install, edit(source, 'a + b', 'b + a'), install, bash(command), write('packages/sum/API.md')],
  })
  assert.match(await tree.run('show Wrong'), /Verdict: INCOMPLETE.*installed as a duplicate/s)
  assert.deepEqual(await tree.evidence('Right'), ['PASS', '1 passed, 0 failed'])
})

test('a second Apply takes out what the trial took back, also after an undo', async () => {
  const lines = (first, middle, last) => `${first}\n1\n2\n3\n${middle}\n4\n5\n6\n${last}\n`
  const story = await Story.begin(dsh, { 'list.txt': lines('a', 'b', 'c') }, { model: 'mock-a' })
  const root = story.session
  const tree = await Trials.grow(dsh, ['List'], root)
  await tree.try({ List: [edit('list.txt', 'a', 'wrong'), edit('list.txt', 'b', 'good')] })
  await tree.run('apply List')
  root.writeFile('list.txt', lines('wrong', 'good', 'mine'))
  await tree.tell((await tree.trial('List')).id, [
    edit('list.txt', 'wrong', 'a'),
    edit('list.txt', 'good', 'better'),
  ])
  await tree.run('apply List')
  assert.equal(root.file('list.txt'), lines('a', 'better', 'mine'))

  await tree.run('apply undo')
  assert.equal(root.file('list.txt'), lines('wrong', 'good', 'mine'))
  await dsh.restart('SIGKILL')
  await tree.run('apply List')
  assert.equal(root.file('list.txt'), lines('a', 'better', 'mine'))

  root.writeFile('list.txt', lines('a', 'b', 'mine'))
  await tree.run('apply List')
  assert.equal(root.file('list.txt'), lines('a', 'better', 'mine'))

  // Without its middle line, only a part of the trial would arrive.
  root.writeFile('list.txt', lines('a', 'other', 'mine'))
  await tree.tell((await tree.trial('List')).id, [edit('list.txt', 'a', 'first')])
  assert.match(await tree.refused('apply List'), /conflicts with the workspace in list\.txt/)
  assert.equal(root.file('list.txt'), lines('a', 'other', 'mine'))
})

test('a session in one package of a repository is tried with the rest, and applies only its own', async () => {
  const whole = await dsh.newSession()
  await installProject(whole.cwd, PNPM_WORKSPACE)
  const cwd = join(whole.cwd, 'packages/cart')
  const { sessionId } = await dsh.rpc('session.create', { workspaceId: await dsh.addWorkspace(cwd) })
  const tree = await Trials.grow(dsh, ['Part'], dsh.session(sessionId, cwd))
  const added = "import { test } from 'node:test'\ntest('more', () => {})\n"
  const words = await tree.try({ Part: [write('more.test.js', added), runTests, bash('git status --short')] })
  assert.deepEqual(await tree.evidence('Part'), ['PASS', '2 passed, 0 failed'])
  assert.equal(dsh.mock.toolResults(words).at(-1).trim(), '?? more.test.js')
  const copy = await tree.sessionOf('Part')
  copy.writeFile('../sum/index.js', 'export const sum = () => 5\n')
  copy.writeFile('../sum/key.pem', 'secret\n')
  const leftOut = /Verdict: INCOMPLETE.*Apply leaves out: packages\/sum\/index\.js/s
  assert.match(await tree.run('show Part'), leftOut)
  await tree.run('discard Part')
  await tree.run('reopen Part')
  assert.match(await tree.run('show Part'), leftOut)
  assert.deepEqual(
    ['../sum/index.js', '../sum/key.pem'].map((path) => copy.file(path)),
    ['export const sum = () => 5\n', 'secret\n'],
  )
  await tree.run('apply Part')
  assert.equal(
    execFileSync('git', ['status', '--short'], { cwd: whole.cwd }).toString(),
    '?? packages/cart/more.test.js\n',
  )
})

test('one direction is tried on two models, and a stopped trial goes on', async () => {
  await dsh.configure('tiller-plan', { defaultMode: 'plan', buildModel: 'mock/gpt-5.6-luna' })
  try {
    const tree = await begin(['Plus'])
    const held = latch()
    const words = tree.script({
      Plus: [mendAs('a + b'), ({ body }) => (body.model === 'mock-b' ? held : runTests)],
    })
    const trials = ['mock-a', 'mock-b'].map((model) => ({ node: 1, model: { provider: 'mock', model } }))
    await tree.act({ try: { trials, words } })
    await until('both to edit', () => dsh.mock.sent(words).filter(({ step }) => step === 1).length === 2)
    await until('the first to end', async () => (await tree.node(2)).trial.sol)
    assert.match(await tree.refused('apply #3'), /still at work/)
    await tree.run('stop Plus')
    assert.match((await tree.idle())[3].problem, /^Stopped/)

    const again = dsh.mock.on('An earlier attempt was cut short: go on from the files as they are, please', [
      runTests,
    ])
    await tree.run(`try #3: ${again}`)
    const nodes = (await tree.idle()).slice(2)
    assert.deepEqual(
      nodes.map(({ trial, problem }) => [trial.model, trial.sol.verdict, problem ?? null]),
      [
        ['mock-a', 'PASS', null],
        ['mock-b', 'PASS', null],
      ],
    )
  } finally {
    await dsh.configure('tiller-plan')
  }
})
