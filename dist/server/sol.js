import {
  keepClaimed,
  routeOfStep,
  takeQueued
} from "./chunk-ALCXO66G.js";
import {
  archivedSessions,
  capabilitiesOf,
  fixesEffort,
  hasMessageWaiting,
  presetOf
} from "./chunk-6Q2WEOPR.js";
import {
  currentModel,
  followLogs,
  loadAgent,
  restrict,
  resumeAgent
} from "./chunk-YN7VBLPV.js";
import {
  Queue,
  afterRewrites,
  askPerson,
  confinedCall,
  dropJob,
  dshHome,
  foldersOfSession,
  isSubagent,
  jobNotes,
  jobStatus,
  narrowCall,
  overlap,
  parentOf,
  planModeOf,
  recoverRewrites,
  registerProjection,
  rootOf,
  runInCopy,
  runningCommands,
  wasAsked,
  workspaceAt,
  writtenBy
} from "./chunk-IKOKY6WR.js";
import {
  Config,
  CoreTrap,
  Unsaved,
  clearSettings,
  core,
  eventsOf,
  everyRowStarted,
  featureRow,
  hub,
  isFromPerson,
  isOurs,
  isRepeatReminder,
  messageOf,
  notice,
  refreshPages,
  requireRecords,
  savedSettings,
  savesToPatch,
  storedRecords,
  tellPerson,
  textOf,
  writeRecord
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/sol/calls.ts
import { readdir, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, sep } from "node:path";

// server-plugin/src/host/outcomes.ts
import { resolve } from "node:path";

// server-plugin/src/host/persistent-shell.ts
var STATUS_LINE = /(?:^|\n)\[(?:Command finished with exit code|exit code:) (\d+)\]$/;
var SHELL_RESET = /\nThe persistent \w+ shell was reset;[^\n]*$/;
var MARKERS = /__DSH_PERSISTENT_\w+?_(?:START_[\da-f-]+__|END_([\da-f-]+):(\d+))\r?\n/g;
var STRAY_MARKER = /__DSH_PERSISTENT_\w+?_END_/;
var CLIPPED = "<response clipped><NOTE>";
var LAST_LINES = 20;
var terminalBefore = /* @__PURE__ */ new WeakMap();
function noteTerminal(ctx, agent, exec) {
  terminalBefore.set(exec, terminalOf(ctx, agent));
}
function persistentShellEnd(ctx, agent, exec, text) {
  const isStray = STRAY_MARKER.test(text);
  const cut = { start: isStray || text.startsWith(CLIPPED), end: text.includes(CLIPPED) };
  if (SHELL_RESET.test(text)) return { cut, status: { kind: "cutShort" } };
  const inTerminal = () => {
    const [before, after] = [terminalBefore.get(exec), terminalOf(ctx, agent)];
    if (!before || isStray || after.nonce === before.nonce) return void 0;
    return before.isIdle || !cut.start ? after.code : void 0;
  };
  const code = STATUS_LINE.exec(text)?.[1] ?? inTerminal();
  const status = code === void 0 ? { kind: "unknown" } : { kind: "exited", code: Number(code) };
  return { cut, status };
}
function terminalOf(ctx, agent) {
  const terminals = ctx.get("agentPresets")?.serviceFor?.(agent, "terminals");
  const [only, ...others] = terminals?.list(agent) ?? [];
  if (!terminals || !only || others.length > 0) return { isIdle: !only };
  const { text } = terminals.read(agent, only.sessionId, { offset: 0, count: LAST_LINES });
  const [, nonce, code] = [...text.matchAll(MARKERS)].at(-1) ?? [];
  return { isIdle: code !== void 0, nonce, code };
}

// server-plugin/src/host/outcomes.ts
var SHELLS = /* @__PURE__ */ new Set(["bash", "pwsh", "terminal_send"]);
var CUT_OFF = /* @__PURE__ */ new Set(["ABORTED", "TOOL_TIMEOUT"]);
function usesPersistentShell(ctx, { name: name2, agent }) {
  if (!SHELLS.has(name2)) return false;
  return name2 === "terminal_send" || Object(ctx.get("tools")?.get?.(name2, agent)?.output.schema).type === "string";
}
function outcomeOf(ctx, agent, exec, result) {
  const { input, workdir } = narrowCall(exec);
  const value = Object(result?.value);
  const directory = value.cwd ?? resolve(agent.session.header.cwd ?? "", workdir ?? "");
  const persistent = usesPersistentShell(ctx, exec);
  const shell = SHELLS.has(exec.name) && input !== void 0 ? { line: input, directory, persistent } : void 0;
  const nothing = { shell, job: void 0, refused: false, output: "", cut: { start: false, end: false } };
  if (!result || result.isError) {
    return { ...nothing, status: { kind: CUT_OFF.has(result?.error?.info?.code) ? "cutShort" : "notRun" } };
  }
  if (!shell && value.job && exec.name.startsWith("job_")) {
    const read = value;
    return { ...nothing, ...ofJob(read), job: read.job.id, status: jobStatus(read) };
  }
  if (!shell) return { ...nothing, status: { kind: "exited", code: 0 } };
  if (value.kind === "foreground") return { ...nothing, ...finished(value) };
  if (value.kind === "background" || value.kind === "promoted") {
    return { ...nothing, ...ofJob({ text: value.output }), job: value.jobId, status: { kind: "running" } };
  }
  if (typeof result.value !== "string")
    return { ...nothing, status: { kind: "unknown" }, output: textOf(result.content) };
  return { ...nothing, ...persistentShellEnd(ctx, agent, exec, result.value), output: result.value };
}
function ofJob(read) {
  const { denied, lossy } = jobNotes(read);
  return { refused: denied, output: read.text ?? "", cut: { start: lossy, end: false } };
}
function finished({
  exitCode,
  timedOut,
  aborted,
  stdout,
  stderr,
  sandbox
}) {
  return {
    status: timedOut || aborted || exitCode === null ? { kind: "cutShort" } : { kind: "exited", code: exitCode },
    refused: sandbox?.denied === true,
    output: `${stdout.text}
${stderr.text}`,
    cut: { start: stdout.truncated === true || stderr.truncated === true, end: false }
  };
}

// server-plugin/src/host/own-call.ts
import { randomUUID } from "node:crypto";
var ID_PREFIX = "tiller-own-";
var isOwnCall = ({ callId }) => callId.startsWith(ID_PREFIX);
async function callShell(ctx, agent, { command: command2, workdir, timeoutMs }, signal) {
  const tools = ctx.get("tools");
  const callId = ID_PREFIX + randomUUID();
  const call = {
    name: "bash",
    arguments: { command: command2, workdir, description: "Sol's check", timeoutMs },
    callId,
    rootCallId: callId,
    agent,
    // In Code Mode, only a nested call may name a tool.
    parent: Symbol(callId),
    signal
  };
  const exec = call;
  if (!tools?.execute || !tools.get?.(exec.name, agent) || usesPersistentShell(ctx, exec)) return void 0;
  const outcome = outcomeOf(ctx, agent, exec, await tools.execute(exec));
  if (outcome.job !== void 0) await dropJob(ctx, agent, outcome.job);
  return outcome;
}

// server-plugin/src/sol/disk.ts
import { lstat } from "node:fs/promises";
import { resolve as resolve2 } from "node:path";
var MAX_ROUNDS = 24;
var AT_ONCE = 8;
var queues = /* @__PURE__ */ new WeakMap();
var Disk = class {
  constructor(sessions, root) {
    this.sessions = sessions;
    this.root = root;
    this.folder = root.session.header.cwd ?? "";
    this.workspace = workspaceAt(sessions.scope, this.folder);
  }
  sessions;
  root;
  folder;
  workspace;
  /** Runs the session's jobs one at a time, so that snapshots are folded in the order they were taken. */
  inOrder(job) {
    const queue = queues.get(this.root.session) ?? new Queue();
    queues.set(this.root.session, queue);
    return queue.run(job);
  }
  /** For what needs no verdict. */
  ask(question) {
    return this.sessions.open(this.root).ask(question);
  }
  /** Asks until the answer rests on nothing that is still to be looked up. */
  async consult(question) {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const [result, open] = this.ask((state) => [question(state), state.takeQuestions()]);
      if (open.length === 0) return result;
      const pending = open.values();
      const work = async () => {
        for (const asked of pending) {
          const answer2 = await this.answer(asked);
          this.ask((state) => state.learn(asked, answer2));
        }
      };
      await Promise.all(Array.from({ length: AT_ONCE }, work));
    }
    throw new Error("Sol could not finish reading the disk");
  }
  /** Shows the state the files as they are now. Nothing is recorded. */
  async look() {
    const snapshot = await this.workspace.snapshot();
    this.ask((state) => state.look(snapshot));
    return snapshot;
  }
  /** As `look`, and records what has changed since the last record. `busy`: a call is under way. */
  async recordLook(busy) {
    const snapshot = await this.look();
    await this.record(this.ask((state) => state.firstLookRecord()));
    const recorded = this.ask((state) => state.recordedSnapshot());
    const changes = await this.changes(recorded, snapshot);
    await this.record(this.ask((state) => state.lookRecord(snapshot, changes, busy)));
    return snapshot;
  }
  async recordIfPassed() {
    await this.record(await this.consult((state) => state.passedRecord()));
  }
  async record(json) {
    if (json) await this.sessions.record(this.root, json);
  }
  /** For a record, which holds no counts of lines. */
  async changes(from, to) {
    if (from === void 0 || to.kind !== "taken") return void 0;
    return from === to.id ? { files: [], more: false } : this.workspace.changes(from, to.id, { withLines: false });
  }
  async answer(question) {
    const { workspace } = this;
    switch (question.kind) {
      case "changes": {
        const changes = await workspace.changes(question.from, question.to, question);
        return changes ? { changes } : "unknown";
      }
      case "read": {
        const text = await workspace.read(question.snapshot, question.path);
        return text === void 0 ? "unknown" : { text };
      }
      case "search": {
        const { snapshot, globs, text, limit } = question;
        const paths = await workspace.search(snapshot, { globs, limit, ...text.length > 0 && { text } });
        return paths ? { paths } : "unknown";
      }
      case "changedAt":
        return lstat(resolve2(this.folder, question.path)).then(
          ({ ctimeMs }) => ({ time: ctimeMs }),
          ({ code }) => code === "ENOENT" ? "absent" : "unknown"
        );
    }
  }
};

