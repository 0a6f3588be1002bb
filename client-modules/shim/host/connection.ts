// Calls to the server: Tiller's own endpoints, slash commands and the model list.

import type { HostModel } from '../../generated/tiller-client.js'
import { type Context, type Scope, using } from './context.ts'

export type Outcome<T> = { ok: true; value: T } | { ok: false; error: { message: string } }

interface ModelGroup {
  id: string
  name: string
  models: { id: string; name: string }[]
}

type Catalogue = Outcome<{ groups: ModelGroup[] }>

interface Connection {
  rpc: {
    call(
      channel: string,
      endpoint: string,
      payload: unknown,
    ): Promise<Outcome<{ value?: unknown; failure?: string }>>
  }
  /** 0.1 */
  api?: { llm: { models(payload: object): Promise<{ result: Catalogue }> } }
}

interface RemoteCommands {
  execute(
    session: string,
    line: string,
    attachments?: [],
  ): Promise<Outcome<{ result: { kind: string; text?: string } } | undefined>>
}

declare module './context.ts' {
  interface Services {
    connection: Connection
    remote: { $on(event: string, listener: (...args: never[]) => void): () => void }
    'remote.commands': RemoteCommands
    /** 0.2 */
    'remote.session': { modelCatalog(): Promise<Catalogue> }
  }
}

/** 0.1 answers these only to a browser on its own machine. */
const LOOPBACK_ENDPOINTS = ['settings/check', 'sol/preset']

export function unwrap<T>(outcome: Outcome<T>): T {
  if (!outcome.ok) throw new Error(outcome.error.message)
  return outcome.value
}

export async function callServer(
  scope: Scope<'connection'>,
  endpoint: string,
  payload: unknown,
): Promise<unknown> {
  const { rpc, api } = scope.connection
  const channel = LOOPBACK_ENDPOINTS.includes(endpoint) ? '/tiller-local' : '/tiller'
  const byChannel = (): ReturnType<typeof rpc.call> => rpc.call(channel, endpoint, payload)
  const byRoute = (): ReturnType<typeof rpc.call> => rpc.call('/api', 'tiller/call', { endpoint, payload })
  // A page with `api` is served by channel. One without it may predate the server's Fetch routes.
  const answer = api
    ? byChannel()
    : byRoute().catch((error) => (isUnserved(error) ? byChannel() : Promise.reject(error)))
  const { value, failure } = unwrap(await answer.catch(nameLostCall))
  if (failure !== undefined) throw new Error(failure)
  return value
}

/** `fetch` rejects with a TypeError, in each browser's own words, when the server cannot be reached. */
function nameLostCall(error: unknown): never {
  throw error instanceof TypeError ? Object.assign(new Error(error.message), { name: 'NetworkError' }) : error
}

/** True if the server is there but Tiller's row is not, as opposed to a dropped connection. */
export function isUnserved(error: unknown): boolean {
  return /HTTP 40[45]/.test(String(error))
}

/** Resolves with the command's text; with null if this session has no such command. A refusal rejects. */
export async function runCommand(ctx: Context, session: string, line: string): Promise<string | null> {
  const commands = ctx.get('remote.commands')
  // Before rc.8 the third argument is a signal, and anything else fails before the command is sent.
  const outcome = await commands
    ?.execute(session, line, [])
    .catch((error) => (error instanceof TypeError ? commands.execute(session, line) : Promise.reject(error)))
  const result = outcome && unwrap(outcome)?.result
  if (result?.kind === 'error') throw new Error(result.text)
  return result ? (result.text ?? '') : null
}

export async function listModels(scope: Scope<'connection'>): Promise<HostModel[]> {
  const { api } = scope.connection
  const catalogue = api
    ? (await api.llm.models({})).result
    : await scope.get('remote.session')?.modelCatalog()
  if (!catalogue) throw new Error('This DSH has no list of models.')
  return unwrap(catalogue).groups.flatMap((group) =>
    group.models.map(({ id, name }) => ({ route: `${group.id}/${id}`, name, provider: group.name })),
  )
}

/** Calls `listener` whenever the server's status may have changed. */
export function onServerChange(ctx: Context, listener: () => void): void {
  ctx.on('connection/reset', listener)
  using(ctx, ['remote'], (scope) => {
    scope.effect(() =>
      scope.remote.$on('settings/document-updated', (namespace: string) => {
        if (namespace === 'tiller') listener()
      }),
    )
  })
}
