// What the person has allowed for a whole session, kept as command records in its log.

import type { GateGrant, Lang } from '../../generated/core.js'
import { storedRecords, writeRecord } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import type { Agent, Session } from '../host/session.ts'
import { core } from '../runtime/core.ts'

const RECORD = 'tiller-allow'

const known = new WeakMap<Session, GateGrant[]>()

export function grantsOf(session: Session): GateGrant[] {
  const grants =
    known.get(session) ??
    storedRecords(session, RECORD).flatMap((args) => core((c) => c.gateReadGrant(args, session.id)) ?? [])
  known.set(session, grants)
  return grants
}

export async function recordGrant(scope: Scope, agent: Agent, grant: GateGrant, lang: Lang): Promise<void> {
  const [commands, sessions] = [scope.get('commands'), scope.get('sessions')]
  known.set(agent.session, [...grantsOf(agent.session), grant])
  if (!commands || !sessions) return
  const record = core((c) => c.gateGrantRecord(grant, agent.id, lang))
  await writeRecord({ commands, sessions }, agent, { name: RECORD, ...record })
}
