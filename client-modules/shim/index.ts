// The client plugin. If the Wasm cannot run, it registers nothing, and the host's own controls stay.

import { brainstormViews } from './brainstorm.ts'
import { type Context, using } from './host/context.ts'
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
    let panicked = false
    const replace = (message: string): void => {
      if (panicked) return
      panicked = true
      console.error('dsh-tiller:', message)
      // The trap has yet to unwind through whoever called in.
      setTimeout(async () => {
        await fiber.dispose()
        if (restarts++ < MAX_RESTARTS) start()
      })
    }
    const fiber = using(ctx, ['connection', 'locale'], (scope) => void new Page(wasm, scope, VIEWS, replace))
  }
  const start = (): void => {
    run().catch((error: unknown) =>
      console.error("dsh-tiller: this browser cannot run Tiller's views:", error),
    )
  }
  start()
}
