// Takes a snapshot on either side of each call that may change something, and records what the call did.

import { readdir, realpath } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, isAbsolute, sep } from 'node:path'
import type { CallFacts, Snapshot, WrittenFile } from '../../generated/core.js'
import { wasAsked } from '../gate/admit.ts'
import { confinedCall } from '../gate/run.ts'
import { writtenBy } from '../host/file-tools.ts'
import { outcomeOf, usesPersistentShell } from '../host/outcomes.ts'
import { isOwnCall } from '../host/own-call.ts'
import { noteTerminal } from '../host/persistent-shell.ts'
import type { ToolResult } from '../host/results.ts'
import type { Agent, Session } from '../host/session.ts'
import { narrowCall, type ToolExecution } from '../host/tools.ts'
import { Disk } from './disk.ts'
import type { SolSessions } from './sessions.ts'

interface Call {
  exec: ToolExecution
  agent: Agent
  root: Agent
  before?: Snapshot
  began: number
  /** Another watched call ran at the same time. */
  overlapped: boolean
}

const running = new WeakMap<Session, Set<Call>>()

export function watchCalls(sessions: SolSessions): void {
  const { scope } = sessions
  // A call that has no record counts as work that Sol did not see, so a fault here gives no PASS.
  const warn = (error: unknown): undefined => void scope.logger.warn('Sol could not record a call', error)
  scope.on(
    'tools/execute',
    async (exec, next) => {
      const call = await begin(sessions, exec).catch(warn)
      if (!call) return next()
      let result: ToolResult | undefined
      try {
        result = await next()
        return result
      } finally {
        await end(sessions, call, result).catch(warn)
      }
    },
    // Outside the host's timeout, which is for the tool alone.
    { prepend: true },
  )
}

/** Records a risky call that the person did not confirm. */
export async function recordUnconfirmed(sessions: SolSessions, exec: ToolExecution): Promise<void> {
  const { agent } = exec
  const root = agent && sessions.governing(agent)?.agent
  if (!root) return
  const facts = {
    ...factsOf(sessions, { exec, agent, root, began: Date.now(), overlapped: false }),
    refused: true,
  }
  const disk = new Disk(sessions, root)
  await disk.inOrder(() => disk.record(disk.ask((state) => state.callRecord(facts))))
}

async function begin(sessions: SolSessions, exec: ToolExecution): Promise<Call | undefined> {
  const { agent } = exec
  const fold = agent && sessions.governing(agent)
  if (!fold) return undefined
  const [narrowed, persistent] = [narrowCall(exec), usesPersistentShell(sessions.scope, exec)]
  if (!fold.ask((state) => state.watches(narrowed, persistent))) return undefined
  const root = fold.agent
  const disk = new Disk(sessions, root)
  const others = running.get(root.session) ?? new Set()
  running.set(root.session, others)
  return disk.inOrder(async () => {
    const call: Call = {
      exec,
      agent,
      root,
      before: await disk.recordLook(others.size > 0),
      began: Date.now(),
      overlapped: false,
    }
    // A Code Mode program waits for the calls that it makes.
    for (const other of others) {
      if (other.exec.callId !== exec.rootCallId) other.overlapped = call.overlapped = true
    }
    others.add(call)
    if (persistent) noteTerminal(sessions.scope, agent, exec)
    return call
  })
}

function end(sessions: SolSessions, call: Call, result: ToolResult | undefined): Promise<void> {
  const { exec, agent, root, before } = call
  const disk = new Disk(sessions, root)
  return disk.inOrder(async () => {
    running.get(root.session)?.delete(call)
    const outcome = factsOf(sessions, call, result)
    const from = before?.kind === 'taken' ? before.id : undefined
    // What changed while a confined command ran is somebody else's doing.
    const isInert = outcome.confinement !== 'unconfined' && !call.overlapped && from !== undefined
    const after = isInert ? await disk.recordLook(false) : await disk.workspace.snapshot()
    const changes = isInert ? { files: [], more: false } : await disk.changes(from, after)
    if (isInert) outcome.overlapped = after.kind !== 'taken' || after.id !== from
    const paths = writtenBy(agent, exec, result)
    const held = new Set(changes?.files.flatMap(({ kind, path }) => (kind === 'removed' ? [] : path)))
    const written = paths && (await Promise.all(paths.map((path) => locate(disk, path, held))))
    const elsewhere = outcome.shell ? disk.ask((state) => state.editedPaths({ ...outcome, output: '' })) : []
    const edited = await Promise.all(elsewhere.map((path) => locate(disk, path, held)))
    const facts = { ...outcome, before, after, changes, written, edited }
    await disk.record(disk.ask((state) => state.callRecord(facts)))
    // A file tool cannot make work pass.
    if (!written) await disk.recordIfPassed()
  })
}

/** All that needs no snapshot. */
function factsOf(
  { scope }: SolSessions,
  { exec, agent, root, began, overlapped }: Call,
  result?: ToolResult,
): CallFacts {
  const confined = confinedCall(exec)
  const outcome = outcomeOf(scope, agent, exec, result)
  const isOwn = isOwnCall(exec)
  return {
    ...outcome,
    confinement: !confined ? 'unconfined' : confined.stopped ? 'stopped' : 'confined',
    id: agent === root && !isOwn ? exec.callId : undefined,
    own: isOwn,
    asked: wasAsked(exec),
    agent: agent.id,
    tool: exec.name,
    began,
    overlapped,
    before: undefined,
    after: undefined,
    changes: undefined,
    written: undefined,
  }
}

async function locate(disk: Disk, written: string, held: ReadonlySet<string>): Promise<WrittenFile> {
  const { path, covered, uncoveredRoot } = await disk.workspace.locate(written, held)
  const temporaryBeside = isAbsolute(path) ? await namesBesideIfTemporary(path) : undefined
  return { path, covered, ignoredFolder: uncoveredRoot, temporaryBeside }
}

async function namesBesideIfTemporary(path: string): Promise<string[] | undefined> {
  const roots = await Promise.all([tmpdir(), '/tmp'].map((root) => realpath(root).catch(() => root)))
  const root = roots.find((root) => path.startsWith(root + sep))
  if (!root) return undefined
  let names: string[] = []
  for (let folder = dirname(path); folder !== root; folder = dirname(folder)) {
    names = names.concat(await readdir(folder).catch(() => []))
  }
  return names.filter((name) => name !== basename(path))
}
