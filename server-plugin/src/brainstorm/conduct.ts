// Holds branches, plan sessions and trials to what the core allows them: which calls run, and what starts a turn.

import type { CopyFacts, MemberConduct } from '../../generated/core.js'
import { type RestrictionSource, restrict } from '../gate/index.ts'
import { isBanned } from '../gate/request.ts'
import { loadAgent } from '../host/gateway.ts'
import { isSubagent, rootOf } from '../host/lineage.ts'
import { isFromPerson } from '../host/messages.ts'
import { MissingSeam } from '../host/seams.ts'
import type { Agent } from '../host/session.ts'
import { stopTurn } from '../host/turns.ts'
import { TrialFolder } from '../workspace/index.ts'
import type { Brainstorm } from './app.ts'
import { alignCopies, change } from './changes.ts'
import { TreeReader } from './reader.ts'

/** Nothing, unless the session works in a trial's copy. */
function copyOf({ session }: Agent): CopyFacts | undefined {
  const trial = TrialFolder.holding(session.header.cwd)
  if (!trial) return undefined
  const { origin, state } = trial
  return origin && state === 'present' ? { kind: 'present', paths: trial.move(origin) } : { kind: 'removed' }
}

export function enforceConduct(app: Brainstorm): void {
  const { scope, logs, halted } = app
  /** What took time to load, as of the agent's latest step. */
  const prepared = new WeakMap<Agent, { tree: TreeReader; above: Agent[] }>()
  const declined = new WeakSet<Agent>()

  const isHeld = ({ session }: Agent): boolean =>
    (logs.ownMembership(session)?.role ?? 'root') !== 'root' ||
    (!isSubagent(session) && TrialFolder.holding(session.header.cwd) !== undefined)
  const above = (agent: Agent): Agent[] => prepared.get(agent)?.above ?? []
  const conductOf = (agent: Agent, tree: TreeReader, banned = false): MemberConduct =>
    tree.ask((c, situation) =>
      c.brainstormConduct(situation, { banned, declined: declined.has(agent), copy: copyOf(agent) }),
    )

  const source: RestrictionSource = {
    restrictions(agent) {
      if (!isHeld(agent)) return []
      const tree = TreeReader.ofLoaded(app, agent.session, prepared.get(agent)?.tree)
      const banned = above(agent).some((parent) => isBanned(scope, parent, source))
      return conductOf(agent, tree, banned).restrictions
    },
    grantsFrom: above,
    async decided(agent, decision) {
      if (decision === 'changesRefused') declined.add(agent)
      else if (decision === 'changesAllowed') await change(app, agent.id, 'changesAllowed')
    },
  }
  try {
    restrict(scope, source)
    app.isGated = true
  } catch (error) {
    // The trees are still worth reading, and branches that the person leads are ordinary sessions.
    if (!(error instanceof MissingSeam)) throw error
  }

  async function prepare(agent: Agent): Promise<MemberConduct> {
    const tree = await TreeReader.of(app, agent.id, app.row.lang)
    // A crash may have come between a reopening and the return of the copy.
    if (copyOf(agent)?.kind === 'removed') await alignCopies(app, tree.root, app.row.lang)
    const conduct = conductOf(agent, tree)
    const loaded = await Promise.all(conduct.above.map((session) => loadAgent(scope, session)))
    prepared.set(agent, { tree, above: loaded.filter((parent) => parent !== undefined) })
    return conduct
  }

  scope.on(
    'agent/pre-step',
    async ({ agent, step, messages }, next) => {
      const member = rootOf(scope, agent)
      if (!isHeld(member)) return next()
      // The host gives a subagent its task as if the person had typed it.
      const fromPerson = agent === member && messages.some(isFromPerson)
      if (fromPerson) for (const mark of [halted, declined]) mark.delete(member)
      // A tree that cannot be read must not fail the turn. The gate then goes by what is loaded.
      const conduct =
        agent === member ? await prepare(agent).catch((error) => void scope.logger.warn(error)) : undefined
      const wakesUnasked = step === 1 && !fromPerson && (halted.has(member) || conduct?.silenced)
      if (!wakesUnasked) return next()
      // As a stop, so that whatever sent the message, such as a goal, does not send another.
      stopTurn(agent)
      return { kind: 'enter', messages: [] }
    },
    { prepend: true },
  )
}
