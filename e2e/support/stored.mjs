// Sessions and settings as an earlier release stored them. fixtures/stored/record.mjs says what each holds.

import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { parse } from 'yaml'
import { ROOT } from './home.mjs'

/** Stands in a stored log for the folder that holds the workspaces. */
export const PROJECTS = '/PROJECTS'

/** The folder in which DSH keeps a workspace's sessions. */
function folderFor(cwd) {
  const escaped = (char) => `~${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
  return `--${cwd
    .slice(1)
    .replaceAll('/', '-')
    .replace(/[^\w.-]/g, escaped)}--`
}

/**
 * Puts them in a home before its first start, so call it from `prepare`. Each workspace gets its files as they
 * were left. Gives a `Session` for each log, by its file's name, and the `settings`.
 */
export function loadStored(dsh, release = '0.1.0') {
  const from = join(ROOT, 'e2e/fixtures/stored', release)
  const read = (name) => readFileSync(join(from, name), 'utf8')
  const projects = parse(read('projects.yaml'))
  const sessions = {}
  for (const file of globSync('*.jsonl', { cwd: from })) {
    const log = read(file).replaceAll(PROJECTS, JSON.stringify(dsh.home.folder).slice(1, -1))
    const [header, events] = log.split(/(?<=^.*\n)/)
    const { id, cwd } = JSON.parse(header)
    const folder = join(dsh.home.path, 'sessions', folderFor(cwd), id)
    for (const path of [folder, cwd]) mkdirSync(path, { recursive: true })
    // The header has a frame to itself.
    writeFileSync(
      join(folder, 'session.jsonl.zstd'),
      Buffer.concat([zstdCompressSync(header), zstdCompressSync(events)]),
    )
    const session = dsh.session(id, cwd)
    for (const [path, text] of Object.entries(projects[basename(cwd)])) session.writeFile(path, text)
    sessions[basename(file, '.jsonl')] = session
  }
  const settings = parse(read('settings.yaml'))
  dsh.home.settings = { ...settings, ...dsh.home.settings }
  return { sessions, settings }
}
