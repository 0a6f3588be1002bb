// The workspace service's all-or-nothing, undoable write, on real folders.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { dirname, join } from 'node:path'
import { after, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { commitAll, git, pictureOf, seeded, startLab, write } from '../support/workspace.mjs'

const ROUNDS = Number(process.env.TILLER_FUZZ_ROUNDS ?? 40)
const SEED = Number(process.env.TILLER_SEED ?? 1)
const DONE = { failure: undefined, kept: [] }
const NEEDS_NAMESPACES = { skip: spawnSync('unshare', ['-rm', 'true']).status !== 0 }

const lab = await startLab()
after(lab.close)
const { afterRewrites, core, openWorkspace, recoverRewrites, sweep } = lab.service
const LIMITS = core((core) => core.workspaceLimits())
const scratch = () => fs.mkdtempSync(join(lab.root, 'f-'))

/** A folder with these files, and the means to go back to them. */
async function project(files, prepare) {
  const [folder, home] = [scratch(), scratch()]
  write(folder, files)
  const workspace = openWorkspace({ folder, home, limits: LIMITS })
  const w = {
    folder,
    home,
    workspace,
    written: [],
    at: (path) => join(folder, path),
    write: (files) => write(folder, files),
    remove: (path) => fs.rmSync(w.at(path), { recursive: true }),
    picture: () => pictureOf(folder),
    id: async () => (await workspace.snapshot()).id,
    async mark() {
      w.green = await w.id()
      w.greenTime = Date.now()
    },
    async preview() {
      const from = await w.id()
      const paths = (await workspace.changes(w.green, from)).files.map(({ path }) => path)
      const request = { from, to: w.green, paths, toTime: w.greenTime }
      return { request, ...(await workspace.previewRewrite(request)) }
    },
    confirm: ({ request, key }) => workspace.rewrite(request, key, owner),
    restore: async () => w.confirm(await w.preview()),
    undo: (id = w.written.at(-1).id) => workspace.undoRewrite(id, owner),
    async news() {
      const told = []
      await recoverRewrites(home)
      await afterRewrites(
        home,
        (owner) => owner === folder,
        async (news) => told.push(news),
      )
      return told
    },
  }
  const owner = { id: folder, onWritten: async (rewrite) => w.written.push(rewrite) }
  await prepare?.(w)
  await w.mark()
  return w
}

const leftOf = ({ left }) => Object.fromEntries(left.map(({ path, why }) => [path, why]))

/** Has one step of each kind. */
async function spoiled() {
  const w = await project({ edited: 'green\n', 'gone/file': 'green\n', 'was-file': 'green\n' })
  w.before = w.picture()
  for (const path of ['gone', 'was-file']) w.remove(path)
  w.write({ edited: 'mine\n', 'was-file/inner': 'mine\n' })
  fs.symlinkSync('edited', w.at('link'))
  fs.chmodSync(w.at('was-file'), 0o750)
  return w
}

/** Runs `script` in a process of its own, which kills itself before its `fatal`th change to the disk. */
function elsewhere(w, script, { fatal = 0, launcher = [] } = {}) {
  const source = `import fs from 'node:fs'
    import { syncBuiltinESMExports } from 'node:module'
    import { core, openWorkspace } from ${JSON.stringify(lab.module)}
    const [folder, home] = ${JSON.stringify([w.folder, w.home])}
    const workspace = openWorkspace({ folder, home, limits: core((core) => core.workspaceLimits()) })
    const owner = { id: folder, onWritten: async () => {} }
    let changes = 0
    for (const name of ['rename', 'link', 'unlink', 'rmdir']) {
      const real = fs.promises[name]
      fs.promises[name] = (...args) => {
        if (!String(args[0]).includes('snapshots') && ++changes === ${fatal}) process.kill(process.pid, 'SIGKILL')
        return real(...args)
      }
    }
    syncBuiltinESMExports()
    ${script}`
  const [program, ...args] = [...launcher, process.execPath, '--input-type=module', '-e', source]
  return spawnSync(program, args, { encoding: 'utf8' })
}

const confirming = ({ request, key }) =>
  `await workspace.rewrite(${JSON.stringify(request)}, '${key}', owner)`

test('restore and then undo gives the same bytes, modes and links', async () => {
  const random = seeded(SEED)
  const pick = (items) => items[random(items.length)]
  const names = ['a', 'b', '说明', 'é x', '-n\n"', Buffer.from([0x66, 0xff])]
  const outside = scratch()
  write(outside, { a: 'outside\n', 'b/a': 'outside\n' })
  const untouched = pictureOf(outside)
  const w = await project({ '.gitattributes': '* text=auto eol=lf\n' })
  const top = Buffer.from(w.folder)
  const joined = (parts) =>
    Buffer.concat([top, ...parts.flatMap((part) => [Buffer.from('/'), Buffer.from(part)])])
  const look = (path) => fs.lstatSync(path, { throwIfNoEntry: false })
  /** A free path, with real folders above it. */
  const cleared = () => {
    const parts = Array.from({ length: 1 + random(3) }, () => pick(names))
    for (let depth = 1; depth <= parts.length; depth++) {
      const path = joined(parts.slice(0, depth))
      if (look(path) && !look(path).isDirectory()) fs.unlinkSync(path)
      if (depth < parts.length) fs.mkdirSync(path, { recursive: true })
      else if (look(path)) spawnSync('xargs', ['-0', 'rm', '-r'], { input: path })
    }
    return joined(parts)
  }
  const existing = (kinds) => {
    const paths = Object.entries(w.picture()).filter(([path, what]) => path[0] !== '.' && kinds.test(what))
    return paths.length > 0 && joined([Buffer.from(pick(paths)[0], 'latin1')])
  }
  const content = () =>
    pick(['one\r\ntwo\r\n', 'one\ntwo\n', 'a\r\nb\n', '', '汉字', Buffer.from([0, 255, random(256), 13, 10])])
  const on = (kinds, change) => () => {
    const path = existing(kinds)
    if (path) change(path)
  }
  const steps = [
    () => fs.writeFileSync(cleared(), content()),
    () => fs.writeFileSync(cleared(), content(), { mode: pick([0o600, 0o755, 0o640]) }),
    () => fs.symlinkSync(pick([outside, join(outside, 'a'), 'a', '../nowhere', '说明']), cleared()),
    on(
      /^10/,
      (path) => fs.writeFileSync(`${w.folder}/.new`, content()) ?? fs.renameSync(`${w.folder}/.new`, path),
    ),
    on(/^10/, (path) => fs.chmodSync(path, pick([0o600, 0o444, 0o755, 0o4750, 0o664, 0o700]))),
    on(/^4/, (path) => fs.chmodSync(path, pick([0o700, 0o2775]))),
    on(/^1/, (path) => fs.unlinkSync(path)),
    on(/./, (path) => {
      fs.renameSync(path, `${w.folder}/.moving`)
      fs.renameSync(`${w.folder}/.moving`, cleared())
    }),
  ]
  const meddle = (count) => Array.from({ length: count }, () => pick(steps)())
  const captured = (picture) => {
    const files = Object.entries(picture).filter(([, what]) => what[0] === '1')
    return files
      .map(([path, what]) => [path, what.slice(0, 2), Number.parseInt(what, 8) & 0o100, what.slice(7)])
      .sort()
  }
  let whole = 0
  for (let round = 0; round < ROUNDS; round++) {
    const context = `round ${round} of seed ${SEED}`
    meddle(4)
    await w.mark()
    const green = w.picture()
    meddle(1 + random(8))
    const [before, preview] = [w.picture(), await w.preview()]
    assert.deepEqual(w.picture(), before, context)
    // A folder that holds an empty one is not removed to make room.
    const reasons = new Set(preview.left.map(({ why }) => why))
    if (reasons.has('inTheWay')) reasons.delete('onlyCopy')
    for (const why of reasons) assert.equal(why, 'inTheWay', context)
    if (preview.paths.length === 0) continue
    assert.deepEqual(await w.confirm(preview), DONE, context)
    if (preview.left.length === 0) {
      whole++
      assert.deepEqual(captured(w.picture()), captured(green), context)
      assert.equal(await w.id(), w.green, context)
    }
    assert.deepEqual(await w.undo(), DONE, context)
    assert.deepEqual(w.picture(), before, context)
  }
  assert.ok(whole > ROUNDS / 2)
  assert.deepEqual(pictureOf(outside), untouched)
  assert.deepEqual(fs.readdirSync(join(w.home, 'tiller/undo/v1')), [])
})

test('only the listed files are touched, and each keeps the permissions that a snapshot lacks', async () => {
  const w = await project({ private: 'green', script: 'green', other: 'green' }, (w) => {
    commitAll(w.folder)
    fs.chmodSync(w.at('script'), 0o755)
  })
  w.write({ private: 'red', script: 'red', other: 'red' })
  for (const path of ['private', 'script']) fs.chmodSync(w.at(path), 0o640)
  const twin = join(scratch(), 'twin')
  fs.linkSync(w.at('private'), twin)
  const before = w.picture()
  const request = { ...(await w.preview()).request, paths: ['private', 'script'] }
  assert.deepEqual(await w.confirm({ request, ...(await w.workspace.previewRewrite(request)) }), DONE)
  assert.deepEqual(w.picture(), { ...before, private: '100640 green', script: '100750 green' })
  assert.equal(fs.readFileSync(twin, 'utf8'), 'red')
})

test('what a snapshot only hashed, or did not cover, is left alone and named', async () => {
  const large = (fill) => Buffer.alloc(9 * 2 ** 20, fill)
  const files = {
    code: 'green',
    '.env': 'A=1',
    'moved.pem': 'KEY',
    grows: 'small',
    shrinks: large(1),
    notes: 'green',
  }
  const hidden = {
    '.gitignore': 'data/\n*.local\n',
    'data/rows': 'mine',
    'mine.local': 'mine',
    excluded: 'mine',
  }
  const w = await project({ ...files, ...hidden, blocked: 'green' }, async (w) => {
    git(w.folder, 'init', '-q')
    w.write({ '.git/info/exclude': 'excluded\n' })
    await sleep(100)
  })
  w.remove('blocked')
  fs.renameSync(w.at('moved.pem'), w.at('moved.txt'))
  w.write({ code: 'red', '.env': 'A=2', 'new.key': 'KEY2', grows: large(2), shrinks: 'small', notes: 'mine' })
  w.write({ '.gitignore': 'notes\n*.local\n*.o\n', '.git/info/exclude': '', 'blocked/a.o': 'mine' })
  w.write({ 'data/rows': 'mine, edited', 'mine.local': 'mine, edited' })
  git(w.folder, 'add', '-f', 'mine.local')
  const [before, preview] = [w.picture(), await w.preview()]
  assert.deepEqual(leftOf(preview), {
    '.env': 'secret',
    'new.key': 'secret',
    'moved.pem': 'secret',
    'moved.txt': 'onlyCopy',
    grows: 'tooLarge',
    shrinks: 'tooLarge',
    notes: 'uncovered',
    'data/rows': 'wasUncovered',
    'mine.local': 'wasUncovered',
    excluded: 'wasUncovered',
    blocked: 'inTheWay',
  })
  assert.deepEqual(await w.confirm(preview), DONE)
  const differing = Object.entries(w.picture()).filter(([path, what]) => before[path] !== what)
  assert.deepEqual(differing.map(([path]) => path).sort(), ['.gitignore', 'code'])
  assert.deepEqual(Object.keys(w.picture()).sort(), Object.keys(before).sort())
  assert.doesNotMatch(Object.values(pictureOf(join(w.home, 'tiller/undo'))).join(), /A=|KEY/)
})

test('the only copy of a file that cannot be brought back stays', async () => {
  const w = await project({
    '.gitignore': '*.o\n',
    'id.pem': 'KEY',
    '.env': '',
    notes: 'green',
    tool: 'my tool',
    Case: 'green',
  })
  fs.renameSync(w.at('id.pem'), w.at('notes'))
  fs.renameSync(w.at('tool'), w.at('renamed'))
  w.remove('Case')
  w.write({ 'tool/a.o': 'built', '.env': 'A=1', empty: '' })
  // As on a disk that ignores case, where `case` itself would be found at `Case`.
  w.write({ 'Case/a.o': 'built', case: 'edited' })
  const [{ empty, ...rest }, preview] = [w.picture(), await w.preview()]
  assert.deepEqual(leftOf(preview), {
    '.env': 'secret',
    'id.pem': 'secret',
    notes: 'onlyCopy',
    tool: 'inTheWay',
    renamed: 'onlyCopy',
    Case: 'inTheWay',
    case: 'onlyCopy',
  })
  assert.deepEqual(await w.confirm(preview), DONE)
  assert.deepEqual(w.picture(), rest)
})

test(
  'a file or a folder that cannot be read is left alone, and one that cannot be written fails it all',
  NEEDS_NAMESPACES,
  async () => {
    const w = await project({ code: 'green', locked: 'green', 'shut/a': 'green', 'fixed/a': 'green' })
    w.write({ code: 'red', locked: 'red', 'fixed/a': 'red' })
    const before = w.picture()
    const modes = { locked: 0, shut: 0, fixed: 0o555 }
    for (const [path, mode] of Object.entries(modes)) fs.chmodSync(w.at(path), mode)
    const { stdout, stderr } = elsewhere(
      w,
      `const [from, to] = [(await workspace.snapshot()).id, '${w.green}']
    const request = { from, to, paths: (await workspace.changes(to, from)).files.map(({ path }) => path) }
    const preview = await workspace.previewRewrite(request)
    console.log(JSON.stringify([preview, await workspace.rewrite(request, preview.key, owner)]))`,
      // Root would read and write them all.
      {
        launcher: process.getuid() === 0 ? ['unshare', '--user', '--map-user=1000', '--map-group=1000'] : [],
      },
    )
    for (const path of Object.keys(modes)) fs.chmodSync(w.at(path), Number.parseInt(before[path], 8))
    assert.equal(stderr, '')
    const [preview, { failure }] = JSON.parse(stdout)
    assert.deepEqual(leftOf(preview), { locked: 'unreadable', 'shut/a': 'uncovered' })
    assert.match(failure.message, /EACCES/)
    assert.deepEqual(w.picture(), before)
  },
)

test('nothing changes if a file has changed since the preview, or its name is now a link', async () => {
  const outside = scratch()
  write(outside, { edited: 'mine\n', inner: 'mine\n' })
  const untouched = pictureOf(outside)
  const linkTo = (w, path, target) => w.remove(path) ?? fs.symlinkSync(target, w.at(path))
  for (const meddle of [
    (w) => w.write({ edited: 'MINE\n' }),
    (w) => w.write({ 'gone/file': 'mine\n' }),
    (w) => linkTo(w, 'edited', join(outside, 'edited')),
    (w) => linkTo(w, 'was-file', outside),
    (w) => fs.symlinkSync(outside, w.at('gone')),
  ]) {
    const w = await spoiled()
    const preview = await w.preview()
    meddle(w)
    const before = w.picture()
    assert.equal((await w.confirm(preview)).failure?.kind, 'outdated', String(meddle))
    assert.deepEqual(w.picture(), before)
    assert.notEqual((await w.preview()).key, preview.key)
    assert.deepEqual(await w.restore(), DONE)
    assert.deepEqual(w.picture(), w.before)
  }
  assert.deepEqual(pictureOf(outside), untouched)
})

test('a write in the middle of a restore is kept, and the rest is taken back', async (t) => {
  for (const [name, meddled] of [
    ['rename', 'edited'],
    ['link', 'gone/file'],
  ]) {
    const w = await spoiled()
    const [before, preview, real] = [w.picture(), await w.preview(), fs.promises[name]]
    const hook = t.mock.method(fs.promises, name, (...paths) => {
      if (paths.map(String).includes(w.at(meddled))) {
        hook.mock.restore()
        syncBuiltinESMExports()
        w.write({ [meddled]: 'late\n' })
      }
      return real(...paths)
    })
    syncBuiltinESMExports()
    assert.deepEqual(await w.confirm(preview), { failure: { kind: 'outdated' }, kept: [] })
    const now = w.picture()
    assert.match(now[meddled], /late/)
    assert.deepEqual(now, { ...before, [meddled]: now[meddled], ...(name === 'link' && { gone: now.gone }) })
  }
})

test('an undo refuses to overwrite later changes, and outlives the snapshots', async () => {
  const w = await spoiled()
  const before = w.picture()
  await w.restore()
  w.write({ edited: 'later\n', link: 'later\n', unrelated: 'later\n' })
  const later = w.picture()
  const { failure } = await w.undo()
  assert.deepEqual(failure.paths, ['edited', 'link'])
  assert.equal(fs.readFileSync(join(failure.saved, 'edited'), 'utf8'), 'mine\n')
  assert.deepEqual(w.picture(), later)

  w.write({ edited: 'green\n' })
  w.remove('link')
  await sweep(w.home, { ...LIMITS, expiryMs: 0, recentMs: 0, storeBytes: 0 })
  assert.equal(await w.workspace.read(w.green, 'edited'), undefined)
  assert.deepEqual(await w.undo(), DONE)
  assert.deepEqual(w.picture(), { ...before, unrelated: later.unrelated })
  assert.equal((await w.undo()).failure.kind, 'noUndo')
})

test('a folder keeps the data of its last 20 undos, which only the user can read', async () => {
  const w = await project({ a: 'green' })
  for (let round = 0; round < 21; round++) {
    w.write({ a: `red ${round}` })
    await w.restore()
  }
  assert.equal(fs.statSync(join(w.home, 'tiller/undo')).mode & 0o77, 0)
  assert.equal((await w.undo(w.written[0].id)).failure.kind, 'noUndo')
  assert.deepEqual(await w.undo(w.written[1].id), DONE)
  assert.equal(fs.readFileSync(w.at('a'), 'utf8'), 'red 1')
})

test('after kill -9 at any point, a restore or an undo is finished or taken back', async () => {
  const w = await spoiled()
  const red = w.picture()
  for (const isUndo of [false, true]) {
    const [from, to] = isUndo ? [w.before, red] : [red, w.before]
    const endings = new Set()
    for (let fatal = 1, id; ; fatal++) {
      if (isUndo && !id) id = (await w.restore()).failure ?? w.written.at(-1).id
      const script = isUndo ? `await workspace.undoRewrite('${id}', owner)` : confirming(await w.preview())
      const { signal, stderr } = elsewhere(w, script, { fatal })
      assert.equal(stderr, '')
      const [news, ...more] = await w.news()
      assert.deepEqual(
        [news.rewrite.isUndo, { ...DONE, ...news.outcome }, more, signal],
        [isUndo, DONE, [], 'SIGKILL'],
      )
      assert.deepEqual(w.picture(), news.finished ? to : from, `killed at change ${fatal}`)
      assert.deepEqual(await w.news(), [])
      endings.add(news.finished)
      if (!news.finished) continue
      if (!isUndo) assert.deepEqual(await w.undo(news.rewrite.id), DONE)
      break
    }
    assert.equal(endings.size, 2)
    assert.deepEqual(w.picture(), red)
  }
})

test('what the person does between kill -9 and the restart loses nothing', async () => {
  const w = await project({ a: 'green', b: 'green', c: 'green', d: 'green' })
  w.write({ a: 'mine a', b: 'mine b', c: 'mine c', d: 'mine d' })
  const before = w.picture()
  elsewhere(w, confirming(await w.preview()), { fatal: 7 })
  assert.deepEqual([w.picture().a, w.picture().c], [before.a.replace('mine a', 'green'), undefined])
  for (const name of fs.readdirSync(w.folder)) if (name.startsWith('.tiller-')) w.remove(name)
  w.write({ a: 'later' })
  const [{ outcome }] = await w.news()
  assert.deepEqual(w.picture(), { ...before, a: before.a.replace('mine a', 'later') })
  assert.deepEqual(
    outcome.kept.map((path) => fs.readFileSync(path, 'utf8')),
    ['mine a'],
  )
})

test('a folder that is away at the restart is put right when it is back', async () => {
  const w = await project({ 'src/a': 'green', 'src/b': 'green' })
  w.write({ 'src/a': 'mine a', 'src/b': 'mine b' })
  const before = w.picture()
  elsewhere(w, confirming(await w.preview()), { fatal: 4 })
  assert.match(w.picture()['src/a'], /green/)
  fs.renameSync(w.folder, `${w.folder}-away`)
  assert.equal((await w.news())[0].outcome.failure?.kind, 'stuck')
  fs.renameSync(`${w.folder}-away`, w.folder)
  assert.deepEqual({ ...DONE, ...(await w.news())[0].outcome }, DONE)
  assert.deepEqual(w.picture(), before)
})

test("a full disk changes nothing, be it the folder's or that of DSH's home", NEEDS_NAMESPACES, async () => {
  for (const full of ['folder', 'home']) {
    const w = { folder: scratch(), home: scratch() }
    const disk = full === 'folder' ? w.folder : join(w.home, 'tiller/undo')
    fs.mkdirSync(disk, { recursive: true })
    const { stdout, stderr } = elsewhere(
      w,
      `const { pictureOf, write } = await import(${JSON.stringify(join(dirname(import.meta.dirname), 'support/workspace.mjs'))})
      write(folder, { a: 'green', b: 'g'.repeat(200_000) })
      const to = (await workspace.snapshot()).id
      write(folder, { a: 'mine', b: 'mine' })
      const request = { from: (await workspace.snapshot()).id, to, paths: ['a', 'b'] }
      const { key } = await workspace.previewRewrite(request)
      const filler = ${JSON.stringify(join(disk, 'filler'))}
      fs.writeFileSync(filler, Buffer.alloc(900_000))
      const outcome = await workspace.rewrite(request, key, owner)
      fs.rmSync(filler)
      const files = Object.values(pictureOf(folder)).map((what) => what.slice(7))
      console.log(JSON.stringify([outcome, files, await workspace.rewrite(request, key, owner)]))`,
      { launcher: ['unshare', '-rm', 'sh', '-c', 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"', disk] },
    )
    assert.equal(stderr, '')
    assert.deepEqual(JSON.parse(stdout), [
      { failure: { kind: 'noRoom' }, kept: [] },
      ['mine', 'mine'],
      { kept: [] },
    ])
  }
})

test('a restored file keeps its extended attributes', async (t) => {
  const w = await project({ file: 'green\n' })
  const python = (code) =>
    spawnSync('python3', ['-c', `import os; ${code}`], { cwd: w.folder, encoding: 'utf8' })
  w.write({ file: 'mine\n' })
  if (python("os.setxattr('file', 'user.note', b'kept')").status !== 0) return t.skip('this disk has none')
  const note = () => [
    fs.readFileSync(w.at('file'), 'utf8'),
    python("print(os.getxattr('file', 'user.note'))").stdout,
  ]
  await w.restore()
  assert.deepEqual(note(), ['green\n', "b'kept'\n"])
  await w.undo()
  assert.deepEqual(note(), ['mine\n', "b'kept'\n"])
})

test("an undo's data expires, whichever folder it was for", async () => {
  const w = await spoiled()
  const daysAgo = (days) => join(w.home, 'tiller/undo/v1', `other-${Date.now() - days * 86_400_000}-abc`)
  const data = [daysAgo(91), daysAgo(89)]
  for (const folder of data) write(folder, { 'job.json': '{}' })
  await w.restore()
  assert.deepEqual(data.map(fs.existsSync), [false, true])
})
