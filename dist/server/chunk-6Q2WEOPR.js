import {
  callGateway,
  resumeAgent
} from "./chunk-YN7VBLPV.js";
import {
  eventsOf,
  flush,
  isFromPerson,
  isOurs,
  notice,
  textOf
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/host/turns.ts
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
var LONGEST_WAIT_TO_ENTER_MS = 1e4;
function personMessage(text) {
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source: { kind: "user" } };
}
function stopTurn(agent) {
  agent.cancel({ kind: "user" }, { keepInbox: true });
}
function endingOf({ kind, error }, reply) {
  if (kind === "completed") return { replied: reply };
  if (kind === "max-tokens") return "cutOff";
  if (kind === "blocked") return "blocked";
  return error ? { failed: error.message } : "stopped";
}
function dropQueuedRequests({ inbox }) {
  for (const { id } of inbox.nextTurn.filter(isOurs)) inbox.remove(id);
}
function startTurn(scope, agent, message, alone = false) {
  const entered = Promise.withResolvers();
  const ended = Promise.withResolvers();
  let phase = "waiting";
  let reply = "";
  let answered = false;
  let wentOn = false;
  let ending = "stopped";
  const stopDeferring = alone ? deferPerson(scope, agent, message, () => phase === "running" && !answered) : void 0;
  const unlisten = scope.on("session/event", (session, { type, data }) => {
    if (session !== agent.session) return;
    if (type === "user/message" && data.id === message.id) {
      phase = "running";
      entered.resolve();
    } else if (type === "assistant/message" && phase === "running") {
      if (answered) return;
      const { content } = data.message;
      const text = textOf(content).trim();
      answered = alone && text !== "" && !content.some((block) => block.type === "tool-call");
      reply = text || reply;
    } else if (type === "step/start" && answered) {
      wentOn = true;
    } else if (type === "turn/end") {
      ending = endingOf(data.reason, reply);
      if (wentOn && ending !== "cutOff") ending = { replied: reply };
      if (phase === "running") finish();
    }
  });
  const finish = () => {
    if (phase === "over") return;
    phase = "over";
    unlisten();
    stopDeferring?.();
    entered.resolve();
    ended.resolve(ending);
  };
  if (agent.status !== "idle") entered.resolve();
  agent.followup(message);
  agent.whenIdle().then(finish, finish);
  const patience = sleep(LONGEST_WAIT_TO_ENTER_MS, void 0, { ref: false });
  const stored = Promise.race([entered.promise, patience]).then(() => flush(scope, agent.session));
  return {
    unsaved: stored.then(
      () => void 0,
      (error) => error.message
    ),
    ended: ended.promise,
    unqueue: () => void agent.inbox.remove(message.id),
    withdraw() {
      if (!agent.inbox.remove(message.id) && phase !== "over") stopTurn(agent);
      ending = "stopped";
      finish();
    }
  };
}
function deferPerson(scope, agent, request, unanswered) {
  return scope.on(
    "agent/pre-step",
    async (step, next) => {
      const decision = await next();
      const holds = step.agent === agent && (unanswered() || step.messages.some(({ id }) => id === request.id));
      if (!holds || decision.kind !== "enter") return decision;
      for (const message of decision.messages.filter(isFromPerson)) agent.followup(message);
      return { ...decision, messages: decision.messages.filter((message) => !isFromPerson(message)) };
    },
    { prepend: true }
  );
}
async function runEmptyTurn(scope, agent) {
  const marker = notice(agent.session, "Brainstorm", "Brainstorm");
  const unlisten = scope.on(
    "agent/pre-step",
    async ({ messages }, next) => {
      if (!messages.some(({ id }) => id === marker.id)) return next();
      for (const message of messages) if (message.id !== marker.id) agent.inject(message);
      return { kind: "enter", messages: [] };
    },
    { prepend: true }
  );
  try {
    agent.followup(marker);
    await agent.whenIdle();
  } finally {
    unlisten();
  }
  const stranded = agent.inbox.nextTurn.at(-1);
  if (stranded && agent.inbox.remove(stranded.id)) agent.followup(stranded);
}
var hasMessageWaiting = ({ inbox }) => [...inbox.nextStep, ...inbox.nextTurn].some(isFromPerson);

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

// server-plugin/src/host/branches.ts
function registerFor(agent, tool) {
  return agent.ctx.tools.register(tool);
}
var PERMISSION_EVENTS = ["permission/preset", "sandbox/mode", "approval/policy"];
var OWN_FOLDER_ONLY = {
  "sandbox/mode": { mode: "workspace-write" },
  "approval/policy": { policy: "ask" }
};
async function createLike(ctx, parent, sessionId, folder) {
  const agentPreset = ctx.get("agentPresets")?.composedPreset?.(parent.ctx);
  await callGateway(ctx, "create", { sessionId, cwd: folder ?? parent.session.header.cwd, agentPreset });
  const agent = await resumeAgent(ctx, sessionId);
  const last = (session, type) => eventsOf(session).findLast((event) => event.type === type)?.data;
  for (const type of PERMISSION_EVENTS) {
    const wanted = folder ? OWN_FOLDER_ONLY[type] : last(parent.session, type);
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
var settingTitle = false;
function setTitle(ctx, agent, title) {
  settingTitle = true;
  try {
    ctx.get("sessionTitle")?.rename(agent.session, title);
  } finally {
    settingTitle = false;
  }
}
function typedTitle({ type, data }) {
  if (type !== "session/title" || settingTitle) return void 0;
  const { title, source } = data;
  return source.kind === "user" ? title : void 0;
}

export {
  presetOf,
  fixesEffort,
  capabilitiesOf,
  registerFor,
  createLike,
  joinWorkspaceOf,
  archivedSessions,
  unarchive,
  setTitle,
  typedTitle,
  personMessage,
  stopTurn,
  dropQueuedRequests,
  startTurn,
  runEmptyTurn,
  hasMessageWaiting
};
