import {
  dropQueuedRequests,
  personMessage,
  runEmptyTurn,
  startTurn,
  stopTurn
} from "./chunk-GUSI3A72.js";
import {
  callGateway,
  currentModel,
  followLogs,
  hasGateway,
  remembersModel,
  resumeAgent,
  selectModel
} from "./chunk-DX7O2NSM.js";
import {
  hasPlanMode,
  isFromPerson,
  isOurs,
  isSubagent,
  notice,
  planModeOf,
  registerProjection,
  setPlanMode,
  textOf
} from "./chunk-W52PNVHA.js";
import {
  Config,
  core,
  eventsOf,
  featureRow,
  hub,
  messageOf,
  requireRecords,
  writeRecord
} from "./chunk-LQZDDTXE.js";

// server-plugin/src/host/branches.ts
function registerFor(agent, tool) {
  return agent.ctx.tools.register(tool);
}
var PERMISSION_EVENTS = ["permission/preset", "sandbox/mode", "approval/policy"];
async function createLike(ctx, parent, sessionId) {
  const agentPreset = ctx.get("agentPresets")?.composedPreset?.(parent.ctx);
  await callGateway(ctx, "create", { sessionId, cwd: parent.session.header.cwd, agentPreset });
  const agent = await resumeAgent(ctx, sessionId);
  const last = (session, type) => eventsOf(session).findLast((event) => event.type === type)?.data;
  for (const type of PERMISSION_EVENTS) {
    const wanted = last(parent.session, type);
    const differs = JSON.stringify(wanted) !== JSON.stringify(last(agent.session, type));
    if (wanted !== void 0 && differs) agent.session.append(type, wanted);
  }
  return agent;
}
async function joinWorkspaceOf(ctx, parent, agent) {
  const workspaces = ctx.get("workspaceRegistry")?.list();
  await workspaces?.find(({ sessionIds }) => sessionIds.includes(parent.id))?.attachSession(agent.id);
}
function archivedSessions(ctx) {
  return new Set(ctx.get("workspaceRegistry")?.archivedSessionIds);
}
async function unarchive(ctx, agent) {
  if (archivedSessions(ctx).has(agent.id)) await ctx.get("workspaceRegistry")?.unarchiveSession?.(agent.id);
}
function setTitle(ctx, agent, title) {
  ctx.get("sessionTitle")?.rename(agent.session, title);
}

// server-plugin/src/host/digest.ts
function receiptOf(message) {
  return isOurs(message) ? textOf(message.content).split("\n", 1) : [];
}
var Digest = class {
  constructor(recordCommand) {
    this.recordCommand = recordCommand;
  }
  recordCommand;
  /** The arguments of each successful run of the record command. */
  records = [];
  receipts = [];
  tokens = { fresh: 0, cached: 0 };
  hadTurn = false;
  conversed = false;
  /** What the person has said in the latest turn. */
  said = "";
  reply;
  failure;
  unsettled = /* @__PURE__ */ new Map();
  read = 0;
  /** Reads the events added since the last call. */
  advance(events) {
    for (const event of events.slice(this.read)) this.take(event);
    this.read = events.length;
    return this;
  }
  take({ type, data, surfaceOp }) {
    if (surfaceOp !== void 0 && surfaceOp !== "append") return;
    if (type === "command/run") this.commandRan(data);
    else if (type === "command/done") this.commandSettled(data);
    else if (type === "user/message") this.heard(data);
    else if (type === "assistant/message") this.replied(data);
    else if (type === "turn/end") this.failure = data.reason.error?.message;
    else if (type === "turn/start") Object.assign(this, { hadTurn: true, said: "", failure: void 0 });
  }
  commandRan({ commandId, name: name2, args = "" }) {
    if (name2 === this.recordCommand) this.unsettled.set(commandId, args);
  }
  commandSettled({ commandId, kind }) {
    const record = this.unsettled.get(commandId);
    this.unsettled.delete(commandId);
    if (record !== void 0 && kind === "success") this.records.push(record);
  }
  heard(message) {
    if (isFromPerson(message)) this.said += `${textOf(message.content)}

`;
    this.receipts.push(...receiptOf(message));
  }
  replied({ message, usage }) {
    this.conversed = true;
    this.reply = textOf(message.content).trim() || this.reply;
    if (!usage) return;
    this.tokens.fresh += usage.inputTokens + usage.outputTokens + (usage.cacheWriteTokens ?? 0);
    this.tokens.cached += usage.cacheReadTokens ?? 0;
  }
};

