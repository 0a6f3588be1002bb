// The host keeps one description for each command, so Tiller's are registered anew in the page's language.

import type { Lang } from '../../generated/core.js'
import type { Command } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'

export type DescribedCommand = Omit<Command, 'description'> & { description: Record<Lang, string> }

const translators = new Set<(lang: Lang) => void>()

/** Throws if the name is taken. */
export function registerDescribed(scope: Scope<'commands'>, command: DescribedCommand, first: Lang): void {
  const register = (lang: Lang): (() => unknown) =>
    scope.commands.register({ ...command, description: command.description[lang] })
  let shown = first
  let unregister = register(shown)
  const translate = (lang: Lang): void => {
    if (lang === shown) return
    shown = lang
    unregister()
    unregister = register(lang)
  }
  scope.effect(() => {
    translators.add(translate)
    return () => translators.delete(translate)
  })
}

export function describeCommandsIn(lang: Lang): void {
  for (const translate of translators) translate(lang)
}
