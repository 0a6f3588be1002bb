// On 0.2 the model can move its session to another folder, with the `working_directory` tool.

import { resolve } from 'node:path'
import type { GateCall } from '../../generated/core.js'
import type { Context } from './context.ts'
import type { Agent, Session } from './session.ts'

declare module './context.ts' {
  interface Services {
    workingDirectory: { get(session: Session): string }
  }
}

/** After a move, the call as if it had named the folder itself. */
export function withFolder(ctx: Context, { session }: Agent, call: GateCall): GateCall {
  const folder = ctx.get('workingDirectory')?.get(session)
  if (folder === undefined || folder === session.header.cwd) return call
  return { ...call, workdir: resolve(folder, call.workdir ?? '') }
}

/** The folder that the session began in, and the one that it has moved to. */
export function foldersOfSession(ctx: Context, { session }: Agent): string[] {
  return [session.header.cwd, ctx.get('workingDirectory')?.get(session)].filter(
    (folder) => folder !== undefined,
  )
}
