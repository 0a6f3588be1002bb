// The projection that tells open pages to fetch the tree again. It holds nothing of the tree.

import type { BrainstormSeat } from '../../generated/core.js'
import type { CommandDone, CommandRun } from '../host/commands.ts'
import type { Projection } from '../host/projections.ts'
import { core } from '../runtime/core.ts'
import { RECORD_COMMAND } from './logs.ts'

/** `BrainstormMark`, with the null that the host can cache. */
interface Mark {
  revision: number
  seat: BrainstormSeat | null
}

interface State {
  mark: Mark
  /** A record whose run has not ended, and the seat that it would give. */
  pending: { commandId: string; seat: Mark['seat'] } | null
}

export const markProjection: Projection<State, Mark> = {
  key: 'tillerBrainstorm',
  stateVersion: 2,
  init: () => ({ mark: { revision: 0, seat: null }, pending: null }),
  apply(state, { type, data }) {
    if (type === 'command/run' && (data as CommandRun).name === RECORD_COMMAND) {
      const { commandId, args = '' } = data as CommandRun
      const joined = core((c) => c.brainstormMembership(args))
      const seat = joined ? { session: joined.session, root: joined.root } : state.mark.seat
      return { ...state, pending: { commandId, seat } }
    }
    if (type !== 'command/done' || (data as CommandDone).commandId !== state.pending?.commandId) return state
    const stored = { revision: state.mark.revision + 1, seat: state.pending.seat }
    return { mark: (data as CommandDone).kind === 'success' ? stored : state.mark, pending: null }
  },
  view: ({ mark }) => mark,
}
