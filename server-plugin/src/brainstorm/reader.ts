// Puts questions about a session's tree to the core, with its root's records and what the host knows.

import { randomBytes, randomUUID } from 'node:crypto'
import type {
  BrainstormSituation,
  Lang,
  MemberFacts,
  MemberSession,
  Membership,
  NodeId,
  TreeSurvey,
  TrialFacts,
} from '../../generated/core.js'
import { archivedSessions } from '../host/branches.ts'
import type { Digest } from '../host/digest.ts'
import { hasBackgroundWork } from '../host/halt.ts'
import { isSubagent } from '../host/lineage.ts'
import type { Session } from '../host/session.ts'
import { type Core, core } from '../runtime/core.ts'
import { hub, messageOf } from '../runtime/hub.ts'
import type { Brainstorm } from './app.ts'
import { filesOf } from './trials.ts'

export class TreeReader {
  /** The session whose log holds the tree, or would. */
  readonly root: string
  private records: readonly string[] = []
  private facts: MemberFacts[] = []
  private trials: TrialFacts[] = []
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
      sessions: this.facts.map((facts) => ({ ...facts, running: facts.running || running(facts.id) })),
      underway: app.assignments.underway(root),
      trials: this.trials,
      spareSession: `session-${randomUUID()}`,
      spareCopy: randomBytes(5).toString('hex'),
    }
    return core((c) => {
      for (const record of records.slice(c.brainstormSelect(root, records.length))) c.brainstormFold(record)
      return question(c, situation)
    })
  }

  /** Looks up the tree's sessions and trials, or those of `nodes` alone. Until then each counts as present and idle. */
  async survey(
    { everyTree = false, replies = false, evidence = false }: Partial<TreeSurvey>,
    nodes?: readonly NodeId[],
  ): Promise<this> {
    const archived = archivedSessions(this.app.scope)
    const all = this.ask((c, situation) => c.brainstormSessions(situation, everyTree))
    const members = all.filter(({ node, role }) => !nodes || (nodes.includes(node) && role !== 'plan'))
    const roles = new Map(members.flatMap(({ session, role }) => (session ? [[session, role] as const] : [])))
    if (!nodes && !roles.has(this.session)) roles.set(this.session, 'root')
    const facts: MemberFacts[] = []
    // One at a time: reading an unloaded session holds its whole log in memory.
    for (const [id, role] of roles) {
      const found = await this.factsOf(id, replies)
      if (found.presence === 'present' && archived.has(id)) found.presence = 'archived'
      if (evidence && !nodes && found.presence !== 'missing' && (role === 'plan' || role === 'trial')) {
        // A turn that ends during the survey must not seem to have left no verdict.
        found.running = this.app.scope.agents.get(id)?.status === 'running'
        // Sol reports its own failures, and the tree is still worth showing without a verdict.
        found.sol = found.running ? undefined : await hub.sol?.summary(id, this.lang).catch(() => undefined)
      }
      facts.push(found)
    }
    this.facts = facts
    return this.surveyTrials(members, evidence)
  }

  /** Looks up the state of every tree's copies, and nothing else. */
  surveyCopies(): Promise<this> {
    return this.surveyTrials(
      this.ask((c, situation) => c.brainstormSessions(situation, true)),
      false,
    )
  }

  private async surveyTrials(members: MemberSession[], evidence: boolean): Promise<this> {
    this.trials = []
    for (const { copy, session } of members) {
      if (!copy) continue
      const files = await filesOf(this.app, copy)
      const isAtWork = !session || this.app.scope.agents.get(session)?.status === 'running'
      const shown = evidence
        ? await files.describe(isAtWork)
        : { bytes: 0, changes: undefined, gaps: undefined }
      this.trials.push({ copy, copyState: files.state, ...shown })
    }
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
      model: digest?.model,
      workedMs: digest?.workedMs ?? 0,
      sol: undefined,
    }
  }
}
