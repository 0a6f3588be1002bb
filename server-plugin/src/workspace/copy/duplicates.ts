// Packages of the project that were installed by duplicating their files, which no copy can stand in for.

import { readFile, realpath } from 'node:fs/promises'
import { relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { core } from '../../runtime/core.ts'
import { isWithin } from '../nesting.ts'
import { onDisk, type RawPath, shown } from '../paths.ts'
import { entriesOf, type Layout } from './layout.ts'

/** For a lasting copy, in which a package can be installed again. */
interface InCopy {
  /** The folder that was copied, which its installs still name. */
  original: string
  isReinstalled(record: Buffer): Promise<boolean>
}

/** The source folder of one in which the copy differs from the disk. */
export async function changedDuplicate(
  workspace: string,
  { borrowed }: Pick<Layout, 'borrowed'>,
  differing: RawPath[],
  inCopy?: InCopy,
): Promise<string | undefined> {
  if (differing.length === 0) return undefined
  const paths = differing.map(shown)
  for (const [folder, part] of borrowed) {
    if (part === 'packages')
      for (const { name } of await entriesOf(workspace, `${folder}/.pnpm`)) {
        const source = name.includes('file+') && core((core) => core.copyInstalledFrom(shown(name), paths))
        if (source && !(await inCopy?.isReinstalled(onDisk(workspace, `${folder}/.pnpm/${name}`))))
          return source
      }
    if (part === 'environment')
      for (const source of await pipSources(workspace, folder, inCopy))
        if (source === '' || paths.some((path) => path.startsWith(`${source}/`))) return source || '.'
  }
  return undefined
}

/** The folders, from the workspace, that were installed without `-e`. */
async function pipSources(workspace: string, environment: RawPath, inCopy?: InCopy): Promise<string[]> {
  const records: RawPath[] = []
  for (const python of await entriesOf(workspace, `${environment}/lib`)) {
    const packages = `${environment}/lib/${python.name}/site-packages`
    for (const { name } of python.name.startsWith('py') ? await entriesOf(workspace, packages) : [])
      if (name.endsWith('.dist-info')) records.push(`${packages}/${name}/direct_url.json`)
  }
  const sourceIn = async (record: RawPath): Promise<string[]> => {
    const { url, dir_info: folder } = JSON.parse(await readFile(onDisk(workspace, record), 'utf8'))
    if (!folder || folder.editable || (await inCopy?.isReinstalled(onDisk(workspace, record)))) return []
    const source = await realpath(fileURLToPath(url))
    return [relative(inCopy && isWithin(inCopy.original, source) ? inCopy.original : workspace, source)]
  }
  return (await Promise.all(records.map((record) => sourceIn(record).catch(() => [])))).flat()
}
