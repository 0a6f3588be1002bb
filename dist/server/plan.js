import {
  buildJobs,
  nameBuildJobs,
  stopBuildJobs
} from "./chunk-XRLQDC3U.js";
import {
  purposeOf,
  textReply
} from "./chunk-B7J2PVUX.js";
import {
  restrict
} from "./chunk-OH6FYOVD.js";
import {
  learnConfiner
} from "./chunk-3AZWUHR4.js";
import {
  currentModel,
  defaultModel,
  followLogs,
  loadAgent,
  loggedModel,
  offeredModels,
  readsModelEarly,
  routeWithoutGateway,
  selectModel,
  selectModelAtOnce
} from "./chunk-DX7O2NSM.js";
import {
  EXIT_PLAN_TOOL,
  eventsByMode,
  hasPlanMode,
  isSubagent,
  lackedForPlanMode,
  mayChangePlanMode,
  planHistory,
  planModeOf,
  rootOf,
  setPlanMode,
  shownPlanMode,
  unreviewedPlan
} from "./chunk-W52PNVHA.js";
import {
  Config,
  core,
  featureRow,
  messageOf,
  tellPerson
} from "./chunk-LQZDDTXE.js";

// server-plugin/src/plan/default-mode.ts
var ownSwitches = /* @__PURE__ */ new WeakMap();
function applyDefaultMode(ctx, agent, mode) {
  const { session } = agent;
  if (!core((c) => c.planTakesDefault(planHistory(session), ownSwitches.get(session) ?? 0))) return;
  setPlanMode(ctx, agent, mode);
  ownSwitches.set(session, planHistory(session).switches);
}
function alignMode(ctx, agent) {
  if (!isSubagent(agent.session)) {
    const shown = shownPlanMode(ctx, agent);
    if (shown) setPlanMode(ctx, agent, shown);
  } else if (planModeOf(ctx, agent) === "plan" && planModeOf(ctx, rootOf(ctx, agent)) === "build") {
    setPlanMode(ctx, agent, "build");
  }
}

// server-plugin/src/plan/enforce.ts
var PLAN = [{ kind: "plan" }];
var BUILD = [];
function enforcePlan(row, scope) {
  const known = /* @__PURE__ */ new WeakMap();
  followLogs(scope, (session, event) => {
    if (mayChangePlanMode(event)) known.delete(session);
  });
  restrict(scope, {
    restrictions(agent) {
      if (!row.config.enforce || isSubagent(agent.session)) return BUILD;
      const held = known.get(agent.session) ?? (shownPlanMode(scope, agent) === "plan" ? PLAN : BUILD);
      known.set(agent.session, held);
      return held;
    }
  });
}

// server-plugin/src/plan/models.ts
function replay(session) {
  const stay = { mode: void 0, used: {} };
  let route;
  for (const [event, mode] of eventsByMode(session)) {
    route = loggedModel(event) ?? route;
    if (event.type !== "step/end") continue;
    stay.mode = mode;
    stay.used[mode] = route;
  }
  return stay;
}
var ModeModels = class {
  constructor(ctx, row) {
    this.ctx = ctx;
    this.row = row;
  }
  ctx;
  row;
  stays = /* @__PURE__ */ new WeakMap();
  /** As last listed, for a host on which a switch of mode cannot wait for the list. */
  offered;
  /** Resolves once the agent has its mode's model, with the reason if it could not get it. */
  async follow(agent, reselect = false) {
    const { session } = agent;
    const { config } = this.row;
    if (!(config.planModel || config.buildModel) || isSubagent(session)) {
      this.stays.delete(session);
      return void 0;
    }
    if (readsModelEarly(agent)) this.offered ??= await offeredModels(this.ctx);
    const mode = planModeOf(this.ctx, agent) ?? "build";
    const stay = this.stays.get(session) ?? replay(session);
    this.stays.set(session, stay);
    const configured = JSON.stringify([config.planModel, config.buildModel]);
    const isOutdated = stay.configured !== configured && !session.requestHeader();
    if (stay.mode !== mode || isOutdated || reselect) {
      const left = stay.mode;
      let chosen;
      const entering = this.enter(agent, (current, offered) => {
        chosen = this.choose(stay, mode, left, current, offered);
        return chosen;
      });
      const problem = (error) => chosen ? `${chosen.provider}/${chosen.model}. ${messageOf(error)}` : messageOf(error);
      Object.assign(stay, { mode, configured, settled: entering.then(() => void 0, problem) });
    }
    return stay.settled;
  }
  async enter(agent, choose) {
    const { ctx, offered = [] } = this;
    if (!readsModelEarly(agent)) {
      return selectModel(
        ctx,
        agent,
        async () => choose(...await Promise.all([currentModel(ctx, agent), offeredModels(ctx)]))
      );
    }
    try {
      await selectModelAtOnce(ctx, agent, (current) => choose(current, offered));
    } finally {
      this.offered = await offeredModels(ctx);
    }
  }
  choose(stay, mode, left, current, offered) {
    if (!current) throw new Error("the session has no model");
    if (left && left !== mode) stay.used[left] = current;
    const earlier = stay.used[mode] ?? defaultModel(this.ctx) ?? current;
    return core((c) => c.planModelOnEntry({ mode, config: this.row.config, current, earlier, offered }));
  }
};

