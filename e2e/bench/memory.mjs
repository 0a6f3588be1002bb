// Server memory beside stock, while 1,000 sessions open, run a Sol task with a tool call, and close.
// It needs an idle machine: on a busy one, two stock servers differ by more than 15 MB.

import { call } from '../support/mock.mjs'
import { meter, withTrio } from './support/trio.mjs'

const BATCH = 50
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`

async function churn(dsh, count) {
  const text = dsh.mock.on('Find the unused files', [
    call('read', { file_path: 'none.txt' }),
    'There are none.',
  ])
  const agentOptions = { provider: 'mock', model: 'gpt-5.6-sol' }
  for (let opened = 0; opened < count; opened += BATCH) {
    dsh.mock.requests = []
    await meter(dsh, 'churn', { count: BATCH, cwd: dsh.home.workspace, text, agentOptions })
    if (dsh.mock.sent(text).length !== 2 * BATCH) throw new Error('The sessions did not run their task')
  }
  return meter(dsh, 'memory')
}

export default () =>
  withTrio({ model: 'gpt-5.6-sol' }, async (trio) => {
    const early = await Promise.all(trio.map((dsh) => churn(dsh, 100)))
    const late = await Promise.all(trio.map((dsh) => churn(dsh, 900)))
    const added = ([tiller, stock, again], kind) => tiller[kind] - (stock[kind] + again[kind]) / 2
    const noise = ([, stock, again], kind) => megabytes(Math.abs(stock[kind] - again[kind]))
    const row = (measure, kind) => ({
      measure,
      target: 'at most 25 MB',
      result: `${megabytes(added(early, kind))} (stock to stock ${noise(early, kind)})`,
      met: added(early, kind) <= 25e6,
    })
    const growth = added(late, 'live') - added(early, 'live')
    return [
      row('Server memory added after 100 sessions, heap and Wasm', 'live'),
      row('The same, resident', 'resident'),
      {
        measure: 'Its growth from 100 to 1,000 sessions, heap and Wasm',
        target: 'flat (under 1 MB)',
        result: `${megabytes(growth)} (stock to stock ${noise(late, 'live')})`,
        met: growth < 1e6,
      },
    ]
  })
