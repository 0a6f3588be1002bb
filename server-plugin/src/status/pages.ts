// Serves open pages: every row's endpoints, the status, and word that the status changed.

import type { FeatureId, Lang } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { type Reach, type RpcOutcome, serveRpc } from '../host/rpc.ts'
import { refreshPages } from '../host/settings.ts'
import { hub, messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'
import { currentStatus } from './status.ts'

/** Reloading a row changes the status several times over; pages hear of it once. */
const SETTLE_MS = 50

interface SettingEdit {
  feature: FeatureId
  key: string
  text: string
  lang: Lang
}

async function dispatch(
  reach: Reach,
  name: string,
  payload: unknown,
  signal: AbortSignal,
): Promise<RpcOutcome> {
  const endpoint = hub.endpoints.get(name)
  if (endpoint?.reach !== reach)
    return { failure: `Tiller has no ${name} here. See /tiller, or reload the page.` }
  try {
    return { value: (await endpoint.handle(payload as never, signal)) ?? null }
  } catch (error) {
    return { failure: messageOf(error) }
  }
}

/** The page saves the answer through the host's own settings call, under the host's own authority. */
function checkSetting({ feature, key, text, lang }: SettingEdit): unknown {
  const row = hub.rows.get(feature)
  if (!row) throw new Error(`Tiller's ${feature} row is disabled.`)
  const { value, problem } = row.settings.preview(key, text)
  if (problem) throw new Error(problem.why[lang])
  return value
}

export function servePages(row: Row<unknown>, scope: Scope<'connection'>): void {
  for (const reach of ['trusted-host', 'loopback'] as const) {
    serveRpc(scope, reach, (...call) => dispatch(reach, ...call))
  }
  row.rpc(scope, 'status', async ({ lang }: { lang: Lang }) => {
    const status = await currentStatus(lang)
    hub.pageLang = lang
    return status
  })
  row.rpc(scope, 'settings/check', checkSetting, 'loopback')

  scope.effect(() => {
    let timer: NodeJS.Timeout | undefined
    const tell = (): void => {
      try {
        refreshPages(scope, 'tiller')
      } catch (error) {
        scope.logger.warn(error)
      }
    }
    hub.onStatusChange = () => {
      clearTimeout(timer)
      timer = setTimeout(tell, SETTLE_MS).unref()
    }
    return () => {
      hub.onStatusChange = undefined
      clearTimeout(timer)
      // Pages ask again, find nobody, and take Tiller's views down.
      setTimeout(tell, SETTLE_MS).unref()
    }
  })
}
