// How full a session's context window is.

import type { ReaderContext } from '../../generated/core.js'
import type { Context } from './context.ts'
import { textOf } from './messages.ts'
import { currentModel } from './models.ts'
import { capabilitiesOf } from './routes.ts'
import type { Agent, Message, Session } from './session.ts'

declare module './context.ts' {
  interface Services {
    tokenMeter: { measure(session: Session): { totalTokens: number } }
  }
}

/** For the model of the agent's next request, which also brings `entering`. */
export async function contextOf(
  ctx: Context,
  agent: Agent,
  entering: readonly Message[] = [],
): Promise<ReaderContext> {
  const route = await currentModel(ctx, agent)
  const window = route && (await capabilitiesOf(ctx, route)).contextWindow
  return {
    window,
    used: Math.ceil(ctx.get('tokenMeter')?.measure(agent.session).totalTokens ?? 0),
    entering: entering.map(({ content }) => textOf(content)).join(''),
  }
}
