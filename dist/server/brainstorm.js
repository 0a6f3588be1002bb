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
} from "./chunk-6Q2WEOPR.js";
import {
  currentModel,
  followLogs,
  hasGateway,
  loadAgent,
  loggedModel,
  offeredModels,
  remembersModel,
  restrict,
  resumeAgent,
  selectModel
} from "./chunk-YN7VBLPV.js";
import {
  Queues,
  TrialFolder,
  afterRewrites,
  dshHome,
  hasPlanMode,
  isBanned,
  isSubagent,
  measure,
  ownRunningJobs,
  planModeOf,
  recoverRewrites,
  registerProjection,
  rootOf,
  setPlanMode,
  stopJobQuietly,
  trialFailureOf,
  trialFiles,
  workspaceAt
} from "./chunk-IKOKY6WR.js";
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
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/brainstorm/assignments.ts
var keyOf = ({ node, number }) => `${node} ${number}`;
var Assignments = class {
  /** `tell` puts an event to the root's tree, and never rejects. */
  constructor(tell, warn) {
    this.tell = tell;
    this.warn = warn;
  }
  tell;
  warn;
  byRoot = /* @__PURE__ */ new Map();
  underway(root) {
    return [...this.byRoot.get(root)?.values() ?? []].map(({ ticket, stage }) => ({ ticket, stage }));
  }
  expect(root, ticket) {
    const assignments = this.byRoot.get(root) ?? /* @__PURE__ */ new Map();
    const assignment = assignments.get(keyOf(ticket)) ?? { ticket, stage: "direct" };
    this.byRoot.set(root, assignments.set(keyOf(ticket), assignment));
    return assignment;
  }
  queue(root, ticket) {
    this.expect(root, ticket).stage = "waiting";
    this.beginNext(root);
  }
  follow(root, ticket, turn) {
    const assignment = this.expect(root, ticket);
    assignment.turn = turn;
    if (assignment.stage === "starting") assignment.stage = "running";
    turn.ended.finally(() => turn.withdraw()).catch(() => "stopped").then((ending) => this.endTurn(root, ticket, ending));
  }
  withdraw(root, ticket) {
    this.find(root, ticket)?.turn?.withdraw();
    this.close(root, ticket);
  }
  fail(root, ticket, why) {
    if (!this.find(root, ticket)?.turn) void this.endTurn(root, ticket, { failed: why });
  }
  /** Turns that have begun go on; nothing more is started. */
  dispose() {
    const assignments = [...this.byRoot.values()].flatMap((ofRoot) => [...ofRoot.values()]);
    this.byRoot.clear();
    for (const { turn } of assignments) turn?.unqueue();
  }
  find(root, ticket) {
    return this.byRoot.get(root)?.get(keyOf(ticket));
  }
  beginNext(root) {
    if (!this.byRoot.has(root)) return;
    try {
      for (const ticket of core((c) => c.brainstormNextInQueue(this.underway(root))))
        void this.begin(root, ticket);
    } catch (error) {
      this.warn(error);
    }
  }
  async begin(root, ticket) {
    const assignment = this.expect(root, ticket);
    assignment.stage = "starting";
    const answer = await this.tell(root, { begin: ticket });
    if ("refused" in answer) this.fail(root, ticket, answer.refused);
    else if (!assignment.turn) this.close(root, ticket);
  }
  async endTurn(root, ticket, ending) {
    if (!this.find(root, ticket)) return;
    await this.tell(root, { turnEnded: { ticket, ending } });
    this.close(root, ticket);
  }
  close(root, ticket) {
    const assignments = this.byRoot.get(root);
    assignments?.delete(keyOf(ticket));
    if (assignments?.size === 0) this.byRoot.delete(root);
    this.beginNext(root);
  }
};

