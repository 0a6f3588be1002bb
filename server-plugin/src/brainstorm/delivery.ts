// Handoffs enter a conversation only as a step begins, so never inside a tool exchange, and they wake nobody.

import { receiptOf } from '../host/digest.ts'
import { followLogs } from '../host/log-events.ts'
import { isFromPerson, notice } from '../host/messages.ts'
import type { Agent, Message } from '../host/session.ts'
import { change, fault } from './changes.ts'
import { type Brainstorm, Place } from './place.ts'

async function noticeFor(app: Brainstorm, { session }: Agent): Promise<Message[]> {
  if (!app.logs.ownMembership(session)) return []
  const place = await Place.of(app, session.id, app.row.lang)
  const receipts = {
    visible: session.deriveMessages().flatMap(receiptOf),
    logged: app.logs.of(session).receipts,
  }
  const due = place.ask((c, scene) => c.brainstormNotice(scene, receipts))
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
        const due = await noticeFor(app, agent)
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

  followLogs(scope, (session, { type, data }) => {
    if (type === 'user/message' && isFromPerson(data as Message) && app.logs.ownMembership(session)) {
      void change(app, session.id, 'heard')
    }
  })
}
