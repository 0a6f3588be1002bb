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
