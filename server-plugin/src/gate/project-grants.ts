// What the person has allowed for every session in a workspace. It is kept in DSH's home, where no project can add to it.

import { createHash, randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { GateGrant } from '../../generated/core.js'
import type { Context } from '../host/context.ts'
import { dshHome } from '../host/home.ts'
import { core } from '../runtime/core.ts'

function fileFor(ctx: Context, folder: string): string {
  const name = createHash('sha256').update(folder).digest('hex').slice(0, 24)
  return join(dshHome(ctx) ?? '', 'tiller', 'allowed', `${name}.json`)
}

function stored(file: string): string {
  try {
    return readFileSync(file, 'utf8')
  } catch {
    return ''
  }
}

export function projectGrants(ctx: Context, folder: string): GateGrant[] {
  const text = stored(fileFor(ctx, folder))
  return text ? core((c) => c.gateProjectGrants(text, folder)) : []
}

export function recordProjectGrant(ctx: Context, folder: string, grant: GateGrant): void {
  const file = fileFor(ctx, folder)
  const draft = `${file}.${randomUUID()}`
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  writeFileSync(
    draft,
    core((c) => c.gateWithProjectGrant(stored(file), folder, grant)),
    { flush: true },
  )
  renameSync(draft, file)
}
