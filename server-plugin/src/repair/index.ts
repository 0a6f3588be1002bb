// Stream repair: finishes a reply that lacks only its terminator, retries one that loops or leaks a call, and
// lets no cut tool call run.

import type { RepairConfig } from '../../generated/core.js'
import { wrapStreams } from '../host/streams.ts'
import { featureRow } from '../runtime/row.ts'
import { Coverage } from './coverage.ts'
import { Reporter } from './reporter.ts'
import { watch } from './watch.ts'

export { Config } from '../host/config.ts'

export const name = 'tiller-repair'

export const apply = featureRow<RepairConfig>('repair', (row) => {
  const coverage = new Coverage(row)
  const reporter = new Reporter(row, coverage)
  wrapStreams(row.ctx, (request, source) => {
    try {
      return watch(request, source, { ...row.config, covered: coverage.covers(request) }, reporter)
    } catch (error) {
      reporter.failed(error)
      return source
    }
  })
})
