// How far one agent's commands can be confined.

import { realpath } from 'node:fs/promises'
import type { ConfineMeans, ConfinementLevel, ScratchFolders } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { dshHome } from '../host/home.ts'
import { rootOf } from '../host/lineage.ts'
import type { Agent } from '../host/session.ts'
import { hasOwnSandbox, type Shell, shellOf } from '../host/shell.ts'
import { core } from '../runtime/core.ts'
import { provenMeans, tempFolders } from './probe.ts'
import { scratchFolders } from './scratch.ts'

export interface Confiner {
  level: ConfinementLevel
  means: ConfineMeans
  shell: Shell
  /** With links resolved. */
  workspace: string
  /** For one command. A session shares its temporary folder with its subagents. */
  folders(): ScratchFolders
}

/** Undefined where nothing can be confined. `folder` is the one to work in, if not the agent's own. */
export async function confinerFor(
  ctx: Context,
  agent: Agent,
  folder = agent.session.header.cwd,
): Promise<Confiner | undefined> {
  const [shell, dsh] = [shellOf(ctx, agent), dshHome(ctx)]
  if (!shell || !dsh || !folder) return undefined
  const [home, workspace] = await Promise.all(
    [dsh, folder].map((path) => realpath(path).catch(() => undefined)),
  )
  const means = home && (await provenMeans(shell, home, hasOwnSandbox(ctx)))
  if (!home || !workspace || !means) return undefined
  const temporary = await tempFolders()
  const level = core((c) => c.confineLevel(means, workspace, temporary))
  const folders = (): ScratchFolders => scratchFolders(home, workspace, rootOf(ctx, agent).id)
  return level === 'none' ? undefined : { level, means, shell, workspace, folders }
}
