// One listener on sessions' logs for all the rows. The host pays for each listener on every event, and on
// 0.1 every streamed chunk is an event.

import type { Events, Scope } from './context.ts'

interface Subscriber {
  scope: Scope
  listener: Events['session/event']
}

const subscribers = new Set<Subscriber>()
/** The subscriber in whose scope the listener is registered. */
let owner: Subscriber | undefined

function listenThrough(subscriber: Subscriber): void {
  subscriber.scope.on('session/event', (session, event) => {
    if (event.type === 'assistant/chunk' || owner !== subscriber) return
    for (const { scope, listener } of subscribers) {
      try {
        listener(session, event)
      } catch (error) {
        scope.logger.warn(error)
      }
    }
  })
  owner = subscriber
}

function handOver(): void {
  owner = undefined
  for (const heir of subscribers) {
    try {
      listenThrough(heir)
      return
    } catch {
      // Its scope is ending too, and takes no more listeners.
    }
  }
}

/** Calls `listener` with each event but a streamed chunk, for as long as `scope` lives. */
export function followLogs(scope: Scope, listener: Subscriber['listener']): void {
  const subscriber = { scope, listener }
  scope.effect(() => {
    subscribers.add(subscriber)
    return () => {
      subscribers.delete(subscriber)
      if (owner === subscriber) handOver()
    }
  })
  if (!owner) listenThrough(subscriber)
}
