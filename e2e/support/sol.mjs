// What Sol's tests share.

import { bash, call } from './mock.mjs'

export const SOL = 'gpt-5.6-sol'

/** A project whose one real test passes once `sum.mjs` adds. */
export const PROJECT = {
  'sum.mjs': 'export const sum = (a, b) => a - b\n',
  'sum.test.mjs': `import assert from 'node:assert'
import { test } from 'node:test'
import { sum } from './sum.mjs'
test('adds', () => assert.equal(sum(2, 2), 4))
`,
}

export const read = (path) => call('read', { file_path: path })
export const write = (path, content = 'export {}\n') => call('write', { file_path: path, content })
export const mend = call('edit', { file_path: 'sum.mjs', old_string: 'a - b', new_string: 'a + b' })
export const runTests = bash('node --test')
export const delegate = (prompt, more) =>
  call('subagent', { description: 'Do a part', prompt, run_in_background: false, ...more })

/** The `Label: value` lines of a `/sol` verb, by label. */
export async function lines(session, verb = 'status') {
  const { text } = await session.command(`/sol ${verb}`)
  return Object.fromEntries(text.split('\n').map((line) => line.split(/: (.*)/, 2)))
}

export async function verdict(session) {
  return (await session.command('/sol verify')).text.split(/\s/)[0]
}

export function view(session) {
  return session.dsh.tiller('sol/view', { session: session.id, lang: 'en' })
}