// server-plugin/src/sol/calls.ts
var running = /* @__PURE__ */ new WeakMap();
function watchCalls(sessions) {
  const { scope } = sessions;
  const warn = (error) => void scope.logger.warn("Sol could not record a call", error);
  scope.on(
    "tools/execute",
    async (exec, next) => {
      const call = await begin(sessions, exec).catch(warn);
      if (!call) return next();
      let result;
      try {
        result = await next();
        return result;
      } finally {
        await end(sessions, call, result).catch(warn);
      }
    },
    // Outside the host's timeout, which is for the tool alone.
    { prepend: true }
  );
}
async function recordUnconfirmed(sessions, exec) {
  const { agent } = exec;
  const root = agent && sessions.governing(agent)?.agent;
  if (!root) return;
  const facts = {
    ...factsOf(sessions, { exec, agent, root, began: Date.now(), overlapped: false }),
    refused: true
  };
  const disk = new Disk(sessions, root);
  await disk.inOrder(() => disk.record(disk.ask((state) => state.callRecord(facts))));
}
async function begin(sessions, exec) {
  const { agent } = exec;
  const fold = agent && sessions.governing(agent);
  if (!fold) return void 0;
  const [narrowed, persistent] = [narrowCall(exec), usesPersistentShell(sessions.scope, exec)];
  if (!fold.ask((state) => state.watches(narrowed, persistent))) return void 0;
  const root = fold.agent;
  const disk = new Disk(sessions, root);
  const others = running.get(root.session) ?? /* @__PURE__ */ new Set();
  running.set(root.session, others);
  return disk.inOrder(async () => {
    const call = {
      exec,
      agent,
      root,
      before: await disk.recordLook(others.size > 0),
      began: Date.now(),
      overlapped: false
    };
    for (const other of others) {
      if (other.exec.callId !== exec.rootCallId) other.overlapped = call.overlapped = true;
    }
    others.add(call);
    if (persistent) noteTerminal(sessions.scope, agent, exec);
    return call;
  });
}
function end(sessions, call, result) {
  const { exec, agent, root, before } = call;
  const disk = new Disk(sessions, root);
  return disk.inOrder(async () => {
    running.get(root.session)?.delete(call);
    const outcome = factsOf(sessions, call, result);
    const from = before?.kind === "taken" ? before.id : void 0;
    const isInert = outcome.confinement !== "unconfined" && !call.overlapped && from !== void 0;
    const after = isInert ? await disk.recordLook(false) : await disk.workspace.snapshot();
    const changes = isInert ? { files: [], more: false } : await disk.changes(from, after);
    if (isInert) outcome.overlapped = after.kind !== "taken" || after.id !== from;
    const paths = writtenBy(agent, exec, result);
    const held = new Set(changes?.files.flatMap(({ kind, path }) => kind === "removed" ? [] : path));
    const written = paths && await Promise.all(paths.map((path) => locate(disk, path, held)));
    const elsewhere = outcome.shell ? disk.ask((state) => state.editedPaths({ ...outcome, output: "" })) : [];
    const edited = await Promise.all(elsewhere.map((path) => locate(disk, path, held)));
    const facts = { ...outcome, before, after, changes, written, edited };
    await disk.record(disk.ask((state) => state.callRecord(facts)));
    if (!written) await disk.recordIfPassed();
  });
}
function factsOf({ scope }, { exec, agent, root, began, overlapped }, result) {
  const confined = confinedCall(exec);
  const outcome = outcomeOf(scope, agent, exec, result);
  const isOwn = isOwnCall(exec);
  return {
    ...outcome,
    confinement: !confined ? "unconfined" : confined.stopped ? "stopped" : "confined",
    id: agent === root && !isOwn ? exec.callId : void 0,
    own: isOwn,
    asked: wasAsked(exec),
    agent: agent.id,
    tool: exec.name,
    began,
    overlapped,
    before: void 0,
    after: void 0,
    changes: void 0,
    written: void 0
  };
}
async function locate(disk, written, held) {
  const { path, covered, uncoveredRoot } = await disk.workspace.locate(written, held);
  const temporaryBeside = isAbsolute(path) ? await namesBesideIfTemporary(path) : void 0;
  return { path, covered, ignoredFolder: uncoveredRoot, temporaryBeside };
}
async function namesBesideIfTemporary(path) {
  const roots = await Promise.all([tmpdir(), "/tmp"].map((root2) => realpath(root2).catch(() => root2)));
  const root = roots.find((root2) => path.startsWith(root2 + sep));
  if (!root) return void 0;
  let names = [];
  for (let folder = dirname(path); folder !== root; folder = dirname(folder)) {
    names = names.concat(await readdir(folder).catch(() => []));
  }
  return names.filter((name2) => name2 !== basename(path));
}

