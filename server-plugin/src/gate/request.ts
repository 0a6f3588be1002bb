// Gathers what the core needs to judge a call, and has it judged.

import { isDeepStrictEqual } from 'node:util'
import type {
  GateCall,
  GateConfig,
  GateGrant,
  GateNeeds,
  GateRequest,
  GateRestriction,
  GateVerdict,
  Lang,
} from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { isSubagent, lineageOf, rootOf } from '../host/lineage.ts'
import type { Agent } from '../host/session.ts'
import { narrowCall, SHELL_TOOL, type ToolExecution } from '../host/tools.ts'
import { withFolder } from '../host/working-directory.ts'
import { CoreTrap, core } from '../runtime/core.ts'
import { hub } from '../runtime/hub.ts'
import { knownCheckout, learnCheckout } from './checkout.ts'
import { confinedRequest, knownConfiner, learnAbout, learnConfiner } from './confinement.ts'
import { grantsOf } from './grants.ts'
import type { RestrictionSource } from './index.ts'
import { projectGrants } from './project-grants.ts'
import { learnIfStaysInCopy, staysInCopy } from './trial.ts'

export const sources = new Set<RestrictionSource>()

const NO_LISTS: GateConfig = { allowTools: [], allowCommands: [] }
const UNKNOWN_RESTRICTION: GateRestriction = {
  kind: 'readOnly',
  wayOut: 'Tiller could not tell whether this session may change things; the user can look at /tiller.',
}

export function gateConfig(): GateConfig {
  return (hub.rows.get('core')?.settings.resolved.values as GateConfig | undefined) ?? NO_LISTS
}

export function restrictionsBy(
  scope: Scope,
  source: RestrictionSource,
  agent: Agent,
): readonly GateRestriction[] {
  try {
    return source.restrictions(agent)
  } catch (error) {
    scope.logger.warn(error)
    return [UNKNOWN_RESTRICTION]
  }
}

function restrictionsOn(scope: Scope, agent: Agent): GateRestriction[] {
  return lineageOf(scope, agent).flatMap((holder) =>
    [...sources].flatMap((source) => restrictionsBy(scope, source, holder)),
  )
}

/** An unrestricted session never reaches Wasm. */
const needsOf = (restrictions: GateRestriction[]): GateNeeds =>
  restrictions.length > 0
    ? core((c) => c.gateNeeds(restrictions))
    : { confinement: false, checkout: false, copy: false }

export const isReadOnly = (scope: Scope, agent: Agent): boolean =>
  needsOf(restrictionsOn(scope, agent)).confinement

/** Whether another source than `asker` refuses the agent's changes, for a cause other than Plan. */
export const isBanned = (scope: Scope, agent: Agent, asker: RestrictionSource): boolean =>
  [...sources].some(
    (source) =>
      source !== asker && restrictionsBy(scope, source, agent).some(({ kind }) => kind === 'readOnly'),
  )

function sessionGrants(scope: Scope, agent: Agent): GateGrant[] {
  const root = rootOf(scope, agent)
  const holders = [root, ...[...sources].flatMap((source) => source.grantsFrom?.(root) ?? [])]
  return holders.flatMap(({ session }) => grantsOf(session))
}

/** Looks up what `judge` needs and cannot wait for. Says whether the gate has a say in how the call runs. */
export async function prepareToJudge(scope: Scope, exec: ToolExecution): Promise<boolean> {
  if (!exec.agent) return false
  const needs = needsOf(restrictionsOn(scope, exec.agent))
  if (needs.checkout) await learnCheckout(exec, exec.agent)
  if (needs.confinement) await learnAbout(scope, exec, exec.agent)
  if (needs.copy) await learnIfStaysInCopy(scope, exec, exec.agent)
  return needs.confinement || needs.copy
}

export interface Judged {
  agent: Agent
  request: GateRequest
  verdict: GateVerdict
}

/** Each hook asks about the same call. It is judged again only if the request has changed. */
const judgements = new WeakMap<ToolExecution, Judged>()

/** `undefined` for an unrestricted session. */
export function judge(scope: Scope, exec: ToolExecution): Judged | undefined {
  const { agent } = exec
  if (!agent) return undefined
  const restrictions = restrictionsOn(scope, agent)
  if (restrictions.length === 0) return undefined
  const call = {
    ...withFolder(scope, agent, narrowCall(exec)),
    checkout: knownCheckout(exec),
    staysInCopy: staysInCopy(exec),
  }
  const confiner = knownConfiner(agent, exec.name)
  const forProject = confiner?.level === 'filesOnly' ? projectGrants(scope, confiner.workspace) : []
  const request: GateRequest = {
    ...(needsOf(restrictions).confinement ? confinedRequest(agent, call, exec) : { call }),
    restrictions,
    config: gateConfig(),
    grants: [...sessionGrants(scope, agent), ...forProject],
    delegated: isSubagent(agent.session),
  }
  const earlier = judgements.get(exec)
  if (earlier && isDeepStrictEqual(earlier.request, request)) return earlier
  const judged = withoutInputOnTrap(request.call, (call) => {
    const read = { ...request, call }
    return { agent, request: read, verdict: core((c) => c.gateJudge(read)) }
  })
  judgements.set(exec, judged)
  return judged
}

/** The output of `/tiller check`. */
export async function checkCommand(scope: Scope, agent: Agent, command: string, lang: Lang): Promise<string> {
  await learnConfiner(scope, agent)
  const typed = narrowCall({ name: SHELL_TOOL, arguments: { command } })
  const { call, level = 'none' } = confinedRequest(agent, typed)
  return withoutInputOnTrap(call, (call) => core((c) => c.gateCheck(call, gateConfig(), level, lang)))
}

/**
 * If reading the call traps, a fresh instance gets it without its input, which a read-only session
 * refuses and Sol asks about. Should that throw too, the host fails the call.
 */
function withoutInputOnTrap<T>(call: GateCall, use: (call: GateCall) => T): T {
  try {
    return use(call)
  } catch (error) {
    if (!(error instanceof CoreTrap)) throw error
    const { input: _trapped, ...bare } = call
    return use({ ...bare, trapped: true })
  }
}