// server-plugin/src/host/stored-logs.ts
import { stat } from "node:fs/promises";
async function stampOf(path) {
  const file = path === void 0 ? void 0 : await stat(path).catch(() => void 0);
  return file && `${file.size} ${file.mtimeMs}`;
}
async function watch(path) {
  const stamp = await stampOf(path);
  return async () => await stampOf(path) === stamp;
}
async function readStoredLog(ctx, id) {
  const [persistence, query] = [ctx.get("sessionPersistence"), ctx.get("sessionQuery")];
  try {
    if (persistence?.stat && query?.observeSession) {
      const revision = async () => (await persistence.stat?.(id))?.revision;
      const read = await revision();
      const observation = await query.observeSession(id, { projectionMode: "none" });
      const { events: events2 } = observation;
      observation[Symbol.dispose]();
      return { events: events2, isCurrent: async () => await revision() === read };
    }
    if (!persistence?.readFrom) {
      return { events: eventsOf((await resumeAgent(ctx, id)).session), isCurrent: async () => false };
    }
    const { meta, events } = await persistence.readFrom(id, 0);
    return { events, isCurrent: await watch(persistence.locate?.(meta)?.path) };
  } catch (error) {
    if (error instanceof Error && error.message.includes(`"${id}" not found`)) return void 0;
    throw error;
  }
}

// server-plugin/src/brainstorm/logs.ts
var RECORD_COMMAND = "brainstorm-record";
var COLD_BUDGET = 16e6;
var ENTRY_OVERHEAD = 4e3;
var Logs = class {
  constructor(scope) {
    this.scope = scope;
    scope.on("agent/created", ({ agent }) => this.forget(agent.id));
  }
  scope;
  live = /* @__PURE__ */ new WeakMap();
  memberships = /* @__PURE__ */ new WeakMap();
  cold = /* @__PURE__ */ new Map();
  coldSize = 0;
  of(session) {
    const digest = this.live.get(session) ?? new Digest(RECORD_COMMAND);
    this.live.set(session, digest);
    return digest.advance(eventsOf(session));
  }
  /** Undefined if there is no such session. */
  async read(id) {
    const loaded = () => {
      const session = this.scope.sessions.get(id);
      return session && this.of(session);
    };
    if (this.scope.sessions.get(id)) return loaded();
    const stored = await this.readCold(id);
    return loaded() ?? stored;
  }
  /** The tree that the log last started or joined. A log without records never reaches the core. */
  membership(digest) {
    const known = this.memberships.get(digest) ?? { read: 0 };
    for (const record of digest.records.slice(known.read)) {
      known.latest = core((c) => c.brainstormMembership(record)) ?? known.latest;
    }
    this.memberships.set(digest, { ...known, read: digest.records.length });
    return known.latest;
  }
  /** As `membership`, but nothing in a fork, which inherits another session's. */
  ownMembership(session) {
    const membership = this.membership(this.of(session));
    return membership?.session === session.id ? membership : void 0;
  }
  async readCold(id) {
    let entry = this.cold.get(id);
    if (!await entry?.isCurrent()) {
      const log = await readStoredLog(this.scope, id);
      entry = log && digested(log);
    }
    this.forget(id);
    if (!entry) return void 0;
    for (const oldest of this.cold.keys()) {
      if (this.coldSize + entry.size <= COLD_BUDGET) break;
      this.forget(oldest);
    }
    this.cold.set(id, entry);
    this.coldSize += entry.size;
    return entry.digest;
  }
  forget(id) {
    this.coldSize -= this.cold.get(id)?.size ?? 0;
    this.cold.delete(id);
  }
};
function digested({ events, isCurrent }) {
  const digest = new Digest(RECORD_COMMAND).advance(events);
  digest.receipts.length = 0;
  digest.said = "";
  const texts = [...digest.records, digest.reply ?? ""];
  return { digest, isCurrent, size: texts.reduce((sum, text) => sum + text.length, ENTRY_OVERHEAD) };
}

