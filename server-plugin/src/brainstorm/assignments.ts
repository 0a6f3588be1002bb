// The assignments that this process is carrying out: those queued to explore, and those with a turn.

import type { BrainstormAnswer, BrainstormEvent, AssignmentEnding, AssignmentTicket } from '../../generated/core.js'
import type { Turn } from '../host/turns.ts'

/** In each tree. More at once would mostly meet the provider's rate limit. */
const MOST_EXPLORING = 8

interface Assignment {
  ticket: AssignmentTicket
  /** Set for one that goes through the queue. */
  exploring?: 'waiting' | 'begun'
  turn?: Turn
}

const keyOf = ({ node, number }: AssignmentTicket): string => `${node} ${number}`

export class Assignments {
  private readonly byRoot = new Map<string, Map<string, Assignment>>()

  /** `tell` puts an event to the root's tree, and never rejects. */
  constructor(private readonly tell: (root: string, event: BrainstormEvent) => Promise<BrainstormAnswer>) {}

  underway(root: string): AssignmentTicket[] {
    return this.all(root).map(({ ticket }) => ticket)
  }

  queued(root: string): AssignmentTicket[] {
    return this.all(root).flatMap(({ ticket, exploring, turn }) => (exploring && !turn ? ticket : []))
  }

  expect(root: string, ticket: AssignmentTicket): Assignment {
    const assignments = this.byRoot.get(root) ?? new Map<string, Assignment>()
    const assignment = assignments.get(keyOf(ticket)) ?? { ticket }
    this.byRoot.set(root, assignments.set(keyOf(ticket), assignment))
    return assignment
  }

  queue(root: string, ticket: AssignmentTicket): void {
    this.expect(root, ticket).exploring = 'waiting'
    this.beginWhatFits(root)
  }

  follow(root: string, ticket: AssignmentTicket, turn: Turn): void {
    this.expect(root, ticket).turn = turn
    turn.ended
      // Left queued by a stop or a failure ahead of it, it would run unasked at the next message.
      .finally(() => turn.withdraw())
      .catch((): AssignmentEnding => 'stopped')
      .then((ending) => this.endTurn(root, ticket, ending))
  }

  withdraw(root: string, ticket: AssignmentTicket): void {
    this.find(root, ticket)?.turn?.withdraw()
    this.close(root, ticket)
  }

  fail(root: string, ticket: AssignmentTicket, why: string): void {
    if (!this.find(root, ticket)?.turn) void this.endTurn(root, ticket, { failed: why })
  }

  /** Turns that have begun go on; nothing more is started. */
  dispose(): void {
    const assignments = [...this.byRoot.keys()].flatMap((root) => this.all(root))
    this.byRoot.clear()
    for (const { turn } of assignments) turn?.unqueue()
  }

  private all(root: string): Assignment[] {
    return [...(this.byRoot.get(root)?.values() ?? [])]
  }

  private find(root: string, ticket: AssignmentTicket): Assignment | undefined {
    return this.byRoot.get(root)?.get(keyOf(ticket))
  }

  private beginWhatFits(root: string): void {
    const assignments = this.all(root)
    const room = MOST_EXPLORING - assignments.filter(({ exploring }) => exploring === 'begun').length
    for (const assignment of assignments.filter(({ exploring }) => exploring === 'waiting').slice(0, room)) {
      assignment.exploring = 'begun'
      void this.begin(root, assignment)
    }
  }

  private async begin(root: string, assignment: Assignment): Promise<void> {
    const answer = await this.tell(root, { begin: assignment.ticket })
    if ('refused' in answer) this.fail(root, assignment.ticket, answer.refused)
    else if (!assignment.turn) this.close(root, assignment.ticket)
  }

  private async endTurn(root: string, ticket: AssignmentTicket, ending: AssignmentEnding): Promise<void> {
    if (!this.find(root, ticket)) return
    await this.tell(root, { turnEnded: { ticket, ending } })
    this.close(root, ticket)
  }

  private close(root: string, ticket: AssignmentTicket): void {
    const assignments = this.byRoot.get(root)
    assignments?.delete(keyOf(ticket))
    if (assignments?.size === 0) this.byRoot.delete(root)
    this.beginWhatFits(root)
  }
}
