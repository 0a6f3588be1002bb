// Where a session stands: its root's records, and the situation that the core is asked about.

import { randomUUID } from 'node:crypto'
import type {
  BrainstormConfig,
  BrainstormSituation,
  Lang,
  MemberFacts,
  Membership,
  NodeId,
} from '../../generated/core.js'
import { archivedSessions } from '../host/branches.ts'
import type { Scope } from '../host/context.ts'
import type { Digest } from '../host/digest.ts'
import { hasBackgroundWork } from '../host/halt.ts'
import { isSubagent } from '../host/lineage.ts'
import type { Agent, Session } from '../host/session.ts'
import { type Core, core } from '../runtime/core.ts'
import { hub, messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'
import type { Assignments } from './assignments.ts'
import type { Logs } from './logs.ts'

export interface Brainstorm {
  row: Row<BrainstormConfig>
  scope: Scope<'agents' | 'commands' | 'sessions' | 'tools'>
  logs: Logs
  assignments: Assignments
  /** The sessions that were stopped, until the person has them go on. */
  halted: WeakSet<Agent>
  /** Whether the gate can hold a branch to reading. */
  isGated: boolean
}

export interface SurveyScope {
  /** A command can read any of the session's trees. */
  everyTree?: boolean
  /** Replies are long, so they are looked up only where they may be shown. */
  replies?: boolean
  /** These nodes alone. */
  nodes?: readonly NodeId[]
}

export class TreeReader {
  /** The session whose log holds the tree, or would. */
  readonly root: string
  private records: readonly string[] = []
  private facts: MemberFacts[] = []
  /** For a step that is about to bring a message from the person. */
  personIsWriting = false

  private constructor(
    private readonly app: Brainstorm,
    private readonly session: string,
    private readonly membership: Membership | undefined,
    private readonly lang: Lang,
    private readonly tree?: NodeId,
  ) {
    this.root = membership?.session === session ? membership.root : session
  }

  static async of(app: Brainstorm, session: string, lang: Lang, tree?: NodeId): Promise<TreeReader> {
    const own = await app.logs.read(session)
    const reader = new TreeReader(app, session, own && app.logs.membership(own), lang, tree)
    const root = reader.root === session ? own : await app.logs.read(reader.root)
    reader.records = root?.records ?? []
    return reader
  }

  /** Without waiting. If the root is not loaded, its records are those that `earlier` read. */
  static ofLoaded(app: Brainstorm, session: Session, earlier: TreeReader | undefined): TreeReader {
    const reader = new TreeReader(app, session.id, app.logs.ownMembership(session), app.row.lang)
    const root = app.scope.sessions.get(reader.root)
    reader.records = root ? app.logs.of(root).records : (earlier?.records ?? [])
    return reader
  }

  /** Calls the core about this tree. Whatever it lacks of the records, after a trap too, is folded first. */
  ask<T>(question: (core: Core, situation: BrainstormSituation) => T): T {
    const { app, root, records, session, membership, lang } = this
    const running = (id: string): boolean => app.scope.agents.get(id)?.status === 'running'
    const loaded = app.scope.sessions.get(session)
    const situation: BrainstormSituation = {
      session,
      delegated: loaded !== undefined && isSubagent(loaded),
      membership,
      tree: this.tree,
      personWrote: this.personIsWriting ? 'thisTurn' : loaded ? app.logs.of(loaded).personWrote : 'never',
      lang,
      config: app.row.config,
      sessions: this.facts.map((facts) => ({ ...facts, running: running(facts.id) })),
      underway: app.assignments.underway(root),
      queued: app.assignments.queued(root),
      spareSession: `session-${randomUUID()}`,
    }
    return core((c) => {
      for (const record of records.slice(c.brainstormSelect(root, records.length))) c.brainstormFold(record)
      return question(c, situation)
    })
  }

  /** Looks up the tree's sessions. Until then each counts as present and idle. */
  async survey({ everyTree = false, replies = false, nodes }: SurveyScope = {}): Promise<this> {
    const archived = archivedSessions(this.app.scope)
    const all = this.ask((c, situation) => c.brainstormSessions(situation, everyTree))
    const members = nodes
      ? all.filter(({ node, role }) => nodes.includes(node) && role !== 'plan')
      : [{ session: this.session, role: 'root' }, ...all]
    const facts: MemberFacts[] = []
    // One at a time: reading an unloaded session holds its whole log in memory.
    for (const [id, role] of new Map(members.map(({ session, role }) => [session, role]))) {
      const found = await this.factsOf(id, replies)
      if (found.presence === 'present' && archived.has(id)) found.presence = 'archived'
      if (found.presence !== 'missing' && role === 'plan') {
        // Sol reports its own failures, and the tree is still worth showing without a verdict.
        found.verdict = await hub.solVerdict?.(id).catch(() => undefined)
      }
      facts.push(found)
    }
    this.facts = facts
    return this
  }

  private async factsOf(id: string, withReply: boolean): Promise<MemberFacts> {
    let digest: Digest | undefined
    let unreadable: string | undefined
    try {
      digest = await this.app.logs.read(id)
    } catch (error) {
      unreadable = messageOf(error)
    }
    const agent = this.app.scope.agents.get(id)
    return {
      id,
      presence: digest ? 'present' : 'missing',
      running: false,
      background: agent !== undefined && hasBackgroundWork(this.app.scope, agent),
      inPlanMode: digest?.inPlanMode ?? false,
      completed: digest?.completed ?? false,
      reply: withReply ? digest?.reply : undefined,
      tokens: digest?.tokens ?? { fresh: 0, cached: 0 },
      conversed: digest?.conversed ?? false,
      leads: digest !== undefined && this.app.logs.membership(digest)?.root === id,
      failure: digest?.failure ?? unreadable,
      verdict: undefined,
    }
  }
}
