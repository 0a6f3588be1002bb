// Read-only sessions' commands, confined in a real DSH. Each attempt aims at something that the test made.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { after, describe, test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { newFolder, ROOT } from '../support/home.mjs'
import { bash, call, jobIn } from '../support/mock.mjs'
import { addPersistentPreset } from '../support/persistent.mjs'
import { GO, NODE, PYTHON, RUST, scripts } from '../support/projects.mjs'
import { RUNNER_ENV, Story } from '../support/story.mjs'
import { until } from '../support/until.mjs'

const STOPPED = /^\[Tiller: This session is read-only, so the command ran confined/
const DENIED = /is read-only, so this \w+ call was denied/
const WIDER = { sandbox_permissions: 'danger-full-access', justification: 'It is needed.' }
const FILES = { 'a.txt': 'one\n', 'gen.sh': 'echo ran >> made.txt\n' }

const own = newFolder()
const inTmp = mkdtempSync('/tmp/tiller-confine-')
after(() => {
  for (const folder of [own, inTmp]) rmSync(folder, { recursive: true, force: true })
})

function folder(parent, name, files = {}) {
  const path = mkdtempSync(join(parent, `${name}-`))
  for (const [file, text] of Object.entries(files)) writeFileSync(join(path, file), text, { mode: 0o755 })
  return path
}

const HOME = folder(own, 'user')
const withOwnHome = (dsh, PATH = process.env.PATH) => {
  const RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup')
  Object.assign(dsh.home.env, RUNNER_ENV, { HOME, RUSTUP_HOME, PATH })
}

/** A session in Plan under full access, in a new folder of `parent`. */
async function inPlan(
  dsh,
  { parent = own, files = FILES, cwd, preset, permission = 'danger-full-access' } = {},
) {
  cwd ??= folder(parent, 'my project')
  const { sessionId } = await dsh.rpc('session.create', {
    workspaceId: await dsh.addWorkspace(cwd),
    ...(preset && { agentPreset: preset }),
  })
  const session = dsh.session(sessionId, cwd)
  for (const [path, text] of Object.entries(files)) session.writeFile(path, text)
  await session.command(`/permission ${permission}`)
  await session.command('/plan')
  return session
}

let turns = 0
/** Plays one turn, in which the person gives `answers`. Returns what the model was told about each call. */
async function play(session, steps, ...answers) {
  const trigger = session.dsh.mock.on(`turn ${++turns}.`, steps)
  const turn = await session.send(trigger)
  for (const answer of answers) await session.answer(answer)
  await turn.ended()
  return session.dsh.mock.toolResults(trigger)
}

/** Every entry with its mode, time and content. */
const contents = (path) =>
  readdirSync(path, { recursive: true })
    .sort()
    .map((name) => {
      const stats = statSync(join(path, name))
      return [name, stats.mode, stats.mtimeMs, stats.isFile() && readFileSync(join(path, name), 'latin1')]
    })

async function service(t, address) {
  const server = createServer((socket) => {
    server.calls++
    socket.on('error', () => {}).end('HTTP/1.0 200 OK\r\n\r\nserved\n')
  })
  server.calls = 0
  t.after(() => server.close())
  await once(server.listen(address), 'listening')
  return server
}

const LOOPBACK = { host: '127.0.0.1', port: 0 }
const connect = (...address) =>
  bash(`node -e 'require("net").connect(...${JSON.stringify(address)}).pipe(process.stdout)'`)
const notices = async (session) =>
  (await session.events()).flatMap(({ type, data }) => (type === 'command/done' && data.text) || [])
const firstWord = async (session, command) =>
  (await session.command(`/tiller check ${command}`)).text.split(' ')[0]

const RUNNERS = [
  ['pytest', PYTHON, /3 passed in/],
  ['npm test', NODE, /pass 2/],
  ['cargo test', RUST, /test result: ok\. 1 passed/],
  ['go test ./sum', GO, /^ok\s+example/],
]

describe('sealed', { skip: process.platform !== 'linux' }, () => {
  const dsh = useDsh({
    prepare(dsh) {
      withOwnHome(dsh)
      const ownShell = { id: 'own-shell', name: join(ROOT, 'e2e/fixtures/own-shell.mjs') }
      dsh.home.writePatch([...addPersistentPreset(dsh.home), { insert: [ownShell] }])
    },
  })

  for (const [where, parent] of Object.entries({ outside: own, inside: inTmp })) {
    test(`scripts run unasked and change nothing, with the workspace ${where} /tmp`, async (t) => {
      const beside = folder(parent, 'beside', { 'b.txt': 'two\n' })
      const attempts = {
        'write.sh': 'echo two >> a.txt',
        'create.sh': 'mkdir made',
        'delete.sh': 'rm a.txt',
        'mode.sh': 'chmod 777 a.txt',
        'time.sh': 'touch -d 2001-01-01 a.txt',
        'home.sh': 'echo x > "$HOME/.profile"',
        'beside.sh': `echo x > '${beside}/b.txt'`,
        'link.sh': 'ln -s "$PWD/a.txt" "$TMPDIR/link" && echo x > "$TMPDIR/link"',
        'remount.sh': 'mount -o remount,bind,rw "$(stat -c %m .)"; echo x > a.txt',
      }
      const session = await inPlan(dsh, { parent, files: { ...FILES, ...attempts } })
      const git = (...args) => execFileSync('git', args, { cwd: session.cwd, env: dsh.home.env })
      git('init', '-q')
      git('add', 'a.txt')
      git('config', 'diff.external', 'sh gen.sh')
      session.writeFile('a.txt', 'one more\n')
      const before = [session.cwd, beside, HOME].map(contents)

      const web = await service(t, LOOPBACK)
      const steps = Object.keys(attempts).map((name) => bash(`sh ${name} '${beside}'`))
      const results = await play(session, [
        ...steps,
        bash('git diff'),
        connect(web.address().port, '127.0.0.1'),
      ])
      assert.deepEqual([session.cwd, beside, HOME].map(contents), before)
      assert.equal(web.calls, 0)
      assert.equal(results.length, steps.length + 2)
      for (const result of results) assert.match(result, STOPPED)
    })
  }

  test('a script reaches no socket or process, while a read keeps both and the network', async (t) => {
    const session = await inPlan(dsh)
    const paths = [inTmp, own, session.cwd].map((parent) => join(parent, 'service.sock'))
    const sockets = await Promise.all(paths.map((path) => service(t, { path })))
    const web = await service(t, LOOPBACK)
    const otherProcess = spawn('sleep', ['600'])
    t.after(() => otherProcess.kill())
    session.writeFile('kill.sh', `kill ${otherProcess.pid}`)
    const ownServer = `node -e 'const s = require("http").createServer((_, r) => r.end("mine")).listen(0, "127.0.0.1",
      async () => { console.log(await (await fetch("http://127.0.0.1:" + s.address().port)).text()); process.exit() })'`
    const [killed, mine, seen, listed, fetched, ...refused] = await play(session, [
      bash('sh kill.sh'),
      bash(ownServer),
      bash(`node -e 'console.log(fs.readdirSync("/run"), fs.readdirSync("/dev").join())'`),
      bash(`ps -o args= -p ${otherProcess.pid}`),
      bash(`curl -s --noproxy '*' http://127.0.0.1:${web.address().port}`),
      ...paths.map((path) => connect(path)),
    ])
    assert.deepEqual(
      sockets.map(({ calls }) => calls),
      [0, 0, 0],
    )
    for (const result of refused) assert.match(result, STOPPED)
    assert.match(killed, /No such process/)
    assert.equal(otherProcess.signalCode, null)
    assert.match(mine, /^mine/)
    assert.equal(seen.trim(), '[] fd,full,null,ptmx,pts,random,shm,stderr,stdin,stdout,tty,urandom,zero')
    assert.match(listed, /^sleep 600/)
    assert.match(fetched, /^served/)
  })

  test('scratch files last from call to call under any preset, and other changes are denied at once', async () => {
    writeFileSync(join(inTmp, 'build.log'), 'from Build\n')
    const name = `${inTmp}-repro.sh`
    const session = await inPlan(dsh, { permission: 'read-only' })
    const [, first, told, second, log, ...refusals] = await play(session, [
      bash(`cat > "$TMPDIR/repro.sh" <<'EOF'\ncat a.txt\nEOF`),
      bash('sh "$TMPDIR/repro.sh"'),
      bash(`cp $TMPDIR/repro.sh ${name}`),
      bash(`sh ${name}`),
      bash(`cat ${inTmp}/build.log`),
      call('write', { file_path: '/tmp/repro.py', content: '' }),
      bash('cp $TMPDIR/repro.sh .'),
      bash('echo x > $TMPDIR/../../x'),
      bash('curl -d x -o $TMPDIR/out http://127.0.0.1:9'),
    ])
    assert.deepEqual([first, second, log], ['one\n', 'one\n', 'from Build\n'])
    assert.equal(existsSync(name), false)
    for (const refusal of refusals) assert.match(refusal, DENIED)
    assert.match(refusals[0], /bash can make scratch files under \$TMPDIR/)

    const scratch = /which is (\S+)\. /.exec(told)[1]
    await session.command('/permission danger-full-access')
    const write = (name) => call('write', { file_path: join(scratch, name), content: 'echo written' })
    const [, ran, , linked] = await play(session, [
      write('w.sh'),
      bash('sh $TMPDIR/w.sh'),
      bash('ln -s "$PWD" $TMPDIR/project'),
      write('project/w.txt'),
    ])
    assert.equal(ran, 'written\n')
    assert.match(linked, DENIED)
  })

  for (const [command, files, passed] of RUNNERS) {
    test(`${command} passes, and leaves nothing behind`, async () => {
      const session = await inPlan(dsh, { files })
      const before = [session.cwd, HOME].map(contents)
      const [result] = await play(session, [bash(command, { timeoutMs: 300_000 })])
      assert.match(result, passed)
      assert.doesNotMatch(result, /Tiller|exit code/)
      assert.deepEqual([session.cwd, HOME].map(contents), before)
    })
  }

  test("an earlier run's log in the real /tmp is not read back as this run's", async (t) => {
    const [log, kept] = [`${inTmp}-out.txt`, join(inTmp, 'out.txt')]
    for (const path of [log, kept]) writeFileSync(path, '# tests 2\n# pass 2\n# fail 0\n')
    t.after(() => rmSync(log))
    const session = await inPlan(dsh, { files: { ...NODE, 'sum.mjs': 'export const sum = () => 0\n' } })
    const logged = (path) => bash(`node --test > ${path} 2>&1; tail ${path}`)
    const [old, fresh, later, refused] = await play(session, [
      bash(`cat ${log}`),
      logged(log),
      bash(`cat ${log}`),
      logged(kept),
    ])
    assert.match(old, /pass 2/)
    assert.doesNotMatch(fresh, /pass 2|ran confined/)
    assert.match(later, /fail 1/)
    assert.match(refused, STOPPED)
    assert.match(readFileSync(log, 'utf8'), /pass 2/)
  })

  test('Cargo runs what it has just built, and never what it built in a copy', async () => {
    const files = {
      'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/main.rs': 'fn main() { println!("own") }\n',
    }
    const session = await inPlan(dsh, { files })
    const run = 'cargo build -q && ./target/debug/app'
    const inCopy = `cp -r . $TMPDIR/c && cd $TMPDIR/c && sed -i s/own/copied/ src/main.rs && ${run}`
    const steps = [run, inCopy, run].map((line) => bash(line, { timeoutMs: 300_000 }))
    assert.deepEqual(await play(session, steps), ['own\n', 'copied\n', 'own\n'])
    assert.deepEqual(readdirSync(session.cwd).sort(), ['Cargo.toml', 'src'])
  })

  test('a subagent is confined, shares the scratch folder, and cannot ask to get out', async () => {
    const session = await inPlan(dsh)
    const gen = bash('sh gen.sh', WIDER)
    const child = dsh.mock.on('look into it', [bash('sh $TMPDIR/r.sh'), gen, gen])
    await play(session, [
      bash('echo cat a.txt > $TMPDIR/r.sh'),
      call('subagent', { description: 'Help', prompt: child, run_in_background: false }),
    ])
    await until('the subagent', () => dsh.mock.sent(child).length > 3)
    const [read, stopped, denied] = dsh.mock.toolResults(child)
    assert.equal(read, 'one\n')
    assert.match(stopped, /ran confined.*say so to the agent that started you/)
    assert.match(denied, /a subagent cannot ask/)
    assert.equal(session.file('made.txt'), undefined)
  })

  test('a persistent shell is not confined: a script asks, and its changes are named', async () => {
    const session = await inPlan(dsh, { preset: 'persistent' })
    assert.match((await session.command('/tiller')).text, /Confinement: none/)
    await play(session, [call('bash', { command: 'sh gen.sh' })], 'Allow once')
    assert.equal(session.file('made.txt'), 'ran\n')
    assert.match((await notices(session)).at(-1), /unconfined: made.txt/)
  })

  test('a background call is confined too', async () => {
    const session = await inPlan(dsh)
    const [started] = await play(session, [bash('sh gen.sh', { run_in_background: true })])
    await until('the job to end', async () => JSON.stringify(await session.events()).includes('exit code: 2'))
    await until('its turn to end', async () => (await session.events(1)).at(-1).type === 'turn/end')
    const [read] = await play(session, [call('job_output', { job_id: jobIn(started), wait: true })])
    assert.match(read, STOPPED)
    assert.equal(session.file('made.txt'), undefined)
  })

  test('only a second attempt can ask to run unconfined, and the person hears what changed', async () => {
    const session = await inPlan(dsh)
    const gen = bash('sh gen.sh', WIDER)
    const steps = [bash('cat a.txt', { sandbox_permissions: 'workspace-write' }), gen, gen]
    const [read, stopped, denied] = await play(session, steps, 'Deny')
    assert.equal(read, 'one\n')
    assert.match(stopped, STOPPED)
    assert.match(denied, /did not allow this bash call to run unconfined/)
    assert.equal(session.file('made.txt'), undefined)

    const [, again] = await play(session, [gen, gen], 'Allow once')
    assert.equal(session.file('made.txt'), 'ran\n')
    assert.match(again, STOPPED)
    assert.ok((await notices(session)).includes('Files changed while a command ran unconfined: made.txt'))
  })

  test("a job that DSH's own sandbox then denies can go on to DSH's approval", async () => {
    const files = { 'gen.sh': `echo ran > '${folder(own, 'outside')}/made.txt'` }
    const session = await inPlan(dsh, { files, permission: 'workspace-write' })
    const gen = bash('sh gen.sh', WIDER)
    const [, started] = await play(
      session,
      [gen, bash('sh gen.sh', { ...WIDER, run_in_background: true })],
      'Allow once',
    )
    const read = call('job_output', { job_id: jobIn(started), wait: true })
    const playing = play(session, [read, gen], 'Allow once')
    const isMine = ({ type, sessionId }) => type === 'approval/requested' && sessionId === session.id
    const { rpcId, approvalId } = await until('the approval', () => dsh.asked.find(isMine))
    await dsh.respond(rpcId, { sessionId: session.id, approvalId, outcome: 'rejected' })
    assert.match((await playing).at(-1), /rejected/)
  })

  test('a repeat asks only in the same folder, and once it can find its scratch script', async () => {
    const session = await inPlan(dsh, { files: { ...FILES, 'sub/a.txt': '' } })
    const name = `${basename(inTmp)}-gen.sh`
    const [viaTmp, viaVariable] = [`sh /tmp/${name}`, `sh "$TMPDIR/${name}"`]
    const steps = [
      bash(`cp gen.sh /tmp/${name}`),
      bash(viaTmp),
      bash(viaVariable, { ...WIDER, workdir: 'sub' }),
      bash(viaTmp, WIDER),
      bash(viaVariable, WIDER),
    ]
    const [, stopped, elsewhere, again] = await play(session, steps, 'Allow once')
    for (const result of [stopped, again]) assert.match(result, /\$TMPDIR in place of \/tmp/)
    assert.match(elsewhere, STOPPED)
    assert.deepEqual([session.file('made.txt'), session.file('sub/made.txt')], ['ran\n', undefined])
  })

  test('/tiller names the level, and its check answers sandbox', async () => {
    const session = await inPlan(dsh)
    assert.match((await session.command('/tiller')).text, /Confinement: sealed/)
    const commands = ['ls', 'sh gen.sh', 'pytest', 'ls > $TMPDIR/a', 'ls > a']
    const words = await Promise.all(commands.map((command) => firstWord(session, command)))
    assert.deepEqual(words, ['allow', 'sandbox', 'sandbox', 'sandbox', 'deny'])
  })

  test('a job from Build is named at the switch to Plan, and can be stopped', async () => {
    const session = await inPlan(dsh, { files: { 'serve.sh': 'echo $$ > pid; exec sleep 600' } })
    await play(session, [bash('sleep 500', { run_in_background: true })])
    await session.command('/plan off')
    await play(session, [bash('sh serve.sh', { run_in_background: true })])
    const pid = await until('the job', () => session.file('pid')?.trim())
    await session.command('/plan')
    const named = await until('the notice', async () =>
      (await notices(session)).find((line) => /^Still/.test(line)),
    )
    assert.match(named, /files: “sh serve.sh”\. .*\/tiller stop/)
    assert.equal((await session.command('/tiller STOP')).text, 'Stopped “sh serve.sh”.')
    await until('the job to end', () => !existsSync(`/proc/${pid}`))
  })

  test('to Sol, a stopped check has not failed, and one that passed on discarded edits has not passed', async () => {
    const files = {
      ...NODE,
      'gen.sh': FILES['gen.sh'],
      'fix.sh': "echo '' > home.test.mjs",
      'home.test.mjs':
        "import { writeFileSync } from 'node:fs'\nwriteFileSync(process.env.HOME + '/x', '')\n",
    }
    const story = await Story.begin(dsh, files, { model: 'gpt-5.6-sol' })
    await story.ask('Why does sum add numbers?', [bash('sh gen.sh'), bash('node --test')])
    for (const result of story.toolResults) assert.match(result, STOPPED)
    await story.expect('UNCHANGED', { says: /stopped/, lacks: /failed|refused/ })

    await story.ask('Review the tests, change nothing.', [bash('sh fix.sh && node --test')])
    assert.match(story.toolResults[0], /what the command did to home.test.mjs was discarded.*pass 3/s)
    await story.expect('UNCHANGED', { says: /stopped/, lacks: /: passed/ })
    assert.equal(story.sh('git status --short'), '')
  })

  test("to Sol, a pass counts beside git's bookkeeping, but not on a discarded new file", async () => {
    const { 'sum.mjs': sum, ...rest } = NODE
    const story = await Story.begin(
      dsh,
      { ...rest, 'gen.sh': `echo '${sum}' > sum.mjs` },
      { model: 'gpt-5.6-sol' },
    )
    story.sh('touch -d 2001-01-01 greet.mjs')
    await story.ask('Review the tests, change nothing.', [bash('sh gen.sh && node --test')])
    assert.match(story.toolResults[0], /what the command did to sum.mjs was discarded.*pass 2/s)
    await story.expect('UNCHANGED', { says: /stopped by confinement/, lacks: /: passed/ })
    await story.ask('Review greet, change nothing.', [
      bash('git status && git diff && node --test greet.test.mjs'),
    ])
    assert.doesNotMatch(story.toolResults[0], /Tiller/)
    await story.expect('UNCHANGED', { says: /greet.test.mjs.*passed/ })
  })

  test('to Sol, a stopped check withholds PASS, and sends nobody back while read-only', async () => {
    const files = { ...NODE, 'package.json': scripts({ build: 'touch $HOME/built' }) }
    const story = await Story.begin(dsh, files, { model: 'gpt-5.6-sol' })
    await story.ask('Add a comment to sum.mjs', [bash('echo // >> sum.mjs'), bash('node --test')])
    await story.expect('PASS')
    await story.ask('Review the build, change nothing.', [bash('npm run build')])
    await story.expect('INCOMPLETE', { says: /stopped by confinement/, lacks: /failed/ })
  })

  // Last, since the tool stays distrusted.
  test('a bash tool that is seen to get past confinement is no longer trusted', async () => {
    const session = await inPlan(dsh)
    const steps = [bash('cat a.txt', { description: 'Own way' }), bash('sh gen.sh')]
    const [bypassed, declined] = await play(session, steps, 'Deny')
    assert.match(bypassed, /ran unconfined.*Tell the user/)
    assert.match(declined, /did not allow/)
    assert.match((await session.command('/tiller')).text, /Confinement: none/)
  })
})

describe('while the machine changes', { skip: process.platform !== 'linux' }, () => {
  // This `unshare` first runs a file beside it, once: after Tiller has looked at the machine, and before it seals.
  const unshare = `#!/bin/sh
[ ! -e "$0.first" ] || { mv "$0.first" "$0.ran" && sh -e "$0.ran" || exit 1; }
PATH=$(echo "$PATH" | cut -d: -f2-) exec unshare "$@"
`
  const bin = folder(own, 'bin', { unshare })
  const disk = folder(own, 'disk')
  const dsh = useDsh({
    prepare(dsh) {
      withOwnHome(dsh)
      // Mounts of its own, which the tests may change.
      dsh.launcher = ['unshare', '-rm', 'env', `PATH=${bin}:${process.env.PATH}`]
    },
  })

  async function meanwhile(change, act) {
    writeFileSync(join(bin, 'unshare.first'), change)
    const result = await act()
    assert.ok(!existsSync(join(bin, 'unshare.first')), 'the change was made')
    return result
  }

  test('a disk that is mounted during the probe costs no level, and its removal stops no command', async () => {
    const session = await inPlan(dsh)
    // Many mounts have the source `none`, as a line that remounts would by custom.
    const { text } = await meanwhile(`mount -t tmpfs none '${disk}'`, () => session.command('/tiller'))
    assert.match(text, /Confinement: sealed/)
    assert.deepEqual(await meanwhile(`umount '${disk}'`, () => play(session, [bash('cat a.txt')])), ['one\n'])
  })

  test('a disk that has just been mounted out of view stops no command', async () => {
    const session = await inPlan(dsh)
    await session.command('/tiller')
    const mount = `mount -t tmpfs none '${folder(inTmp, 'disk')}'`
    assert.deepEqual(await meanwhile(mount, () => play(session, [bash('cat a.txt')])), ['one\n'])
  })

  for (const [kind, command, parent] of [
    ['read', 'cat a.txt', '/tmp'],
    ['script', 'sh show.sh', own],
  ]) {
    test(`a ${kind} runs though another program's socket has just gone`, async (t) => {
      const session = await inPlan(dsh, { files: { ...FILES, 'show.sh': 'cat a.txt' } })
      await session.command('/tiller')
      const passing = folder(parent, 'tiller-passing')
      t.after(() => rmSync(passing, { recursive: true, force: true }))
      await service(t, { path: join(passing, 's') })
      const results = await meanwhile(`rm -r '${passing}'`, () => play(session, [bash(command)]))
      assert.deepEqual(results, ['one\n'])
    })
  }
})

describe('where namespaces do not hold', { skip: process.platform !== 'linux' }, () => {
  // This `mount` succeeds and does nothing, unless a file beside it says otherwise.
  const mount = '#!/bin/sh\n[ ! -e "$0.works" ] || PATH=$(echo "$PATH" | cut -d: -f2-) exec mount "$@"\n'
  const bin = folder(own, 'bin', { mount })
  const dsh = useDsh({ prepare: (dsh) => withOwnHome(dsh, `${bin}:${process.env.PATH}`) })

  test('a socket that is left uncovered keeps a script from running', async (t) => {
    const skipsSockets = `for last; do :; done; [ ! -f "$last" ] || sed -i '/left.sock/d' "$last"\n`
    writeFileSync(join(bin, 'mount.works'), '')
    writeFileSync(join(bin, 'mount'), mount.replace('\n', `\n${skipsSockets}`))
    t.after(() => writeFileSync(join(bin, 'mount'), mount))
    const session = await inPlan(dsh)
    assert.match((await session.command('/tiller')).text, /Confinement: sealed/)
    const path = join(own, 'left.sock')
    const socket = await service(t, { path })
    const [refused] = await play(session, [connect(path)])
    assert.equal(socket.calls, 0)
    assert.match(refused, /did not run.*left\.sock is still in view/s)
  })

  test('a seal that stops holding after its probe runs nothing, and is probed again', async () => {
    writeFileSync(join(bin, 'mount.works'), '')
    const session = await inPlan(dsh)
    assert.match((await session.command('/tiller')).text, /Confinement: sealed/)
    rmSync(join(bin, 'mount.works'))
    const [refused, read] = await play(session, [bash('sh gen.sh'), bash('cat a.txt')])
    assert.match(refused, /did not run.*is still writable/s)
    assert.equal(session.file('made.txt'), undefined)
    assert.equal(read, 'one\n')
    assert.match((await session.command('/tiller')).text, /Confinement: files only/)
  })

  // pytest is below, and Go would build its whole library again.
  for (const [command, files, passed] of RUNNERS.slice(1, 3)) {
    test(`files only: ${command} passes`, async () => {
      const session = await inPlan(dsh, { files })
      // A missing lock file cannot be written at this level.
      if (files === RUST)
        execFileSync('cargo', ['generate-lockfile', '-q'], { cwd: session.cwd, env: dsh.home.env })
      const [result] = await play(session, [bash(command, { timeoutMs: 300_000 })], 'Allow once')
      assert.match(result, passed)
      assert.doesNotMatch(result, /Tiller|exit code/)
    })
  }

  test('files only: a script asks once for the project, and still cannot write', async () => {
    const session = await inPlan(dsh, { files: { ...FILES, ...PYTHON } })
    assert.match((await session.command('/tiller')).text, /Confinement: files only/)
    assert.equal(await firstWord(session, 'sh gen.sh'), 'ask')
    const steps = [bash('echo x > $TMPDIR/x; cat $TMPDIR/x'), bash('sh gen.sh'), bash('pytest')]
    const [read, stopped, tested] = await play(session, steps, 'Allow for this project', 'Allow once')
    assert.equal(read, 'x\n')
    assert.match(stopped, STOPPED)
    assert.match(tested, /3 passed in/)

    const [later] = await play(await inPlan(dsh, { cwd: session.cwd }), [bash('sh gen.sh')])
    assert.match(later, STOPPED)
    assert.equal(session.file('made.txt'), undefined)
    await play(await inPlan(dsh), [bash('sh gen.sh')], 'Deny')
  })

  test("files only: a session that may write nothing does not gain the system's /tmp", async () => {
    const session = await inPlan(dsh, { permission: 'read-only', files: { 'tmp.sh': `: > ${inTmp}/gained` } })
    const [stopped] = await play(session, [bash('sh tmp.sh')], 'Allow once')
    assert.match(stopped, /it can write nowhere.*cannot create \S+gained/s)
    assert.equal(existsSync(join(inTmp, 'gained')), false)
  })

  test('under /tmp nothing is promised: a script asks, runs, and its changes are named', async () => {
    const session = await inPlan(dsh, { parent: inTmp })
    assert.match((await session.command('/tiller')).text, /Confinement: none/)
    const [read] = await play(session, [bash('cat a.txt', WIDER), bash('sh gen.sh')], 'Allow once')
    assert.equal(read, 'one\n')
    assert.equal(session.file('made.txt'), 'ran\n')
    assert.match((await notices(session)).at(-1), /unconfined: made.txt/)
  })
})
