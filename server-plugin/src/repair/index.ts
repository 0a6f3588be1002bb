// Stream repair: finishes a reply that lacks only its terminator, and lets no cut tool call run.

import type { RepairConfig, RepairRoute } from '../../generated/core.js'
import { wrapStreams } from '../host/streams.ts'
import { core } from '../runtime/core.ts'
import { featureRow } from '../runtime/row.ts'
import { Reporter } from './reporter.ts'
import { watch } from './watch.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-repair'

export const apply = featureRow<RepairConfig>('repair', (row) => {
  const reporter = new Reporter(row)
  // Matching compiles the pattern, so each route is matched once for each config.
  const matched = new Map<string, boolean>()
  row.onConfig(row.ctx, () => matched.clear())
  const covers = ({ provider, model }: RepairRoute): boolean => {
    const route = `${provider}\n${model}`
    const covered = matched.get(route) ?? core((c) => c.repairCovers(row.config, { provider, model }))
    matched.set(route, covered)
    return covered
  }
  wrapStreams(row.ctx, (request, source) => {
    try {
      return watch(request, source, covers(request), reporter)
    } catch (error) {
      reporter.failed(error)
      return source
    }
  })
})
