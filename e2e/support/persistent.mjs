// An agent preset whose shell lives on from call to call.

import { appendFileSync, cpSync } from 'node:fs'
import { join } from 'node:path'
import { HOST, ON_OLD_HOST } from './home.mjs'

const PLANNING = {
  id: 'planning',
  name: 'cordis:group',
  group: true,
  isolate: { planMode: true },
  config: [{ id: 'plan-mode', name: '@deepseek-ai/dsh-plan-mode', config: { section: 'Plan.' } }],
}

/** A preset with a persistent shell, the text editor and a plan mode. Gives the patch rows that it needs. */
export function addPersistentPreset(home) {
  if (ON_OLD_HOST) {
    const folder = join(home.path, '.agent-presets/persistent')
    cpSync(join(HOST, 'node_modules/@deepseek-ai/dsh/config/agent-presets/minimal'), folder, {
      recursive: true,
    })
    appendFileSync(join(folder, 'agent.cordis.yml'), `\n- ${JSON.stringify(PLANNING)}\n`)
    return []
  }
  const row = (id) => ({ id, name: `@deepseek-ai/dsh-${id}` })
  const config = ['terminal', 'terminal-bash', 'tool-bash-persistent'].map(row)
  const shell = { id: 'shell', name: 'cordis:group', group: true, isolate: { terminals: true }, config }
  const plugins = [shell, row('tool-str-replace-editor'), PLANNING]
  return [{ insert: [{ ...row('agent-preset'), config: { id: 'persistent', plugins } }] }]
}
