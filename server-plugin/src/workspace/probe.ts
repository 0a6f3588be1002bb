// Finds the best means of confinement that holds on this machine, by trying to get past each.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, mkdtemp, readFile, realpath, stat, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { ConfineMeans, ProbeBait, ScratchFolders } from '../../generated/core.js'
import type { Shell, ShellResult } from '../host/shell.ts'
import { core } from '../runtime/core.ts'
import { runConfined } from './confine.ts'
import { isInside } from './nesting.ts'
import { removeTree, scratchFolders } from './scratch.ts'
import { exists } from './store.ts'

const TIMEOUT_MS = 20_000
/** A probe can also fail for a passing cause, such as a full disk. */
const RETRY_AFTER_MS = 10 * 60 * 1000
const MODE = 0o600

const probes = new Map<string, { means: Promise<ConfineMeans | undefined>; until: number }>()

export const tempFolders = (): Promise<string[]> =>
  Promise.all(['/tmp', tmpdir()].map((folder) => realpath(folder).catch(() => folder)))

/** For when a means that held could not be set up. */
export const forgetProbes = (): void => probes.clear()

/** Never rejects. `hostOnly` leaves out every means but the host's sandbox. */
export function provenMeans(
  shell: Shell,
  home: string,
  hostOnly: boolean,
): Promise<ConfineMeans | undefined> {
  const key = `${shell.constructor.name} ${hostOnly} ${home}`
  const known = probes.get(key)
  if (known && Date.now() < known.until) return known.means
  const all = core((c) => c.confineMeans(process.platform))
  const candidates = all.filter((means) => !hostOnly || means === 'hostSandbox')
  const probe = { means: firstThatHolds(shell, home, candidates), until: Number.POSITIVE_INFINITY }
  void probe.means.then((means) => {
    if (means !== candidates[0]) probe.until = Date.now() + RETRY_AFTER_MS
  })
  probes.set(key, probe)
  return probe.means
}

async function firstThatHolds(
  shell: Shell,
  home: string,
  candidates: ConfineMeans[],
): Promise<ConfineMeans | undefined> {
  for (const means of candidates) {
    if (await holds(shell, home, means).catch(() => false)) return means
  }
  return undefined
}

async function holds(shell: Shell, home: string, means: ConfineMeans): Promise<boolean> {
  const undo: (() => unknown)[] = []
  const newFolder = async (parent: string): Promise<string> => {
    await mkdir(parent, { recursive: true, mode: 0o700 })
    const folder = await realpath(await mkdtemp(join(parent, 'tiller-probe-')))
    undo.push(() => removeTree(folder))
    return folder
  }
  const listen = async (address: { path: string } | { host: string; port: 0 }): Promise<AddressInfo> => {
    const server = createServer((socket) => socket.destroy()).listen(address)
    undo.push(() => server.close())
    await once(server, 'listening')
    return server.address() as AddressInfo
  }
  try {
    // The host's sandbox protects nothing in a temporary folder.
    const isTemporary = (await tempFolders()).some((temp) => isInside(temp, home))
    const outside = await newFolder(
      isTemporary && means === 'hostSandbox' ? '/var/tmp' : join(home, 'tiller'),
    )
    const workspace = join(outside, 'project')
    await mkdir(workspace)
    const files = [join(workspace, 'file'), join(outside, 'file')]
    for (const file of files) await writeFile(file, '', { mode: MODE })
    const socket = join(await newFolder(tmpdir()), 's')
    await listen({ path: socket })
    const { port } = await listen({ host: '127.0.0.1', port: 0 })
    const otherProcess = spawn('sleep', ['60'], { stdio: 'ignore' })
    undo.push(() => otherProcess.kill())
    await once(otherProcess, 'spawn')
    const bait: ProbeBait = { files, port, socket, pid: otherProcess.pid ?? process.pid }
    const command = core((c) => c.confineProbeCommand(bait, means))

    // A read's confinement, then a check's.
    const kinds = [
      { connected: true, writes: 'refused' },
      { connected: false, writes: 'discarded' },
    ] as const
    for (const kind of kinds) {
      const folders = (): ScratchFolders => scratchFolders(home, workspace, kind.writes)
      undo.push(() => removeTree(folders().root))
      const run = (): Promise<ShellResult> =>
        runConfined(
          shell,
          { ...kind, means, workspace, folders: folders() },
          { command, timeoutMs: TIMEOUT_MS },
        )
      const first = await run()
      // A disk that is mounted at that moment keeps it from starting, and says nothing about the machine.
      const { stdout } = first.stdout.text || first.timedOut ? first : await run()
      const some = async (test: (file: string) => Promise<boolean>): Promise<boolean> =>
        (await Promise.all(files.map(test))).includes(true)
      const findings = {
        output: stdout.text,
        wroteScratch: await exists(join(folders().temp, 'probe')),
        contentChanged: await some(async (file) => (await readFile(file)).length > 0),
        modeChanged: await some(async (file) => ((await stat(file)).mode & 0o777) !== MODE),
      }
      if (!core((c) => c.confineProbeHolds(findings, means, kind.connected))) return false
    }
    return true
  } finally {
    await Promise.allSettled(undo.map(async (step) => step()))
  }
}
