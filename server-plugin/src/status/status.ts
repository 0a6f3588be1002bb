import type { Lang, TillerStatus } from '../../generated/core.js'
import { hostVersion } from '../host/version.ts'
import { core } from '../runtime/core.ts'
import { hub } from '../runtime/hub.ts'

declare const TILLER_VERSION: string

let host: Promise<string | undefined> | undefined

export async function currentStatus(lang: Lang): Promise<TillerStatus> {
  host ??= hostVersion()
  const versions = { version: TILLER_VERSION, host: await host }
  const rows = [...hub.rows.values()].map((row) => row.facts(lang))
  return core((c) => c.describeStatus({ ...versions, rows }, lang))
}
