// Selecting a session's model as the host's own selector does, but without saving it as the default.

import { AsyncLocalStorage } from 'node:async_hooks'
import { isDeepStrictEqual } from 'node:util'
import type { ModelUse, ModeRoute } from '../../generated/core.js'
import { Queue } from '../runtime/queue.ts'
import type { CommandRun } from './commands.ts'
import type { Context, Scope } from './context.ts'
import { callGateway, hasGateway } from './gateway.ts'
import { eventsByMode } from './plan-mode.ts'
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
    /** What it was created with. */
    options?: Partial<Route>
  }
  interface Session {
    requestHeader(): { config: Route } | undefined
  }
}

const ownSelection = new AsyncLocalStorage<true>()
const selections = new Queue()
/** Selections made where there is no gateway, or for a subagent. `routeWithoutGateway` applies them. */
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

/** The routes of the session's requests, oldest first, without repeats in a row. */
export function modelsUsed(session: Session): ModelUse[] {
  const used: ModelUse[] = []
  let route: Route | undefined
  for (const [event, mode] of eventsByMode(session)) {
    route = loggedModel(event) ?? route
    const last = used.at(-1)
    if (event.type === 'step/end' && route && (last?.mode !== mode || last.route !== route))
      used.push({ mode, route })
  }
  return used
}

/** Whether the host itself restores the session's model. 0.1 logs it only with a request, 0.2 when it is picked. */
export function remembersModel(session: Session): boolean {
  return (
    session.requestHeader() !== undefined || eventsOf(session).some(({ type }) => type === 'model/selection')
  )
}

/** Whether the host has logged the session's model since the last `record` command, and so restores it. */
export function keptModelSince(ctx: Context, session: Session, record: string): boolean {
  const fixesModel = ({ type, data }: SessionEvent): boolean =>
    type === 'command/run'
      ? (data as CommandRun).name === record
      : type === 'step/start' || type === 'request/header' || type === 'model/selection'
  // The headless profile starts from its own selection, whatever the log says.
  return hasGateway(ctx) && eventsOf(session).findLast(fixesModel)?.type !== 'command/run'
}

/**
 * 0.2 starts a subagent on its parent's latest route. 0.1 starts it on the one that the parent was created
 * with, which is put right here unless the preset gave the subagent a model of its own.
 */
export function inheritModel(child: Agent, parent: Agent): void {
  const latest = parent.session.requestHeader()?.config
  const isInherited =
    child.options?.provider === parent.options?.provider && child.options?.model === parent.options?.model
  if (child.session.header.version === 0 && latest && isInherited) unrouted.set(child, bare(latest))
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

/** Gives what `use` made of the first route that it accepted. Rejects with its reason for the last. */
async function firstServed<T>(routes: Route[], use: (route: Route) => Promise<T>): Promise<T | undefined> {
  const [route, ...others] = routes
  return (
    route &&
    use(route).catch((error) => (others.length > 0 ? firstServed(others, use) : Promise.reject(error)))
  )
}

/**
 * Gives the route as the host took it, or rejects with its reason. Selections take effect in call order,
 * including a function, which works out the routes to try in turn.
 */
export function selectModel(
  ctx: Context,
  agent: Agent,
  choice: Route | (() => Promise<Route[]>),
): Promise<Route | undefined> {
  return selections.run(async () =>
    firstServed(typeof choice === 'function' ? await choice() : [choice], (route) =>
      select(ctx, agent, bare(route)),
    ),
  )
}

/**
 * As `selectModel`, for an agent that `readsModelEarly`. The last route, which is the safest, is selected at
 * once. Once the host has answered, it is replaced by the best route that it serves, or by the old one.
 */
export async function selectModelAtOnce(
  ctx: Context,
  { model }: Agent,
  choose: (current: Route | undefined) => Route[],
): Promise<Route | undefined> {
  const before = model?.current()
  const routes = choose(before).map(bare)
  const safest = routes.at(-1)
  if (!model || !safest) return undefined
  model.select(safest)
  let served: Route | undefined
  try {
    served = await firstServed(routes, (route) => checked(ctx, route))
    return served
  } finally {
    const route = served ?? before
    if (route && route !== safest && isDeepStrictEqual(model.current(), safest)) model.select(route)
  }
}

async function checked(ctx: Context, route: Route): Promise<Route> {
  await ctx.get('llm')?.resolveCallConfig(route)
  return route
}

async function select(ctx: Context, agent: Agent, route: Route): Promise<Route> {
  if (!agent.model && hasGateway(ctx)) {
    const request = { sessionId: agent.id, ...route }
    const selecting = () => callGateway<{ selected: Route }>(ctx, 'selectModel', request)
    return bare((await keepingDefault(ctx, selecting)).selected)
  }
  await checked(ctx, route)
  if (agent.model) agent.model.select(route)
  else unrouted.set(agent, route)
  return route
}

/**
 * The gateway also saves every selection as the user's default, and offers no way not to. So the save is
 * wrapped for the length of one call, and skipped only for that call: the person's own picks still save.
 */
async function keepingDefault<T>(ctx: Context, selecting: () => Promise<T>): Promise<T> {
  const defaults = ctx.get('agentDefaultModel')
  if (typeof defaults?.saveSelection !== 'function') {
    throw new Error('this DSH cannot select a model without making it the default')
  }
  const own = Object.getOwnPropertyDescriptor(defaults, 'saveSelection')
  const save = defaults.saveSelection.bind(defaults)
  const value = async (route: Route): Promise<void> => (ownSelection.getStore() ? undefined : save(route))
  Object.defineProperty(defaults, 'saveSelection', { value, configurable: true, writable: true })
  try {
    return await ownSelection.run(true, selecting)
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
