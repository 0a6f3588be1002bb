// The assignments that this process is carrying out: those in the queue, and those with a turn.

import type {
  AssignmentEnding,
  AssignmentTicket,
  BrainstormAnswer,
  BrainstormEvent,
  Underway,
} from '../../generated/core.js'
import type { Turn } from '../host/turns.ts'
import { core } from '../runtime/core.ts'

type Assignment = Underway & { turn?: Turn }

const keyOf = ({ node, number }: AssignmentTicket): string => `${node} ${number}`

export class Assignments {
  private readonly byRoot = new Map<string, Map<string, Assignment>>()

  /** `tell` puts an event to the root's tree, and never rejects. */
  constructor(
    private readonly tell: (root: string, event: BrainstormEvent) => Promise<BrainstormAnswer>,
    private readonly warn: (error: unknown) => void,
  ) {}

  underway(root: string): Underway[] {
    return [...(this.byRoot.get(root)?.values() ?? [])].map(({ ticket, stage }) => ({ ticket, stage }))
  }

  expect(root: string, ticket: AssignmentTicket): Assignment {
    const assignments = this.byRoot.get(root) ?? new Map<string, Assignment>()
    const assignment = assignments.get(keyOf(ticket)) ?? { ticket, stage: 'direct' }
    this.byRoot.set(root, assignments.set(keyOf(ticket), assignment))
    return assignment
  }

  queue(root: string, ticket: AssignmentTicket): void {
    this.expect(root, ticket).stage = 'waiting'
    this.beginNext(root)
  }

  follow(root: string, ticket: AssignmentTicket, turn: Turn): void {
    const assignment = this.expect(root, ticket)
    assignment.turn = turn
    if (assignment.stage === 'starting') assignment.stage = 'running'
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
    const assignments = [...this.byRoot.values()].flatMap((ofRoot) => [...ofRoot.values()])
    this.byRoot.clear()
    for (const { turn } of assignments) turn?.unqueue()
  }

  private find(root: string, ticket: AssignmentTicket): Assignment | undefined {
    return this.byRoot.get(root)?.get(keyOf(ticket))
  }

  private beginNext(root: string): void {
    if (!this.byRoot.has(root)) return
    try {
      for (const ticket of core((c) => c.brainstormNextInQueue(this.underway(root))))
        void this.begin(root, ticket)
    } catch (error) {
      // Nobody waits for this, and a rejection would end DSH.
      this.warn(error)
    }
  }

  private async begin(root: string, ticket: AssignmentTicket): Promise<void> {
    const assignment = this.expect(root, ticket)
    assignment.stage = 'starting'
    const answer = await this.tell(root, { begin: ticket })
    if ('refused' in answer) this.fail(root, ticket, answer.refused)
    else if (!assignment.turn) this.close(root, ticket)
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
    this.beginNext(root)
  }
}
