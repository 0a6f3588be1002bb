// The workspace service on real folders, with real git.

import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { after, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { Dsh } from '../support/dsh.mjs'
import { until } from '../support/until.mjs'
import { commitAll, git, seeded, startLab, write } from '../support/workspace.mjs'

const ROUNDS = Number(process.env.TILLER_FUZZ_ROUNDS ?? 80)
const SEED = Number(process.env.TILLER_SEED ?? 1)
const [HOUR, DAY, MB] = [3_600_000, 86_400_000, 2 ** 20]

const lab = await startLab()
after(lab.close)
const { core, openWorkspace, Store, sweep, workspaceAt } = lab.service
const LIMITS = core((core) => core.workspaceLimits())
const scratch = () => fs.mkdtempSync(join(lab.root, 'f-'))

function open(folder, { home = scratch(), ...limits } = {}) {
  const workspace = openWorkspace({ folder, home, limits: { ...LIMITS, ...limits } })
  const id = async () => {
    const snapshot = await workspace.snapshot()
    assert.equal(snapshot.kind, 'taken', JSON.stringify(snapshot))
    return snapshot.id
  }
  return {
    ...workspace,
    folder,
    home,
    id,
    store: Store.of(home, folder).path,
    at: (path) => join(folder, path),
    write: (files) => write(folder, files),
    remove: (path) => fs.rmSync(join(folder, path), { recursive: true }),
    /** What a snapshot holds now. A store with no past must agree. */
    async files() {
      const now = await id()
      assert.equal(await open(folder).id(), now, 'a new store gives the same id')
      return workspace.search(now, { globs: ['**'], limit: 1e6 })
    },
    async changed(from) {
      const { files } = await workspace.changes(from, await id())
      return files.map(
        ({ kind, path, lines }) => `${kind} ${path}${lines ? ` +${lines.added} -${lines.removed}` : ''}`,
      )
    },
  }
}

function project(files, options) {
  const folder = scratch()
  write(folder, files)
  return open(folder, options)
}

function repository(files, options) {
  const made = project(files, options)
  commitAll(made.folder)
  return made
}

const entriesOf = (folder) => fs.readdirSync(folder, { recursive: true }).sort()
const fingerprint = (folder) =>
  ['.', ...entriesOf(folder)].map((path) => {
    const { mtimeMs, ctimeMs, size } = fs.lstatSync(join(folder, path))
    return [path, mtimeMs, ctimeMs, size].join()
  })
const stored = ({ store }) => git(store, '--git-dir=.', 'cat-file', '--batch-all-objects', '--batch')
const numbered = (count, content = (n) => `${n}\n`) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`d${n % 20}/f${n}.txt`, content(n)]))

function setEnv(t, values) {
  for (const [name, value] of Object.entries(values)) {
    const before = process.env[name]
    process.env[name] = value
    t.after(() =>
      before === undefined ? delete process.env[name] : Object.assign(process.env, { [name]: before }),
    )
  }
}

function age(folder, ms, names = entriesOf(folder)) {
  const time = new Date(Date.now() - ms)
  for (const name of names) fs.utimesSync(join(folder, name), time, time)
}

/** Another process, with `workspace` open on the same folder and home. It leads a group, with its gits. */
function elsewhere({ folder, home }, code, first = '') {
  const script = `
    import * as fs from 'node:fs'
    import { core, workspaceAt } from ${JSON.stringify(lab.module)}
    const [folder, home] = process.argv.slice(1)
    const say = (value) => console.log(JSON.stringify(value))
    const workspace = workspaceAt({ get: () => () => home }, folder)
    ${first}
    ${code}`
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, folder, home], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  return { child, next: async () => JSON.parse((await lines.next()).value) }
}

