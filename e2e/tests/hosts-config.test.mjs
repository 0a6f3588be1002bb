// What Tiller needs of 0.2's config, tried on the real thing where it is published: the Cordis, loader and
// Schemastery that have volatile config.

import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { Context } from '@deepseek-ai/cordis'
import Loader from '@deepseek-ai/cordis-plugin-loader'
import z from '@deepseek-ai/schemastery'
import { parse } from 'yaml'
import { addPresetRow } from '../../server-plugin/src/host/preset-rows.ts'
import { ROOT } from '../support/home.mjs'
import { until } from '../support/until.mjs'

const rowFile = (name) => pathToFileURL(join(ROOT, `target/bundle/dist/server/${name}.js`)).href

test("each row's Config is what Schemastery makes of any().volatile()", async () => {
  const real = z.any().volatile()
  for (const name of ['index', 'plan', 'repair', 'sol', 'brainstorm']) {
    const { Config } = await import(rowFile(name))
    assert.deepEqual([Config.type, Config.meta], [real.type, real.meta])
    assert.equal(new z(Config.toJSON()).type, 'any')
    const [ours, theirs] = [Config, real].map((schema) => schema['~standard'].validate({ a: 1 }).value)
    assert.deepEqual([Reflect.ownKeys(ours), ours.get()], [Reflect.ownKeys(theirs), theirs.get()])
  }
})

test('the loader edits a running row, and no config stops one', async () => {
  const ctx = new Context()
  const commands = []
  ctx.provide('commands', { register: (command) => commands.push(command) })
  await ctx.plugin(Loader)
  await ctx.loader.create({ id: 'tiller', name: rowFile('index'), config: { allowTool: [] } })
  await until('/tiller', () => commands.length)
  const status = async () => (await commands[0].handler({ rawInput: '' })).text
  assert.match(await status(), /Ignored allowTool /)
  for (const [config, said] of [
    [{ allowCommand: ['make'] }, /Ignored allowCommand /],
    ['words', /Ignored config /],
    [{ allowTools: ['find'] }, /\(tiller\): on\n(?! {2}Ignored)/],
  ]) {
    await ctx.loader.update('tiller', { config })
    assert.match(await status(), said)
  }
  assert.equal(commands.length, 1, 'the row was never restarted')
})

const folder = mkdtempSync(join(tmpdir(), 'tiller-'))
after(() => rmSync(folder, { recursive: true }))

function addTo(documentPath) {
  const services = {
    configEditor: {
      documentPath,
      entries: () => [{ options: { name: '@scope/preset', config: { id: 'standard', plugins: [] } } }],
    },
    agentPresets: { readDocument: async () => ({ content: '- id: a\n  text: |\n    one\n\n    two\n' }) },
  }
  return addPresetRow(
    { get: (name) => services[name] },
    { id: 'sol', like: 'standard', metadata: 'name: Sol\n' },
  )
}

test('a preset row is added once to a patch as people write one, and the rest stays as it was', async () => {
  const config = { id: 'sol', name: 'Sol', plugins: [{ id: 'a', text: 'one\n\ntwo\n' }] }
  const row = { insert: [{ id: 'tiller-preset-sol', name: '@scope/preset', config }] }
  const path = join(folder, 'patch.yml')
  for (const patch of [
    '',
    '# Mine\n[]\n',
    '\uFEFF[ ] # Mine',
    '---\n# Mine\n- id: x\n  disabled: true',
    '# Mine\r\n  - id: x\r\n    config: {}\r\n',
    '# Mine: tiller-preset-sol\n-\n  id: x\n',
  ]) {
    writeFileSync(path, patch)
    const both = await Promise.all([addTo(path), addTo(path)])
    assert.deepEqual(
      both.map(({ added }) => added),
      [true, false],
    )
    const edited = readFileSync(path, 'utf8')
    assert.deepEqual(parse(edited), [...(parse(patch) ?? []), row], edited)
    assert.equal(edited.includes('# Mine'), patch.includes('# Mine'))
  }
})

test('a patch in flow style is refused and left alone, and a linked one stays linked and private', async () => {
  const [path, link] = [join(folder, 'private.yml'), join(folder, 'link.yml')]
  writeFileSync(path, '[{id: x}]\n', { mode: 0o600 })
  symlinkSync(path, link)
  await assert.rejects(addTo(link), /link\.yml must be one YAML list/)
  assert.equal(readFileSync(path, 'utf8'), '[{id: x}]\n')
  writeFileSync(path, '[]\n')
  await addTo(link)
  assert.deepEqual([parse(readFileSync(path, 'utf8')).length, statSync(path).mode & 0o777], [1, 0o600])
})
