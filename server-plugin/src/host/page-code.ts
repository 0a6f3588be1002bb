// The host sends pages a package's code only while a loader entry has the package's bare name.

import type { LiveConfig } from './config.ts'
import type { Scope } from './context.ts'

interface Entries {
  /** The root of the tree lives in memory, so this writes no file. */
  create(entry: { name: string; config: object }): Promise<string>
  remove(id: string): unknown
}

const CARRIER = { name: 'dsh-tiller', config: { carriesPageCode: true } }

/** Adds such an entry, which does nothing else, for as long as `scope` lives. */
export function offerPageCode(scope: Scope): void {
  const entries = scope.get('loader') as unknown as Entries
  scope.effect(() => {
    const created = entries.create(structuredClone(CARRIER))
    created.catch((error) => scope.logger.warn(error))
    // The loader may have removed it already, as it does when DSH stops.
    return () => void created.then((id) => entries.remove(id)).catch(() => {})
  })
}

export function onlyCarriesPageCode(config: LiveConfig): boolean {
  return Object(config.get()).carriesPageCode === true
}
