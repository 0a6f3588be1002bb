// A row for the wheel's single-file DSH. It copies the package tree out of the executable, and exits.

import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** `cpSync` cannot see into the executable. */
function copy(from, to) {
  if (!statSync(from).isDirectory()) return writeFileSync(to, readFileSync(from))
  mkdirSync(to, { recursive: true })
  for (const name of readdirSync(from)) copy(join(from, name), join(to, name))
}

export function apply(_ctx, { to }) {
  copy(/^.*?\/node(?=\/)/.exec(process.argv[1])[0], to)
  process.exit(0)
}
