// Calls from the browser. The host checks who is calling; Tiller only says how far an endpoint reaches.

import type { Scope } from './context.ts'

/** `loopback` is for what the host itself offers only to a browser on this machine, such as settings. */
export type Reach = 'trusted-host' | 'loopback'

/** Failures travel inside the value, because the host rejects error codes that it does not know. */
export type RpcOutcome = { value: unknown } | { failure: string }

type Dispatch = (endpoint: string, payload: unknown, signal: AbortSignal) => Promise<RpcOutcome>

interface Connection {
  rpc: {
    handle(
      channel: string,
      handler: (...call: Parameters<Dispatch>) => Promise<{ ok: true; value: RpcOutcome }>,
      options: { authority: Reach },
    ): unknown
  }
}

declare module './context.ts' {
  interface Services {
    connection: Connection
  }
}

const CHANNELS: Record<Reach, string> = { 'trusted-host': '/tiller', loopback: '/tiller-local' }

export function serveRpc(scope: Scope<'connection'>, reach: Reach, dispatch: Dispatch): void {
  scope.connection.rpc.handle(
    CHANNELS[reach],
    async (...call) => ({ ok: true, value: await dispatch(...call) }),
    {
      authority: reach,
    },
  )
}
