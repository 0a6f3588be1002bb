// What the parts of the Brainstorm row share.

import type { BrainstormConfig } from '../../generated/core.js'
import type { Scope } from '../host/context.ts'
import type { Agent } from '../host/session.ts'
import type { Row } from '../runtime/row.ts'
import type { Assignments } from './assignments.ts'
import type { Logs } from './logs.ts'

export interface Brainstorm {
  row: Row<BrainstormConfig>
  scope: Scope<'agents' | 'commands' | 'sessions' | 'tools'>
  logs: Logs
  assignments: Assignments
  /** The sessions that were stopped, until the person has them go on. */
  halted: WeakSet<Agent>
  /** Whether the gate can hold a branch to reading, and a trial to its copy. */
  isGated: boolean
}