test('changes are listed with their lines, and undoing them gives the same id', async () => {
  const w = project({ 'a.txt': 'one\ntwo\n', 'src/b.js': 'b\n', 'run.sh': 'x\n' })
  const first = await w.id()
  assert.deepEqual(await w.changed(first), [])
  w.write({ 'a.txt': 'one\n2\n3\n', 'new.bin': Buffer.from([1, 0, 2]), empty: '' })
  w.remove('src')
  fs.chmodSync(w.at('run.sh'), 0o755)
  fs.symlinkSync('a.txt', w.at('link'))
  assert.deepEqual(await w.changed(first), [
    'modified a.txt +2 -1',
    'added empty +0 -0',
    'added link',
    'added new.bin',
    'modified run.sh +0 -0',
    'removed src/b.js +0 -1',
  ])
  const second = await w.id()
  const named = async (withLines) => (await w.changes(first, second, { withLines })).files
  assert.deepEqual(
    await named(false),
    (await named(true)).map((file) => (file.path === 'run.sh' ? file : { ...file, lines: null })),
  )
  const why = async (path) => (await w.diff(first, second, path)).why
  assert.deepEqual(await Promise.all(['new.bin', 'run.sh', 'link', 'empty', 'nothing', 'src'].map(why)), [
    'binary',
    'modeOnly',
    'link',
    'empty',
    'unchanged',
    'unchanged',
  ])
  const { hunks } = await w.diff(first, second, 'a.txt')
  assert.deepEqual(
    hunks[0].lines.map((line) => [line.kind, line.old, line.new, line.text]),
    [
      ['context', 1, 1, 'one'],
      ['removed', 2, null, 'two'],
      ['added', null, 2, '2'],
      ['added', null, 3, '3'],
    ],
  )
  assert.equal((await w.diff(first, second, 'src/b.js')).hunks[0].lines[0].kind, 'removed')
  assert.equal(await w.read(first, 'src/b.js'), 'b\n')
  for (const path of ['src/b.js', 'new.bin', 'link', '../a.txt', ''])
    assert.equal(await w.read(second, path), undefined)

  for (const path of ['new.bin', 'link', 'empty']) w.remove(path)
  w.write({ 'a.txt': 'one\ntwo\n', 'src/b.js': 'b\n' })
  fs.chmodSync(w.at('run.sh'), 0o644)
  assert.equal(await w.id(), first)
  for (const unknown of ['f'.repeat(40), '--help', '../../HEAD']) {
    assert.equal(await w.changes(first, unknown), undefined)
    assert.equal(await w.diff(unknown, first, 'a.txt'), undefined)
    assert.equal(await w.search(unknown, { globs: ['*'], limit: 1 }), undefined)
  }
})

test('a long list and a long diff say that they were cut', async () => {
  const w = project({}, { listedChanges: 3 })
  const first = await w.id()
  w.write({ a: 'line\n'.repeat(10_007), b: '', c: 'x'.repeat(MB + 1) })
  const second = await w.id()
  assert.equal((await w.changes(first, second)).more, false)
  const { hunks, omitted } = await w.diff(first, second, 'a')
  assert.deepEqual([hunks[0].lines.length, omitted], [10_000, 7])
  assert.equal((await w.diff(first, second, 'c')).why, 'tooLarge')
  assert.equal(await w.read(second, 'c'), undefined)
  w.write({ d: '', e: '' })
  const { files, more } = await w.changes(first, await w.id())
  assert.deepEqual([files.length, more], [3, true])
})

test('search takes globs and fixed strings', async () => {
  const w = project({
    'a.test.js': 'import "./sum.mjs"',
    'x/b.test.ts': '-e [a',
    'x/c.ts': 'sum.mjs',
    'x/d.test.js': 'sumXmjs',
    '.env': 'sum.mjs',
    'bad object.pem': 'its content is not kept, and git names it in a complaint',
  })
  const id = await w.id()
  const search = (globs, text, limit = 9) => w.search(id, { globs, text, limit })
  assert.deepEqual(await search(['**/*.test.*']), ['a.test.js', 'x/b.test.ts', 'x/d.test.js'])
  assert.deepEqual(await search(['*.ts', '*.js']), ['a.test.js'])
  assert.deepEqual(await search(['**/*.test.*'], ['sum.mjs', '-e [']), ['a.test.js', 'x/b.test.ts'])
  assert.deepEqual(await search(['**'], ['sum.mjs']), ['a.test.js', 'x/c.ts'])
  assert.deepEqual(await search(['**'], ['sum'], 1), ['a.test.js'])
  assert.deepEqual(await search(['**/*.test.*'], undefined, 1), ['a.test.js'])
  for (const none of [search([]), search(['**'], ['absent']), search(['**'], [])])
    assert.deepEqual(await none, [])
})

test('secret and large files are noticed, never kept, and unmoved by add, commit and push', async () => {
  const w = repository({ 'a.txt': 'a\n' })
  const first = await w.id()
  const large = Buffer.alloc(9 * MB, 'LARGE')
  w.write({ '.env': 'HUNTER2=1\n', 'certs/site.pem': 'HUNTER2', 'data.csv': large, '.env.example': 'A=\n' })
  w.write({ '__pycache__/a.cpython-312.pyc': 'x' })
  assert.deepEqual(await w.changed(first), [
    'added .env',
    'added .env.example +1 -0',
    'added certs/site.pem',
    'added data.csv',
  ])
  const second = await w.id()
  assert.equal((await w.diff(first, second, '.env')).why, 'secret')
  assert.equal((await w.diff(first, second, 'data.csv')).why, 'tooLarge')
  assert.equal(await w.read(second, '.env'), undefined)

  const remote = scratch()
  git(remote, 'init', '-q', '--bare')
  for (const step of [
    ['add', '-A'],
    ['commit', '-qm', 'x'],
    ['push', '-q', remote, 'HEAD'],
  ]) {
    git(w.folder, ...step)
    assert.equal(await w.id(), second, step[0])
  }
  w.write({ '.env': 'HUNTER2=2\n', 'data.csv': large.fill('x', 5 * MB, 5 * MB + 1) })
  assert.deepEqual(await w.changed(second), ['modified .env', 'modified data.csv'])
  assert.doesNotMatch(stored(w), /HUNTER2|LARGE/)
  assert.equal(fs.statSync(join(w.home, 'tiller/snapshots')).mode & 0o777, 0o700)
})

