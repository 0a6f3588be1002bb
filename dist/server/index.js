import {
  checkCommand
} from "./chunk-VZ2Q3AM2.js";
import "./chunk-XH44PJAY.js";
import {
  Config,
  core,
  describeCommandsIn,
  featureRow,
  hub,
  messageOf,
  refreshPages,
  traps
} from "./chunk-PFQPLIWY.js";

// server-plugin/src/host/version.ts
import { readFile, realpath } from "node:fs/promises";
import { findPackageJSON } from "node:module";
async function hostVersion() {
  try {
    const manifest = findPackageJSON(".", await realpath(process.argv[1] ?? "")) ?? "";
    const { name: name2, version } = JSON.parse(await readFile(manifest, "utf8"));
    return name2 === "@deepseek-ai/dsh" ? version : void 0;
  } catch {
    return void 0;
  }
}

// server-plugin/src/status/status.ts
var host;
function trapLines(lang) {
  return traps.count > 0 ? [core((c) => c.trapText(traps.count, traps.last, lang))] : [];
}
async function currentStatus(lang) {
  host ??= hostVersion();
  const versions = { version: "0.1.0", host: await host };
  const rows = [...hub.rows.values()].map((row) => row.facts(lang));
  return core((c) => c.describeStatus({ ...versions, rows }, lang));
}

// server-plugin/src/status/command.ts
function tillerCommand(row) {
  return {
    name: "tiller",
    description: {
      en: "Show Tiller's features, or check a shell command against read-only mode",
      zh: "查看 Tiller 各功能的状态，或检查只读模式会如何处理一条 shell 命令"
    },
    input: { hint: "[check <shell command>]" },
    async handler({ rawInput }) {
      const { lang } = row;
      const command = core((c) => c.readTillerCommand(rawInput, lang));
      switch (command.verb) {
        case "status": {
          const status = await currentStatus(lang);
          return { kind: "success", text: core((c) => c.statusText(status, lang)) };
        }
        case "check":
          return { kind: "success", text: checkCommand(command.command, lang) };
        case "help":
          return { kind: "success", text: command.text };
        case "mistyped":
          return { kind: "error", text: command.text };
      }
    }
  };
}

// server-plugin/src/host/rpc.ts
var REACHES = ["trusted-host", "loopback"];
var CHANNELS = { "trusted-host": "/tiller", loopback: "/tiller-local" };
var ROUTE = "/api/tiller/call";
function serveRpc({ connection }, dispatch2) {
  if (connection.fetch) {
    const fetch = (request) => answer(request, dispatch2);
    connection.fetch.register({ path: ROUTE, methods: ["POST"], requestBody: "buffered", fetch });
    return;
  }
  for (const authority of REACHES) {
    connection.rpc.handle(
      CHANNELS[authority],
      async (endpoint, payload, signal) => ({
        ok: true,
        value: await dispatch2({ endpoint, payload, signal, reaches: [authority] })
      }),
      { authority }
    );
  }
}
async function answer(request, dispatch2) {
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? "")) {
    return new Response("send application/json", { status: 415 });
  }
  const { rpcId, payload: sent } = Object(await request.json().catch(() => void 0));
  const { endpoint, payload } = Object(sent);
  if (typeof rpcId !== "string" || typeof endpoint !== "string") {
    return new Response("send {rpcId, payload: {endpoint, payload}}", { status: 400 });
  }
  const value = await dispatch2({ endpoint, payload, signal: request.signal, reaches: REACHES });
  return Response.json({ type: "server-response", rpcId, result: { ok: true, value } });
}

// server-plugin/src/status/pages.ts
var SETTLE_MS = 50;
var MAX_SLOTS = 16;
var TEXT_FIELDS = ["session", "parent"];
function slotNames(reported) {
  const isName = (name2) => typeof name2 === "string" && /^[\w.-]{1,64}$/.test(name2);
  const of = (id) => [reported[id]].flat().slice(0, MAX_SLOTS).filter(isName);
  return new Map([...hub.rows.keys()].map((id) => [id, of(id)]));
}
function malformed(payload) {
  if (typeof payload !== "object" || !payload || Array.isArray(payload))
    return "The payload must be an object.";
  const fields = payload;
  const notText = TEXT_FIELDS.find((name2) => fields[name2] != null && typeof fields[name2] !== "string");
  return notText && `${notText} must be a text.`;
}
async function dispatch({ endpoint: name2, payload, signal, reaches }) {
  const endpoint = hub.endpoints.get(name2);
  if (!endpoint || !reaches.includes(endpoint.reach))
    return { failure: `Tiller has no ${name2} here. See /tiller, or reload the page.` };
  const failure = malformed(payload);
  if (failure) return { failure };
  try {
    return { value: await endpoint.handle(payload, signal) ?? null };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}
function checkSetting({ feature, key, text, lang }) {
  const row = hub.rows.get(feature);
  if (!row) throw new Error(`Tiller's ${feature} row is disabled.`);
  const { value, problem } = row.settings.preview(key, text);
  if (problem) throw new Error(problem.why[lang]);
  return value;
}
function servePages(row, scope) {
  serveRpc(scope, dispatch);
  row.rpc(scope, "status", async ({ lang, missingSlots }) => {
    if (missingSlots) hub.missingSlots = slotNames(missingSlots);
    const status = await currentStatus(lang);
    hub.pageLang = lang;
    describeCommandsIn(lang);
    return status;
  });
  row.rpc(scope, "settings/check", checkSetting, "loopback");
  scope.effect(() => {
    let timer;
    const tell = () => {
      try {
        refreshPages(scope, "tiller");
      } catch (error) {
        scope.logger.warn(error);
      }
    };
    hub.onStatusChange = () => {
      clearTimeout(timer);
      timer = setTimeout(tell, SETTLE_MS).unref();
    };
    return () => {
      hub.onStatusChange = void 0;
      clearTimeout(timer);
      setTimeout(tell, SETTLE_MS).unref();
    };
  });
}

// server-plugin/src/index.ts
var name = "tiller";
var apply = featureRow("core", (row) => {
  row.report(trapLines);
  row.uses(["commands"], (scope) => row.command(scope, tillerCommand(row)));
  row.uses(["connection"], (scope) => servePages(row, scope));
});
export {
  Config,
  apply,
  name
};
