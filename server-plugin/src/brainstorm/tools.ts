// The split tool for every agent, and the report tool for branches.

import type { BrainstormEvent, BrainstormTool } from '../../generated/core.js'
import { registerFor } from '../host/branches.ts'
import { followLogs } from '../host/log-events.ts'
import type { Agent } from '../host/session.ts'
import type { ToolDefinition } from '../host/tools.ts'
import { core } from '../runtime/core.ts'
import { change } from './changes.ts'
import type { Brainstorm } from './place.ts'

/** Half a surrogate pair would be written as an escape that Rust's JSON reader refuses. */
function jsonOf(args: unknown): string {
  return JSON.stringify(args ?? null, (_key, value) =>
    typeof value === 'string' ? value.toWellFormed() : value,
  )
}

function define(
  app: Brainstorm,
  { name, description, parameters }: BrainstormTool,
  eventOf: (args: string, agent: Agent) => BrainstormEvent,
): ToolDefinition<string> {
  return {
    name,
    description,
    parameters: JSON.parse(parameters),
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    async execute(args, exec) {
      if (!exec.agent) throw new Error(`${name} needs a session`)
      const answer = await change(app, exec.agent.id, eventOf(jsonOf(args), exec.agent))
      if ('refused' in answer) throw new Error(answer.refused)
      if (answer.done.endsTurn) exec.concludeTurn()
      return answer.done.outcome.message
    },
  }
}

export function offerTools(app: Brainstorm): void {
  const { scope, logs } = app
  const [splitTool, reportTool] = core((c) => [c.brainstormSplitTool(), c.brainstormReportTool()] as const)
  const report = define(app, reportTool, (args) => ({ report: { arguments: args } }))
  scope.tools.register(
    define(app, splitTool, (args, { session }) => ({
      split: { arguments: args, said: logs.of(session).said },
    })),
  )

  // An agent's own tools outlive this row, so they are taken back by hand.
  const offered = new Map<Agent, () => unknown>()
  const takeBack = (agent: Agent): void => {
    offered.get(agent)?.()
    offered.delete(agent)
  }
  const review = (agent: Agent | undefined): void => {
    if (!agent) return
    try {
      if (logs.ownMembership(agent.session)?.role !== 'branch') takeBack(agent)
      else if (!offered.has(agent)) offered.set(agent, registerFor(agent, report))
    } catch (error) {
      // A throw from `agent/created` would keep the session from opening.
      scope.logger.warn(error)
    }
  }
  for (const agent of scope.agents.list()) review(agent)
  scope.on('agent/created', ({ agent }) => review(agent))
  scope.on('agent/disposed', ({ agent }) => void offered.delete(agent))
  followLogs(scope, (session, { type }) => {
    if (type === 'turn/start') review(scope.agents.get(session.id))
  })
  scope.effect(() => () => [...offered.keys()].forEach(takeBack))
}