test('edits of one size within one tick are seen, even with the old time put back', async () => {
  const w = project({})
  for (const backdate of [false, true])
    for (let round = 0; round < 8; round++) {
      w.write({ a: `${round}` })
      if (backdate) fs.utimesSync(w.at('a'), 1e9, 1e9)
      assert.equal(await w.read(await w.id(), 'a'), `${round}`)
    }
})

test('a snapshot never joins a scan that began before the call', async () => {
  const w = project(numbered(50))
  const taken = []
  for (let round = 0; round < 25; round++) {
    fs.appendFileSync(w.at('log'), 'x')
    taken.push(w.id())
    await sleep(4)
  }
  for (const [round, id] of (await Promise.all(taken)).entries())
    assert.ok((await w.read(id, 'log')).length > round)
})

test('ignore rules apply as they change, and never to tracked files', async (t) => {
  const w = repository({ 'a.js': '', 'dist/kept.js': '' })
  w.write({ 'dist/out.js': '', 'x.log': '', 'y.tmp': '', 'z.swp': '', 'cov/index.html': '' })
  assert.equal((await w.files()).length, 7)
  w.write({ '.gitignore': 'dist/\r\n*.log\r\n' })
  assert.deepEqual(await w.files(), [
    '.gitignore',
    'a.js',
    'cov/index.html',
    'dist/kept.js',
    'y.tmp',
    'z.swp',
  ])
  w.write({ '.git/info/exclude': '*.tmp' })
  assert.ok(!(await w.files()).includes('y.tmp'))
  write(lab.user, { '.config/git/ignore': '*.swp\n' })
  t.after(() => fs.rmSync(join(lab.user, '.config'), { recursive: true }))
  assert.ok(!(await w.files()).includes('z.swp'))
  await sleep(30)
  await w.id()
  w.write({ 'cov/.gitignore': '*\n' })
  assert.deepEqual(await w.files(), ['.gitignore', 'a.js', 'dist/kept.js'])

  const before = await w.id()
  w.remove('dist/kept.js')
  assert.deepEqual(await w.changed(before), ['removed dist/kept.js +0 -0'])
  w.write({ 'dist/kept.js': 'back\n' })
  assert.deepEqual(await w.changed(before), ['modified dist/kept.js +1 -0'])
  git(w.folder, 'add', '-f', 'x.log')
  write(lab.user, { '.config/mine': 'nothing\n' })
  git(w.folder, 'config', 'core.excludesFile', '~/.config/mine')
  w.remove('cov/.gitignore')
  assert.deepEqual(await w.files(), [
    '.gitignore',
    'a.js',
    'cov/index.html',
    'dist/kept.js',
    'x.log',
    'z.swp',
  ])
})

test('dependencies, environments and caches are left out with no ignore rule', async () => {
  const w = repository({ 'a.py': '', 'fixtures/node_modules/m.js': '' })
  w.write({ 'env [1]/lib/early.py': '' })
  assert.equal((await w.files()).length, 3)
  w.write({
    'node_modules/m/index.js': '',
    'pkg/__pycache__/a.pyc': '',
    'env [1]/pyvenv.cfg': '',
    'target/CACHEDIR.TAG': '',
    'target/debug/x': '',
    '.pytest_cache/.gitignore': '*',
    '.pytest_cache/CACHEDIR.TAG': '',
  })
  assert.deepEqual(await w.files(), ['a.py', 'fixtures/node_modules/m.js'])
  w.remove('target/CACHEDIR.TAG')
  assert.ok((await w.files()).includes('target/debug/x'))
  const inside = open(w.at('fixtures/node_modules'))
  inside.write({ 'new.js': '', 'node_modules/dep.js': '' })
  assert.deepEqual(await inside.files(), ['m.js', 'new.js'])
})

test('a subfolder follows its repository, unless that ignores all of it', async () => {
  const outer = repository({
    '.gitignore': '*.log\n/app[[]1]/build\nscratch/\n',
    'app[1]/a.js': '',
    'other.js': '',
  })
  outer.write({
    'app[1]/x.log': '',
    'app[1]/build/o': '',
    'app[1]/node_modules/m': '',
    'scratch/p/b.log': '',
  })
  const app = open(outer.at('app[1]'))
  assert.deepEqual(await app.files(), ['a.js'])
  const before = await app.id()
  assert.equal(await project({ 'a.js': '' }).id(), before)
  outer.write({ 'other.js': 'changed', 'more.js': '' })
  assert.equal(await app.id(), before)
  assert.deepEqual(await app.locate(app.at('build/o')), {
    path: 'build/o',
    covered: false,
    uncoveredRoot: 'build',
  })
  assert.deepEqual(await open(outer.at('scratch/p')).files(), ['b.log'])
  outer.write({ '.gitignore': '*\n' })
  assert.deepEqual(await app.files(), ['a.js', 'build/o', 'x.log'])
  outer.write({ '.gitignore': 'build\n*.log' })
  app.remove('a.js')
  assert.deepEqual(await app.files(), [])
  app.write({ 'b.js': '' })
  git(app.folder, 'init', '-q')
  assert.deepEqual(await app.files(), ['b.js', 'build/o', 'x.log'])
})

