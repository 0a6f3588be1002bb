// What the page says when its views may not work. It cannot count on them, so it is drawn without Wasm.

import { createElement } from 'react'
import WORDS from '../generated/notices.json'
import { type Context, type Fiber, type Scope, using } from './host/context.ts'
import { fillSlot } from './host/slots.ts'
import { addStyle } from './host/style.ts'

declare const TILLER_CSS: string
declare const TILLER_VERSION: string

export type Trouble = 'restart' | 'reload' | 'stopped'

function say({ locale }: Scope<'locale'>, what: keyof typeof WORDS): string {
  const byLanguage: Record<string, string> = WORDS[what]
  return byLanguage[locale.getSnapshot().active.slice(0, 2).toLowerCase()] ?? WORDS[what].en
}

let firstServer: string | undefined

/**
 * The host serves page code from disk at once, and loads server code only at its start. So the server
 * is behind if it differed when this code arrived, and the page is if the server has changed since.
 */
export function skewFrom(server: string): Trouble | undefined {
  firstServer ??= server
  if (server === TILLER_VERSION) {
    firstServer = server
    return undefined
  }
  return server === firstServer ? 'restart' : 'reload'
}

/** A line over the top of the page, until it is dismissed or disposed of. */
export function showNotice(ctx: Context, trouble: Trouble): Fiber {
  const fiber = using(ctx, ['locale'], (scope) => {
    const button = (label: keyof typeof WORDS, onclick: () => unknown): HTMLElement =>
      Object.assign(document.createElement('button'), {
        className: 'tiller-button',
        textContent: say(scope, label),
        onclick,
      })
    const notice = Object.assign(document.createElement('div'), {
      className: 'tiller tiller-notice',
      role: 'alert',
    })
    notice.append(say(scope, trouble))
    if (trouble !== 'restart') notice.append(button('reloadButton', () => location.reload()))
    notice.append(button('dismissButton', () => fiber.dispose()))
    addStyle(scope, TILLER_CSS)
    scope.effect(() => {
      document.body.append(notice)
      return () => notice.remove()
    })
  })
  return fiber
}

/** In Settings only: a browser that blocks Wasm does so on every visit. */
export function explainMissingViews(ctx: Context): void {
  using(ctx, ['locale', 'slots'], (scope) => {
    const seat = { name: 'settings.section', id: 'tiller', order: 30, label: () => 'Tiller' }
    fillSlot(scope, seat, () => createElement('p', null, say(scope, 'noWasm')))
  })
}
