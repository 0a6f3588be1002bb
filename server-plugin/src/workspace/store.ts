// One folder's snapshots: a bare git directory, in which each is a tree with a ref of its own.

import { createHash, randomUUID } from 'node:crypto'
import { access, chmod, copyFile, link, mkdir, rename, rm, utimes, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { core } from '../runtime/core.ts'
import { type GitCall, type GitOutput, git, settings } from './git.ts'
import { eachAtOnce } from './pace.ts'
import { trialHolding } from './trial/paths.ts'

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904'
/** Ends the name of a store that is being deleted. */
export const DISCARDED = '.discarded'

/** This file outranks every .gitattributes, so content is stored and compared as raw bytes. */
const ATTRIBUTES = '* -text -eol -crlf -filter -ident -working-tree-encoding !diff\n'
const HAS_MODES = process.platform !== 'win32'
const SETTINGS = settings({
  'core.fileMode': HAS_MODES,
  'core.protectNTFS': !HAS_MODES,
  'core.longPaths': true,
  'index.skipHash': true,
})

export const storesIn = (home: string): string => join(home, 'tiller', 'snapshots', 'v1')

export class Store {
  readonly path: string
  readonly refs: string
  /** The latest index that any process finished, for the next to start from. */
  readonly index: string
  /** Holds one folder for each running scanner. */
  readonly work: string

  constructor(path: string) {
    this.path = path
    this.refs = join(path, 'refs', 'snapshots')
    this.index = join(path, 'index')
    this.work = join(path, 'work')
  }

  static of(home: string, folder: string): Store {
    const trial = trialHolding(folder)
    const stores = trial ? join(trial, 'snapshots') : storesIn(home)
    return new Store(join(stores, createHash('sha256').update(folder).digest('hex').slice(0, 24)))
  }

  /** Creates or mends the store, and gives the caller a folder in it that no other process writes to. */
  async open(): Promise<string> {
    const own = join(this.work, `${process.pid}-${randomUUID()}`)
    const objects = join(this.path, 'objects')
    // The index would go on naming content that is gone.
    if ((await exists(this.index)) && !(await exists(objects))) await this.discard()
    for (const folder of [own, objects, this.refs, join(this.path, 'info')])
      await mkdir(folder, { recursive: true, mode: 0o700 })
    await chmod(dirname(dirname(this.path)), 0o700)
    await writeWhole(own, join(this.path, 'info', 'attributes'), ATTRIBUTES)
    await writeWhole(own, join(this.path, 'HEAD'), 'ref: refs/heads/unused\n')
    return own
  }

  /** Runs git on the store, with no user or system config. A store that proves corrupt is discarded. */
  async git(args: string[], call: GitCall = {}): Promise<GitOutput> {
    const env = {
      GIT_DIR: this.path,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ATTR_NOSYSTEM: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      // Reading a large index would be most of the cost of comparing two trees.
      GIT_INDEX_FILE: join(this.path, 'no-index'),
      HOME: this.path,
      XDG_CONFIG_HOME: this.path,
      ...call.env,
    }
    let complaint = ''
    const onComplaint = (text: string): void => {
      complaint = text
    }
    const [result] = await Promise.allSettled([git([...SETTINGS, ...args], { ...call, env, onComplaint })])
    if (complaint && core((core) => core.workspaceIsCorruption(complaint))) {
      await this.discard()
      throw new Error(`the store was damaged: ${complaint}`)
    }
    if (result.status === 'rejected') throw result.reason
    return result.value
  }

  add(id: string, own: string): Promise<void> {
    return writeWhole(own, join(this.refs, id), `${id}\n`)
  }

  /** Shares those of the blobs that `other` has. Each is a file that git never edits, so a hard link costs no room. */
  async takeFrom(other: Store, blobs: string[]): Promise<void> {
    const folderIn = (store: Store, blob: string): string => join(store.path, 'objects', blob.slice(0, 2))
    for (const folder of new Set(blobs.map((blob) => folderIn(this, blob))))
      await mkdir(folder, { recursive: true })
    await eachAtOnce(new Set(blobs), async (blob) => {
      const [from, to] = [
        join(folderIn(other, blob), blob.slice(2)),
        join(folderIn(this, blob), blob.slice(2)),
      ]
      await link(from, to).catch(async ({ code }) => {
        if (code === 'EEXIST' || code === 'ENOENT') return
        // Some disks have no hard links.
        const draft = `${to}-${randomUUID()}`
        await copyFile(from, draft)
        await rename(draft, to)
      })
    })
  }

  /** Whether the snapshot is here. If so, its expiry starts again. */
  async use(id: string): Promise<boolean> {
    if (!/^[0-9a-f]{40}$/.test(id)) return false
    const now = new Date()
    return utimes(join(this.refs, id), now, now).then(
      () => true,
      () => false,
    )
  }

  /** Renames first, so that no process sees half a store. A sweep finishes what is left. */
  async discard(): Promise<void> {
    const aside = `${this.path}-${randomUUID()}${DISCARDED}`
    await rename(this.path, aside).catch(() => {})
    rm(aside, { recursive: true, force: true }).catch(() => {})
  }
}

export const exists = (path: string): Promise<boolean> =>
  access(path).then(
    () => true,
    () => false,
  )

async function writeWhole(scratch: string, path: string, text: string): Promise<void> {
  const draft = join(scratch, 'draft')
  await writeFile(draft, text)
  await rename(draft, path)
}
