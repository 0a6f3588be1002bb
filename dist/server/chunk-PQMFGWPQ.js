// server-plugin/src/host/messages.ts
import { randomUUID } from "node:crypto";
var PLUGIN = "dsh-tiller";
var FIRST_FORMAT_WITH_OWNED_KINDS = 4;
var MAX_SUMMARY_CHARS = 120;
function notice(session, text, summary) {
  const owner = session.header.version >= FIRST_FORMAT_WITH_OWNED_KINDS ? { kind: `plugin:${PLUGIN}` } : { kind: "plugin", plugin: PLUGIN };
  const source = { ...owner, form: "notice", summary: summary.slice(0, MAX_SUMMARY_CHARS).toWellFormed() };
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}
function isOurs({ source }) {
  return source.kind === `plugin:${PLUGIN}` || source.kind === "plugin" && source.plugin === PLUGIN;
}
function isFromPerson({ source }) {
  return source.kind === "user";
}
function textOf(content) {
  return content.flatMap((block) => block.type === "text" ? [block.text ?? ""] : []).join("\n");
}

export {
  notice,
  isOurs,
  isFromPerson,
  textOf
};
