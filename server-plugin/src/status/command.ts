// The `/tiller` command.

import { checkCommand } from '../gate/request.ts'
import type { Command, CommandResult } from '../host/commands.ts'
import { core } from '../runtime/core.ts'
import type { Row } from '../runtime/row.ts'
import { currentStatus } from './status.ts'

export function tillerCommand(row: Row<unknown>): Command {
  return {
    name: 'tiller',
    description: "Show Tiller's features, or check a shell command against read-only mode",
    input: { hint: '[check <shell command>]' },
    async handler({ rawInput }): Promise<CommandResult> {
      const { lang } = row
      const command = core((c) => c.readTillerCommand(rawInput, lang))
      switch (command.verb) {
        case 'status': {
          const status = await currentStatus(lang)
          return { kind: 'success', text: core((c) => c.statusText(status, lang)) }
        }
        case 'check':
          return { kind: 'success', text: checkCommand(command.command, lang) }
        case 'help':
          return { kind: 'success', text: command.text }
        case 'mistyped':
          return { kind: 'error', text: command.text }
      }
    },
  }
}
