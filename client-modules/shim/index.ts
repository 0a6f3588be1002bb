// The client plugin. If the Wasm cannot run, the host's own controls stay.

import { brainstormViews } from './brainstorm.ts'
import { type Context, using } from './host/context.ts'
import { explainMissingViews, showNotice } from './notice.ts'
import { Page } from './page.ts'
import { planViews } from './plan.ts'
import { settingsViews } from './settings.ts'
import { solViews } from './sol.ts'
import { instantiate } from './wasm.ts'

const VIEWS = {
  core: settingsViews,
  plan: planViews,
  brainstorm: brainstormViews,
  sol: solViews,
}

/** A view that panics every time it is drawn must not loop. */
const MAX_RESTARTS = 3
/** An instance that lasted this long was not in such a loop. */
const HEALTHY_MS = 60_000

export const name = 'tiller'

export function apply(ctx: Context): void {
  let restarts = 0
  let ended = false
  ctx.effect(() => () => {
    ended = true
  })

  const run = async (): Promise<void> => {
    const wasm = await instantiate()
    if (ended) return
    const startedAt = performance.now()
    let panicked = false
    const replace = (message: string): void => {
      if (panicked) return
      panicked = true
      console.error('dsh-tiller:', message)
      // The trap has yet to unwind through whoever called in.
      setTimeout(async () => {
        await fiber.dispose()
        if (ended) return
        if (performance.now() - startedAt > HEALTHY_MS) restarts = 0
        if (restarts++ < MAX_RESTARTS) start()
        else showNotice(ctx, 'stopped')
      })
    }
    const fiber = using(ctx, ['connection', 'locale'], (scope) => void new Page(wasm, scope, VIEWS, replace))
  }
  const start = (): void => {
    run().catch((error: unknown) => {
      console.error("dsh-tiller: this browser cannot run Tiller's views:", error)
      if (!ended) explainMissingViews(ctx)
    })
  }
  start()
}
