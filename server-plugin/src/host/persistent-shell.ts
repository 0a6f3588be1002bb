// The exit status of a command in the Minimal preset's shell, whose result is only text.

import type { CallStatus } from '../../generated/core.js'
import type { Context } from './context.ts'
import type { Agent } from './session.ts'

interface Terminals {
  list(owner: Agent): { sessionId: string }[]
  /** `offset` counts lines back from the end. */
  read(owner: Agent, id: string, page: { offset: number; count: number }): { text: string }
}

/** The tool's own last line, which it adds after cutting the output. */
const STATUS_LINE = /(?:^|\n)\[(?:Command finished with exit code|exit code:) (\d+)\]$/
/** The tool starts a new shell after a timeout, or when the command ends the old one. */
const SHELL_RESET = /\nThe persistent \w+ shell was reset;[^\n]*$/
/** The tool has the shell print these around each command. */
const MARKERS = /__DSH_PERSISTENT_\w+?_(?:START_[\da-f-]+__|END_[\da-f-]+:(\d+))\r?\n/g
const LAST_LINES = 20

export function persistentShellStatus(ctx: Context, agent: Agent, text: string): CallStatus {
  if (SHELL_RESET.test(text)) return { kind: 'cutShort' }
  const code = STATUS_LINE.exec(text)?.[1] ?? statusInTerminal(ctx, agent)
  return code === undefined ? { kind: 'unknown' } : { kind: 'exited', code: Number(code) }
}

/** 0.1 adds no line for status 0, nor for a command that stopped to wait for input. */
function statusInTerminal(ctx: Context, agent: Agent): string | undefined {
  const terminals = ctx.get('agentPresets')?.serviceFor?.(agent, 'terminals') as Terminals | undefined
  const [only, ...others] = terminals?.list(agent) ?? []
  if (!terminals || !only || others.length > 0) return undefined
  const { text } = terminals.read(agent, only.sessionId, { offset: 0, count: LAST_LINES })
  return [...text.matchAll(MARKERS)].at(-1)?.[1]
}
