// Commands run in copies of real projects, through a real DSH's shell.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { after, describe, test } from 'node:test'
import { copierAt, copiesIn, withCopier } from '../support/copier.mjs'
import { useDsh } from '../support/dsh.mjs'
import { BUNDLE, newFolder } from '../support/home.mjs'
import {
  INSTALLED,
  installProject,
  PNPM_WORKSPACE,
  PYTHON_EDITABLE,
  pipInstall,
} from '../support/installed-projects.mjs'
import { until } from '../support/until.mjs'
import { write } from '../support/workspace.mjs'

const skip = process.platform !== 'linux'
const own = newFolder()
const inTmp = fs.mkdtempSync('/tmp/tiller-copy-')
after(() => {
  for (const folder of [own, inTmp]) fs.rmSync(folder, { recursive: true, force: true })
})

const GOCACHE = execFileSync('go', ['env', 'GOCACHE'], { encoding: 'utf8' }).trim()
const PLAIN = { files: { 'a.txt': 'one\n' }, install() {} }
const text = (path, text) => ({ path, with: { text } })
const from = (path, snapshot) => ({ path, with: { snapshot } })
const isRunning = (word) => execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }).includes(word)

/** Every entry, with `.git`'s: its mode, times, and content or target. */
const contents = (top, path = top) =>
  fs.readdirSync(path).flatMap((name) => {
    const entry = join(path, name)
    const stats = fs.lstatSync(entry)
    const held = stats.isFile() ? fs.readFileSync(entry) : stats.isSymbolicLink() && fs.readlinkSync(entry)
    return [
      [entry, stats.mode, stats.mtimeMs, stats.ctimeMs, held],
      ...(stats.isDirectory() ? contents(top, entry) : []),
    ]
  })

async function open(dsh, project = PLAIN, { parent = own, files, name = 'my shop-' } = {}) {
  const cwd = fs.mkdtempSync(join(parent, name))
  await installProject(cwd, project, { files })
  return copierAt(dsh, cwd)
}

function assertEnded(run, exitCode, output) {
  assert.equal(run.exitCode, exitCode, JSON.stringify(run))
  if (typeof output === 'string') assert.equal(run.output, output)
  else if (output) assert.match(run.output, output)
}

/** The disk holds a `sum` that works, installed and built. Only the copy's code can make the tests fail. */
async function testsItsOwnCode(dsh, project, options) {
  const right = project.files[project.source]
  const copier = await open(dsh, project, options)
  write(copier.cwd, { [project.source]: right.replace('a + b', 'a * b') })
  const broken = await copier.snapshot()
  write(copier.cwd, { [project.source]: right })
  execFileSync('bash', ['-c', project.command], { cwd: copier.cwd, env: dsh.home.env, stdio: 'pipe' })
  const before = contents(copier.cwd)

  const failed = await copier.run(`cd '${copier.cwd}' && ${project.command}`, { of: broken })
  assert.ok(failed.exitCode > 0, JSON.stringify(failed))
  assert.match(failed.output, /6 == 5|left: 6|wrong/)
  assert.equal(failed.stoppedByConfinement, false)
  const mended = await copier.run(project.command, { of: broken, replaced: [text(project.source, right)] })
  assertEnded(mended, 0)
  assert.deepEqual(contents(copier.cwd), before)
  assert.deepEqual(copiesIn(dsh), [])
  return mended
}

