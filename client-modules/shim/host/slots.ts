// The places in the host's page where a plugin may draw.

import type { ComponentType } from 'react'
import type { Scope } from './context.ts'

export interface Seat {
  name: string
  /** In a list slot. */
  id?: string
  order?: number
  label?: () => string
  /** In a keyed slot. */
  key?: string
  /** In a single slot, the lowest wins. */
  priority?: number
}

/** What every session-scoped slot passes. */
export interface SessionProps {
  sessionId: string
  useProjection<T>(key: string): T | undefined
}

interface Slots {
  inject(name: string, register: () => () => unknown): unknown
  register<Props>(seat: Seat, component: ComponentType<Props>): () => unknown
}

declare module './context.ts' {
  interface Services {
    slots: Slots
  }
}

/** Draws `component` in the slot whenever the host declares it, for as long as `scope` lives. */
export function fillSlot<Props>(scope: Scope<'slots'>, seat: Seat, component: ComponentType<Props>): void {
  scope.slots.inject(seat.name, () => {
    try {
      return scope.slots.register(seat, component)
    } catch (error) {
      console.error(`dsh-tiller: could not take ${seat.name}:`, error)
      return () => {}
    }
  })
}
