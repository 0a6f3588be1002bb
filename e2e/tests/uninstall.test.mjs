// Uses every feature by playing the demo's story, then takes the process and the bundle away.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { CACHED, FILES } from '../demo/project.mjs'
import { playStory, SAY } from '../demo/story.mjs'
import { useDsh } from '../support/dsh.mjs'
import { call } from '../support/mock.mjs'
import { afterSubagents } from '../support/subagents.mjs'
import { Trials } from '../support/trials.mjs'
import { until } from '../support/until.mjs'

const dsh = useDsh({ model: 'gpt-5.6-sol', prepare: ({ mock }) => playStory(mock) })
const used = {}

const verdictOf = async (session) => (await session.command('/sol verify')).text.split(/\b/)[0]

async function state() {
  const { brainstorm, plan, sol } = used
  return {
    tree: await brainstorm.run('export'),
    plan: await plan.projection('plan'),
    verdict: await verdictOf(sol),
    profile: /^Profile: .*$/m.exec((await used.review.command('/sol')).text)[0],
    defaultMode: (await dsh.feature('plan')).settings.find(({ key }) => key === 'defaultMode').text,
  }
}

test('Brainstorm tells a true trial from a false one, and leads to an approved plan and a PASS', async () => {
  const root = await dsh.newSession({ files: FILES })
  await root.prompt(SAY.brainstorm)
  const tree = new Trials(root)
  await tree.run('explore #1, #2')
  await tree.idle()
  await tree.run('try #2, #3')
  await tree.idle()
  assert.deepEqual(
    [await tree.evidence('Shared Redis cache'), await tree.evidence('Batch the queries')],
    [
      ['FAIL', '0 passed, 1 failed'],
      ['PASS', '1 passed, 0 failed'],
    ],
  )
  // So that one trial's copy is gone when Tiller is removed, and the other's is not.
  await tree.run(`discard #${(await tree.trial('Shared Redis cache')).id}`)
  await tree.run('send #3: How would this work?')
  await tree.run('rename #3: One query')
  await tree.run('discard #4')
  await tree.run('merge #1, #2: no new service')
  const brief = (await tree.idle()).find(({ kind }) => kind === 'brief')
  const planning = dsh.session((await tree.act({ plan: { node: brief.id } })).session, root.cwd)
  await planning.answer('Approve')
  await until('a PASS on the node', async () => (await tree.node(brief.id)).plan.verdict === 'PASS')
  await until('the build to end', async () => !(await tree.node(brief.id)).plan.session.running)
  assert.equal(root.file('prices.js'), CACHED)
  await root.fork()
  used.brainstorm = tree
})

test('Plan lets reads through, refuses the edit and runs the tests', async () => {
  used.plan = await dsh.newSession({ files: FILES })
  await used.plan.command('/plan')
  const turn = await used.plan.send(SAY.tidy)
  await turn.ended()
  const asking = await used.plan.send(dsh.mock.on('Stop the job', [call('job_kill', { job_id: 'none' })]))
  await used.plan.answer('Allow for this session')
  await asking.ended()
  assert.equal(used.plan.file('prices.js'), FILES['prices.js'])
})

test('Sol sends the model back to check, and its preset holds a subagent to review', async () => {
  used.sol = await dsh.newSession({ files: FILES })
  await used.sol.prompt(SAY.build)
  assert.equal(await verdictOf(used.sol), 'PASS')

  assert.equal((await used.sol.command('/sol preset')).kind, 'success')
  used.review = await dsh.newSession({ files: FILES, preset: 'sol', model: 'mock-a' })
  await used.review.command('/sol review')
  const task = dsh.mock.on('Write x.txt', [call('write', { file_path: 'x.txt', content: 'x' }), 'Refused.'])
  const delegate = call('subagent', { description: 'Write', prompt: task, run_in_background: false })
  await used.review.prompt(dsh.mock.on('Delegate it', [delegate, afterSubagents(dsh, 'It was refused.')]))
  assert.equal(dsh.mock.toolResults(task).length, 1)
  assert.equal(used.review.file('x.txt'), undefined)
})

test('stream repair completes a whole reply and retries a cut call', async () => {
  const session = await dsh.newSession({ model: 'muse-spark' })
  assert.equal((await session.prompt(SAY.repair)).reason.kind, 'completed')
  assert.equal((await session.prompt(SAY.cut)).reason.kind, 'completed')
  assert.match(session.file('NOTES.md'), /30 s\.\n$/)
  await session.command('/tiller')
  await session.selectModel('mock-a')
})

test('all of it is the same after kill -9, and after a restart', async () => {
  await dsh.configure('tiller-plan', { defaultMode: 'plan' })
  const before = await state()
  assert.deepEqual([before.verdict, before.profile, before.plan.active], ['PASS', 'Profile: review', true])
  for (const signal of ['SIGKILL', 'SIGTERM']) {
    await dsh.restart(signal)
    assert.deepEqual(await state(), before, signal)
  }
})

test('after `dsh plugin remove`, every session opens and takes another turn', async () => {
  await dsh.stop()
  await dsh.home.uninstall()
  await dsh.start()
  dsh.mock.fallback = 'Still here.'
  assert.equal(await used.sol.command('/tiller'), undefined)

  const listed = await dsh.sessions()
  const own = listed.filter(({ origin }) => origin !== 'subagent')
  // The root, three branches, two trials, the plan session and the fork; then one each for Plan and repair, and two for Sol.
  assert.deepEqual([own.length, listed.length - own.length], [12, 1])
  for (const { sessionId } of listed) assert.ok((await dsh.session(sessionId).events()).length > 0)
  for (const { sessionId } of own) {
    const session = dsh.session(sessionId)
    await session.selectModel('mock-a')
    assert.equal((await session.prompt('Are you there?')).reason.kind, 'completed', sessionId)
  }
})
