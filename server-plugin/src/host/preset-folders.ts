// 0.1 keeps a person's presets in folders. 0.2 ignores them, and cannot resume a session whose preset is gone.

import { existsSync, readFileSync } from 'node:fs'
import { appendFile, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Scope } from './context.ts'
import { everyRowStarted } from './loader.ts'
import type { Plugin } from './preset-edits.ts'
import { type AgentPresets, addAsRow, isListed, STANDARD } from './presets.ts'

declare module './context.ts' {
  interface Services {
    profileContext: { home: string }
  }
  interface Events {
    'connection/request'(request: unknown, response: unknown, next: () => Promise<void>): Promise<void>
  }
}

/** In the folder. It lists the patches that were given the preset, so that a row the person deletes stays deleted. */
const CARRIED_TO = 'carried-to.txt'
const PROBE_PRESET = 'tiller-probe'

export type Carried =
  /** `lost`: the plugins whose edits this DSH could not load. */
  | { folder: string; lost: string[] }
  /** The patch has a row for the preset, which has not loaded. */
  | 'present'
  /** No row declares the standard preset. */
  | 'unsupported'

/** Only 0.2 has these. */
export const CARRYING = ['agentPresets', 'configEditor', 'profileContext'] as const
type Carrying = Scope<(typeof CARRYING)[number]>

/** Gives the profile the preset `id` that 0.1 left in a folder, once. Undefined if there is nothing to do. */
export async function carryPresetOver(scope: Carrying, id: string): Promise<Carried | undefined> {
  const folder = join(scope.profileContext.home, '.agent-presets', id)
  const [mark, line] = [join(folder, CARRIED_TO), `${scope.configEditor.documentPath}\n`]
  if (!existsSync(folder) || (existsSync(mark) && readFileSync(mark, 'utf8').includes(line))) return undefined
  const carried = everyRowStarted(scope).then(() => carry(scope, id, folder))
  // A page that is already open asks for its session at once.
  const release = scope.on('connection/request', (_request, _response, next) => carried.then(next, next))
  const outcome = await carried.finally(release)
  // The next start tries again.
  if (typeof outcome !== 'string') await appendFile(mark, line)
  return outcome
}

async function carry(scope: Carrying, id: string, folder: string): Promise<Carried | undefined> {
  const presets = scope.agentPresets
  if (await isListed(presets, id)) return undefined
  if (!(await isListed(presets, STANDARD))) return 'unsupported'
  const { editsIn, readYaml, writeYaml } = await import('./preset-edits.ts')
  const read = async (name: string): Promise<unknown> => readYaml(await readFile(join(folder, name), 'utf8'))
  let plugins = readYaml((await presets.readDocument?.(STANDARD))?.content ?? '') as Plugin[]
  const lost: string[] = []
  for (const edit of editsIn((await read('agent.cordis.yml')) as Plugin[], folder, plugins)) {
    const edited = edit.apply(plugins)
    if (await loads(presets, edited)) plugins = edited
    else lost.push(edit.id)
  }
  // 0.1 shows a preset whose metadata cannot be read, under its id.
  const { name = id, description } = Object(await read('preset.yml').catch(() => undefined))
  const added = await addAsRow(scope, presets, {
    id,
    metadata: writeYaml({ name, description }),
    plugins: writeYaml(plugins),
  })
  return typeof added === 'string' ? added : { folder, lost }
}

async function loads(presets: AgentPresets, plugins: Plugin[]): Promise<boolean> {
  const unregister = await presets.register?.({ id: PROBE_PRESET, plugins: structuredClone(plugins) })
  try {
    return (await presets.resolve(PROBE_PRESET)).broken === undefined
  } finally {
    await unregister?.()
  }
}
