// A DSH home of its own, and the `dsh` command run in it. The user's home is never touched.

import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { parse, stringify } from 'yaml'
import { importedRows } from './next-api.mjs'

export const ROOT = resolve(import.meta.dirname, '../..')
export const BUNDLE = process.env.TILLER_BUNDLE ?? join(ROOT, 'target/dsh-tiller.tgz')
export const HOST = process.env.TILLER_HOST ?? join(ROOT, 'e2e/host')
/** Whether this is the pinned DSH, which the 0.2-shaped host is made of. */
export const IS_PINNED = resolve(HOST) === join(ROOT, 'e2e/host')
export const DSH_BIN = realpathSync(join(HOST, 'node_modules/.bin/dsh'))

/** Sol is active on the second, and stream repair on the third and fourth. */
export const MODELS = ['mock-a', 'gpt-5.6-sol', 'muse-spark', 'gpt-5.6-luna', 'mock-b']

export function mockSettings(mock, model = MODELS[0]) {
  const provider = {
    api: 'openai-completions',
    baseURL: `${mock.url}/v1`,
    apiKeyEnv: 'MOCK_KEY',
    models: MODELS.map((id) => ({ id })),
  }
  return {
    'ui-onboarding': { welcomeNoticeVersion: '2026-08-13.1' },
    'agent-default-model': { provider: 'mock', model },
    'llm-pi-ai': { providers: { mock: provider } },
  }
}

/** DSH's own routes default to public services, so they are pointed at the mock too. */
export function mockEnv(mock) {
  return {
    MOCK_KEY: 'mock',
    DEEPSEEK_API_KEY: 'mock',
    DEEPSEEK_BASE_URL: mock.url,
    DEEPSEEK_SEARCH_BASE_URL: mock.url,
    DSH_TELEMETRY_DISABLED: '1',
  }
}

export class Home {
  constructor(env = {}, folder = mkdtempSync(join(realpathSync(tmpdir()), 'tiller-'))) {
    this.folder = folder
    this.path = join(folder, 'home')
    this.workspace = join(folder, 'workspace')
    for (const path of [this.path, this.workspace]) mkdirSync(path, { recursive: true })
    this.env = {
      ...process.env,
      NODE_COMPILE_CACHE: join(ROOT, 'target/node-cache'),
      ...env,
      DSH_HOME: this.path,
    }
    // It would make a `node --test` that the model runs report to this one.
    delete this.env.NODE_TEST_CONTEXT
  }

  /** Runs `dsh` to its end, in the workspace. Rejects unless it succeeds. */
  cli(...args) {
    const running = promisify(execFile)(process.execPath, [DSH_BIN, ...args], {
      env: this.env,
      cwd: this.workspace,
    })
    running.child.stdin.end()
    return running
  }

  install(source = BUNDLE, profile = 'web') {
    return this.cli('plugin', '--profile', profile, 'add', source)
  }

  uninstall(profile = 'web') {
    return this.cli('plugin', '--profile', profile, 'remove', 'dsh-tiller')
  }

  get settings() {
    const rows = importedRows(this.path)
    if (rows) return Object.fromEntries(rows.map(({ id, config }) => [id, config]))
    return parse(readFileSync(join(this.path, 'settings.yaml'), 'utf8'))
  }

  set settings(settings) {
    writeFileSync(join(this.path, 'settings.yaml'), stringify(settings))
  }

  /** Replaces the profile's patch, given as rows or as text. A running DSH applies it shortly after. */
  writePatch(rows, profile = 'web') {
    const folder = join(this.path, 'profiles', profile)
    mkdirSync(folder, { recursive: true })
    const kept = importedRows(this.path, profile)?.filter(({ id }) => !id.startsWith('tiller')) ?? []
    const text = typeof rows === 'string' ? rows : stringify([...kept, ...rows])
    writeFileSync(join(folder, 'cordis.patch.yml'), text)
  }
}
