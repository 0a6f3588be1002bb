// The split tool for every agent, the read tool for members, and the report tool for branches.

import type { BrainstormEvent, BrainstormTool, MemberRole } from '../../generated/core.js'
import { registerFor } from '../host/branches.ts'
import { contextOf } from '../host/context-window.ts'
import { followLogs } from '../host/log-events.ts'
import type { Agent } from '../host/session.ts'
import type { ToolDefinition, ToolExecution } from '../host/tools.ts'
import { core } from '../runtime/core.ts'
import type { Brainstorm } from './app.ts'
import { change } from './changes.ts'
import { TreeReader } from './reader.ts'

/** Half a surrogate pair would be written as an escape that Rust's JSON reader refuses. */
function jsonOf(args: unknown): string {
  return JSON.stringify(args ?? null, (_key, value) =>
    typeof value === 'string' ? value.toWellFormed() : value,
  )
}

function define(
  { name, description, parameters }: BrainstormTool,
  run: (args: string, agent: Agent, exec: ToolExecution) => Promise<string>,
): ToolDefinition<string> {
  return {
    name,
    description,
    parameters: JSON.parse(parameters),
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    async execute(args, exec) {
      if (!exec.agent) throw new Error(`${name} needs a session`)
      return run(jsonOf(args), exec.agent, exec)
    },
  }
}

function done<T>(answer: { done: T } | { refused: string }): T {
  if ('refused' in answer) throw new Error(answer.refused)
  return answer.done
}

export function offerTools(app: Brainstorm): void {
  const { scope, logs } = app
  const changing = (
    tool: BrainstormTool,
    eventOf: (args: string, agent: Agent) => BrainstormEvent,
  ): ToolDefinition<string> =>
    define(tool, async (args, agent, exec) => {
      const { endsTurn, outcome } = done(await change(app, agent.id, eventOf(args, agent)))
      if (endsTurn) exec.concludeTurn()
      return outcome.message
    })
  const split = changing(
    core((c) => c.brainstormSplitTool()),
    (args, { session }) => ({
      split: { arguments: args, said: logs.of(session).said },
    }),
  )
  const report = changing(
    core((c) => c.brainstormReportTool()),
    (args) => ({ report: { arguments: args } }),
  )
  const read = define(
    core((c) => c.brainstormReadTool()),
    async (args, agent) => {
      const [tree, reader] = await Promise.all([TreeReader.of(app, agent.id, 'en'), contextOf(scope, agent)])
      return done(tree.ask((c, situation) => c.brainstormRead(situation, args, reader)))
    },
  )
  const byRole: Record<MemberRole, ToolDefinition<string>[]> = {
    root: [read],
    plan: [read],
    trial: [read],
    branch: [read, report],
  }
  scope.tools.register(split)

  // An agent's own tools outlive this row, so they are taken back by hand.
  const offered = new Map<Agent, { role: MemberRole; undo: (() => unknown)[] }>()
  const takeBack = (agent: Agent): void => {
    for (const undo of offered.get(agent)?.undo ?? []) undo()
    offered.delete(agent)
  }
  const review = (agent: Agent | undefined): void => {
    if (!agent) return
    try {
      const role = logs.ownMembership(agent.session)?.role
      if (role === offered.get(agent)?.role) return
      takeBack(agent)
      if (role) offered.set(agent, { role, undo: byRole[role].map((tool) => registerFor(agent, tool)) })
    } catch (error) {
      // A throw from `agent/created` would keep the session from opening.
      scope.logger.warn(error)
    }
  }
  for (const agent of scope.agents.list()) review(agent)
  scope.on('agent/created', ({ agent }) => review(agent))
  scope.on('agent/disposed', ({ agent }) => void offered.delete(agent))
  followLogs(scope, (session, { type }) => {
    // A tree can begin in the middle of a turn.
    if (type === 'turn/start' || type === 'command/done') review(scope.agents.get(session.id))
  })
  scope.effect(() => () => [...offered.keys()].forEach(takeBack))
}
