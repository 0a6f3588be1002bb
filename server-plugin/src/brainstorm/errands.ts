// The errands that this process is carrying out: those queued to explore, and those with a turn.

import type { BrainstormAnswer, BrainstormEvent, ErrandEnding, ErrandTicket } from '../../generated/core.js'
import type { Turn } from '../host/turns.ts'

/** In each tree. More at once would mostly meet the provider's rate limit. */
const MOST_EXPLORING = 8

interface Errand {
  ticket: ErrandTicket
  /** Set for one that goes through the queue. */
  exploring?: 'waiting' | 'begun'
  turn?: Turn
}

const keyOf = ({ node, number }: ErrandTicket): string => `${node} ${number}`

export class Errands {
  private readonly byRoot = new Map<string, Map<string, Errand>>()

  /** `tell` puts an event to the root's tree, and never rejects. */
  constructor(private readonly tell: (root: string, event: BrainstormEvent) => Promise<BrainstormAnswer>) {}

  underway(root: string): ErrandTicket[] {
    return this.all(root).map(({ ticket }) => ticket)
  }

  queued(root: string): ErrandTicket[] {
    return this.all(root).flatMap(({ ticket, exploring, turn }) => (exploring && !turn ? ticket : []))
  }

  expect(root: string, ticket: ErrandTicket): Errand {
    const errands = this.byRoot.get(root) ?? new Map<string, Errand>()
    const errand = errands.get(keyOf(ticket)) ?? { ticket }
    this.byRoot.set(root, errands.set(keyOf(ticket), errand))
    return errand
  }

  queue(root: string, ticket: ErrandTicket): void {
    this.expect(root, ticket).exploring = 'waiting'
    this.beginWhatFits(root)
  }

  follow(root: string, ticket: ErrandTicket, turn: Turn): void {
    this.expect(root, ticket).turn = turn
    turn.ended
      // Left queued by a stop or a failure ahead of it, it would run unasked at the next message.
      .finally(() => turn.withdraw())
      .catch((): ErrandEnding => 'stopped')
      .then((ending) => this.settle(root, ticket, ending))
  }

  withdraw(root: string, ticket: ErrandTicket): void {
    this.find(root, ticket)?.turn?.withdraw()
    this.close(root, ticket)
  }

  fail(root: string, ticket: ErrandTicket, why: string): void {
    if (!this.find(root, ticket)?.turn) void this.settle(root, ticket, { failed: why })
  }

  /** Turns that have begun go on; nothing more is started. */
  dispose(): void {
    const errands = [...this.byRoot.keys()].flatMap((root) => this.all(root))
    this.byRoot.clear()
    for (const { turn } of errands) turn?.unqueue()
  }

  private all(root: string): Errand[] {
    return [...(this.byRoot.get(root)?.values() ?? [])]
  }

  private find(root: string, ticket: ErrandTicket): Errand | undefined {
    return this.byRoot.get(root)?.get(keyOf(ticket))
  }

  private beginWhatFits(root: string): void {
    const errands = this.all(root)
    const room = MOST_EXPLORING - errands.filter(({ exploring }) => exploring === 'begun').length
    for (const errand of errands.filter(({ exploring }) => exploring === 'waiting').slice(0, room)) {
      errand.exploring = 'begun'
      void this.begin(root, errand)
    }
  }

  private async begin(root: string, errand: Errand): Promise<void> {
    const answer = await this.tell(root, { begin: errand.ticket })
    if ('refused' in answer) this.fail(root, errand.ticket, answer.refused)
    else if (!errand.turn) this.close(root, errand.ticket)
  }

  private async settle(root: string, ticket: ErrandTicket, ending: ErrandEnding): Promise<void> {
    if (!this.find(root, ticket)) return
    await this.tell(root, { settle: { ticket, ending } })
    this.close(root, ticket)
  }

  private close(root: string, ticket: ErrandTicket): void {
    const errands = this.byRoot.get(root)
    errands?.delete(keyOf(ticket))
    if (errands?.size === 0) this.byRoot.delete(root)
    this.beginWhatFits(root)
  }
}
