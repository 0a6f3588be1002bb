// Runs a copy check, and records what they showed.

import type { CopyRun, SolCopyCheck } from '../../generated/core.js'
import { askPerson } from '../host/questions.ts'
import type { Agent } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { runInCopy } from '../workspace/index.ts'
import { whileShown } from './activity.ts'
import { Disk } from './disk.ts'
import type { SolSessions } from './sessions.ts'

/** Gives what to tell the person, if anything. */
export async function runCopyCheck(
  sessions: SolSessions,
  agent: Agent,
  copyCheck: SolCopyCheck,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { scope, row } = sessions
  const disk = new Disk(sessions, agent)
  const runs: CopyRun[] = []
  // One answer holds for both of a copy check's runs.
  let consent: Promise<boolean> | undefined
  for (;;) {
    const step = disk.ask((state) => state.copyCheckStep(copyCheck, runs, row.lang))
    if (step.kind === 'done') {
      await disk.inOrder(async () => {
        await disk.record(step.record)
        await disk.look()
        await disk.recordIfPassed()
      })
      return step.text ?? undefined
    }
    const { contents, line: command, timeoutMs, activity, question } = step
    const run = await whileShown(sessions, agent, { activity, signal }, (signal) => {
      const mayRunUnconfined = (): Promise<boolean> => {
        consent ??= askPerson(scope, agent, question, signal).then((reply) => core((c) => c.gateIsYes(reply)))
        return consent
      }
      return runInCopy(scope, agent, {
        contents,
        command,
        directory: '',
        timeoutMs,
        signal,
        mayRunUnconfined,
      })
    })
    runs.push(run)
  }
}
