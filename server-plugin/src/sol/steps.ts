// Carries Sol's decisions into the agent loop.

import type { SolNotice, SolStep } from '../../generated/core.js'
import {
  keepClaimed,
  type PromptAssembly,
  type RequestConfig,
  routeOfStep,
  takeQueued,
} from '../host/agent-events.ts'
import { tellPerson } from '../host/commands.ts'
import { parentOf } from '../host/lineage.ts'
import { isFromPerson, isRepeatReminder, notice, textOf } from '../host/messages.ts'
import { planModeOf } from '../host/plan-mode.ts'
import { withoutSection, withSection } from '../host/prompt.ts'
import { capabilitiesOf, fixesEffort } from '../host/routes.ts'
import type { Agent, Message } from '../host/session.ts'
import { failureOf } from '../host/sol-events.ts'
import { core } from '../runtime/core.ts'
import { Disk } from './disk.ts'
import { resumeWhenRaised, setAutoResume } from './resume.ts'
import type { SolSessions } from './sessions.ts'
import { checkStop } from './stopping.ts'

const PROMPT_PART = 'tiller:sol'
const OUTERMOST = { prepend: true }

function messageFor(agent: Agent, { text, summary }: SolNotice): Message {
  return notice(agent.session, text, summary)
}

function withPrompt(assembly: PromptAssembly, section: string, context: string): PromptAssembly {
  return {
    ...withSection(assembly, PROMPT_PART, section),
    contexts: context ? [...assembly.contexts, { name: PROMPT_PART, text: context }] : assembly.contexts,
  }
}

export function guideSteps(sessions: SolSessions): void {
  const { row, scope } = sessions
  const section = core((c) => c.solSection())
  const arriving = new WeakMap<Agent, Message[]>()
  const entering = new WeakMap<Agent, Message[]>()
  const steps = new WeakMap<Agent, SolStep>()

  /** A fault of Sol's costs the step its guidance, never the turn. */
  const contained = <T>(decide: () => T): T | undefined => {
    try {
      return decide()
    } catch (error) {
      scope.logger.warn(error)
      return undefined
    }
  }

  const plan = (agent: Agent, messages: Message[]): SolStep | undefined => {
    const fold = sessions.governing(agent)
    if (!fold) return undefined
    const { lang } = row
    if (fold.agent !== agent) return fold.ask((state) => state.childStep(agent.id, lang))
    const texts = messages.map(({ content }) => textOf(content))
    const planning = planModeOf(scope, agent) === 'plan'
    if (!fold.ask((state) => state.hasLooked())) takeFirstLook(agent)
    return fold.ask((state) => state.step(texts, planning, lang))
  }

  /** A folder's first snapshot is slow, so it is taken while the model answers. */
  const takeFirstLook = (agent: Agent): void => {
    const disk = new Disk(sessions, agent)
    const look = async (): Promise<unknown> => disk.ask((state) => state.hasLooked()) || disk.look()
    disk.inOrder(look).catch((error) => scope.logger.warn(error))
  }

  const tune = async (agent: Agent, request: RequestConfig, governed: boolean): Promise<RequestConfig> => {
    const { reasoningEffort, maxTokens, ...rest } = request
    const declared = governed ? await capabilitiesOf(scope, request) : undefined
    const model = declared && fixesEffort(agent) ? { ...declared, efforts: undefined } : declared
    const tuned = sessions.open(agent).ask((state) => state.tune({ reasoningEffort, maxTokens }, model))
    if (tuned.record) await sessions.record(agent, tuned.record)
    const set = Object.entries(tuned.request).filter(([, value]) => value !== null)
    return { ...rest, ...Object.fromEntries(set) }
  }

  scope.on('agent/inbox/claimed', ({ agent, message }) => {
    if (isFromPerson(message)) arriving.set(agent, [...(arriving.get(agent) ?? []), message])
  })

  scope.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      const { agent } = context
      const assembly = await next()
      if (!agent) return assembly
      const messages = arriving.get(agent) ?? []
      arriving.delete(agent)
      steps.delete(agent)
      const guided = contained(() => {
        const { provider, model } = routeOfStep(assembly, context)
        sessions.follow(agent, provider, model)
        const step = plan(agent, messages)
        if (step) steps.set(agent, step)
        // A child on another model is held to the task's policy, but its prompt is left alone.
        return step && sessions.matches(agent) ? withPrompt(assembly, section, step.context) : undefined
      })
      return guided ?? withoutSection(assembly, PROMPT_PART)
    },
    OUTERMOST,
  )

  scope.on('agent/pre-step', async ({ agent, step }, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const planned = steps.get(agent)
    const isReminded = planned && decision.messages.some(isRepeatReminder)
    const { notices = [], aside } =
      (isReminded && contained(() => core((c) => c.solAfterReminder(planned)))) || planned || {}
    if (aside) await tellPerson(scope, agent, aside).catch((error) => scope.logger.warn(error))
    // A turn that opens with no message makes no request, and a notice must not cause one.
    if (notices.length === 0 || (step === 1 && decision.messages.length === 0)) {
      return decision
    }
    return { ...decision, messages: [...decision.messages, ...notices.map((it) => messageFor(agent, it))] }
  })

  scope.on(
    'agent/pre-step',
    async ({ agent }, next) => {
      const decision = await next()
      if (decision.kind === 'enter' && steps.get(agent)?.stop) entering.set(agent, decision.messages)
      return decision
    },
    OUTERMOST,
  )

  scope.on(
    'agent/request',
    async ({ agent }, next) => {
      const step = steps.get(agent)
      setAutoResume(agent, step?.resumable === true)
      if (step?.stop) {
        const parent = parentOf(scope, agent)
        if (parent && step.forParent) parent.inject(messageFor(parent, step.forParent))
        // Rejecting the step would drop the person's message and show no reason. This way the message is in
        // the log, and the host shows the error in the transcript, or on stderr when headless.
        keepClaimed(agent, [...(entering.get(agent) ?? []), ...(step.resumable ? takeQueued(agent) : [])])
        throw new Error(step.stop)
      }
      const request = await next()
      const leaving = !step && sessions.isOpen(agent)
      if (!step?.tunes && !leaving) return request
      try {
        return await tune(agent, request, !leaving)
      } catch (error) {
        scope.logger.warn(error)
        return request
      } finally {
        if (leaving) sessions.close(agent)
      }
    },
    OUTERMOST,
  )

  scope.on(
    'agent/request-error',
    async ({ agent, failure }, next) => {
      const allowed = contained(() => {
        const fold = sessions.governing(agent)
        const child = fold?.agent === agent ? undefined : agent.id
        return fold?.ask((state) => state.allowsRetry(child, failureOf(failure)))
      })
      return allowed === false ? undefined : next()
    },
    OUTERMOST,
  )

  scope.on('agent/turn-stopping', async ({ agent, signal }) => {
    const notice = await checkStop(sessions, agent, signal).catch((error) => scope.logger.warn(error))
    if (notice && !signal.aborted) agent.steer(messageFor(agent, notice))
  })

  resumeWhenRaised(sessions)
}
