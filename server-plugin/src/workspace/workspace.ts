// One folder's snapshots, and what can be asked of them.

import { realpathSync } from 'node:fs'
import { readFile, utimes } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { FileChanges, FileDiff, Snapshot } from '../../generated/core.js'
import { core } from '../runtime/core.ts'
import type { WorkspaceConfig } from './config.ts'
import { type ChangesOptions, History, type SearchQuery } from './history.ts'
import { type Location, locate } from './locate.ts'
import { NO_REWRITES, openRewrites, type Rewrites } from './rewrite/index.ts'
import { Snapshots } from './snapshots.ts'
import { Store } from './store.ts'
import { keptMarkOf, trialHolding } from './trial/paths.ts'

/** No method rejects. Those that take an id give undefined if that snapshot is not in the store. */
export interface Workspace extends Rewrites {
  /** The disk at or after the moment of the call. */
  snapshot(): Promise<Snapshot>
  changes(from: string, to: string, options?: ChangesOptions): Promise<FileChanges | undefined>
  diff(from: string, to: string, path: string): Promise<FileDiff | undefined>
  /** A unified diff. `without` must name each file whose content is not to be shown, or is not kept. */
  patch(from: string, to: string, without: string[]): Promise<Buffer | undefined>
  /** Also undefined for a file that is absent, secret, binary or too large. */
  read(id: string, path: string): Promise<string | undefined>
  /** The paths that match any glob and, if `text` is given, contain any of it. */
  search(id: string, query: SearchQuery): Promise<string[] | undefined>
  /** For an absolute path that a file tool wrote. `held` are paths that the latest snapshot is known to hold. */
  locate(path: string, held?: ReadonlySet<string>): Promise<Location>
}

const workspaces = new Map<string, Workspace>()

/** One for each folder, whose links must be resolved. It reads and writes nothing until it is used. */
export function workspaceIn(home: string, folder: string): Workspace {
  // A home that is reached by a link is the same home.
  const key = `${realOr(home)}\0${folder}`
  const workspace =
    workspaces.get(key) ?? openWorkspace({ folder, home, limits: core((core) => core.workspaceLimits()) })
  workspaces.set(key, workspace)
  return workspace
}

export function realOr(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return resolve(path)
  }
}

/** A trial's removed copy stays in the state that it was last in, so its verdict and its diff do too. */
async function keptSnapshot(trial: string): Promise<string | undefined> {
  const id = await readFile(keptMarkOf(trial), 'utf8').catch(() => undefined)
  if (id) await utimes(keptMarkOf(trial), new Date(), new Date()).catch(() => {})
  return id
}

export function openWorkspace(config: WorkspaceConfig): Workspace {
  const store = Store.of(config.home, config.folder)
  const snapshots = new Snapshots(config, store)
  const history = new History(store, config.limits)
  const trial = trialHolding(config.folder)
  return {
    ...openRewrites(config, store, snapshots),
    async snapshot() {
      const kept = trial && (await keptSnapshot(trial))
      if (kept) return { kind: 'taken', id: kept }
      const outcome = await snapshots.take()
      return 'why' in outcome ? { kind: 'failed', why: outcome.why } : { kind: 'taken', id: outcome.id }
    },
    changes: (from, to, options) => history.changes(from, to, options),
    diff: (from, to, path) => history.diff(from, to, path),
    patch: (from, to, without) => history.patch(from, to, without),
    read: (id, path) => history.read(id, path),
    search: (id, query) => history.search(id, query),
    locate: (path, held) => locate(config, snapshots, path, held),
  }
}

/** For when there is nowhere to keep a store. */
export function blindWorkspace(message: string): Workspace {
  const unknown = async (): Promise<undefined> => undefined
  return {
    ...NO_REWRITES,
    snapshot: async () => ({ kind: 'failed', why: { kind: 'other', message } }),
    changes: unknown,
    diff: unknown,
    patch: unknown,
    read: unknown,
    search: unknown,
    locate: async (path) => ({ path, covered: false }),
  }
}
