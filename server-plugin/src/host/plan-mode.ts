// The host's plan mode.

import type { ModeSwitch, PlanMode } from '../../generated/core.js'
import { type CommandDone, type CommandRun, runCommand } from './commands.ts'
import type { Context } from './context.ts'
import { isSubagent } from './lineage.ts'
import { projected } from './projections.ts'
import type { ToolResult } from './results.ts'
import { type Agent, eventsOf, type Session, type SessionEvent } from './session.ts'
import type { ToolExecution } from './tools.ts'

interface PlanModeService {
  /** `pending` is the mode that the next step will start in. */
  get(agent: Agent): { active: boolean; pending?: boolean }
  set(agent: Agent, active: boolean): 'committed' | 'queued' | 'cancelled' | 'noop'
}

declare module './context.ts' {
  interface Services {
    planMode: PlanModeService
  }
}

export const EXIT_PLAN_TOOL = 'exit_plan_mode'

/** The plan of a call that failed only because there is nobody to review it. */
export function unreviewedPlan(exec: ToolExecution, result: ToolResult): string | undefined {
  const isUnreviewed = exec.name === EXIT_PLAN_TOOL && result.error?.info?.code === 'NO_PROVIDER'
  return isUnreviewed ? (exec.arguments as { plan: string }).plan : undefined
}

/** Whether the person answered a review with anything but approval. Only the host's words tell that from a failure. */
export function keepsPlanning(exec: ToolExecution, { value, error }: ToolResult): boolean {
  if (exec.name !== EXIT_PLAN_TOOL) return false
  const isRefused = /The user (chose to keep planning|dismissed the plan review)/.test(error?.message ?? '')
  return isRefused || (value as { approved?: boolean } | undefined)?.approved === false
}

const modeOf = (active: boolean): PlanMode => (active ? 'plan' : 'build')

// The web profile keeps the service inside each preset; headless has it at the root.
function serviceOf(ctx: Context, agent: Agent): PlanModeService | undefined {
  const inPreset = ctx.get('agentPresets')?.serviceFor?.(agent, 'planMode') as PlanModeService | undefined
  return inPreset ?? ctx.get('planMode')
}

/** The seam that the host lacks, if no session's plan mode can be reached. */
export function lackedForPlanMode(ctx: Context): string | undefined {
  const presets = ctx.get('agentPresets')
  if (presets?.serviceFor || ctx.get('planMode')) return undefined
  return presets ? 'agentPresets.serviceFor' : 'planMode'
}

export function hasPlanMode(ctx: Context, agent: Agent): boolean {
  return serviceOf(ctx, agent) !== undefined
}

/** The mode of the agent's next request. `undefined` where its preset has no plan mode. */
export function planModeOf(ctx: Context, agent: Agent): PlanMode | undefined {
  const state = serviceOf(ctx, agent)?.get(agent)
  return state && modeOf(state.pending ?? state.active)
}

/** Does nothing where the agent's preset has no plan mode. */
export function setPlanMode(ctx: Context, agent: Agent, mode: PlanMode): void {
  const service = serviceOf(ctx, agent)
  const state = service?.get(agent)
  const active = mode === 'plan'
  // The host ignores a mode that is already pending, so that is cancelled first.
  if (state?.pending === active && state.active !== active) service?.set(agent, state.active)
  service?.set(agent, active)
}

/** In mid-turn only the command moves the label too. */
export async function commandPlan(ctx: Context, agent: Agent): Promise<void> {
  const commands = ctx.get('commands')
  if (commands) await runCommand(commands, agent, '/plan')
}

/**
 * The mode that the composer shows, read from the same projection. It differs from `planModeOf`
 * between a plan's approval and the next step, and for a pending switch that a restart dropped.
 */
export function shownPlanMode(ctx: Context, agent: Agent): PlanMode | undefined {
  const shown = projected<{ active: boolean; pending: boolean }>(ctx, agent.session, 'plan')
  if (!shown) return planModeOf(ctx, agent)
  return hasPlanMode(ctx, agent) ? modeOf(shown.active !== shown.pending) : undefined
}

/** Whether `shownPlanMode` may answer differently after this event. */
export function mayChangePlanMode({ type }: SessionEvent): boolean {
  return (
    type === 'plan/mode' ||
    type === 'command/run' ||
    type === 'command/done' ||
    type === 'agent-preset/selected'
  )
}

/** The session's events, each with the mode in force once it was logged. */
export function* eventsByMode(session: Session): Generator<[SessionEvent, PlanMode]> {
  let mode: PlanMode = 'build'
  for (const event of eventsOf(session)) {
    if (event.type === 'plan/mode') mode = modeOf((event.data as { active: boolean }).active)
    yield [event, mode]
  }
}

/** The switches of a brand-new session. Nothing for one that has had a turn, a fork or a subagent. */
export function blankSwitches(session: Session): ModeSwitch[] | undefined {
  const { parentSession, seedLength, isSeeded } = session.header
  if (isSubagent(session) || parentSession || seedLength || isSeeded) return undefined
  const switches: ModeSwitch[] = []
  let running: string | undefined
  for (const [{ type, data }, mode] of eventsByMode(session)) {
    if (type === 'turn/start') return undefined
    if (type === 'plan/mode') switches.push({ mode, commanded: running !== undefined })
    else if (type === 'command/run' && (data as CommandRun).name === 'plan')
      running = (data as CommandRun).commandId
    else if (type === 'command/done' && (data as CommandDone).commandId === running) running = undefined
  }
  return switches
}