test('nested repositories, submodules and linked worktrees are covered', async () => {
  const library = repository({ 'lib.js': '', 'kept.gen': '' })
  const w = repository({ 'a.js': '', '.gitignore': 'vendor/\n*.gen\n' })
  await w.id()
  git(w.folder, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.folder, 'sub')
  git(w.folder, 'worktree', 'add', '-q', 'tree')
  for (const path of ['inner', 'inner/deep', 'vendor/x']) git(w.folder, 'clone', '-q', library.folder, path)
  git(w.folder, 'init', '-q', 'empty')
  w.write({ 'inner/.git/info/exclude': 'local*\n', 'inner/x/local.txt': '', 'local.txt': '' })
  const inEach = ['inner/deep', 'inner', 'sub'].flatMap((path) => [`${path}/kept.gen`, `${path}/lib.js`])
  const all = ['.gitignore', '.gitmodules', 'a.js', 'local.txt', 'tree/.gitignore', 'tree/a.js', ...inEach]
  assert.deepEqual(await w.files(), all.sort())
  await sleep(30)
  const before = await w.id()
  w.write({ 'sub/lib.js': 'x\n', 'inner/deep/new.js': '', 'empty/first.js': '', 'tree/a.js': 'x\n' })
  assert.deepEqual(await w.changed(before), [
    'added empty/first.js +0 -0',
    'added inner/deep/new.js +0 -0',
    'modified sub/lib.js +1 -0',
    'modified tree/a.js +1 -0',
  ])
  w.write({ '.git/info/exclude': 'mine\n', 'tree/mine': '' })
  assert.deepEqual(await open(w.at('tree')).files(), ['.gitignore', 'a.js'])
})

test('a submodule is covered even in an ignored folder', async () => {
  const local = ['-c', 'protocol.file.allow=always', 'submodule', '-q']
  const [inner, library] = [repository({ 'inner.js': '' }), repository({ 'lib.js': '' })]
  git(library.folder, ...local, 'add', inner.folder, 'inner')
  commitAll(library.folder)
  const w = repository({ '.gitignore': 'vendor/\n' })
  git(w.folder, ...local, 'add', '-f', library.folder, 'vendor/lib')
  const outer = ['.gitignore', '.gitmodules', 'vendor/lib/.gitmodules']
  assert.deepEqual(await w.files(), [...outer, 'vendor/lib/lib.js'])
  await sleep(30)
  await w.id()
  git(w.at('vendor/lib'), ...local, 'update', '--init')
  assert.deepEqual(await w.files(), [...outer, 'vendor/lib/inner/inner.js', 'vendor/lib/lib.js'])
  const before = await w.id()
  w.write({ 'vendor/lib/lib.js': 'x\n' })
  assert.deepEqual(await w.changed(before), ['modified vendor/lib/lib.js +1 -0'])
})

test('a broken repository is read as a plain folder, and costs no snapshot', async () => {
  const w = repository({ 'a.js': '', moved: '' })
  const first = await w.id()
  w.remove('moved')
  w.write({ 'moved/.git': 'gitdir: ../gone\n', 'moved/b.js': '', 'half/.git/HEAD': '', 'half/c.js': '' })
  assert.deepEqual(await w.files(), ['a.js', 'half/c.js', 'moved/b.js'])
  assert.deepEqual(await open(w.at('moved')).files(), ['b.js'])
  w.write({ '.git/config': '[[[' })
  await w.snapshot()
  assert.equal(await w.read(first, 'a.js'), '')
})

test('a sparse checkout is read as it is on disk, and is not written to', async () => {
  const w = repository({ 'in/a.js': '', 'out/b.js': '' })
  git(w.folder, 'sparse-checkout', 'set', '--sparse-index', 'in')
  w.write({ 'in/new.js': 'staged' })
  git(w.folder, 'add', 'in')
  w.write({ 'out/stray.js': '' })
  for (const isSparse of [true, false]) {
    if (!isSparse) git(w.folder, '-c', 'index.sparse=false', 'update-index', '--force-write-index')
    const before = fingerprint(w.folder)
    assert.deepEqual(await w.files(), ['in/a.js', 'in/new.js', 'out/stray.js'])
    assert.deepEqual(fingerprint(w.folder), before)
  }
})

