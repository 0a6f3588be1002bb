// Which file one of the host's file tools writes.

import { resolve } from 'node:path'
import type { ToolResult } from './results.ts'
import type { Agent } from './session.ts'
import type { ToolExecution } from './tools.ts'

const PATH_ARGUMENT = new Map([
  ['write', 'file_path'],
  ['edit', 'file_path'],
  ['str_replace_editor', 'path'],
])

/** For one of the host's file tools, the absolute path that it is told to write. */
export function fileOf(agent: Agent, exec: ToolExecution): string | undefined {
  const path: unknown = Object(exec.arguments)[PATH_ARGUMENT.get(exec.name) ?? '']
  // A link before `..` would lead elsewhere than the text says.
  return typeof path === 'string' && !path.includes('..')
    ? resolve(agent.session.header.cwd ?? '', path)
    : undefined
}

/** For one of the host's file tools, the absolute path that it wrote, if it did. Otherwise undefined. */
export function writtenBy(agent: Agent, exec: ToolExecution, result?: ToolResult): string[] | undefined {
  const argument = PATH_ARGUMENT.get(exec.name)
  if (!argument) return undefined
  const path: unknown = Object(result?.value).path ?? Object(exec.arguments)[argument]
  return result?.isError === false && typeof path === 'string'
    ? [resolve(agent.session.header.cwd ?? '', path)]
    : []
}
