// Calls from the browser. The host checks who is calling; Tiller only says how far an endpoint reaches.

import type { Scope } from './context.ts'

/**
 * `loopback` is for what 0.1 offers only to a browser on this machine, such as settings. 0.2 has no
 * such tier: it admits a browser that has logged in, to its own settings too, and no other.
 */
export type Reach = 'trusted-host' | 'loopback'

/** Failures travel inside the value, because the host rejects error codes that it does not know. */
export type RpcOutcome = { value: unknown } | { failure: string }

export interface RpcCall {
  endpoint: string
  payload: unknown
  signal: AbortSignal
  /** What the host has found the caller entitled to. */
  reaches: readonly Reach[]
}

type Dispatch = (call: RpcCall) => Promise<RpcOutcome>

interface Connection {
  rpc: {
    handle(
      channel: string,
      handler: (
        endpoint: string,
        payload: unknown,
        signal: AbortSignal,
      ) => Promise<{ ok: true; value: RpcOutcome }>,
      options: { authority: Reach },
    ): unknown
  }
  /** 0.2, where `rpc.handle` admits guests as well as the owner. */
  fetch?: {
    register(route: {
      path: string
      methods: string[]
      requestBody: 'buffered'
      fetch(request: Request): Promise<Response>
    }): unknown
  }
}

declare module './context.ts' {
  interface Services {
    connection: Connection
  }
}

const REACHES: readonly Reach[] = ['trusted-host', 'loopback']
const CHANNELS: Record<Reach, string> = { 'trusted-host': '/tiller', loopback: '/tiller-local' }
/** A route has one exact path, so the endpoint's name travels in the payload. */
const ROUTE = '/api/tiller/call'

export function serveRpc({ connection }: Scope<'connection'>, dispatch: Dispatch): void {
  if (connection.fetch) {
    const fetch = (request: Request): Promise<Response> => answer(request, dispatch)
    connection.fetch.register({ path: ROUTE, methods: ['POST'], requestBody: 'buffered', fetch })
    return
  }
  for (const authority of REACHES) {
    connection.rpc.handle(
      CHANNELS[authority],
      async (endpoint, payload, signal) => ({
        ok: true,
        value: await dispatch({ endpoint, payload, signal, reaches: [authority] }),
      }),
      { authority },
    )
  }
}

/** Speaks the envelope of the page's `rpc.call`, which the host unwraps only on its own routes. */
async function answer(request: Request, dispatch: Dispatch): Promise<Response> {
  // As on the host's routes: a form on another site cannot send this type.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    return new Response('send application/json', { status: 415 })
  }
  const { rpcId, payload: sent } = Object(await request.json().catch(() => undefined))
  const { endpoint, payload } = Object(sent)
  if (typeof rpcId !== 'string' || typeof endpoint !== 'string') {
    return new Response('send {rpcId, payload: {endpoint, payload}}', { status: 400 })
  }
  const value = await dispatch({ endpoint, payload, signal: request.signal, reaches: REACHES })
  return Response.json({ type: 'server-response', rpcId, result: { ok: true, value } })
}
