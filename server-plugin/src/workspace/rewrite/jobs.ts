// Takes a job through its stages, one job at a time, and ends those that a dead process left.

import type { InterruptedRewrite, RewriteFailure, RewriteOutcome } from '../../../generated/core.js'
import { messageOf } from '../../runtime/hub.ts'
import { Queue } from '../../runtime/queue.ts'
import { failureOf } from '../failure.ts'
import { Journal, type Mark } from './journal.ts'
import { type Job, NotAsExpected, Swap } from './swap.ts'

const queue = new Queue()
const untold = new Map<string, InterruptedRewrite>()

export const inTurn = <T>(work: () => Promise<T>): Promise<T> => queue.run(work)

export const failed = (failure: RewriteFailure, kept: string[] = []): RewriteOutcome => ({ failure, kept })

export function failureFrom(error: unknown): RewriteFailure {
  if (error instanceof NotAsExpected) return { kind: 'outdated' }
  return failureOf(error).kind === 'storeFull'
    ? { kind: 'noRoom' }
    : { kind: 'other', message: messageOf(error) }
}

/** Call it in turn. `prepare` saves the copies; `onWritten` runs before the job is closed. */
export async function carryOut(
  journal: Journal,
  job: Job,
  prepare: () => Promise<void>,
  onWritten: () => Promise<void>,
): Promise<RewriteOutcome> {
  const swap = new Swap(job, journal.copies(job.rewrite))
  const mark = await journal.begin(job)
  let failure: RewriteFailure | undefined
  try {
    if ((await journal.marks(job.folder)).length > 1) failure = { kind: 'busy' }
    else {
      await prepare()
      await swap.stage()
      if (!job.rewrite.isUndo) await journal.saveUndo(job)
      await journal.advance(mark, 'writing')
      await swap.run()
      await journal.advance(mark, 'written')
    }
  } catch (error) {
    failure = failureFrom(error)
  }
  const outcome = await conclude(journal, job, mark, false)
  if (outcome.failure) return outcome
  if (failure) return journal.end(mark).then(() => failed(failure, outcome.kept))
  // The files are written. If their owner cannot note that, the mark stays, and it hears at the next recovery.
  await onWritten()
    .then(() => journal.end(mark))
    .then(() => journal.dropOldest(job.folder))
    .catch(() => {})
  return outcome
}

/** Leaves the files all new if they have been written, and otherwise all old. It can be repeated. */
async function conclude(
  journal: Journal,
  job: Job,
  mark: Mark,
  afterDeath: boolean,
): Promise<RewriteOutcome> {
  const copies = journal.copies(job.rewrite)
  const swap = new Swap(job, copies)
  const isWritten = mark.stage === 'written'
  try {
    let kept: string[] = []
    if (isWritten) kept = await swap.finish()
    else if (mark.stage === 'preparing') await swap.dropDrafts()
    else {
      kept = await swap.takeBack(afterDeath)
      // The copies are about to go, and taking it back again would need them.
      if (kept.length === 0) await journal.advance(mark, 'preparing')
    }
    if (isWritten === job.rewrite.isUndo) await journal.dropUndo(mark.id, !isWritten && kept.length > 0)
    return { failure: undefined, kept }
  } catch (error) {
    return failed({ kind: 'stuck', message: messageOf(error), saved: copies.old })
  }
}

/** Call it in turn. */
export async function recover(journal: Journal): Promise<void> {
  for (const mark of await journal.marks()) {
    if (!(await journal.isAbandoned(mark))) continue
    const isOurs = await journal.advance(mark, mark.stage).then(
      () => true,
      () => false,
    )
    if (!isOurs) continue
    const job = await journal.jobAt(mark)
    if (job) {
      const outcome = await conclude(journal, job, mark, true)
      const news = { owner: job.owner, rewrite: job.rewrite, finished: mark.stage === 'written', outcome }
      untold.set(mark.id, news)
      if (outcome.failure) continue
      // On a full disk, only this process can tell it.
      await journal.saveNews(news).catch(() => {})
    }
    await journal.end(mark)
  }
  for (const news of await journal.news()) untold.set(news.rewrite.id, news)
}

/** Finishes or takes back every rewrite whose process died. */
export const recoverRewrites = (home: string): Promise<void> => inTurn(() => recover(new Journal(home)))

/** Waits until no rewrite is under way, then gives `tell` each of its own that was interrupted, once. */
export async function afterRewrites(
  home: string,
  isOwn: (owner: string) => boolean,
  tell: (news: InterruptedRewrite) => Promise<void>,
): Promise<void> {
  await queue.ended()
  for (const [id, news] of untold) {
    if (!isOwn(news.owner)) continue
    untold.delete(id)
    await tell(news)
    await new Journal(home).dropNews(news)
  }
}
