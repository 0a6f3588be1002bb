import type { Lang } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { chosenLocale } from '../host/settings.ts'
import { core } from './core.ts'
import { hub } from './hub.ts'

/** The language chosen in Settings, else that of the browser. Error paths use it, so a trap stops here. */
export function readerLang(scope: Scope): Lang {
  const locale = chosenLocale(scope)
  try {
    return locale ? core((c) => c.langOfLocale(locale)) : hub.pageLang
  } catch {
    return hub.pageLang
  }
}
