// Selecting a session's model as the host's own selector does, but without saving it as the default.

import { AsyncLocalStorage } from 'node:async_hooks'
import { isDeepStrictEqual } from 'node:util'
import type { ModeRoute } from '../../generated/core.js'
import type { Context, Scope } from './context.ts'
import { callGateway, hasGateway } from './gateway.ts'
import { projected } from './projections.ts'
import { type Agent, eventsOf, type Session, type SessionEvent } from './session.ts'

/** `{provider, model, reasoningEffort?}` */
export type Route = ModeRoute

interface DefaultModel {
  currentSelection(): Route
  saveSelection(route: Route): Promise<void>
}

declare module './context.ts' {
  interface Services {
    agentDefaultModel: DefaultModel
  }
}

declare module './session.ts' {
  interface Agent {
    /** Late 0.2, which reads it once for each step, before any listener can wait for anything. */
    model?: { current(): Route | undefined; select(route: Route): void }
  }
  interface Session {
    requestHeader(): { config: Route } | undefined
  }
}

const ownSelection = new AsyncLocalStorage<true>()
let selections: Promise<unknown> = Promise.resolve()
/** Selections made where there is no gateway. `routeWithoutGateway` applies them. */
const unrouted = new WeakMap<Agent, Route>()

function bare({ provider, model, reasoningEffort }: Route): Route {
  return { provider, model, ...(reasoningEffort && { reasoningEffort }) }
}

export function defaultModel(ctx: Context): Route | undefined {
  return ctx.get('agentDefaultModel')?.currentSelection()
}

/** The route that a `request/header` event logged. */
export function loggedModel({ type, data }: SessionEvent): Route | undefined {
  return type === 'request/header' ? bare((data as { header: { config: Route } }).header.config) : undefined
}

/** Whether the host itself restores the session's model. 0.1 logs it only with a request, 0.2 when it is picked. */
export function remembersModel(session: Session): boolean {
  return (
    session.requestHeader() !== undefined || eventsOf(session).some(({ type }) => type === 'model/selection')
  )
}

/** Whether a selection that waits for anything may miss the step that is about to begin. */
export function readsModelEarly(agent: Agent): boolean {
  return agent.model !== undefined
}

/** The model of the agent's next request. */
export async function currentModel(ctx: Context, agent: Agent): Promise<Route | undefined> {
  if (ctx.get('apiProxy')) {
    return bare((await callGateway<{ current: Route }>(ctx, 'models', { sessionId: agent.id })).current)
  }
  const route =
    agent.model?.current() ??
    projected<{ next: Route | null }>(ctx, agent.session, 'modelSelection')?.next ??
    unrouted.get(agent) ??
    agent.session.requestHeader()?.config ??
    defaultModel(ctx)
  return route && bare(route)
}

/** Every model that a provider lists. One that cannot list its models offers none. */
export async function offeredModels(ctx: Context): Promise<Route[]> {
  const llm = ctx.get('llm')
  if (!llm) return []
  const lists = llm.listProviders().map(async ({ id: provider }) => {
    const models = await llm.listModels(provider).catch(() => [])
    return models.map(({ id: model }) => ({ provider, model }))
  })
  return (await Promise.all(lists)).flat()
}

/**
 * Rejects with the host's reason if it cannot serve the route. Selections take effect in call order,
 * including one that is given as a function because it has yet to be worked out.
 */
export function selectModel(
  ctx: Context,
  agent: Agent,
  choice: Route | (() => Promise<Route | undefined>),
): Promise<void> {
  const selected = selections.then(async () => {
    const route = typeof choice === 'function' ? await choice() : choice
    if (route) await select(ctx, agent, bare(route))
  })
  selections = selected.catch(() => {})
  return selected
}

/** As `selectModel`, for an agent that `readsModelEarly`. It selects at once, and takes that back if it rejects. */
export async function selectModelAtOnce(
  ctx: Context,
  { model }: Agent,
  choose: (current: Route | undefined) => Route | undefined,
): Promise<void> {
  const before = model?.current()
  const chosen = choose(before)
  if (!model || !chosen) return
  const route = bare(chosen)
  model.select(route)
  try {
    await ctx.get('llm')?.resolveCallConfig(route)
  } catch (error) {
    if (before && isDeepStrictEqual(model.current(), route)) model.select(before)
    throw error
  }
}

async function select(ctx: Context, agent: Agent, route: Route): Promise<void> {
  if (!agent.model && hasGateway(ctx)) {
    return keepingDefault(ctx, () => callGateway(ctx, 'selectModel', { sessionId: agent.id, ...route }))
  }
  await ctx.get('llm')?.resolveCallConfig(route)
  if (agent.model) agent.model.select(route)
  else unrouted.set(agent, route)
}

/**
 * The gateway also saves every selection as the user's default, and offers no way not to. So the save is
 * wrapped for the length of one call, and skipped only for that call: the person's own picks still save.
 */
async function keepingDefault(ctx: Context, selecting: () => Promise<unknown>): Promise<void> {
  const defaults = ctx.get('agentDefaultModel')
  if (typeof defaults?.saveSelection !== 'function') {
    throw new Error('this DSH cannot select a model without making it the default')
  }
  const own = Object.getOwnPropertyDescriptor(defaults, 'saveSelection')
  const save = defaults.saveSelection.bind(defaults)
  const value = async (route: Route): Promise<void> => (ownSelection.getStore() ? undefined : save(route))
  Object.defineProperty(defaults, 'saveSelection', { value, configurable: true, writable: true })
  try {
    await ownSelection.run(true, selecting)
  } finally {
    if (own) Object.defineProperty(defaults, 'saveSelection', own)
    else Reflect.deleteProperty(defaults, 'saveSelection')
  }
}

/** Makes `selectModel` hold in the headless profile, whose own selection is out of reach. */
export function routeWithoutGateway(scope: Scope): void {
  dropFalseSwitchNotices(scope)
  scope.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    const route = agent && unrouted.get(agent)
    if (!route) return assembly
    return { ...assembly, variables: { ...assembly.variables, provider: route.provider, model: route.model } }
  })
  scope.on('agent/request', async ({ agent }, next) => {
    const config = await next()
    const route = unrouted.get(agent)
    if (!route) return config
    const { reasoningEffort: _ofAnotherModel, ...rest } = config
    const { provider, model, reasoningEffort } = route
    return { ...rest, provider, model, ...(reasoningEffort && { reasoningEffort }) }
  })
}

/** 0.2 would tell the model, at every step, that the session goes on with the profile's own selection. */
function dropFalseSwitchNotices(scope: Scope): void {
  let unlisten: (() => unknown) | undefined
  scope.on('agent/created', () => {
    if (hasGateway(scope)) return
    // The host has just prepended the listener that adds the notice, and this one must be outside it.
    unlisten?.()
    unlisten = scope.on(
      'agent/pre-step',
      async ({ agent }, next) => {
        const decision = await next()
        if (decision.kind !== 'enter' || !unrouted.has(agent)) return decision
        return {
          ...decision,
          messages: decision.messages.filter(({ source }) => source.kind !== 'model-selection'),
        }
      },
      { prepend: true },
    )
  })
}
