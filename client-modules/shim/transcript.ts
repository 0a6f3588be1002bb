// The host's own command row folds its output into one clipped line, so Tiller draws its own.

import type { ReactElement } from 'react'
import type { BrainstormRowKind } from '../generated/tiller-client.js'
import { drawBlankReply } from './host/blank-reply.ts'
import {
  type CommandRow,
  drawAfterTool,
  drawCommands,
  drawHiddenFailures,
  drawNotices,
  drawRefusals,
  drawStops,
  drawTool,
  markEmptyTurns,
} from './host/chat.ts'
import type { Scope } from './host/context.ts'
import { leptos, nothing } from './leptos.ts'
import type { Page } from './page.ts'
import type { Wasm } from './wasm.ts'

/** The commands that Tiller runs itself, to store a decision. */
const RECORDS = [
  'brainstorm-record',
  'sol-record',
  'tiller-allow',
  'tiller-model',
  'tiller-notice',
  'tiller-repair',
]

function commandRow(wasm: Wasm, row: CommandRow | undefined): ReactElement {
  return row ? leptos(wasm.mountCommandRow, row) : nothing()
}

/** For a command that people type. */
export function showCommand({ wasm }: Page, scope: Scope<'slots'>, name: string): void {
  const draw = (row: CommandRow | undefined): ReactElement => commandRow(wasm, row)
  drawCommands(scope, [name], () => true, draw)
  drawBlankReply(scope, name, draw)
}

/** What any feature has left in a log, which must read well after that feature is turned off too. */
export function showLogs({ wasm }: Page, scope: Scope<'slots'>): void {
  const isShown = ({ name, args, outcome }: CommandRow): boolean => wasm.isRecordShown(name, args, outcome)
  drawCommands(scope, RECORDS, isShown, (row) => commandRow(wasm, row))
  drawNotices(scope, (notice) => leptos(wasm.mountNoticeRow, notice))
  drawRefusals(scope, wasm.isRefusal, (refusal) => leptos(wasm.mountRefusalRow, refusal))
  drawStops(scope, wasm.isSolStop, (outcome) =>
    commandRow(wasm, { name: 'sol-record', args: '', outcome, failed: false }),
  )
  drawHiddenFailures(scope, wasm.isSolStop, (outcome) =>
    commandRow(wasm, { name: 'tiller-notice', args: '', outcome, failed: true }),
  )
  markEmptyTurns(scope)

  const row = (kind: BrainstormRowKind, said: string, failure: string | undefined): ReactElement =>
    leptos(wasm.mountBrainstormRow, { kind, said: failure ?? said, failed: failure !== undefined })
  const text = (value: unknown): string => (typeof value === 'string' ? value : '')
  drawTool(scope, 'brainstorm_split', ({ directions }, failure) => {
    const titles = Array.isArray(directions) ? directions.map((direction) => text(direction?.title)) : []
    return row('split', titles.join(' · '), failure)
  })
  drawTool(scope, 'brainstorm_report', (_args, failure) => row('report', '', failure))
  drawTool(scope, 'brainstorm_read', ({ node }, failure) =>
    row('read', `#${String(node).replace('#', '')}`, failure),
  )
  drawAfterTool(scope, 'brainstorm_report', ({ kind, handoff }) =>
    leptos(wasm.mountReport, { kind: text(kind), handoff: text(handoff) }),
  )
}