test('bytes stay raw, no configured program runs, and nothing is written to the project', async (t) => {
  const w = repository({ '.gitattributes': '* text=auto eol=lf ident filter=x diff=x\n', 'a.txt': 'a\n' })
  const ran = join(scratch(), 'ran')
  const program = join(dirname(ran), 'post-index-change')
  fs.writeFileSync(program, `#!/bin/sh\ntouch '${ran}'\n`, { mode: 0o755 })
  const config = `[core]\nfsmonitor=${program}\nhooksPath=${dirname(ran)}\npager=${program}\nautocrlf=true
    [filter "x"]\nclean=${program}\n[diff "x"]\ntextconv=${program}\n[diff]\nexternal=${program}\n`
  fs.appendFileSync(w.at('.git/config'), config)
  const home = scratch()
  write(home, { '.gitconfig': config })
  const other = scratch()
  setEnv(t, { HOME: home, GIT_DIR: other, GIT_INDEX_FILE: join(other, 'i'), GIT_OBJECT_DIRECTORY: other })
  const first = await w.id()
  w.write({ 'a.txt': 'a\r\n$Id: x $\r\n' })
  const before = fingerprint(w.folder)
  const second = await w.id()
  assert.equal(await w.read(second, 'a.txt'), 'a\r\n$Id: x $\r\n')
  assert.equal((await w.diff(first, second, 'a.txt')).hunks[0].lines[1].text, 'a\r')
  await w.files()
  await w.locate(w.at('a.txt'))
  assert.deepEqual(fingerprint(w.folder), before)
  assert.deepEqual([fs.existsSync(ran), entriesOf(other)], [false, []])
})

test('odd names, FIFOs and swapped kinds of file', async () => {
  const w = project({ 'dir/a': '1', file: '1', pipe: '1' })
  const first = await w.id()
  const names = ['-rf', ':(top)x', ':/.gitignore', 'a\nb', 'q"\\*', 'trailing ', '中文/é.txt']
  w.write(Object.fromEntries(names.map((name) => [name, `${name}!`])))
  for (const byte of [0xfe, 0xff])
    fs.writeFileSync(Buffer.concat([Buffer.from(w.at('z')), Buffer.from([byte])]), `${byte}`)
  const second = await w.id()
  const { files } = await w.changes(first, second)
  assert.deepEqual(files.map((file) => file.path).sort(), [...names, 'z\\xfe', 'z\\xff'].sort())
  for (const name of names) {
    assert.equal(await w.read(second, name), `${name}!`)
    assert.deepEqual(await w.locate(w.at(name)), { path: name, covered: true })
  }
  assert.equal((await w.diff(first, second, 'z\\xff')).hunks[0].lines[0].text, '255')

  fs.renameSync(w.at('dir'), w.at('moved'))
  fs.symlinkSync('moved', w.at('dir'))
  w.remove('file')
  w.remove('pipe')
  w.write({ 'file/inside': '1' })
  execFileSync('mkfifo', [w.at('pipe'), w.at('new-pipe')])
  assert.deepEqual(await w.changed(second), [
    'added dir',
    'removed dir/a +0 -1',
    'removed file +0 -1',
    'added file/inside +1 -0',
    'added moved/a +1 -0',
    'removed pipe +0 -1',
  ])
  await w.files()
})

test('an unreadable file is neither a failure nor a deletion', async () => {
  const w = project({ a: 'a', locked: 'one', 'closed/b': 'b' })
  // Root can read anything.
  const isRoot = process.getuid() === 0
  fs.chmodSync(lab.root, 0o755)
  if (isRoot) execFileSync('chown', ['-R', '65534', w.folder, w.home])
  const { next } = elsewhere(
    w,
    `const first = await workspace.snapshot()
    fs.writeFileSync(folder + '/locked', 'other')
    fs.chmodSync(folder + '/locked', 0)
    const second = await workspace.snapshot()
    say([await workspace.changes(first.id, second.id), await workspace.diff(first.id, second.id, 'locked')])
    say((await workspace.snapshot()).id === second.id)
    fs.chmodSync(folder + '/closed', 0)
    say((await workspace.snapshot()).kind)
    fs.chmodSync(folder + '/closed', 0o755)
    fs.chmodSync(folder + '/locked', 0o644)
    fs.writeFileSync(folder + '/locked', 'one')
    say((await workspace.snapshot()).id === first.id)`,
    isRoot ? 'process.setuid(65534)' : '',
  )
  assert.deepEqual(await next(), [
    { files: [{ path: 'locked', kind: 'modified', lines: null }], more: false },
    { kind: 'hidden', why: 'unreadable' },
  ])
  assert.deepEqual([await next(), await next(), await next()], [true, 'taken', true])
})

