import {
  Queue,
  admit,
  confinedCall,
  eventsByMode,
  finalRefusal,
  parentOf,
  projected,
  runAdmitted,
  sources,
  withNote
} from "./chunk-IKOKY6WR.js";
import {
  core,
  eventsOf,
  readerLang,
  requireMethods
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/host/gateway.ts
import { randomUUID } from "node:crypto";
function hasGateway(ctx) {
  return Boolean(ctx.get("apiProxy") ?? ctx.get("sessionController"));
}
async function callGateway(ctx, method, payload) {
  const controller = ctx.get("sessionController");
  if (controller?.[method]) return await controller[method](payload, new AbortController().signal);
  const answer = await ctx.get("apiProxy")?.sessions[method]?.({ rpcId: randomUUID(), payload });
  if (!answer) throw new Error(`this DSH profile has no session.${method}`);
  const { result } = answer;
  if (result.ok) return result.value;
  throw Object.assign(new Error(result.error.message), { code: result.error.code });
}
async function resumeAgent(ctx, sessionId) {
  const agents = ctx.get("agents");
  if (!agents?.get(sessionId)) {
    const resolved = await ctx.get("sessionController")?.resolveAgent(sessionId);
    if (!resolved) await callGateway(ctx, "models", { sessionId });
    else if ("error" in resolved) throw resolved.error;
  }
  const agent = agents?.get(sessionId);
  if (!agent) throw new Error(`session "${sessionId}" closed as it was loading`);
  return agent;
}
function loadAgent(ctx, sessionId) {
  return resumeAgent(ctx, sessionId).catch(() => void 0);
}

// server-plugin/src/host/log-events.ts
var subscribers = /* @__PURE__ */ new Set();
var owner;
function listenThrough(subscriber) {
  subscriber.scope.on("session/event", (session, event) => {
    if (event.type === "assistant/chunk" || owner !== subscriber) return;
    for (const { scope, listener } of subscribers) {
      try {
        listener(session, event);
      } catch (error) {
        scope.logger.warn(error);
      }
    }
  });
  owner = subscriber;
}
function handOver() {
  owner = void 0;
  for (const heir of subscribers) {
    try {
      listenThrough(heir);
      return;
    } catch {
    }
  }
}
function followLogs(scope, listener) {
  const subscriber = { scope, listener };
  scope.effect(() => {
    subscribers.add(subscriber);
    return () => {
      subscribers.delete(subscriber);
      if (owner === subscriber) handOver();
    };
  });
  if (!owner) listenThrough(subscriber);
}

// server-plugin/src/host/models.ts
import { AsyncLocalStorage } from "node:async_hooks";
import { isDeepStrictEqual } from "node:util";
var ownSelection = new AsyncLocalStorage();
var selections = new Queue();
var unrouted = /* @__PURE__ */ new WeakMap();
function bare({ provider, model, reasoningEffort }) {
  return { provider, model, ...reasoningEffort && { reasoningEffort } };
}
function defaultModel(ctx) {
  return ctx.get("agentDefaultModel")?.currentSelection();
}
function loggedModel({ type, data }) {
  return type === "request/header" ? bare(data.header.config) : void 0;
}
function modelsUsed(session) {
  const used = [];
  let route;
  for (const [event, mode] of eventsByMode(session)) {
    route = loggedModel(event) ?? route;
    const last = used.at(-1);
    if (event.type === "step/end" && route && (last?.mode !== mode || last.route !== route))
      used.push({ mode, route });
  }
  return used;
}
function remembersModel(session) {
  return session.requestHeader() !== void 0 || eventsOf(session).some(({ type }) => type === "model/selection");
}
function keptModelSince(ctx, session, record) {
  const fixesModel = ({ type, data }) => type === "command/run" ? data.name === record : type === "step/start" || type === "request/header" || type === "model/selection";
  return hasGateway(ctx) && eventsOf(session).findLast(fixesModel)?.type !== "command/run";
}
function inheritModel(child, parent) {
  const latest = parent.session.requestHeader()?.config;
  const isInherited = child.options?.provider === parent.options?.provider && child.options?.model === parent.options?.model;
  if (child.session.header.version === 0 && latest && isInherited) unrouted.set(child, bare(latest));
}
function readsModelEarly(agent) {
  return agent.model !== void 0;
}
async function currentModel(ctx, agent) {
  if (ctx.get("apiProxy")) {
    return bare((await callGateway(ctx, "models", { sessionId: agent.id })).current);
  }
  const route = agent.model?.current() ?? projected(ctx, agent.session, "modelSelection")?.next ?? unrouted.get(agent) ?? agent.session.requestHeader()?.config ?? defaultModel(ctx);
  return route && bare(route);
}
async function offeredModels(ctx) {
  const llm = ctx.get("llm");
  if (!llm) return [];
  const lists = llm.listProviders().map(async ({ id: provider }) => {
    const models = await llm.listModels(provider).catch(() => []);
    return models.map(({ id: model }) => ({ provider, model }));
  });
  return (await Promise.all(lists)).flat();
}
async function firstServed(routes, use) {
  const [route, ...others] = routes;
  return route && use(route).catch((error) => others.length > 0 ? firstServed(others, use) : Promise.reject(error));
}
function selectModel(ctx, agent, choice) {
  return selections.run(
    async () => firstServed(
      typeof choice === "function" ? await choice() : [choice],
      (route) => select(ctx, agent, bare(route))
    )
  );
}
async function selectModelAtOnce(ctx, { model }, choose) {
  const before = model?.current();
  const routes = choose(before).map(bare);
  const safest = routes.at(-1);
  if (!model || !safest) return void 0;
  model.select(safest);
  let served;
  try {
    served = await firstServed(routes, (route) => checked(ctx, route));
    return served;
  } finally {
    const route = served ?? before;
    if (route && route !== safest && isDeepStrictEqual(model.current(), safest)) model.select(route);
  }
}
async function checked(ctx, route) {
  await ctx.get("llm")?.resolveCallConfig(route);
  return route;
}
async function select(ctx, agent, route) {
  if (!agent.model && hasGateway(ctx)) {
    const request = { sessionId: agent.id, ...route };
    const selecting = () => callGateway(ctx, "selectModel", request);
    return bare((await keepingDefault(ctx, selecting)).selected);
  }
  await checked(ctx, route);
  if (agent.model) agent.model.select(route);
  else unrouted.set(agent, route);
  return route;
}
async function keepingDefault(ctx, selecting) {
  const defaults = ctx.get("agentDefaultModel");
  if (typeof defaults?.saveSelection !== "function") {
    throw new Error("this DSH cannot select a model without making it the default");
  }
  const own = Object.getOwnPropertyDescriptor(defaults, "saveSelection");
  const save = defaults.saveSelection.bind(defaults);
  const value = async (route) => ownSelection.getStore() ? void 0 : save(route);
  Object.defineProperty(defaults, "saveSelection", { value, configurable: true, writable: true });
  try {
    return await ownSelection.run(true, selecting);
  } finally {
    if (own) Object.defineProperty(defaults, "saveSelection", own);
    else Reflect.deleteProperty(defaults, "saveSelection");
  }
}
function routeWithoutGateway(scope) {
  dropFalseSwitchNotices(scope);
  scope.on("system-prompt/assemble", async (_assembly, { agent }, next) => {
    const assembly = await next();
    const route = agent && unrouted.get(agent);
    if (!route) return assembly;
    return { ...assembly, variables: { ...assembly.variables, provider: route.provider, model: route.model } };
  });
  scope.on("agent/request", async ({ agent }, next) => {
    const config = await next();
    const route = unrouted.get(agent);
    if (!route) return config;
    const { reasoningEffort: _ofAnotherModel, ...rest } = config;
    const { provider, model, reasoningEffort } = route;
    return { ...rest, provider, model, ...reasoningEffort && { reasoningEffort } };
  });
}
function dropFalseSwitchNotices(scope) {
  let unlisten;
  scope.on("agent/created", () => {
    if (hasGateway(scope)) return;
    unlisten?.();
    unlisten = scope.on(
      "agent/pre-step",
      async ({ agent }, next) => {
        const decision = await next();
        if (decision.kind !== "enter" || !unrouted.has(agent)) return decision;
        return {
          ...decision,
          messages: decision.messages.filter(({ source }) => source.kind !== "model-selection")
        };
      },
      { prepend: true }
    );
  });
}

// server-plugin/src/gate/index.ts
function restrict(scope, source) {
  requireMethods("tools", scope.tools, ["guard"]);
  scope.on("tools/pre-execute", (exec, next) => admit(scope, exec, next));
  scope.tools.guard((exec) => finalRefusal(scope, exec));
  scope.on("tools/execute", (exec, next) => runAdmitted(scope, exec, next));
  scope.on("tools/post-execute", async (exec, result, next) => {
    const call = confinedCall(exec);
    const note = call?.note;
    if (!call || !note) return next();
    call.note = void 0;
    const heading = () => core((c) => c.gateRanConfined(readerLang(scope)));
    return withNote(exec, result, await next(), note, heading);
  });
  scope.on("agent/created", ({ agent }) => void parentOf(scope, agent));
  scope.effect(() => {
    sources.add(source);
    return () => sources.delete(source);
  });
}

export {
  hasGateway,
  callGateway,
  resumeAgent,
  loadAgent,
  followLogs,
  defaultModel,
  loggedModel,
  modelsUsed,
  remembersModel,
  keptModelSince,
  inheritModel,
  readsModelEarly,
  currentModel,
  offeredModels,
  selectModel,
  selectModelAtOnce,
  routeWithoutGateway,
  restrict
};
