// When the model stops: Sol runs what it can itself, and sends the model back only for the rest.

import { resolve } from 'node:path'
import type { SolNotice, SolOwnRun, SolOwnRunDone } from '../../generated/core.js'
import { tellPerson } from '../host/commands.ts'
import { callShell } from '../host/own-call.ts'
import type { Agent } from '../host/session.ts'
import { hasMessageWaiting } from '../host/turns.ts'
import { core } from '../runtime/core.ts'
import { whileShown } from './activity.ts'
import { runCopyCheck } from './copy-checks.ts'
import { Disk } from './disk.ts'
import type { SolSessions } from './sessions.ts'

/** Gives the notice that sends the model back, if it must go back. */
export async function checkStop(
  sessions: SolSessions,
  agent: Agent,
  signal: AbortSignal,
): Promise<SolNotice | undefined> {
  const fold = sessions.governing(agent)
  if (fold?.agent !== agent || !fold.ask((state) => state.mayActOnStop())) return undefined
  const { row, scope } = sessions
  const disk = new Disk(sessions, agent)
  await disk.inOrder(() => disk.look())
  const done: SolOwnRunDone[] = []
  while (sessions.matches(agent)) {
    const stop = { done, personWaits: hasMessageWaiting(agent) }
    const step = await disk.inOrder(() => disk.consult((state) => state.stopStep(stop, row.lang)))
    if (step.kind === 'run') {
      done.push(await runOwn(sessions, agent, step.run, signal))
      continue
    }
    if (step.kind === 'sendBack') return step.notice
    const finding = step.kind === 'copyCheck' && (await runCopyCheck(sessions, agent, step.copyCheck, signal))
    if (finding) await tellPerson(scope, agent, finding)
    break
  }
  return undefined
}

/** The call is recorded as the model's are. */
async function runOwn(
  sessions: SolSessions,
  agent: Agent,
  run: SolOwnRun,
  signal: AbortSignal,
): Promise<SolOwnRunDone> {
  const { scope, row } = sessions
  const activity = core((c) => c.solOwnRunActivity(run, row.lang))
  const { key, line: command, timeoutMs } = run
  const workdir = resolve(agent.session.header.cwd ?? '', run.directory)
  const done = await whileShown(sessions, agent, { activity, signal }, async (stop) => {
    const outcome = await callShell(scope, agent, { command, workdir, timeoutMs }, stop)
    const end = core((c) => c.solOwnRunEnd(outcome?.refused ? undefined : outcome?.status, stop.aborted))
    return { key, end, output: outcome?.output ?? '' }
  })
  const account = core((c) => c.solOwnRunAccount(run, done.end, row.lang))
  await tellPerson(scope, agent, account)
  return done
}
