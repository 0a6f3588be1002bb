// What outlasts one stream, and telling the person about it.

import type {
  Judgement,
  Lang,
  RepairConfig,
  RepairNotice,
  RepairRoute,
  RepairTally,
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

const RECORD = { name: 'tiller-repair', version: 1 }

interface Turn {
  doubted?: string | undefined
  toldOfCalls?: boolean
  /** Attempts in a row that Tiller has discarded. */
  refused?: number
}

// Editing the patch reloads the row, and these outlive it.
const tally: RepairTally = { repaired: 0, refused: 0 }
const advised = new Map<string, RepairRoute>()
/** The route of each agent whose last attempt a setting would have repaired. */
const coverable = new WeakMap<Agent, RepairRoute>()
const lastAdvice = new WeakMap<Agent, string>()
const turns = new WeakMap<AbortSignal, Turn>()

function turnOf({ signal }: Pick<StreamRequest, 'signal'>): Turn {
  const turn = (signal && turns.get(signal)) ?? {}
  if (signal) turns.set(signal, turn)
  return turn
}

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
    return turnOf(request).doubted
  }

  /** Never rejects: a notice that cannot be written must not change how the stream ends. */
  async judged(request: StreamRequest, judgement: Judgement): Promise<void> {
    if (purposeOf(request) !== 'reply') return
    try {
      this.remember(request, judgement)
      const notice = this.noticeOf(request, judgement)
      if (notice && request.sessionId) await this.tell(request.sessionId, notice)
    } catch (error) {
      this.failed(error)
    }
  }

  failed(error: unknown): void {
    this.fault = messageOf(error)
    this.row.ctx.logger.warn(error)
  }

  private remember(request: StreamRequest, judgement: Judgement): void {
    const { remedy } = judgement
    const { provider, model, sessionId } = request
    const agent = sessionId && this.records?.agents.get(sessionId)
    if (agent && judgement.coverable) coverable.set(agent, { provider, model })
    else if (agent) coverable.delete(agent)
    const turn = turnOf(request)
    const isRefused = remedy.kind === 'refuse' || remedy.kind === 'retry'
    turn.doubted = remedy.kind === 'refuse' ? remedy.doubted : undefined
    turn.refused = isRefused ? (turn.refused ?? 0) + 1 : 0
    if (remedy.kind === 'repair') tally.repaired++
    if (isRefused) tally.refused++
  }

  private mayRetry(failed: FailedRequest): boolean {
    try {
      return !retriesForEver(failed) || core((c) => c.mayRetryUnbounded(turnOf(failed).refused ?? 0))
    } catch (error) {
      this.failed(error)
      return true
    }
  }

  /** When the host has given up: says which setting would have helped, once in each session. */
  private async advise(agent: Agent): Promise<void> {
    const route = coverable.get(agent)
    coverable.delete(agent)
    if (!route) return
    advised.set(routeKey(route), route)
    const notice = this.adviceFor(route)
    if (lastAdvice.get(agent) === JSON.stringify(notice)) return
    lastAdvice.set(agent, JSON.stringify(notice))
    await this.tell(agent.id, notice)
  }

  private adviceFor(route: RepairRoute): RepairNotice {
    const match = this.coverage.match(route.model)
    return core((c) => c.repairAdvice(this.row.config, route, match))
  }

  private noticeOf(request: StreamRequest, { remedy }: Judgement): RepairNotice | undefined {
    if (remedy.kind !== 'repair') return undefined
    if (remedy.reason !== 'tool-calls') return { kind: 'answer' }
    // An endpoint that omits one terminator omits them all, and a row before every step would be noise.
    const turn = turnOf(request)
    if (turn.toldOfCalls) return undefined
    turn.toldOfCalls = true
    return { kind: 'calls' }
  }

  // Written before the reply is: a row after a turn's last reply turns off the host's Branch button.
  private async tell(sessionId: string, notice: RepairNotice): Promise<void> {
    const { records, lang } = this
    const line = core((c) => c.repairNoticeText(notice, lang))
    // With no page there is no transcript to read, and the stock profiles print no log.
    if (!this.row.ctx.get('connection')) console.error(`${RECORD.name}: ${line}`)
    const agent = records?.agents.get(sessionId)
    if (!records || !agent) return
    const args = JSON.stringify({ v: RECORD.version, ...notice })
    await writeRecord(records, agent, { name: RECORD.name, args, line })
  }

  private lines(lang: Lang): string[] {
    const { coverage } = this
    const notices: RepairNotice[] = [
      ...[...advised.values()].filter((route) => !coverage.covers(route)).map((it) => this.adviceFor(it)),
      ...coverage.slowModels.map((model) => ({ kind: 'slowPattern' as const, model })),
    ]
    return core((c) => [
      c.repairTallyText(tally, lang),
      ...notices.flatMap((notice) => c.repairNoticeText(notice, lang).split('\n')),
      ...(this.fault ? [this.fault] : []),
    ])
  }
}
