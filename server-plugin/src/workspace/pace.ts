// Loops over a whole project's files that leave the event loop free.

import { setImmediate as nextTurn } from 'node:timers/promises'

const SLICE_MS = 4
/** Enough to keep Node's threads busy, and few enough that DSH's own file work does not wait. */
const AT_ONCE = 16

export async function each<T>(items: Iterable<T>, visit: (item: T) => unknown): Promise<void> {
  let [count, since] = [0, performance.now()]
  for (const item of items) {
    visit(item)
    if (++count % 128 === 0 && performance.now() - since > SLICE_MS) {
      await nextTurn()
      since = performance.now()
    }
  }
}

/** `visit` must wait for I/O. After a failure, no further item is begun. */
export async function eachAtOnce<T>(items: Iterable<T>, visit: (item: T) => Promise<unknown>): Promise<void> {
  const queue = (function* () {
    yield* items
  })()
  const work = async (): Promise<void> => {
    for (const item of queue) await visit(item)
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work))
}
