// The host's shell service, and the two changes to a `bash` call for which the host has no hook.

import { AsyncLocalStorage } from 'node:async_hooks'
import type { ConfinedLaunch } from '../../generated/core.js'
import type { Context } from './context.ts'
import type { Agent } from './session.ts'
import type { ToolExecution } from './tools.ts'

interface ShellRequest {
  command: string
  workdir?: string
  timeoutMs?: number
  stdoutMaxBytes?: number
  signal?: AbortSignal
  env?: Record<string, string>
  sandboxPolicy?: { mode: string; workspaceRoot: string }
}

export interface ShellResult {
  exitCode: number | null
  signal: NodeJS.Signals | null
  timedOut: boolean
  /** What was asked for, or the host's cap if that is less. */
  timeoutMs: number
  aborted: boolean
  stdout: { text: string }
  stderr: { text: string }
}

export interface Shell {
  resolve(request: ShellRequest): unknown
  /** 0.1 */
  run?(spec: unknown): Promise<ShellResult>
  /** 0.2 */
  execute?(spec: unknown): Promise<{ result(): Promise<ShellResult> }>
}

declare module './context.ts' {
  interface Services {
    shell: Shell
    sandbox: { runnerCommand?: string[] }
  }
}

export type Rewrite = (request: ShellRequest) => ShellRequest

/** Tools of that name which were seen to run a command some other way. */
const strangers = new WeakSet<object>()

const bashOf = (ctx: Context, agent: Agent) => ctx.get('tools')?.get?.('bash', agent)

/** The shell behind the agent's `bash` tool, unless that is a persistent one or another plugin's. */
export function shellOf(ctx: Context, agent: Agent): Shell | undefined {
  const tool = bashOf(ctx, agent)
  if (!tool || strangers.has(tool) || !JSON.stringify(tool.output.schema).includes('"foreground"')) return
  const shell =
    (ctx.get('agentPresets')?.serviceFor?.(agent, 'shell') as Shell | undefined) ?? ctx.get('shell')
  return typeof shell?.resolve === 'function' && (shell.run ?? shell.execute) ? shell : undefined
}

export function distrustBash(ctx: Context, agent: Agent): void {
  const tool = bashOf(ctx, agent)
  if (tool) strangers.add(tool)
}

/** The profile names a sandbox program of its own, which may promise more than Tiller knows. */
export const hasOwnSandbox = (ctx: Context): boolean => Boolean(ctx.get('sandbox')?.runnerCommand?.length)

export const writesNothing = ({ sandboxPolicy }: ShellRequest): boolean => sandboxPolicy?.mode === 'read-only'

export function launching({ line, env, hostRoot }: ConfinedLaunch): Rewrite {
  return (request) => {
    const own = request.sandboxPolicy
    // This line confines itself, more tightly than the host's sandbox, which would refuse its mounts.
    const mode = hostRoot == null ? 'danger-full-access' : 'workspace-write'
    // That mode opens /tmp too, which a session that may write nothing must not gain.
    const keepsOwn = hostRoot != null && writesNothing(request)
    return {
      ...request,
      command: line,
      env: { ...request.env, ...Object.fromEntries(env) },
      sandboxPolicy: keepsOwn ? own : { ...own, mode, workspaceRoot: hostRoot ?? own?.workspaceRoot ?? '/' },
    }
  }
}

/** For a command that the person allowed to run unconfined. */
export const unsandboxed: Rewrite = (request) => ({
  ...request,
  sandboxPolicy: { mode: 'danger-full-access', workspaceRoot: request.workdir ?? '/' },
})

export async function runOnShell(shell: Shell, request: ShellRequest): Promise<ShellResult> {
  const spec = shell.resolve(request)
  const result = shell.run ? await shell.run(spec) : await (await shell.execute?.(spec))?.result()
  if (!result) throw new Error('this DSH has no way to run a command')
  return result
}

interface Rewriting {
  command: string
  rewrite: Rewrite
  applied: boolean
  /** The async store outlives the call, in any work that the call started. */
  isOver: boolean
}

const rewriting = new AsyncLocalStorage<Rewriting>()
const wrappers = new WeakMap<object, { users: number; beneath: PropertyDescriptor | undefined }>()

const ownResolve = (shell: Shell) => Object.getOwnPropertyDescriptor(shell, 'resolve')

/** Wraps `shell.resolve` until the last caller has released it. */
function wrapResolve(shell: Shell): () => void {
  const beneath = ownResolve(shell)
  let wrapper: Shell['resolve'] = beneath?.value
  let state = wrapper && wrappers.get(wrapper)
  if (!state) {
    const resolve: Shell['resolve'] = beneath?.value ?? Object.getPrototypeOf(shell).resolve
    wrapper = function (this: Shell, request) {
      const call = rewriting.getStore()
      if (!call || call.isOver || request.command !== call.command) return resolve.call(this, request)
      call.applied = true
      return resolve.call(this, call.rewrite(request))
    }
    state = { users: 0, beneath }
    wrappers.set(wrapper, state)
    Object.defineProperty(shell, 'resolve', { value: wrapper, configurable: true, writable: true })
  }
  const held = state
  held.users++
  return () => {
    if (--held.users > 0 || ownResolve(shell)?.value !== wrapper) return
    if (held.beneath) Object.defineProperty(shell, 'resolve', held.beneath)
    else Reflect.deleteProperty(shell, 'resolve')
  }
}

/** Has `rewrite` applied to the request for `command` that `run` makes, and says whether it made one. */
export async function withRewrite<T>(
  shell: Shell,
  command: string,
  rewrite: Rewrite,
  run: () => Promise<T>,
): Promise<{ result: T; applied: boolean }> {
  const call: Rewriting = { command, rewrite, applied: false, isOver: false }
  const letGo = wrapResolve(shell)
  try {
    return { result: await rewriting.run(call, run), applied: call.applied }
  } finally {
    call.isOver = true
    letGo()
  }
}

/** Hides a request for a wider sandbox from the tool, which would ask the person or throw. */
export async function withoutEscalation<T>(exec: ToolExecution, run: () => Promise<T>): Promise<T> {
  const written = exec.arguments
  const { sandbox_permissions: mode, justification, ...rest } = Object(written)
  if (mode === undefined && justification === undefined) return run()
  exec.arguments = Object.freeze(rest)
  try {
    return await run()
  } finally {
    exec.arguments = written
  }
}
