// Which row serves the pages. It is the `tiller` row; with that one off, another stands in, because a
// Plan that refuses edits must not lose its control.

import type { FeatureId } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { everyRowStarted } from '../host/loader.ts'
import { offerPageCode } from '../host/page-code.ts'
import { hub } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'
import { servePages } from './pages.ts'

/** Time for a row that is only reloading to come back. */
const GRACE_MS = 200

const candidates = new Set<() => void>()
let server: Scope | undefined

export function offerToServePages<Config>(row: Row<Config>, id: FeatureId): void {
  row.uses(['connection'], (scope) => {
    let loaded = true
    const serve = (): void => {
      if (server || !loaded) return
      servePages(row, scope)
      server = scope
      if (!hub.rows.has('core')) offerPageCode(scope)
      hub.onStatusChange?.()
    }
    const serveIfNobodyDoes = (): void => {
      everyRowStarted(scope)
        .then(serve)
        .catch((error) => scope.logger.warn(error))
    }
    scope.effect(() => {
      candidates.add(serveIfNobodyDoes)
      return () => {
        loaded = false
        candidates.delete(serveIfNobodyDoes)
        if (server === scope) server = undefined
        setTimeout(() => [...candidates][0]?.(), GRACE_MS).unref()
      }
    })
    if (id === 'core') serve()
    else serveIfNobodyDoes()
  })
}
