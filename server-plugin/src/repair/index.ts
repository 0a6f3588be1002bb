// Stream repair: finishes a reply that lacks only its terminator, and lets no cut tool call run.

import type { RepairConfig } from '../../generated/core.js'
import { wrapStreams } from '../host/streams.ts'
import { core } from '../runtime/core.ts'
import { featureRow } from '../runtime/row.ts'
import { Reporter } from './reporter.ts'
import { watch } from './watch.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-repair'

export const apply = featureRow<RepairConfig>('repair', (row) => {
  const reporter = new Reporter(row)
  wrapStreams(row.ctx, (request, source) => {
    try {
      const { provider, model } = request
      const covered = core((c) => c.repairCovers(row.config, { provider, model }))
      return watch(request, source, covered, reporter)
    } catch (error) {
      reporter.failed(error)
      return source
    }
  })
})
