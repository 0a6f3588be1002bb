// Links the TypeScript and the two Wasm modules into <stage>/dist.

import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { encode } from '../../client-modules/shim/base85.ts'

const stage = process.argv[2]
const manifest = JSON.parse(readFileSync(`${stage}/package.json`, 'utf8'))
const common = { bundle: true, charset: 'utf8', target: 'es2022', logLevel: 'warning' }
const TILLER_VERSION = JSON.stringify(manifest.version)

/** Wraps wasm-bindgen's glue, which holds one instance, in a function: each call gives a fresh one. */
async function makeGlueFactory(folder, name) {
  await build({
    ...common,
    entryPoints: [`${folder}/${name}.js`],
    outfile: `${folder}/glue.js`,
    format: 'iife',
    globalName: 'glue',
    define: { 'import.meta.url': '""' },
    banner: { js: 'export default function createGlue(FinalizationRegistry) {' },
    footer: { js: 'return glue }' },
    tsconfigRaw: {},
  })
  const types = `export default function createGlue(finalizers: unknown): typeof import('./${name}.js')\n`
  writeFileSync(`${folder}/glue.d.ts`, types)
}

async function linkServer() {
  await makeGlueFactory('server-plugin/generated', 'core')
  const rows = Object.values(manifest.exports).filter((path) => path.startsWith('./dist/server/'))
  const source = (row) =>
    row === 'index' ? 'server-plugin/src/index.ts' : `server-plugin/src/${row}/index.ts`
  await build({
    ...common,
    entryPoints: rows.map((path) => basename(path, '.js')).map((row) => ({ in: source(row), out: row })),
    outdir: `${stage}/dist/server`,
    platform: 'node',
    format: 'esm',
    // The rows share one copy of the hub and of the Wasm core.
    splitting: true,
    // Its build for Node is CommonJS, whose `require` an ES module lacks.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    define: { TILLER_VERSION },
  })
  copyFileSync('server-plugin/generated/core_bg.wasm', `${stage}/dist/server/core.wasm`)
}

async function linkClient() {
  await makeGlueFactory('client-modules/generated', 'tiller-client')
  const css = await build({
    ...common,
    entryPoints: ['client-modules/styles/index.css'],
    minify: true,
    write: false,
  })
  const wasm = readFileSync('client-modules/generated/tiller-client_bg.wasm')
  await build({
    ...common,
    entryPoints: ['client-modules/shim/index.ts'],
    outfile: `${stage}/dist/client.js`,
    format: 'cjs',
    external: ['react'],
    minify: true,
    define: {
      TILLER_VERSION,
      TILLER_CSS: JSON.stringify(css.outputFiles[0].text),
      // The host serves client.js uncompressed. Level 9 is slow on an unoptimised build.
      TILLER_WASM: JSON.stringify(encode(gzipSync(wasm, { level: wasm.length < 3e6 ? 9 : 1 }))),
    },
    banner: { js: `window.__ModuleLoader__.load({id:"${manifest.name}",factory(require){const module={};` },
    footer: { js: 'return module.exports}});' },
  })
}

await Promise.all([linkServer(), linkClient()])
