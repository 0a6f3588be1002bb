// What the person saved in Settings, and the language they chose there.

import { isDeepStrictEqual } from 'node:util'
import type { Context, Scope } from './context.ts'

type Section = Record<string, unknown>

interface Settings {
  register(
    namespace: string,
    schema: object,
    options: { validate(section: Section): void },
  ): { get(): Section; watch(listener: (section: Section) => void): () => void }
  get(namespace: string): unknown
  replace(namespace: string, section: Section): Promise<void>
  describe(): { ns: string; user?: Section; revision: number }[]
}

declare module './context.ts' {
  interface Services {
    settings: Settings
  }
}

// Rust checks the values, and a schema that threw would stop the row at start. The host only calls
// the schema and serialises it, so this is Schemastery's `any` without the import.
const ANY = Object.assign((section?: Section): Section => section ?? {}, {
  type: 'any',
  toJSON: () => ({ uid: 0, refs: { 0: { type: 'any', meta: {} } } }),
})

export interface SavedSettings {
  /** Called at once, and after each change. */
  changed(section: Section): void
  /** Why each bad key of the section is bad. */
  faults(section: Section): { key: string; message: string }[]
}

export function followSettings(scope: Scope<'settings'>, namespace: string, saved: SavedSettings): void {
  // Only a write that brings a bad value is refused. One already in the file is reported instead, so
  // that it blocks neither the start nor other edits.
  const validate = (section: Section): void => {
    const faults = saved.faults(section)
    const described = faults.length > 0 && scope.settings.describe().find(({ ns }) => ns === namespace)
    if (!described) return
    const fault = faults.find(({ key }) => !isDeepStrictEqual(section[key], described.user?.[key]))
    if (fault) throw new Error(`${fault.key}: ${fault.message}`)
  }
  const registration = scope.settings.register(namespace, ANY, { validate })
  saved.changed(registration.get())
  scope.effect(() => registration.watch(saved.changed))
}

/** Open pages read their settings, and Tiller's status with them, again. */
export function refreshPages(ctx: Context, namespace: string): void {
  const described = ctx
    .get('settings')
    ?.describe?.()
    .find(({ ns }) => ns === namespace)
  ctx.emit('settings/document-updated', namespace, described?.revision ?? 0)
}

export function chosenLocale(ctx: Context): string | undefined {
  const locale = ctx.get('settings')?.get?.('locale') as { preference?: string } | undefined
  return locale?.preference
}

/** Removes what is saved in a namespace, and gives it back. */
export async function clearSettings(ctx: Context, namespace: string): Promise<Section> {
  const settings = ctx.get('settings')
  const saved = settings?.describe?.().find(({ ns }) => ns === namespace)?.user ?? {}
  if (Object.keys(saved).length > 0) await settings?.replace(namespace, {})
  return saved
}
