// The host's own command row folds its output into one clipped line, so Tiller draws its own.

import { drawBlankReply } from './host/blank-reply.ts'
import type { Scope } from './host/context.ts'
import { drawCommand } from './host/conversation.ts'
import { leptos } from './leptos.ts'
import type { Page } from './page.ts'

/** For a command that Tiller runs itself, to store a decision. */
export function showRecord({ wasm }: Page, scope: Scope<'slots'>, name: string): void {
  drawCommand(scope, name, (row) => leptos(wasm.mountCommandRow, { name, ...row }))
}

export function showCommand({ wasm }: Page, scope: Scope<'slots'>, name: string): void {
  for (const place of [drawCommand, drawBlankReply]) {
    place(scope, name, (row) => leptos(wasm.mountCommandRow, { name, ...row }))
  }
}