test('files that come and go during scans do not fail them', async () => {
  const w = project({ a: '' })
  const churn = elsewhere(
    w,
    `say('ready')
    for (let n = 0; ; n++) {
      fs.mkdirSync(folder + '/t' + n)
      fs.writeFileSync(folder + '/t' + n + '/f', 'x'.repeat(n))
      fs.rmSync(folder + '/t' + (n - 20), { recursive: true, force: true })
      await new Promise((resolve) => setTimeout(resolve, 1))
    }`,
  )
  await churn.next()
  try {
    for (let round = 0; round < 20; round++) await w.id()
  } finally {
    churn.child.kill()
    await once(churn.child, 'exit')
  }
  await w.files()
})

test('locate resolves links and names what hides a path', async () => {
  const w = repository({ 'out/kept.js': '' })
  const outside = scratch()
  w.write({
    '.gitignore': 'out/\n*.log\ngen/*\n',
    'src/out/deep/a.js': '',
    'venv/pyvenv.cfg': '',
    'gen/a': '',
  })
  fs.symlinkSync(outside, w.at('away'))
  fs.symlinkSync(w.at('src/later.js'), join(outside, 'back'))
  const expected = {
    'src/new/file.js': { covered: true },
    'out/kept.js': { covered: true },
    '.env': { covered: true },
    'src/a.log': { covered: false },
    'gen/a': { covered: false },
    'src/out/deep/a.js': { covered: false, uncoveredRoot: 'src/out' },
    'src/node_modules/m/i.js': { covered: false, uncoveredRoot: 'src/node_modules' },
    'venv/lib/x.py': { covered: false, uncoveredRoot: 'venv' },
    '.git/config': { covered: false, uncoveredRoot: '.git' },
    'away/x.js': { path: join(outside, 'x.js'), covered: false },
    'away/back': { path: 'src/later.js', covered: true },
  }
  for (const [path, location] of Object.entries(expected))
    assert.deepEqual(await w.locate(w.at(path)), { path, ...location })

  // Rules that no snapshot has seen yet count too.
  const coveredAfter = async (files, path) => {
    await sleep(30)
    await w.id()
    w.write(files)
    return (await w.locate(w.at(path))).covered
  }
  assert.equal(await coveredAfter({ 'late/pyvenv.cfg': '' }, 'late/x.py'), false)
  assert.equal(await coveredAfter({ 'src/.gitignore': '*.gen' }, 'src/x.gen'), false)
  assert.equal(await coveredAfter({ '.git/info/exclude': 'mine' }, 'mine'), false)
  await sleep(30)
  await w.id()
  w.write({ 'added.log': '' })
  git(w.folder, 'add', '-f', 'added.log')
  assert.equal((await w.locate(w.at('added.log'))).covered, true)
  assert.ok((await w.files()).includes('added.log'))
})

test("a workspace is shared, costs nothing until used, and leaves out DSH's home", async () => {
  const { folder } = project({ a: '' })
  const link = join(scratch(), 'link')
  fs.symlinkSync(folder, link)
  const ctx = { get: (name) => ({ dshHomePath: () => join(folder, '.dsh') })[name] }
  const workspace = workspaceAt(ctx, link)
  assert.equal(workspaceAt(ctx, `${folder}/`), workspace)
  assert.deepEqual(entriesOf(folder), ['a'])
  const { id } = await workspace.snapshot()
  write(folder, { '.dsh/sessions/log': '' })
  assert.deepEqual(await workspace.snapshot(), { kind: 'taken', id })
  assert.deepEqual(await workspace.search(id, { globs: ['**'], limit: 9 }), ['a'])
})

test('a plugin in a real DSH keeps its snapshots in that home, through kill -9', async (t) => {
  const w = project({ a: 'one\n' })
  const plugin = join(scratch(), 'plugin.mjs')
  fs.writeFileSync(
    plugin,
    `import { workspaceAt } from ${JSON.stringify(lab.module)}
    export function apply(ctx) {
      workspaceAt(ctx, ${JSON.stringify(w.folder)}).snapshot().then(({ id }) => console.log('snapshot', id + '.'))
    }`,
  )
  const dsh = new Dsh()
  t.after(() => dsh.tearDown())
  const printed = () => [...dsh.output.matchAll(/snapshot (\w+)\./g)].map(([, id]) => id)
  await dsh.setUp({ bundle: false, patch: [{ insert: [{ id: 'snapshots', name: plugin }] }] })
  await until('a snapshot', () => printed().length === 1)
  w.write({ a: 'two\n' })
  await dsh.restart('SIGKILL')
  await until('another', () => printed().length === 2)
  const { files } = await open(w.folder, { home: dsh.home.env.DSH_HOME }).changes(...printed())
  assert.deepEqual(files, [{ path: 'a', kind: 'modified', lines: { added: 1, removed: 1 } }])
})

