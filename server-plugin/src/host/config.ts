// A row's config as the loader hands it over. DSH 0.2 keeps Settings in the profile's patch, and lets
// them reach only what a row's `Config` schema marks as volatile.

import type { Context } from './context.ts'

declare module './context.ts' {
  interface Events {
    'loader/volatile-update'(): void
  }
}

/** How the loader puts a new value into a volatile reference. It is registered so that copies agree on it. */
const WRITE = Symbol.for('cosmokit.volatile.write')

export interface LiveConfig {
  get(): unknown
}

function liveConfig(written: unknown): LiveConfig {
  let current: unknown = written ?? {}
  const write = (next: unknown): void => {
    current = next
  }
  return Object.freeze({ get: () => current, [WRITE]: write })
}

/** Schemastery's `any`, in its serialised form. */
export const anySchemaJson = (): object => ({ uid: 0, refs: { 0: { type: 'any', meta: {} } } })

/**
 * Every row exports this. It is what Schemastery's `any().volatile()` gives, written out: 0.1's
 * Schemastery has no `volatile`, and a linked install can import none. It accepts anything, because a
 * schema that refuses a value stops the row, and on 0.1 DSH with it. Rust checks the values.
 */
export const Config = {
  type: 'any',
  meta: { volatile: true },
  toJSON: anySchemaJson,
  '~standard': {
    version: 1,
    // For any other vendor, the loader restarts the row at each save.
    vendor: 'schemastery',
    validate: (written: unknown) => ({ value: liveConfig(written) }),
  },
}

/** `row` must be the row's own context: the loader tells no scope nested in it. 0.1 restarts the row instead. */
export function onConfigEdit(row: Context, listener: () => void): void {
  row.on('loader/volatile-update', listener)
}
