// The `/tiller` command.

import { checkCommand } from '../gate/request.ts'
import type { CommandResult } from '../host/commands.ts'
import { stopBuildJobs } from '../plan/build-jobs.ts'
import { core } from '../runtime/core.ts'
import type { DescribedCommand } from '../runtime/described.ts'
import type { Row } from '../runtime/row.ts'
import { confinerFor } from '../workspace/index.ts'
import { currentStatus } from './status.ts'

export function tillerCommand(row: Row<unknown>): DescribedCommand {
  return {
    name: 'tiller',
    description: core((c) => c.tillerDescription()),
    input: { hint: '[check <shell command> | stop]' },
    async handler({ agent, rawInput }): Promise<CommandResult> {
      const { lang } = row
      const command = core((c) => c.readTillerCommand(rawInput, lang))
      switch (command.verb) {
        case 'status': {
          const status = await currentStatus(lang)
          const level = (await confinerFor(row.ctx, agent))?.level ?? 'none'
          const lines = core((c) => [c.statusText(status, lang), c.confineLevelText(level, lang)])
          return { kind: 'success', text: lines.join('\n') }
        }
        case 'stop':
          return { kind: 'success', text: stopBuildJobs(row.ctx, agent) }
        case 'check':
          return { kind: 'success', text: await checkCommand(row.ctx, agent, command.command, lang) }
        case 'help':
          return { kind: 'success', text: command.text }
        case 'mistyped':
          return { kind: 'error', text: command.text }
      }
    },
  }
}
