// Messages that Tiller adds to a conversation. A source holds stock fields only, in the shape that the
// log's format expects: anything else fails the turn, or blocks the log's later migration.

import { randomUUID } from 'node:crypto'
import type { ContentBlock, Message, Session } from './session.ts'

const PLUGIN = 'dsh-tiller'
const FIRST_FORMAT_WITH_OWNED_KINDS = 4
const MAX_SUMMARY_CHARS = 120

/** The model reads `text`; the transcript shows `summary`, which is cut to the host's limit. */
export function notice(session: Session, text: string, summary: string): Message {
  const owner =
    session.header.version >= FIRST_FORMAT_WITH_OWNED_KINDS
      ? { kind: `plugin:${PLUGIN}` }
      : { kind: 'plugin', plugin: PLUGIN }
  const source = { ...owner, form: 'notice', summary: summary.slice(0, MAX_SUMMARY_CHARS).toWellFormed() }
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

export function isOurs({ source }: Pick<Message, 'source'>): boolean {
  return source.kind === `plugin:${PLUGIN}` || (source.kind === 'plugin' && source.plugin === PLUGIN)
}

/** The host's own warning to a model that repeats a call. */
export function isRepeatReminder({ source }: Message): boolean {
  return (source.plugin ?? source.kind) === 'repeat-tool-reminder'
}

export function isFromPerson({ source }: Message): boolean {
  return source.kind === 'user'
}

export function textOf(content: readonly ContentBlock[]): string {
  return content.flatMap((block) => (block.type === 'text' ? [block.text ?? ''] : [])).join('\n')
}
