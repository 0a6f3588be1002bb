// What the person does in a member's own session, outside the tree.

import { typedTitle } from '../host/branches.ts'
import { setsGoal } from '../host/halt.ts'
import { followLogs } from '../host/log-events.ts'
import { isFromPerson } from '../host/messages.ts'
import type { Message } from '../host/session.ts'
import type { Brainstorm } from './app.ts'
import { change } from './changes.ts'

export function followPerson(app: Brainstorm): void {
  followLogs(app.scope, (session, event) => {
    const agent = setsGoal(event) && app.scope.agents.get(session.id)
    if (agent) app.halted.delete(agent)
    const title = typedTitle(event)
    const wrote = event.type === 'user/message' && isFromPerson(event.data as Message)
    if ((wrote || title !== undefined) && app.logs.ownMembership(session)) {
      void change(app, session.id, title === undefined ? 'heard' : { retitled: title })
    }
  })
}
