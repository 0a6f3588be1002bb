import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { gunzipSync } from 'node:zlib'
import { decode, encode } from '../../client-modules/shim/base85.ts'
import { useDsh } from '../support/dsh.mjs'
import { BUNDLE, ROOT } from '../support/home.mjs'

/** A repository as it is after a release: the built files committed beside the manifest. */
function releasedRepository(folder) {
  mkdirSync(folder)
  execFileSync('tar', ['-xzf', BUNDLE, '--strip-components=1'], { cwd: folder })
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Release']]) {
    execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'pipe' })
  }
  return `git+${pathToFileURL(folder)}`
}

/** Any use of Rust while installing fails. */
function forbidRust(home) {
  const bin = join(home.folder, 'no-rust')
  mkdirSync(bin)
  for (const tool of ['cargo', 'rustc', 'trunk', 'wasm-bindgen'])
    execFileSync('ln', ['-s', '/usr/bin/false', join(bin, tool)])
  home.env.PATH = bin + delimiter + home.env.PATH
}

let gitUrl
const dsh = useDsh({
  bundle: false,
  model: 'muse-spark',
  async prepare({ home }) {
    forbidRust(home)
    gitUrl = releasedRepository(join(home.folder, 'repository'))
    await home.install(gitUrl)
    await home.install(gitUrl)
  },
})

const profile = (name, ...path) => join(dsh.home.path, 'profiles', name, ...path)

// This test also runs on DSH 0.1.
test('installed from git, twice, with no Rust, every feature is on once', async () => {
  const { features } = await dsh.tiller('status', { lang: 'en' })
  assert.deepEqual(
    features.map(({ row, off, problems }) => [row, off, problems]),
    ['tiller', 'tiller-plan', 'tiller-repair', 'tiller-sol', 'tiller-brainstorm'].map((row) => [
      row,
      null,
      [],
    ]),
  )
  const { bundles } = JSON.parse(readFileSync(profile('web', 'package.json'), 'utf8')).dsh.profile
  assert.equal(bundles.filter((name) => name === 'dsh-tiller').length, 1)
})

test('the bundle runs no script and brings no other package', () => {
  const manifest = JSON.parse(readFileSync(profile('web', 'node_modules/dsh-tiller/package.json'), 'utf8'))
  assert.deepEqual(
    [manifest.scripts, manifest.dependencies, manifest.peerDependencies],
    [undefined, undefined, undefined],
  )
  assert.ok(!existsSync(profile('web', 'node_modules/@deepseek-ai')))
})

/** The text of each file in a `dist` folder, and of the Wasm that client.js carries. */
function shippedTexts(dist) {
  const files = readdirSync(dist, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const texts = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
  const page = readFileSync(join(dist, 'client.js'), 'latin1')
  const packed = decode(/[(-~]{100000,}/.exec(page)[0])
  return [...texts, gunzipSync(packed).toString('latin1')]
}

test("the encoding of the page's Wasm gives back any bytes, whatever their number", () => {
  for (let length = 0; length < 600; length++) {
    const counted = Uint8Array.from({ length }, (_, at) => at * 151 + length)
    for (const bytes of [counted, new Uint8Array(length), new Uint8Array(length).fill(255)])
      assert.deepEqual(decode(encode(bytes)), bytes)
  }
})

test('nothing shipped holds gallery code', () => {
  const texts = shippedTexts(profile('web', 'node_modules/dsh-tiller/dist'))
  assert.ok(texts.at(-1).includes('tiller-settings'))
  assert.ok(!texts.some((text) => text.includes('Tiller gallery')))
})

test("the released files name no folder of the builder's", () => {
  for (const text of shippedTexts(join(ROOT, 'dist'))) {
    assert.equal(/.{0,60}\/(?:registry\/src|rustlib\/src)\/.{0,60}/.exec(text)?.[0], undefined)
    assert.ok(!text.includes(`${ROOT}/`))
  }
})

for (const [kind, source] of [
  ['a .tgz', () => BUNDLE],
  ['git', () => gitUrl],
]) {
  test(`the headless profile runs Tiller installed from ${kind}`, async () => {
    await dsh.home.install(source(), 'headless')
    const trigger = dsh.mock.on(`add them, from ${kind}`, [{ text: 'The sum is 12.', finish: null }])
    const { stdout } = await dsh.home.cli('--profile', 'headless', trigger)
    assert.match(stdout, /The sum is 12\./)
    assert.equal(dsh.mock.sent(trigger).length, 1)
    await dsh.home.uninstall('headless')
  })
}
