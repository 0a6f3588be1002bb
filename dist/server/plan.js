import {
  buildJobs,
  nameBuildJobs,
  stopBuildJobs
} from "./chunk-RXZI77SQ.js";
import {
  purposeOf,
  textReply
} from "./chunk-EMJ2FJFG.js";
import {
  currentModel,
  defaultModel,
  followLogs,
  inheritModel,
  keptModelSince,
  loadAgent,
  modelsUsed,
  offeredModels,
  readsModelEarly,
  restrict,
  routeWithoutGateway,
  selectModel,
  selectModelAtOnce
} from "./chunk-YN7VBLPV.js";
import {
  EXIT_PLAN_TOOL,
  blankSwitches,
  commandPlan,
  gateConfig,
  hasPlanMode,
  isSubagent,
  keepsPlanning,
  lackedForPlanMode,
  learnConfiner,
  mayChangePlanMode,
  parentOf,
  planModeOf,
  rootOf,
  setPlanMode,
  shownPlanMode,
  unreviewedPlan
} from "./chunk-IKOKY6WR.js";
import {
  Config,
  core,
  featureRow,
  messageOf,
  storedRecords,
  tellPerson,
  writeRecord
} from "./chunk-UUKF3N4S.js";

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

// server-plugin/src/plan/mode.ts
function modeToSet(ctx, agent, moment, defaultMode) {
  const [shown, next] = [shownPlanMode(ctx, agent), planModeOf(ctx, agent)];
  if (!shown || !next || moment === "turnEnded" && shown === next) return void 0;
  const inherited = isSubagent(agent.session) ? planModeOf(ctx, rootOf(ctx, agent)) ?? "plan" : void 0;
  const facts = { defaultMode, shown, next, inherited, blank: blankSwitches(agent.session) };
  return core((c) => c.planModeToSet(moment, facts));
}
function syncMode(ctx, agent, moment, defaultMode) {
  const mode = modeToSet(ctx, agent, moment, defaultMode);
  if (mode) setPlanMode(ctx, agent, mode);
}
function followReviews(ctx, row) {
  const keptPlanning = async (agent) => {
    if (modeToSet(ctx, agent, "keptPlanning", row.config.defaultMode)) await commandPlan(ctx, agent);
  };
  ctx.on("tools/execute", async (exec, next) => {
    const result = await next();
    if (exec.agent && keepsPlanning(exec, result))
      await keptPlanning(exec.agent).catch((error) => ctx.logger.warn(error));
    return result;
  });
}

