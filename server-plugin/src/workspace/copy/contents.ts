// Which files a copy holds, and writing them out of the store.

import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { CopyContents } from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import { ALL, settings } from '../git.ts'
import { each } from '../pace.ts'
import { foldersOf, onDisk, parentOf, type RawPath, rawOf, shown } from '../paths.ts'
import type { Store } from '../store.ts'
import { CopyFailed } from './failure.ts'

interface StoredFile {
  mode: string
  id: string
  /** Absent if it was only hashed. */
  bytes: number | undefined
}
export type Listing = Map<RawPath, StoredFile>

export interface CopyFiles {
  stored: Listing
  written: Map<RawPath, { text: string; mode: number }>
  /** Too large for the store, but the same on disk. */
  onDisk: Set<RawPath>
  /** Paths at which the copy must have nothing, whatever the disk has. */
  absent: Set<RawPath>
  lacks: RawPath[]
  /** Where the copy differs from the disk. */
  differing: RawPath[]
}

const LINK = '120000'
const EXECUTABLE = '100755'

/** Reads each snapshot once. */
export function lister(store: Store, signal: AbortSignal): (id: string) => Promise<Listing> {
  const listings = new Map<string, Promise<Listing>>()
  const list = async (id: string): Promise<Listing> => {
    if (!(await store.use(id))) throw new CopyFailed({ kind: 'snapshotGone' })
    const { records } = await store.git(['ls-tree', '-r', '-l', '-z', id], { records: ALL, signal })
    const listing: Listing = new Map()
    await each(records, (record) => {
      const tab = record.indexOf('\t')
      const [mode = '', , id = '', size] = record.slice(0, tab).split(/ +/)
      listing.set(record.slice(tab + 1), { mode, id, bytes: size === 'BAD' ? undefined : Number(size) })
    })
    return listing
  }
  return (id) => {
    const listing = listings.get(id) ?? list(id)
    listings.set(id, listing)
    return listing
  }
}

/** `now` is a snapshot of the disk. */
export async function filesOf(
  { snapshot, replaced }: CopyContents,
  now: Listing,
  list: (id: string) => Promise<Listing>,
): Promise<CopyFiles> {
  const stored = new Map(await list(snapshot))
  const written: CopyFiles['written'] = new Map()
  const absent = new Set<RawPath>()
  for (const { path: named, with: replacement } of replaced) {
    if (!core((core) => core.copyIsPath(named))) throw new Error(`${named} is not a path in the project`)
    const source = 'snapshot' in replacement ? await list(replacement.snapshot) : undefined
    const path = rawPath(named, [source, stored])
    const [before, file] = [stored.get(path), source?.get(path)]
    const adds = file || 'text' in replacement
    // A file or link may stand where the new file needs a folder, or the reverse.
    const inTheWay = adds && !before ? [...foldersOf(path, ''), ...under(path, stored, written)] : []
    for (const other of [path, ...inTheWay]) for (const files of [stored, written]) files.delete(other)
    if (file) stored.set(path, file)
    else if ('text' in replacement)
      written.set(path, { text: replacement.text, mode: before?.mode === EXECUTABLE ? 0o755 : 0o644 })
    else absent.add(path)
  }

  const files: CopyFiles = {
    stored,
    written,
    absent,
    onDisk: new Set(),
    lacks: [],
    differing: [...written.keys()],
  }
  await each(now.keys(), (path) => stored.has(path) || files.differing.push(path))
  await each(stored, ([path, { mode, id, bytes }]) => {
    const isSame = now.get(path)?.id === id
    if (!isSame) files.differing.push(path)
    // A secret's content is in the store if an ordinary file has the same.
    const isSecret = mode !== LINK && core((core) => core.workspaceLooksSecret(path))
    if (bytes !== undefined && !isSecret) return
    stored.delete(path)
    if (isSame && !isSecret && !id.startsWith(core((core) => core.workspaceUnreadablePrefix())))
      return files.onDisk.add(path)
    absent.add(path)
    return files.lacks.push(path)
  })
  return files
}

/** Undoes `shown`, which writes a byte that is not UTF-8 as `\xNN`. */
function rawPath(path: string, listings: (Listing | undefined)[]): RawPath {
  const known = path.includes('\\x') ? listings.flatMap((listing) => [...(listing?.keys() ?? [])]) : []
  return known.find((raw) => shown(raw) === path) ?? rawOf(path)
}

function* under(folder: RawPath, ...maps: Map<RawPath, unknown>[]): Generator<RawPath> {
  const prefix = `${folder}/`
  for (const map of maps) for (const path of map.keys()) if (path.startsWith(prefix)) yield path
}

/** Every file is dated now, so a build that goes by times takes nothing built from the workspace for current. */
export async function checkOut(
  store: Store,
  { stored, written }: CopyFiles,
  to: { top: string; scratch: string },
  signal: AbortSignal,
): Promise<void> {
  const input: RawPath[] = []
  await each(stored, ([path, { mode, id }]) => input.push(`${mode} ${id}\t${path}`))
  const env = { GIT_WORK_TREE: to.top, GIT_INDEX_FILE: join(to.scratch, 'index') }
  const inCopy = ['-C', to.top, ...settings({ 'checkout.workers': 0 })]
  await store.git([...inCopy, 'update-index', '-z', '--index-info'], { env, input, signal })
  await store.git([...inCopy, 'checkout-index', '--all'], { env, signal })
  for (const [path, { text, mode }] of written) {
    await mkdir(onDisk(to.top, parentOf(path)), { recursive: true })
    await writeFile(onDisk(to.top, path), text, { mode, flag: 'wx' })
  }
}
