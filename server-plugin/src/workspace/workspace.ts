// One folder's snapshots, and what can be asked of them.

import type { FileChanges, FileDiff, Snapshot } from '../../generated/core.js'
import { type ChangesOptions, History, type SearchQuery } from './history.ts'
import { type Location, locate } from './locate.ts'
import type { Place } from './place.ts'
import { NO_REWRITES, openRewrites, type Rewrites } from './rewrite/index.ts'
import { Snapshots } from './snapshots.ts'
import { Store } from './store.ts'

/** No method rejects. Those that take an id give undefined if that snapshot is not in the store. */
export interface Workspace extends Rewrites {
  /** The disk at or after the moment of the call. */
  snapshot(): Promise<Snapshot>
  changes(from: string, to: string, options?: ChangesOptions): Promise<FileChanges | undefined>
  diff(from: string, to: string, path: string): Promise<FileDiff | undefined>
  /** Also undefined for a file that is absent, secret, binary or too large. */
  read(id: string, path: string): Promise<string | undefined>
  /** The paths that match any glob and, if `text` is given, contain any of it. */
  search(id: string, query: SearchQuery): Promise<string[] | undefined>
  /** For an absolute path that a file tool wrote. `held` are paths that the latest snapshot is known to hold. */
  locate(path: string, held?: ReadonlySet<string>): Promise<Location>
}

export function openWorkspace(place: Place): Workspace {
  const store = Store.of(place.home, place.folder)
  const snapshots = new Snapshots(place, store)
  const history = new History(store, place.limits)
  return {
    ...openRewrites(place, store, snapshots),
    async snapshot() {
      const outcome = await snapshots.take()
      return 'why' in outcome ? { kind: 'failed', why: outcome.why } : { kind: 'taken', id: outcome.id }
    },
    changes: (from, to, options) => history.changes(from, to, options),
    diff: (from, to, path) => history.diff(from, to, path),
    read: (id, path) => history.read(id, path),
    search: (id, query) => history.search(id, query),
    locate: (path, held) => locate(place, snapshots, path, held),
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
    read: unknown,
    search: unknown,
    locate: async (path) => ({ path, covered: false }),
  }
}
