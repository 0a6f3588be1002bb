// What the fault tests share.

import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from './home.mjs'
import { bash } from './mock.mjs'

export const fixture = (name) => join(ROOT, 'e2e/fixtures', name)

/** The environment of a DSH whose core can be made to trap. See fixtures/trap.mjs. */
export const trappable = (name = '') => ({
  NODE_OPTIONS: `--import=${pathToFileURL(fixture('trap.mjs'))}`,
  TRAP_IN: name,
})

/** The patch row that `inside` talks to. */
export const FAULTS = { insert: [{ id: 'faults', name: fixture('faults.mjs') }] }
export const inside = (dsh, call, payload = {}) => dsh.rpc(call, payload, '/faults')

/** A check that passes, and costs less than a test runner. */
export const CHECKED = { files: { 'check.sh': 'echo fine\n' }, config: { checkCommands: ['sh check.sh'] } }
export const runCheck = bash('sh check.sh')

/** Runs `use` under a rule for traps, which must spring. No instance may be used after its trap. */
export async function trapping(dsh, rule, use) {
  await inside(dsh, 'trap', { rule })
  const used = use()
  await used.catch(() => {})
  const { sprung, reused } = await inside(dsh, 'trap', {})
  const result = await used
  assert.ok(sprung > 0, `${rule.name} was never called`)
  assert.deepEqual(reused, [], rule.name)
  return result
}

/** The two events of a stored record. */
export function recordEvents(name, args, kind = 'success') {
  const commandId = `${randomUUID()}-%n`
  const text = typeof args === 'string' ? args : JSON.stringify(args)
  return [
    ['command/run', { commandId, name, args: ` ${text}`, source: { kind: 'user' } }],
    ['command/done', { commandId, kind, text: 'Stored' }],
  ]
}

/** The arguments of each record of this name in the session's log. */
export async function records(session, name) {
  const runs = (await session.events()).filter(
    ({ type, data }) => type === 'command/run' && data.name === name,
  )
  return runs.map(({ data }) => data.args.trim())
}
