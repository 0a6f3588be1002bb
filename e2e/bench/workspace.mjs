// What a snapshot costs beside `git status`, how long it holds the event loop, and what it adds to the store.

import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { lstatSync, readdirSync } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { commitAll, git, startLab, write } from '../support/workspace.mjs'
import { median } from './support/trio.mjs'

const SIZES = (process.env.TILLER_BENCH_FILES ?? '10000,100000').split(',').map(Number)
const ROUNDS = 15
const TARGET_RATIO = 2
const TARGET_STALL_MS = 50
/** Files younger than this are read again by every scan, git's own too. */
const SETTLE_MS = 2500

/** Starting a process costs more the larger its parent is, so this one is given a heap like a busy server's. */
const BALLAST_MB = 200

/** Twenty files to a folder, and twenty of those to a package. */
const pathOf = (n) => `packages/p${Math.floor(n / 400)}/src/m${Math.floor(n / 20) % 20}/file-${n}.js`
const lines = (count) =>
  randomBytes(24 * count)
    .toString('hex')
    .replace(/.{48}/g, '// $&\n')
const ms = (value) => `${Math.round(value).toLocaleString('en')} ms`
const kB = (bytes) => `${(bytes / 1000).toFixed(1)} kB`

/** A file with two hard links counts once. */
const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => lstatSync(join(entry.parentPath, entry.name)))
    .reduce((sum, { size, nlink }) => sum + size / nlink, 0)

async function measureAt({ root, service }, size) {
  const [folder, home] = [join(root, `project-${size}`), join(root, `home-${size}`)]
  for (let n = 0; n < size; n++) write(folder, { [pathOf(n)]: lines(20) })
  write(folder, { '.gitignore': 'dist/\n*.log\n' })
  commitAll(folder)
  await sleep(SETTLE_MS)
  git(folder, 'status')

  const limits = service.core((core) => core.workspaceLimits())
  // A sweep is timed by itself, below.
  const open = (more) =>
    service.openWorkspace({ folder, home, limits: { ...limits, sweepDelayMs: 3_600_000, ...more } })
  let workspace = open()
  const take = async () => {
    const snapshot = await workspace.snapshot()
    if (snapshot.kind !== 'taken') throw new Error(JSON.stringify(snapshot))
    return snapshot.id
  }
  const status = () => promisify(execFile)('git', ['status', '--porcelain'], { cwd: folder })

  const stalls = new Map()
  const timed = async (name, work) => {
    const delays = monitorEventLoopDelay({ resolution: 1 })
    delays.enable()
    // It measures between two ticks of its own.
    await sleep(3)
    const start = performance.now()
    await work()
    const took = performance.now() - start
    await sleep(3)
    delays.disable()
    stalls.set(name, Math.max(stalls.get(name) ?? 0, delays.max / 1e6))
    return took
  }

  const besideStatus = async (name, prepare) => {
    const [ours, gits] = [[], []]
    const turns = [
      async () => ours.push(await timed(name, take)),
      async () => gits.push(await timed('status', status)),
    ]
    for (let round = 0; round < ROUNDS; round++) {
      await prepare(round)
      for (const turn of round % 2 ? turns : turns.toReversed()) await turn()
    }
    const ratio = median(ours.map((one, round) => one / gits[round]))
    return {
      measure: `${name}, beside \`git status\``,
      target: `${TARGET_RATIO} times`,
      result: `${ratio.toFixed(2)} times: ${ms(median(ours))} against ${ms(median(gits))}`,
      met: ratio <= TARGET_RATIO,
    }
  }

  const first = await timed('the first snapshot', take)
  const base = await take()
  const firstBytes = bytesIn(home)
  const unchanged = await besideStatus('A snapshot with nothing changed', () => {})
  const edit = (round) => appendFile(join(folder, pathOf((round * 613) % size)), lines(1))
  const edited = await besideStatus('A snapshot after one edit', edit)

  const storeBytes = bytesIn(home)
  const lineGrowth = (storeBytes - firstBytes) / ROUNDS
  await take()
  const idleGrowth = bytesIn(home) - storeBytes
  const changed = lines(2000)
  write(folder, { [pathOf(1)]: changed })
  const last = await take()
  const growth = bytesIn(home) - storeBytes

  const compare = await timed('comparing', () => workspace.changes(base, last))
  const query = { globs: ['**/file-*0.js'], text: ['absent'], limit: 100 }
  const search = await timed('searching', () => workspace.search(last, query))
  const sweep = await timed('a sweep', () => service.sweep(home, limits))
  workspace = open()
  const restart = await timed('a restart', take)
  const refusal = await timed('a refusal', async () => {
    const { why } = await open({ files: size / 2 }).snapshot()
    if (why?.kind !== 'tooManyFiles') throw new Error('The folder was not refused')
  })

  const noise = stalls.get('status')
  stalls.delete('status')
  const [[worst, stall]] = [...stalls].sort((a, b) => b[1] - a[1])
  const rows = [
    unchanged,
    edited,
    {
      measure: 'The longest stall of the event loop',
      target: ms(TARGET_STALL_MS),
      result: `${ms(stall)}, in ${worst.toLowerCase()}; ${ms(noise)} while only git status runs`,
      met: stall <= TARGET_STALL_MS,
    },
    {
      measure: `The store's growth: nothing changed; one file of ${kB(changed.length)} changed`,
      target: 'The changed bytes',
      result: `${idleGrowth} bytes; ${kB(growth)}`,
      met: idleGrowth === 0 && growth <= changed.length,
    },
    {
      measure: `The store's growth for one line of ${lines(1).length} bytes, added to a file of 1 kB`,
      target: 'The changed bytes',
      result: kB(lineGrowth),
      met: lineGrowth <= lines(1).length,
    },
    {
      measure: 'The first snapshot, and what it stores; the first after a restart',
      target: '',
      result: `${ms(first)}, ${(firstBytes / 1e6).toFixed(0)} MB; ${ms(restart)}`,
    },
    {
      measure: 'Listing 16 changes; searching a tenth of the files; a sweep; refusing twice the limit',
      target: '',
      result: [compare, search, sweep, refusal].map(ms).join('; '),
    },
  ]
  return rows.map((row) => ({ ...row, measure: `${size.toLocaleString('en')} files. ${row.measure}` }))
}

export default async function measure() {
  const lab = await startLab()
  const ballast = Array.from({ length: BALLAST_MB * 16 }, () => new Array(8192).fill(0.5))
  try {
    const rows = []
    for (const size of SIZES) rows.push(...(await measureAt(lab, size)))
    return rows
  } finally {
    ballast.length = 0
    lab.close()
  }
}
