import {
  isSubagent,
  lineageOf,
  rootOf
} from "./chunk-XH44PJAY.js";
import {
  CoreTrap,
  core,
  hub,
  storedRecords,
  writeRecord
} from "./chunk-PFQPLIWY.js";

// server-plugin/src/gate/request.ts
import { isDeepStrictEqual } from "node:util";

// server-plugin/src/host/tools.ts
var SHELL_TOOL = process.platform === "win32" ? "pwsh" : "bash";
var INPUT_ARGUMENT = /* @__PURE__ */ new Map([
  ["bash", "command"],
  ["pwsh", "command"],
  ["str_replace_editor", "command"],
  ["terminal_send", "text"],
  ["run_code", "code"]
]);
function narrowCall({
  name,
  arguments: written
}) {
  const args = Object(written);
  const input = args[INPUT_ARGUMENT.get(name) ?? ""];
  return {
    tool: name,
    ...typeof input === "string" && { input },
    ...typeof args.workdir === "string" && { workdir: args.workdir },
    unsubmitted: args.submit === false,
    escalates: Boolean(args.sandbox_permissions)
  };
}

// server-plugin/src/gate/grants.ts
var RECORD = "tiller-allow";
var known = /* @__PURE__ */ new WeakMap();
function grantsOf(session) {
  const grants = known.get(session) ?? storedRecords(session, RECORD).flatMap((args) => core((c) => c.gateReadGrant(args, session.id)) ?? []);
  known.set(session, grants);
  return grants;
}
async function recordGrant(scope, agent, grant, lang) {
  const [commands, sessions] = [scope.get("commands"), scope.get("sessions")];
  known.set(agent.session, [...grantsOf(agent.session), grant]);
  if (!commands || !sessions) return;
  const record = core((c) => c.gateGrantRecord(grant, agent.id, lang));
  await writeRecord({ commands, sessions }, agent, { name: RECORD, ...record });
}

// server-plugin/src/gate/request.ts
var sources = /* @__PURE__ */ new Set();
var NO_LISTS = { allowTools: [], allowCommands: [] };
var UNTOLD = {
  kind: "readOnly",
  wayOut: "Tiller could not tell whether this session may change things; the user can look at /tiller."
};
function gateConfig() {
  return hub.rows.get("core")?.settings.resolved.values ?? NO_LISTS;
}
function restrictionsBy(scope, source, agent) {
  try {
    return source.restrictions(agent);
  } catch (error) {
    scope.logger.warn(error);
    return [UNTOLD];
  }
}
var judgements = /* @__PURE__ */ new WeakMap();
function judge(scope, exec) {
  const { agent } = exec;
  if (!agent) return void 0;
  const restrictions = [];
  for (const holder of lineageOf(scope, agent)) {
    for (const source of sources) restrictions.push(...restrictionsBy(scope, source, holder));
  }
  if (restrictions.length === 0) return void 0;
  const request = {
    call: narrowCall(exec),
    restrictions,
    config: gateConfig(),
    grants: grantsOf(rootOf(scope, agent).session),
    delegated: isSubagent(agent.session)
  };
  const earlier = judgements.get(exec);
  if (earlier && isDeepStrictEqual(earlier.request, request)) return earlier;
  const judged = blindOnTrap(request.call, (call) => {
    const read = { ...request, call };
    return { agent, request: read, verdict: core((c) => c.gateJudge(read)) };
  });
  judgements.set(exec, judged);
  return judged;
}
function checkCommand(command, lang) {
  const typed = narrowCall({ name: SHELL_TOOL, arguments: { command } });
  return blindOnTrap(typed, (call) => core((c) => c.gateCheck(call, gateConfig(), lang)));
}
function blindOnTrap(call, use) {
  try {
    return use(call);
  } catch (error) {
    if (!(error instanceof CoreTrap)) throw error;
    const { input: _trapped, ...blind } = call;
    return use(blind);
  }
}

export {
  recordGrant,
  sources,
  restrictionsBy,
  judge,
  checkCommand
};
