// Asking the person. Unlike the host's approvals, a question is shown under every permission preset.

import type { GateQuestion, GateReply } from '../../generated/core.js'
import type { Context } from './context.ts'
import type { Agent } from './session.ts'

interface UserQuestions {
  ask(request: {
    agent: Agent
    signal: AbortSignal
    questions: object[]
  }): Promise<{ answers: { selected: string[]; custom?: string }[] }>
}

declare module './context.ts' {
  interface Services {
    userQuestions: UserQuestions
  }
}

const NOBODY_TO_ASK: unknown[] = ['NO_PROVIDER', 'DELEGATED_CALLER', 'CALLER_NOT_LIVE']

export async function askPerson(
  ctx: Context,
  agent: Agent,
  { header, question, detail, options }: GateQuestion,
  signal: AbortSignal,
): Promise<GateReply> {
  const service = ctx.get('userQuestions')
  if (!service) return { kind: 'unattended' }
  const offered = options.map(({ label, description }) => ({ label, description }))
  try {
    const questions = [{ id: 'tiller-gate', header, question, detail, options: offered }]
    const [answer] = (await service.ask({ agent, signal, questions })).answers
    const chosen = options.find(({ label }) => answer?.selected[0] === label)
    if (chosen && !answer?.custom) return { kind: 'chose', choice: chosen.choice }
    return { kind: 'wrote', text: answer?.custom ?? '' }
  } catch (error) {
    return { kind: NOBODY_TO_ASK.includes(Object(error).code) ? 'unattended' : 'dismissed' }
  }
}
