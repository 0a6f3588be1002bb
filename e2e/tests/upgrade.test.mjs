// DSH is upgraded from 0.1 to 0.2 in the same home.

import assert from 'node:assert/strict'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { useDsh } from '../support/dsh.mjs'
import { fixture } from '../support/faults.mjs'
import { HOST, HOSTS, ON_OLD_HOST } from '../support/home.mjs'
import { SOL, write } from '../support/sol.mjs'
import { script } from '../support/tree.mjs'
import { until } from '../support/until.mjs'
import { SET_UP, Workload } from '../support/workload.mjs'

const skip = ON_OLD_HOST && 'it needs both hosts'

describe('after an upgrade', { skip }, () => {
  const dsh = useDsh({ ...SET_UP, host: HOSTS[0.1] })

  test('all that was acknowledged on 0.1 holds, every session opens, and the work goes on', async () => {
    await dsh.configure('tiller-sol', { maxWorkflowSteps: 1, hardBudgetEnforcement: true })
    const stopped = await dsh.newSession({ model: SOL })
    assert.equal((await stopped.prompt(script(dsh, [write('a.mjs')], 'Fix it'))).reason.kind, 'error')
    await dsh.configure('tiller-sol')
    const workload = new Workload(dsh)
    for (let round = 0; round < 3; round++) await workload.round()

    dsh.useHost(HOST)
    await dsh.restart()
    const { facts, sessions } = await workload.check({ everything: true })
    assert.ok(facts > 10 && sessions > 10, `${facts} facts, ${sessions} sessions`)
    assert.equal(
      (await stopped.prompt(script(dsh, ['It adds.'], 'What is it for?'))).reason.kind,
      'completed',
    )
    await workload.round()
  })
})

describe('after an upgrade, the Sol preset', { skip }, () => {
  const dsh = useDsh({ host: HOSTS[0.1] })
  const inPreset = (name) => join(dsh.home.path, '.agent-presets/sol', name)
  const edit = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')))
  const pluginsOf = async (agentPreset) =>
    (await dsh.remote.remote('agentPresets/read', { agentPreset })).content
  const presets = async () => (await dsh.rpc('agentPreset.list')).presets
  let session

  async function nextRequest() {
    const words = script(dsh, ['It adds.'], 'What does it do?')
    assert.equal((await session.prompt(words)).reason.kind, 'completed')
    return dsh.mock.sent(words)[0]
  }

  test("is 0.2's standard one if it was not edited, and its session resumes at once", async () => {
    await (await dsh.newSession()).command('/sol preset')
    session = await dsh.newSession({ preset: 'sol' })
    await session.prompt('Remember quince-7.')
    dsh.useHost(HOST)
    await dsh.restart()
    assert.match((await nextRequest()).text, /# Sol workflow.*quince-7/s)
    assert.equal(await pluginsOf('sol'), await pluginsOf('standard'))
    assert.deepEqual((await dsh.feature('sol')).notes, [])
  })

  test('stays away once its row is deleted', async () => {
    await dsh.stop()
    dsh.home.writePatch([])
    await dsh.start()
    assert.ok(!(await presets()).some(({ id }) => id === 'sol'))
  })

  for (const [what, rows, note] of [
    [
      'a row of its own that is off',
      [{ insert: [{ id: 'tiller-preset-sol', name: 'none', disabled: true }] }],
      /Enable that row/,
    ],
    ['no standard preset', [{ id: 'preset-standard', disabled: true }], /Restore that row/],
  ]) {
    test(`says why it is not carried to a profile with ${what}, and tries again later`, async () => {
      await dsh.stop()
      writeFileSync(inPreset('carried-to.txt'), '')
      dsh.home.writePatch(rows)
      await dsh.start()
      await until('the note', async () => note.test((await dsh.feature('sol')).notes.join()))
      assert.equal(readFileSync(inPreset('carried-to.txt'), 'utf8'), '')
    })
  }

  test('keeps each edit that 0.2 can load, and names the others', async () => {
    await dsh.stop()
    dsh.home.writePatch([])
    writeFileSync(inPreset('preset.yml'), 'name: "Sol: mine"\r\n')
    cpSync(fixture('probe-ping.mjs'), inPreset('ping.mjs'))
    const added = '\n- id: ping\n  name: ./ping.mjs\n- id: gone\n  name: ./gone.mjs\n'
    edit(inPreset('agent.cordis.yml'), (text) =>
      `${text}${added}`
        .replace('You are a coding agent', 'You are a careful agent in {{cwd}},')
        .replace(/(- id: tool-bash\n.*\n).*disabled:.*\n/, '$1')
        .replace(/- id: tool-goal\n.*\n/, '')
        .replace('- id: tool-workflow\n', '$&      disabled: true\n'),
    )
    await dsh.start()
    const { text, body } = await nextRequest()
    assert.match(text, /You are a careful agent in the working directory, powered by the mock-a model/)
    const offered = body.tools.map((tool) => tool.function.name)
    assert.deepEqual(
      ['probe_ping', 'schedule_list', 'subagent', 'create_goal', 'workflow'].map((name) =>
        offered.includes(name),
      ),
      [true, true, true, false, false],
    )
    const bashMayBeOff = /id: tool-bash\n( .*\n)*? +disabled:/
    assert.match(await pluginsOf('standard'), bashMayBeOff)
    assert.doesNotMatch(await pluginsOf('sol'), bashMayBeOff)
    assert.equal((await presets()).find(({ id }) => id === 'sol').name, 'Sol: mine')
    assert.match((await dsh.feature('sol')).notes.join(), /without your edits to gone,/)
  })

  test('outlasts Tiller', async () => {
    await dsh.stop()
    await dsh.home.uninstall()
    await dsh.start()
    assert.match((await nextRequest()).text, /quince-7/)
  })
})