// server-plugin/src/brainstorm/members.ts
var Refusal = class extends Error {
};
async function openMember({ scope }, { session, like, root, role, title, line }, lang) {
  if (!hasGateway(scope)) throw new Refusal(core((c) => c.brainstormFault("noGateway", lang)));
  const parent = await resumeAgent(scope, like);
  if (role === "plan" && !hasPlanMode(scope, parent)) {
    throw new Refusal(core((c) => c.brainstormFault("noPlanMode", lang)));
  }
  const route = await currentModel(scope, parent);
  const agent = await createLike(scope, parent, session);
  if (route) await selectModel(scope, agent, route);
  setPlanMode(scope, agent, role === "plan" ? "plan" : planModeOf(scope, parent) ?? "build");
  setTitle(scope, agent, title);
  const model = route && { reasoningEffort: void 0, ...route };
  const args = core((c) => c.brainstormJoinRecord({ session, root, role, model }));
  await writeRecord(scope, agent, { name: RECORD_COMMAND, args, line });
  await runEmptyTurn(scope, agent);
  await scope.sessions.flush(agent.session);
  await joinWorkspaceOf(scope, parent, agent);
}
function restoreModels({ scope, logs }) {
  const restoring = /* @__PURE__ */ new WeakMap();
  const restore = async (agent) => {
    const model = logs.ownMembership(agent.session)?.model;
    if (model && !remembersModel(agent.session)) await selectModel(scope, agent, model);
  };
  scope.on("agent/created", ({ agent }) => {
    const restored = restore(agent).catch((error) => scope.logger.warn(error));
    restoring.set(agent, restored);
  });
  scope.on(
    "system-prompt/assemble",
    async (_assembly, { agent }, next) => {
      if (agent) await restoring.get(agent);
      return next();
    },
    { prepend: true }
  );
}

// server-plugin/src/brainstorm/place.ts
import { randomUUID } from "node:crypto";
var Place = class _Place {
  constructor(app, session, membership, lang) {
    this.app = app;
    this.session = session;
    this.membership = membership;
    this.lang = lang;
    this.root = membership?.session === session ? membership.root : session;
  }
  app;
  session;
  membership;
  lang;
  /** The session whose log holds the tree, or would. */
  root;
  records = [];
  facts = [];
  static async of(app, session, lang) {
    const own = await app.logs.read(session);
    const place = new _Place(app, session, own && app.logs.membership(own), lang);
    const root = place.root === session ? own : await app.logs.read(place.root);
    place.records = root?.records ?? [];
    return place;
  }
  /** Calls the core about this tree. Whatever it lacks of the records, after a trap too, is folded first. */
  ask(question) {
    const { app, root, records, session, membership, lang } = this;
    const running = (id) => app.scope.agents.get(id)?.status === "running";
    const loaded = app.scope.sessions.get(session);
    const scene = {
      session,
      delegated: loaded !== void 0 && isSubagent(loaded),
      membership,
      lang,
      config: app.row.config,
      sessions: this.facts.map((facts) => ({ ...facts, running: running(facts.id) })),
      underway: app.errands.underway(root),
      spareSession: `session-${randomUUID()}`
    };
    return core((c) => {
      for (const record of records.slice(c.brainstormSelect(root, records.length))) c.brainstormFold(record);
      return question(c, scene);
    });
  }
  members() {
    return this.ask((c, scene) => c.brainstormSessions(scene));
  }
  /** Looks up the tree's sessions. Until then each counts as present and idle. */
  async survey() {
    const archived = archivedSessions(this.app.scope);
    const members = [{ session: this.session, role: "root" }, ...this.members()];
    const facts = [];
    for (const [id, role] of new Map(members.map(({ session, role: role2 }) => [session, role2]))) {
      const found = await this.factsOf(id);
      if (found.presence === "present" && archived.has(id)) found.presence = "archived";
      if (found.presence !== "missing" && role === "plan") {
        found.verdict = await hub.solVerdict?.(id).catch(() => void 0);
      }
      facts.push(found);
    }
    this.facts = facts;
    return this;
  }
  async factsOf(id) {
    let digest;
    let unreadable;
    try {
      digest = await this.app.logs.read(id);
    } catch (error) {
      unreadable = messageOf(error);
    }
    return {
      id,
      presence: digest ? "present" : "missing",
      running: false,
      tokens: digest?.tokens ?? { fresh: 0, cached: 0 },
      conversed: digest?.conversed ?? false,
      leads: digest !== void 0 && this.app.logs.membership(digest)?.root === id,
      failure: digest?.failure ?? unreadable,
      verdict: void 0
    };
  }
};

