// Changing a step's prompt, and reading back the one that was sent.

import type { PromptAssembly } from './agent-events.ts'
import { textOf } from './messages.ts'
import type { Message, SessionEvent } from './session.ts'

/** The persona's order is 0. Late 0.2 sorts and logs sections by order, and fails the turn for one without. */
const AFTER_PERSONA = 1

/** Adds a section straight after the persona, which 0.2 splits into a prefix and a suffix. */
export function withSection(assembly: PromptAssembly, name: string, text: string): PromptAssembly {
  const persona = assembly.sections.findIndex((section) => section.name.startsWith('deployment:persona'))
  return {
    ...assembly,
    sections: assembly.sections.toSpliced(persona + 1, 0, { name, text, order: AFTER_PERSONA }),
  }
}

/**
 * Leaving a section out is enough, except on a host that keeps each one it has sent until it is given
 * that one empty. An empty section that it never sent costs nothing.
 */
export function withoutSection(assembly: PromptAssembly, name: string): PromptAssembly {
  return assembly.sections.some(({ order }) => order !== undefined)
    ? withSection(assembly, name, '')
    : assembly
}

/**
 * The system prompt that an event logs, if it logs any. 0.1 has it in each request's header. 0.2 logs
 * it as a message before the header, and late 0.2 only the sections that changed.
 */
export function loggedPrompt({ type, data }: SessionEvent): string | undefined {
  if (type === 'request/header') return (data as { header: { system?: string } }).header.system
  return type === 'system/message' ? textOf((data as { message: Message }).message.content) : undefined
}