// server-plugin/src/host/preset-folders.ts
import { existsSync, readFileSync } from "node:fs";
import { appendFile, readFile as readFile3 } from "node:fs/promises";
import { join as join2 } from "node:path";

// server-plugin/src/host/presets.ts
import { copyFile, readFile as readFile2 } from "node:fs/promises";
import { dirname as dirname2, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// server-plugin/src/host/preset-rows.ts
import { readFile, realpath as realpath2, rename, stat, writeFile } from "node:fs/promises";
var edits = new Queue();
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
  const target = await realpath2(path).catch(() => path);
  const mode = (await stat(target).catch(() => void 0))?.mode ?? 384;
  const draft = `${target}.${process.pid}.tmp`;
  await writeFile(draft, text, { mode, flush: true });
  await rename(draft, target);
}
async function addPresetRow(ctx, { id, like, metadata, plugins: own }) {
  const editor = ctx.get("configEditor");
  const original = editor?.entries().find(({ options: { config: config2 } }) => config2?.id === like && config2.plugins);
  const plugins = own ?? (original && (await ctx.get("agentPresets")?.readDocument?.(like))?.content);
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
  const added = edits.run(() => ctx.get("hmr")?.runExclusive?.(edit) ?? edit());
  return { path, added: await added };
}

// server-plugin/src/host/presets.ts
var STANDARD = "standard";
var LOAD_PATIENCE_MS = 2e4;
async function isListed(presets, id) {
  return (await presets.list()).some((preset) => preset.id === id);
}
async function addPreset(ctx, id, metadata) {
  const presets = ctx.get("agentPresets");
  if (!presets) return "unsupported";
  if (await isListed(presets, id)) return "present";
  if (presets.copy) {
    await presets.copy(STANDARD, id);
    const path = dirname2((await presets.resolve(id)).path);
    await copyFile(metadata, join(path, "preset.yml"));
    refreshPages(ctx, "agent-presets");
    return { path };
  }
  return addAsRow(ctx, presets, { id, metadata: await readFile2(metadata, "utf8") });
}
async function addAsRow(ctx, presets, preset) {
  const row = await addPresetRow(ctx, { ...preset, like: STANDARD });
  if (!row) return "unsupported";
  if (!row.added) return "present";
  const deadline = Date.now() + LOAD_PATIENCE_MS;
  while (!await isListed(presets, preset.id)) {
    if (Date.now() > deadline)
      throw new Error(`the preset is in ${row.path}, but DSH has not loaded it. Restart DSH.`);
    await sleep(100);
  }
  refreshPages(ctx, "agent-preset-registry");
  return { path: row.path };
}

// server-plugin/src/host/preset-folders.ts
var CARRIED_TO = "carried-to.txt";
var PROBE_PRESET = "tiller-probe";
var CARRYING = ["agentPresets", "configEditor", "profileContext"];
async function carryPresetOver(scope, id) {
  const folder = join2(scope.profileContext.home, ".agent-presets", id);
  const [mark, line] = [join2(folder, CARRIED_TO), `${scope.configEditor.documentPath}
`];
  if (!existsSync(folder) || existsSync(mark) && readFileSync(mark, "utf8").includes(line)) return void 0;
  const carried = everyRowStarted(scope).then(() => carry(scope, id, folder));
  const release = scope.on("connection/request", (_request, _response, next) => carried.then(next, next));
  const outcome = await carried.finally(release);
  if (typeof outcome !== "string") await appendFile(mark, line);
  return outcome;
}
async function carry(scope, id, folder) {
  const presets = scope.agentPresets;
  if (await isListed(presets, id)) return void 0;
  if (!await isListed(presets, STANDARD)) return "unsupported";
  const { editsIn, readYaml, writeYaml } = await import("./preset-edits-AXQBFANG.js");
  const read = async (name3) => readYaml(await readFile3(join2(folder, name3), "utf8"));
  let plugins = readYaml((await presets.readDocument?.(STANDARD))?.content ?? "");
  const lost = [];
  for (const edit of editsIn(await read("agent.cordis.yml"), folder, plugins)) {
    const edited = edit.apply(plugins);
    if (await loads(presets, edited)) plugins = edited;
    else lost.push(edit.id);
  }
  const { name: name2 = id, description } = Object(await read("preset.yml").catch(() => void 0));
  const added = await addAsRow(scope, presets, {
    id,
    metadata: writeYaml({ name: name2, description }),
    plugins: writeYaml(plugins)
  });
  return typeof added === "string" ? added : { folder, lost };
}
async function loads(presets, plugins) {
  const unregister = await presets.register?.({ id: PROBE_PRESET, plugins: structuredClone(plugins) });
  try {
    return (await presets.resolve(PROBE_PRESET)).broken === void 0;
  } finally {
    await unregister?.();
  }
}

// server-plugin/src/sol/keep-preset.ts
function problemOf(carried) {
  if (typeof carried === "string") return { kind: carried };
  return carried?.lost.length ? { kind: "editsLost", ...carried } : void 0;
}
function keepSolPreset(row) {
  let problems = [];
  row.report((lang) => problems.map((problem) => core((c) => c.solPresetProblemText(problem, lang))));
  row.uses([...CARRYING], (scope) => {
    const id = core((c) => c.solPresetId());
    void carryPresetOver(scope, id).then(problemOf, (error) => ({ kind: "failed", cause: messageOf(error) })).then((problem) => {
      if (problem) problems = [problem];
    });
  });
}

