// What the page says when its views may not work. It cannot count on them, so it is drawn without Wasm.

import { createElement } from 'react'
import { type Context, type Fiber, type Scope, using } from './host/context.ts'
import { fillSlot } from './host/slots.ts'
import { addStyle } from './host/style.ts'

declare const TILLER_CSS: string
declare const TILLER_VERSION: string

const WORDS = {
  restart: ['Tiller was updated. Restart DSH to finish.', 'Tiller 已更新。请重启 DSH 以完成更新。'],
  reload: ['Tiller was updated. Reload this page to finish.', 'Tiller 已更新。请刷新此页面以完成更新。'],
  stopped: [
    "Tiller's views kept failing and are off in this page. Its commands still work.",
    'Tiller 的界面反复出错，已在此页面关闭。其命令仍可使用。',
  ],
  noWasm: [
    "This browser does not run WebAssembly, which Tiller's views need. Its commands still work: see /tiller.",
    '此浏览器不运行 WebAssembly，而 Tiller 的界面需要它。其命令仍可使用，见 /tiller。',
  ],
  reloadButton: ['Reload', '刷新'],
  dismissButton: ['Dismiss', '关闭'],
}

export type Trouble = 'restart' | 'reload' | 'stopped'

function say({ locale }: Scope<'locale'>, what: keyof typeof WORDS): string {
  return WORDS[what][Number(/^zh/i.test(locale.getSnapshot().active))] ?? ''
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
