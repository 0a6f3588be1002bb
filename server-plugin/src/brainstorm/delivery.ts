// Handoffs enter a conversation only as a step begins, so never inside a tool exchange, and they wake nobody.

import type { BrainstormNotice, ReaderContext } from '../../generated/core.js'
import { contextOf } from '../host/context-window.ts'
import { receiptOf } from '../host/digest.ts'
import { isFromPerson, notice } from '../host/messages.ts'
import type { Agent, Message } from '../host/session.ts'
import type { Brainstorm } from './app.ts'
import { afterAppliesOf } from './changes.ts'
import { TreeReader } from './reader.ts'
import { fault } from './refusal.ts'

async function noticeFor(app: Brainstorm, agent: Agent, entering: Message[]): Promise<Message[]> {
  const { session } = agent
  if (!app.logs.ownMembership(session)) return []
  await afterAppliesOf(app, session.id)
  const tree = await TreeReader.of(app, session.id, app.row.lang)
  tree.personIsWriting = entering.some(isFromPerson)
  const receipts = {
    visible: session.deriveMessages().flatMap(receiptOf),
    logged: app.logs.of(session).receipts,
  }
  const dueIn = (reader: ReaderContext): BrainstormNotice | undefined =>
    tree.ask((c, situation) => c.brainstormNotice(situation, receipts, reader))
  // Most steps have nothing due, and measuring the context costs more than finding that out.
  const due =
    dueIn({ window: 0, used: 0, entering: '' }) && dueIn(await contextOf(app.scope, agent, entering))
  return due ? [notice(session, due.text, due.summary)] : []
}

export function deliverHandoffs(app: Brainstorm): void {
  const { scope, row } = app
  let failure: unknown
  row.report((lang) => (failure === undefined ? [] : [fault(failure, lang).refused]))

  scope.on(
    'agent/pre-step',
    async ({ agent, step }, next) => {
      // After the other listeners, since compaction is one of them and may drop earlier notices.
      const decision = await next()
      // A first step without messages calls no model, and a notice must not make it.
      if (decision.kind !== 'enter' || (step === 1 && decision.messages.length === 0)) return decision
      try {
        const due = await noticeFor(app, agent, decision.messages)
        if (due.length === 0) return decision
        failure = undefined
        return { ...decision, messages: [...due, ...decision.messages] }
      } catch (error) {
        // What was due stays due, so the next step tries again.
        failure = error
        return decision
      }
    },
    { prepend: true },
  )
}
