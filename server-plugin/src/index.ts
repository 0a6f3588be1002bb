// The `tiller` row: `/tiller`, and the name under which the host finds the page's code.

import type { LiveConfig } from './host/config.ts'
import type { Scope } from './host/context.ts'
import { dshHome } from './host/home.ts'
import { onlyCarriesPageCode } from './host/page-code.ts'
import { featureRow } from './runtime/row.ts'
import { tillerCommand } from './status/command.ts'
import { trapLines } from './status/status.ts'
import { removeLeftoversSoon } from './workspace/copy/folder.ts'

export { Config } from './host/config.ts'

export const name = 'tiller'

const startRow = featureRow('core', (row) => {
  row.report(trapLines)
  row.ctx.effect(() => removeLeftoversSoon(dshHome(row.ctx)))
  row.uses(['commands'], (scope) => row.command(scope, tillerCommand(row)))
})

export function apply(ctx: Scope, config: LiveConfig): void {
  if (!onlyCarriesPageCode(config)) startRow(ctx, config)
}
