// Serves open pages: every row's endpoints, the status, and word that the status changed.

import type { FeatureId, Lang } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { type RpcCall, type RpcOutcome, serveRpc } from '../host/rpc.ts'
import { refreshPages, savesToPatch } from '../host/settings.ts'
import { describeCommandsIn } from '../runtime/described.ts'
import { hub, messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'
import { currentStatus } from './status.ts'

/** Reloading a row changes the status several times over; pages hear of it once. */
const DEBOUNCE_MS = 50
const MAX_SLOTS = 16
const TEXT_FIELDS = ['session', 'parent']

interface SettingEdit {
  feature: FeatureId
  key: string
  /** Null resets the key. */
  text: string | null
  lang: Lang
}

interface StatusRequest {
  lang: Lang
  /** By feature, the places for its views that the page lacks. */
  missingSlots?: Record<string, unknown>
}

/** They are shown to every reader, so only what can be a slot's name is kept. */
function slotNames(reported: Record<string, unknown>): Map<FeatureId, string[]> {
  const isName = (name: unknown): name is string => typeof name === 'string' && /^[\w.-]{1,64}$/.test(name)
  const of = (id: FeatureId): string[] => [reported[id]].flat().slice(0, MAX_SLOTS).filter(isName)
  return new Map([...hub.rows.keys()].map((id) => [id, of(id)]))
}

/** The fields that are used before Rust reads them. Wasm's glue takes whatever it is given for a text. */
function malformed(payload: unknown): string | undefined {
  if (typeof payload !== 'object' || !payload || Array.isArray(payload))
    return 'The payload must be an object.'
  const fields = payload as Record<string, unknown>
  const notText = TEXT_FIELDS.find((name) => fields[name] != null && typeof fields[name] !== 'string')
  return notText && `${notText} must be a text.`
}

async function dispatch({ endpoint: name, payload, signal, reaches }: RpcCall): Promise<RpcOutcome> {
  const endpoint = hub.endpoints.get(name)
  if (!endpoint || !reaches.includes(endpoint.reach))
    return { failure: `Tiller has no ${name} here. See /tiller, or reload the page.` }
  const failure = malformed(payload)
  if (failure) return { failure }
  try {
    return { value: (await endpoint.handle(payload as never, signal)) ?? null }
  } catch (error) {
    return { failure: messageOf(error) }
  }
}

/** The page saves the answer through the host's own settings call, under the host's own authority. */
function checkSetting(scope: Scope, { feature, key, text, lang }: SettingEdit): unknown {
  const row = hub.rows.get(feature)
  if (!row) throw new Error(`Tiller's ${feature} row is disabled.`)
  const verdict = row.settings.preview(key, text ?? undefined, savesToPatch(scope))
  if (verdict.kind === 'refused') throw new Error(verdict.why[lang])
  return verdict.value
}

export function servePages<Config>(row: Row<Config>, scope: Scope<'connection'>): void {
  serveRpc(scope, dispatch)
  row.rpc(scope, 'status', async ({ lang, missingSlots }: StatusRequest) => {
    if (missingSlots) hub.missingSlots = slotNames(missingSlots)
    const status = await currentStatus(lang)
    hub.pageLang = lang
    describeCommandsIn(lang)
    return status
  })
  row.rpc(scope, 'settings/check', (edit: SettingEdit) => checkSetting(scope, edit), 'loopback')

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
      timer = setTimeout(tell, DEBOUNCE_MS).unref()
    }
    return () => {
      hub.onStatusChange = undefined
      clearTimeout(timer)
      // Pages ask again, find nobody, and take Tiller's views down.
      setTimeout(tell, DEBOUNCE_MS).unref()
    }
  })
}
