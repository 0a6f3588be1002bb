// Where nobody can review a plan, as in the headless profile, it becomes the turn's last reply.

import type { Context } from '../host/context.ts'
import { unreviewedPlan } from '../host/plan-mode.ts'
import { purposeOf, textReply } from '../host/streams.ts'

const NOT_REVIEWED =
  'Nobody can review the plan in this run, so it is given as your reply. It was not approved, and plan mode stays on.'

export function replyWithUnreviewedPlans(ctx: Context): void {
  /** By session. */
  const plans = new Map<string, string>()
  ctx.on('tools/execute', async (exec, next) => {
    const result = await next()
    const plan = unreviewedPlan(exec, result)
    if (plan === undefined || !exec.agent) return result
    plans.set(exec.agent.session.id, plan)
    return { ...result, content: [{ type: 'text', text: NOT_REVIEWED }] }
  })
  // The host prints the last reply, as text or as JSON. The model has written it already, so it is not asked.
  ctx.on('llm/stream', (request, next) => {
    const { sessionId = '' } = request
    const plan = purposeOf(request) === 'reply' ? plans.get(sessionId) : undefined
    if (plan === undefined) return next()
    plans.delete(sessionId)
    return textReply(plan)
  })
  // A turn that was stopped in between must not leave its plan to answer the next message.
  ctx.on('session/event', (session, { type }) => {
    if (type === 'turn/end') plans.delete(session.id)
  })
}
