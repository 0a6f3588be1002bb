// Tells the person which files changed while a read-only session's command ran unconfined.

import { setTimeout as sleep } from 'node:timers/promises'
import { tellPerson } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import { runningCommands } from '../host/jobs.ts'
import { rootOf } from '../host/lineage.ts'
import type { Agent } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { readerLang } from '../runtime/lang.ts'
import { workspaceAt } from '../workspace/index.ts'
import { isReadOnly } from './request.ts'

const JOB_POLL_MS = 1000

/** Call what it gives once the call has returned, with the id of its job if it goes on as one. */
export async function watchChanges(scope: Scope, agent: Agent): Promise<(job?: string) => Promise<void>> {
  const workspace = workspaceAt(scope, agent.session.header.cwd ?? '')
  const before = await workspace.snapshot()
  const tell = async (): Promise<void> => {
    const after = await workspace.snapshot()
    const changes =
      before.kind === 'taken' && after.kind === 'taken'
        ? await workspace.changes(before.id, after.id)
        : undefined
    const line = core((c) => c.gateChangesLine(changes, readerLang(scope)))
    if (line) await tellPerson(scope, rootOf(scope, agent), line)
  }
  // Once changes are allowed, the job's can no longer be told from the model's.
  const tellAfter = async (job: string): Promise<void> => {
    while (runningCommands(scope, agent).some(({ id }) => id === job) && isReadOnly(scope, agent))
      await sleep(JOB_POLL_MS, undefined, { ref: false })
    await tell()
  }
  const warn = (error: unknown): void => scope.logger.warn(error)
  return async (job) => (job === undefined ? tell().catch(warn) : void tellAfter(job).catch(warn))
}
