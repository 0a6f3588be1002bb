import { readFile, realpath } from 'node:fs/promises'
import { findPackageJSON } from 'node:module'

/** For people to read, never to branch on. No service tells it, so it comes from the launcher's manifest. */
export async function hostVersion(): Promise<string | undefined> {
  try {
    const manifest = findPackageJSON('.', await realpath(process.argv[1] ?? '')) ?? ''
    const { name, version } = JSON.parse(await readFile(manifest, 'utf8'))
    return name === '@deepseek-ai/dsh' ? version : undefined
  } catch {
    return undefined
  }
}
