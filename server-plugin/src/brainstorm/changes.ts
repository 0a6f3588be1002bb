// Every change to a tree: the core decides, and the steps it gives are carried out here.

import type { BrainstormAnswer, BrainstormEvent, BrainstormStep, Lang, NodeId } from '../../generated/core.js'
import { setTitle, unarchive } from '../host/branches.ts'
import { flush, tellPerson, Unsaved, writeRecord } from '../host/commands.ts'
import { loadAgent, resumeAgent } from '../host/gateway.ts'
import { halt } from '../host/halt.ts'
import { notice } from '../host/messages.ts'
import { personMessage, runEmptyTurn, startTurn, stopTurn } from '../host/turns.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'
import { RECORD_COMMAND } from './logs.ts'
import { openMember, Refusal } from './members.ts'
import { type Brainstorm, TreeReader, type SurveyScope } from './reader.ts'

// By root. It outlives the row, so that a reload in mid-change cannot let two changes overlap.
const lastChange = new Map<string, Promise<unknown>>()

function inTurn<T>(root: string, change: () => Promise<T>): Promise<T> {
  const result = (lastChange.get(root) ?? Promise.resolve()).then(change)
  const release = (): unknown => lastChange.get(root) === settled && lastChange.delete(root)
  const settled: Promise<unknown> = result.then(release, release)
  lastChange.set(root, settled)
  return result
}

/** What a model or a turn's end sets off depends on no other session, so none is looked up. */
function surveyFor(event: BrainstormEvent): SurveyScope | undefined {
  if (typeof event !== 'object') return undefined
  if ('command' in event) return { everyTree: true, replies: true }
  return 'act' in event || 'begin' in event ? {} : undefined
}

export function fault(error: unknown, lang: Lang): { refused: string } {
  if (error instanceof Refusal) return { refused: error.message }
  try {
    return { refused: core((c) => c.brainstormFault({ failed: messageOf(error) }, lang)) }
  } catch {
    // Nobody waits for some changes, and their rejection would end DSH.
    return { refused: messageOf(error) }
  }
}

/** Resolves once everything that the answer reports is on disk, or the answer says that it is not. A failure is a refusal. */
export async function change(
  app: Brainstorm,
  session: string,
  event: BrainstormEvent,
  lang: Lang = app.row.lang,
  tree?: NodeId,
): Promise<BrainstormAnswer> {
  try {
    const unstored: Promise<void>[] = []
    let answer: BrainstormAnswer | undefined
    while (!answer) {
      const { root } = await TreeReader.of(app, session, lang)
      answer = await inTurn(root, async () => {
        const reader = await TreeReader.of(app, session, lang, tree)
        // The session started a tree of its own while this change waited.
        if (reader.root !== root) return undefined
        const wanted = surveyFor(event)
        if (wanted) await reader.survey(wanted)
        const decided = reader.ask((c, situation) => c.brainstormDecide(situation, event))
        if ('done' in decided) unstored.push(...(await carryOut(app, root, decided.done.steps, lang)))
        return decided
      })
    }
    // Outside the root's turn, so that other changes need not wait for a step to begin.
    const unsaved = (await Promise.allSettled(unstored)).find((saved) => saved.status === 'rejected')
    if (unsaved && 'done' in answer) {
      answer.done.outcome.message += ` ${core((c) => c.unsavedText(messageOf(unsaved.reason), lang))}`
      answer.done.outcome.unsaved = true
    }
    return answer
  } catch (error) {
    return fault(error, lang)
  }
}

/** Resolves with what is still on its way to disk. */
async function carryOut(
  app: Brainstorm,
  root: string,
  steps: BrainstormStep[],
  lang: Lang,
): Promise<Promise<void>[]> {
  if (!app.isGated && steps.some((step) => step.do === 'queue'))
    throw new Refusal(core((c) => c.brainstormFault('noGate', lang)))
  // Loading a session is what is likeliest to fail, so it comes before anything is stored.
  const opened = steps.find((step) => step.do === 'open')?.session
  for (const step of steps) {
    const isNeeded = 'session' in step && step.session !== opened && step.do !== 'halt' && step.do !== 'tell'
    if (isNeeded) await resumeAgent(app.scope, step.session)
  }
  // Underway before its record is stored, or a view would take it for one that a crash cut short.
  const tickets = steps.flatMap((step) => (step.do === 'ask' || step.do === 'queue' ? [step.ticket] : []))
  for (const ticket of tickets) app.assignments.expect(root, ticket)
  const unstored: Promise<void>[] = []
  try {
    for (const step of steps) {
      await take(app, root, step, lang, unstored).catch((error) => {
        // What could not be saved is in force all the same, so what follows from it must be done too.
        if (!(error instanceof Unsaved) || step.do === 'open') throw error
        const rejected = Promise.reject(error)
        rejected.catch(() => {})
        unstored.push(rejected)
      })
    }
    return unstored
  } catch (error) {
    for (const ticket of tickets) app.assignments.fail(root, ticket, messageOf(error))
    throw error
  }
}

async function take(
  app: Brainstorm,
  root: string,
  step: BrainstormStep,
  lang: Lang,
  unstored: Promise<void>[],
): Promise<void> {
  const { scope, assignments } = app
  if (step.do === 'open') return openMember(app, step, lang)
  if (step.do === 'queue') return assignments.queue(root, step.ticket)
  if (step.do === 'withdraw') return assignments.withdraw(root, step.ticket)
  if (step.do === 'halt') return haltMember(app, step.session, lang)
  if (step.do === 'tell') {
    const listener = await loadAgent(scope, step.session)
    return listener && tellPerson(scope, listener, step.line)
  }
  const agent = await resumeAgent(scope, step.session)
  if (step.do === 'say' || step.do === 'ask') {
    app.halted.delete(agent)
    await unarchive(scope, agent)
  }
  switch (step.do) {
    case 'record':
      return writeRecord(scope, agent, { name: RECORD_COMMAND, args: step.record, line: step.line })
    case 'claim':
    case 'retitle':
      if (step.do === 'claim' && app.logs.of(agent.session).hadTurn) return
      setTitle(scope, agent, step.title)
      if (step.do === 'claim') await runEmptyTurn(scope, agent)
      return flush(scope, agent.session)
    case 'say':
      unstored.push(startTurn(scope, agent, personMessage(step.text)).stored)
      return
    case 'ask': {
      const turn = startTurn(scope, agent, notice(agent.session, step.text, step.summary), step.alone)
      unstored.push(turn.stored)
      return assignments.follow(root, step.ticket, turn)
    }
    case 'cancel':
      return stopTurn(agent)
  }
}

/** A session that is not loaded is doing nothing. */
async function haltMember({ scope, halted }: Brainstorm, session: string, lang: Lang): Promise<void> {
  const agent = scope.agents.get(session)
  if (!agent) return
  halted.add(agent)
  const lines = halt(scope, agent).map((unsent) => core((c) => c.brainstormFault({ unsent }, lang)))
  await Promise.all(lines.map((line) => tellPerson(scope, agent, line)))
}