function atEveryLevel(dsh) {
  for (const [name, project] of Object.entries(INSTALLED))
    test(`${name}: a copy tests its own code, and the workspace stays the same`, async () => {
      assert.equal((await testsItsOwnCode(dsh, project)).asked, undefined)
    })

  test('a copy has its snapshot and what is ignored, and says which secret and large files it lacks', async () => {
    const large = (fill) => Buffer.alloc(9 << 20, fill)
    const files = {
      '.gitignore': '.env\nbuild/\nlocal/\n',
      '.env': 'KEY=1\n',
      'server.key': 'one\n',
      'build/made.js': 'made\n',
      'local/id_rsa': 'key\n',
      'local/notes.txt': 'notes\n',
      'pkg/__pycache__/m.pyc': 'stale',
      'pkg/m.py': '',
      'gone/名 字.txt': 'a\r\nb\r\n',
      'old.txt': 'old\n',
      'same.bin': large(1),
      'changed.bin': large(2),
    }
    const copier = await open(dsh, PLAIN, { files })
    const { cwd } = copier
    fs.chmodSync(join(cwd, 'a.txt'), 0o755)
    fs.symlinkSync(join(cwd, 'a.txt'), join(cwd, 'link'))
    const old = await copier.snapshot()
    fs.rmSync(join(cwd, 'gone'), { recursive: true })
    write(cwd, {
      'a.txt': 'two\n',
      'changed.bin': large(3),
      'new/a.txt': '',
      'new/b.txt': 'b\n',
      'later/x': '',
    })
    const now = await copier.snapshot()
    const before = contents(cwd)

    const look = `find . -name .git -prune -o ! -type d -print | LC_ALL=C sort; [ -e later ] || [ -x a.txt ] && cat link gone/* new/b.txt
      git log --format=%s; git diff --name-only HEAD -- a.txt; rm -r build local a.txt .git && echo x > same.bin`
    const replaced = [
      from('new/b.txt', now),
      from('old.txt', now),
      from('new/a.txt', old),
      text('old.txt/in', ''),
    ]
    const run = await copier.run(look, { of: old, replaced })
    const listed = ['.gitignore', 'a.txt', 'build/made.js', 'gone/名 字.txt', 'link', 'local/notes.txt']
    listed.push('new/b.txt', 'old.txt/in', 'pkg/m.py', 'same.bin')
    assertEnded(run, 0, `${listed.map((path) => `./${path}\n`).join('')}one\na\r\nb\r\nb\nStart\na.txt\n`)
    assert.deepEqual(run.lacks, ['.env', 'changed.bin', 'local/id_rsa', 'server.key'])
    assertEnded(
      await copier.run('pwd; echo 2 >&2; echo 3; exit 4', { of: old, directory: 'gone' }),
      4,
      `${cwd}/gone\n2\n3\n`,
    )
    assert.deepEqual(contents(cwd), before)
  })

  test('a write outside the copy is stopped, and removing a copy follows no link', async () => {
    const beside = fs.mkdtempSync(join(own, 'beside-'))
    write(beside, { 'b.txt': 'two\n' })
    const before = contents(beside)
    const run = await (await open(dsh)).run(`ln -s '${beside}' out; mkdir -m 0 shut; echo x > out/b.txt`)
    assert.equal(run.stoppedByConfinement, true, JSON.stringify(run))
    assert.deepEqual(contents(beside), before)
    assert.deepEqual(copiesIn(dsh), [])
  })

  test('a check that never ends is ended with its children, on time or when stopped', async () => {
    const copier = await open(dsh)
    const name = randomUUID()
    const endless = `(trap '' TERM; exec -a ${name}-$((1+1)) sleep 600) & wait`
    const stopped = copier.run(endless)
    await until('the check to start', () => isRunning(`${name}-2`))
    await copier.stop()
    assert.deepEqual(await stopped, { kind: 'failed', why: { kind: 'stopped' } })
    assert.deepEqual((await copier.run(endless, { timeoutMs: 2000 })).why, { kind: 'timedOut', seconds: 2 })
    assertEnded(await copier.run(endless.replace('wait', 'true')), 0)
    await until('the children to end', () => !isRunning(`${name}-2`))
    assert.deepEqual(copiesIn(dsh), [])
  })
}

