// Adding a preset's row to a profile's patch, which is the person's own file.

import assert from 'node:assert/strict'
import { readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { parse } from 'yaml'
import { addPresetRow } from '../../server-plugin/src/host/preset-rows.ts'
import { newFolder } from '../support/home.mjs'

const folder = newFolder()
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
