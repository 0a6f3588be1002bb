// Takes one call through the gate: judges it, asks the person if it must, and applies the answer.

import type { GateOutcome, GateQuestion, GateReply, GateRequest } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { lineageOf, rootOf } from '../host/lineage.ts'
import { mayChangePlanMode } from '../host/plan-mode.ts'
import { askPerson } from '../host/questions.ts'
import type { Agent } from '../host/session.ts'
import type { PreToolDecision, ToolExecution } from '../host/tools.ts'
import { core } from '../runtime/core.ts'
import { readerLang } from '../runtime/lang.ts'
import { Queue } from '../runtime/queue.ts'
import { knownConfiner } from './confinement.ts'
import { recordGrant } from './grants.ts'
import type { RestrictionSource } from './index.ts'
import { recordProjectGrant } from './project-grants.ts'
import { type Judged, judge, prepareToJudge, restrictionsBy, sources } from './request.ts'

const seen = new WeakSet<ToolExecution>()
/** The request that the person said yes to. None if their answer lifted every restriction. */
const allowed = new WeakMap<ToolExecution, GateRequest | undefined>()
/** A person is asked one question at a time. By the agent that they talk to. */
const questions = new WeakMap<Agent, Queue>()

/** Whether the call ran on the person's answer to a question. */
export const wasAsked = (exec: ToolExecution): boolean => allowed.has(exec)

export async function admit(
  scope: Scope,
  exec: ToolExecution,
  next: () => Promise<PreToolDecision>,
): Promise<PreToolDecision> {
  if (seen.has(exec)) return next()
  seen.add(exec)
  await prepareToJudge(scope, exec)
  const judged = judge(scope, exec)
  if (!judged || judged.verdict.kind === 'allow') return next()
  if (judged.verdict.kind === 'deny') return judged.verdict
  // The person is not asked about a call that a hook of theirs refuses anyway.
  const decision = await next()
  if (decision.kind === 'deny') return decision

  const root = rootOf(scope, judged.agent)
  const queue = questions.get(root) ?? new Queue()
  questions.set(root, queue)
  const reason = await queue.run(() => consult(scope, exec, root))
  return reason === undefined ? decision : { kind: 'deny', reason }
}

/** The refusal, if any, just before the call runs: a listener may have skipped `admit`, or the mode changed. */
export function finalRefusal(scope: Scope, exec: ToolExecution): string | undefined {
  const judged = judge(scope, exec)
  if (!judged || judged.verdict.kind === 'allow') return undefined
  return core((c) => c.gateFinalRefusal(judged.request, allowed.get(exec)))
}

/** Resolves with the refusal, if any. */
async function consult(scope: Scope, exec: ToolExecution, root: Agent): Promise<string | undefined> {
  // The answer to an earlier question in the queue may cover this call too.
  const judged = judge(scope, exec)
  if (judged?.verdict.kind !== 'ask') return finalRefusal(scope, exec)
  const reply = await ask(scope, exec, root, judged)
  if (reply === 'outdated') return consult(scope, exec, root)
  const outcome = core((c) => c.gateOutcome(judged.request, reply))
  await remember(scope, judged.agent, outcome)
  if (outcome.unconfirmed) await fromSources(scope, (source) => source.unconfirmed?.(exec))
  if (outcome.refusal != null) return outcome.refusal
  // A decision such as "Allow changes" has just changed the restrictions, so the yes is kept with the new ones.
  allowed.set(exec, (outcome.decisions.length > 0 ? judge(scope, exec) : judged)?.request)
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
      const now = judge(scope, exec)
      if (!now || !core((c) => c.gateIsSameQuestion(judged.request, now.request))) outdated.abort()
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

/** A source's failure is logged, and does not fail the call. */
function fromSources<T>(
  scope: Scope,
  ask: (source: RestrictionSource) => Promise<T> | undefined,
): Promise<(T | undefined)[]> {
  return Promise.all(
    [...sources].map((source) => ask(source)?.catch((error) => void scope.logger.warn(error))),
  )
}

async function remember(scope: Scope, agent: Agent, { grant, decisions }: GateOutcome): Promise<void> {
  const project = grant?.scope === 'project' ? knownConfiner(agent, 'bash')?.workspace : undefined
  if (grant && project) recordProjectGrant(scope, project, grant.grant)
  else if (grant) await recordGrant(scope, rootOf(scope, agent), grant.grant, readerLang(scope))
  for (const holder of lineageOf(scope, agent)) {
    for (const source of sources) {
      if (restrictionsBy(scope, source, holder).length === 0) continue
      for (const decision of decisions) await source.decided?.(holder, decision)
    }
  }
}
