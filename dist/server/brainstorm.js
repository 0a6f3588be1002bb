import {
  archivedSessions,
  capabilitiesOf,
  createLike,
  dropQueuedRequests,
  joinWorkspaceOf,
  personMessage,
  registerFor,
  runEmptyTurn,
  setTitle,
  startTurn,
  stopTurn,
  typedTitle,
  unarchive
} from "./chunk-3Q66WSD4.js";
import {
  currentModel,
  followLogs,
  hasGateway,
  loadAgent,
  remembersModel,
  restrict,
  resumeAgent,
  selectModel
} from "./chunk-UWBXMBYH.js";
import {
  hasPlanMode,
  isBanned,
  isSubagent,
  planModeOf,
  registerProjection,
  rootOf,
  runningJobs,
  setPlanMode,
  stopJobQuietly
} from "./chunk-BTKAEE7R.js";
import {
  Config,
  MissingSeam,
  Unsaved,
  core,
  eventsOf,
  featureRow,
  flush,
  hub,
  isFromPerson,
  isOurs,
  messageOf,
  notice,
  requireRecords,
  tellPerson,
  textOf,
  writeRecord
} from "./chunk-GXNSSN2A.js";

// server-plugin/src/host/halt.ts
function subagentsOf(scope, agent) {
  return scope.agents.list().filter((other) => isSubagent(other.session) && rootOf(scope, other) === agent);
}
function hasBackgroundWork(scope, agent) {
  const hasWork = (one) => one.inbox.nextTurn.length > 0 || runningJobs(scope, one).length > 0;
  return hasWork(agent) || subagentsOf(scope, agent).some((child) => child.status === "running" || hasWork(child));
}
function halt(scope, agent) {
  const unsent = [...agent.inbox.nextStep, ...agent.inbox.nextTurn].filter(isFromPerson);
  for (const one of [agent, ...subagentsOf(scope, agent)]) {
    one.cancel({ kind: "user" }, { keepInbox: false });
    for (const { id } of runningJobs(scope, one)) stopJobQuietly(scope, one, id);
  }
  return unsent.map(({ content }) => ({
    text: textOf(content),
    attachments: content.filter(({ type }) => type !== "text").length
  }));
}
var setsGoal = ({ type, data }) => type === "command/run" && data.name === "goal";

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
  personWrote = "never";
  inPlanMode = false;
  /** The latest turn ran to its end. */
  completed = false;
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
    else if (type === "plan/mode") this.inPlanMode = data.active;
    else if (type === "turn/end") this.turnEnded(data);
    else if (type === "turn/start") this.turnStarted();
  }
  turnStarted() {
    Object.assign(this, { hadTurn: true, said: "", failure: void 0, completed: false });
    if (this.personWrote === "thisTurn") this.personWrote = "earlier";
  }
  turnEnded({ reason }) {
    this.failure = reason.error?.message;
    this.completed = reason.kind === "completed";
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
    if (isFromPerson(message)) {
      this.said += `${textOf(message.content)}

`;
      this.personWrote = "thisTurn";
    }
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
  constructor(app, session, membership, lang, tree) {
    this.app = app;
    this.session = session;
    this.membership = membership;
    this.lang = lang;
    this.tree = tree;
    this.root = membership?.session === session ? membership.root : session;
  }
  app;
  session;
  membership;
  lang;
  tree;
  /** The session whose log holds the tree, or would. */
  root;
  records = [];
  facts = [];
  /** For a step that is about to bring a message from the person. */
  personIsWriting = false;
  static async of(app, session, lang, tree) {
    const own = await app.logs.read(session);
    const place = new _Place(app, session, own && app.logs.membership(own), lang, tree);
    const root = place.root === session ? own : await app.logs.read(place.root);
    place.records = root?.records ?? [];
    return place;
  }
  /** Without waiting. If the root is not loaded, its records are those that `earlier` read. */
  static ofLoaded(app, session, earlier) {
    const place = new _Place(app, session.id, app.logs.ownMembership(session), app.row.lang);
    const root = app.scope.sessions.get(place.root);
    place.records = root ? app.logs.of(root).records : earlier?.records ?? [];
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
      tree: this.tree,
      personWrote: this.personIsWriting ? "thisTurn" : loaded ? app.logs.of(loaded).personWrote : "never",
      lang,
      config: app.row.config,
      sessions: this.facts.map((facts) => ({ ...facts, running: running(facts.id) })),
      underway: app.errands.underway(root),
      queued: app.errands.queued(root),
      spareSession: `session-${randomUUID()}`
    };
    return core((c) => {
      for (const record of records.slice(c.brainstormSelect(root, records.length))) c.brainstormFold(record);
      return question(c, scene);
    });
  }
  /** Looks up the tree's sessions. Until then each counts as present and idle. */
  async survey({ everyTree = false, replies = false, nodes } = {}) {
    const archived = archivedSessions(this.app.scope);
    const all = this.ask((c, scene) => c.brainstormSessions(scene, everyTree));
    const members = nodes ? all.filter(({ node, role }) => nodes.includes(node) && role !== "plan") : [{ session: this.session, role: "root" }, ...all];
    const facts = [];
    for (const [id, role] of new Map(members.map(({ session, role: role2 }) => [session, role2]))) {
      const found = await this.factsOf(id, replies);
      if (found.presence === "present" && archived.has(id)) found.presence = "archived";
      if (found.presence !== "missing" && role === "plan") {
        found.verdict = await hub.solVerdict?.(id).catch(() => void 0);
      }
      facts.push(found);
    }
    this.facts = facts;
    return this;
  }
  async factsOf(id, withReply) {
    let digest;
    let unreadable;
    try {
      digest = await this.app.logs.read(id);
    } catch (error) {
      unreadable = messageOf(error);
    }
    const agent = this.app.scope.agents.get(id);
    return {
      id,
      presence: digest ? "present" : "missing",
      running: false,
      background: agent !== void 0 && hasBackgroundWork(this.app.scope, agent),
      inPlanMode: digest?.inPlanMode ?? false,
      completed: digest?.completed ?? false,
      reply: withReply ? digest?.reply : void 0,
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
function surveyFor(event) {
  if (typeof event !== "object") return void 0;
  if ("command" in event) return { everyTree: true, replies: true };
  return "act" in event || "begin" in event ? {} : void 0;
}
function fault(error, lang) {
  if (error instanceof Refusal) return { refused: error.message };
  try {
    return { refused: core((c) => c.brainstormFault({ failed: messageOf(error) }, lang)) };
  } catch {
    return { refused: messageOf(error) };
  }
}
async function change(app, session, event, lang = app.row.lang, tree) {
  try {
    const unstored = [];
    let answer;
    while (!answer) {
      const { root } = await Place.of(app, session, lang);
      answer = await inTurn(root, async () => {
        const place = await Place.of(app, session, lang, tree);
        if (place.root !== root) return void 0;
        const wanted = surveyFor(event);
        if (wanted) await place.survey(wanted);
        const decided = place.ask((c, scene) => c.brainstormDecide(scene, event));
        if ("done" in decided) unstored.push(...await carryOut(app, root, decided.done.steps, lang));
        return decided;
      });
    }
    const unsaved = (await Promise.allSettled(unstored)).find((saved) => saved.status === "rejected");
    if (unsaved && "done" in answer) {
      answer.done.outcome.message += ` ${core((c) => c.unsavedText(messageOf(unsaved.reason), lang))}`;
      answer.done.outcome.unsaved = true;
    }
    return answer;
  } catch (error) {
    return fault(error, lang);
  }
}
async function carryOut(app, root, steps, lang) {
  if (!app.isGated && steps.some((step) => step.do === "queue"))
    throw new Refusal(core((c) => c.brainstormFault("noGate", lang)));
  const opened = steps.find((step) => step.do === "open")?.session;
  for (const step of steps) {
    const isNeeded = "session" in step && step.session !== opened && step.do !== "halt" && step.do !== "tell";
    if (isNeeded) await resumeAgent(app.scope, step.session);
  }
  const tickets = steps.flatMap((step) => step.do === "ask" || step.do === "queue" ? [step.ticket] : []);
  for (const ticket of tickets) app.errands.expect(root, ticket);
  const unstored = [];
  try {
    for (const step of steps) {
      await take(app, root, step, lang, unstored).catch((error) => {
        if (!(error instanceof Unsaved) || step.do === "open") throw error;
        const rejected = Promise.reject(error);
        rejected.catch(() => {
        });
        unstored.push(rejected);
      });
    }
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
  if (step.do === "halt") return haltMember(app, step.session, lang);
  if (step.do === "tell") {
    const listener = await loadAgent(scope, step.session);
    return listener && tellPerson(scope, listener, step.line);
  }
  const agent = await resumeAgent(scope, step.session);
  if (step.do === "say" || step.do === "ask") {
    app.halted.delete(agent);
    await unarchive(scope, agent);
  }
  switch (step.do) {
    case "record":
      return writeRecord(scope, agent, { name: RECORD_COMMAND, args: step.record, line: step.line });
    case "claim":
    case "retitle":
      if (step.do === "claim" && app.logs.of(agent.session).hadTurn) return;
      setTitle(scope, agent, step.title);
      if (step.do === "claim") await runEmptyTurn(scope, agent);
      return flush(scope, agent.session);
    case "say":
      unstored.push(startTurn(scope, agent, personMessage(step.text)).stored);
      return;
    case "ask": {
      const turn = startTurn(scope, agent, notice(agent.session, step.text, step.summary), step.alone);
      unstored.push(turn.stored);
      return errands.follow(root, step.ticket, turn);
    }
    case "cancel":
      return stopTurn(agent);
  }
}
async function haltMember({ scope, halted }, session, lang) {
  const agent = scope.agents.get(session);
  if (!agent) return;
  halted.add(agent);
  const lines = halt(scope, agent).map((unsent) => core((c) => c.brainstormFault({ unsent }, lang)));
  await Promise.all(lines.map((line) => tellPerson(scope, agent, line)));
}

// server-plugin/src/brainstorm/conduct.ts
function enforceConduct(app) {
  const { scope, logs, halted } = app;
  const prepared = /* @__PURE__ */ new WeakMap();
  const declined = /* @__PURE__ */ new WeakSet();
  const isHeld = ({ session }) => (logs.ownMembership(session)?.role ?? "root") !== "root";
  const above = (agent) => prepared.get(agent)?.above ?? [];
  const conductOf = (agent, place, banned = false) => place.ask((c, scene) => c.brainstormConduct(scene, { banned, declined: declined.has(agent) }));
  const source = {
    restrictions(agent) {
      if (!isHeld(agent)) return [];
      const place = Place.ofLoaded(app, agent.session, prepared.get(agent)?.place);
      const banned = above(agent).some((parent) => isBanned(scope, parent, source));
      return conductOf(agent, place, banned).restrictions;
    },
    grantsFrom: above,
    async ruled(agent, ruling) {
      if (ruling === "changesRefused") declined.add(agent);
      else if (ruling === "changesAllowed") await change(app, agent.id, "changesAllowed");
    }
  };
  try {
    restrict(scope, source);
    app.isGated = true;
  } catch (error) {
    if (!(error instanceof MissingSeam)) throw error;
  }
  async function prepare(agent) {
    const place = await Place.of(app, agent.id, app.row.lang);
    const conduct = conductOf(agent, place);
    const loaded = await Promise.all(conduct.above.map((session) => loadAgent(scope, session)));
    prepared.set(agent, { place, above: loaded.filter((parent) => parent !== void 0) });
    return conduct;
  }
  scope.on(
    "agent/pre-step",
    async ({ agent, step, messages }, next) => {
      const member = rootOf(scope, agent);
      if (!isHeld(member)) return next();
      const fromPerson = agent === member && messages.some(isFromPerson);
      if (fromPerson) for (const mark of [halted, declined]) mark.delete(member);
      const conduct = agent === member ? await prepare(agent).catch((error) => void scope.logger.warn(error)) : void 0;
      const wakesUnasked = step === 1 && !fromPerson && (halted.has(member) || conduct?.silenced);
      if (!wakesUnasked) return next();
      stopTurn(agent);
      return { kind: "enter", messages: [] };
    },
    { prepend: true }
  );
}

// server-plugin/src/host/context-window.ts
async function contextOf(ctx, agent, entering = []) {
  const route = await currentModel(ctx, agent);
  const window = route && (await capabilitiesOf(ctx, route)).contextWindow;
  return {
    window,
    used: Math.ceil(ctx.get("tokenMeter")?.measure(agent.session).totalTokens ?? 0),
    entering: entering.map(({ content }) => textOf(content)).join("")
  };
}

// server-plugin/src/brainstorm/delivery.ts
async function noticeFor(app, agent, entering) {
  const { session } = agent;
  if (!app.logs.ownMembership(session)) return [];
  const place = await Place.of(app, session.id, app.row.lang);
  place.personIsWriting = entering.some(isFromPerson);
  const receipts = {
    visible: session.deriveMessages().flatMap(receiptOf),
    logged: app.logs.of(session).receipts
  };
  const dueIn = (reader) => place.ask((c, scene) => c.brainstormNotice(scene, receipts, reader));
  const due = dueIn({ window: 0, used: 0, entering: "" }) && dueIn(await contextOf(app.scope, agent, entering));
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
        const due = await noticeFor(app, agent, decision.messages);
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
  queued(root) {
    return this.all(root).flatMap(({ ticket, exploring, turn }) => exploring && !turn ? ticket : []);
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

// server-plugin/src/brainstorm/person.ts
function followPerson(app) {
  followLogs(app.scope, (session, event) => {
    const agent = setsGoal(event) && app.scope.agents.get(session.id);
    if (agent) app.halted.delete(agent);
    const title = typedTitle(event);
    const wrote = event.type === "user/message" && isFromPerson(event.data);
    if ((wrote || title !== void 0) && app.logs.ownMembership(session)) {
      void change(app, session.id, title === void 0 ? "heard" : { retitled: title });
    }
  });
}

// server-plugin/src/brainstorm/tools.ts
function jsonOf(args) {
  return JSON.stringify(
    args ?? null,
    (_key, value) => typeof value === "string" ? value.toWellFormed() : value
  );
}
function define({ name: name2, description, parameters }, run) {
  return {
    name: name2,
    description,
    parameters: JSON.parse(parameters),
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
    async execute(args, exec) {
      if (!exec.agent) throw new Error(`${name2} needs a session`);
      return run(jsonOf(args), exec.agent, exec);
    }
  };
}
function done(answer) {
  if ("refused" in answer) throw new Error(answer.refused);
  return answer.done;
}
function offerTools(app) {
  const { scope, logs } = app;
  const changing = (tool, eventOf) => define(tool, async (args, agent, exec) => {
    const { endsTurn, outcome } = done(await change(app, agent.id, eventOf(args, agent)));
    if (endsTurn) exec.concludeTurn();
    return outcome.message;
  });
  const split = changing(
    core((c) => c.brainstormSplitTool()),
    (args, { session }) => ({
      split: { arguments: args, said: logs.of(session).said }
    })
  );
  const report = changing(
    core((c) => c.brainstormReportTool()),
    (args) => ({ report: { arguments: args } })
  );
  const read = define(
    core((c) => c.brainstormReadTool()),
    async (args, agent) => {
      const [place, reader] = await Promise.all([Place.of(app, agent.id, "en"), contextOf(scope, agent)]);
      return done(place.ask((c, scene) => c.brainstormRead(scene, args, reader)));
    }
  );
  const byRole = {
    root: [read],
    plan: [read],
    branch: [read, report]
  };
  scope.tools.register(split);
  const offered = /* @__PURE__ */ new Map();
  const takeBack = (agent) => {
    for (const undo of offered.get(agent)?.undo ?? []) undo();
    offered.delete(agent);
  };
  const review = (agent) => {
    if (!agent) return;
    try {
      const role = logs.ownMembership(agent.session)?.role;
      if (role === offered.get(agent)?.role) return;
      takeBack(agent);
      if (role) offered.set(agent, { role, undo: byRole[role].map((tool) => registerFor(agent, tool)) });
    } catch (error) {
      scope.logger.warn(error);
    }
  };
  for (const agent of scope.agents.list()) review(agent);
  scope.on("agent/created", ({ agent }) => review(agent));
  scope.on("agent/disposed", ({ agent }) => void offered.delete(agent));
  followLogs(scope, (session, { type }) => {
    if (type === "turn/start" || type === "command/done") review(scope.agents.get(session.id));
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
    const app = {
      row,
      scope,
      errands,
      logs: new Logs(scope),
      halted: /* @__PURE__ */ new WeakSet(),
      isGated: false
    };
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
    enforceConduct(app);
    followPerson(app);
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
    const place = await Place.of(app, request.session, request.lang, request.tree ?? void 0);
    const shown = await read(place, request);
    const root = scope.sessions.get(place.root);
    if (root) await scope.sessions.flush(root).catch((error) => scope.logger.warn(error));
    return shown;
  });
  show("tree", async (place) => ({ done: (await place.survey()).ask((c, scene) => c.brainstormView(scene)) }));
  show(
    "export",
    async (place) => (await place.survey({ replies: true })).ask((c, scene) => c.brainstormExport(scene))
  );
  show(
    "detail",
    async (place, { nodes }) => (await place.survey({ replies: true, nodes })).ask((c, scene) => c.brainstormDetails(scene, nodes))
  );
  row.rpc(
    scope,
    "brainstorm/markdown",
    (request) => core((c) => c.brainstormMarkdown(request))
  );
  serve("act", async ({ session, lang, tree, action }) => {
    const answer = await change(app, session, { act: action }, lang, tree ?? void 0);
    return "done" in answer ? { done: answer.done.outcome } : answer;
  });
}
export {
  Config,
  apply,
  name
};
