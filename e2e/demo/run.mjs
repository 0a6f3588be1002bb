// `cargo xtask demo`: a DSH of its own with Tiller installed, until Ctrl+C.

import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { Dsh } from '../support/dsh.mjs'
import { Home, ROOT } from '../support/home.mjs'
import { addProject } from './project.mjs'
import { playStory, THINGS_TO_TRY } from './story.mjs'

const { values } = parseArgs({ options: { 'own-provider': { type: 'boolean' }, port: { type: 'string' } } })
const dsh = new Dsh()
dsh.port = values.port

async function startScripted() {
  await dsh.setUp({ model: 'gpt-5.6-sol', prepare: ({ home }) => addProject(home.workspace) })
  playStory(dsh.mock)
  return `The model is scripted, and needs no key. Things to try:\n\n${THINGS_TO_TRY.replaceAll('**', '')}`
}

/** This home is kept, so that a provider has to be set up only once. */
async function startOnOwnProvider() {
  dsh.home = new Home({}, join(ROOT, '.tools/demo'))
  if (readdirSync(dsh.home.workspace).length === 0) addProject(dsh.home.workspace)
  // pnpm keeps the old files of a tarball whose name and version are unchanged.
  if (existsSync(join(dsh.home.path, 'profiles/web/node_modules/dsh-tiller'))) await dsh.home.uninstall()
  await dsh.home.install()
  await dsh.start()
  await dsh.addWorkspace(dsh.home.workspace)
  return `It uses DEEPSEEK_API_KEY if that is set; otherwise add a provider in Settings › Models.
To turn Sol on for your model, set Settings › Tiller › Sol › Models to *.`
}

const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)))
try {
  console.log('\n==> Starting DSH')
  const advice = await (values['own-provider'] ? startOnOwnProvider() : startScripted())
  console.log(
    `\nTiller is running at ${dsh.address}\nIts home and project are in ${dsh.home.folder}\n\n${advice}\n\nCtrl+C stops it.`,
  )
  await stopped
} finally {
  await (values['own-provider'] ? dsh.stop() : dsh.tearDown())
}
