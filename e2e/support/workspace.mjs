// The workspace service without DSH, and real folders to point it at.

import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'

const SERVER = join(import.meta.dirname, '../../server-plugin')

/** Puts the service in `root` as one module, and gives its path. */
export async function buildService(root) {
  const module = join(root, 'service.mjs')
  const exported = [
    'workspace/index',
    'workspace/workspace',
    'workspace/sweep',
    'workspace/store',
    'runtime/core',
  ]
  await build({
    stdin: {
      contents: exported.map((name) => `export * from './src/${name}.ts'`).join('\n'),
      resolveDir: SERVER,
    },
    outfile: module,
    bundle: true,
    platform: 'node',
    format: 'esm',
  })
  copyFileSync(join(SERVER, 'generated/core_bg.wasm'), join(root, 'core.wasm'))
  return module
}

/** A temporary folder that holds the service, and that git takes for the user's home. */
export async function startLab() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'tiller-workspace-')))
  const module = await buildService(root)
  const user = join(root, 'user')
  write(user, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n[gc]\nauto = 0\n' })
  const before = { HOME: process.env.HOME, XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME ?? '' }
  Object.assign(process.env, { HOME: user, XDG_CONFIG_HOME: '' })
  const close = () => {
    Object.assign(process.env, before)
    rmSync(root, { recursive: true, force: true, maxRetries: 5 })
  }
  return { root, user, module, service: await import(pathToFileURL(module)), close }
}

export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

export const git = (folder, ...args) =>
  execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 })

export function commitAll(folder) {
  git(folder, 'init', '-q')
  git(folder, 'add', '-A')
  git(folder, 'commit', '-q', '--allow-empty', '-m', 'work')
}

export function seeded(seed) {
  let count = 0
  return (below) => createHash('sha1').update(`${seed} ${count++}`).digest().readUInt32BE() % below
}

/** Everything under a folder, by path: its mode in octal, then its bytes or its link's target. A character is a byte. */
export function pictureOf(folder, under = '', picture = {}) {
  const at = (path) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, 'latin1')])
  for (const name of readdirSync(at(under), 'latin1')) {
    const [path, found] = [under + name, lstatSync(at(under + name))]
    const read = found.isSymbolicLink() ? readlinkSync : found.isFile() ? readFileSync : () => ''
    picture[path] = `${found.mode.toString(8)} ${read(at(path), 'latin1')}`
    if (found.isDirectory()) pictureOf(folder, `${path}/`, picture)
  }
  return picture
}
