// How a command ended in the Minimal preset's shell, whose result is only text.

import type { CallFacts, CallStatus } from '../../generated/core.js'
import type { Context } from './context.ts'
import type { Agent } from './session.ts'
import type { ToolExecution } from './tools.ts'

interface Terminals {
  list(owner: Agent): { sessionId: string }[]
  /** `offset` counts lines back from the end. */
  read(owner: Agent, id: string, page: { offset: number; count: number }): { text: string }
}

interface Terminal {
  /** The last command has ended, or there has been none. */
  isIdle: boolean
  /** Names that command. */
  nonce?: string
  code?: string
}

/** The tool's own last line, which it adds after cutting the output. */
const STATUS_LINE = /(?:^|\n)\[(?:Command finished with exit code|exit code:) (\d+)\]$/
/** The tool starts a new shell after a timeout, or when the command ends the old one. */
const SHELL_RESET = /\nThe persistent \w+ shell was reset;[^\n]*$/
/** The tool has the shell print these around each command, and takes the call's own out of its result. */
const MARKERS = /__DSH_PERSISTENT_\w+?_(?:START_[\da-f-]+__|END_([\da-f-]+):(\d+))\r?\n/g
const STRAY_MARKER = /__DSH_PERSISTENT_\w+?_END_/
/** It follows an output that is too long, and also leads one whose start the tool did not find. */
const CLIPPED = '<response clipped><NOTE>'
const LAST_LINES = 20

const terminalBefore = new WeakMap<ToolExecution, Terminal>()

/** Call it before the call runs, so that an earlier command's status is not taken for this one's. */
export function noteTerminal(ctx: Context, agent: Agent, exec: ToolExecution): void {
  terminalBefore.set(exec, terminalOf(ctx, agent))
}

export function persistentShellEnd(
  ctx: Context,
  agent: Agent,
  exec: ToolExecution,
  text: string,
): Pick<CallFacts, 'status' | 'cut'> {
  const isStray = STRAY_MARKER.test(text)
  const cut = { start: isStray || text.startsWith(CLIPPED), end: text.includes(CLIPPED) }
  if (SHELL_RESET.test(text)) return { cut, status: { kind: 'cutShort' } }
  // 0.1 adds no line for status 0, and neither host does for a command that stopped to wait for input.
  const inTerminal = (): string | undefined => {
    const [before, after] = [terminalBefore.get(exec), terminalOf(ctx, agent)]
    if (!before || isStray || after.nonce === before.nonce) return undefined
    // A command that was waiting takes the line for its input, and then ends with a status of its own.
    return before.isIdle || !cut.start ? after.code : undefined
  }
  const code = STATUS_LINE.exec(text)?.[1] ?? inTerminal()
  const status: CallStatus = code === undefined ? { kind: 'unknown' } : { kind: 'exited', code: Number(code) }
  return { cut, status }
}

function terminalOf(ctx: Context, agent: Agent): Terminal {
  const terminals = ctx.get('agentPresets')?.serviceFor?.(agent, 'terminals') as Terminals | undefined
  const [only, ...others] = terminals?.list(agent) ?? []
  if (!terminals || !only || others.length > 0) return { isIdle: !only }
  const { text } = terminals.read(agent, only.sessionId, { offset: 0, count: LAST_LINES })
  const [, nonce, code] = [...text.matchAll(MARKERS)].at(-1) ?? []
  return { isIdle: code !== undefined, nonce, code }
}
