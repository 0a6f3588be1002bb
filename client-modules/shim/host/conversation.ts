// The conversation column's top tabs.

import { type ComponentType, createElement, type ReactElement } from 'react'
import type { Scope } from './context.ts'
import { fillSlot, type SessionProps } from './slots.ts'

/** Draws `content` as a top tab that does its own scrolling and ends above the composer. */
export function addTopTab(
  scope: Scope<'slots'>,
  seat: { id: string; order: number; label(): string },
  content: ComponentType<{ session: string }>,
): void {
  function TopTab({ sessionId }: SessionProps): ReactElement {
    const frame = { className: 'tiller-top-tab', 'data-conversation-composer-overlay': '' }
    return createElement('div', frame, createElement(content, { session: sessionId }))
  }
  fillSlot(scope, { name: 'conversation.view', ...seat }, TopTab)
}

export const nextFrame = (): Promise<unknown> => new Promise(requestAnimationFrame)

/**
 * The host remembers the top tab of each session and gives a plugin no call to change it. So if a
 * session opens on one of Tiller's tabs, this presses the first tab, Chat.
 */
export async function leaveTopTab(): Promise<void> {
  await nextFrame()
  await nextFrame()
  const shown = document.querySelector('.tiller-top-tab')
  // 0.2 marks its strip of tabs. 0.1 has it beside the part that scrolls.
  const tabs =
    document.querySelector('[data-conversation-tabs]') ??
    shown?.closest('[data-conversation-scroll]')?.parentElement
  if (shown) tabs?.querySelector<HTMLElement>('[role=tab]')?.click()
}
