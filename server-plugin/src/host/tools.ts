// The tool registry, and the hooks around each call.

import type { GateCall } from '../../generated/core.js'
import type { Agent, ContentBlock } from './session.ts'

export interface ToolExecution {
  name: string
  /** As the model wrote them: the tool has not validated them yet. */
  arguments: unknown
  callId: string
  rootCallId: string
  agent?: Agent
  /** Set on a call that a Code Mode program makes. */
  parent?: unknown
  signal: AbortSignal
}

export type PreToolDecision =
  { kind: 'allow' } | { kind: 'deny'; reason: string } | { kind: 'ask'; reason?: string }

export interface ToolDefinition<Value = unknown> {
  name: string
  description: string
  /** A JSON Schema. */
  parameters: object
  output: { schema: object; render(args: unknown, value: Value): ContentBlock[] }
  execute(args: unknown, exec: ToolExecution): Promise<Value>
}

export interface Tools {
  register<Value>(tool: ToolDefinition<Value>): () => unknown
  /** The tool of that name as this agent has it. */
  get?(name: string, agent?: Agent): ToolDefinition | undefined
  /** Takes a call through every hook and the tool. It does not reject. */
  execute?(exec: ToolExecution): Promise<unknown>
  /** Runs after `tools/pre-execute`, whatever its listeners did. A reason refuses the call. */
  guard(check: (exec: ToolExecution) => string | undefined): () => unknown
}

declare module './context.ts' {
  interface Services {
    tools: Tools
  }
  interface Events {
    'tools/pre-execute'(exec: ToolExecution, next: () => Promise<PreToolDecision>): Promise<PreToolDecision>
    'tools/result'(exec: ToolExecution, result: unknown): void
  }
}

/** The shell tool of the host's stock presets on this machine. */
export const SHELL_TOOL = process.platform === 'win32' ? 'pwsh' : 'bash'

const INPUT_ARGUMENT = new Map([
  ['bash', 'command'],
  ['pwsh', 'command'],
  ['str_replace_editor', 'command'],
  ['terminal_send', 'text'],
  ['run_code', 'code'],
])

/** Only what decides a call's effect, so that a file's content never crosses into Wasm. */
export function narrowCall({
  name,
  arguments: written,
}: Pick<ToolExecution, 'name' | 'arguments'>): GateCall {
  const args: Record<string, unknown> = Object(written)
  const input = args[INPUT_ARGUMENT.get(name) ?? '']
  return {
    tool: name,
    ...(typeof input === 'string' && { input }),
    ...(typeof args.workdir === 'string' && { workdir: args.workdir }),
    unsubmitted: args.submit === false,
    escalates: Boolean(args.sandbox_permissions),
  }
}
