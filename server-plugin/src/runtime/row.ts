// A feature's Cordis row. Whatever goes wrong inside one is reported in its status, and DSH goes on.

import type { FeatureId, Lang, RowFacts } from '../../generated/core.js'
import type { Command } from '../host/commands.ts'
import { type LiveConfig, onConfigEdit } from '../host/config.ts'
import type { Fiber, Scope, ServiceName } from '../host/context.ts'
import { everyRowStarted } from '../host/loader.ts'
import type { Reach } from '../host/rpc.ts'
import { MissingSeam } from '../host/seams.ts'
import { type Agent, lackedForLogs } from '../host/session.ts'
import { followSettings, savesToPatch } from '../host/settings.ts'
import { offerToServePages } from '../status/serving.ts'
import { RowConfig } from './config.ts'
import { core } from './core.ts'
import { type DescribedCommand, registerDescribed } from './described.ts'
import { type Endpoint, hub, type LoadedRow, messageOf } from './hub.ts'
import { readerLang } from './lang.ts'

export interface Attachment {
  /** False while a service is missing, or if attaching threw. */
  attached: boolean
  failure?: string | undefined
  /** The method that a service lacked, if that is why attaching threw. */
  lacked?: string | undefined
}

/** `Config` is the feature's config type from Rust. */
export class Row<Config> implements LoadedRow {
  readonly settings: RowConfig
  failure: string | undefined
  private readonly required = new Map<Attachment, ServiceName[]>()
  private readonly optional: Attachment[] = []
  private readonly parts: Fiber[] = []
  private readonly seams: (() => string | undefined)[] = []
  private readonly takenCommands = new Set<string>()
  private readonly reporters: ((lang: Lang) => string[])[] = []
  private readonly configListeners = new Set<(config: Config) => void>()

  constructor(
    readonly ctx: Scope,
    private readonly id: FeatureId,
    patch: LiveConfig,
  ) {
    this.settings = new RowConfig(id, patch.get())
    onConfigEdit(ctx, () => {
      this.settings.repatch(patch.get())
      this.configChanged()
    })
    // Not one of the feature's parts: Settings goes on working while the feature is off.
    this.optional.push(this.attach(['settings'], (scope) => this.followSettings(scope), []))
  }

  /** Every key, valid. The same object until a value changes. */
  get config(): Config {
    return this.settings.resolved.values as Config
  }

  get lang(): Lang {
    return readerLang(this.ctx)
  }

  /** Calls `listener` after each change of config, for as long as `scope` lives. */
  onConfig(scope: Scope, listener: (config: Config) => void): void {
    scope.effect(() => {
      this.configListeners.add(listener)
      return () => this.configListeners.delete(listener)
    })
  }

  /** Attaches a part without which the feature is off. */
  needs<K extends ServiceName>(services: K[], attach: (scope: Scope<K>) => void): Attachment {
    const attachment = this.attach(services, attach)
    this.required.set(attachment, services)
    return attachment
  }

  /** Attaches a part that the feature can do without. Use `report` to say what is lost. */
  uses<K extends ServiceName>(services: K[], attach: (scope: Scope<K>) => void): Attachment {
    const attachment = this.attach(services, attach)
    this.optional.push(attachment)
    return attachment
  }

  /** The feature is off for as long as `lacked` names a seam. Its parts stay, and must then do nothing. */
  needsSeam(lacked: () => string | undefined): void {
    this.seams.push(lacked)
  }

  /** Turns the feature off if sessions' logs cannot be read, which only a session can show. */
  needsLogs(): void {
    let lacked: string | undefined
    this.needsSeam(() => lacked)
    const check = ({ session }: Agent): void => {
      lacked ??= lackedForLogs(session)
      if (!lacked) return
      for (const part of this.parts.splice(0)) part.dispose()
      hub.onStatusChange?.()
    }
    this.ctx.on('agent/created', ({ agent }) => check(agent), { prepend: true })
    this.ctx.get('agents')?.list?.().slice(0, 1).forEach(check)
  }

  /** Registers a slash command, unless another plugin has the name. A throw becomes its error text. */
  command(scope: Scope<'commands'>, command: DescribedCommand): void {
    const handler: Command['handler'] = async (invocation) => {
      try {
        return await command.handler(invocation)
      } catch (error) {
        return { kind: 'error', text: messageOf(error) }
      }
    }
    const register = (): void => {
      try {
        registerDescribed(scope, { ...command, handler }, this.lang)
        this.takenCommands.delete(command.name)
      } catch {
        this.takenCommands.add(command.name)
        hub.onStatusChange?.()
      }
    }
    scope.effect(() => {
      let wanted = true
      // A plugin that finds its command taken fails, and DSH's start with it. So the others choose first.
      void everyRowStarted(scope).then(() => wanted && register())
      return () => {
        wanted = false
      }
    })
  }

