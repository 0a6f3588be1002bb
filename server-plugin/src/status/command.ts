// The `/tiller` command.

import { checkCommand } from '../gate/request.ts'
import type { CommandResult } from '../host/commands.ts'
import { core } from '../runtime/core.ts'
import type { DescribedCommand } from '../runtime/described.ts'
import type { Row } from '../runtime/row.ts'
import { currentStatus } from './status.ts'

export function tillerCommand(row: Row<unknown>): DescribedCommand {
  return {
    name: 'tiller',
    description: {
      en: "Show Tiller's features, or check a shell command against read-only mode",
      zh: '查看 Tiller 各功能的状态，或检查只读模式会如何处理一条 shell 命令',
    },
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
