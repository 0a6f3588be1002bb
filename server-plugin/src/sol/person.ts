// What the person asks of Sol: the `/sol` command, and the calls of the panel and of Settings.

import type {
  FileDiff,
  SolAnswer,
  SolDiffRequest,
  SolPresetReply,
  SolPresetRequest,
  SolRoute,
  SolView,
  SolViewRequest,
} from '../../generated/core.js'
import type { CommandResult, Invocation } from '../host/commands.ts'
import { loadAgent } from '../host/gateway.ts'
import { isSubagent, rootOf } from '../host/lineage.ts'
import { currentModel } from '../host/models.ts'
import { capabilitiesOf } from '../host/routes.ts'
import type { Agent } from '../host/session.ts'
import { core } from '../runtime/core.ts'
import { stopActivities } from './activity.ts'
import { runCopyCheck } from './copy-checks.ts'
import { Disk } from './disk.ts'
import { runHostAction } from './host-actions.ts'
import { afterRestores, restore } from './restore.ts'
import { setAutoResume, wake } from './resume.ts'
import type { SolSessions } from './sessions.ts'

/** Picking a model logs nothing, so between turns only the host's selector knows the route. */
export async function currentRoute(sessions: SolSessions, agent: Agent): Promise<SolRoute> {
  const selected = agent.status === 'running' ? undefined : await currentModel(sessions.scope, agent)
  return selected ? sessions.routeOf(agent, selected.provider, selected.model) : sessions.routeInForce(agent)
}

/** The person is about to read that raising the limit resumes the work, perhaps after a restart. */
function resumeIfRaised(disk: Disk, agent: Agent): void {
  if (disk.ask((state) => state.awaitsLimit())) setAutoResume(agent, true)
}

async function answer(sessions: SolSessions, agent: Agent, input: string): Promise<SolAnswer> {
  const { lang } = sessions.row
  const route = await currentRoute(sessions, agent)
  const model = await capabilitiesOf(sessions.scope, route)
  const disk = new Disk(sessions, agent)
  const run = (input: string): Promise<SolAnswer> =>
    disk.consult((state) => state.command({ input, route, model, lang }))
  await afterRestores(sessions, agent)
  const governed = sessions.governs(route)
  const keep = governed || sessions.isOpen(agent)
  return disk.inOrder(async () => {
    try {
      if (governed && disk.ask((state) => state.hasTask())) await disk.look()
      const first = await run(input)
      if (governed && first.wake) wake(agent, first.wake)
      if (governed) resumeIfRaised(disk, agent)
      const answer = first.restore ? await restore(sessions, agent, first.restore) : first
      await disk.record(answer.record)
      if (!answer.showsVerdict) return answer
      await disk.recordLook(agent.status === 'running')
      await disk.recordIfPassed()
      return { ...answer, text: `${answer.text}\n${(await run('verify')).text}` }
    } finally {
      if (!keep) sessions.close(agent)
    }
  })
}

async function command(
  sessions: SolSessions,
  { agent, rawInput, signal }: Invocation,
): Promise<CommandResult> {
  const root = rootOf(sessions.scope, agent)
  sessions.unsaved.delete(root)
  const { text, refused, action, copyChecks, stops } = await answer(sessions, root, rawInput)
  if (stops) stopActivities(root)
  const findings: (string | undefined)[] = []
  for (const copyCheck of copyChecks) findings.push(await runCopyCheck(sessions, root, copyCheck, signal))
  const done = action && (await runHostAction(sessions.scope, action, sessions.row.lang))
  const unsaved = sessions.unsaved.get(root)
  const warning = unsaved && core((c) => c.unsavedText(unsaved, sessions.row.lang))
  return {
    kind: refused || done?.succeeded === false ? 'error' : 'success',
    text: [text, ...findings, done?.text, warning].filter(Boolean).join('\n'),
  }
}

async function view(sessions: SolSessions, { session, lang }: SolViewRequest): Promise<SolView> {
  const agent = await loadAgent(sessions.scope, session)
  const route = agent && !isSubagent(agent.session) && (await currentRoute(sessions, agent))
  if (!route || !sessions.governs(route)) {
    return core((c) => c.solInactiveView(Boolean(route) && sessions.row.config.enabled))
  }
  const model = await capabilitiesOf(sessions.scope, route)
  const disk = new Disk(sessions, agent)
  await afterRestores(sessions, agent)
  resumeIfRaised(disk, agent)
  const draw = (): Promise<SolView> => disk.consult((state) => state.view(route, model, lang))
  // In a turn, each call that may change something brings its own snapshot.
  if (agent.status === 'running' || !disk.ask((state) => state.hasTask())) return draw()
  return disk.inOrder(() => disk.look().then(draw))
}

async function diff(sessions: SolSessions, { session, path }: SolDiffRequest): Promise<FileDiff | undefined> {
  const agent = await loadAgent(sessions.scope, session)
  if (!agent || !sessions.isOpen(agent) || typeof path !== 'string') return undefined
  const disk = new Disk(sessions, agent)
  const [from, to] = disk.ask((state) => state.listedSpan())
  return from && to ? disk.workspace.diff(from, to, path) : undefined
}

export function servePerson(sessions: SolSessions): void {
  const { row, scope } = sessions
  row.command(scope, {
    name: 'sol',
    description: core((c) => c.solCommandDescription()),
    input: {
      hint: '[status | verify | accept | prove | restore | continue | on | off | mode <name> | budget | help]',
    },
    handler: (invocation) => command(sessions, invocation),
  })
  row.rpc(scope, 'sol/view', (request: SolViewRequest) => view(sessions, request))
  row.rpc(scope, 'sol/diff', (request: SolDiffRequest) => diff(sessions, request))
  const addPreset = async ({ lang }: SolPresetRequest): Promise<SolPresetReply> => {
    const { succeeded, text } = await runHostAction(scope, 'addPreset', lang)
    return { installed: succeeded, message: text }
  }
  row.rpc(scope, 'sol/preset', addPreset, 'loopback')
}
