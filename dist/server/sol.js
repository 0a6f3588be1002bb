import {
  restrict
} from "./chunk-UKFQJ57B.js";
import "./chunk-VZ2Q3AM2.js";
import {
  isFromPerson,
  isOurs,
  notice,
  textOf
} from "./chunk-PQMFGWPQ.js";
import {
  currentModel,
  followLogs,
  loadAgent,
  registerProjection
} from "./chunk-442YSR36.js";
import {
  isSubagent,
  parentOf,
  rootOf
} from "./chunk-XH44PJAY.js";
import {
  Config,
  CoreTrap,
  clearSettings,
  core,
  eventsOf,
  featureRow,
  hub,
  messageOf,
  refreshPages,
  requireRecords,
  writeRecord
} from "./chunk-PFQPLIWY.js";

// server-plugin/src/host/routes.ts
function presetOf(ctx, agent) {
  return ctx.get("agentPresets")?.composedPreset?.(agent.ctx);
}
function fixesEffort(agent) {
  return agent.model !== void 0;
}
async function capabilitiesOf(ctx, { provider, model }) {
  const info = await ctx.get("llm")?.resolveModelInfo(provider, model).catch(() => void 0);
  return {
    inputModalities: info?.inputModalities?.slice(),
    efforts: info?.reasoning?.efforts.map(({ id }) => id),
    defaultEffort: info?.reasoning?.defaultEffort,
    contextWindow: info?.context?.contextWindow,
    maxOutputTokens: info?.defaultMaxTokens
  };
}

