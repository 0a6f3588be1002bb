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
import { Queues } from '../runtime/queue.ts'
import type { Brainstorm } from './app.ts'
import { RECORD_COMMAND } from './logs.ts'
import { openMember } from './members.ts'
import { TreeReader } from './reader.ts'
import { fault, Refusal } from './refusal.ts'
import { afterApplies, removeOrRestore, runJob } from './trials.ts'

// By root. It outlives the row, so that a reload in mid-change cannot let two changes overlap.
const changes = new Queues()

/** Each resolves once something is on disk, or with why it is not. */
type Saving = Promise<string | undefined>[]

/** Resolves once everything that the answer reports is on disk, or the answer says that it is not. A failure is a refusal. */
export async function change(
  app: Brainstorm,
  session: string,
  event: BrainstormEvent,
  lang: Lang = app.row.lang,
  tree?: NodeId,
): Promise<BrainstormAnswer> {
  try {
    const survey = core((c) => c.brainstormSurvey(event))
    const saving: Saving = []
    let [root, answer]: [string, BrainstormAnswer | undefined] = [session, undefined]
    while (!answer) {
      root = (await TreeReader.of(app, session, lang)).root
      const decide = async (): Promise<BrainstormAnswer | undefined> => {
        const reader = await TreeReader.of(app, session, lang, tree)
        // The session started a tree of its own while this change waited.
        if (reader.root !== root) return undefined
        if (survey) await reader.survey(survey)
        const decided = reader.ask((c, situation) => c.brainstormDecide(situation, event))
        if ('done' in decided) await carryOut(app, root, decided.done.steps, lang, saving)
        return decided
      }
      // Every step waits for a rewrite, and a change may be waiting for a step. This one needs no other's result.
      answer = await (typeof event === 'object' && 'written' in event ? decide() : changes.run(root, decide))
    }
    if ('refused' in answer) return answer
    // The rest is outside the root's queue, so that other changes need not wait for it.
    const { job, outcome } = answer.done
    if (job) {
      const result = await runJob(app, root, job, lang, (event) => change(app, root, event))
      const typed = typeof event === 'object' && 'command' in event
      return await change(app, session, { jobEnded: { job, result, typed } }, lang, tree)
    }
    const unsaved = (await Promise.all(saving)).find(Boolean)
    if (unsaved) outcome.message += ` ${core((c) => c.unsavedText(unsaved, lang))}`
    const troubles = survey && !survey.evidence ? await alignCopies(app, root, lang) : []
    outcome.message = [outcome.message, ...troubles].join('\n')
    outcome.troubled = Boolean(unsaved) || troubles.length > 0
    return answer
  } catch (error) {
    return fault(error, lang)
  }
}

// By root. What one round finds is still true when it acts, or the next round puts it right.
const alignments = new Queues()

/** Removes and restores the trials' copies, as the tree wants them. Gives what went wrong. */
export function alignCopies(app: Brainstorm, root: string, lang: Lang): Promise<string[]> {
  return alignments.run(root, async () => {
    const reader = await (await TreeReader.of(app, root, lang)).surveyCopies()
    const troubles = new Set<string | undefined>()
    for (const wanted of reader.ask((c, situation) => c.brainstormCopiesWanted(situation)))
      troubles.add(await removeOrRestore(app, wanted, lang))
    return [...troubles].filter((trouble) => trouble !== undefined)
  })
}

export const afterAppliesOf = (app: Brainstorm, root: string): Promise<void> =>
  afterApplies(app, root, (event) => change(app, root, event))

async function carryOut(
  app: Brainstorm,
  root: string,
  steps: BrainstormStep[],
  lang: Lang,
  saving: Saving,
): Promise<void> {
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
  try {
    for (const step of steps) {
      await take(app, root, step, lang, saving).catch((error) => {
        // What could not be saved is in force all the same, so what follows from it must be done too.
        if (!(error instanceof Unsaved) || step.do === 'open') throw error
        saving.push(Promise.resolve(error.message))
      })
    }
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
  saving: Saving,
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
      saving.push(startTurn(scope, agent, personMessage(step.text)).unsaved)
      return
    case 'inform':
      return agent.inject(notice(agent.session, step.text, step.summary))
    case 'ask': {
      const turn = startTurn(scope, agent, notice(agent.session, step.text, step.summary), step.alone)
      saving.push(turn.unsaved)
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
