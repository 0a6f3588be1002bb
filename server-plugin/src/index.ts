// The `tiller` row: `/tiller`, and everything the browser calls.

import { featureRow } from './runtime/row.ts'
import { tillerCommand } from './status/command.ts'
import { servePages } from './status/pages.ts'
import { trapLines } from './status/status.ts'

export { Config } from './host/config.ts'

export const name = 'tiller'

export const apply = featureRow('core', (row) => {
  row.report(trapLines)
  row.uses(['commands'], (scope) => row.command(scope, tillerCommand(row)))
  row.uses(['connection'], (scope) => servePages(row, scope))
})