// server-plugin/src/sol/activity.ts
var activities = /* @__PURE__ */ new WeakMap();
async function whileShown(sessions, agent, { activity, signal }, work) {
  const running2 = activities.get(agent.session) ?? /* @__PURE__ */ new Map();
  activities.set(agent.session, running2);
  const show = () => {
    sessions.open(agent).ask((state) => state.setActivity([...running2.values()].at(-1)));
    return tellPerson(sessions.scope, agent, "");
  };
  const stop = new AbortController();
  running2.set(stop, activity);
  try {
    await show();
    return await work(AbortSignal.any([signal, stop.signal]));
  } finally {
    running2.delete(stop);
    await show();
  }
}
function stopActivities({ session }) {
  for (const stop of activities.get(session)?.keys() ?? []) stop.abort();
}

// server-plugin/src/sol/copy-checks.ts
async function runCopyCheck(sessions, agent, copyCheck, signal) {
  const { scope, row } = sessions;
  const disk = new Disk(sessions, agent);
  const runs = [];
  let consent;
  for (; ; ) {
    const step = disk.ask((state) => state.copyCheckStep(copyCheck, runs, row.lang));
    if (step.kind === "done") {
      await disk.inOrder(async () => {
        await disk.record(step.record);
        await disk.look();
        await disk.recordIfPassed();
      });
      return step.text ?? void 0;
    }
    const { contents, line: command2, timeoutMs, activity, question } = step;
    const run = await whileShown(sessions, agent, { activity, signal }, (signal2) => {
      const mayRunUnconfined = () => {
        consent ??= askPerson(scope, agent, question, signal2).then((reply) => core((c) => c.gateIsYes(reply)));
        return consent;
      };
      return runInCopy(scope, agent, {
        contents,
        command: command2,
        directory: "",
        timeoutMs,
        signal: signal2,
        mayRunUnconfined
      });
    });
    runs.push(run);
  }
}

// server-plugin/src/sol/host-actions.ts
var PRESET_METADATA = new URL("../../presets/sol/preset.yml", import.meta.url);
async function addSolPreset(ctx) {
  const id = core((c) => c.solPresetId());
  const added = await addPreset(ctx, id, PRESET_METADATA);
  if (added === "unsupported") return { kind: "presetUnsupported" };
  return added === "present" ? { kind: "presetPresent" } : { kind: "presetAdded", folder: added.path };
}
var solRow = () => core((c) => c.rowId("sol"));
var listed = (saved) => Object.entries(saved).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
var ACTIONS = {
  addPreset: addSolPreset,
  listSettings: async (ctx) => ({
    kind: "settingsListed",
    settings: listed(savedSettings(ctx, solRow())),
    patched: savesToPatch(ctx)
  }),
  clearSettings: async (ctx) => ({
    kind: "settingsCleared",
    settings: listed(await clearSettings(ctx, solRow()))
  })
};
async function runHostAction(ctx, action, lang) {
  const outcome = await ACTIONS[action](ctx).catch(
    (error) => ({ kind: "failed", cause: messageOf(error) })
  );
  return core((c) => c.solHostActionText(outcome, lang));
}

// server-plugin/src/sol/restore.ts
function userOfFolder({ scope }, root) {
  const folder = root.session.header.cwd ?? "";
  const isHere = (agent) => rootOf(scope, agent) === root || foldersOfSession(scope, agent).some((other) => overlap(folder, other));
  for (const agent of /* @__PURE__ */ new Set([root, ...scope.agents.list?.() ?? []])) {
    const [job] = runningCommands(scope, agent);
    if (!(job || agent.status === "running") || !isHere(agent)) continue;
    if (job && agent.status !== "running") return { kind: "job", command: job.label };
    return { kind: agent === root ? "thisSession" : isSubagent(agent.session) ? "subagent" : "otherSession" };
  }
  return void 0;
}
async function survey(sessions, root, lang) {
  const disk = new Disk(sessions, root);
  const user = userOfFolder(sessions, root);
  if (user || !disk.ask((state) => state.hasTask())) return { facts: { user, preview: void 0, lang } };
  await disk.recordLook(false);
  await disk.recordIfPassed();
  const request = await disk.consult((state) => state.restoreRequest());
  const preview = request && await disk.workspace.previewRewrite(request);
  return { ...request && { request }, facts: { user, preview, lang } };
}
async function recordWritten(disk, rewrite) {
  await disk.look();
  await disk.record(await disk.consult((state) => state.restoreRecord(rewrite)));
}
async function restore(sessions, root, ask) {
  const { lang } = sessions.row;
  const disk = new Disk(sessions, root);
  const owner = { id: root.id, onWritten: (rewrite) => recordWritten(disk, rewrite) };
  const { request, facts } = await survey(sessions, root, lang);
  const preview = await disk.consult((state) => state.restorePreview(facts));
  const answer2 = disk.ask(
    (state) => state.restoreAnswer(ask, { ...facts, user: userOfFolder(sessions, root) })
  );
  if (answer2) return answer2;
  const outcome = await (ask.kind === "undo" ? disk.workspace.undoRewrite(ask.id, owner) : disk.workspace.rewrite(request, preview.key, owner));
  return core((c) => c.solRestoreOutcome(ask.kind === "undo" ? void 0 : preview, outcome, lang));
}
async function afterRestores(sessions, root) {
  const { scope, row } = sessions;
  const home = dshHome(scope);
  if (!home) return;
  await afterRewrites(
    home,
    (owner) => owner === root.id,
    async (news) => {
      const disk = new Disk(sessions, root);
      if (news.finished) await disk.inOrder(() => recordWritten(disk, news.rewrite));
      await tellPerson(
        scope,
        root,
        core((c) => c.solInterruptionText(news, row.lang))
      );
    }
  ).catch((error) => scope.logger.warn("Sol could not report an interrupted restore", error));
}
function serveRestores(sessions) {
  const { row, scope } = sessions;
  const home = dshHome(scope);
  if (home)
    recoverRewrites(home).catch((error) => scope.logger.warn("Tiller could not recover a restore", error));
  scope.on("system-prompt/assemble", async (_assembly, { agent }, next) => {
    if (agent) await afterRestores(sessions, agent);
    return next();
  });
  row.rpc(scope, "sol/restore", async ({ session, lang }) => {
    const root = rootOf(scope, await resumeAgent(scope, session));
    const disk = new Disk(sessions, root);
    return disk.inOrder(async () => {
      const { facts } = await survey(sessions, root, lang);
      return disk.consult((state) => state.restorePreview(facts));
    });
  });
  row.rpc(
    scope,
    "sol/restore-diff",
    async ({ session, path }) => {
      const agent = scope.agents.get(session);
      if (!agent || !sessions.isOpen(agent) || typeof path !== "string") return void 0;
      const disk = new Disk(sessions, agent);
      const [from, to] = disk.ask((state) => state.restoreSpan());
      return from && to ? disk.workspace.diff(from, to, path) : void 0;
    }
  );
}

