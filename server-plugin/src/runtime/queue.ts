// Runs jobs one at a time, in the order given. A job that fails does not stop the next.

export class Queue {
  #last: Promise<unknown> = Promise.resolve()

  run<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#last.then(job)
    this.#last = result.catch(() => {})
    return result
  }

  /** Settles once the jobs given so far have ended. Never rejects. */
  ended(): Promise<unknown> {
    return this.#last
  }
}

/** One queue for each key, kept only while it has jobs. */
export class Queues {
  readonly #queues = new Map<string, Queue>()

  run<T>(key: string, job: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(key) ?? new Queue()
    this.#queues.set(key, queue)
    const result = queue.run(job)
    const ended = queue.ended()
    void ended.then(() => queue.ended() === ended && this.#queues.delete(key))
    return result
  }
}
