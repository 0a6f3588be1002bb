// One Wasm instance's life in the page: it follows the server's status, and shows each feature's
// views while that feature is on.

import type { FeatureId, Lang, SettingEdit, TillerStatus } from '../generated/tiller-client.js'
import { callServer, isUnserved, listModels, onServerChange, runCommand } from './host/connection.ts'
import { type Fiber, type Scope, using } from './host/context.ts'
import { HostSettings } from './host/settings.ts'
import { watchSlots } from './host/slots.ts'
import { addStyle } from './host/style.ts'
import { showNotice, skewFrom, type Trouble } from './notice.ts'
import { announce } from './toast.ts'
import type { Wasm } from './wasm.ts'

declare const TILLER_CSS: string

/** Registers one feature's views. `scope` ends when the feature is turned off. */
export type FeatureViews = (page: Page, scope: Scope<'slots'>) => void

const SLOT_REPORT_DELAY_MS = 500

type Handler = (payload: never) => unknown

export class Page {
  readonly settings: HostSettings
  lang: Lang = 'en'
  status: TillerStatus | undefined
  private readonly handlers = new Map<string, Handler>()
  private readonly shown = new Map<FeatureId, Fiber>()
  private readonly missingSlots = new Map<FeatureId, () => string[]>()
  /** What the server was last told of them, as JSON. */
  private toldSlots = '{}'
  private refreshes: Promise<void> = Promise.resolve()
  private saves: Promise<unknown> = Promise.resolve()
  private skew: { trouble: Trouble; notice: Fiber } | undefined
  private ended = false

  constructor(
    readonly wasm: Wasm,
    private readonly scope: Scope<'connection' | 'locale'>,
    private readonly views: Partial<Record<FeatureId, FeatureViews>>,
    onPanic: (message: string) => void,
  ) {
    this.settings = new HostSettings(scope)
    wasm.connect((method, payload) => this.call(method, payload), onPanic)
    this.answer(scope, 'host/announce', announce)
    this.answer(scope, 'host/models', () => listModels(scope))
    this.answer(scope, 'host/save-setting', (edit: SettingEdit) => this.saveSetting(edit))
    this.answer(scope, 'host/command', ({ session, line }: { session: string; line: string }) =>
      runCommand(scope, session, line),
    )

    const followLocale = (): void => {
      this.lang = wasm.setLocale(scope.locale.getSnapshot().active)
      this.refresh()
    }
    scope.effect(() => scope.locale.subscribe(followLocale))
    scope.effect(() => () => {
      this.ended = true
    })
    onServerChange(scope, () => this.refresh())
    followLocale()
  }

  /** Answers Rust's calls to `method` in the page. Every other call goes to the server. */
  answer(scope: Scope, method: `host/${string}`, handler: Handler): void {
    scope.effect(() => {
      this.handlers.set(method, handler)
      return () => this.handlers.delete(method)
    })
  }

  async call(method: string, payload: unknown): Promise<unknown> {
    const handler = this.handlers.get(method)
    return (await (handler ? handler(payload as never) : callServer(this.scope, method, payload))) ?? null
  }

  /** One at a time: each is checked against the one before, and the host answers truly only for its latest. */
  private saveSetting(edit: SettingEdit): Promise<boolean> {
    const saving = this.saves.then(async () => {
      const row = this.status?.features.find(({ id }) => id === edit.feature)?.row ?? ''
      const value = await this.call('settings/check', edit)
      const saved = await this.settings.save(row, edit.key, edit.text == null ? undefined : value)
      await this.refresh()
      return saved
    })
    this.saves = saving.catch(() => {})
    return saving
  }

  /** One at a time, so that an older answer never lands on a newer one. */
  private refresh(): Promise<void> {
    this.refreshes = this.refreshes
      .then(async () => {
        const missingSlots = this.slotReport()
        this.toldSlots = JSON.stringify(missingSlots)
        this.show((await this.call('status', { lang: this.lang, missingSlots })) as TillerStatus)
      })
      .catch((error: unknown) => {
        if (isUnserved(error)) this.show(undefined)
        else console.error('dsh-tiller: no status:', error)
      })
    return this.refreshes
  }

  private slotReport(): Record<string, string[]> {
    const slots = [...this.missingSlots].map(([id, missing]) => [id, missing()] as const)
    return Object.fromEntries(slots.filter(([, missing]) => missing.length > 0))
  }

  /** The host's own plugins declare their slots as they load, so a report waits for them. */
  private readonly reportSlots = (): void => {
    setTimeout(() => {
      if (!this.ended && JSON.stringify(this.slotReport()) !== this.toldSlots) this.refresh()
    }, SLOT_REPORT_DELAY_MS)
  }

  private showSkew(trouble: Trouble | undefined): void {
    if (trouble === this.skew?.trouble) return
    this.skew?.notice.dispose()
    this.skew = trouble && { trouble, notice: showNotice(this.scope, trouble) }
  }

  private show(status: TillerStatus | undefined): void {
    if (this.ended) return
    // First, because another version's status may be one that the views cannot read.
    this.showSkew(status && skewFrom(status.version))
    if (status) this.wasm.setStatus(status)
    this.status = status
    for (const [id, views] of Object.entries(this.views) as [FeatureId, FeatureViews][]) {
      const feature = status?.features.find((feature) => feature.id === id)
      // Settings stays even when the gate is off, to say why.
      const on = feature !== undefined && (id === 'core' || !feature.off)
      const shown = this.shown.get(id)
      if (on && !shown) {
        const fiber = using(this.scope, ['slots'], (scope) => {
          if (id === 'core') addStyle(scope, TILLER_CSS)
          this.missingSlots.set(
            id,
            watchSlots(() => views(this, scope), this.reportSlots),
          )
          this.reportSlots()
        })
        this.shown.set(id, fiber)
      } else if (!on && shown) {
        shown.dispose()
        this.shown.delete(id)
        this.missingSlots.delete(id)
      }
    }
  }
}