test('no git, no folder and no project each have their reason', async (t) => {
  const why = async (w) => (await w.snapshot()).why?.kind
  setEnv(t, { HOME: join(scratch(), 'me') })
  fs.mkdirSync(process.env.HOME)
  for (const folder of [process.env.HOME, dirname(process.env.HOME)]) {
    const w = open(folder)
    assert.deepEqual([await why(w), entriesOf(w.home)], ['notAProject', []])
  }
  const w = project({ a: '' })
  const id = await w.id()
  w.remove('.')
  assert.equal(await why(w), 'noFolder')
  w.write({ a: '' })
  assert.equal(await w.id(), id)
  const { PATH } = process.env
  setEnv(t, { PATH: scratch() })
  assert.equal(await why(w), 'noGit')
  process.env.PATH = PATH
  assert.equal(await w.id(), id)
})

test('past a limit it fails, does not scan again at once, and recovers with an ignore rule', async () => {
  const data = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`data/${n}`, `${n}`.repeat(MB / 4)]))
  for (const [limit, why] of [
    [{ files: 2 }, { kind: 'tooManyFiles', limit: 2 }],
    [{ files: 9 }, { kind: 'tooManyFiles', limit: 9 }],
    [{ keptBytes: MB }, { kind: 'tooLarge', megabytes: 1 }],
    [{ readBytes: MB }, { kind: 'tooLarge', megabytes: 1 }],
  ]) {
    const w = project({ a: '' }, { ...limit, restFactor: 1e6 })
    await w.id()
    w.write(data)
    assert.deepEqual((await w.snapshot()).why, why)
    const before = fingerprint(w.home)
    assert.deepEqual((await w.snapshot()).why, why)
    assert.deepEqual(fingerprint(w.home), before)
    w.write({ '.gitignore': 'data' })
    assert.deepEqual(await w.files(), ['.gitignore', 'a'])
  }
  const stuck = project({ a: '' }, { scanMs: 300 })
  execFileSync('mkfifo', [stuck.at('.gitignore')])
  assert.deepEqual((await stuck.snapshot()).why, { kind: 'tooSlow', seconds: 1 })
})

test('a damaged or deleted store starts afresh with the same ids', async () => {
  const spoil = (w, pattern, content) => {
    const paths = entriesOf(w.store).filter((path) => pattern.test(path))
    assert.ok(paths.length > 0)
    for (const path of paths) {
      fs.rmSync(join(w.store, path))
      fs.writeFileSync(join(w.store, path), content)
    }
  }
  const damages = {
    deleted: (w) => fs.rmSync(join(w.home, 'tiller'), { recursive: true }),
    'no objects': (w) => fs.rmSync(join(w.store, 'objects'), { recursive: true }),
    index: (w) => spoil(w, /index$/, 'rubbish'.repeat(20)),
    head: (w) => spoil(w, /HEAD$/, ''),
    config: (w) => write(w.store, { config: '[[[' }),
    'empty objects': (w) => spoil(w, /^objects\/..\/./, ''),
    'bad objects': (w) => spoil(w, /^objects\/..\/./, 'rubbish'),
  }
  for (const [name, damage] of Object.entries(damages))
    for (const restart of [false, true]) {
      let w = project({ 'x/a': 'one\n', 'y/b': 'b\n' })
      const first = await w.id()
      damage(w)
      if (restart) w = open(w.folder, { home: w.home })
      assert.equal(await w.id(), first, name)
      // Damage may show only when something is read, and that answer is then unknown.
      assert.ok([undefined, 'b\n'].includes(await w.read(first, 'y/b')), name)
      assert.equal(await w.read(await w.id(), 'y/b'), 'b\n', name)
      w.write({ 'x/a': 'two\n' })
      assert.deepEqual(await w.changed(first), ['modified x/a +1 -1'], name)
    }
})

test('kill -9 at any point loses no snapshot, while another process shares the store', async () => {
  const w = repository(numbered(200))
  const random = seeded(SEED)
  const first = await w.id()
  for (let round = 0; round < 8; round++) {
    const { child, next } = elsewhere(
      w,
      `say('ready')
      for (let n = 0; ; n++) {
        for (let file = 0; file < 40; file++) fs.writeFileSync(folder + '/d0/n' + file, [process.pid, n, file].join())
        say(await workspace.snapshot())
      }`,
    )
    const exited = once(child, 'exit')
    let acknowledged
    try {
      await next()
      if (round % 2) [acknowledged] = await Promise.all([next(), w.id()])
      await sleep(random(120))
    } finally {
      process.kill(round % 4 < 2 ? -child.pid : child.pid, 'SIGKILL')
    }
    await exited
    const restarted = open(w.folder, { home: w.home })
    assert.equal(await restarted.id(), await w.id())
    if (acknowledged) assert.equal((await restarted.changes(first, acknowledged.id)).files.length, 40)
  }
  await w.files()
  age(w.store, 2 * HOUR)
  await sweep(w.home, LIMITS)
  const owners = fs.readdirSync(join(w.store, 'work')).map((name) => Number.parseInt(name, 10))
  assert.deepEqual([...new Set(owners)], [process.pid])
})

