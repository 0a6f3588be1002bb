// Turns the wheel into a DSH that Node runs: `node unpack.mjs <the installed wheel> <destination>`.
// As shipped, the executable's web profile cannot load its workspace controller.

import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const [wheel, to] = process.argv.slice(2)
const executable = join(wheel, 'deepseek_harness_runtime/runtime/deepseek-harness-sdk-runtime-linux-x64')
const modules = join(to, 'node_modules')

const home = join(wheel, 'home')
const patch = join(wheel, 'patch.yml')
const copyOut = { id: 'copy-out', name: join(import.meta.dirname, 'copy-out.mjs'), config: { to } }
mkdirSync(home, { recursive: true })
writeFileSync(patch, JSON.stringify([{ id: 'deepseek-account', disabled: true }, { insert: [copyOut] }]))
execFileSync(executable, ['--profile', 'web', '--patch', patch], {
  env: { ...process.env, DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1' },
  stdio: 'inherit',
  timeout: 300_000,
})

const picker = '@deepseek-ai/dsh-host-directory-picker'
const addon = '@deepseek-ai/node-addon-system-linux-x64/bin/landlock-run'
for (const [from, path] of [
  [join(modules, `@deepseek-ai/dsh/node_modules/${picker}-browse/node_modules/${picker}`), picker],
  [join(import.meta.dirname, 'node_modules', addon), addon],
  [`${executable}-rg`, '@vscode/ripgrep-linux-x64/bin/rg'],
]) {
  cpSync(from, join(modules, path), { recursive: true })
}
