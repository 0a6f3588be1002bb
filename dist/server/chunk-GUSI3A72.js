import {
  isFromPerson,
  isOurs,
  notice,
  textOf
} from "./chunk-W52PNVHA.js";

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
function startTurn(scope, agent, message) {
  const entered = Promise.withResolvers();
  const ended = Promise.withResolvers();
  let phase = "waiting";
  let reply = "";
  let ending = "stopped";
  const unlisten = scope.on("session/event", (session, { type, data }) => {
    if (session !== agent.session) return;
    if (type === "user/message" && data.id === message.id) {
      phase = "running";
      entered.resolve();
    } else if (type === "assistant/message" && phase === "running") {
      reply = textOf(data.message.content).trim() || reply;
    } else if (type === "turn/end") {
      ending = endingOf(data.reason, reply);
      if (phase === "running") finish();
    }
  });
  const finish = () => {
    if (phase === "over") return;
    phase = "over";
    unlisten();
    entered.resolve();
    ended.resolve(ending);
  };
  if (agent.status !== "idle") entered.resolve();
  agent.followup(message);
  agent.whenIdle().then(finish, finish);
  const patience = sleep(LONGEST_WAIT_TO_ENTER_MS, void 0, { ref: false });
  const stored = Promise.race([entered.promise, patience]).then(async () => {
    await scope.sessions.flush(agent.session);
  });
  stored.catch(() => {
  });
  return {
    stored,
    ended: ended.promise,
    unqueue: () => void agent.inbox.remove(message.id),
    withdraw() {
      if (!agent.inbox.remove(message.id) && phase !== "over") stopTurn(agent);
      ending = "stopped";
      finish();
    }
  };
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

export {
  personMessage,
  stopTurn,
  dropQueuedRequests,
  startTurn,
  runEmptyTurn,
  hasMessageWaiting
};