// server-plugin/src/brainstorm/changes.ts
var lastChange = /* @__PURE__ */ new Map();
function inTurn(root, change2) {
  const result = (lastChange.get(root) ?? Promise.resolve()).then(change2);
  const release = () => lastChange.get(root) === settled && lastChange.delete(root);
  const settled = result.then(release, release);
  lastChange.set(root, settled);
  return result;
}
function needsSurvey(event) {
  return typeof event === "object" && ("act" in event || "command" in event || "begin" in event);
}
function fault(error, lang) {
  if (error instanceof Refusal) return { refused: error.message };
  try {
    return { refused: core((c) => c.brainstormFault({ failed: messageOf(error) }, lang)) };
  } catch {
    return { refused: messageOf(error) };
  }
}
async function change(app, session, event, lang = app.row.lang) {
  try {
    const unstored = [];
    let answer;
    while (!answer) {
      const { root } = await Place.of(app, session, lang);
      answer = await inTurn(root, async () => {
        const place = await Place.of(app, session, lang);
        if (place.root !== root) return void 0;
        if (needsSurvey(event)) await place.survey();
        const decided = place.ask((c, scene) => c.brainstormDecide(scene, event));
        if ("done" in decided) unstored.push(...await carryOut(app, root, decided.done.steps, lang));
        return decided;
      });
    }
    await Promise.all(unstored);
    return answer;
  } catch (error) {
    return fault(error, lang);
  }
}
async function carryOut(app, root, steps, lang) {
  const opened = steps.find((step) => step.do === "open")?.session;
  for (const step of steps) {
    if ("session" in step && step.session !== opened) await resumeAgent(app.scope, step.session);
  }
  const tickets = steps.flatMap((step) => step.do === "ask" || step.do === "queue" ? [step.ticket] : []);
  for (const ticket of tickets) app.errands.expect(root, ticket);
  const unstored = [];
  try {
    for (const step of steps) await take(app, root, step, lang, unstored);
    return unstored;
  } catch (error) {
    for (const ticket of tickets) app.errands.fail(root, ticket, messageOf(error));
    throw error;
  }
}
async function take(app, root, step, lang, unstored) {
  const { scope, errands } = app;
  if (step.do === "open") return openMember(app, step, lang);
  if (step.do === "queue") return errands.queue(root, step.ticket);
  if (step.do === "withdraw") return errands.withdraw(root, step.ticket);
  const agent = await resumeAgent(scope, step.session);
  if (step.do === "say" || step.do === "ask") await unarchive(scope, agent);
  switch (step.do) {
    case "record":
      return writeRecord(scope, agent, { name: RECORD_COMMAND, args: step.record, line: step.line });
    case "claim":
    case "retitle":
      if (step.do === "claim" && app.logs.of(agent.session).hadTurn) return;
      setTitle(scope, agent, step.title);
      if (step.do === "claim") await runEmptyTurn(scope, agent);
      await scope.sessions.flush(agent.session);
      return;
    case "say":
      unstored.push(startTurn(scope, agent, personMessage(step.text)).stored);
      return;
    case "ask": {
      const turn = startTurn(scope, agent, notice(agent.session, step.text, step.summary));
      unstored.push(turn.stored);
      return errands.follow(root, step.ticket, turn);
    }
    case "cancel":
      return stopTurn(agent);
  }
}

// server-plugin/src/brainstorm/delivery.ts
async function noticeFor(app, { session }) {
  if (!app.logs.ownMembership(session)) return [];
  const place = await Place.of(app, session.id, app.row.lang);
  const receipts = {
    visible: session.deriveMessages().flatMap(receiptOf),
    logged: app.logs.of(session).receipts
  };
  const due = place.ask((c, scene) => c.brainstormNotice(scene, receipts));
  return due ? [notice(session, due.text, due.summary)] : [];
}
function deliverHandoffs(app) {
  const { scope, row } = app;
  let failure;
  row.report((lang) => failure === void 0 ? [] : [fault(failure, lang).refused]);
  scope.on(
    "agent/pre-step",
    async ({ agent, step }, next) => {
      const decision = await next();
      if (decision.kind !== "enter" || step === 1 && decision.messages.length === 0) return decision;
      try {
        const due = await noticeFor(app, agent);
        if (due.length === 0) return decision;
        failure = void 0;
        return { ...decision, messages: [...due, ...decision.messages] };
      } catch (error) {
        failure = error;
        return decision;
      }
    },
    { prepend: true }
  );
  followLogs(scope, (session, { type, data }) => {
    if (type === "user/message" && isFromPerson(data) && app.logs.ownMembership(session)) {
      void change(app, session.id, "heard");
    }
  });
}