describe('sealed', { skip }, () => {
  const dsh = useDsh(withCopier({ seals: true, env: { GOCACHE }, bundle: BUNDLE }))
  atEveryLevel(dsh)

  test("Go's cache is used and not changed, also with the workspace in /tmp", async () => {
    const copier = await open(dsh, INSTALLED.Go, { parent: inTmp })
    const mark = join(GOCACHE, randomUUID())
    assertEnded(await copier.run(`touch '${mark}' && go list -f '{{.Stale}}' testing`), 0, 'false\n')
    assert.equal(fs.existsSync(mark), false)
  })

  test('a package that is installed as a duplicate cannot be tested in a changed copy', async () => {
    const cart = PNPM_WORKSPACE.files['packages/cart/package.json'].replace('workspace:*', 'file:../sum')
    const settings = `${PNPM_WORKSPACE.files['pnpm-workspace.yaml']}dedupeInjectedDeps: false\n`
    const cases = [
      [{ ...PYTHON_EDITABLE, install: pipInstall('.venv', '') }, {}, '.'],
      [
        PNPM_WORKSPACE,
        { 'packages/cart/package.json': cart, 'pnpm-workspace.yaml': settings },
        'packages/sum',
      ],
    ]
    for (const [project, files, source] of cases) {
      const copier = await open(dsh, project, { files })
      assertEnded(await copier.run('true'), 0)
      const { why } = await copier.run(project.command, { replaced: [text(project.source, '')] })
      assert.deepEqual(why, { kind: 'installedDuplicate', source })
    }
  })

  test('a file that is added to the workspace during a run spoils it', async () => {
    const copier = await open(dsh)
    const running = copier.run('touch $TMPDIR/begun; until [ -e $TMPDIR/go ]; do sleep 0.1; done')
    const copy = await until('the run', () =>
      copiesIn(dsh).find((path) => fs.existsSync(`${path}/tmp/begun`)),
    )
    write(copier.cwd, { 'conftest.py': '' })
    write(copy, { 'tmp/go': '' })
    assert.deepEqual((await running).why, { kind: 'fileAdded', path: 'conftest.py' })
  })

  test('bad requests fail plainly', async () => {
    const copier = await open(dsh)
    const gone = '1'.repeat(40)
    assert.deepEqual((await copier.run('true', { of: gone })).why, { kind: 'snapshotGone' })
    assert.deepEqual((await copier.run('true', { replaced: [from('a.txt', gone)] })).why, {
      kind: 'snapshotGone',
    })
    for (const path of ['../a.txt', join(copier.cwd, 'a.txt'), '.git/config'])
      assert.match((await copier.run('true', { replaced: [text(path, '')] })).why.message, /not a path in/)
    for (const directory of ['..', 'absent'])
      assert.match((await copier.run('true', { directory })).why.message, /has no folder/)
    const around = await copierAt(dsh, dsh.home.folder)
    assert.deepEqual((await around.run('true', { of: gone })).why, { kind: 'holdsHome' })
  })

  test("after kill -9 the next start removes the copy, and leaves a live process's", async () => {
    const copier = await open(dsh)
    copier.run('touch $TMPDIR/begun; while [ -e $TMPDIR/begun ]; do sleep 0.1; done').catch(() => {})
    const left = await until('the run', () =>
      copiesIn(dsh).find((path) => fs.existsSync(`${path}/tmp/begun`)),
    )
    const live = join(dirname(left), basename(left).replace(`-${dsh.pid}-`, `-${process.pid}-`))
    // This one is judged before the dead one.
    const first = join(dirname(dirname(left)), '0', basename(live))
    for (const path of [live, first]) write(path, { 'a.txt': '' })
    await dsh.restart('SIGKILL')
    await until('the leftover to go', () => !fs.existsSync(left))
    assert.deepEqual(copiesIn(dsh).sort(), [first, live].sort())
  })

  test('a full disk is named, and a workspace with a mount in it is copied to another path', async () => {
    const { cwd } = await open(dsh, PLAIN, { files: { '.gitignore': 'cache\n' } })
    const small = [join(dsh.home.path, 'tiller/scratch'), join(cwd, 'cache')]
    const mount = 'for at in "$1" "$2"; do mkdir -p "$at"; mount -t tmpfs -o size=4m small "$at"; done'
    dsh.launcher = ['unshare', '-rm', 'sh', '-ec', `${mount}; shift 2; exec "$@"`, 'sh', ...small]
    await dsh.restart()
    const copier = await copierAt(dsh, cwd)
    const full = { kind: 'failed', why: { kind: 'diskFull' } }
    assert.deepEqual(await copier.run('head -c 5000000 /dev/zero > big'), full)
    const of = await copier.snapshot()
    write(cwd, { 'a.txt': Buffer.alloc(5 << 20, 1) })
    assert.deepEqual(await copier.run('true'), full)
    const run = await copier.run('cat a.txt; basename "$(dirname "$PWD")"', { of })
    assertEnded(run, 0, 'one\nin\n')
    assert.equal(run.asked, undefined)
  })
})

describe('where namespaces do not hold', { skip }, () => {
  const dsh = useDsh(withCopier({ seals: false }))
  atEveryLevel(dsh)

  test('unconfined, it asks first, and still leaves the dependencies alone', async () => {
    const copier = await open(dsh, PNPM_WORKSPACE, { parent: inTmp })
    const before = contents(copier.cwd)
    const mark = join(inTmp, 'ran')
    const refused = await copier.run(`touch ${mark}`, { allows: false })
    assert.deepEqual(refused, { kind: 'failed', why: { kind: 'notAllowed' }, asked: 1 })
    assert.equal(fs.existsSync(mark), false)
    assertEnded(await copier.run('rm -r packages/cart/node_modules/@shop/sum/* node_modules/.pnpm/*'), 0)
    assert.deepEqual(contents(copier.cwd), before)
    assert.equal((await testsItsOwnCode(dsh, PYTHON_EDITABLE, { parent: inTmp, name: 'shop-' })).asked, 1)
  })

  test('an editable install outside the project loads the copy, or the run is not trusted', async () => {
    const outside = join(fs.mkdtempSync(join(own, 'env-')), 'shop')
    const python = `${outside}/bin/python`
    const project = {
      ...PYTHON_EDITABLE,
      install: pipInstall(outside),
      command: `PYTHONPATH=tests ${python} -m pytest`,
    }
    await testsItsOwnCode(dsh, project)

    const copier = await open(dsh, PYTHON_EDITABLE)
    const conftest = `import sys\nsys.path.insert(0, ${JSON.stringify(join(copier.cwd, 'src'))})\n`
    const { why } = await copier.run(PYTHON_EDITABLE.command, { replaced: [text('conftest.py', conftest)] })
    assert.deepEqual(why, { kind: 'loadsOriginal', through: join(copier.cwd, 'src/shop/__init__.py') })
  })

  test('a way to the workspace that cannot be led to the copy is refused', async () => {
    const copier = await open(dsh, PNPM_WORKSPACE)
    const through = join(own, randomUUID())
    fs.symlinkSync(copier.cwd, through)
    assert.deepEqual((await copier.run(`cd ${through} && pnpm test`)).why, { kind: 'loadsOriginal', through })
    const part = await copierAt(dsh, join(copier.cwd, 'packages/cart'))
    assert.deepEqual((await part.run('node --test')).why, { kind: 'partOfProject', root: copier.cwd })
  })
})
