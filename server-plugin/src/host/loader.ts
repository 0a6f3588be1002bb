// The loader that starts the profile's rows, all at once.

import type { Context } from './context.ts'

declare module './context.ts' {
  interface Services {
    loader: { await(): Promise<void> }
  }
}

/** Resolves once every row has started or failed. A row must never wait for this while it starts. */
export async function everyRowStarted(ctx: Context): Promise<void> {
  await ctx
    .get('loader')
    ?.await()
    .catch(() => {})
}