// server-plugin/src/host/halt.ts
function subagentsOf(scope, agent) {
  return scope.agents.list().filter((other) => isSubagent(other.session) && rootOf(scope, other) === agent);
}
function hasBackgroundWork(scope, agent) {
  const hasWork = (one) => one.inbox.nextTurn.length > 0 || ownRunningJobs(scope, one).length > 0;
  return hasWork(agent) || subagentsOf(scope, agent).some((child) => child.status === "running" || hasWork(child));
}
function halt(scope, agent) {
  const unsent = [...agent.inbox.nextStep, ...agent.inbox.nextTurn].filter(isFromPerson);
  for (const one of [agent, ...subagentsOf(scope, agent)]) {
    one.cancel({ kind: "user" }, { keepInbox: false });
    for (const { id } of ownRunningJobs(scope, one)) stopJobQuietly(scope, one, id);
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
  /** Of the latest request. */
  model;
  /** The length of its turns. */
  workedMs = 0;
  /** The time of the last event, while a turn is open. */
  clock;
  pending = /* @__PURE__ */ new Map();
  read = 0;
  /** Reads the events added since the last call. */
  advance(events) {
    for (const event of events.slice(this.read)) this.take(event);
    this.read = events.length;
    return this;
  }
  take(event) {
    const { type, data, time, surfaceOp } = event;
    const wasCut = type === "turn/end" && data.reason.kind === "interrupted";
    if (this.clock !== void 0 && !wasCut) this.workedMs += Math.max(0, time - this.clock);
    if (type === "turn/start" || this.clock !== void 0) this.clock = type === "turn/end" ? void 0 : time;
    this.model = loggedModel(event)?.model ?? this.model;
    if (surfaceOp !== void 0 && surfaceOp !== "append") return;
    if (type === "command/run") this.commandRan(data);
    else if (type === "command/done") this.commandEnded(data);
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
    if (name2 === this.recordCommand) this.pending.set(commandId, args);
  }
  commandEnded({ commandId, kind }) {
    const record = this.pending.get(commandId);
    this.pending.delete(commandId);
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

// server-plugin/src/brainstorm/refusal.ts
var Refusal = class extends Error {
};
function fault(error, lang) {
  if (error instanceof Refusal) return { refused: error.message };
  try {
    return { refused: core((c) => c.brainstormFault({ failed: messageOf(error) }, lang)) };
  } catch {
    return { refused: messageOf(error) };
  }
}

// server-plugin/src/brainstorm/members.ts
async function openMember({ scope }, { session, like, root, role, title, line, trial }, lang) {
  if (!hasGateway(scope)) throw new Refusal(core((c) => c.brainstormFault("noGateway", lang)));
  const parent = await resumeAgent(scope, like);
  if (role === "plan" && !hasPlanMode(scope, parent)) {
    throw new Refusal(core((c) => c.brainstormFault("noPlanMode", lang)));
  }
  const route = await currentModel(scope, parent);
  const agent = await createLike(scope, parent, session, trial?.folder);
  if (route) await selectModel(scope, agent, route);
  const inherited = trial ? "build" : planModeOf(scope, parent) ?? "build";
  setPlanMode(scope, agent, role === "plan" ? "plan" : inherited);
  if (trial) await hub.sol?.govern(agent);
  const picked = trial?.model && await selectModel(scope, agent, trial.model);
  setTitle(scope, agent, title);
  const chosen = picked ?? route;
  const model = chosen && { reasoningEffort: void 0, ...chosen };
  const args = core((c) => c.brainstormJoinRecord({ session, root, role, model }));
  await writeRecord(scope, agent, { name: RECORD_COMMAND, args, line });
  await runEmptyTurn(scope, agent);
  await scope.sessions.flush(agent.session);
  if (!trial) await joinWorkspaceOf(scope, parent, agent);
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

// server-plugin/src/brainstorm/reader.ts
import { randomBytes, randomUUID } from "node:crypto";

// server-plugin/src/brainstorm/trials.ts
import { setTimeout as sleep } from "node:timers/promises";
var LONGEST_STOP_MS = 1e4;
var STOP_POLL_MS = 50;
function homeOf({ scope }) {
  const home = dshHome(scope);
  if (!home) throw new Error("this DSH does not say where its home is");
  return home;
}
var filesOf = async (app, copy) => trialFiles(homeOf(app), copy);
var failureText = (error, lang) => core((c) => c.trialFailureText(trialFailureOf(error), lang));
var ownerOf = (root, node) => `trial of ${root} #${node}`;
async function runJob(app, root, job, lang, tell) {
  const startsTrial = job.kind === "measure" || job.kind === "copy";
  if (startsTrial && !hub.sol?.isEnabled()) throw new Refusal(core((c) => c.brainstormFault("noSol", lang)));
  if (startsTrial && !app.isGated) throw new Refusal(core((c) => c.brainstormFault("noGate", lang)));
  const agent = await resumeAgent(app.scope, root);
  const workspace = agent.session.header.cwd ?? "";
  const owner = (node) => ({
    id: ownerOf(root, node),
    onWritten: async (rewrite) => void await tell({ written: { node, rewrite } })
  });
  try {
    switch (job.kind) {
      case "measure":
        return {
          kind: "measured",
          snapshot: await measure(homeOf(app), workspace, job.choices.length)
        };
      case "copy":
        return { kind: "copied", folder: await (await filesOf(app, job.copy)).make(workspace, job.snapshot) };
      case "diff":
        return { kind: "diff", ...await (await filesOf(app, job.copy)).patch() };
      case "apply": {
        await hub.sol?.recordDisk(agent);
        const files = await filesOf(app, job.copy.name);
        const applied = await files.apply(
          job.copy.lastApply ?? void 0,
          job.key ?? void 0,
          owner(job.node)
        );
        await hub.sol?.recordDisk(agent);
        return { kind: "applied", ...applied };
      }
      case "undo": {
        const outcome = await workspaceAt(app.scope, workspace).undoRewrite(job.rewrite, owner(job.node));
        await hub.sol?.recordDisk(agent);
        return { kind: "undone", outcome };
      }
    }
  } catch (error) {
    return { kind: "failed", why: trialFailureOf(error) };
  }
}
async function removeOrRestore(app, { copy, session, present }, lang) {
  try {
    const files = await filesOf(app, copy);
    const agent = present || !session ? void 0 : app.scope.agents.get(session);
    const deadline = Date.now() + LONGEST_STOP_MS;
    while (agent && (agent.status === "running" || hasBackgroundWork(app.scope, agent)) && Date.now() < deadline)
      await sleep(STOP_POLL_MS);
    await (present ? files.restore() : files.remove());
    return void 0;
  } catch (error) {
    return core((c) => c.brainstormFault({ copy: { present, why: trialFailureOf(error) } }, lang));
  }
}
async function afterApplies(app, root, tell) {
  const { scope, row } = app;
  const [home, prefix] = [dshHome(scope), ownerOf(root, "")];
  if (!home) return;
  await afterRewrites(
    home,
    (owner) => owner.startsWith(prefix),
    async (news) => {
      const node = Number(news.owner.slice(prefix.length));
      if (news.finished) await tell({ written: { node, rewrite: news.rewrite } });
      const line = core((c) => c.brainstormFault({ interrupted: news }, row.lang));
      await tellPerson(scope, await resumeAgent(scope, root), line);
    }
  ).catch((error) => scope.logger.warn("Tiller could not report an interrupted apply", error));
}

// server-plugin/src/brainstorm/reader.ts
var TreeReader = class _TreeReader {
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
  trials = [];
  /** For a step that is about to bring a message from the person. */
  personIsWriting = false;
  static async of(app, session, lang, tree) {
    const own = await app.logs.read(session);
    const reader = new _TreeReader(app, session, own && app.logs.membership(own), lang, tree);
    const root = reader.root === session ? own : await app.logs.read(reader.root);
    reader.records = root?.records ?? [];
    return reader;
  }
  /** Without waiting. If the root is not loaded, its records are those that `earlier` read. */
  static ofLoaded(app, session, earlier) {
    const reader = new _TreeReader(app, session.id, app.logs.ownMembership(session), app.row.lang);
    const root = app.scope.sessions.get(reader.root);
    reader.records = root ? app.logs.of(root).records : earlier?.records ?? [];
    return reader;
  }
  /** Calls the core about this tree. Whatever it lacks of the records, after a trap too, is folded first. */
  ask(question) {
    const { app, root, records, session, membership, lang } = this;
    const running = (id) => app.scope.agents.get(id)?.status === "running";
    const loaded = app.scope.sessions.get(session);
    const situation = {
      session,
      delegated: loaded !== void 0 && isSubagent(loaded),
      membership,
      tree: this.tree,
      personWrote: this.personIsWriting ? "thisTurn" : loaded ? app.logs.of(loaded).personWrote : "never",
      lang,
      config: app.row.config,
      sessions: this.facts.map((facts) => ({ ...facts, running: facts.running || running(facts.id) })),
      underway: app.assignments.underway(root),
      trials: this.trials,
      spareSession: `session-${randomUUID()}`,
      spareCopy: randomBytes(5).toString("hex")
    };
    return core((c) => {
      for (const record of records.slice(c.brainstormSelect(root, records.length))) c.brainstormFold(record);
      return question(c, situation);
    });
  }
  /** Looks up the tree's sessions and trials, or those of `nodes` alone. Until then each counts as present and idle. */
  async survey({ everyTree = false, replies = false, evidence = false }, nodes) {
    const archived = archivedSessions(this.app.scope);
    const all = this.ask((c, situation) => c.brainstormSessions(situation, everyTree));
    const members = all.filter(({ node, role }) => !nodes || nodes.includes(node) && role !== "plan");
    const roles = new Map(members.flatMap(({ session, role }) => session ? [[session, role]] : []));
    if (!nodes && !roles.has(this.session)) roles.set(this.session, "root");
    const facts = [];
    for (const [id, role] of roles) {
      const found = await this.factsOf(id, replies);
      if (found.presence === "present" && archived.has(id)) found.presence = "archived";
      if (evidence && !nodes && found.presence !== "missing" && (role === "plan" || role === "trial")) {
        found.running = this.app.scope.agents.get(id)?.status === "running";
        found.sol = found.running ? void 0 : await hub.sol?.summary(id, this.lang).catch(() => void 0);
      }
      facts.push(found);
    }
    this.facts = facts;
    return this.surveyTrials(members, evidence);
  }
  /** Looks up the state of every tree's copies, and nothing else. */
  surveyCopies() {
    return this.surveyTrials(
      this.ask((c, situation) => c.brainstormSessions(situation, true)),
      false
    );
  }
  async surveyTrials(members, evidence) {
    this.trials = [];
    for (const { copy, session } of members) {
      if (!copy) continue;
      const files = await filesOf(this.app, copy);
      const isAtWork = !session || this.app.scope.agents.get(session)?.status === "running";
      const shown = evidence ? await files.describe(isAtWork) : { bytes: 0, changes: void 0, gaps: void 0 };
      this.trials.push({ copy, copyState: files.state, ...shown });
    }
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
      model: digest?.model,
      workedMs: digest?.workedMs ?? 0,
      sol: void 0
    };
  }
};

// server-plugin/src/brainstorm/changes.ts
var changes = new Queues();
async function change(app, session, event, lang = app.row.lang, tree) {
  try {
    const survey = core((c) => c.brainstormSurvey(event));
    const saving = [];
    let [root, answer] = [session, void 0];
    while (!answer) {
      root = (await TreeReader.of(app, session, lang)).root;
      const decide = async () => {
        const reader = await TreeReader.of(app, session, lang, tree);
        if (reader.root !== root) return void 0;
        if (survey) await reader.survey(survey);
        const decided = reader.ask((c, situation) => c.brainstormDecide(situation, event));
        if ("done" in decided) await carryOut(app, root, decided.done.steps, lang, saving);
        return decided;
      };
      answer = await (typeof event === "object" && "written" in event ? decide() : changes.run(root, decide));
    }
    if ("refused" in answer) return answer;
    const { job, outcome } = answer.done;
    if (job) {
      const result = await runJob(app, root, job, lang, (event2) => change(app, root, event2));
      const typed = typeof event === "object" && "command" in event;
      return await change(app, session, { jobEnded: { job, result, typed } }, lang, tree);
    }
    const unsaved = (await Promise.all(saving)).find(Boolean);
    if (unsaved) outcome.message += ` ${core((c) => c.unsavedText(unsaved, lang))}`;
    const troubles = survey && !survey.evidence ? await alignCopies(app, root, lang) : [];
    outcome.message = [outcome.message, ...troubles].join("\n");
    outcome.troubled = Boolean(unsaved) || troubles.length > 0;
    return answer;
  } catch (error) {
    return fault(error, lang);
  }
}
var alignments = new Queues();
function alignCopies(app, root, lang) {
  return alignments.run(root, async () => {
    const reader = await (await TreeReader.of(app, root, lang)).surveyCopies();
    const troubles = /* @__PURE__ */ new Set();
    for (const wanted of reader.ask((c, situation) => c.brainstormCopiesWanted(situation)))
      troubles.add(await removeOrRestore(app, wanted, lang));
    return [...troubles].filter((trouble) => trouble !== void 0);
  });
}
var afterAppliesOf = (app, root) => afterApplies(app, root, (event) => change(app, root, event));
async function carryOut(app, root, steps, lang, saving) {
  if (!app.isGated && steps.some((step) => step.do === "queue"))
    throw new Refusal(core((c) => c.brainstormFault("noGate", lang)));
  const opened = steps.find((step) => step.do === "open")?.session;
  for (const step of steps) {
    const isNeeded = "session" in step && step.session !== opened && step.do !== "halt" && step.do !== "tell";
    if (isNeeded) await resumeAgent(app.scope, step.session);
  }
  const tickets = steps.flatMap((step) => step.do === "ask" || step.do === "queue" ? [step.ticket] : []);
  for (const ticket of tickets) app.assignments.expect(root, ticket);
  try {
    for (const step of steps) {
      await take(app, root, step, lang, saving).catch((error) => {
        if (!(error instanceof Unsaved) || step.do === "open") throw error;
        saving.push(Promise.resolve(error.message));
      });
    }
  } catch (error) {
    for (const ticket of tickets) app.assignments.fail(root, ticket, messageOf(error));
    throw error;
  }
}
async function take(app, root, step, lang, saving) {
  const { scope, assignments } = app;
  if (step.do === "open") return openMember(app, step, lang);
  if (step.do === "queue") return assignments.queue(root, step.ticket);
  if (step.do === "withdraw") return assignments.withdraw(root, step.ticket);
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
      saving.push(startTurn(scope, agent, personMessage(step.text)).unsaved);
      return;
    case "inform":
      return agent.inject(notice(agent.session, step.text, step.summary));
    case "ask": {
      const turn = startTurn(scope, agent, notice(agent.session, step.text, step.summary), step.alone);
      saving.push(turn.unsaved);
      return assignments.follow(root, step.ticket, turn);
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
function copyOf({ session }) {
  const trial = TrialFolder.holding(session.header.cwd);
  if (!trial) return void 0;
  const { origin, state } = trial;
  return origin && state === "present" ? { kind: "present", paths: trial.move(origin) } : { kind: "removed" };
}
function enforceConduct(app) {
  const { scope, logs, halted } = app;
  const prepared = /* @__PURE__ */ new WeakMap();
  const declined = /* @__PURE__ */ new WeakSet();
  const isHeld = ({ session }) => (logs.ownMembership(session)?.role ?? "root") !== "root" || !isSubagent(session) && TrialFolder.holding(session.header.cwd) !== void 0;
  const above = (agent) => prepared.get(agent)?.above ?? [];
  const conductOf = (agent, tree, banned = false) => tree.ask(
    (c, situation) => c.brainstormConduct(situation, { banned, declined: declined.has(agent), copy: copyOf(agent) })
  );
  const source = {
    restrictions(agent) {
      if (!isHeld(agent)) return [];
      const tree = TreeReader.ofLoaded(app, agent.session, prepared.get(agent)?.tree);
      const banned = above(agent).some((parent) => isBanned(scope, parent, source));
      return conductOf(agent, tree, banned).restrictions;
    },
    grantsFrom: above,
    async decided(agent, decision) {
      if (decision === "changesRefused") declined.add(agent);
      else if (decision === "changesAllowed") await change(app, agent.id, "changesAllowed");
    }
  };
  try {
    restrict(scope, source);
    app.isGated = true;
  } catch (error) {
    if (!(error instanceof MissingSeam)) throw error;
  }
  async function prepare(agent) {
    const tree = await TreeReader.of(app, agent.id, app.row.lang);
    if (copyOf(agent)?.kind === "removed") await alignCopies(app, tree.root, app.row.lang);
    const conduct = conductOf(agent, tree);
    const loaded = await Promise.all(conduct.above.map((session) => loadAgent(scope, session)));
    prepared.set(agent, { tree, above: loaded.filter((parent) => parent !== void 0) });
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
  await afterAppliesOf(app, session.id);
  const tree = await TreeReader.of(app, session.id, app.row.lang);
  tree.personIsWriting = entering.some(isFromPerson);
  const receipts = {
    visible: session.deriveMessages().flatMap(receiptOf),
    logged: app.logs.of(session).receipts
  };
  const dueIn = (reader) => tree.ask((c, situation) => c.brainstormNotice(situation, receipts, reader));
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

// server-plugin/src/brainstorm/mark.ts
var markProjection = {
  key: "tillerBrainstorm",
  stateVersion: 2,
  init: () => ({ mark: { revision: 0, seat: null }, pending: null }),
  apply(state, { type, data }) {
    if (type === "command/run" && data.name === RECORD_COMMAND) {
      const { commandId, args = "" } = data;
      const joined = core((c) => c.brainstormMembership(args));
      const seat = joined ? { session: joined.session, root: joined.root } : state.mark.seat;
      return { ...state, pending: { commandId, seat } };
    }
    if (type !== "command/done" || data.commandId !== state.pending?.commandId) return state;
    const stored = { revision: state.mark.revision + 1, seat: state.pending.seat };
    return { mark: data.kind === "success" ? stored : state.mark, pending: null };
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
      const [tree, reader] = await Promise.all([TreeReader.of(app, agent.id, "en"), contextOf(scope, agent)]);
      return done(tree.ask((c, situation) => c.brainstormRead(situation, args, reader)));
    }
  );
  const byRole = {
    root: [read],
    plan: [read],
    trial: [read],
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

// server-plugin/src/brainstorm/views.ts
function answerView(app) {
  const { row, scope } = app;
  const serve = (endpoint, answer) => row.rpc(scope, `brainstorm/${endpoint}`, (request) => {
    if (!request.session) throw new Error("session is missing.");
    return answer(request).catch((error) => fault(error, request.lang));
  });
  const show = (endpoint, read) => serve(endpoint, async (request) => {
    await afterAppliesOf(app, request.session);
    const reader = await TreeReader.of(app, request.session, request.lang, request.tree ?? void 0);
    const shown = await read(reader, request);
    const root = scope.sessions.get(reader.root);
    if (root) await scope.sessions.flush(root).catch((error) => scope.logger.warn(error));
    return shown;
  });
  show("tree", async (reader) => ({
    done: (await reader.survey({ evidence: true })).ask((c, situation) => c.brainstormView(situation))
  }));
  show(
    "export",
    async (reader) => (await reader.survey({ replies: true, evidence: true })).ask(
      (c, situation) => c.brainstormExport(situation)
    )
  );
  show(
    "detail",
    async (reader, { nodes }) => (await reader.survey({ replies: true, evidence: true }, nodes)).ask(
      (c, situation) => c.brainstormDetails(situation, nodes)
    )
  );
  const showOfTrial = (endpoint, verb, read) => show(endpoint, async (reader, { node, path = "", lang }) => {
    const copy = (await reader.survey({}, [node])).ask(
      (c, situation) => c.brainstormCopyOf(situation, node, verb)
    );
    if ("refused" in copy) return copy;
    return read(await filesOf(app, copy.done.name), String(path), copy.done).then(
      (done2) => ({ done: done2 ?? null }),
      (error) => ({ refused: failureText(error, lang) })
    );
  });
  showOfTrial("diff", "diff", (files, path) => files.diff(path));
  showOfTrial("preview", "apply", (files, _, { lastApply }) => files.preview(lastApply ?? void 0));
  row.rpc(scope, "brainstorm/models", () => offeredModels(scope));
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

// server-plugin/src/brainstorm/index.ts
var name = "tiller-brainstorm";
var apply = featureRow("brainstorm", (row) => {
  row.uses(["sessionProjections"], (scope) => registerProjection(scope, markProjection));
  row.report((lang) => hasGateway(row.ctx) ? [] : [core((c) => c.brainstormFault("noGateway", lang))]);
  row.needs(["agents", "commands", "sessions", "tools"], (scope) => {
    requireRecords(scope);
    const assignments = new Assignments(
      (root, event) => change(app, root, event),
      (error) => scope.logger.warn(error)
    );
    const app = {
      row,
      scope,
      assignments,
      logs: new Logs(scope),
      halted: /* @__PURE__ */ new WeakSet(),
      isGated: false
    };
    scope.effect(() => () => assignments.dispose());
    scope.on("agent/created", ({ agent }) => {
      try {
        dropQueuedRequests(agent);
      } catch (error) {
        scope.logger.warn(error);
      }
    });
    const home = dshHome(scope);
    if (home)
      recoverRewrites(home).catch((error) => scope.logger.warn("Tiller could not recover an apply", error));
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
    description: core((c) => c.brainstormCommandDescription()),
    input: {
      hint: "start [topic] | split <title> | send <branch>: <text> | try <branch> | apply <branch> | export | help"
    },
    async handler({ agent, rawInput }) {
      await afterAppliesOf(app, agent.id);
      const answer = await change(app, agent.id, { command: rawInput });
      return "done" in answer ? { kind: "success", text: answer.done.outcome.message } : { kind: "error", text: answer.refused };
    }
  });
}
export {
  Config,
  apply,
  name
};
