// Takes one call through the gate: judges it, asks the person if it must, and applies the answer.

import type { GateOutcome, GateQuestion, GateReply } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { lineageOf, rootOf } from '../host/lineage.ts'
import { mayChangePlanMode } from '../host/plan-mode.ts'
import { askPerson } from '../host/questions.ts'
import type { Agent } from '../host/session.ts'
import type { PreToolDecision, ToolExecution } from '../host/tools.ts'
import { core } from '../runtime/core.ts'
import { readerLang } from '../runtime/lang.ts'
import { knownConfiner } from './confinement.ts'
import { recordGrant } from './grants.ts'
import type { RestrictionSource } from './index.ts'
import { recordProjectGrant } from './project-grants.ts'
import { type Judged, judge, prepareToJudge, restrictionsBy, sources } from './request.ts'

const met = new WeakSet<ToolExecution>()
/** The terms under which a call was let through. */
const admitted = new WeakMap<ToolExecution, string>()
/** The last question in line for each person-facing agent. */
const lines = new WeakMap<Agent, Promise<unknown>>()

/** Whether the call ran on the person's answer to a question. */
export const wasAsked = (exec: ToolExecution): boolean => admitted.has(exec)

/** A yes to running confined is no yes to running unconfined. */
function termsOf(judged: Judged | undefined): string {
  const { restrictions = [], level, earlier, call } = judged?.request ?? {}
  return JSON.stringify([restrictions, level, call?.escalates && earlier])
}

export async function admit(
  scope: Scope,
  exec: ToolExecution,
  next: () => Promise<PreToolDecision>,
): Promise<PreToolDecision> {
  if (met.has(exec)) return next()
  met.add(exec)
  await prepareToJudge(scope, exec)
  const judged = judge(scope, exec)
  if (!judged || judged.verdict.kind === 'allow') return next()
  if (judged.verdict.kind === 'deny') return judged.verdict
  // The person is not asked about a call that a hook of theirs refuses anyway.
  const decision = await next()
  if (decision.kind === 'deny') return decision

  const root = rootOf(scope, judged.agent)
  const asked = (lines.get(root) ?? Promise.resolve()).then(() => consult(scope, exec, root))
  lines.set(
    root,
    asked.catch(() => {}),
  )
  const reason = await asked
  return reason === undefined ? decision : { kind: 'deny', reason }
}

/** The refusal, if any, just before the call runs: a listener may have skipped `admit`, or the mode changed. */
export function lastWord(scope: Scope, exec: ToolExecution): string | undefined {
  const judged = judge(scope, exec)
  if (!judged || judged.verdict.kind === 'allow') return undefined
  if (judged.verdict.kind === 'deny') return judged.verdict.reason
  if (admitted.get(exec) === termsOf(judged)) return undefined
  return core((c) => c.gateSettle(judged.request, { kind: 'unattended' })).refusal ?? undefined
}

/** Resolves with the refusal, if any. */
async function consult(scope: Scope, exec: ToolExecution, root: Agent): Promise<string | undefined> {
  // An answer given while this call waited in line may have settled it.
  const judged = judge(scope, exec)
  if (judged?.verdict.kind !== 'ask') return lastWord(scope, exec)
  const reply = await ask(scope, exec, root, judged)
  if (reply === 'outdated') return consult(scope, exec, root)
  const outcome = core((c) => c.gateSettle(judged.request, reply))
  await remember(scope, judged.agent, outcome)
  if (outcome.unconfirmed) await fromSources(scope, (source) => source.unconfirmed?.(exec))
  if (outcome.refusal != null) return outcome.refusal
  // A ruling lifts restrictions, and the answer stands under those that are left.
  admitted.set(exec, termsOf(outcome.rulings.length > 0 ? judge(scope, exec) : judged))
  return undefined
}

/** Withdraws the question if a command or a switch of mode changes the restrictions while it is open. */
async function ask(
  scope: Scope,
  exec: ToolExecution,
  root: Agent,
  judged: Judged,
): Promise<GateReply | 'outdated'> {
  const question = await questionAbout(scope, exec, root, judged)
  if (!question) return { kind: 'dismissed' }
  const outdated = new AbortController()
  const recheck = (): void => {
    try {
      if (termsOf(judge(scope, exec)) !== termsOf(judged)) outdated.abort()
    } catch (error) {
      scope.logger.warn(error)
    }
  }
  const stopWatching = scope.on('session/event', (session, event) => {
    // Later, so that every source has heard of the event too.
    if (session === root.session && mayChangePlanMode(event)) setImmediate(recheck)
  })
  recheck()
  const reply = await askPerson(scope, root, question, AbortSignal.any([exec.signal, outdated.signal]))
  stopWatching()
  return reply.kind === 'dismissed' && outdated.signal.aborted ? 'outdated' : reply
}

async function questionAbout(
  scope: Scope,
  exec: ToolExecution,
  root: Agent,
  { request }: Judged,
): Promise<GateQuestion | undefined> {
  const lang = readerLang(scope)
  const worded = (remark?: string): GateQuestion | undefined =>
    core((c) => c.gateQuestion(request, JSON.stringify(exec.arguments), remark, lang))
  const question = worded()
  if (!question?.ships) return question
  const remarks = await fromSources(scope, (source) => source.remarkOnShipping?.(root, lang))
  return worded(remarks.find(Boolean))
}

/** A source that fails here costs the call nothing. */
function fromSources<T>(
  scope: Scope,
  ask: (source: RestrictionSource) => Promise<T> | undefined,
): Promise<(T | undefined)[]> {
  return Promise.all(
    [...sources].map((source) => ask(source)?.catch((error) => void scope.logger.warn(error))),
  )
}

async function remember(
  scope: Scope,
  agent: Agent,
  { grant, forProject, rulings }: GateOutcome,
): Promise<void> {
  const project = forProject ? knownConfiner(agent, 'bash')?.workspace : undefined
  if (grant && project) recordProjectGrant(scope, project, grant)
  else if (grant) await recordGrant(scope, rootOf(scope, agent), grant, readerLang(scope))
  for (const holder of lineageOf(scope, agent)) {
    for (const source of sources) {
      if (restrictionsBy(scope, source, holder).length === 0) continue
      for (const ruling of rulings) await source.ruled?.(holder, ruling)
    }
  }
}
