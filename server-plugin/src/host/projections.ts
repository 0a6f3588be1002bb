// State as a fold over a session's log.

import type { Context, Scope } from './context.ts'
import type { Session, SessionEvent } from './session.ts'

export interface Projection<State, View> {
  key: string
  /** Raise it whenever `State` or the fold changes, so that the host drops what it cached. */
  stateVersion: number
  /** State is plain JSON. */
  init(): State
  /** Returns `state` itself for an event that changes nothing. */
  apply(state: State, event: SessionEvent): State
  /** Travels to the browser with every session list, so keep it small. */
  view(state: State): View
}

export interface SessionProjections {
  register(definition: object): unknown
  snapshot(session: Session, keys?: string[]): { values: Record<string, unknown> }
}

declare module './context.ts' {
  interface Services {
    sessionProjections: SessionProjections
  }
}

const trusting = { parse: <T>(value: T): T => value }

/** Registers under both the 0.1 and the 0.2 spelling. An event that makes the fold throw is skipped. */
export function registerProjection<State, View>(
  scope: Scope<'sessionProjections'>,
  { key, stateVersion, init, apply, view }: Projection<State, View>,
): void {
  // The host catches nothing here: a throw would break the session for every other projection too.
  const contained = (state: State, event: SessionEvent): State => {
    try {
      return apply(state, event)
    } catch (error) {
      scope.logger.warn(`${key}: skipped a ${event.type} event`, error)
      return state
    }
  }
  scope.sessionProjections.register({
    key,
    stateVersion,
    init: () => init(),
    apply: contained,
    schema: trusting,
    view,
    stateSchema: trusting,
    wire: { viewSchema: trusting, view },
  })
}

/** What pages are shown under `key`. Naming the key spares 0.2 from computing every other one. */
export function projected<View>(ctx: Context, session: Session, key: string): View | undefined {
  return ctx.get('sessionProjections')?.snapshot(session, [key]).values[key] as View | undefined
}
