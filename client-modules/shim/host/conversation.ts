// The conversation column: its top tabs, its composer and the command rows of its transcript.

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

const nextFrame = (): Promise<unknown> => new Promise(requestAnimationFrame)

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

export interface CommandRow {
  args: string
  /** Empty while it runs. */
  outcome: string
  failed: boolean
}

interface CommandNode {
  args: string | null
  outcome: { kind: string; text?: string } | null
}

/** Replaces the transcript's row for one command. */
export function drawCommand(
  scope: Scope<'slots'>,
  name: string,
  draw: (row: CommandRow) => ReactElement,
): void {
  function Command({ node: { args, outcome } }: { node: CommandNode }): ReactElement {
    return draw({ args: args ?? '', outcome: outcome?.text ?? '', failed: outcome?.kind === 'error' })
  }
  fillSlot(scope, { name: 'conversation.chat.commandview', key: name }, Command)
}

export interface ToolRow {
  /** Empty while they are still arriving, or if the model wrote them badly. */
  args: Record<string, unknown>
  failure: string | undefined
}

interface ToolBlock {
  argsRaw?: string
  call?: { argsRaw: string } | null
  content?: { text?: string }[]
  isError?: boolean
}

function parsed(json = ''): Record<string, unknown> {
  try {
    return Object(JSON.parse(json))
  } catch {
    return {}
  }
}

/** Replaces the transcript's row for one tool, which would show its arguments as JSON. */
export function drawTool(scope: Scope<'slots'>, name: string, draw: (row: ToolRow) => ReactElement): void {
  function Tool({ block }: { block: ToolBlock }): ReactElement {
    const failure = block.isError ? (block.content ?? []).map(({ text }) => text ?? '').join('') : undefined
    return draw({ args: parsed(block.argsRaw ?? block.call?.argsRaw), failure })
  }
  fillSlot(scope, { name: 'tool.call.toolview', key: name }, Tool)
}
