// When the model stops: Sol runs what it can itself, and sends the model back only for the rest.

import { resolve } from 'node:path'
import type { SolNotice, SolOwnRun, SolOwnRunEnd, SolState } from '../../generated/core.js'
import { tellPerson } from '../host/commands.ts'
import { callShell } from '../host/own-call.ts'
import type { Agent } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { whileShown } from './activity.ts'
import { Disk } from './disk.ts'
import type { SolSessions } from './sessions.ts'
import { makeTrial } from './trials.ts'

/** Gives the notice that sends the model back, if it must go back. */
export async function checkStop(
  sessions: SolSessions,
  agent: Agent,
  signal: AbortSignal,
): Promise<SolNotice | undefined> {
  const ledger = sessions.governing(agent)
  if (ledger?.agent !== agent || !ledger.ask((state) => state.maySendBack() || state.mayCheckItself())) return
  const disk = new Disk(sessions, agent)
  await disk.inOrder(() => disk.look())
  const consult = <T>(question: (state: SolState) => T): Promise<T> =>
    disk.inOrder(() => disk.consult(question))

  const done: number[] = []
  let failure: string | undefined
  for (;;) {
    const run = await consult((state) => state.nextOwnRun(Uint32Array.from(done)))
    if (!run) break
    done.push(run.key)
    const { end, output } = await runOwn(sessions, agent, run, signal)
    if (end === 'stopped') return undefined
    failure = end === 'failed' ? output : undefined
    if (end === 'timedOut') break
  }
  const notice = await consult((state) => state.sendBack(failure, sessions.row.lang))
  const trial = !notice && (await consult((state) => state.owedTrial()))
  const finding = trial && (await makeTrial(sessions, agent, trial, signal))
  if (finding) await tellPerson(sessions.scope, agent, finding)
  return notice
}

/** The call is recorded as the model's are. */
async function runOwn(
  sessions: SolSessions,
  agent: Agent,
  run: SolOwnRun,
  signal: AbortSignal,
): Promise<{ end: SolOwnRunEnd; output: string }> {
  const { scope, row } = sessions
  const activity = core((c) => c.solOwnRunActivity(run, row.lang))
  const { line: command, timeoutMs } = run
  const workdir = resolve(agent.session.header.cwd ?? '', run.directory)
  const ended = await whileShown(sessions, agent, { activity, signal }, async (stop) => {
    const outcome = await callShell(scope, agent, { command, workdir, timeoutMs }, stop)
    const end = core((c) => c.solOwnRunEnd(outcome?.refused ? undefined : outcome?.status, stop.aborted))
    return { end, output: outcome?.output ?? '' }
  })
  await tellPerson(
    scope,
    agent,
    core((c) => c.solOwnRunAccount(run, ended.end, row.lang)),
  )
  return ended
}
