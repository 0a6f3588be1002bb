// The contract with any DSH: each feature does its main job.
// Also runs on DSH 0.1.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { reshape } from '../fixtures/reshape/index.mjs'
import { composer, openSettings, screenshot, unfold, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { bash, call, textOf } from '../support/mock.mjs'
import { delegate, mend, PROJECT, read, runTests, SOL, verdict, write } from '../support/sol.mjs'
import { report, script, Tree } from '../support/tree.mjs'
import { until } from '../support/until.mjs'
import { View } from '../support/view.mjs'

const browser = useBrowser({ keepPages: true })

describe('on the installed DSH', () => contract({ late: false }))
describe('with the seams that came after 0.2.1', { skip: ON_OLD_HOST }, () => contract({ late: true }))

function contract({ late }) {
  const dsh = useDsh({
    patch: [{ id: 'tiller-brainstorm', config: { maxDepht: 3, maxNodes: 40 } }],
    prepare: (dsh) => late && reshape(dsh, { late }),
  })
  const run = async (session, ...steps) => {
    const trigger = script(dsh, steps, 'Fix the sum')
    await session.prompt(trigger)
    return Object.assign(dsh.mock.sent(trigger), { results: dsh.mock.toolResults(trigger) })
  }
  const setting = async (feature, wanted) =>
    (await dsh.feature(feature)).settings.find(({ key }) => key === wanted)
  const systemOf = ({ body }) => textOf(body.messages[0])
  let tree

  test("every feature is on, bad config is named, and /tiller speaks the host's language", async () => {
    const session = await dsh.newSession()
    const { text } = await session.command('/tiller')
    assert.equal(text.match(/\): on$/gm).length, 5, text)
    assert.match(text, /maxDepht in the profile's patch.*Did you mean maxDepth\?/)
    assert.equal((await setting('brainstorm', 'maxNodes')).text, '40')
    await dsh.configure('locale', { preference: 'zh' })
    assert.match((await session.command('/tiller')).text, /已开启/)
    await dsh.configure('locale', {})
  })

  test("Tiller's calls are answered only to a caller that the host admits", async () => {
    const path = dsh.remote ? '/api/tiller/call' : '/tiller/status'
    const post = (headers, body) => fetch(dsh.url + path, { method: 'POST', headers, body })
    const json = { 'content-type': 'application/json' }
    const admitted = dsh.headers
    const stranger = dsh.remote ? json : { ...json, 'sec-fetch-site': 'cross-site' }
    assert.equal((await post(stranger, '{}')).status, dsh.remote ? 401 : 403)
    assert.equal((await post({ ...admitted, 'content-type': 'text/plain' }, '{}')).status, 415)
    assert.equal((await post({ ...admitted, ...json }, '{')).status, 400)
    await assert.rejects(dsh.tiller('nothing'), /Tiller has no nothing here/)
  })

  test("Plan is the default, refuses changes, confines a script, and hands over to Build's model", async () => {
    await dsh.configure('tiller-plan', { defaultMode: 'plan', planModel: 'mock-b', buildModel: 'mock-a' })
    const session = await dsh.newSession({ files: { 'gen.sh': 'echo ran > made.txt\n' } })
    const leave = call('exit_plan_mode', { plan: '# Write a.mjs' })
    const task = script(dsh, [write('early.mjs'), bash('sh gen.sh'), leave, write('a.mjs')])
    const turn = await session.send(task)
    await session.answer('Approve')
    await turn.ended()
    assert.match(dsh.mock.toolResults(task)[0], /Plan mode is read-only/)
    assert.deepEqual(
      ['early.mjs', 'made.txt', 'a.mjs'].map((path) => Boolean(session.file(path))),
      [false, false, true],
    )
    assert.equal(
      dsh.mock
        .sent(task)
        .map(({ body }) => body.model.at(-1))
        .join(''),
      'bbbaa',
    )

    const again = script(dsh, ['A plan.'])
    await session.command(`/plan ${again}`)
    assert.equal((await until('the request', () => dsh.mock.sent(again)[0])).body.model, 'mock-b')
    await dsh.configure('tiller-plan')
    assert.equal(
      (await run(await dsh.newSession(), 'Hi.'))[0].body.model,
      'mock-a',
      'the default model was kept',
    )
  })

  test('repair finishes a whole reply, and lets no cut call run', async () => {
    const session = await dsh.newSession({ model: 'muse-spark' })
    const cut = { calls: [{ name: 'write', args: '{"file_path":"cut.txt","content":"on' }], finish: null }
    const attempts = [cut, { ...write('whole.mjs'), finish: null }]
    const sent = await run(session, () => attempts.shift(), { text: 'It is written.', finish: null })
    assert.deepEqual(
      [sent.length, session.file('cut.txt'), session.file('whole.mjs')],
      [3, undefined, 'export {}\n'],
    )
  })

  test('Sol judges by tool results, nested ones too, and leaves with its model', async () => {
    const session = await dsh.newSession({ files: PROJECT, model: SOL })
    const [first] = await run(session, runTests)
    assert.match(systemOf(first), /powered by the gpt-5.6-sol model[^#]*# Sol workflow/)
    assert.equal(await verdict(session), 'FAIL')
    await run(session, read('sum.mjs'), mend, runTests)
    assert.equal(await verdict(session), 'PASS')
    await session.selectModel('mock-a')
    assert.doesNotMatch(systemOf((await run(session, 'Hi.'))[0]), /# Sol workflow/)

    const coded = await dsh.newSession({ files: PROJECT, model: SOL, preset: 'code' })
    const code = `await tools.write({ file_path: 'a.mjs', content: '' })
      await tools.bash({ command: 'node --test', description: 'Test' })`
    await run(coded, call('run_code', { code, description: 'Test' }))
    assert.equal(await verdict(coded), 'FAIL')
    await coded.command('/sol mode frontend')
    assert.match(
      (await coded.command('/sol verify')).text,
      /Browser check: none ran/,
      "the prompt's tools are known",
    )
  })

  test('a hard budget stops Sol, keeps what the person writes, and goes on once raised', async () => {
    const cap = (maxInputTokens) =>
      dsh.configure('tiller-sol', { maxInputTokens, hardBudgetEnforcement: true })
    await cap(1000)
    const session = await dsh.newSession({ model: SOL })
    const spending = { ...write('a.mjs'), usage: { prompt_tokens: 1100, completion_tokens: 1 } }
    assert.match(
      (await session.prompt(script(dsh, [spending], 'Fix it'))).reason.error.message,
      /maxInputTokens/,
    )
    await session.prompt(script(dsh, [write('b.mjs')], 'Then add b.mjs'))
    assert.equal(session.file('b.mjs'), undefined)
    await cap(100_000)
    await until('the work to resume', () => session.file('b.mjs'))
    assert.match((await session.command('/sol reset --confirm')).text, /maxInputTokens: 100000/)
    assert.equal((await setting('sol', 'hardBudgetEnforcement')).customized, false)
  })

  test('a subagent that a budget stopped before its first request goes on, and its log stays readable', {
    skip: ON_OLD_HOST && '0.1 logs the messages of a step itself',
  }, async () => {
    await dsh.configure('tiller-sol', { maxWorkflowSteps: 1, hardBudgetEnforcement: true })
    const parent = await dsh.newSession({ model: SOL })
    await run(parent, delegate('Count the quinces.'))
    const child = await until('the subagent to stop', async () =>
      (await dsh.sessions()).find(
        ({ parentSessionId, running }) => parentSessionId === parent.id && !running,
      ),
    )
    assert.ok(!dsh.mock.requests.some(({ messages }) => textOf(messages[1]).includes('Count the quinces.')))
    await dsh.configure('tiller-sol')
    const again = script(dsh, ['Seven.'])
    await parent.send(script(dsh, [call('send_message', { agent_id: child.sessionId, message: again })]))
    const request = await until('the subagent', () => dsh.mock.sent(again)[0])
    assert.match(request.text, /# Sol workflow.*Count the quinces/s)
    await dsh.restart()
    assert.match(JSON.stringify(await dsh.session(child.sessionId).events()), /Count the quinces/)
  })

  test('/sol preset adds a preset of stock rows, once, that turns Sol on for any model', async () => {
    const session = await dsh.newSession({ model: 'mock-a' })
    const patch = () => readFileSync(join(dsh.home.path, 'profiles/web/cordis.patch.yml'), 'utf8')
    const before = patch()
    assert.match((await session.command('/sol preset')).text, /Added the Sol preset/)
    assert.match((await session.command('/sol preset')).text, /already there/)
    assert.ok(patch().startsWith(before))
    const inFolder = () => readFileSync(join(dsh.home.path, '.agent-presets/sol/agent.cordis.yml'), 'utf8')
    const rows = ON_OLD_HOST ? inFolder() : patch().slice(before.length)
    assert.match(rows, /dsh-tool-bash/)
    assert.doesNotMatch(rows, /dsh-tiller/)
    const governed = await dsh.newSession({ preset: 'sol' })
    const { revision } = await governed.projection('tillerSol')
    assert.match(systemOf((await run(governed, write('a.mjs'), write('b.mjs')))[0]), /# Sol workflow/)
    assert.ok((await governed.projection('tillerSol')).revision > revision + 2, 'pages hear of each call')
  })

  test("Brainstorm opens branches on the root's model, and reads and resumes them after a restart", async () => {
    const root = await dsh.newSession({ model: 'mock-b' })
    await dsh.newSession({ model: 'mock-a' })
    tree = await Tree.grow(dsh, ['Cache', 'Index'], root)
    const [first] = await tree.tell(1, [report('return', 'Caching halves the load.')])
    assert.deepEqual([first.body.model, first.text.includes('Handoff for Cache.')], ['mock-b', true])
    await tree.idle()
    await dsh.restart('SIGKILL')

    assert.deepEqual((await tree.nodes()).map(({ title }) => title).slice(1), ['Cache', 'Index'])
    assert.match(JSON.stringify(await tree.detail(1)), /Caching halves the load/)
    assert.match((await tree.tell(2, ['Indexing.']))[0].text, /Handoff for Index/)
    assert.match((await run(root, 'Noted.'))[0].text, /Caching halves the load/)
    assert.equal(
      (await run(root, 'Again.'))[0].text.split('Caching halves the load').length,
      2,
      'it is told once',
    )
  })

  // The rest meets none of the late seams.
  if (late) return

  test('a message reaches a branch whose session is archived', async () => {
    const tree = await Tree.grow(dsh, ['Shelved'])
    await tree.tell(1, ['Awake.'])
    await dsh.rpc('workspace.archiveSession', { sessionId: (await tree.branch(1)).id })
    await tree.tell(1, [report('return', 'Still works.')])
    const { state, session } = await tree.node(1)
    assert.deepEqual([state, session.presence], ['returned', ON_OLD_HOST ? 'archived' : 'present'])
  })

  test('notices are logged with stock fields only', async () => {
    const sources = (await tree.session.events()).flatMap(({ data }) => data.source ?? [])
    const ours = sources.filter((source) => `${source.kind} ${source.plugin}`.includes('dsh-tiller'))
    const owner = dsh.remote ? { kind: 'plugin:dsh-tiller' } : { kind: 'plugin', plugin: 'dsh-tiller' }
    assert.ok(ours.length > 0)
    for (const { summary, ...source } of ours) assert.deepEqual(source, { ...owner, form: 'notice' })
  })

  test('the page switches mode, saves settings, follows the patch, and opens a branch', async () => {
    const page = await browser.open(dsh, { session: tree.session })
    await page.getByRole('button', { name: 'Build', exact: true }).click()
    await screenshot(page, 'hosts-menu')
    for (const item of await page.getByRole('menuitemradio').all()) await item.click({ trial: true })
    await page.getByRole('menuitemradio', { name: 'Plan' }).click()
    await until('Plan', async () => (await tree.session.projection('plan')).active)

    const dialog = await unfold(await openSettings(page, 'Tiller'))
    const depth = dialog.getByLabel('Maximum depth')
    await depth.fill(' ３ ')
    await depth.press('Enter')
    await until('the saved depth', async () => (await setting('brainstorm', 'maxDepth')).text === '3')
    await dialog.locator('[data-setting=maxDepth]').getByRole('button', { name: 'Reset' }).click()
    await until('the default', async () => (await depth.inputValue()) === '6')
    await dialog.locator('[data-setting=planModel]').getByRole('button').click()
    await dialog.getByRole('menuitemradio', { name: 'mock-b' }).click()
    await until('the model', async () => (await setting('plan', 'planModel')).text === 'mock/mock-b')
    await dsh.configure('tiller-repair', { modelPattern: '^elsewhere' })
    await until(
      'the page to follow',
      async () => (await dialog.getByLabel('Model pattern').inputValue()) === '^elsewhere',
    )
    assert.doesNotMatch(await dialog.innerText(), /has no slot/)
    await page.keyboard.press('Escape')

    const view = await View.open(page)
    await view.select('Index')
    const question = { id: 'q', question: 'Which column?', options: [{ label: 'Name' }, { label: 'Date' }] }
    await tree.act({
      send: { node: 2, text: script(dsh, [call('ask_user_question', { questions: [question] })]) },
    })
    await view.shows('Index', 'Needs you')
    await screenshot(page, 'hosts-tree')
    await view.press('Enter conversation')
    await page.getByText('Which column?', { exact: true }).filter({ visible: true }).first().waitFor()
    await page.close()
  })

  test("the page shows Sol's chip, and a command's answer before the first message", async () => {
    const session = await dsh.newSession({ files: PROJECT, model: SOL })
    const page = await browser.open(dsh, { session })
    await page.getByRole('button', { name: /^Sol: / }).waitFor()
    await composer(page).fill('/tiller check ls')
    await composer(page).press('Enter')
    await page
      .getByRole('status')
      .getByText(/^allow/)
      .waitFor()
    await run(session, runTests)
    await page.getByRole('button', { name: /^Sol: / }).click()
    await page.getByRole('dialog', { name: 'Sol', exact: true }).getByText('FAIL').first().waitFor()
    await page.close()
  })
}
