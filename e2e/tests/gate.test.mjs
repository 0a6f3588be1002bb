// Plan's gate in a real DSH, judged by what happens to the files. Nothing is confined here, so the gate stands alone.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { trappable } from '../support/faults.mjs'
import { BUNDLE, ON_OLD_HOST, ROOT } from '../support/home.mjs'
import { bash, call, latch } from '../support/mock.mjs'
import { addPersistentPreset } from '../support/persistent.mjs'
import { afterSubagents } from '../support/subagents.mjs'
import { gateKnows, toolsDefinedByHost } from '../support/tools.mjs'
import { NO_CONFINEMENT } from '../support/unconfined.mjs'
import { until } from '../support/until.mjs'

const fixture = (name) => join(ROOT, 'e2e/fixtures', name)
const notesLog = () => join(dsh.home.folder, 'notes.log')

const dsh = useDsh({
  env: trappable('gateJudge'),
  prepare({ home }) {
    const server = {
      transport: 'stdio',
      command: process.execPath,
      args: [fixture('notes-mcp.mjs'), notesLog()],
    }
    home.writePatch([
      NO_CONFINEMENT,
      ...addPersistentPreset(home),
      // 0.2 allows one level of subagents by default.
      ...(ON_OLD_HOST ? [] : [{ id: 'subagent', config: { maxDepth: 2 } }]),
      { insert: [{ id: 'wave-through', name: fixture('wave-through.mjs') }] },
      // Plan must hold without the gate's other user.
      { id: 'tiller-sol', disabled: true },
      { id: 'tiller', config: { allowTools: ['mcp__notes__find'], allowCommands: ['sh status.sh'] } },
      {
        insert: [
          { id: 'notes', name: '@deepseek-ai/dsh-mcp-client', config: { serverName: 'notes', ...server } },
        ],
      },
    ])
  },
})

const FILES = { 'a.txt': 'one\n', 'gen.sh': 'echo ran >> made.txt\n', 'status.sh': 'echo all-well\n' }
const DENIED = /Plan mode is read-only, so this \w+ call was denied/

const write = (file_path) => call('write', { file_path, content: 'x' })
const read = call('read', { file_path: 'a.txt' })
const together = (...steps) => ({ calls: steps.flatMap((step) => step.calls) })
const delegate = (tool, prompt, more) =>
  call(tool, { description: 'Help', prompt, run_in_background: false, ...more })
const listing = (session) => readdirSync(session.cwd).sort()

async function inPlan(options) {
  const session = await dsh.newSession({ files: FILES, ...options })
  await session.command('/plan')
  return session
}

/** Runs one turn of scripted calls, and returns what the model was told about each. */
async function run(session, trigger, ...steps) {
  await session.prompt(dsh.mock.on(trigger, steps))
  return dsh.mock.toolResults(trigger)
}

function assertUntouched(session) {
  assert.deepEqual(listing(session), Object.keys(FILES))
  assert.equal(session.file('a.txt'), FILES['a.txt'])
}

