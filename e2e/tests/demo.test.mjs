// `cargo xtask demo` on an unchanged source, which packs the repository with its committed dist/.

import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addProject } from '../demo/project.mjs'
import { playStory } from '../demo/story.mjs'
import { EN } from '../demo/words.mjs'
import { Dsh } from '../support/dsh.mjs'
import { newFolder, ROOT } from '../support/home.mjs'
import { PATIENCE_MS, until } from '../support/until.mjs'

test('the demo serves the last release, and leaves nothing behind at Ctrl+C', async (t) => {
  const folder = newFolder()
  t.after(() => rmSync(folder, { recursive: true }))
  const TILLER_BUNDLE = join(folder, 'released.tgz')
  execFileSync('pnpm', ['pack', '--out', TILLER_BUNDLE], { cwd: ROOT })
  const demo = spawn(process.execPath, ['e2e/demo/run.mjs'], {
    cwd: ROOT,
    env: { ...process.env, TILLER_BUNDLE },
  })
  t.after(() => demo.kill())
  const exited = once(demo, 'exit')
  let output = ''
  for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (data) => (output += data))
  await until('the demo', () => demo.exitCode !== null || output.includes('Ctrl+C'), 4 * PATIENCE_MS)
  const [, address, home] =
    /running at (\S+)\nIts home and project are in (.+)/.exec(output) ?? assert.fail(output)

  // On 0.2 the address logs the browser in, and sends it on.
  const login = await fetch(address, { redirect: 'manual' })
  const cookie = login.headers
    .getSetCookie()
    .map((one) => one.split(';')[0])
    .join('; ')
  const page = await fetch(new URL('/', address), { headers: { cookie } })
  assert.match(await page.text(), /dsh-tiller/)

  demo.kill('SIGINT')
  assert.deepEqual([await exited, existsSync(home)], [[0, null], false])
})

test("the demo's story proves one change, and catches a bent test in the next", async (t) => {
  const dsh = await new Dsh().setUp({ model: 'gpt-5.6-sol' })
  t.after(() => dsh.tearDown())
  playStory(dsh.mock)
  const session = await dsh.newSession()
  addProject(session.cwd)
  await session.prompt(EN.say.build)
  assert.match((await session.command('/sol prove')).text, /^PROVEN\n/)
  await session.prompt(EN.say.bend)
  assert.match((await session.command('/sol verify')).text, /^INCOMPLETE\n.*The original tests fail/s)
})
