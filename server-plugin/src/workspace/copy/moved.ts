// A copy at a path of its own, for where nothing can be laid over the workspace.

import { mkdir, realpath, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import type { CopyMove } from '../../../generated/core.js'
import { core } from '../../runtime/core.ts'
import { ALL, git } from '../git.ts'
import { isWithin } from '../nesting.ts'
import { onDisk, parentOf, type RawPath } from '../paths.ts'
import { Repository } from '../repository.ts'
import { Stamps } from '../stamps.ts'
import { exists } from '../store.ts'
import { duplicateBorrowed, leadToCopy } from './borrow.ts'
import { checkOut } from './contents.ts'
import { allEnded, type CopyMaker, type CopyPlan, type CopySource, NO_REINSTALL } from './copy.ts'
import { CopyFailed } from './failure.ts'
import { guardPython } from './python-guard.ts'

/** Tools look for these in the folders above the one they run in. */
const PROJECT_FILES = ['node_modules', 'pnpm-workspace.yaml', 'Cargo.toml', 'go.mod', 'go.work', '.venv']

export const makeMoved: CopyMaker = async (plan, { path, folders }) => {
  const { workspace } = plan
  // Some tools name the project after its folder.
  const top = join(path, 'in', basename(workspace))
  const move: CopyMove = { from: [...new Set([workspace, plan.named])], to: top, userHome: homedir() }
  await refusePartOfProject(workspace)
  const command = await movedCommand(plan, move)

  const lacks = await fillMoved(plan, move, path)
  const env = movedEnv(move, top)
  const guard = await guardPython(join(folders.temp, '.python'), {
    workspace: plan.original ?? workspace,
    copy: top,
    searchPath: env.PYTHONPATH ?? process.env.PYTHONPATH,
  })
  return {
    confinement: { workspace: top, folders, connected: false, writes: 'kept' },
    command,
    env: { ...env, ...guard.env },
    lacks,
    async confirm() {
      const through = await guard.loaded()
      if (through) throw new CopyFailed({ kind: 'loadsOriginal', through })
      return true
    },
  }
}

/** Gives what the copy lacks beyond the layout's. `scratch` is a folder for git's index. */
export async function fillMoved(source: CopySource, move: CopyMove, scratch: string): Promise<string[]> {
  const { workspace, store, files, layout, signal } = source
  const top = move.to
  await mkdir(top, { recursive: true })
  if (layout.borrowed.has('.git')) await lendHistory(workspace, top, signal)
  // git gives up if another process makes a folder at the same moment as it does.
  for (const folder of new Set([...layout.borrowed.keys()].map(parentOf)))
    await mkdir(onDisk(top, folder), { recursive: true })
  const duplicated = duplicateBorrowed(source, top)
  await allEnded([duplicated, checkOut(store, files, { top, scratch }, signal)])
  await leadToCopy(source, move)
  if (layout.borrowed.has('.git')) await trackIgnored(top, [...files.stored.keys()], signal).catch(() => {})
  return duplicated
}

/** For a command in the copy, which can write in `folder`. */
export function movedEnv(move: CopyMove, folder: string): Record<string, string> {
  const env: Record<string, string> = {}
  for (const [name, value = ''] of Object.entries(process.env))
    if (move.from.some((from) => value.includes(from)))
      env[name] = core((core) => core.copyMovedText(move, value))
  const target = join(folder, 'target')
  const own = {
    CARGO_TARGET_DIR: target,
    CARGO_BUILD_BUILD_DIR: target,
    GIT_CEILING_DIRECTORIES: dirname(move.to),
  }
  return { ...env, ...NO_REINSTALL, ...own }
}

async function refusePartOfProject(workspace: string): Promise<void> {
  const top = (await Repository.around(workspace, new Stamps()))?.root ?? workspace
  // A repository of dotfiles does not make the home folder a project.
  for (let root = dirname(workspace); isWithin(top, root) && !isWithin(root, homedir()); root = dirname(root))
    for (const name of PROJECT_FILES)
      if (await exists(join(root, name))) throw new CopyFailed({ kind: 'partOfProject', root })
}

async function movedCommand({ workspace, command, layout }: CopyPlan, move: CopyMove): Promise<string> {
  const hasVenv = [...layout.borrowed.keys()].some((path) => basename(path) === '.venv')
  const moved = core((core) => core.copyMovedCommand(move, command, hasVenv))
  if (moved.kind === 'refused') throw new CopyFailed(moved.why)
  for (const through of moved.paths)
    if (isWithin(workspace, await realpath(through).catch(() => '/')))
      throw new CopyFailed({ kind: 'loadsOriginal', through })
  return moved.line
}

/** A repository that reads the person's objects and has no way back to theirs. Few checks need one, so it may fail. */
async function lendHistory(workspace: string, top: string, signal: AbortSignal): Promise<void> {
  const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_NO_LAZY_FETCH: '1' }
  const inCopy = (...args: string[]) => git([`--git-dir=${join(top, '.git')}`, ...args], { env, signal })
  // A mirror has every branch under its own name.
  await git(['clone', '--quiet', '--shared', '--mirror', '--template=', workspace, join(top, '.git')], {
    env,
    signal,
  })
    .then(() => inCopy('config', 'core.bare', 'false'))
    .then(() => inCopy('config', '--remove-section', 'remote.origin'))
    .then(() => inCopy('read-tree', 'HEAD'))
    .then(async () => {
      const stamps = new Stamps()
      const excludes = await (await Repository.at(workspace, stamps))?.excludes(stamps)
      await mkdir(join(top, '.git', 'info'), { recursive: true })
      await writeFile(join(top, '.git', 'info', 'exclude'), excludes ?? '', 'latin1')
    })
    .catch(() => {})
}

/** Snapshots of the copy would miss a file that only the person's index, or a submodule, keeps from being ignored. */
async function trackIgnored(top: string, paths: RawPath[], signal: AbortSignal): Promise<void> {
  const call = { env: { GIT_CONFIG_GLOBAL: '/dev/null' }, signal }
  const find = ['-C', top, 'check-ignore', '--no-index', '-z', '--stdin']
  const { records: input } = await git(find, { ...call, input: paths, records: ALL, mayFindNothing: true })
  if (input.length > 0)
    await git(['-C', top, 'update-index', '--add', '--replace', '-z', '--stdin'], { ...call, input })
}
