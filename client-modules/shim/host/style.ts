import type { Context } from './context.ts'

export function addStyle(ctx: Context, css: string): void {
  ctx.effect(() => {
    const style = document.createElement('style')
    // Untagged, it would be claimed by whichever plugin loads next, and removed with that one.
    style.dataset.plugin = 'dsh-tiller'
    style.textContent = css
    document.head.append(style)
    return () => style.remove()
  })
}
