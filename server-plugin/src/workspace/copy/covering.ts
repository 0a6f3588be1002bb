// A copy that a Linux seal lays over the workspace. What it borrows shows through, and is never duplicated.

import { execFile } from 'node:child_process'
import { link, mkdir, realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { isAbsolute, join } from 'node:path'
import { promisify } from 'node:util'
import { core } from '../../runtime/core.ts'
import { eitherHolds } from '../nesting.ts'
import { eachAtOnce } from '../pace.ts'
import { onDisk, parentOf, type RawPath } from '../paths.ts'
import { exists } from '../store.ts'
import { checkOut } from './contents.ts'
import type { CopyMaker } from './copy.ts'
import { guardPython } from './python-guard.ts'

export const makeCovering: CopyMaker = async (plan, { path, folders }) => {
  const { workspace, layout, signal } = plan
  const top = join(folders.run, 'upper')
  for (const folder of [top, join(folders.run, 'work')]) await mkdir(folder, { recursive: true })
  // An overlay takes this device to mean that a name is gone.
  const whiteout = join(path, 'whiteout')
  if (!(await promisify(execFile)('mknod', [whiteout, 'c', '0', '0']).catch(() => undefined)))
    return undefined
  await checkOut(plan.store, plan.files, { top, scratch: path }, signal)
  await eachAtOnce(layout.hidden, async (hidden: RawPath) => {
    await mkdir(onDisk(top, parentOf(hidden)), { recursive: true })
    await link(whiteout, onDisk(top, hidden))
  })
  const env = await cachesOutside(workspace)
  // An environment outside a trial's copy still leads to the person's folder.
  const { original } = plan
  const searchPath = process.env.PYTHONPATH
  const guard = original
    ? await guardPython(join(folders.temp, '.python'), {
        workspace: original,
        copy: workspace,
        searchPath,
        refuses: true,
      })
    : undefined
  return {
    confinement: {
      workspace,
      folders,
      connected: false,
      writes: 'discarded',
      cover: { caches: Object.values(env) },
    },
    command: guard ? core((core) => core.copyKeepingPythonGuard(plan.command)) : plan.command,
    env: { ...env, ...guard?.env },
    lacks: [],
    confirm: () => exists(join(folders.run, 'covered')),
  }
}

/** By the variable that names each. */
async function cachesOutside(workspace: string): Promise<Record<string, string>> {
  const { GOCACHE, CARGO_TARGET_DIR, XDG_CACHE_HOME } = process.env
  const places = {
    GOCACHE: GOCACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'go-build'),
    CARGO_TARGET_DIR,
  }
  const caches: Record<string, string> = {}
  for (const [name, place] of Object.entries(places)) {
    const real = place && isAbsolute(place) && (await realpath(place).catch(() => undefined))
    if (real && !eitherHolds(workspace, real)) caches[name] = real
  }
  return caches
}