// server-plugin/src/brainstorm/errands.ts
var MOST_EXPLORING = 8;
var keyOf = ({ node, number }) => `${node} ${number}`;
var Errands = class {
  /** `tell` puts an event to the root's tree, and never rejects. */
  constructor(tell) {
    this.tell = tell;
  }
  tell;
  byRoot = /* @__PURE__ */ new Map();
  underway(root) {
    return this.all(root).map(({ ticket }) => ticket);
  }
  expect(root, ticket) {
    const errands = this.byRoot.get(root) ?? /* @__PURE__ */ new Map();
    const errand = errands.get(keyOf(ticket)) ?? { ticket };
    this.byRoot.set(root, errands.set(keyOf(ticket), errand));
    return errand;
  }
  queue(root, ticket) {
    this.expect(root, ticket).exploring = "waiting";
    this.beginWhatFits(root);
  }
  follow(root, ticket, turn) {
    this.expect(root, ticket).turn = turn;
    turn.ended.finally(() => turn.withdraw()).catch(() => "stopped").then((ending) => this.settle(root, ticket, ending));
  }
  withdraw(root, ticket) {
    this.find(root, ticket)?.turn?.withdraw();
    this.close(root, ticket);
  }
  fail(root, ticket, why) {
    if (!this.find(root, ticket)?.turn) void this.settle(root, ticket, { failed: why });
  }
  /** Turns that have begun go on; nothing more is started. */
  dispose() {
    const errands = [...this.byRoot.keys()].flatMap((root) => this.all(root));
    this.byRoot.clear();
    for (const { turn } of errands) turn?.unqueue();
  }
  all(root) {
    return [...this.byRoot.get(root)?.values() ?? []];
  }
  find(root, ticket) {
    return this.byRoot.get(root)?.get(keyOf(ticket));
  }
  beginWhatFits(root) {
    const errands = this.all(root);
    const room = MOST_EXPLORING - errands.filter(({ exploring }) => exploring === "begun").length;
    for (const errand of errands.filter(({ exploring }) => exploring === "waiting").slice(0, room)) {
      errand.exploring = "begun";
      void this.begin(root, errand);
    }
  }
  async begin(root, errand) {
    const answer = await this.tell(root, { begin: errand.ticket });
    if ("refused" in answer) this.fail(root, errand.ticket, answer.refused);
    else if (!errand.turn) this.close(root, errand.ticket);
  }
  async settle(root, ticket, ending) {
    if (!this.find(root, ticket)) return;
    await this.tell(root, { settle: { ticket, ending } });
    this.close(root, ticket);
  }
  close(root, ticket) {
    const errands = this.byRoot.get(root);
    errands?.delete(keyOf(ticket));
    if (errands?.size === 0) this.byRoot.delete(root);
    this.beginWhatFits(root);
  }
};

// server-plugin/src/brainstorm/mark.ts
var markProjection = {
  key: "tillerBrainstorm",
  stateVersion: 1,
  init: () => ({ mark: { revision: 0, seat: null }, unsettled: null }),
  apply(state, { type, data }) {
    if (type === "command/run" && data.name === RECORD_COMMAND) {
      const { commandId, args = "" } = data;
      const joined = core((c) => c.brainstormMembership(args));
      const seat = joined ? { session: joined.session, root: joined.root } : state.mark.seat;
      return { ...state, unsettled: { commandId, seat } };
    }
    if (type !== "command/done" || data.commandId !== state.unsettled?.commandId)
      return state;
    const stored = { revision: state.mark.revision + 1, seat: state.unsettled.seat };
    return { mark: data.kind === "success" ? stored : state.mark, unsettled: null };
  },
  view: ({ mark }) => mark
};

