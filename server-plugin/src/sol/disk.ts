// Shows a session's state the disk: takes snapshots, and answers what the verdict asks about them.

import { lstat } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { DiskAnswer, DiskQuestion, Snapshot, SolState } from '../../generated/core.js'
import type { Agent, Session } from '../host/session.ts'
import { Queue } from '../runtime/queue.ts'
import { type Workspace, workspaceAt } from '../workspace/index.ts'
import type { SolSessions } from './sessions.ts'

/** Each answer can raise further questions. A verdict needs about six rounds. */
const MAX_ROUNDS = 24
/** Each question starts a process. */
const AT_ONCE = 8

const queues = new WeakMap<Session, Queue>()

/** The disk under one root session. */
export class Disk {
  readonly folder: string
  readonly workspace: Workspace

  constructor(
    private readonly sessions: SolSessions,
    private readonly root: Agent,
  ) {
    this.folder = root.session.header.cwd ?? ''
    this.workspace = workspaceAt(sessions.scope, this.folder)
  }

  /** Runs the session's jobs one at a time, so that snapshots are folded in the order they were taken. */
  inOrder<T>(job: () => Promise<T>): Promise<T> {
    const queue = queues.get(this.root.session) ?? new Queue()
    queues.set(this.root.session, queue)
    return queue.run(job)
  }

  /** For what needs no verdict. */
  ask<T>(question: (state: SolState) => T): T {
    return this.sessions.open(this.root).ask(question)
  }

  /** Asks until the answer rests on nothing that is still to be looked up. */
  async consult<T>(question: (state: SolState) => T): Promise<T> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const [result, open] = this.ask((state) => [question(state), state.takeQuestions()] as const)
      if (open.length === 0) return result
      const pending = open.values()
      const work = async (): Promise<void> => {
        for (const asked of pending) {
          const answer = await this.answer(asked)
          this.ask((state) => state.learn(asked, answer))
        }
      }
      await Promise.all(Array.from({ length: AT_ONCE }, work))
    }
    throw new Error('Sol could not finish reading the disk')
  }

  /** Shows the state the files as they are now. Nothing is recorded. */
  async look(): Promise<Snapshot> {
    const snapshot = await this.workspace.snapshot()
    this.ask((state) => state.look(snapshot))
    return snapshot
  }

  /** As `look`, and records what has changed since the last record. `busy`: a call is under way. */
  async recordLook(busy: boolean): Promise<Snapshot> {
    const snapshot = await this.look()
    await this.record(this.ask((state) => state.firstLookRecord()))
    const recorded = this.ask((state) => state.recordedSnapshot())
    const changes = await this.changes(recorded, snapshot)
    await this.record(this.ask((state) => state.lookRecord(snapshot, changes, busy)))
    return snapshot
  }

  async recordIfPassed(): Promise<void> {
    await this.record(await this.consult((state) => state.passedRecord()))
  }

  async record(json: string | null | undefined): Promise<void> {
    if (json) await this.sessions.record(this.root, json)
  }

  /** For a record, which holds no counts of lines. */
  async changes(from: string | undefined, to: Snapshot): ReturnType<Workspace['changes']> {
    if (from === undefined || to.kind !== 'taken') return undefined
    return from === to.id
      ? { files: [], more: false }
      : this.workspace.changes(from, to.id, { withLines: false })
  }

  private async answer(question: DiskQuestion): Promise<DiskAnswer> {
    const { workspace } = this
    switch (question.kind) {
      case 'changes': {
        const changes = await workspace.changes(question.from, question.to, question)
        return changes ? { changes } : 'unknown'
      }
      case 'read': {
        const text = await workspace.read(question.snapshot, question.path)
        return text === undefined ? 'unknown' : { text }
      }
      case 'search': {
        const { snapshot, globs, text, limit } = question
        const paths = await workspace.search(snapshot, { globs, limit, ...(text.length > 0 && { text }) })
        return paths ? { paths } : 'unknown'
      }
      case 'changedAt':
        return lstat(resolve(this.folder, question.path)).then(
          ({ ctimeMs }) => ({ time: ctimeMs }),
          ({ code }) => (code === 'ENOENT' ? 'absent' : 'unknown'),
        )
    }
  }
}
