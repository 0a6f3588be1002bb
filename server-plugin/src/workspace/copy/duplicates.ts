// Packages of the project that were installed by duplicating their files, which no copy can stand in for.

import { readFile, realpath } from 'node:fs/promises'
import { relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { core } from '../../runtime/core.ts'
import { isWithin } from '../nesting.ts'
import { onDisk, type RawPath, shown } from '../paths.ts'
import { entriesOf, type Layout } from './layout.ts'

export interface Duplicate {
  /** The folder that it was installed from, relative to the workspace. */
  source: string
  /** What an install writes anew. */
  installed: RawPath[]
}

/** Those whose source holds one of `paths`. In a copy, installs still name the `original` folder. */
export async function changedDuplicates(
  workspace: string,
  { borrowed }: Pick<Layout, 'borrowed'>,
  paths: string[],
  original: string = workspace,
): Promise<Duplicate[]> {
  if (paths.length === 0) return []
  const found: Duplicate[] = []
  for (const [folder, part] of borrowed) {
    if (part === 'packages') found.push(...(await pnpmInstalls(workspace, folder, paths)))
    if (part === 'environment') found.push(...(await pipInstalls(workspace, folder, original)))
  }
  return found.filter(({ source }) => source === '.' || paths.some((path) => path.startsWith(`${source}/`)))
}

async function pnpmInstalls(workspace: string, folder: RawPath, paths: string[]): Promise<Duplicate[]> {
  const installs: Duplicate[] = []
  for (const { name } of await entriesOf(workspace, `${folder}/.pnpm`)) {
    const source = name.includes('file+') && core((core) => core.copyInstalledFrom(shown(name), paths))
    if (!source) continue
    // The package or its scope is a folder there, and its dependencies are links.
    const inside = `${folder}/.pnpm/${name}/node_modules`
    const folders = (await entriesOf(workspace, inside)).filter((entry) => entry.isDirectory())
    installs.push({ source, installed: folders.map((entry) => `${inside}/${entry.name}`) })
  }
  return installs
}

/** Of folders that were installed without `-e`. */
async function pipInstalls(workspace: string, environment: RawPath, original: string): Promise<Duplicate[]> {
  const records: RawPath[] = []
  for (const python of await entriesOf(workspace, `${environment}/lib`)) {
    const packages = `${environment}/lib/${python.name}/site-packages`
    for (const { name } of python.name.startsWith('py') ? await entriesOf(workspace, packages) : [])
      if (name.endsWith('.dist-info')) records.push(`${packages}/${name}/direct_url.json`)
  }
  const installIn = async (record: RawPath): Promise<Duplicate[]> => {
    const { url, dir_info: folder } = JSON.parse(await readFile(onDisk(workspace, record), 'utf8'))
    if (!folder || folder.editable) return []
    const source = await realpath(fileURLToPath(url))
    const top = isWithin(workspace, source) ? workspace : original
    return [{ source: relative(top, source) || '.', installed: [record] }]
  }
  return (await Promise.all(records.map((record) => installIn(record).catch(() => [])))).flat()
}