test('a sweep removes what has expired, and keeps what was used', async () => {
  const w = project({ a: 'OLD', '.env': 'x' })
  const old = await w.id()
  w.write({ a: 'USED' })
  const used = await w.id()
  w.write({ a: 'LAST' })
  await w.id()
  const idle = project({ b: 'b' }, { home: w.home })
  const forgotten = await idle.id()
  age(w.home, 15 * DAY)
  await w.read(used, 'a')
  await sweep(w.home, LIMITS)
  assert.deepEqual([await w.read(old, 'a'), await w.read(used, 'a')], [undefined, 'USED'])
  assert.doesNotMatch(stored(w), /OLD/)
  assert.equal(fs.existsSync(idle.store), false)
  assert.equal(await w.read(await w.id(), 'a'), 'LAST')
  assert.equal(await idle.id(), forgotten)
  assert.equal(await idle.read(forgotten, 'b'), 'b')
})

test('past the cap the oldest go first, a recent one stays, and a full store says so', async () => {
  const w = project({})
  const ids = []
  for (let round = 0; round < 4; round++) {
    w.write({ a: createHash('shake128', { outputLength: MB }).update(`${round}`).digest() })
    ids.push(await w.id())
  }
  age(w.store, 9 * HOUR)
  for (const [round, id] of ids.entries()) age(join(w.store, 'refs/snapshots'), (3 - round) * 2 * HOUR, [id])
  const present = () => ids.map((id) => fs.existsSync(join(w.store, 'refs/snapshots', id)))
  await sweep(w.home, { ...LIMITS, storeBytes: 3 * MB })
  assert.deepEqual(present(), [false, false, true, true])
  await sweep(w.home, { ...LIMITS, storeBytes: 1 })
  assert.deepEqual(present(), [false, false, false, true])
  assert.equal(await w.id(), ids[3])
  const again = open(w.folder, { home: w.home })
  w.write({ b: 'b' })
  assert.deepEqual((await again.snapshot()).why, { kind: 'storeFull' })
  await sweep(w.home, LIMITS)
  await again.id()
})

test('a snapshot calls for a sweep', async () => {
  const w = project({ a: '' }, { sweepDelayMs: 1 })
  write(dirname(w.store), { 'left-over.discarded/x': '' })
  await w.id()
  await until('the sweep', () => fs.existsSync(join(dirname(w.store), 'swept')))
  assert.equal(fs.existsSync(join(dirname(w.store), 'left-over.discarded')), false)
})

for (const filler of [0, 2100])
  test(`after any edits beside ${filler} files, the id is the tree that git itself would commit`, async () => {
    const random = seeded(`${SEED} ${filler}`)
    const pick = (items) => items[random(items.length)]
    const w = repository(numbered(filler, () => ''))
    const somePath = () =>
      Array.from({ length: 1 + random(3) }, () => pick(['a', 'b', 'c.log', 'é x'])).join('/')
    const steps = [
      (path) => w.write({ [path]: pick(['1\n', '2\n', '1\r\n', '\0', '']) }),
      (path) => w.write({ [path]: `${random(10)}` }),
      (path) => w.write({ [join(dirname(path), '.env')]: `${random(10)}` }),
      (path) =>
        w.write({ [join(dirname(path), '.gitignore')]: pick(['', '*.log', 'a/', '/b', '*', '!c.log']) }),
      (path) => w.remove(join(dirname(path), '.gitignore')),
      (path) => w.remove(path),
      (path) => fs.renameSync(w.at(path), w.at(somePath())),
      (path) => fs.lstatSync(w.at(path)).isFile() && fs.chmodSync(w.at(path), pick([0o644, 0o755])),
      (path) => fs.symlinkSync(pick(['a', 'b', 'nowhere']), w.at(path)),
      (path) => git(w.folder, 'add', '-f', '--', path),
      (path) => git(w.folder, 'rm', '-rqf', '--cached', '--', path),
    ]
    const index = join(scratch(), 'index')
    const byGit = (...args) =>
      execFileSync('git', args, {
        cwd: w.folder,
        env: { ...process.env, GIT_INDEX_FILE: index },
        stdio: 'pipe',
      })
        .toString()
        .trim()
    let before = await w.id()
    byGit('read-tree', 'HEAD')
    for (let round = 0; round < ROUNDS / (filler ? 4 : 1); round++) {
      for (let done = random(3); done < 3; ) {
        try {
          pick(steps)(somePath())
          done++
        } catch {
          // The step did not fit what is on disk.
        }
      }
      const id = await w.id()
      // With no times in its index, git reads every file.
      byGit('read-tree', git(w.folder, 'write-tree').trim())
      byGit('add', '-A')
      assert.equal(id, byGit('write-tree'), `round ${round} of seed ${SEED}`)
      const paths = git(w.folder, 'diff-tree', '-r', '-z', '--name-only', before, id).split('\0').slice(0, -1)
      assert.deepEqual(
        (await w.changes(before, id)).files.map((file) => file.path),
        paths,
      )
      before = id
    }
  })
