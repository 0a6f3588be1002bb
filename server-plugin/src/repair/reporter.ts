// What outlasts one stream, and telling the person about it.

import type { Judgement, Lang, RepairConfig, RepairNotice, RepairTally } from '../../generated/core.js'
import { writeRecord } from '../host/commands.ts'
import type { Scope } from '../host/context.ts'
import { purposeOf, type StreamRequest } from '../host/streams.ts'
import { core } from '../runtime/core.ts'
import { messageOf } from '../runtime/hub.ts'
import type { Row } from '../runtime/row.ts'

const RECORD = { name: 'tiller-repair', version: 1 }

interface Turn {
  doubted?: string | undefined
  toldOfCalls?: boolean
}

// Editing the patch reloads the row, and these outlive it.
const tally: RepairTally = { repaired: 0, refused: 0 }
const streaks = new Map<string, number>()
const advised = new Map<string, { provider: string; model: string }>()
const turns = new WeakMap<AbortSignal, Turn>()

const routeKey = ({ provider, model }: StreamRequest): string => `${provider}\n${model}`

function turnOf({ signal }: StreamRequest): Turn {
  const turn = (signal && turns.get(signal)) ?? {}
  if (signal) turns.set(signal, turn)
  return turn
}

export class Reporter {
  private records: Scope<'agents' | 'commands' | 'sessions'> | undefined
  private fault: string | undefined

  constructor(private readonly row: Row<RepairConfig>) {
    row.uses(['agents', 'commands', 'sessions'], (scope) => {
      this.records = scope
      scope.effect(() => () => {
        this.records = undefined
      })
    })
    row.report((lang) => this.lines(lang))
  }

  get lang(): Lang {
    return this.row.lang
  }

  recall(request: StreamRequest): { doubted: string | undefined; streak: number } {
    return { doubted: turnOf(request).doubted, streak: streaks.get(routeKey(request)) ?? 0 }
  }

  /** Never rejects: a notice that cannot be written must not change how the stream ends. */
  async judged(request: StreamRequest, judgement: Judgement): Promise<void> {
    if (purposeOf(request) !== 'reply') return
    try {
      this.remember(request, judgement)
      const notice = this.noticeOf(request, judgement)
      if (notice) await this.tell(request, notice)
    } catch (error) {
      this.failed(error)
    }
  }

  failed(error: unknown): void {
    this.fault = messageOf(error)
    this.row.ctx.logger.warn(error)
  }

  private remember(request: StreamRequest, { remedy, streak }: Judgement): void {
    if (streak > 0) streaks.set(routeKey(request), streak)
    else streaks.delete(routeKey(request))
    turnOf(request).doubted = remedy.kind === 'refuse' ? remedy.doubted : undefined
    if (remedy.kind === 'repair') tally.repaired++
    if (remedy.kind === 'refuse') tally.refused++
  }

  private noticeOf(request: StreamRequest, { remedy, advise }: Judgement): RepairNotice | undefined {
    if (advise && !advised.has(routeKey(request))) {
      const route = { provider: request.provider, model: request.model }
      advised.set(routeKey(request), route)
      return core((c) => c.repairAdvice(this.row.config, route))
    }
    if (remedy.kind !== 'repair') return undefined
    if (remedy.reason !== 'tool-calls') return { kind: 'answer' }
    // An endpoint that omits one terminator omits them all, and a row before every step would be noise.
    const turn = turnOf(request)
    if (turn.toldOfCalls) return undefined
    turn.toldOfCalls = true
    return { kind: 'calls' }
  }

  // Written before the reply is: a row after a turn's last reply turns off the host's Branch button.
  private async tell({ sessionId }: StreamRequest, notice: RepairNotice): Promise<void> {
    if (!sessionId) return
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
    const { config } = this.row
    return core((c) => [
      c.repairTallyText(tally, lang),
      ...[...advised.values()]
        .filter((route) => !c.repairCovers(config, route))
        .flatMap((route) => c.repairNoticeText(c.repairAdvice(config, route), lang).split('\n')),
      ...(this.fault ? [this.fault] : []),
    ])
  }
}
