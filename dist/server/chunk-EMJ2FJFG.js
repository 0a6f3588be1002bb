// server-plugin/src/host/streams.ts
function wrapStreams(ctx, wrap) {
  ctx.on("llm/stream", (request, next) => wrap(request, next()), { prepend: true });
}
var IMPLIED_FINISH = { type: "finish", reason: { kind: "stop" } };
async function* textReply(text) {
  yield { type: "block-start", index: 0, blockType: "text" };
  yield { type: "text-delta", index: 0, text };
  yield { type: "block-end", index: 0, block: { type: "text", text } };
  yield IMPLIED_FINISH;
}
function purposeOf({ purpose }) {
  if (purpose === void 0) return "reply";
  return purpose === "session-title" ? "title" : "other";
}
function finishOf({ reason, replayState }, request) {
  if (reason.kind === "aborted" || request.signal?.aborted) return { kind: "aborted" };
  if (reason.kind === "error") {
    const { code, message = "" } = reason.failure ?? {};
    return { kind: "error", message, unclassified: code === "PI_AI_ERROR" };
  }
  if (reason.kind === "max-tokens") return { kind: "maxTokens" };
  return { kind: "success", replayable: replayState !== void 0 };
}
var failureIn = ({ reason }) => reason.failure?.message ?? "";
var repairedFinish = (kind) => ({ type: "finish", reason: { kind } });
var retryableFailure = (message) => ({
  type: "finish",
  reason: { kind: "error", failure: { code: "TRANSPORT", message } }
});
var PARAMETER_KEYWORDS = [
  "properties",
  "patternProperties",
  "additionalProperties",
  "oneOf",
  "anyOf",
  "allOf",
  "$ref"
];
function parametersOf(request, name) {
  const tool = request.tools?.find((offered) => offered.name === name);
  if (!tool) return "unknown";
  const declares = (keyword) => Object.keys(tool.parameters?.[keyword] ?? {}).length > 0;
  if (declares("required")) return "required";
  return PARAMETER_KEYWORDS.some(declares) ? "optional" : "none";
}

export {
  wrapStreams,
  IMPLIED_FINISH,
  textReply,
  purposeOf,
  finishOf,
  failureIn,
  repairedFinish,
  retryableFailure,
  parametersOf
};
