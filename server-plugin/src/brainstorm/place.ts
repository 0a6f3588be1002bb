// Where a session stands: its root's records, and the scene that the core is asked about.

import { randomUUID } from 'node:crypto'
import type {
  BrainstormConfig,
  BrainstormScene,
  Lang,
  MemberFacts,
  MemberSession,
  Membership,
} from '../../generated/core.js'
import { archivedSessions } from '../host/branches.ts'
import type { Scope } from '../host/context.ts'
import type { Digest } from '../host/digest.ts'
import { isSubagent } from '../host/lineage.ts'
import { type Core, core } from '../runtime/core.ts'
import { hub, messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'
import type { Errands } from './errands.ts'
import type { Logs } from './logs.ts'

export interface Brainstorm {
  row: Row<BrainstormConfig>
  scope: Scope<'agents' | 'commands' | 'sessions' | 'tools'>
  logs: Logs
  errands: Errands
}

export class Place {
  /** The session whose log holds the tree, or would. */
  readonly root: string
  private records: readonly string[] = []
  private facts: MemberFacts[] = []

  private constructor(
    private readonly app: Brainstorm,
    private readonly session: string,
    private readonly membership: Membership | undefined,
    private readonly lang: Lang,
  ) {
    this.root = membership?.session === session ? membership.root : session
  }

  static async of(app: Brainstorm, session: string, lang: Lang): Promise<Place> {
    const own = await app.logs.read(session)
    const place = new Place(app, session, own && app.logs.membership(own), lang)
    const root = place.root === session ? own : await app.logs.read(place.root)
    place.records = root?.records ?? []
    return place
  }

  /** Calls the core about this tree. Whatever it lacks of the records, after a trap too, is folded first. */
  ask<T>(question: (core: Core, scene: BrainstormScene) => T): T {
    const { app, root, records, session, membership, lang } = this
    const running = (id: string): boolean => app.scope.agents.get(id)?.status === 'running'
    const loaded = app.scope.sessions.get(session)
    const scene: BrainstormScene = {
      session,
      delegated: loaded !== undefined && isSubagent(loaded),
      membership,
      lang,
      config: app.row.config,
      sessions: this.facts.map((facts) => ({ ...facts, running: running(facts.id) })),
      underway: app.errands.underway(root),
      spareSession: `session-${randomUUID()}`,
    }
    return core((c) => {
      for (const record of records.slice(c.brainstormSelect(root, records.length))) c.brainstormFold(record)
      return question(c, scene)
    })
  }

  members(): MemberSession[] {
    return this.ask((c, scene) => c.brainstormSessions(scene))
  }

  /** Looks up the tree's sessions. Until then each counts as present and idle. */
  async survey(): Promise<this> {
    const archived = archivedSessions(this.app.scope)
    const members = [{ session: this.session, role: 'root' }, ...this.members()]
    const facts: MemberFacts[] = []
    // One at a time: reading an unloaded session holds its whole log in memory.
    for (const [id, role] of new Map(members.map(({ session, role }) => [session, role]))) {
      const found = await this.factsOf(id)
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

  private async factsOf(id: string): Promise<MemberFacts> {
    let digest: Digest | undefined
    let unreadable: string | undefined
    try {
      digest = await this.app.logs.read(id)
    } catch (error) {
      unreadable = messageOf(error)
    }
    return {
      id,
      presence: digest ? 'present' : 'missing',
      running: false,
      tokens: digest?.tokens ?? { fresh: 0, cached: 0 },
      conversed: digest?.conversed ?? false,
      leads: digest !== undefined && this.app.logs.membership(digest)?.root === id,
      failure: digest?.failure ?? unreadable,
      verdict: undefined,
    }
  }
}
