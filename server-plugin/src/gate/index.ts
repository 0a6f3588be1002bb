// The one gate in front of every tool call. Each feature that restricts sessions registers a source.

import type { GateRestriction, Lang, PersonDecision } from '../../generated/core.js'
import { withNote } from '../host/confined-results.ts'
import type { Scope } from '../host/context.ts'
import { parentOf } from '../host/lineage.ts'
import { requireMethods } from '../host/seams.ts'
import type { Agent } from '../host/session.ts'
import type { ToolExecution } from '../host/tools.ts'
import { core } from '../runtime/core.ts'
import { readerLang } from '../runtime/lang.ts'
import { admit, finalRefusal } from './admit.ts'
import { sources } from './request.ts'
import { confinedCall, runAdmitted } from './run.ts'

export interface RestrictionSource {
  /**
   * What the feature holds this agent to now. Asked on every tool call, about the caller and about each
   * agent that it works for, so it must be cheap. If it throws, the session counts as read-only.
   */
  restrictions(agent: Agent): readonly GateRestriction[]
  /** The sessions whose grants hold for this agent too. */
  grantsFrom?(agent: Agent): readonly Agent[]
  /** The person's decision about a restriction that `agent` is held to. The call waits for this. */
  decided?(agent: Agent, decision: PersonDecision): void | Promise<void>
  /** A risky call was refused for want of the person's confirmation. */
  unconfirmed?(exec: ToolExecution): Promise<void>
  /** A line of plain text for the question before a push, a release or a deployment. */
  remarkOnShipping?(root: Agent, lang: Lang): Promise<string | undefined>
}

/**
 * Enforces `source` for as long as `scope` lives. Every source brings its own hooks, so none depends on
 * another row; the first hook to meet a call decides for all of them.
 */
export function restrict(scope: Scope<'tools'>, source: RestrictionSource): void {
  requireMethods('tools', scope.tools, ['guard'])
  scope.on('tools/pre-execute', (exec, next) => admit(scope, exec, next))
  scope.tools.guard((exec) => finalRefusal(scope, exec))
  scope.on('tools/execute', (exec, next) => runAdmitted(scope, exec, next))
  scope.on('tools/post-execute', async (exec, result, next) => {
    const call = confinedCall(exec)
    const note = call?.note
    if (!call || !note) return next()
    // Or the other source's hook would add it again.
    call.note = undefined
    const heading = (): string => core((c) => c.gateRanConfined(readerLang(scope)))
    return withNote(exec, result, await next(), note, heading)
  })
  // Learns a child's parent while the parent is certain to be loaded.
  scope.on('agent/created', ({ agent }) => void parentOf(scope, agent))
  scope.effect(() => {
    sources.add(source)
    return () => sources.delete(source)
  })
}
