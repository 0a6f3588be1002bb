// The `tillerSol` projection, which tells open pages when to fetch Sol's view again.

import type { SolRoute, SolSignal } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import { isFromPerson } from '../host/messages.ts'
import { registerProjection } from '../host/projections.ts'
import { loggedPrompt } from '../host/prompt.ts'
import type { Message, SessionEvent } from '../host/session.ts'
import { isToolOutcome, type RequestHeader } from '../host/sol-events.ts'
import { core } from '../runtime/core.ts'

interface Signal extends SolSignal {
  /** The last request was Sol's. Steps on any other route leave the value as it is. */
  watched: boolean
  /** Sol's section was logged apart from a request. */
  prompted?: boolean
}

function changesView(event: SessionEvent, watched: boolean): boolean {
  if (event.type === 'command/done' || event.type === 'agent-preset/selected') return true
  if (!watched) return false
  if (event.type === 'user/message') return isFromPerson(event.data as Message)
  return event.type === 'turn/end' || isToolOutcome(event)
}

export function signalViews(scope: Scope<'sessionProjections'>, governs: (route: SolRoute) => boolean): void {
  const section = core((c) => c.solSectionHeading())
  registerProjection<Signal, SolSignal>(scope, {
    key: 'tillerSol',
    stateVersion: 1,
    init: () => ({ revision: 0, watched: false }),
    apply(state, event) {
      const revision = state.revision + 1
      // A fold is not told the session's preset, but the Sol preset shows in the prompt.
      const prompted = loggedPrompt(event)?.includes(section)
      if (event.type !== 'request/header') {
        if (prompted) return { ...state, revision, prompted, watched: true }
        return changesView(event, state.watched) ? { ...state, revision } : state
      }
      const { config } = (event.data as { header: RequestHeader }).header
      const watched =
        (prompted ?? state.prompted) || governs({ ...config, preset: undefined, switched: undefined })
      return watched || state.watched ? { ...state, revision, watched } : state
    },
    view: ({ revision }) => ({ revision }),
  })
}
