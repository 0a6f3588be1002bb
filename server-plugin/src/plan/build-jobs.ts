// Background jobs that began in Build and still run in Plan.

import type { BuildJob } from '../../generated/core.js'
import { isConfinedJob } from '../gate/run.ts'
import { tellPerson } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import { runningCommands, stopJob } from '../host/jobs.ts'
import { rootOf } from '../host/lineage.ts'
import { shownPlanMode } from '../host/plan-mode.ts'
import type { Agent, Session } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { readerLang } from '../runtime/lang.ts'

type Owned = BuildJob & { owner: Agent }

/** For each session in Plan, the jobs that ran when it switched. */
const atSwitch = new WeakMap<Session, Owned[]>()

/** Call it whenever the mode may have changed. */
export async function nameBuildJobs(scope: Scope, root: Agent): Promise<void> {
  if (shownPlanMode(scope, root) !== 'plan') return void atSwitch.delete(root.session)
  if (atSwitch.has(root.session)) return
  const owners = (scope.get('agents')?.list?.() ?? [root]).filter((agent) => rootOf(scope, agent) === root)
  const jobs = owners.flatMap((owner) =>
    runningCommands(scope, owner).flatMap(({ id, label }) =>
      isConfinedJob(owner, id) ? [] : { id, label, owner },
    ),
  )
  atSwitch.set(root.session, jobs)
  if (jobs.length > 0)
    await tellPerson(
      scope,
      root,
      core((c) => c.planJobsStillRunning(jobs.map(bare), readerLang(scope))),
    )
}

const bare = ({ id, label }: BuildJob): BuildJob => ({ id, label })

function stillRunning(scope: Scope, root: Agent): Owned[] {
  const runs = ({ id, owner }: Owned): boolean => runningCommands(scope, owner).some((job) => job.id === id)
  return atSwitch.get(root.session)?.filter(runs) ?? []
}

export const buildJobs = (scope: Scope, root: Agent): BuildJob[] => stillRunning(scope, root).map(bare)

/** Stops one, or all. Gives a line for the person. */
export function stopBuildJobs(scope: Scope, root: Agent, only?: string): string {
  const jobs = stillRunning(scope, root).filter(({ id }) => only === undefined || id === only)
  for (const { owner, id } of jobs) stopJob(scope, owner, id)
  return core((c) => c.planJobsStopped(jobs.map(bare), readerLang(scope)))
}
