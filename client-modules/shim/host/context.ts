// The part of the host's browser-side Cordis that Tiller uses.

/** Host services by name. Each adapter in this folder adds the ones it knows. */
export interface Services {
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void }
}

export type ServiceName = keyof Services

export type Scope<K extends ServiceName = never> = Context & Pick<Services, K>

export interface Fiber {
  dispose(): unknown
}

export interface Context {
  get<K extends ServiceName>(name: K): Services[K] | undefined
  inject<K extends ServiceName>(names: K[], attach: (scope: Scope<K>) => void): Fiber
  effect(start: () => () => unknown): () => unknown
  on(name: 'connection/reset', listener: () => void): () => unknown
  /** A command typed in this page has been answered. */
  on(
    name: 'command/executed',
    listener: (session: string, name: string, result: { kind: string; text?: string }) => void,
  ): () => unknown
}

/**
 * Attaches a part for as long as the host has the services. Nothing may throw out of a client
 * plugin, nor wait at its top level for a missing service: either replaces the whole page with an error.
 */
export function using<K extends ServiceName>(
  ctx: Context,
  names: K[],
  attach: (scope: Scope<K>) => void,
): Fiber {
  return ctx.inject(names, (scope) => {
    try {
      attach(scope)
    } catch (error) {
      console.error('dsh-tiller:', error)
    }
  })
}