// server-plugin/src/sol/resume.ts
var autoResumed = /* @__PURE__ */ new Set();
function setAutoResume({ id }, resumes) {
  if (resumes) autoResumed.add(id);
  else autoResumed.delete(id);
}
function wake(agent, { text, summary }) {
  autoResumed.delete(agent.id);
  agent.followup(notice(agent.session, text, summary));
}
function resumeWhenRaised(sessions) {
  const { row, scope } = sessions;
  const resume = () => {
    const archived = archivedSessions(scope);
    for (const id of autoResumed) {
      const agent = scope.agents.get(id);
      if (!agent || archived.has(id)) {
        autoResumed.delete(id);
        continue;
      }
      try {
        const { lang } = row;
        const resumption = sessions.open(agent).ask((state) => state.resumption(lang));
        if (resumption) wake(agent, resumption);
      } catch (error) {
        scope.logger.warn(error);
      }
    }
  };
  row.onConfig(scope, resume);
  resume();
}

// server-plugin/src/sol/person.ts
async function currentRoute(sessions, agent) {
  const selected = agent.status === "running" ? void 0 : await currentModel(sessions.scope, agent);
  return selected ? sessions.routeOf(agent, selected.provider, selected.model) : sessions.routeInForce(agent);
}
function resumeIfRaised(disk, agent) {
  if (disk.ask((state) => state.awaitsLimit())) setAutoResume(agent, true);
}
async function answer(sessions, agent, input) {
  const { lang } = sessions.row;
  const route = await currentRoute(sessions, agent);
  const model = await capabilitiesOf(sessions.scope, route);
  const disk = new Disk(sessions, agent);
  const run = (input2) => disk.consult((state) => state.command({ input: input2, route, model, lang }));
  await afterRestores(sessions, agent);
  const governed = sessions.governs(route);
  const keep = governed || sessions.isOpen(agent);
  return disk.inOrder(async () => {
    try {
      if (governed && disk.ask((state) => state.hasTask())) await disk.look();
      const first = await run(input);
      if (governed && first.wake) wake(agent, first.wake);
      if (governed) resumeIfRaised(disk, agent);
      const answer2 = first.restore ? await restore(sessions, agent, first.restore) : first;
      await disk.record(answer2.record);
      if (!answer2.showsVerdict) return answer2;
      await disk.recordLook(agent.status === "running");
      await disk.recordIfPassed();
      return { ...answer2, text: `${answer2.text}
${(await run("verify")).text}` };
    } finally {
      if (!keep) sessions.close(agent);
    }
  });
}
async function command(sessions, { agent, rawInput, signal }) {
  const root = rootOf(sessions.scope, agent);
  sessions.unsaved.delete(root);
  const { text, refused, action, copyChecks, stops } = await answer(sessions, root, rawInput);
  if (stops) stopActivities(root);
  const findings = [];
  for (const copyCheck of copyChecks) findings.push(await runCopyCheck(sessions, root, copyCheck, signal));
  const done = action && await runHostAction(sessions.scope, action, sessions.row.lang);
  const unsaved = sessions.unsaved.get(root);
  const warning = unsaved && core((c) => c.unsavedText(unsaved, sessions.row.lang));
  return {
    kind: refused || done?.succeeded === false ? "error" : "success",
    text: [text, ...findings, done?.text, warning].filter(Boolean).join("\n")
  };
}
async function view(sessions, { session, lang }) {
  const agent = await loadAgent(sessions.scope, session);
  const route = agent && !isSubagent(agent.session) && await currentRoute(sessions, agent);
  if (!route || !sessions.governs(route)) {
    return core((c) => c.solInactiveView(Boolean(route) && sessions.row.config.enabled));
  }
  const model = await capabilitiesOf(sessions.scope, route);
  const disk = new Disk(sessions, agent);
  await afterRestores(sessions, agent);
  resumeIfRaised(disk, agent);
  const draw = () => disk.consult((state) => state.view(route, model, lang));
  if (agent.status === "running" || !disk.ask((state) => state.hasTask())) return draw();
  return disk.inOrder(() => disk.look().then(draw));
}
async function diff(sessions, { session, path }) {
  const agent = await loadAgent(sessions.scope, session);
  if (!agent || !sessions.isOpen(agent) || typeof path !== "string") return void 0;
  const disk = new Disk(sessions, agent);
  const [from, to] = disk.ask((state) => state.listedSpan());
  return from && to ? disk.workspace.diff(from, to, path) : void 0;
}
function servePerson(sessions) {
  const { row, scope } = sessions;
  row.command(scope, {
    name: "sol",
    description: core((c) => c.solCommandDescription()),
    input: {
      hint: "[status | verify | accept | prove | restore | continue | on | off | mode <name> | budget | help]"
    },
    handler: (invocation) => command(sessions, invocation)
  });
  row.rpc(scope, "sol/view", (request) => view(sessions, request));
  row.rpc(scope, "sol/diff", (request) => diff(sessions, request));
  const addPreset2 = async ({ lang }) => {
    const { succeeded, text } = await runHostAction(scope, "addPreset", lang);
    return { installed: succeeded, message: text };
  };
  row.rpc(scope, "sol/preset", addPreset2, "loopback");
}

// server-plugin/src/sol/offer.ts
function offerToBrainstorm(sessions) {
  const { row, scope } = sessions;
  scope.effect(() => {
    hub.sol = {
      isEnabled: () => row.config.enabled,
      async govern(agent) {
        const disk = new Disk(sessions, agent);
        await disk.record(disk.ask((state) => state.trialRecord()));
      },
      async summary(session, lang) {
        const agent = await loadAgent(scope, session);
        if (!agent || !sessions.governs(await currentRoute(sessions, agent))) return;
        const disk = new Disk(sessions, agent);
        if (!disk.ask((state) => state.hasTask())) return;
        return disk.inOrder(() => disk.look().then(() => disk.consult((state) => state.summary(lang))));
      },
      async recordDisk(agent) {
        if (!sessions.governs(await currentRoute(sessions, agent))) return;
        const disk = new Disk(sessions, agent);
        await disk.inOrder(() => disk.recordLook(false));
      }
    };
    return () => {
      hub.sol = void 0;
    };
  });
}

// server-plugin/src/sol/policy.ts
function enforcePolicy(sessions, scope) {
  const restrictions = (agent) => isSubagent(agent.session) ? [] : sessions.governing(agent)?.restrictions() ?? [];
  restrict(scope, {
    restrictions,
    decided: (agent, decision) => sessions.record(
      agent,
      core((c) => c.solDecisionRecord(decision))
    ),
    unconfirmed: (exec) => recordUnconfirmed(sessions, exec),
    async remarkOnShipping(root, lang) {
      if (!sessions.matches(root)) return void 0;
      const disk = new Disk(sessions, root);
      return disk.inOrder(() => disk.look().then(() => disk.consult((state) => state.verdictLine(lang))));
    }
  });
  const recordWait = async (agent, waitedMs) => {
    const root = sessions.governing(agent)?.agent;
    const record = root && core((c) => c.solWaitedRecord(waitedMs));
    if (root && record) await sessions.record(root, record);
  };
  scope.on(
    "tools/pre-execute",
    async ({ agent }, next) => {
      const asked = Date.now();
      const decision = await next();
      if (agent) await recordWait(agent, Date.now() - asked).catch((error) => scope.logger.warn(error));
      return decision;
    },
    { prepend: true }
  );
}

