// Adding an agent preset on 0.2, where a preset is a row of the profile's patch.

import { readFile, realpath, rename, stat, writeFile } from 'node:fs/promises'
import { Queue } from '../runtime/queue.ts'
import type { Context } from './context.ts'

interface ConfigEditor {
  /** The profile's patch. */
  documentPath: string
  entries(): { options: { name: string; config?: { id?: unknown; plugins?: unknown } } }[]
}

declare module './context.ts' {
  interface Services {
    configEditor: ConfigEditor
    hmr: { runExclusive?<T>(edit: () => Promise<T>): Promise<T> }
  }
}

export interface PresetRow {
  id: string
  /** The id of the preset that it is declared like, and whose plugins it gets by default. */
  like: string
  /** `name` and `description`, as lines of YAML. */
  metadata: string
  /** As YAML. */
  plugins?: string
}

const edits = new Queue()

const indent = (text: string, spaces: number): string => text.replace(/^(?=.)/gm, ' '.repeat(spaces))

/** The text is added to, never parsed and rewritten, so the person's comments and `!!js` values stay. */
function appended(patch: string, row: string): string | undefined {
  const lines = patch.replace(/^\uFEFF/, '').split(/\r?\n/)
  const content = lines.filter((line) => !/^\s*(#|$)/.test(line))
  if (/^---\s*(#|$)/.test(content[0] ?? '')) content.shift()
  const [first = '-'] = content
  const isEmptyList = content.length === 1 && /^\s*\[\s*\]\s*(#|$)/.test(first)
  const margin = isEmptyList ? 0 : /^( *)-(\s|$)/.exec(first)?.[1]?.length
  if (margin === undefined || content.some((line) => /^(---|\.\.\.)(\s|$)/.test(line))) return undefined
  const newline = patch.includes('\r\n') ? '\r\n' : '\n'
  const kept = isEmptyList ? patch.replace(/^(\uFEFF?)[ \t]*\[\s*\]/m, '$1') : patch
  const gap = kept === '' || kept.endsWith('\n') ? '' : newline
  return kept + gap + indent(row, margin).replace(/\r?\n/g, newline)
}

async function replaceFile(path: string, text: string): Promise<void> {
  const target = await realpath(path).catch(() => path)
  const mode = (await stat(target).catch(() => undefined))?.mode ?? 0o600
  const draft = `${target}.${process.pid}.tmp`
  await writeFile(draft, text, { mode, flush: true })
  await rename(draft, target)
}

/** Resolves with the patch's path, and whether the row was there already. Undefined if this host has no such rows. */
export async function addPresetRow(
  ctx: Context,
  { id, like, metadata, plugins: own }: PresetRow,
): Promise<{ path: string; added: boolean } | undefined> {
  const editor = ctx.get('configEditor')
  const original = editor?.entries().find(({ options: { config } }) => config?.id === like && config.plugins)
  const plugins = own ?? (original && (await ctx.get('agentPresets')?.readDocument?.(like))?.content)
  if (!editor || !original || !plugins) return undefined
  const rowId = `tiller-preset-${id}`
  const config = `id: ${id}\n${metadata.trimEnd()}\nplugins:\n${indent(plugins.trimEnd(), 2)}\n`
  const declaration = `- id: ${rowId}\n  name: ${JSON.stringify(original.options.name)}\n  config:\n${indent(config, 4)}`
  const path = editor.documentPath
  const edit = async (): Promise<boolean> => {
    const patch = await readFile(path, 'utf8').catch((error) =>
      error.code === 'ENOENT' ? '' : Promise.reject(error),
    )
    // It may be disabled, or not loaded yet. A second row with its id would stop DSH from starting.
    if (new RegExp(`^[^#\\n]*\\b${rowId}\\b`, 'm').test(patch)) return false
    const edited = appended(patch, `- insert:\n${indent(declaration, 4)}`)
    if (!edited) throw new Error(`${path} must be one YAML list with each row starting on a line with "- "`)
    await replaceFile(path, edited)
    return true
  }
  // The host's own edits of the patch take turns there.
  const added = edits.run(() => ctx.get('hmr')?.runExclusive?.(edit) ?? edit())
  return { path, added: await added }
}