// server-plugin/src/host/presets.ts
import { copyFile, readFile as readFile2 } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// server-plugin/src/host/preset-rows.ts
import { readFile, realpath, rename, stat, writeFile } from "node:fs/promises";
var edits = Promise.resolve();
var indent = (text, spaces) => text.replace(/^(?=.)/gm, " ".repeat(spaces));
function appended(patch, row) {
  const lines = patch.replace(/^\uFEFF/, "").split(/\r?\n/);
  const content = lines.filter((line) => !/^\s*(#|$)/.test(line));
  if (/^---\s*(#|$)/.test(content[0] ?? "")) content.shift();
  const [first = "-"] = content;
  const isEmptyList = content.length === 1 && /^\s*\[\s*\]\s*(#|$)/.test(first);
  const margin = isEmptyList ? 0 : /^( *)-(\s|$)/.exec(first)?.[1]?.length;
  if (margin === void 0 || content.some((line) => /^(---|\.\.\.)(\s|$)/.test(line))) return void 0;
  const newline = patch.includes("\r\n") ? "\r\n" : "\n";
  const kept = isEmptyList ? patch.replace(/^(\uFEFF?)[ \t]*\[\s*\]/m, "$1") : patch;
  const gap = kept === "" || kept.endsWith("\n") ? "" : newline;
  return kept + gap + indent(row, margin).replace(/\r?\n/g, newline);
}
async function replaceFile(path, text) {
  const target = await realpath(path).catch(() => path);
  const mode = (await stat(target).catch(() => void 0))?.mode ?? 384;
  const draft = `${target}.${process.pid}.tmp`;
  await writeFile(draft, text, { mode, flush: true });
  await rename(draft, target);
}
async function addPresetRow(ctx, { id, like, metadata }) {
  const editor = ctx.get("configEditor");
  const original = editor?.entries().find(({ options: { config: config2 } }) => config2?.id === like && config2.plugins);
  const plugins = original && (await ctx.get("agentPresets")?.readDocument?.(like))?.content;
  if (!editor || !original || !plugins) return void 0;
  const rowId = `tiller-preset-${id}`;
  const config = `id: ${id}
${metadata.trimEnd()}
plugins:
${indent(plugins.trimEnd(), 2)}
`;
  const declaration = `- id: ${rowId}
  name: ${JSON.stringify(original.options.name)}
  config:
${indent(config, 4)}`;
  const path = editor.documentPath;
  const edit = async () => {
    const patch = await readFile(path, "utf8").catch(
      (error) => error.code === "ENOENT" ? "" : Promise.reject(error)
    );
    if (new RegExp(`^[^#\\n]*\\b${rowId}\\b`, "m").test(patch)) return false;
    const edited = appended(patch, `- insert:
${indent(declaration, 4)}`);
    if (!edited) throw new Error(`${path} must be one YAML list with each row starting on a line with "- "`);
    await replaceFile(path, edited);
    return true;
  };
  const added = edits.then(() => ctx.get("hmr")?.runExclusive?.(edit) ?? edit());
  edits = added.catch(() => {
  });
  return { path, added: await added };
}

// server-plugin/src/host/presets.ts
var STANDARD = "standard";
var LOAD_PATIENCE_MS = 2e4;
async function addPreset(ctx, id, metadata) {
  const presets = ctx.get("agentPresets");
  if (!presets) return "unsupported";
  const isListed = async () => (await presets.list()).some((preset) => preset.id === id);
  if (await isListed()) return "present";
  if (presets.copy) {
    await presets.copy(STANDARD, id);
    const place = dirname((await presets.resolve(id)).path);
    await copyFile(metadata, join(place, "preset.yml"));
    refreshPages(ctx, "agent-presets");
    return { place };
  }
  const row = await addPresetRow(ctx, { id, like: STANDARD, metadata: await readFile2(metadata, "utf8") });
  if (!row) return "unsupported";
  if (!row.added) return "present";
  const deadline = Date.now() + LOAD_PATIENCE_MS;
  while (!await isListed()) {
    if (Date.now() > deadline)
      throw new Error(`the preset is in ${row.path}, but DSH has not loaded it. Restart DSH.`);
    await sleep(100);
  }
  refreshPages(ctx, "agent-preset-registry");
  return { place: row.path };
}

// server-plugin/src/sol/errands.ts
var PRESET_METADATA = new URL("../../presets/sol/preset.yml", import.meta.url);
async function addSolPreset(ctx) {
  const id = core((c) => c.solPresetId());
  const added = await addPreset(ctx, id, PRESET_METADATA);
  if (added === "unsupported") return { kind: "presetUnsupported" };
  return added === "present" ? { kind: "presetPresent" } : { kind: "presetAdded", folder: added.place };
}
async function clearSaved(ctx) {
  const cleared = await clearSettings(
    ctx,
    core((c) => c.rowId("sol"))
  );
  const settings = Object.entries(cleared).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return { kind: "settingsCleared", settings };
}
async function runErrand(ctx, errand, lang) {
  const outcome = await (errand === "addPreset" ? addSolPreset(ctx) : clearSaved(ctx)).catch(
    (error) => ({ kind: "failed", cause: messageOf(error) })
  );
  return core((c) => c.solErrandText(outcome, lang));
}

// server-plugin/src/sol/person.ts
async function currentRoute(sessions, agent) {
  const selected = agent.status === "running" ? void 0 : await currentModel(sessions.scope, agent);
  if (!selected) return sessions.routeInForce(agent);
  return { provider: selected.provider, model: selected.model, preset: presetOf(sessions.scope, agent) };
}
async function consult(sessions, agent, route, question) {
  const model = await capabilitiesOf(sessions.scope, route);
  const keep = sessions.isOpen(agent) || sessions.governs(route);
  try {
    return sessions.open(agent).ask((state) => question(state, model));
  } finally {
    if (!keep) sessions.close(agent);
  }
}
async function command(sessions, invocation) {
  const agent = rootOf(sessions.scope, invocation.agent);
  const { lang } = sessions.row;
  const route = await currentRoute(sessions, agent);
  const { text, refused, record, errand } = await consult(
    sessions,
    agent,
    route,
    (state, model) => state.command({ input: invocation.rawInput, route, model, lang })
  );
  if (record) await sessions.record(agent, record);
  const done = errand && await runErrand(sessions.scope, errand, lang);
  return {
    kind: refused || done?.succeeded === false ? "error" : "success",
    text: [text, done?.text].filter(Boolean).join("\n")
  };
}
async function view(sessions, { session, lang }) {
  const agent = await loadAgent(sessions.scope, session);
  const route = agent && !isSubagent(agent.session) && await currentRoute(sessions, agent);
  if (!route || !sessions.governs(route)) return core((c) => c.solInactiveView());
  return consult(sessions, agent, route, (state, model) => state.view(route, model, lang));
}
function servePerson(sessions) {
  const { row, scope } = sessions;
  scope.effect(() => {
    hub.solVerdict = async (session) => (await view(sessions, { session, lang: "en" })).verdict ?? void 0;
    return () => {
      hub.solVerdict = void 0;
    };
  });
  row.command(scope, {
    name: "sol",
    description: {
      en: "Show Sol's status or verdict, or choose its mode",
      zh: "查看 Sol 的状态或判定，或选择它的模式"
    },
    input: { hint: "[status | verify | mode <name> | review | budget | confirm | help]" },
    handler: (invocation) => command(sessions, invocation)
  });
  row.rpc(scope, "sol/view", (request) => view(sessions, request));
  const addPreset2 = async ({ lang }) => {
    const { succeeded, text } = await runErrand(scope, "addPreset", lang);
    return { installed: succeeded, message: text };
  };
  row.rpc(scope, "sol/preset", addPreset2, "loopback");
}

// server-plugin/src/sol/policy.ts
var NOTABLE_WAIT_MS = 15e3;
function enforcePolicy(sessions, scope) {
  const restrictions = (agent) => isSubagent(agent.session) ? [] : sessions.governing(agent)?.restrictions() ?? [];
  restrict(scope, {
    restrictions,
    ruled: (agent, ruling) => sessions.record(
      agent,
      core((c) => c.solRulingRecord(ruling))
    )
  });
  scope.on(
    "tools/pre-execute",
    async ({ agent }, next) => {
      const asked = Date.now();
      const decision = await next();
      const root = agent && Date.now() - asked >= NOTABLE_WAIT_MS && sessions.governing(agent)?.agent;
      if (root)
        await sessions.record(
          root,
          core((c) => c.solWaitedRecord())
        ).catch((error) => scope.logger.warn(error));
      return decision;
    },
    { prepend: true }
  );
}

// server-plugin/src/host/prompt.ts
var AFTER_PERSONA = 1;
function withSection(assembly, name2, text) {
  const persona = assembly.sections.findIndex((section) => section.name.startsWith("deployment:persona"));
  return {
    ...assembly,
    sections: assembly.sections.toSpliced(persona + 1, 0, { name: name2, text, order: AFTER_PERSONA })
  };
}
function withoutSection(assembly, name2) {
  return assembly.sections.some(({ order }) => order !== void 0) ? withSection(assembly, name2, "") : assembly;
}
function loggedPrompt({ type, data }) {
  if (type === "request/header") return data.header.system;
  return type === "system/message" ? textOf(data.message.content) : void 0;
}

// server-plugin/src/host/sol-events.ts
var RECORD_COMMAND = "sol-record";
var GOAL_CONTROLS = /* @__PURE__ */ new Set(["", "clear", "pause", "resume", "edit"]);
var SolLog = class {
  constructor(section) {
    this.section = section;
  }
  section;
  calls = /* @__PURE__ */ new Map();
  commands = /* @__PURE__ */ new Map();
  /** In Code Mode the prompt declares the tools, as members of a TypeScript interface. */
  declared = [];
  /** The prompt in force has `section`. */
  guided = false;
  read(event) {
    const prompt = loggedPrompt(event);
    if (prompt?.includes(this.section)) this.guided = true;
    else if (prompt !== void 0 && event.type === "request/header") this.guided = false;
    const members = prompt?.split("interface ToolOutputMap {")[1];
    if (members) this.declared = members.match(/(?<=^ {2}"?)[\w-]+(?="?: )/gm) ?? [];
    if (event.surfaceOp !== void 0 && event.surfaceOp !== "append") return void 0;
    return READERS.get(event.type)?.(event.data, this);
  }
};
function concernsSol(event) {
  return READERS.has(event.type);
}
function isToolOutcome({ type }) {
  return type === "tool/result" || type === "tool/code-dispatch" || type === "tool/ptc-dispatch";
}
function failureOf({ code, message }) {
  return { code: String(code), message: String(message) };
}
function count(value) {
  return value !== void 0 && Number.isFinite(value) && value > 0 ? Math.round(value) : 0;
}
function usageOf(usage = {}) {
  return {
    // What is written to the cache was read in full.
    input: count(usage.inputTokens) + count(usage.cacheWriteTokens),
    cached: count(usage.cacheReadTokens),
    output: count(usage.outputTokens)
  };
}
function toolNames({ tools = [] }, { declared }) {
  const names = tools.map(({ name: name2 }) => name2);
  return names.includes("run_code") ? [...names, ...declared] : names;
}
function called(call) {
  return { kind: "called", ...call };
}
function toolResult({ message, error }, { calls }) {
  const outcome = message.role === "tool" ? message : message.content[0];
  const call = calls.get(outcome.toolCallId);
  if (!call) return void 0;
  calls.delete(outcome.toolCallId);
  const cutOff = error?.code === "TOOL_OUTCOME_UNKNOWN";
  return called({
    tool: call.name,
    arguments: call.arguments,
    output: cutOff ? "tool call aborted" : textOf(outcome.content),
    isError: outcome.isError === true,
    code: error?.code,
    nested: false
  });
}
function nestedCall(call) {
  return called({
    tool: call.name,
    arguments: JSON.stringify(call.arguments ?? {}),
    output: textOf(call.content),
    isError: call.isError === true,
    code: void 0,
    nested: true
  });
}
function commandDone({ commandId, kind }, { commands }) {
  const run = commands.get(commandId);
  commands.delete(commandId);
  if (!run || kind !== "success") return void 0;
  const args = run.args?.trim() ?? "";
  if (run.name === RECORD_COMMAND) return { kind: "record", json: args };
  return GOAL_CONTROLS.has(args.toLowerCase()) ? void 0 : { kind: "message", text: args };
}
var READERS = new Map(
  Object.entries({
    "turn/start": () => ({ kind: "turnStarted" }),
    "turn/end": ({ reason }, { calls }) => {
      calls.clear();
      const failure = reason.error && failureOf(reason.error);
      return { kind: "turnEnded", completed: reason.kind === "completed", failure };
    },
    "step/end": () => ({ kind: "stepEnded" }),
    "user/message": (message) => {
      if (isFromPerson(message)) return { kind: "message", text: textOf(message.content) };
      return isOurs(message) ? { kind: "notice", text: textOf(message.content).slice(0, 80) } : void 0;
    },
    "system/message": () => void 0,
    "request/header": ({ header }, log) => ({
      kind: "route",
      provider: header.config.provider,
      model: header.config.model,
      tools: toolNames(header, log),
      guided: log.guided
    }),
    "request/context": ({ contextWindow }) => ({
      kind: "window",
      tokens: count(contextWindow) || void 0
    }),
    "assistant/message": ({ message, usage }) => ({
      kind: "reply",
      usage: usageOf(usage),
      callsTools: message.content.some(({ type }) => type === "tool-call")
    }),
    "llm/retry": ({ failure }) => ({ kind: "retried", failure: failureOf(failure) }),
    "tool/call": (call, { calls }) => void calls.set(call.callId, call),
    "tool/result": toolResult,
    "tool/code-dispatch": nestedCall,
    "tool/ptc-dispatch": nestedCall,
    "approval/decided": () => ({ kind: "waited" }),
    "compaction/summary": ({ usage }) => ({ kind: "compacted", usage: usageOf(usage) }),
    "plan/mode": ({ active }) => ({ kind: "plan", active: active === true }),
    "command/run": (run, { commands }) => run.name === RECORD_COMMAND || run.name === "goal" ? void commands.set(run.commandId, run) : void 0,
    "command/done": commandDone,
    "gpt56-sol/state": (state) => ({ kind: "solKit", json: JSON.stringify(state ?? null) })
  })
);

// server-plugin/src/sol/ledger.ts
var Ledger = class {
  constructor(agent, config, preset) {
    this.agent = agent;
    this.config = config;
    this.preset = preset;
  }
  agent;
  config;
  preset;
  fold;
  /** Events that trapped the core once, which may have been the instance's fault and not theirs. */
  suspect = /* @__PURE__ */ new Set();
  /** Events that trapped the core twice. Folding them again would only trap the next one. */
  unreadable = /* @__PURE__ */ new Set();
  /** The gate asks several times about each call. Any event or change of config drops this. */
  held;
  childLogs = /* @__PURE__ */ new WeakMap();
  /** Asks the state, which is up to date with the log. */
  ask(question) {
    const { state } = this.current();
    return core(() => question(state));
  }
  restrictions() {
    if (!this.held && this.current().deaf) throw new Error("Sol could not read the person's last message");
    this.held ??= this.ask((state) => state.restrictions());
    return this.held;
  }
  configure(config) {
    if (config === this.config) return;
    this.config = config;
    this.held = void 0;
    this.ask((state) => state.configure(config));
  }
  see(event) {
    this.held = void 0;
    this.current();
    this.take(event);
  }
  seeChild(child, event) {
    this.held = void 0;
    const log = this.childLogs.get(child) ?? new SolLog(core((c) => c.solSection()));
    this.childLogs.set(child, log);
    try {
      const narrowed = log.read(event);
      if (narrowed) this.ask((state) => state.applyChild(child.id, event.time, narrowed));
    } catch (error) {
      if (!isToolOutcome(event)) throw error;
      this.ask((state) => state.applyChild(child.id, event.time, { kind: "unreadable" }));
    }
  }
  close() {
    const { fold } = this;
    this.fold = void 0;
    try {
      core((owner) => owner === fold?.owner && fold.state.free());
    } catch {
    }
  }
  current() {
    const { session } = this.agent;
    while (this.fold === void 0 || this.fold.owner !== core((owner) => owner)) {
      this.fold = core((owner) => {
        const state = new owner.SolState(this.config, session.header.cwd ?? "", this.preset);
        return { owner, state, log: new SolLog(owner.solSection()), seq: -1, deaf: false };
      });
      for (const event of eventsOf(session)) if (concernsSol(event)) this.take(event);
    }
    return this.fold;
  }
  take(event) {
    const { fold } = this;
    if (!fold || event.seq <= fold.seq) return;
    fold.seq = event.seq;
    if (event.type === "user/message" && isFromPerson(event.data)) {
      fold.deaf = this.unreadable.has(event.seq);
    }
    const apply2 = (narrowed) => narrowed && core(() => fold.state.apply(event.time, narrowed));
    const standIn = isToolOutcome(event) ? { kind: "unreadable" } : void 0;
    try {
      apply2(this.unreadable.has(event.seq) ? standIn : fold.log.read(event));
    } catch (error) {
      if (this.unreadable.has(event.seq)) throw error;
      const trapped = error instanceof CoreTrap;
      if (!trapped || this.suspect.has(event.seq)) this.unreadable.add(event.seq);
      this.suspect.add(event.seq);
      if (trapped) this.fold = void 0;
      else apply2(standIn);
    }
  }
};

// server-plugin/src/sol/sessions.ts
var SolSessions = class {
  constructor(row, scope) {
    this.row = row;
    this.scope = scope;
    followLogs(scope, (session, event) => {
      if (concernsSol(event)) this.see(session, event);
    });
    scope.on("agent/disposed", ({ agent }) => this.close(agent));
  }
  row;
  scope;
  ledgers = /* @__PURE__ */ new WeakMap();
  standings = /* @__PURE__ */ new WeakMap();
  /** A child that is being disposed still logs the end of its turn, when the host no longer lists it. */
  children = /* @__PURE__ */ new WeakMap();
  recording = /* @__PURE__ */ new WeakSet();
  /** Notes the route that the agent's next request takes. */
  follow(agent, provider = "", model = "") {
    const preset = presetOf(this.scope, agent);
    const known = this.standings.get(agent)?.route;
    if (known?.provider === provider && known.model === model && known.preset === preset) return;
    this.standings.set(agent, { route: { provider, model, preset } });
  }
  /** The route of the step under way, or else of the last one. */
  routeInForce(agent) {
    return this.standing(agent).route;
  }
  /** Whether the route in force for this very agent is one of Sol's. */
  matches(agent) {
    const standing = this.standing(agent);
    if (standing.config !== this.row.config) {
      standing.governed = this.governs(standing.route);
      standing.config = this.row.config;
    }
    return standing.governed === true;
  }
  governs(route) {
    return core((c) => c.solGoverns(this.row.config, route));
  }
  /** The ledger of the task that the agent works on, while Sol governs it. */
  governing(agent) {
    const root = rootOf(this.scope, agent);
    return this.matches(root) ? this.open(root) : void 0;
  }
  isOpen(agent) {
    return this.ledgers.has(agent.session);
  }
  open(agent) {
    const { config } = this.row;
    const preset = agent.status === "running" ? this.routeInForce(agent).preset : presetOf(this.scope, agent);
    if (this.ledgers.get(agent.session)?.preset !== preset) this.close(agent);
    const ledger = this.ledgers.get(agent.session) ?? new Ledger(agent, config, preset);
    this.ledgers.set(agent.session, ledger);
    ledger.configure(config);
    return ledger;
  }
  close(agent) {
    const ledger = this.ledgers.get(agent.session);
    this.ledgers.delete(agent.session);
    ledger?.close();
  }
  /** Resolves once the record is on disk, and in the ledger. */
  record(agent, json) {
    const line = core((c) => c.solRecordLine(json, this.row.lang));
    return writeRecord(this.scope, agent, { name: RECORD_COMMAND, args: json, line });
  }
  standing(agent) {
    if (!this.standings.has(agent)) {
      const route = agent.session.requestHeader()?.config;
      this.follow(agent, route?.provider, route?.model);
    }
    return this.standings.get(agent);
  }
  see(session, event) {
    try {
      this.ledgers.get(session)?.see(event);
      if (!isSubagent(session)) return;
      const child = this.scope.agents.get(session.id) ?? this.children.get(session);
      if (!child) return;
      this.children.set(session, child);
      const ledger = this.governing(child);
      if (!ledger || ledger.agent === child) return;
      ledger.seeChild(session, event);
      void this.recordChildren(ledger);
    } catch (error) {
      this.scope.logger.warn(`Sol skipped a ${event.type} event`, error);
    }
  }
  async recordChildren(ledger) {
    if (this.recording.has(ledger)) return;
    this.recording.add(ledger);
    try {
      let written;
      while (this.ledgers.get(ledger.agent.session) === ledger) {
        const due = ledger.ask((state) => state.childrenRecord());
        if (due === void 0 || due === written) break;
        await this.record(ledger.agent, due);
        written = due;
      }
    } catch (error) {
      this.scope.logger.warn("Sol could not record a subagent's work", error);
    } finally {
      this.recording.delete(ledger);
    }
  }
};

// server-plugin/src/sol/signal.ts
function changesView(event, watched) {
  if (event.type === "command/done" || event.type === "agent-preset/selected") return true;
  if (!watched) return false;
  if (event.type === "user/message") return isFromPerson(event.data);
  return event.type === "turn/end" || isToolOutcome(event);
}
function signalViews(scope, governs) {
  const section = core((c) => c.solSection());
  registerProjection(scope, {
    key: "tillerSol",
    stateVersion: 1,
    init: () => ({ revision: 0, watched: false }),
    apply(state, event) {
      const revision = state.revision + 1;
      const prompted = loggedPrompt(event)?.includes(section);
      if (event.type !== "request/header") {
        if (prompted) return { ...state, revision, prompted, watched: true };
        return changesView(event, state.watched) ? { ...state, revision } : state;
      }
      const { config } = event.data.header;
      const watched = (prompted ?? state.prompted) || governs({ ...config, preset: void 0 });
      return watched || state.watched ? { ...state, revision, watched } : state;
    },
    view: ({ revision }) => ({ revision })
  });
}

// server-plugin/src/host/agent-events.ts
function routeOfStep(assembly, context) {
  return context.modelSelection ?? assembly.variables;
}
function keepClaimed({ session }, claimed) {
  const logged = eventsOf(session).flatMap(
    ({ type, data }) => type === "user/message" ? data.id : []
  );
  for (const message of claimed) {
    if (logged.includes(message.id) || message.source.kind === "runtime-context") continue;
    session.append("user/message", message, { surfaceOp: "append" });
  }
}

// server-plugin/src/sol/steps.ts
var PROMPT_PART = "tiller:sol";
var OUTERMOST = { prepend: true };
var awaitingBudget = /* @__PURE__ */ new Set();
function messageFor(agent, { text, summary }) {
  return notice(agent.session, text, summary);
}
function withPrompt(assembly, section, context) {
  return {
    ...withSection(assembly, PROMPT_PART, section),
    contexts: [...assembly.contexts, { name: PROMPT_PART, text: context }]
  };
}
function guideSteps(sessions) {
  const { row, scope } = sessions;
  const section = core((c) => c.solSection());
  const arriving = /* @__PURE__ */ new WeakMap();
  const entering = /* @__PURE__ */ new WeakMap();
  const steps = /* @__PURE__ */ new WeakMap();
  const contained = (decide) => {
    try {
      return decide();
    } catch (error) {
      scope.logger.warn(error);
      return void 0;
    }
  };
  const plan = (agent, messages) => {
    const ledger = sessions.governing(agent);
    if (!ledger) return void 0;
    const { lang } = row;
    if (ledger.agent !== agent) return ledger.ask((state) => state.childStep(agent.id, lang));
    const texts = messages.map(({ content }) => textOf(content));
    return ledger.ask((state) => state.step(texts, lang));
  };
  const tune = async (agent, request, governed) => {
    const { reasoningEffort, maxTokens, ...rest } = request;
    const declared = governed ? await capabilitiesOf(scope, request) : void 0;
    const model = declared && fixesEffort(agent) ? { ...declared, efforts: void 0 } : declared;
    const tuned = sessions.open(agent).ask((state) => state.tune({ reasoningEffort, maxTokens }, model));
    if (tuned.record) await sessions.record(agent, tuned.record);
    const set = Object.entries(tuned.request).filter(([, value]) => value !== null);
    return { ...rest, ...Object.fromEntries(set) };
  };
  scope.on("agent/inbox/claimed", ({ agent, message }) => {
    if (isFromPerson(message)) arriving.set(agent, [...arriving.get(agent) ?? [], message]);
  });
  scope.on(
    "system-prompt/assemble",
    async (_assembly, context, next) => {
      const { agent } = context;
      const assembly = await next();
      if (!agent) return assembly;
      const messages = arriving.get(agent) ?? [];
      arriving.delete(agent);
      steps.delete(agent);
      const guided = contained(() => {
        const { provider, model } = routeOfStep(assembly, context);
        sessions.follow(agent, provider, model);
        const step = plan(agent, messages);
        if (step) steps.set(agent, step);
        return step && sessions.matches(agent) ? withPrompt(assembly, section, step.context) : void 0;
      });
      return guided ?? withoutSection(assembly, PROMPT_PART);
    },
    OUTERMOST
  );
  scope.on("agent/pre-step", async ({ agent, step }, next) => {
    const decision = await next();
    const notices = steps.get(agent)?.notices ?? [];
    if (decision.kind !== "enter" || notices.length === 0 || step === 1 && decision.messages.length === 0) {
      return decision;
    }
    return { ...decision, messages: [...decision.messages, ...notices.map((it) => messageFor(agent, it))] };
  });
  scope.on(
    "agent/pre-step",
    async ({ agent }, next) => {
      const decision = await next();
      if (decision.kind === "enter" && steps.get(agent)?.stop) entering.set(agent, decision.messages);
      return decision;
    },
    OUTERMOST
  );
  scope.on(
    "agent/request",
    async ({ agent }, next) => {
      const step = steps.get(agent);
      if (step?.resumable) awaitingBudget.add(agent.id);
      else awaitingBudget.delete(agent.id);
      if (step?.stop) {
        const parent = parentOf(scope, agent);
        if (parent && step.forParent) parent.inject(messageFor(parent, step.forParent));
        keepClaimed(agent, entering.get(agent) ?? []);
        throw new Error(step.stop);
      }
      const request = await next();
      const leaving = !step && sessions.isOpen(agent);
      if (!step?.tunes && !leaving) return request;
      try {
        return await tune(agent, request, !leaving);
      } catch (error) {
        scope.logger.warn(error);
        return request;
      } finally {
        if (leaving) sessions.close(agent);
      }
    },
    OUTERMOST
  );
  scope.on(
    "agent/request-error",
    async ({ agent, failure }, next) => {
      const allowed = contained(() => {
        const ledger = sessions.governing(agent);
        const child = ledger?.agent === agent ? void 0 : agent.id;
        return ledger?.ask((state) => state.allowsRetry(child, failureOf(failure)));
      });
      return allowed === false ? void 0 : next();
    },
    OUTERMOST
  );
  scope.on("agent/turn-stopping", ({ agent }) => {
    contained(() => {
      const ledger = sessions.governing(agent);
      const { lang } = row;
      const sendBack = ledger?.agent === agent && ledger.ask((state) => state.sendBack(lang));
      if (sendBack) agent.steer(messageFor(agent, sendBack));
    });
  });
  const resume = () => {
    for (const id of awaitingBudget) {
      const agent = scope.agents.get(id);
      const { lang } = row;
      const wake = agent && contained(() => sessions.open(agent).ask((state) => state.resumption(lang)));
      if (!agent || wake) awaitingBudget.delete(id);
      if (wake) agent.followup(messageFor(agent, wake));
    }
  };
  row.onConfig(scope, resume);
  resume();
}

// server-plugin/src/sol/index.ts
var name = "tiller-sol";
var apply = featureRow("sol", (row) => {
  row.needs(["agents", "sessions", "commands", "tools"], (scope) => {
    requireRecords(scope);
    const sessions = new SolSessions(row, scope);
    guideSteps(sessions);
    servePerson(sessions);
    enforcePolicy(sessions, scope);
  });
  row.uses(
    ["sessionProjections"],
    (scope) => signalViews(scope, (route) => core((c) => c.solGoverns(row.config, route)))
  );
  row.needsLogs();
});
export {
  Config,
  apply,
  name
};
