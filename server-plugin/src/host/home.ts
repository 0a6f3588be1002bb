// DSH's home folder.

import type { Context } from './context.ts'

declare module './context.ts' {
  interface Services {
    dshHomePath: (...segments: string[]) => string
  }
}

/** The launcher provides it before any plugin loads. */
export function dshHome(ctx: Context): string | undefined {
  return ctx.get('dshHomePath')?.()
}