// server-plugin/src/sol/sessions.ts
import { isDeepStrictEqual } from "node:util";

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

// server-plugin/src/host/spending.ts
var MESSAGES = /* @__PURE__ */ new Set(["user/message", "assistant/message", "tool/result"]);
var BEFORE_ATTEMPT = /* @__PURE__ */ new Set(["step/start", "llm/retry"]);
function count(value) {
  return value !== void 0 && Number.isFinite(value) && value > 0 ? Math.round(value) : 0;
}
function bytesIn(pieces = []) {
  let bytes = 0;
  for (const piece of pieces) {
    const words = piece.text ?? piece.arguments ?? piece.argumentsDelta ?? (piece.texts ?? piece.args)?.join("");
    bytes += typeof words === "string" ? Buffer.byteLength(words) : bytesIn(piece.content);
  }
  return bytes;
}
function lastChunks(session, before) {
  const events = eventsOf(session);
  const end2 = events.findLastIndex(({ seq }) => seq < before) + 1;
  const start = events.findLastIndex(({ type }, at) => at < end2 && BEFORE_ATTEMPT.has(type));
  return events.slice(start + 1, end2).flatMap(({ type, data }) => type === "assistant/chunk" ? data : []);
}
var Spending = class {
  /** The size of each message that requests still carry, by its event. */
  history = /* @__PURE__ */ new Map();
  historyBytes = 0;
  promptBytes = 0;
  toolBytes = 0;
  /** The log has said what came of the attempt under way. */
  isAttemptLogged = false;
  /** Call it last for each event, so that a reply is not part of its own request. */
  see(event) {
    const { type, seq, data, surfaceOp, sourceEventSeqs = [] } = event;
    const prompt = loggedPrompt(event);
    if (prompt !== void 0) this.promptBytes = Buffer.byteLength(prompt);
    if (type === "request/header") this.toolBytes = JSON.stringify(Object(data).header.tools ?? []).length;
    if (type === "assistant/message" || type === "assistant/attempt") this.isAttemptLogged = true;
    if (type === "llm/retry" || type === "step/end") this.isAttemptLogged = false;
    if (!MESSAGES.has(type)) return;
    for (const replaced of surfaceOp === "append" ? [] : sourceEventSeqs) {
      this.historyBytes -= this.history.get(replaced) ?? 0;
      this.history.delete(replaced);
    }
    const { content = [] } = Object(data).message ?? data;
    const bytes = bytesIn(content.filter((block) => block.type !== "reasoning"));
    this.history.set(seq, bytes);
    this.historyBytes += bytes;
  }
  ofReply({ message, usage }) {
    return this.cost(usage, message.content, message.source?.replayState !== void 0);
  }
  ofSummary({ summary, usage }) {
    return this.cost(usage, summary, true);
  }
  /** The attempt that this event shows to have been thrown away. 0.2 logs it whole; 0.1 only its chunks. */
  ofDiscarded({ type, seq, data }, session) {
    const leftChunks = !this.isAttemptLogged && (type === "llm/retry" || type === "step/end");
    if (!leftChunks && type !== "assistant/attempt") return void 0;
    const records = leftChunks ? lastChunks(session, seq) : Object(data).stream;
    const pieces = records.map((record) => record.chunk ?? record);
    return this.cost(pieces.findLast((piece) => piece.type === "usage")?.usage, pieces, false);
  }
  cost(usage, written, finished2) {
    const reported = {
      // What is written to the cache was read in full.
      input: count(usage?.inputTokens) + count(usage?.cacheWriteTokens),
      cached: count(usage?.cacheReadTokens),
      output: count(usage?.outputTokens)
    };
    const sent = this.promptBytes + this.toolBytes + this.historyBytes;
    return core((c) => c.solUsage(reported, { sent, written: bytesIn(written), finished: finished2 }));
  }
};

// server-plugin/src/host/sol-events.ts
var RECORD_COMMAND = "sol-record";
var GOAL_CONTROLS = /* @__PURE__ */ new Set(["", "clear", "pause", "resume", "edit"]);
var SolLog = class {
  constructor(heading, session) {
    this.heading = heading;
    this.session = session;
  }
  heading;
  session;
  calls = /* @__PURE__ */ new Map();
  commands = /* @__PURE__ */ new Map();
  /** The call that each open approval is about. */
  approvals = /* @__PURE__ */ new Map();
  unapproved = /* @__PURE__ */ new Set();
  approved = /* @__PURE__ */ new Set();
  /** In Code Mode the prompt declares the tools, as members of a TypeScript interface. */
  declared = [];
  /** The prompt in force holds `heading`. */
  guided = false;
  spending = new Spending();
  read(event) {
    const usage = this.spending.ofDiscarded(event, this.session);
    const narrowed = this.narrow(event);
    this.spending.see(event);
    return [usage && { kind: "discarded", usage }, narrowed].filter((it) => it !== void 0);
  }
  narrow(event) {
    const prompt = loggedPrompt(event);
    if (prompt?.includes(this.heading)) this.guided = true;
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
function standInFor(event) {
  if (isToolOutcome(event)) return [{ kind: "missedCall" }];
  return event.type === "user/message" && isFromPerson(event.data) ? [{ kind: "missedMessage" }] : [];
}
function failureOf({ code, message }) {
  return { code: String(code), message: String(message) };
}
function toolNames({ tools = [] }, { declared }) {
  const names = tools.map(({ name: name2 }) => name2);
  return names.includes("run_code") ? [...names, ...declared] : names;
}
function called(call, { approved, unapproved }) {
  const refused = unapproved.delete(call.id) || call.code === "FS_SANDBOX_DENIED";
  return { kind: "called", ...call, refused, approved: approved.delete(call.id) };
}
function toolResult({ message, error }, log) {
  const {
    toolCallId: id,
    content,
    isError
  } = message.role === "tool" ? message : message.content[0];
  const call = log.calls.get(id);
  if (!call) return void 0;
  log.calls.delete(id);
  const outcome = { output: textOf(content), isError: isError === true, code: error?.code };
  return called({ id, tool: call.name, arguments: call.arguments, ...outcome, nested: false }, log);
}
function nestedCall(call, log) {
  const outcome = { output: textOf(call.content), isError: call.isError === true, code: call.error?.code };
  const written = JSON.stringify(call.arguments ?? {});
  return called({ id: call.subCallId, tool: call.name, arguments: written, ...outcome, nested: true }, log);
}
function approvalDecided({ id, outcome }, log) {
  const callId = log.approvals.get(id);
  log.approvals.delete(id);
  if (callId && outcome === "allowed-once") log.approved.add(callId);
  if (callId && outcome !== "allowed-once" && outcome !== "cancelled") log.unapproved.add(callId);
  return { kind: "waited" };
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
      if (isRepeatReminder(message)) return { kind: "reminded" };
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
    "assistant/message": (reply, { spending }) => ({
      kind: "reply",
      usage: spending.ofReply(reply),
      callsTools: reply.message.content.some(({ type }) => type === "tool-call")
    }),
    "assistant/attempt": () => void 0,
    "llm/retry": ({ failure }) => ({ kind: "retried", failure: failureOf(failure) }),
    "tool/call": (call, { calls }) => void calls.set(call.callId, call),
    "tool/result": toolResult,
    "tool/code-dispatch": nestedCall,
    "tool/ptc-dispatch": nestedCall,
    "approval/asked": ({ id, callId }, { approvals }) => void (callId && approvals.set(id, callId)),
    "approval/decided": approvalDecided,
    "compaction/summary": (summary, { spending }) => ({
      kind: "compacted",
      usage: spending.ofSummary(summary)
    }),
    "plan/mode": ({ active }) => ({ kind: "plan", active: active === true }),
    "command/run": (run, { commands }) => run.name === RECORD_COMMAND || run.name === "goal" ? void commands.set(run.commandId, run) : void 0,
    "command/done": commandDone
  })
);

