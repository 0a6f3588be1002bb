// The current branch, for a push that the person asked for.

import type { Checkout } from '../../generated/core.js'
import type { Agent } from '../host/session.ts'
import { narrowCall, type ToolExecution } from '../host/tools.ts'
import { git } from '../workspace/git.ts'

const checkouts = new WeakMap<ToolExecution, Checkout>()

export const knownCheckout = (exec: ToolExecution): Checkout | undefined => checkouts.get(exec)

export async function learnCheckout(exec: ToolExecution, { session }: Agent): Promise<void> {
  const folder = session.header.cwd
  if (!folder || checkouts.has(exec) || !narrowCall(exec).input?.includes('push')) return
  const head = await git(['-C', folder, 'symbolic-ref', '--short', 'HEAD']).catch(() => undefined)
  checkouts.set(exec, { folder, branch: head?.bytes.toString().trim() })
}
