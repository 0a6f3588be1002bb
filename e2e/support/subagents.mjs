// On 0.2 a subagent always runs in the background, so a script that builds on its work has to wait.

import { textOf } from './mock.mjs'
import { atRest } from './session.mjs'

/** A step that is held until every subagent that the conversation has started is idle. */
export const afterSubagents =
  (dsh, step = 'Done.') =>
  async ({ messages }) => {
    const results = messages.filter(({ role }) => role === 'tool').map(textOf)
    const started = results.flatMap((text) => /^started subagent (\S+)/.exec(text)?.[1] ?? [])
    if (started.length > 0) await atRest(dsh, started)
    return step
  }
