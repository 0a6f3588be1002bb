// Saving a setting through the host, so that the host decides who may.

import { type Scope, using } from './context.ts'

interface SettingsScope {
  getSnapshot(): { writable: boolean; user?: Record<string, unknown> }
  subscribe(listener: () => void): () => void
  set(key: string, value: unknown): Promise<void>
  unset(key: string): Promise<void>
}

declare module './context.ts' {
  interface Services {
    settingsScope: { bind(spec: { namespace: string; decode(section: unknown): unknown }): SettingsScope }
  }
}

export class HostSettings {
  private bind: ((row: string) => SettingsScope) | undefined
  private readonly listeners = new Set<() => void>()

  constructor(ctx: Scope) {
    using(ctx, ['settingsScope', 'connection', 'remote'], (scope) => {
      const bound = new Map<string, SettingsScope>()
      const bind = (namespace: string): SettingsScope => {
        const section = bound.get(namespace) ?? scope.settingsScope.bind({ namespace, decode: (raw) => raw })
        bound.set(namespace, section)
        return section
      }
      const notify = (): void => {
        for (const listener of this.listeners) listener()
      }
      this.bind = bind
      scope.effect(() => bind('tiller').subscribe(notify))
      scope.effect(() => () => {
        this.bind = undefined
      })
      notify()
    })
  }

  readonly isWritable = (): boolean => this.bind?.('tiller').getSnapshot().writable ?? false

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** `undefined` removes the key. The host resolves even when it refuses, so the result is read back. */
  async save(row: string, key: string, value: unknown): Promise<boolean> {
    const section = this.bind?.(row)
    if (!section) return false
    await (value === undefined ? section.unset(key) : section.set(key, value))
    return JSON.stringify(section.getSnapshot().user?.[key]) === JSON.stringify(value)
  }
}
