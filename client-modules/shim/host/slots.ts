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

interface SessionState {
  running: boolean
  blank: boolean
  /** 0.1 */
  composerPhase?: string
  /** 0.2 */
  promptAttempted?: boolean
}

/** What every session-scoped slot passes. */
export interface SessionProps {
  sessionId: string
  useProjection<T>(key: string): T | undefined
  useSession<T>(select: (session: SessionState) => T): T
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

interface SlotWatch {
  missing: Set<Seat>
  changed(): void
}

let watching: SlotWatch | undefined

/**
 * Runs `fill`, and gives a way to ask which of its slots the host has not declared. A view put there
 * would otherwise just never appear.
 */
export function watchSlots(fill: () => void, changed: () => void): () => string[] {
  const missing = new Set<Seat>()
  watching = { missing, changed }
  try {
    fill()
  } finally {
    watching = undefined
  }
  return () => [...new Set([...missing].map(({ name }) => name))]
}

/** Draws `component` in the slot whenever the host declares it, for as long as `scope` lives. */
export function fillSlot<Props>(scope: Scope<'slots'>, seat: Seat, component: ComponentType<Props>): void {
  const watch = watching
  watch?.missing.add(seat)
  scope.slots.inject(seat.name, () => {
    if (watch?.missing.delete(seat)) watch.changed()
    try {
      return scope.slots.register(seat, component)
    } catch (error) {
      console.error(`dsh-tiller: could not take ${seat.name}:`, error)
      return () => {}
    }
  })
}
