// Runs commands in copies of a real session's folder.

import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './home.mjs'
import { RUNNER_ENV } from './story.mjs'
import { PATIENCE_MS } from './until.mjs'
import { buildService } from './workspace.mjs'

/** Options for a DSH. Unless `seals`, its `mount` does nothing, so only DSH's sandbox is left. */
export const withCopier = ({ seals, env, ...options }) => ({
  bundle: false,
  patch: [{ insert: [{ id: 'copier', name: join(ROOT, 'e2e/fixtures/copier.mjs') }] }],
  async prepare({ home }) {
    const bin = join(home.folder, 'bin')
    mkdirSync(bin)
    if (!seals) writeFileSync(join(bin, 'mount'), '#!/bin/sh\n', { mode: 0o755 })
    const TILLER_SERVICE = await buildService(home.folder)
    Object.assign(home.env, RUNNER_ENV, env, { TILLER_SERVICE, PATH: `${bin}:${process.env.PATH}` })
  },
  ...options,
})

/** The copies in a DSH's home. */
export function copiesIn({ home }) {
  const top = join(home.path, 'tiller/scratch/v1')
  const groups = existsSync(top) ? readdirSync(top).map((group) => join(top, group)) : []
  return groups.flatMap((group) =>
    readdirSync(group).flatMap((name) => (name.startsWith('copy-') ? join(group, name) : [])),
  )
}

export async function copierAt(dsh, cwd) {
  const { sessionId: id } = await dsh.rpc('session.create', { workspaceId: await dsh.addWorkspace(cwd) })
  const snapshot = async () => {
    const taken = await dsh.rpc('snapshot', { cwd }, '/copier')
    assert.equal(taken.kind, 'taken', JSON.stringify(taken))
    return taken.id
  }
  return {
    cwd,
    snapshot,
    /** Of the disk as it is, unless `of` names a snapshot. `allows` answers the question, if one is asked. */
    async run(command, { of, replaced = [], ...more } = {}) {
      const contents = { snapshot: of ?? (await snapshot()), replaced }
      const request = { id, contents, command, directory: '', timeoutMs: 3 * PATIENCE_MS, allows: true }
      return dsh.rpc('run', { ...request, ...more }, '/copier')
    },
    stop: () => dsh.rpc('stop', { id }, '/copier'),
  }
}
