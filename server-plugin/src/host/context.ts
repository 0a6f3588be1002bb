// The part of Cordis that Tiller uses. The host's packages are never imported, so that
// installing Tiller cannot bring a second copy of one.

/** Host services by name. Each adapter in this folder adds the ones it knows. */
export interface Services {
  logger: { warn(...parts: unknown[]): void }
}

/** Host events by name, as listener types. Each adapter adds the ones it knows. */
export interface Events {
  'settings/document-updated'(namespace: string, revision: number): void
}

export type ServiceName = keyof Services

/** A context in which the named services are present. What it registers is undone when one goes away. */
export type Scope<K extends ServiceName = never> = Context & Pick<Services, K | 'logger'>

/** A plugin, or a scope nested in one. */
export interface Fiber {
  dispose(): unknown
}

export interface Context {
  fiber: Fiber
  get<K extends ServiceName>(name: K): Services[K] | undefined
  inject<K extends ServiceName>(names: K[], attach: (scope: Scope<K>) => void): Fiber
  effect(start: () => () => unknown): () => unknown
  on<K extends keyof Events>(name: K, listener: Events[K], options?: { prepend?: boolean }): () => unknown
  emit<K extends keyof Events>(name: K, ...args: Parameters<Events[K]>): void
}
