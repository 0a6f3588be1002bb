// A DSH home of its own, and the `dsh` command run in it. The user's home is never touched.

import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { parse, stringify } from 'yaml'
import { PATIENCE_MS } from './until.mjs'

export const ROOT = resolve(import.meta.dirname, '../..')
export const BUNDLE = process.env.TILLER_BUNDLE ?? join(ROOT, 'target/dsh-tiller.tgz')
/** The pinned hosts, as xtask installs them. 0.2 is there on Linux x64 only. */
export const HOSTS = { 0.1: join(ROOT, 'e2e/hosts/0.1'), 0.2: join(ROOT, '.tools/dsh-0.2') }
export const HOST = process.env.TILLER_HOST ?? Object.values(HOSTS).findLast(existsSync)

const launcherOf = (host) => join(host, 'node_modules/@deepseek-ai/dsh')
export const binOf = (host) => realpathSync(join(launcherOf(host), 'lib/bin.js'))
export const DSH_BIN = binOf(HOST)
export const isOld = (host) =>
  JSON.parse(readFileSync(join(launcherOf(host), 'package.json'), 'utf8')).version.startsWith('0.1.')
/** Whether the tests run on DSH 0.1. */
export const ON_OLD_HOST = isOld(HOST)

/** Not under /tmp, where the sandbox lets any command write, nor in this repository, which git would find. */
export function newFolder() {
  const parent = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'dsh-tiller')
  mkdirSync(parent, { recursive: true })
  return mkdtempSync(join(realpathSync(parent), 'home-'))
}

/** Sol is active on the second, and stream repair on the third and fourth. */
export const MODELS = ['mock-a', 'gpt-5.6-sol', 'muse-spark', 'gpt-5.6-luna', 'mock-b']

export function mockSettings(mock, model = MODELS[0], host = HOST) {
  const provider = {
    api: 'openai-completions',
    baseURL: `${mock.url}/v1`,
    apiKeyEnv: 'MOCK_KEY',
    models: MODELS.map((id) => ({ id })),
  }
  return {
    'ui-onboarding': { welcomeNoticeVersion: isOld(host) ? '2026-08-13.1' : '2026-09-28.1' },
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

/** 0.2's account and web tools default to public services too, and have no variable to move them. */
export function mockRows({ url }) {
  const account = { platformOrigin: url, inferenceOrigin: url, allowLoopbackHttp: true }
  return [
    { id: 'deepseek-account', config: account },
    { id: 'web-deepseek-api', config: { apiKeyEnv: 'DEEPSEEK_API_KEY', baseURL: url } },
  ]
}

/** Silent, because a preset holds `!!js` values. */
const readYaml = (path) =>
  existsSync(path) ? parse(readFileSync(path, 'utf8'), { logLevel: 'error' }) : undefined

/** The settings that say which models there are, and which is the default. */
const MODEL_ROWS = ['agent-default-model', 'llm-pi-ai', 'llm-deepseek']

export class Home {
  /** The DSH that runs here. Setting it is an upgrade. */
  host = HOST

  constructor(env = {}, folder = newFolder()) {
    this.folder = folder
    this.path = join(folder, 'home')
    this.workspace = join(folder, 'workspace')
    for (const path of [this.path, this.workspace]) mkdirSync(path, { recursive: true })
    this.env = {
      ...process.env,
      // 0.2 reloads a page when a plugin's file changes its ctime, as a hard link from another home does.
      npm_config_package_import_method: 'copy',
      NODE_COMPILE_CACHE: join(ROOT, 'target/node-cache'),
      ...env,
      DSH_HOME: this.path,
    }
    // It would make a `node --test` that the model runs report to this one.
    delete this.env.NODE_TEST_CONTEXT
  }

  /** Runs `dsh` to its end, in the workspace. Rejects unless it succeeds. */
  cli(...args) {
    if (args[0] === '--profile' && !isOld(this.host)) args.splice(2, 0, '--patch', this.#modelsPatch())
    const running = promisify(execFile)(process.execPath, [binOf(this.host), ...args], {
      env: this.env,
      cwd: this.workspace,
      timeout: 4 * PATIENCE_MS,
      killSignal: 'SIGKILL',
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
    return (
      this.settingsFile ?? Object.fromEntries(this.#configuredRows().map(({ id, config }) => [id, config]))
    )
  }

  /** What settings.yaml holds. On its next start, 0.2 moves that into the profile's patch. */
  get settingsFile() {
    return readYaml(join(this.path, 'settings.yaml'))
  }

  set settings({ 'llm-pi-ai': providers, ...rest }) {
    // The harness waits for 0.2 to import the last section, so that must be one it accepts.
    writeFileSync(join(this.path, 'settings.yaml'), stringify({ ...rest, 'llm-pi-ai': providers }))
  }

  /** The patch that applies to every profile. */
  writeHomePatch(rows) {
    writeFileSync(join(this.path, 'cordis.patch.yml'), stringify(rows))
  }

  /** Replaces the profile's patch, given as rows or as text. A running DSH applies it shortly after. */
  writePatch(rows, profile = 'web') {
    const folder = join(this.path, 'profiles', profile)
    mkdirSync(folder, { recursive: true })
    // 0.2 names the plugin in each row that it saves settings in, and no test does.
    const kept = this.#configuredRows(profile).filter(({ id, name }) => name && !id.startsWith('tiller'))
    const text = typeof rows === 'string' ? rows : stringify([...kept, ...rows])
    writeFileSync(join(folder, 'cordis.patch.yml'), text)
  }

  #configuredRows(profile = 'web') {
    const rows = readYaml(join(this.path, 'profiles', profile, 'cordis.patch.yml')) ?? []
    return rows.filter((row) => row.config)
  }

  /** 0.2 keeps settings by profile, so another profile is handed the web profile's models. */
  #modelsPatch() {
    const rows = Object.entries(this.settings).filter(([id]) => MODEL_ROWS.includes(id))
    const path = join(this.folder, `models-${randomUUID()}.yml`)
    writeFileSync(path, stringify(rows.map(([id, config]) => ({ id, config }))))
    return path
  }
}
