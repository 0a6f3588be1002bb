// Keeps the core's history of attempts between streams, and writes its notices.

import type {
  Judgement,
  Lang,
  ModelMatch,
  RepairConfig,
  RepairHistory,
  RepairRoute,
  RepairTally,
  RepairUpdate,
  SessionHistory,
  TurnHistory,
} from '../../generated/core.js'
import { type FailedRequest, retriesForEver } from '../host/agent-events.ts'
import { writeRecord } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import type { Agent } from '../host/session.ts'
import { purposeOf, type StreamRequest } from '../host/streams.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'
import { type Coverage, routeKey } from './coverage.ts'

const RECORD = 'tiller-repair'

// Editing the patch reloads the row, and these outlive it.
let tally: RepairTally = {}
const sessions = new WeakMap<Agent, SessionHistory>()
const turns = new WeakMap<AbortSignal, TurnHistory>()
const failedRoutes = new Map<string, RepairRoute>()

const turnOf = (signal: AbortSignal | undefined): TurnHistory => (signal && turns.get(signal)) ?? {}

export class Reporter {
  private records: Scope<'agents' | 'commands' | 'sessions'> | undefined
  private fault: string | undefined

  constructor(
    private readonly row: Row<RepairConfig>,
    private readonly coverage: Coverage,
  ) {
    row.uses(['agents', 'commands', 'sessions'], (scope) => {
      this.records = scope
      scope.effect(() => () => {
        this.records = undefined
      })
      scope.on('agent/error', ({ agent }) => void this.advise(agent).catch((error) => this.failed(error)))
    })
    row.ctx.on('agent/request-error', async (failed, next) => (this.mayRetry(failed) ? next() : undefined), {
      prepend: true,
    })
    row.report((lang) => this.lines(lang))
  }

  get lang(): Lang {
    return this.row.lang
  }

  doubted(request: StreamRequest): string | undefined {
    return turnOf(request.signal).doubted ?? undefined
  }

  /** Never rejects: a notice that cannot be written must not change how the stream ends. */
  async judged(request: StreamRequest, judgement: Judgement): Promise<void> {
    if (purposeOf(request) !== 'reply') return
    try {
      const { provider, model } = request
      await this.update(request, (history) =>
        core((c) => c.repairAttempted(history, { provider, model }, judgement)),
      )
    } catch (error) {
      this.failed(error)
    }
  }

  failed(error: unknown): void {
    this.fault = messageOf(error)
    this.row.ctx.logger.warn(error)
  }

  private mayRetry(failed: FailedRequest): boolean {
    try {
      return !retriesForEver(failed) || core((c) => c.mayRetryUnbounded(turnOf(failed.signal)))
    } catch (error) {
      this.failed(error)
      return true
    }
  }

  /** For when the host has given up on a turn. */
  private async advise(agent: Agent): Promise<void> {
    const route = sessions.get(agent)?.coverable
    if (!route) return
    failedRoutes.set(routeKey(route), route)
    const match = this.coverage.match(route.model)
    await this.update({ sessionId: agent.id }, (history) =>
      core((c) => c.repairGaveUp(history, this.row.config, route, match)),
    )
  }

  // The notice is written before the reply is: a row after a turn's last reply turns off the host's Branch button.
  private async update(
    { sessionId, signal }: Pick<StreamRequest, 'sessionId' | 'signal'>,
    decide: (history: RepairHistory) => RepairUpdate,
  ): Promise<void> {
    const agent = sessionId ? this.records?.agents.get(sessionId) : undefined
    const { history, notice } = decide({
      tally,
      turn: turnOf(signal),
      session: (agent && sessions.get(agent)) ?? {},
    })
    tally = history.tally
    if (signal) turns.set(signal, history.turn)
    if (agent) sessions.set(agent, history.session)
    if (!notice) return
    const { records, lang } = this
    const record = core((c) => ({
      args: c.repairNoticeRecord(notice),
      line: c.repairNoticeText(notice, lang),
    }))
    // With no page there is no transcript to read, and the stock profiles print no log.
    if (sessionId && !this.row.ctx.get('connection')) console.error(`${RECORD}: ${record.line}`)
    if (agent && records) await writeRecord(records, agent, { name: RECORD, ...record })
  }

  private lines(lang: Lang): string[] {
    const { coverage, row, fault } = this
    const failed = [...failedRoutes.values()].map((route): [RepairRoute, ModelMatch] => [
      route,
      coverage.match(route.model),
    ])
    const status = { config: row.config, tally, failed, slowModels: coverage.slowModels }
    return [...core((c) => c.repairStatusLines(status, lang)), ...(fault ? [fault] : [])]
  }
}
