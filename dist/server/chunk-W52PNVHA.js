import {
  eventsOf
} from "./chunk-LQZDDTXE.js";

// server-plugin/src/host/lineage.ts
var parents = /* @__PURE__ */ new WeakMap();
function isSubagent(session) {
  return session.header.origin === "subagent";
}
function parentOf(ctx, agent) {
  const { parentSession } = agent.session.header;
  if (!parentSession || !isSubagent(agent.session)) return void 0;
  const live = ctx.get("agents")?.get(parentSession);
  if (live) parents.set(agent, live);
  return parents.get(agent);
}
function lineageOf(ctx, agent) {
  const parent = parentOf(ctx, agent);
  return parent ? [agent, ...lineageOf(ctx, parent)] : [agent];
}
function rootOf(ctx, agent) {
  return lineageOf(ctx, agent).at(-1) ?? agent;
}

// server-plugin/src/host/projections.ts
var trusting = { parse: (value) => value };
function registerProjection(scope, { key, stateVersion, init, apply, view }) {
  const contained = (state, event) => {
    try {
      return apply(state, event);
    } catch (error) {
      scope.logger.warn(`${key}: skipped a ${event.type} event`, error);
      return state;
    }
  };
  scope.sessionProjections.register({
    key,
    stateVersion,
    init: () => init(),
    apply: contained,
    schema: trusting,
    view,
    stateSchema: trusting,
    wire: { viewSchema: trusting, view }
  });
}
function projected(ctx, session, key) {
  return ctx.get("sessionProjections")?.snapshot(session, [key]).values[key];
}

// server-plugin/src/host/plan-mode.ts
var EXIT_PLAN_TOOL = "exit_plan_mode";
function unreviewedPlan(exec, result) {
  const isUnreviewed = exec.name === EXIT_PLAN_TOOL && result.error?.info?.code === "NO_PROVIDER";
  return isUnreviewed ? exec.arguments.plan : void 0;
}
var modeOf = (active) => active ? "plan" : "build";
function serviceOf(ctx, agent) {
  const inPreset = ctx.get("agentPresets")?.serviceFor?.(agent, "planMode");
  return inPreset ?? ctx.get("planMode");
}
function lackedForPlanMode(ctx) {
  const presets = ctx.get("agentPresets");
  if (presets?.serviceFor || ctx.get("planMode")) return void 0;
  return presets ? "agentPresets.serviceFor" : "planMode";
}
function hasPlanMode(ctx, agent) {
  return serviceOf(ctx, agent) !== void 0;
}
function planModeOf(ctx, agent) {
  const state = serviceOf(ctx, agent)?.get(agent);
  return state && modeOf(state.pending ?? state.active);
}
function setPlanMode(ctx, agent, mode) {
  serviceOf(ctx, agent)?.set(agent, mode === "plan");
}
function shownPlanMode(ctx, agent) {
  const shown = projected(ctx, agent.session, "plan");
  if (!shown) return planModeOf(ctx, agent);
  return hasPlanMode(ctx, agent) ? modeOf(shown.active !== shown.pending) : void 0;
}
function mayChangePlanMode({ type }) {
  return type === "plan/mode" || type === "command/run" || type === "command/done" || type === "agent-preset/selected";
}
function* eventsByMode(session) {
  let mode = "build";
  for (const event of eventsOf(session)) {
    if (event.type === "plan/mode") mode = modeOf(event.data.active);
    yield [event, mode];
  }
}
function planHistory(session) {
  const { parentSession, seedLength, isSeeded } = session.header;
  const derived = isSubagent(session) || Boolean(parentSession || seedLength || isSeeded);
  const history = { derived, started: false, commanded: false, switches: 0 };
  for (const { type, data } of eventsOf(session)) {
    if (type === "turn/start") history.started = true;
    else if (type === "plan/mode") history.switches += 1;
    else if (type === "command/run" && data.name === "plan") history.commanded = true;
  }
  return history;
}

// server-plugin/src/host/messages.ts
import { randomUUID } from "node:crypto";
var PLUGIN = "dsh-tiller";
var FIRST_FORMAT_WITH_OWNED_KINDS = 4;
var MAX_SUMMARY_CHARS = 120;
function notice(session, text, summary) {
  const owner = session.header.version >= FIRST_FORMAT_WITH_OWNED_KINDS ? { kind: `plugin:${PLUGIN}` } : { kind: "plugin", plugin: PLUGIN };
  const source = { ...owner, form: "notice", summary: summary.slice(0, MAX_SUMMARY_CHARS).toWellFormed() };
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}
function isOurs({ source }) {
  return source.kind === `plugin:${PLUGIN}` || source.kind === "plugin" && source.plugin === PLUGIN;
}
function isFromPerson({ source }) {
  return source.kind === "user";
}
function textOf(content) {
  return content.flatMap((block) => block.type === "text" ? [block.text ?? ""] : []).join("\n");
}

export {
  isSubagent,
  parentOf,
  lineageOf,
  rootOf,
  notice,
  isOurs,
  isFromPerson,
  textOf,
  registerProjection,
  projected,
  EXIT_PLAN_TOOL,
  unreviewedPlan,
  lackedForPlanMode,
  hasPlanMode,
  planModeOf,
  setPlanMode,
  shownPlanMode,
  mayChangePlanMode,
  eventsByMode,
  planHistory
};
