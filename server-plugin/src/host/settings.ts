// What the person saved in Settings, and the language they chose there. 0.1 keeps a section for each
// row in settings.yaml; 0.2 writes to the row's own config (see config.ts).

import { isDeepStrictEqual } from 'node:util'
import { anySchemaJson } from './config.ts'
import type { Context, Scope } from './context.ts'

type Section = Record<string, unknown>

interface Settings {
  /** 0.1 */
  register?(
    namespace: string,
    schema: object,
    options: { validate(section: Section): void },
  ): { get(): Section; watch(listener: (section: Section) => void): () => void }
  /** 0.1 */
  get?(namespace: string): unknown
  /** 0.2 */
  configure?(page: { auto: boolean }, row: unknown): () => void
  replace(namespace: string, section: Section): Promise<void>
  /** On 0.2 this reads the whole profile from disk. */
  describe(): { ns: string; value?: unknown; user?: Section; revision: number }[]
}

declare module './context.ts' {
  interface Services {
    settings: Settings
  }
}

const LOCALE = 'locale'

// Rust checks the values, and a schema that threw would stop the row at start. The host only calls
// the schema and serialises it.
const ANY = Object.assign((section?: Section): Section => section ?? {}, {
  type: 'any',
  toJSON: anySchemaJson,
})

let describedLocale: { value: unknown } | undefined

export interface SavedSettings {
  /** Called at once, and after each change, where the host keeps Settings apart from the patch. */
  changed(section: Section): void
  /** Why each bad key of the section is bad. */
  faults(section: Section): { key: string; message: string }[]
}

function described(ctx: Context, namespace: string): ReturnType<Settings['describe']>[number] | undefined {
  return ctx
    .get('settings')
    ?.describe()
    .find(({ ns }) => ns === namespace)
}

export function savesToPatch(ctx: Context): boolean {
  const settings = ctx.get('settings')
  return settings !== undefined && !settings.register
}

/** `row` is the row's own context, and `scope` one nested in it. */
export function followSettings(
  row: Context,
  scope: Scope<'settings'>,
  namespace: string,
  saved: SavedSettings,
): void {
  const { settings } = scope
  if (!settings.register) {
    describedLocale = undefined
    scope.on('settings/document-updated', (updated) => {
      if (updated === LOCALE) describedLocale = undefined
    })
    // Tiller has a page of its own, so the host is not to make one from the schema.
    scope.effect(() => settings.configure?.({ auto: false }, row.fiber) ?? (() => {}))
    return
  }
  // Only a write that brings a bad value is refused. One already in the file is reported instead, so
  // that it blocks neither the start nor other edits.
  const validate = (section: Section): void => {
    const faults = saved.faults(section)
    const stored = faults.length > 0 && described(scope, namespace)
    if (!stored) return
    const fault = faults.find(({ key }) => !isDeepStrictEqual(section[key], stored.user?.[key]))
    if (fault) throw new Error(`${fault.key}: ${fault.message}`)
  }
  let registration: ReturnType<typeof settings.register>
  try {
    registration = settings.register(namespace, ANY, { validate })
  } catch (cause) {
    // How the host refuses a section that is not a map, an empty one included.
    if (!(cause instanceof TypeError)) throw cause
    const advice = 'Give it key: value lines or delete it, then restart DSH.'
    throw new Error(`Ignored ${namespace} in settings.yaml. ${advice}`, { cause })
  }
  saved.changed(registration.get())
  scope.effect(() => registration.watch(saved.changed))
}

/** Open pages read their settings, and Tiller's status with them, again. Both lines forward this event. */
export function refreshPages(ctx: Context, namespace: string): void {
  ctx.emit('settings/document-updated', namespace, described(ctx, namespace)?.revision ?? 0)
}

export function chosenLocale(ctx: Context): string | undefined {
  const settings = ctx.get('settings')
  if (!settings) return undefined
  if (!settings.get) describedLocale ??= { value: described(ctx, LOCALE)?.value }
  const locale = settings.get ? settings.get(LOCALE) : describedLocale?.value
  return (locale as { preference?: string } | undefined)?.preference
}

export function savedSettings(ctx: Context, namespace: string): Section {
  return described(ctx, namespace)?.user ?? {}
}

/** Removes what is saved in a namespace, and gives it back. */
export async function clearSettings(ctx: Context, namespace: string): Promise<Section> {
  const saved = savedSettings(ctx, namespace)
  if (Object.keys(saved).length > 0) await ctx.get('settings')?.replace(namespace, {})
  return saved
}
