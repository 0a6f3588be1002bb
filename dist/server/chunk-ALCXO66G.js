import {
  eventsOf,
  isFromPerson
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/host/agent-events.ts
import { randomUUID } from "node:crypto";
var retriesForEver = ({ retryPolicy }) => retryPolicy?.mode === "always";
function routeOfStep(assembly, context) {
  return context.modelSelection ?? assembly.variables;
}
function keepClaimed({ session }, claimed) {
  const logged = eventsOf(session).flatMap(
    ({ type, data }) => type === "user/message" ? data.id : []
  );
  for (const message of claimed) {
    if (logged.includes(message.id) || message.source.kind === "runtime-context") continue;
    reservePrompt(session);
    session.append("user/message", message, { surfaceOp: "append" });
  }
}
function takeQueued({ inbox }) {
  return [...inbox.nextStep, ...inbox.nextTurn].filter((it) => isFromPerson(it) && inbox.remove(it.id));
}
function reservePrompt(session) {
  const events = eventsOf(session);
  if (events.some(({ type }) => type === "system/message" || type === "user/message")) return;
  const { turn, step } = Object(events.findLast(({ type }) => type === "step/start")?.data);
  const message = { id: randomUUID(), role: "system", content: [], source: { kind: "system-prompt" } };
  session.append("system/message", { turn, step, message }, { surfaceOp: "append" });
}

export {
  retriesForEver,
  routeOfStep,
  keepClaimed,
  takeQueued
};