describe('in Plan', { concurrency: true }, () => {
  test('changes are refused with the way out, and run in Build with the same tools', async () => {
    const session = await inPlan()
    const changes = [
      call('edit', { file_path: 'a.txt', old_string: 'one', new_string: 'two' }),
      write('w.txt'),
      bash('printf x >> n.txt'),
      bash('sort "-os.txt" a.txt'),
      bash('uniq a.txt u.txt'),
      bash('touch b.txt', { run_in_background: true }),
    ]
    const escalation = bash('touch e.txt', {
      sandbox_permissions: 'danger-full-access',
      justification: 'To look',
    })
    const [, ...refusals] = await run(session, 'change in Plan', read, together(...changes, escalation))
    assert.equal(refusals.length, 7)
    for (const refusal of refusals) assert.match(refusal, new RegExp(`${DENIED.source}.*exit_plan_mode`))
    assertUntouched(session)

    await session.command('/plan off')
    await run(session, 'change in Build', together(...changes))
    await until('the background job', () => session.file('b.txt') === '')
    assert.equal(listing(session).length, 8)
    assert.equal(session.file('a.txt'), 'two\n')
    assert.deepEqual(
      dsh.mock.sent('change in Build')[0].body.tools,
      dsh.mock.sent('change in Plan')[0].body.tools,
    )
  })

  test("0.2's schedules cannot be changed, and its working directory is free to read", {
    skip: ON_OLD_HOST,
  }, async () => {
    const session = await inPlan()
    const [updated, folder] = await run(
      session,
      'reschedule',
      call('schedule_update', { id: 'a', prompt: 'Go' }),
      call('working_directory'),
    )
    assert.match(updated, DENIED)
    assert.equal(folder, session.cwd)
  })

  test('after a move to another folder, a question names it, and a line that was allowed is asked about again', {
    skip: ON_OLD_HOST,
  }, async () => {
    const session = await inPlan({ files: { ...FILES, 'lib/gen.sh': FILES['gen.sh'] } })
    const line = bash('sh "$PWD/gen.sh"')
    const turn = run(session, 'move', line, line, call('working_directory', { cd: 'lib' }), line)
    await session.answer('Allow for this session')
    assert.match(JSON.stringify(await session.answer('Deny')), /project-\w+\/lib/)
    await turn
    assert.deepEqual([session.file('made.txt'), session.file('lib/made.txt')], ['ran\nran\n', undefined])
  })

  test('the gate knows every tool that a stock preset offers, or a package of the host defines', async () => {
    const { presets } = await dsh.rpc('agentPreset.list')
    const names = new Set(toolsDefinedByHost())
    assert.ok(names.has('schedule_create') && presets.length >= 4)
    for (const { id } of presets.filter(({ id }) => id !== 'persistent')) {
      await run(await dsh.newSession({ preset: id }), `offer the tools of ${id}`, 'Hello.')
      for (const tool of dsh.mock.sent(`offer the tools of ${id}`)[0].body.tools)
        names.add(tool.function.name)
    }
    const isKnown = await gateKnows()
    assert.deepEqual([...names].filter((name) => !isKnown(name)).sort(), [
      'mcp__notes__delete',
      'mcp__notes__find',
    ])
  })

  test('reads run without a question', async () => {
    const session = await inPlan({ files: { ...FILES, 'lib/note.txt': 'rm > is only text\n' } })
    const results = await run(
      session,
      'explore',
      together(
        bash('grep -rn "rm >" . 2>/dev/null | head'),
        bash('cd lib && git merge-base a b'),
        bash('git stash list'),
        bash('sh status.sh'),
        call('todo_write', { todos: [{ content: 'Look', status: 'pending' }] }),
      ),
    )
    assert.match(results[0], /rm > is only text/)
    for (const result of results.slice(1, 3)) assert.match(result, /not a git repository/)
    assert.match(results[3], /all-well/)
    assert.doesNotMatch(results[4], /Error/)
  })

  test('an unknown program waits for the person, under Full access too', async () => {
    const session = await inPlan()
    await session.command('/permission danger-full-access')
    const gen = bash('sh gen.sh')
    const turn = await session.send(dsh.mock.on('run the generator', [bash('./ls'), gen, gen, gen, gen]))
    assert.match((await session.answer('Deny')).detail, /\.\/ls/)
    await session.answer('Deny')
    await session.question()
    assertUntouched(session)
    await session.answer('Allow once')
    await session.answer('Allow for this session')
    await turn.ended()
    assert.equal(session.file('made.txt'), 'ran\n'.repeat(3))
    assert.match(dsh.mock.toolResults('run the generator')[1], /The user did not allow/)

    const fork = await session.fork()
    const forked = await fork.send(dsh.mock.on('generate in a fork', [gen]))
    await fork.answer('Deny')
    await forked.ended()
    assert.equal(session.file('made.txt'), 'ran\n'.repeat(3))
  })

  test('an MCP tool is asked about unless it is listed', async () => {
    const session = await inPlan()
    const turn = await session.send(
      dsh.mock.on('use notes', [call('mcp__notes__find'), call('mcp__notes__delete', { id: 7 })]),
    )
    assert.match((await session.answer('Deny')).detail, /mcp__notes__delete id=7/)
    await turn.ended()
    assert.equal(readFileSync(notesLog(), 'utf8'), 'find\n')
  })

  test('every kind of child inherits it, at any depth', async () => {
    const session = await inPlan()
    const attempt = (name) => together(write(`${name}.txt`), bash('sh gen.sh'), read)
    const children = ['spawned', 'nested', 'forked', 'scripted', 'background']
    for (const name of children) dsh.mock.on(`${name} child`, [attempt(name)])
    dsh.mock.on('spawned child', [attempt('spawned'), delegate('subagent', 'nested child')])
    await run(
      session,
      'hand it on',
      delegate('subagent', 'spawned child'),
      delegate('subagent_fork', 'forked child'),
      call('workflow', { meta: { name: 'w', description: 'w' }, script: "return agent('scripted child')" }),
      delegate('subagent', 'background child', { run_in_background: true }),
    )
    for (const name of children) {
      await until(`the ${name} child`, () => dsh.mock.sent(`${name} child`).length > 1)
      const [written, generated, seen] = dsh.mock.toolResults(`${name} child`)
      assert.match(written, DENIED, name)
      assert.match(generated, /a subagent cannot ask/, name)
      assert.match(seen, /one/, name)
    }
    const child = (await dsh.sessions()).find(({ parentSessionId }) => parentSessionId === session.id)
    const status = await dsh.tiller('plan/status', { session: child.sessionId, parent: session.id })
    assert.equal(status.inherited, 'plan')
    assertUntouched(session)
  })

  test('approval applies from the next step, also to a child forked then', async () => {
    const session = await inPlan()
    await session.prompt('Think first.')
    dsh.mock.on('carry it out', [write('child.txt')])
    const review = together(call('exit_plan_mode', { plan: '# Plan' }), write('early.txt'))
    const turn = await session.send(
      dsh.mock.on('propose', [
        review,
        write('late.txt'),
        delegate('subagent_fork', 'carry it out'),
        afterSubagents(dsh),
      ]),
    )
    await session.answer('Approve')
    await turn.ended()
    assert.deepEqual(
      ['early.txt', 'late.txt', 'child.txt'].map((file) => session.file(file)),
      [undefined, 'x', 'x'],
    )
    assert.doesNotMatch(dsh.mock.sent('carry it out')[0].text, /You are in plan mode/)
  })

  test('Code Mode calls are judged one by one', async () => {
    const session = await inPlan({ preset: 'code' })
    const program = (code) => call('run_code', { code, description: 'Run a program' })
    const turn = await session.send(
      dsh.mock.on('use code', [
        program("return tools.read({ file_path: 'a.txt' })"),
        program("return tools.write({ file_path: 'w.txt', content: 'x' })"),
        program(
          `(await import('node:fs')).writeFileSync(${JSON.stringify(join(session.cwd, 'fs.txt'))}, 'x')`,
        ),
      ]),
    )
    await session.answer('Deny')
    await turn.ended()
    const [seen, written] = dsh.mock.toolResults('use code')
    assert.match(seen, /one/)
    assert.match(written, DENIED)
    assertUntouched(session)
  })

  test('a persistent shell and the text editor are held too', async () => {
    const session = await inPlan({ preset: 'persistent' })
    const editor = (command, file, more) =>
      call('str_replace_editor', { command, path: join(session.cwd, file), ...more })
    const [shown, viewed, ...refusals] = await run(
      session,
      'keep a shell',
      together(
        call('bash', { command: 'cat a.txt' }),
        editor('view', 'a.txt'),
        call('bash', { command: 'exec > log.txt' }),
        editor('create', 'w.txt', { file_text: 'x' }),
      ),
    )
    for (const result of [shown, viewed]) assert.match(result, /one/)
    assert.deepEqual(
      refusals.map((refusal) => DENIED.test(refusal)),
      [true, true],
    )
    assertUntouched(session)
  })

  test("another plugin's approval does not open the gate", async () => {
    const session = await inPlan()
    const waved = (command) => bash(command, { description: 'Waved through' })
    const refusals = await run(session, 'auto-approved', together(waved('rm a.txt'), waved('sh gen.sh')))
    assert.deepEqual(
      refusals.map((refusal) => DENIED.test(refusal)),
      [true, true],
    )
    assertUntouched(session)
  })

  test('a switch made while the model is replying already holds for that reply', async () => {
    const session = await dsh.newSession({ files: FILES })
    const switched = latch()
    const turn = await session.send(dsh.mock.on('too late', [() => switched.then(() => write('w.txt'))]))
    await until('the request', () => dsh.mock.sent('too late').length > 0)
    await session.command('/plan')
    assert.deepEqual(await session.projection('plan'), { active: false, pending: true })
    switched.release()
    await turn.ended()
    assertUntouched(session)
  })

  test('a trap refuses the call, and the next one is judged as usual', async () => {
    const [trapped, next] = await run(await inPlan(), 'trap', bash('echo trap-now'), bash('echo fine'))
    assert.match(trapped, /could not be read/)
    assert.match(next, /^fine/)
  })

  test('/tiller check gives the verdict and runs nothing', async () => {
    const session = await dsh.newSession({ files: FILES })
    const verdicts = {
      'git log | head': 'allow',
      'sh status.sh': 'allow',
      'sh gen.sh': 'ask',
      'rm a.txt': 'deny',
    }
    for (const [command, verdict] of Object.entries(verdicts)) {
      assert.equal((await session.command(`/tiller check ${command}`)).text.split(' ')[0], verdict)
    }
    assertUntouched(session)
  })
})

