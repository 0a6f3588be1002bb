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
 * session opens on one of Tiller's tabs, this presses the first tab, Chat. The control that was pressed has gone,
 * and a question or a plan's review may stand in the composer's place, so focus that is lost goes to that tab.
 */
export async function leaveTopTab(): Promise<void> {
  await nextFrame()
  await nextFrame()
  const shown = document.querySelector('.tiller-top-tab')
  // 0.2 marks its strip of tabs. 0.1 has it beside the part that scrolls.
  const tabs =
    document.querySelector('[data-conversation-tabs]') ??
    document.querySelector('[data-conversation-scroll]')?.parentElement
  const chat = tabs?.querySelector<HTMLElement>('[role=tab]')
  if (shown) chat?.click()
  await nextFrame()
  const catchFocus = (): void => {
    if (document.activeElement === document.body) chat?.focus()
  }
  catchFocus()
  // The question or review may come later. Once the person acts, the focus is theirs.
  // A composer that is only hidden loses it at the next frame.
  const changes = new MutationObserver(() => void nextFrame().then(nextFrame).then(catchFocus))
  changes.observe(document.body, { childList: true, subtree: true })
  for (const act of ['keydown', 'pointerdown'])
    addEventListener(act, () => changes.disconnect(), { once: true, capture: true })
}
