// What the person asks of Sol: the `/sol` command, and the calls of the panel and of Settings.

import type {
  SolCapabilities,
  SolPresetReply,
  SolPresetRequest,
  SolRoute,
  SolState,
  SolView,
  SolViewRequest,
} from '../../generated/core.js'
import type { CommandResult, Invocation } from '../host/commands.ts'
import { loadAgent } from '../host/gateway.ts'
import { isSubagent, rootOf } from '../host/lineage.ts'
import { currentModel } from '../host/models.ts'
import { capabilitiesOf, presetOf } from '../host/routes.ts'
import type { Agent } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { hub } from '../runtime/hub.ts'
import { runErrand } from './errands.ts'
import type { SolSessions } from './sessions.ts'

/** Picking a model logs nothing, so between turns only the host's selector knows the route. */
async function currentRoute(sessions: SolSessions, agent: Agent): Promise<SolRoute> {
  const selected = agent.status === 'running' ? undefined : await currentModel(sessions.scope, agent)
  if (!selected) return sessions.routeInForce(agent)
  return { provider: selected.provider, model: selected.model, preset: presetOf(sessions.scope, agent) }
}

async function consult<T>(
  sessions: SolSessions,
  agent: Agent,
  route: SolRoute,
  question: (state: SolState, model: SolCapabilities) => T,
): Promise<T> {
  const model = await capabilitiesOf(sessions.scope, route)
  const keep = sessions.isOpen(agent) || sessions.governs(route)
  try {
    return sessions.open(agent).ask((state) => question(state, model))
  } finally {
    if (!keep) sessions.close(agent)
  }
}

async function command(sessions: SolSessions, invocation: Invocation): Promise<CommandResult> {
  const agent = rootOf(sessions.scope, invocation.agent)
  const { lang } = sessions.row
  const route = await currentRoute(sessions, agent)
  const { text, refused, record, errand } = await consult(sessions, agent, route, (state, model) =>
    state.command({ input: invocation.rawInput, route, model, lang }),
  )
  if (record) await sessions.record(agent, record)
  const done = errand && (await runErrand(sessions.scope, errand, lang))
  return {
    kind: refused || done?.succeeded === false ? 'error' : 'success',
    text: [text, done?.text].filter(Boolean).join('\n'),
  }
}

async function view(sessions: SolSessions, { session, lang }: SolViewRequest): Promise<SolView> {
  const agent = await loadAgent(sessions.scope, session)
  const route = agent && !isSubagent(agent.session) && (await currentRoute(sessions, agent))
  if (!route || !sessions.governs(route)) return core((c) => c.solInactiveView())
  return consult(sessions, agent, route, (state, model) => state.view(route, model, lang))
}

export function servePerson(sessions: SolSessions): void {
  const { row, scope } = sessions
  scope.effect(() => {
    hub.solVerdict = async (session) => (await view(sessions, { session, lang: 'en' })).verdict ?? undefined
    return () => {
      hub.solVerdict = undefined
    }
  })
  row.command(scope, {
    name: 'sol',
    description: {
      en: "Show Sol's status or verdict, or choose its mode",
      zh: '查看 Sol 的状态或判定，或选择它的模式',
    },
    input: { hint: '[status | verify | mode <name> | review | budget | confirm | help]' },
    handler: (invocation) => command(sessions, invocation),
  })
  row.rpc(scope, 'sol/view', (request: SolViewRequest) => view(sessions, request))
  const addPreset = async ({ lang }: SolPresetRequest): Promise<SolPresetReply> => {
    const { succeeded, text } = await runErrand(scope, 'addPreset', lang)
    return { installed: succeeded, message: text }
  }
  row.rpc(scope, 'sol/preset', addPreset, 'loopback')
}
