// Saving a setting through the host, so that the host decides who may.

import { type Scope, using } from './context.ts'

/** One row's settings. */
interface Form {
  getSnapshot(): { writable: boolean; user?: Record<string, unknown> }
  subscribe(listener: () => void): () => void
  /** 0.2 resolves with whether the host accepted it. 0.1 resolves with nothing, even when it refuses. */
  set(key: string, value: unknown): Promise<boolean | undefined>
  unset(key: string): Promise<boolean | undefined>
}

declare module './context.ts' {
  interface Services {
    /** 0.1 */
    settingsScope: { bind(spec: { namespace: string; decode(section: unknown): unknown }): Form }
    /** 0.2 */
    configForms: { get(row: string): Form }
  }
}

export class HostSettings {
  private formOf: ((row: string) => Form) | undefined
  private readonly listeners = new Set<() => void>()

  constructor(ctx: Scope) {
    using(ctx, ['settingsScope', 'connection', 'remote'], (scope) => {
      const bound = new Map<string, Form>()
      this.attach(scope, (namespace) => {
        const form = bound.get(namespace) ?? scope.settingsScope.bind({ namespace, decode: (raw) => raw })
        bound.set(namespace, form)
        return form
      })
    })
    using(ctx, ['configForms'], (scope) => this.attach(scope, (row) => scope.configForms.get(row)))
  }

  readonly isWritable = (): boolean => this.formOf?.('tiller').getSnapshot().writable ?? false

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** `undefined` removes the key. */
  async save(row: string, key: string, value: unknown): Promise<boolean> {
    const form = this.formOf?.(row)
    if (!form) return false
    const accepted = await (value === undefined ? form.unset(key) : form.set(key, value))
    return accepted ?? JSON.stringify(form.getSnapshot().user?.[key]) === JSON.stringify(value)
  }

  private attach(scope: Scope, formOf: (row: string) => Form): void {
    const notify = (): void => {
      for (const listener of this.listeners) listener()
    }
    this.formOf = formOf
    scope.effect(() => formOf('tiller').subscribe(notify))
    scope.effect(() => () => {
      this.formOf = undefined
    })
    notify()
  }
}