// server-plugin/src/sol/fold.ts
var SolFold = class {
  constructor(agent, config, preset) {
    this.agent = agent;
    this.config = config;
    this.preset = preset;
  }
  agent;
  config;
  preset;
  progress;
  /** Events that trapped the core once, which may have been the instance's fault and not theirs. */
  trappedOnce = /* @__PURE__ */ new Set();
  /** Events that trapped the core twice. Folding them again would only trap the next one. */
  skipped = /* @__PURE__ */ new Set();
  /** The gate asks several times about each call. Any event or change of config drops this. */
  cachedRestrictions;
  childLogs = /* @__PURE__ */ new WeakMap();
  /** Asks the state, which is up to date with the log. */
  ask(question) {
    const { state } = this.current();
    return core(() => question(state));
  }
  restrictions() {
    this.cachedRestrictions ??= this.ask((state) => state.restrictions());
    return this.cachedRestrictions;
  }
  configure(config) {
    if (config === this.config) return;
    this.config = config;
    this.cachedRestrictions = void 0;
    this.ask((state) => state.configure(config));
  }
  see(event) {
    this.cachedRestrictions = void 0;
    this.current();
    this.take(event);
  }
  seeChild(child, event) {
    this.cachedRestrictions = void 0;
    const log = this.childLogs.get(child) ?? new SolLog(
      core((c) => c.solSectionHeading()),
      child
    );
    this.childLogs.set(child, log);
    for (const narrowed of log.read(event))
      this.ask((state) => state.applyChild(child.id, event.time, narrowed));
  }
  close() {
    const { progress } = this;
    this.progress = void 0;
    try {
      core((owner) => owner === progress?.owner && progress.state.free());
    } catch {
    }
  }
  current() {
    const { session } = this.agent;
    while (this.progress === void 0 || this.progress.owner !== core((owner) => owner)) {
      this.progress = core((owner) => {
        const state = new owner.SolState(this.config, session.header.cwd ?? "", this.preset);
        return { owner, state, log: new SolLog(owner.solSectionHeading(), session), seq: -1 };
      });
      for (const event of eventsOf(session)) if (concernsSol(event)) this.take(event);
    }
    return this.progress;
  }
  take(event) {
    const { progress } = this;
    if (!progress || event.seq <= progress.seq) return;
    progress.seq = event.seq;
    const apply2 = (narrowed) => {
      for (const each of narrowed) core(() => progress.state.apply(event.time, each));
    };
    try {
      apply2(this.skipped.has(event.seq) ? standInFor(event) : progress.log.read(event));
    } catch (error) {
      if (this.skipped.has(event.seq)) throw error;
      const trapped = error instanceof CoreTrap;
      if (!trapped || this.trappedOnce.has(event.seq)) this.skipped.add(event.seq);
      this.trappedOnce.add(event.seq);
      if (trapped) this.progress = void 0;
      else apply2(standInFor(event));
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
  folds = /* @__PURE__ */ new WeakMap();
  routes = /* @__PURE__ */ new WeakMap();
  /** A child that is being disposed still logs the end of its turn, when the host no longer lists it. */
  children = /* @__PURE__ */ new WeakMap();
  /** What the person last said with `/sol on` or `/sol off`. */
  switches = /* @__PURE__ */ new WeakMap();
  /** Why a record could not be saved, until a command has said so. */
  unsaved = /* @__PURE__ */ new WeakMap();
  recording = /* @__PURE__ */ new WeakSet();
  /** Notes the route that the agent's next request takes. */
  follow(agent, provider = "", model = "") {
    const route = this.routeOf(agent, provider, model);
    if (!isDeepStrictEqual(this.routes.get(agent)?.route, route)) this.routes.set(agent, { route });
  }
  routeOf(agent, provider, model) {
    const switched = this.switchOf(rootOf(this.scope, agent).session);
    return { provider, model, preset: presetOf(this.scope, agent), switched };
  }
  /** The route of the step under way, or else of the last one. */
  routeInForce(agent) {
    return this.inForce(agent).route;
  }
  /** Whether the route in force for this very agent is one of Sol's. */
  matches(agent) {
    const inForce = this.inForce(agent);
    if (inForce.config !== this.row.config) {
      inForce.governed = this.governs(inForce.route);
      inForce.config = this.row.config;
    }
    return inForce.governed === true;
  }
  governs(route) {
    return core((c) => c.solGoverns(this.row.config, route));
  }
  /** The fold of the task that the agent works on, while Sol governs it. */
  governing(agent) {
    const root = rootOf(this.scope, agent);
    return this.matches(root) ? this.open(root) : void 0;
  }
  isOpen(agent) {
    return this.folds.has(agent.session);
  }
  open(agent) {
    const { config } = this.row;
    const preset = agent.status === "running" ? this.routeInForce(agent).preset : presetOf(this.scope, agent);
    if (this.folds.get(agent.session)?.preset !== preset) this.close(agent);
    const fold = this.folds.get(agent.session) ?? new SolFold(agent, config, preset);
    this.folds.set(agent.session, fold);
    fold.configure(config);
    return fold;
  }
  close(agent) {
    const fold = this.folds.get(agent.session);
    this.folds.delete(agent.session);
    fold?.close();
  }
  /** Resolves once the record is in the fold, and on disk unless `unsaved` says otherwise. */
  async record(agent, json) {
    const line = core((c) => c.solRecordLine(json, this.row.lang));
    await writeRecord(this.scope, agent, { name: RECORD_COMMAND, args: json, line }).catch((error) => {
      if (!(error instanceof Unsaved)) throw error;
      this.unsaved.set(agent, error.message);
    });
    const switched = core((c) => c.solSwitchIn(json));
    if (switched === void 0) return;
    this.switches.set(agent.session, switched);
    const { provider, model } = this.routeInForce(agent);
    this.follow(agent, provider, model);
  }
  switchOf(session) {
    if (!this.switches.has(session)) {
      const switches = storedRecords(session, RECORD_COMMAND).flatMap(
        (json) => core((c) => c.solSwitchIn(json)) ?? []
      );
      this.switches.set(session, switches.at(-1));
    }
    return this.switches.get(session);
  }
  inForce(agent) {
    if (!this.routes.has(agent)) {
      const route = agent.session.requestHeader()?.config;
      this.follow(agent, route?.provider, route?.model);
    }
    return this.routes.get(agent);
  }
  see(session, event) {
    try {
      this.folds.get(session)?.see(event);
      if (!isSubagent(session)) return;
      const child = this.scope.agents.get(session.id) ?? this.children.get(session);
      if (!child) return;
      this.children.set(session, child);
      const fold = this.governing(child);
      if (!fold || fold.agent === child) return;
      fold.seeChild(session, event);
      void this.recordChildren(fold);
    } catch (error) {
      this.scope.logger.warn(`Sol skipped a ${event.type} event`, error);
    }
  }
  async recordChildren(fold) {
    if (this.recording.has(fold)) return;
    this.recording.add(fold);
    try {
      let written;
      while (this.folds.get(fold.agent.session) === fold) {
        const due = fold.ask((state) => state.childrenRecord());
        if (due === void 0 || due === written) break;
        await this.record(fold.agent, due);
        written = due;
      }
    } catch (error) {
      this.scope.logger.warn("Sol could not record a subagent's tokens", error);
    } finally {
      this.recording.delete(fold);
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
  const section = core((c) => c.solSectionHeading());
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
      const watched = (prompted ?? state.prompted) || governs({ ...config, preset: void 0, switched: void 0 });
      return watched || state.watched ? { ...state, revision, watched } : state;
    },
    view: ({ revision }) => ({ revision })
  });
}

// server-plugin/src/sol/stopping.ts
import { resolve as resolve3 } from "node:path";
async function checkStop(sessions, agent, signal) {
  const fold = sessions.governing(agent);
  if (fold?.agent !== agent || !fold.ask((state) => state.mayActOnStop())) return void 0;
  const { row, scope } = sessions;
  const disk = new Disk(sessions, agent);
  await disk.inOrder(() => disk.look());
  const done = [];
  while (sessions.matches(agent)) {
    const stop = { done, personWaits: hasMessageWaiting(agent) };
    const step = await disk.inOrder(() => disk.consult((state) => state.stopStep(stop, row.lang)));
    if (step.kind === "run") {
      done.push(await runOwn(sessions, agent, step.run, signal));
      continue;
    }
    if (step.kind === "sendBack") return step.notice;
    const finding = step.kind === "copyCheck" && await runCopyCheck(sessions, agent, step.copyCheck, signal);
    if (finding) await tellPerson(scope, agent, finding);
    break;
  }
  return void 0;
}
async function runOwn(sessions, agent, run, signal) {
  const { scope, row } = sessions;
  const activity = core((c) => c.solOwnRunActivity(run, row.lang));
  const { key, line: command2, timeoutMs } = run;
  const workdir = resolve3(agent.session.header.cwd ?? "", run.directory);
  const done = await whileShown(sessions, agent, { activity, signal }, async (stop) => {
    const outcome = await callShell(scope, agent, { command: command2, workdir, timeoutMs }, stop);
    const end2 = core((c) => c.solOwnRunEnd(outcome?.refused ? void 0 : outcome?.status, stop.aborted));
    return { key, end: end2, output: outcome?.output ?? "" };
  });
  const account = core((c) => c.solOwnRunAccount(run, done.end, row.lang));
  await tellPerson(scope, agent, account);
  return done;
}

// server-plugin/src/sol/steps.ts
var PROMPT_PART = "tiller:sol";
var OUTERMOST = { prepend: true };
function messageFor(agent, { text, summary }) {
  return notice(agent.session, text, summary);
}
function withPrompt(assembly, section, context) {
  return {
    ...withSection(assembly, PROMPT_PART, section),
    contexts: context ? [...assembly.contexts, { name: PROMPT_PART, text: context }] : assembly.contexts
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
    const fold = sessions.governing(agent);
    if (!fold) return void 0;
    const { lang } = row;
    if (fold.agent !== agent) return fold.ask((state) => state.childStep(agent.id, lang));
    const texts = messages.map(({ content }) => textOf(content));
    const planning = planModeOf(scope, agent) === "plan";
    if (!fold.ask((state) => state.hasLooked())) takeFirstLook(agent);
    return fold.ask((state) => state.step(texts, planning, lang));
  };
  const takeFirstLook = (agent) => {
    const disk = new Disk(sessions, agent);
    const look = async () => disk.ask((state) => state.hasLooked()) || disk.look();
    disk.inOrder(look).catch((error) => scope.logger.warn(error));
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
    if (decision.kind !== "enter") return decision;
    const planned = steps.get(agent);
    const isReminded = planned && decision.messages.some(isRepeatReminder);
    const { notices = [], aside } = isReminded && contained(() => core((c) => c.solAfterReminder(planned))) || planned || {};
    if (aside) await tellPerson(scope, agent, aside).catch((error) => scope.logger.warn(error));
    if (notices.length === 0 || step === 1 && decision.messages.length === 0) {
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
      setAutoResume(agent, step?.resumable === true);
      if (step?.stop) {
        const parent = parentOf(scope, agent);
        if (parent && step.forParent) parent.inject(messageFor(parent, step.forParent));
        keepClaimed(agent, [...entering.get(agent) ?? [], ...step.resumable ? takeQueued(agent) : []]);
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
        const fold = sessions.governing(agent);
        const child = fold?.agent === agent ? void 0 : agent.id;
        return fold?.ask((state) => state.allowsRetry(child, failureOf(failure)));
      });
      return allowed === false ? void 0 : next();
    },
    OUTERMOST
  );
  scope.on("agent/turn-stopping", async ({ agent, signal }) => {
    const notice2 = await checkStop(sessions, agent, signal).catch((error) => scope.logger.warn(error));
    if (notice2 && !signal.aborted) agent.steer(messageFor(agent, notice2));
  });
  resumeWhenRaised(sessions);
}

// server-plugin/src/sol/index.ts
var name = "tiller-sol";
var apply = featureRow("sol", (row) => {
  row.needs(["agents", "sessions", "commands", "tools"], (scope) => {
    requireRecords(scope);
    const sessions = new SolSessions(row, scope);
    guideSteps(sessions);
    watchCalls(sessions);
    servePerson(sessions);
    serveRestores(sessions);
    offerToBrainstorm(sessions);
    enforcePolicy(sessions, scope);
  });
  row.uses(
    ["sessionProjections"],
    (scope) => signalViews(scope, (route) => core((c) => c.solGoverns(row.config, route)))
  );
  row.needsLogs();
  keepSolPreset(row);
});
export {
  Config,
  apply,
  name
};