// server-plugin/src/plan/models.ts
var RECORD_COMMAND = "tiller-model";
var ModeModels = class {
  constructor(ctx, row) {
    this.ctx = ctx;
    this.row = row;
  }
  ctx;
  row;
  sessions = /* @__PURE__ */ new WeakMap();
  /** As last listed, for a host on which a switch of mode cannot wait for the list. */
  offered;
  /** Whether a setting decides the session's model, or once did. */
  setsModel({ session }) {
    const { planModel, buildModel } = this.row.config;
    return Boolean(planModel || buildModel || this.followed(session).applied);
  }
  /** Resolves once the agent has its mode's model, with the reason if it could not get it. */
  async follow(agent) {
    if (isSubagent(agent.session) || !this.setsModel(agent)) return void 0;
    if (readsModelEarly(agent)) this.offered ??= await offeredModels(this.ctx);
    const { config } = this.row;
    const mode = planModeOf(this.ctx, agent) ?? "build";
    const followed = this.followed(agent.session);
    const asked = JSON.stringify([mode, config.planModel, config.buildModel]);
    if (followed.asked !== asked) {
      followed.asked = asked;
      followed.selected = this.enter(agent, mode, followed);
    }
    return followed.selected;
  }
  /** A subagent works on the model of the agent that started it. */
  inherit(child, parent, root) {
    if (this.setsModel(root)) inheritModel(child, parent);
  }
  followed(session) {
    const followed = this.sessions.get(session) ?? this.load(session) ?? { applied: void 0, needsReapplying: false };
    this.sessions.set(session, followed);
    return followed;
  }
  load(session) {
    const records = storedRecords(session, RECORD_COMMAND);
    if (records.length === 0) return void 0;
    const hasRequests = session.requestHeader() !== void 0;
    const hostRestores = keptModelSince(this.ctx, session, RECORD_COMMAND);
    return core((c) => c.planLoadModel({ records, hasRequests, hostRestores }));
  }
  async enter(agent, mode, followed) {
    const { ctx } = this;
    let change;
    const choose = (current, offered) => {
      change = this.change(agent.session, mode, followed, current, offered);
      return change?.routes ?? [];
    };
    try {
      const taken = await (readsModelEarly(agent) ? selectModelAtOnce(ctx, agent, (current) => choose(current, this.offered ?? [])) : selectModel(
        ctx,
        agent,
        async () => choose(...await Promise.all([currentModel(ctx, agent), offeredModels(ctx)]))
      ));
      if (change)
        await this.keep(agent, followed, { ...change.applied, route: taken ?? change.applied.route });
      return void 0;
    } catch (error) {
      const [route] = change?.routes ?? [];
      return route ? `${route.provider}/${route.model}. ${messageOf(error)}` : messageOf(error);
    } finally {
      if (readsModelEarly(agent)) this.offered = await offeredModels(ctx);
    }
  }
  change(session, mode, followed, current, offered) {
    if (!current) throw new Error("the session has no model");
    const { applied, needsReapplying } = followed;
    followed.needsReapplying = false;
    const used = applied ? [] : modelsUsed(session);
    const facts = { mode, config: this.row.config, current, applied, needsReapplying, used, offered };
    return core((c) => c.planModelChange({ ...facts, defaultModel: defaultModel(this.ctx) ?? current }));
  }
  async keep(agent, followed, applied) {
    followed.applied = applied;
    const [commands, sessions] = [this.ctx.get("commands"), this.ctx.get("sessions")];
    if (!commands || !sessions) return;
    const record = { name: RECORD_COMMAND, args: core((c) => c.planAppliedRecord(applied)) };
    await writeRecord({ commands, sessions }, agent, record).catch((error) => this.ctx.logger.warn(error));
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
var enforcement = (row, gate, lang) => core((c) => c.planEnforcement(row.config.enforce, gate.attached, gateConfig(), lang));
var apply = featureRow("plan", (row) => {
  const gate = row.uses(["tools"], (scope) => enforcePlan(row, scope));
  row.report((lang) => [enforcement(row, gate, lang).line]);
  row.needs(["agents"], (scope) => {
    const models = new ModeModels(scope, row);
    followSessions(row, scope, models, gate);
    answerControl(row, scope, models, gate);
  });
  row.needsSeam(() => lackedForPlanMode(row.ctx));
  row.needsLogs();
});
function followSessions(row, scope, models, gate) {
  const warn = (error) => scope.logger.warn(error);
  const follow = (agent) => models.follow(agent).catch(warn);
  const sync = (agent, moment) => {
    try {
      syncMode(scope, agent, moment, row.config.defaultMode);
    } catch (error) {
      warn(error);
    }
  };
  const open = (agent, moment = "opened") => {
    sync(agent, moment);
    void follow(agent);
  };
  for (const agent of scope.agents.list?.() ?? []) if (agent.status !== "running") sync(agent, "opened");
  let { defaultMode } = row.config;
  row.onConfig(scope, (config) => {
    if (config.defaultMode === defaultMode) return;
    defaultMode = config.defaultMode;
    for (const agent of scope.agents.list?.() ?? []) sync(agent, "defaultChanged");
  });
  scope.on("agent/created", async ({ agent }) => {
    open(agent);
    const parent = parentOf(scope, agent);
    try {
      if (parent) models.inherit(agent, parent, rootOf(scope, agent));
    } catch (error) {
      warn(error);
    }
    if (readsModelEarly(agent)) await follow(agent);
  });
  scope.on("agent/inbox/claimed", ({ agent }) => {
    if (readsModelEarly(agent)) void follow(agent);
  });
  followLogs(scope, (session, event) => {
    const ended = event.type === "turn/end";
    const agent = (ended || mayChangePlanMode(event)) && scope.agents.get(session.id);
    if (!agent) return;
    if (ended) return queueMicrotask(() => sync(agent, "turnEnded"));
    queueMicrotask(
      () => event.type === "agent-preset/selected" ? open(agent, "presetChanged") : void follow(agent)
    );
    if (gate.attached && row.config.enforce && !isSubagent(session))
      setImmediate(() => nameBuildJobs(scope, agent).catch(warn));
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
  followReviews(scope, row);
  replyWithUnreviewedPlans(scope);
}
function answerControl(row, scope, models, gate) {
  row.rpc(scope, "plan/stop-job", async ({ session, job }) => {
    const agent = scope.agents.get(session);
    if (agent) await tellPerson(scope, agent, stopBuildJobs(scope, agent, String(job)));
    return null;
  });
  row.rpc(scope, "plan/status", async ({ session, parent }) => {
    const { status } = enforcement(row, gate, row.lang);
    const agent = session ? await loadAgent(scope, parent ?? session) : void 0;
    if (!agent) return status;
    if (parent || isSubagent(agent.session)) {
      return { ...status, inherited: shownPlanMode(scope, rootOf(scope, agent)) ?? "build" };
    }
    await scope.get("sessions")?.flush(agent.session).catch((error) => scope.logger.warn(error));
    const modelProblem = await models.follow(agent);
    const level = status.enforced ? (await learnConfiner(scope, agent))?.level ?? "none" : void 0;
    return {
      ...status,
      level,
      jobs: buildJobs(scope, agent),
      available: hasPlanMode(scope, agent),
      setsModel: models.setsModel(agent),
      ...modelProblem && { modelProblem }
    };
  });
}
export {
  Config,
  apply,
  name
};
