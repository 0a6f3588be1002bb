// Slash commands, and the command records in which Tiller stores decisions.

import { messageOf } from '../runtime/hub.ts'
import type { Context, Services } from './context.ts'
import { requireMethods } from './seams.ts'
import { type Agent, eventsOf, type Session } from './session.ts'

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

export interface Invocation {
  agent: Agent
  rawInput: string
  commandId: string
  signal: AbortSignal
}

export interface Command {
  name: string
  description: string
  input?: { hint: string }
  recordInput?: boolean
  handler(invocation: Invocation): CommandResult | Promise<CommandResult>
}

export interface Commands {
  register(command: Command): () => unknown
  /** Before rc.8 it takes no attachments, and the signal in their place. */
  execute(
    agent: Agent,
    line: string,
    ...rest: [attachments: [], signal: AbortSignal] | [signal: AbortSignal]
  ): Promise<{ commandId: string; result: CommandResult } | undefined>
}

/** The data of a `command/run` event. It counts only once its `command/done` reports success. */
export interface CommandRun {
  commandId: string
  name: string
  args?: string
}

export interface CommandDone extends CommandResult {
  commandId: string
}

declare module './context.ts' {
  interface Services {
    commands: Commands
  }
}

export interface StoredRecord {
  /** The command's name. */
  name: string
  /** What a projection reads back from `command/run`, after one leading space. */
  args: string
  /** One short line for the transcript. */
  line?: string | undefined
}

/** Throws `MissingSeam` if `writeRecord` could not work. */
export function requireRecords({ commands, sessions }: Pick<Services, 'commands' | 'sessions'>): void {
  requireMethods('commands', commands, ['register', 'execute'])
  requireMethods('sessions', sessions, ['flush'])
}

/** A record is in the session, and so in force, but the host could not write its log. */
export class Unsaved extends Error {}

/** As if the person had typed it. */
export function runCommand(commands: Commands, agent: Agent, line: string): ReturnType<Commands['execute']> {
  const { signal } = new AbortController()
  const rest: [[], AbortSignal] | [AbortSignal] = commands.execute.length === 3 ? [signal] : [[], signal]
  return commands.execute(agent, line, ...rest)
}

/**
 * Appends a record to the agent's log as a stock command run, and resolves once it is on disk.
 * The command exists only for this tick, so nobody can list it or type it.
 * During a turn, write it before the last reply: DSH turns off its Branch button if the turn ends on anything else.
 */
export async function writeRecord(
  scope: Pick<Services, 'commands' | 'sessions'>,
  agent: Agent,
  { name, args, line }: StoredRecord,
): Promise<void> {
  const result: CommandResult = line ? { kind: 'success', text: line } : { kind: 'success' }
  const unregister = scope.commands.register({ name, description: 'Tiller record', handler: () => result })
  const written = runCommand(scope.commands, agent, `/${name} ${args}`)
  unregister()
  if ((await written)?.result.kind !== 'success') throw new Error(`DSH did not accept the ${name} record`)
  await flush(scope, agent.session)
}

export async function flush({ sessions }: Pick<Services, 'sessions'>, session: Session): Promise<void> {
  await sessions.flush(session).catch((cause) => {
    throw new Unsaved(messageOf(cause), { cause })
  })
}

/** Puts a line in the transcript, which the model does not see. */
export async function tellPerson(ctx: Context, agent: Agent, line: string): Promise<void> {
  const [commands, sessions] = [ctx.get('commands'), ctx.get('sessions')]
  if (commands && sessions)
    await writeRecord({ commands, sessions }, agent, { name: 'tiller-notice', args: '{"v":1}', line })
}

/** The arguments of each completed `name` record. It reads the whole log, so keep the answer. */
export function storedRecords(session: Session, name: string): string[] {
  const begun = new Map<string, string>()
  const records: string[] = []
  for (const { type, data } of eventsOf(session)) {
    if (type === 'command/run') {
      const run = data as CommandRun
      if (run.name === name) begun.set(run.commandId, run.args ?? '')
    } else if (type === 'command/done') {
      const { commandId, kind } = data as CommandDone
      const args = begun.get(commandId)
      if (kind === 'success' && args !== undefined) records.push(args)
    }
  }
  return records
}
