// How soon a command starts in a copy, beside `cp -a` of the project with its dependencies.

import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { copierAt, withCopier } from '../support/copier.mjs'
import { Dsh } from '../support/dsh.mjs'
import { newFolder } from '../support/home.mjs'
import { write } from '../support/workspace.mjs'
import { median } from './support/trio.mjs'

const FILES = Number(process.env.TILLER_BENCH_FILES?.split(',')[0] ?? 10_000)
const DEPENDENCY_FILES = 3 * FILES
const ROUNDS = 5
const LEVELS = { sealed: true, 'files only': false }

const run = promisify(execFile)
const ms = (value) => `${Math.round(value).toLocaleString('en')} ms`
const kilobyte = () => randomBytes(512).toString('hex')

/** Laid out as by pnpm. It is no repository, so `cp -a` has no `.git` to copy. */
function writeProject(folder) {
  for (let n = 0; n < FILES; n++)
    write(folder, {
      [`packages/p${Math.floor(n / 400)}/src/m${Math.floor(n / 20) % 20}/file-${n}.js`]: kilobyte(),
    })
  mkdirSync(join(folder, 'node_modules'))
  for (let n = 0; n < DEPENDENCY_FILES; n++) {
    const name = `d${Math.floor(n / 40)}`
    const path = `.pnpm/${name}@1.0.0/node_modules/${name}`
    write(folder, { [`node_modules/${path}/lib${n % 2}/file-${n}.js`]: kilobyte() })
    if (n % 40 === 0) symlinkSync(path, join(folder, 'node_modules', name))
  }
}

async function measureAt(level, folder) {
  const dsh = await new Dsh().setUp(withCopier({ seals: LEVELS[level] }))
  try {
    const copier = await copierAt(dsh, join(folder, 'project'))
    const of = await copier.snapshot()
    const times = { ready: [], whole: [], plain: [] }
    const ours = async () => {
      const start = Date.now()
      const result = await copier.run('date +%s%3N; stat -f -c %T .; find . -name "file-*" | wc -l', { of })
      const [at, system, count] = result.output?.split('\n') ?? []
      if (
        Number(count) !== FILES + DEPENDENCY_FILES ||
        result.asked ||
        (LEVELS[level] && system !== 'overlayfs')
      )
        throw new Error(`Not a whole copy at the level "${level}": ${JSON.stringify(result)}`)
      times.ready.push(at - start)
      times.whole.push(Date.now() - start)
    }
    const plain = async () => {
      const start = Date.now()
      await run('cp', ['-a', copier.cwd, join(folder, 'plain')])
      times.plain.push(Date.now() - start)
      await run('rm', ['-r', join(folder, 'plain')])
    }
    // The first run also probes the machine.
    await copier.run('true', { of })
    for (let round = 0; round < ROUNDS; round++)
      for (const turn of round % 2 ? [ours, plain] : [plain, ours]) await run('sync').then(turn)
    const [ready, whole, copied] = Object.values(times).map(median)
    return {
      measure: `A copy of ${FILES.toLocaleString('en')} files with ${DEPENDENCY_FILES.toLocaleString('en')} dependency files is ready, ${level}`,
      target: 'The time of `cp -a`',
      result: `${ms(ready)} against ${ms(copied)}; ${ms(whole)} with a listing and the removal`,
      met: ready <= copied,
    }
  } finally {
    await dsh.tearDown()
  }
}

export default async function measure() {
  const folder = newFolder()
  try {
    writeProject(join(folder, 'project'))
    const rows = []
    for (const level of Object.keys(LEVELS)) rows.push(await measureAt(level, folder))
    return rows
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