  /** Answers the browser's calls to `endpoint` for as long as `scope` lives. */
  rpc(scope: Scope, endpoint: string, handle: Endpoint['handle'], reach: Reach = 'trusted-host'): void {
    scope.effect(() => {
      const entry = { reach, handle }
      hub.endpoints.set(endpoint, entry)
      return () => hub.endpoints.get(endpoint) === entry && hub.endpoints.delete(endpoint)
    })
  }

  /** Adds lines under the feature in `/tiller` and Settings. */
  report(lines: (lang: Lang) => string[]): void {
    this.reporters.push(lines)
  }

  facts(lang: Lang): RowFacts {
    const waiting = [...this.required].filter(([{ attached }]) => !attached)
    const missing = waiting.flatMap(
      ([{ lacked }, services]) => lacked ?? services.filter((name) => !this.ctx.get(name)),
    )
    const faults = this.optional.flatMap(({ failure }) => failure ?? [])
    const notes = this.reporters.flatMap((lines) => {
      try {
        return lines(lang)
      } catch (error) {
        return messageOf(error)
      }
    })
    return {
      id: this.id,
      config: savesToPatch(this.ctx) ? this.settings.resettingPatch : this.settings.resolved,
      missing: [...new Set([...missing, ...this.seams.flatMap((lacked) => lacked() ?? [])])],
      missingSlots: hub.missingSlots.get(this.id) ?? [],
      failure: this.failure ?? waiting.find(([{ failure, lacked }]) => failure && !lacked)?.[0].failure,
      faults,
      takenCommands: [...this.takenCommands],
      notes,
    }
  }

  // A top-level `inject` of a service that the profile lacks would abort DSH's start.
  private attach<K extends ServiceName>(
    services: K[],
    attach: (scope: Scope<K>) => void,
    parts = this.parts,
  ): Attachment {
    const attachment: Attachment = { attached: false }
    const update = (outcome: Attachment): void => {
      Object.assign(attachment, { failure: undefined, lacked: undefined }, outcome)
      hub.onStatusChange?.()
    }
    const part = this.ctx.inject(services, (scope) => {
      try {
        attach(scope)
        update({ attached: true })
        scope.effect(() => () => update({ attached: false }))
      } catch (error) {
        scope.logger.warn(error)
        const lacked = error instanceof MissingSeam ? error.seam : undefined
        update({ attached: false, failure: messageOf(error), lacked })
        // What it registered before it threw would go on running, in a feature that is shown as off.
        queueMicrotask(() => part.dispose())
      }
    })
    parts.push(part)
    return attachment
  }

  private configChanged(): void {
    for (const listener of this.configListeners) listener(this.config)
    hub.onStatusChange?.()
  }

  private followSettings(scope: Scope<'settings'>): void {
    const namespace = core((c) => c.rowId(this.id))
    followSettings(this.ctx, scope, namespace, {
      changed: (section) => {
        this.settings.save(section)
        this.configChanged()
      },
      faults: (section) =>
        this.settings.problems(section).map(({ key, why }) => ({ key, message: why[this.lang] })),
    })
  }
}

/** Makes a row's `apply`. The row must also export `Config` from host/config.ts. */
export function featureRow<Config>(
  id: FeatureId,
  start: (row: Row<Config>) => void,
): (ctx: Scope, patch: LiveConfig) => void {
  return (ctx, patch) => {
    let row: Row<Config> | undefined
    try {
      const loaded = new Row<Config>(ctx, id, patch)
      row = loaded
      ctx.effect(() => {
        hub.rows.set(id, loaded)
        hub.onStatusChange?.()
        return () => {
          if (hub.rows.get(id) === loaded) hub.rows.delete(id)
          hub.onStatusChange?.()
        }
      })
      offerToServePages(loaded, id)
      start(loaded)
    } catch (error) {
      // Without a row there is no status to carry this, and the stock profiles print no log.
      if (row) row.failure = messageOf(error)
      else console.error(`dsh-tiller: ${id} could not start:`, error)
    }
  }
}
