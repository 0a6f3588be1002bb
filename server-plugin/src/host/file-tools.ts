// Which file one of the host's file tools writes.

import { isAbsolute, resolve, sep } from 'node:path'
import type { Context } from './context.ts'
import type { ToolResult } from './results.ts'
import type { Agent } from './session.ts'
import type { ToolExecution } from './tools.ts'
import { foldersOfSession } from './working-directory.ts'

const PATH_ARGUMENT = new Map([
  ['write', 'file_path'],
  ['edit', 'file_path'],
  ['str_replace_editor', 'path'],
])

/** For one of the host's file tools, the absolute path that it is told to write, with any `..` still in it. */
export function fileOf(ctx: Context, agent: Agent, exec: ToolExecution): string | undefined {
  const path: unknown = Object(exec.arguments)[PATH_ARGUMENT.get(exec.name) ?? '']
  if (typeof path !== 'string') return undefined
  return isAbsolute(path) ? path : [foldersOfSession(ctx, agent).at(-1), path].join(sep)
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
