import type { Lang, TillerStatus } from '../../generated/core.js'
import { hostVersion } from '../host/version.ts'
import { core, traps } from '../runtime/core.ts'
import { hub } from '../runtime/hub.ts'

declare const TILLER_VERSION: string

let host: Promise<string | undefined> | undefined

export function trapLines(lang: Lang): string[] {
  return traps.count > 0 ? [core((c) => c.trapText(traps.count, traps.last, lang))] : []
}

export async function currentStatus(lang: Lang): Promise<TillerStatus> {
  host ??= hostVersion()
  const versions = { version: TILLER_VERSION, host: await host }
  const rows = [...hub.rows.values()].map((row) => row.facts(lang))
  return core((c) => c.describeStatus({ ...versions, rows }, lang))
}