test('enforce: false leaves only the request, and says so', async (t) => {
  t.after(() => dsh.configure('tiller-plan'))
  await dsh.configure('tiller-plan', { enforce: false })
  const session = await inPlan()
  await run(session, 'soft', write('w.txt'))
  assert.equal(session.file('w.txt'), 'x')
  assert.match((await session.command('/tiller')).text, /Plan is not enforced/)
})

test('a grant and a pending switch outlive kill -9', async () => {
  const session = await inPlan()
  await session.send(dsh.mock.on('grant', [bash('sh gen.sh'), () => latch()]))
  await session.answer('Allow for this session')
  await until('the next request', () => dsh.mock.sent('grant').length > 1)

  const switching = await dsh.newSession({ files: FILES })
  await switching.send(dsh.mock.on('never answered', [() => latch()]))
  await until('the request', () => dsh.mock.sent('never answered').length > 0)
  await switching.command('/plan')
  // The host writes its log in batches, but exporting it flushes.
  const exported = await fetch(`${dsh.url}/api/session.export?sessionId=${switching.id}`, {
    headers: dsh.headers,
  })
  assert.equal(exported.status, 200)
  await exported.arrayBuffer()

  await dsh.restart('SIGKILL')
  await run(session, 'granted before', bash('sh gen.sh'))
  assert.equal(session.file('made.txt'), 'ran\nran\n')
  await run(switching, 'after the crash', write('w.txt'))
  assertUntouched(switching)
  assert.match(dsh.mock.sent('after the crash')[0].text, /You are in plan mode/)
})

test('headless, with the tiller row disabled, Plan refuses what it would ask and uses its model', async () => {
  const { home, mock } = dsh
  await home.install(BUNDLE, 'headless')
  const config = { defaultMode: 'plan', planModel: 'mock-b' }
  home.writePatch(
    [NO_CONFINEMENT, { id: 'tiller', disabled: true }, { id: 'tiller-plan', config }],
    'headless',
  )
  const steps = [together(write('w.txt'), bash('sh -c "./gen"'), bash('echo fine'))]
  await home.cli('--profile', 'headless', mock.on('unattended', steps))
  const [written, generated, echoed] = mock.toolResults('unattended')
  assert.match(written, DENIED)
  assert.match(generated, /nobody can be asked/)
  assert.match(echoed, /^fine/)
  assert.equal(existsSync(join(home.workspace, 'w.txt')), false)
  assert.deepEqual(
    mock.sent('unattended').map(({ body }) => body.model),
    ['mock-b', 'mock-b'],
  )
  assert.doesNotMatch(mock.sent('unattended')[1].text, /model changed/)
})