// server-plugin/src/brainstorm/tools.ts
function jsonOf(args) {
  return JSON.stringify(
    args ?? null,
    (_key, value) => typeof value === "string" ? value.toWellFormed() : value
  );
}
function define(app, { name: name2, description, parameters }, eventOf) {
  return {
    name: name2,
    description,
    parameters: JSON.parse(parameters),
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
    async execute(args, exec) {
      if (!exec.agent) throw new Error(`${name2} needs a session`);
      const answer = await change(app, exec.agent.id, eventOf(jsonOf(args), exec.agent));
      if ("refused" in answer) throw new Error(answer.refused);
      if (answer.done.endsTurn) exec.concludeTurn();
      return answer.done.outcome.message;
    }
  };
}
function offerTools(app) {
  const { scope, logs } = app;
  const [splitTool, reportTool] = core((c) => [c.brainstormSplitTool(), c.brainstormReportTool()]);
  const report = define(app, reportTool, (args) => ({ report: { arguments: args } }));
  scope.tools.register(
    define(app, splitTool, (args, { session }) => ({
      split: { arguments: args, said: logs.of(session).said }
    }))
  );
  const offered = /* @__PURE__ */ new Map();
  const takeBack = (agent) => {
    offered.get(agent)?.();
    offered.delete(agent);
  };
  const review = (agent) => {
    if (!agent) return;
    try {
      if (logs.ownMembership(agent.session)?.role !== "branch") takeBack(agent);
      else if (!offered.has(agent)) offered.set(agent, registerFor(agent, report));
    } catch (error) {
      scope.logger.warn(error);
    }
  };
  for (const agent of scope.agents.list()) review(agent);
  scope.on("agent/created", ({ agent }) => review(agent));
  scope.on("agent/disposed", ({ agent }) => void offered.delete(agent));
  followLogs(scope, (session, { type }) => {
    if (type === "turn/start") review(scope.agents.get(session.id));
  });
  scope.effect(() => () => [...offered.keys()].forEach(takeBack));
}

// server-plugin/src/brainstorm/index.ts
var name = "tiller-brainstorm";
var apply = featureRow("brainstorm", (row) => {
  row.uses(["sessionProjections"], (scope) => registerProjection(scope, markProjection));
  row.report((lang) => hasGateway(row.ctx) ? [] : [core((c) => c.brainstormFault("noGateway", lang))]);
  row.needs(["agents", "commands", "sessions", "tools"], (scope) => {
    requireRecords(scope);
    const errands = new Errands((root, event) => change(app, root, event));
    const app = { row, scope, errands, logs: new Logs(scope) };
    scope.effect(() => () => errands.dispose());
    scope.on("agent/created", ({ agent }) => {
      try {
        dropQueuedRequests(agent);
      } catch (error) {
        scope.logger.warn(error);
      }
    });
    offerTools(app);
    deliverHandoffs(app);
    restoreModels(app);
    answerCommand(app);
    answerView(app);
  });
  row.needsLogs();
});
function answerCommand(app) {
  app.row.command(app.scope, {
    name: "brainstorm",
    description: {
      en: "Explore directions in separate sessions, then merge and plan",
      zh: "在独立的会话中探索多个方向，合并后制定计划"
    },
    input: { hint: "start [topic] | split <title> | send <branch>: <text> | export | help" },
    async handler({ agent, rawInput }) {
      const answer = await change(app, agent.id, { command: rawInput });
      return "done" in answer ? { kind: "success", text: answer.done.outcome.message } : { kind: "error", text: answer.refused };
    }
  });
}
function answerView(app) {
  const { row, scope } = app;
  const serve = (endpoint, answer) => row.rpc(scope, `brainstorm/${endpoint}`, (request) => {
    if (!request.session) throw new Error("session is missing.");
    return answer(request).catch((error) => fault(error, request.lang));
  });
  const show = (endpoint, read) => serve(endpoint, async (request) => {
    const place = await Place.of(app, request.session, request.lang);
    const shown = await read(place, request);
    const root = scope.sessions.get(place.root);
    if (root) await scope.sessions.flush(root).catch((error) => scope.logger.warn(error));
    return shown;
  });
  show("tree", async (place) => ({ done: (await place.survey()).ask((c, scene) => c.brainstormView(scene)) }));
  show("export", async (place) => (await place.survey()).ask((c, scene) => c.brainstormExport(scene)));
  show("detail", async (place, { nodes }) => {
    const only = nodes.length === 1 ? nodes[0] : void 0;
    const speaker = place.members().find(({ node, role }) => node === only && role !== "plan");
    const digest = speaker && await app.logs.read(speaker.session).catch(() => void 0);
    return place.ask((c, scene) => c.brainstormDetails(scene, nodes, digest?.reply));
  });
  row.rpc(
    scope,
    "brainstorm/markdown",
    (request) => core((c) => c.brainstormMarkdown(request))
  );
  serve("act", async ({ session, lang, action }) => {
    const answer = await change(app, session, { act: action }, lang);
    return "done" in answer ? { done: answer.done.outcome } : answer;
  });
}
export {
  Config,
  apply,
  name
};
