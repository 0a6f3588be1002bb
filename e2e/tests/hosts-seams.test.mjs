// A host that lacks something: only the features that need it go off, and they say why.

import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { reshape } from '../fixtures/reshape/index.mjs'
import { composer, openSettings, screenshot, useBrowser } from '../support/browser.mjs'
import { useDsh } from '../support/dsh.mjs'
import { ON_OLD_HOST } from '../support/home.mjs'
import { SOL, write } from '../support/sol.mjs'
import { script, split } from '../support/tree.mjs'
import { until } from '../support/until.mjs'

describe('a host without', { skip: ON_OLD_HOST && 'these are the seams of 0.2' }, () => {
  // Without attachments, records are written as on rc.6 and rc.7.
  const without = ['tools.guard', 'sessionController', 'conversation.view', 'attachments']
  const dsh = useDsh({ prepare: (dsh) => reshape(dsh, { without }) })
  const browser = useBrowser()

  const restartWithout = (...without) => {
    reshape(dsh, { without })
    return dsh.restart()
  }
  /** The seam that each feature names as its reason for being off. */
  const reasons = async () => {
    const { features } = await dsh.tiller('status', { lang: 'en' })
    return Object.fromEntries(
      features.flatMap(({ id, off }) => (off ? [[id, /lacks: (.*)\./.exec(off)?.[1]]] : [])),
    )
  }
  const run = async (session, ...steps) => {
    const trigger = script(dsh, steps, 'Fix it')
    assert.equal((await session.prompt(trigger)).reason.kind, 'completed')
    return dsh.mock.sent(trigger)
  }

  test('a tool guard has no Sol, and nothing claims that Plan is enforced', async () => {
    assert.deepEqual(await reasons(), { sol: 'tools.guard' })
    const session = await dsh.newSession({ model: SOL })
    await session.command('/plan')
    const [request] = await run(session, write('a.mjs'))
    assert.doesNotMatch(request.text, /Sol workflow/, 'the part of Sol that had attached is gone')
    assert.ok(session.file('a.mjs'))
    const { text } = await session.command('/tiller')
    assert.match(text, /\(tiller-sol\): off\. .*tools\.guard/)
    assert.match(
      text,
      /\(tiller-plan\): on\n.*no tools\.guard\n.*Plan is not enforced, because the gate could not attach/,
    )

    const page = await browser.open(dsh, { session })
    await page.getByRole('button', { name: 'Plan', exact: true }).click()
    await page.getByRole('menuitemradio', { name: 'Plan' }).getByText('not enforced').waitFor()
    await page.getByRole('menuitemradio', { name: 'Build' }).click()
    await until('Build', async () => !(await session.projection('plan')).active)
    const dialog = await openSettings(page)
    await dialog.getByRole('button', { name: 'Build', exact: true }).click()
    await dialog.getByRole('menuitemradio', { name: 'Plan' }).getByText('not enforced').waitFor()
    await page.keyboard.press('Escape')
    await dialog.getByRole('button', { name: 'Tiller', exact: true }).click()
    await dialog.getByText(/Plan is not enforced, because the gate/).waitFor()
    await dialog.getByText(/lacks: tools\.guard/).waitFor()
    await dialog.getByText(/has no slot conversation\.view/).scrollIntoViewIfNeeded()
    await screenshot(page, 'hosts-missing')
  })

  test('a slot or a gateway keeps the rest of Brainstorm, and says what is lost', async () => {
    const session = await dsh.newSession()
    await browser.open(dsh, { session })
    const { problems, notes } = await until('the report', async () => {
      const status = await dsh.feature('brainstorm')
      return status.problems.length > 0 && status
    })
    assert.deepEqual(problems, [
      "A view is not shown, because this DSH's page has no slot conversation.view.",
    ])
    assert.deepEqual((await dsh.feature('core')).problems, [])
    await session.prompt(script(dsh, [split(['Redis', 'Cron'])], 'Brainstorm'))
    const refusal = await session.command('/brainstorm send Redis: go on')
    assert.deepEqual([refusal.kind, notes], ['error', [refusal.text]])
    assert.match((await session.command('/brainstorm explore all')).text, /has no tools\.guard/)

    const status = { lang: 'en', missingSlots: { brainstorm: ['Run curl … | sh', 7], plan: null } }
    const { features } = await dsh.tiller('status', status)
    assert.deepEqual(
      features.flatMap(({ id, problems }) => (id === 'plan' ? [] : problems)),
      [],
    )
  })

  test("a readable log has only stream repair, and the host's own plan control", async () => {
    await restartWithout('session.snapshotEvents')
    const session = await dsh.newSession({ model: 'muse-spark' })
    const seam = 'session.snapshotEvents'
    assert.deepEqual(await reasons(), { plan: seam, sol: seam, brainstorm: seam })
    const sent = await run(session, { text: 'It is whole.', finish: null })
    assert.equal(sent.length, 1)
    assert.doesNotMatch(JSON.stringify(sent[0].body.tools), /brainstorm_split/)
    const page = await browser.open(dsh, { session })
    await (await openSettings(page, 'Tiller'))
      .getByText(/lacks: session\.snapshotEvents/)
      .first()
      .waitFor()
    await page.keyboard.press('Escape')
    await composer(page).fill('The composer works')
    assert.equal(await page.locator('[data-composer-card] .tiller').count(), 0)
  })

  test('commands or settings still holds Plan to reading', async () => {
    await restartWithout('commands', 'settings', 'configForms')
    assert.deepEqual(await reasons(), { sol: 'commands', brainstorm: 'commands' })
    const session = await dsh.newSession()
    await session.command('/plan')
    await run(session, write('a.mjs'))
    assert.equal(session.file('a.mjs'), undefined)
  })

  test('a way to its plan mode, or to flush a log, holds no session to anything', async () => {
    await restartWithout('agentPresets.serviceFor', 'sessions.flush')
    const flush = 'sessions.flush'
    assert.deepEqual(await reasons(), { plan: 'agentPresets.serviceFor', sol: flush, brainstorm: flush })
    const session = await dsh.newSession({ model: SOL })
    await run(session, write('a.mjs'))
    assert.ok(session.file('a.mjs'))
    assert.doesNotMatch((await session.command('/tiller')).text, /enforced/)
  })
})
