import { setTimeout as sleep } from 'node:timers/promises'

/** Generous, because it only ever elapses on a failure. */
export const PATIENCE_MS = Number(process.env.TILLER_PATIENCE_MS ?? 90_000)

/** Resolves with the first truthy result of `probe`. A probe that throws is tried again. */
export async function until(what, probe, patience = PATIENCE_MS) {
  const deadline = Date.now() + patience
  let cause
  for (let pause = 15; Date.now() < deadline; pause = Math.min(pause * 1.4, 250)) {
    try {
      const result = await probe()
      if (result) return result
    } catch (error) {
      cause = error
    }
    await sleep(pause)
  }
  throw new Error(`Timed out waiting for ${what}`, { cause })
}
