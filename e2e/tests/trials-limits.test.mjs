// Trials at the edges: what is refused before a token is spent, the queue, a crash, and what Apply does to each kind of file.

import assert from 'node:assert/strict'
import {
  chmodSync,
  existsSync,
  globSync,
  linkSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { bash, latch } from '../support/mock.mjs'
import { mend, PROJECT, read, runTests, write } from '../support/sol.mjs'
import { RUNNER_ENV, Story } from '../support/story.mjs'
import { split } from '../support/tree.mjs'
import { Trials } from '../support/trials.mjs'
import { NO_CONFINEMENT } from '../support/unconfined.mjs'
import { until } from '../support/until.mjs'
import { git, pictureOf } from '../support/workspace.mjs'

async function begin(dsh, titles, files = PROJECT, options = {}) {
  return Trials.grow(dsh, titles, (await Story.begin(dsh, files, options)).session)
}

describe('where commands can be confined', () => {
  const dsh = useDsh({ env: RUNNER_ENV, patch: [{ id: 'tiller-brainstorm', config: { maxBranches: 16 } }] })
  const trialFolders = () => globSync(join(dsh.home.path, 'tiller/trials/v1/*'))

  test('a workspace that is too large, or Sol turned off, is said before any token is spent', async () => {
    const tree = await begin(dsh, ['A'])
    const root = tree.session
    const requests = dsh.mock.requests.length
    await dsh.configure('tiller-sol', { enabled: false })
    assert.match(await tree.refused('try A'), /judged by Sol, which is off/)
    await dsh.configure('tiller-sol')

    // Each name is a whole file in a copy, while the test needs room for none.
    root.writeFile('data/0.bin', '')
    truncateSync(join(root.cwd, 'data/0.bin'), 8_000_000)
    for (let at = 1; at < 140; at++) linkSync(join(root.cwd, 'data/0.bin'), join(root.cwd, `data/${at}.bin`))
    assert.match(await tree.refused('try A'), /more than \d+ MB/)
    assert.deepEqual(
      [dsh.mock.requests.length, (await tree.nodes()).length, trialFolders()],
      [requests, 2, []],
    )
  })

  test('trials wait in the queue of explorations, and begin from the files as they were asked for', async () => {
    const titles = Array.from({ length: 9 }, (_, at) => `D${at}`)
    const tree = await begin(dsh, titles, PROJECT, { git: false })
    const held = latch()
    dsh.mock.on("The user asks you to explore this branch's direction", [() => held])
    await tree.run(`explore ${titles.slice(0, 8).join(', ')}`)
    const words = tree.script({ D8: [split(['Nested']), 'Done.'] })
    await tree.run(`try D8: ${words}`)
    tree.session.writeFile('later.txt', 'later')
    await until(
      'eight to explore',
      async () => (await tree.nodes()).filter(({ session }) => session?.running).length === 8,
    )
    const queued = await tree.trial('D8')
    assert.deepEqual([queued.pending, queued.session ?? null], ['try', null])
    assert.match(await tree.refused(`send #${queued.id}: hurry`), /has not begun/)
    held.release()
    await tree.idle()
    assert.deepEqual(readdirSync((await tree.sessionOf('D8')).cwd).sort(), Object.keys(PROJECT))
    assert.match(dsh.mock.toolResults(words)[0], /is a trial/)
    assert.match(await tree.run('diff D8'), /has changed nothing/)
  })

  test('kill -9 in the middle of a trial leaves its work, and it goes on', async () => {
    const tree = await begin(dsh, ['A'])
    const words = tree.script({ A: [read('sum.mjs'), mend, () => latch()] })
    await tree.run(`try A: ${words}`)
    await until('the edit', () => dsh.mock.sent(words).length === 3)
    await tree.view()
    await dsh.restart('SIGKILL')
    assert.match((await tree.trial('A')).problem, /restart/)
    assert.match(await tree.run('diff A'), /^\+.*a \+ b$/m)
    await tree.tell(2, [runTests])
    assert.deepEqual(
      [await tree.evidence('A'), (await tree.trial('A')).problem ?? null],
      [['PASS', '1 passed, 0 failed'], null],
    )
  })

  test('Apply carries every kind of change, leaves secrets alone, and is undone whole', async () => {
    const files = {
      'keep/.env': 'TRACKED=1\n',
      'gone.txt': 'gone\n',
      'run.sh': 'echo one\n',
      'both.bin': '\0one',
      'crlf.txt': 'a\r\nb\r\nc\r\nd\r\ne\r\n',
      'was-file': 'file\n',
      'notes.log': 'mine\n',
    }
    const tree = await begin(dsh, ['Kinds', 'Binary', 'Clash'], files)
    const root = tree.session
    await tree.try({
      Kinds: [
        bash(`rm gone.txt was-file && mkdir was-file && echo in > 'was-file/名 字.txt' && chmod +x run.sh && ln -s run.sh link
          sed -i s/a/A/ crlf.txt && echo NEW=1 > .env.local && printf '\\0new' > new.bin`),
      ],
      Binary: [bash("printf '\\0two' > both.bin && echo fine > fine.txt")],
      Clash: [bash('mkdir out && echo a > out/a.txt && echo more >> notes.log')],
    })
    root.writeFile('crlf.txt', 'a\r\nb\r\nc\r\nd\r\nE\r\n')
    root.writeFile('run.sh', 'echo two\n')
    root.writeFile('both.bin', '\0mine')
    symlinkSync(dsh.home.workspace, join(root.cwd, 'out'))
    chmodSync(join(root.cwd, 'crlf.txt'), 0o600)
    const before = pictureOf(root.cwd)
    assert.match(await tree.refused('apply Binary'), /in both\.bin\./)
    assert.match(await tree.refused('apply Clash'), /in out\/a\.txt\./)
    assert.deepEqual([pictureOf(root.cwd), existsSync(join(dsh.home.workspace, 'a.txt'))], [before, false])

    const diff = await tree.run('diff Kinds')
    assert.match(diff, /not shown .*: \.env\.local, link, new\.bin$/)
    assert.doesNotMatch(diff, /NEW=1|TRACKED/)
    const { id } = await tree.trial('Kinds')
    const { key } = (await tree.ask('preview', { node: id })).done
    root.writeFile('run.sh', 'echo three\n')
    assert.match(
      (await tree.ask('act', { action: { apply: { node: id, key } } })).refused,
      /changed in the meantime/,
    )
    root.writeFile('run.sh', 'echo two\n')

    assert.match(await tree.run('apply Kinds'), /\nLeft out: \.env\.local \(looks like a secret\)$/)
    assert.deepEqual(
      ['gone.txt', 'was-file/名 字.txt', 'link', 'crlf.txt', 'new.bin', '.env.local', 'keep/.env'].map(
        (path) => root.file(path),
      ),
      [undefined, 'in\n', 'echo two\n', 'A\r\nb\r\nc\r\nd\r\nE\r\n', '\0new', undefined, 'TRACKED=1\n'],
    )
    const modeOf = (path) => statSync(join(root.cwd, path)).mode & 0o700
    assert.deepEqual([modeOf('run.sh'), statSync(join(root.cwd, 'crlf.txt')).mode & 0o777], [0o700, 0o600])
    await tree.run('apply undo')
    assert.deepEqual(pictureOf(root.cwd), before)
  })

  test('a trial that was steered after Apply is applied again', async () => {
    const tree = await begin(dsh, ['A'])
    await tree.try({ A: [bash('echo one > a.txt && echo one > b.txt')] })
    await tree.run('apply A')
    await tree.tell(2, [bash('echo two > a.txt && rm b.txt')])
    await tree.run('apply A')
    assert.deepEqual([tree.session.file('a.txt'), tree.session.file('b.txt')], ['two\n', undefined])
  })

  test('a change to a file that was added in spite of .gitignore is applied', async () => {
    const tree = await begin(dsh, ['A'], { '.gitignore': 'lib/\n', 'lib/a.txt': 'one\n' })
    git(tree.session.cwd, 'add', '--force', 'lib/a.txt')
    await tree.try({ A: [bash('echo two > lib/a.txt')] })
    await tree.run('apply A')
    assert.equal(tree.session.file('lib/a.txt'), 'two\n')
  })

  test('a removal that was cut short is finished, and loses no file that the trial made', async () => {
    const tree = await begin(dsh, ['A', 'B'])
    await tree.try({ A: [bash('mkdir keys && echo made > keys/test.key && echo a > a.txt')] })
    const copy = await tree.sessionOf('A')
    await tree.run('discard A')
    copy.writeFile('left.txt', 'left')
    writeFileSync(copy.cwd.replace(/copy\/in\/.*/, 'removing'), '')
    await tree.run('rename B: C')
    assert.deepEqual(readdirSync(copy.cwd), [])
    await tree.run('reopen A')
    assert.deepEqual([copy.file('keys/test.key'), copy.file('a.txt')], ['made\n', 'a\n'])
  })

  test('a copy holds no secret, however deep in an ignored folder', async () => {
    const files = {
      '.gitignore': 'deploy/\n',
      'deploy/prod/eu/.env': 'KEY=1',
      'deploy/prod/eu/size.txt': '3',
    }
    const tree = await begin(dsh, ['A'], files)
    await tree.try({ A: [] })
    const copy = await tree.sessionOf('A')
    assert.deepEqual(
      [copy.file('deploy/prod/eu/.env'), copy.file('deploy/prod/eu/size.txt')],
      [undefined, '3'],
    )
  })

  test('what is left of a removed copy expires, and a copy in use never does', async () => {
    const tree = await begin(dsh, ['Old', 'Live', 'New'])
    await tree.try({ Old: [write('a.txt')], Live: [write('a.txt')] })
    await tree.run('discard Old')
    const [old, live] = await Promise.all(
      ['Old', 'Live'].map(async (title) => (await tree.sessionOf(title)).cwd.replace(/\/copy\/in\/.*/, '')),
    )
    const unfinished = join(dirname(old), 'abc')
    mkdirSync(unfinished)
    const longAgo = new Date(Date.now() - 91 * 24 * 3600 * 1000)
    for (const path of [join(old, 'kept'), live, unfinished]) utimesSync(path, longAgo, longAgo)
    await tree.try({ New: [] })
    assert.deepEqual([old, live, unfinished].map(existsSync), [false, true, false])
  })
})

describe('where nothing can be confined', () => {
  const dsh = useDsh({ env: RUNNER_ENV, patch: [NO_CONFINEMENT] })

  test('a trial asks before its first command, and one answer lasts', async () => {
    const tree = await begin(dsh, ['A'])
    const words = tree.script({
      A: [read('sum.mjs'), mend, bash('ls'), bash('touch denied.txt'), bash('touch allowed.txt'), runTests],
    })
    await tree.run(`try A: ${words}`)
    const trial = await tree.sessionOf('A')
    const { header, detail } = await trial.answer('Deny')
    assert.deepEqual([header, /touch denied/.test(detail)], ['This trial is not confined', true])
    await until('the next call', () => dsh.mock.sent(words).length === 5)
    await trial.answer('Allow for this trial')
    await tree.idle()
    assert.deepEqual([trial.file('denied.txt'), trial.file('allowed.txt')], [undefined, ''])
    assert.deepEqual(await tree.evidence('A'), ['PASS', '1 passed, 0 failed'])
  })
})