// server-plugin/src/plan/unattended.ts
var NOT_REVIEWED = "Nobody can review the plan in this run, so it is given as your reply. It was not approved, and plan mode stays on.";
function replyWithUnreviewedPlans(ctx) {
  const plans = /* @__PURE__ */ new Map();
  ctx.on("tools/execute", async (exec, next) => {
    const result = await next();
    const plan = unreviewedPlan(exec, result);
    if (plan === void 0 || !exec.agent) return result;
    plans.set(exec.agent.session.id, plan);
    return { ...result, content: [{ type: "text", text: NOT_REVIEWED }] };
  });
  ctx.on("llm/stream", (request, next) => {
    const { sessionId = "" } = request;
    const plan = purposeOf(request) === "reply" ? plans.get(sessionId) : void 0;
    if (plan === void 0) return next();
    plans.delete(sessionId);
    return textReply(plan);
  });
  ctx.on("session/event", (session, { type }) => {
    if (type === "turn/end") plans.delete(session.id);
  });
}

// server-plugin/src/plan/index.ts
var name = "tiller-plan";
var apply = featureRow("plan", (row) => {
  const gate = row.uses(["tools"], (scope) => enforcePlan(row, scope));
  row.report((lang) => [core((c) => c.planEnforcement(row.config.enforce, gate.attached, lang))]);
  row.needs(["agents"], (scope) => followSessions(row, scope, () => gate.attached && row.config.enforce));
  row.needsSeam(() => lackedForPlanMode(row.ctx));
  row.needsLogs();
});
function followSessions(row, scope, isEnforced) {
  const models = new ModeModels(scope, row);
  const warn = (error) => scope.logger.warn(error);
  const follow = (agent) => models.follow(agent).catch(warn);
  const open = (agent) => {
    try {
      applyDefaultMode(scope, agent, row.config.defaultMode);
    } catch (error) {
      warn(error);
    }
    void follow(agent);
  };
  scope.on("agent/created", async ({ agent }) => {
    try {
      alignMode(scope, agent);
    } catch (error) {
      warn(error);
    }
    open(agent);
    if (readsModelEarly(agent)) await follow(agent);
  });
  scope.on("agent/inbox/claimed", ({ agent }) => {
    if (readsModelEarly(agent)) void follow(agent);
  });
  followLogs(scope, (session, event) => {
    const agent = mayChangePlanMode(event) && scope.agents.get(session.id);
    if (!agent) return;
    queueMicrotask(() => event.type === "agent-preset/selected" ? open(agent) : void follow(agent));
    if (isEnforced() && !isSubagent(session)) setImmediate(() => nameBuildJobs(scope, agent).catch(warn));
  });
  scope.on("tools/result", ({ name: name2, agent }) => {
    if (name2 === EXIT_PLAN_TOOL && agent) void follow(agent);
  });
  scope.on(
    "system-prompt/assemble",
    async (_assembly, { agent }, next) => {
      if (agent) await follow(agent);
      return next();
    },
    { prepend: true }
  );
  routeWithoutGateway(scope);
  replyWithUnreviewedPlans(scope);
  row.rpc(scope, "plan/stop-job", async ({ session, job }) => {
    const agent = scope.agents.get(session);
    if (agent) await tellPerson(scope, agent, stopBuildJobs(scope, agent, String(job)));
    return null;
  });
  row.rpc(
    scope,
    "plan/standing",
    async ({ session, parent, reselect }) => {
      const standing = { available: true, enforced: isEnforced() };
      const agent = session ? await loadAgent(scope, parent ?? session) : void 0;
      if (!agent) return standing;
      if (parent || isSubagent(agent.session)) {
        return { ...standing, inherited: shownPlanMode(scope, rootOf(scope, agent)) ?? "build" };
      }
      open(agent);
      await scope.get("sessions")?.flush(agent.session).catch(warn);
      const modelProblem = await models.follow(agent, reselect);
      const level = standing.enforced ? (await learnConfiner(scope, agent))?.level ?? "none" : void 0;
      return {
        ...standing,
        level,
        jobs: buildJobs(scope, agent),
        available: hasPlanMode(scope, agent),
        ...modelProblem && { modelProblem }
      };
    }
  );
}
export {
  Config,
  apply,
  name
};
