// server-plugin/src/host/lineage.ts
var parents = /* @__PURE__ */ new WeakMap();
function isSubagent(session) {
  return session.header.origin === "subagent";
}
function parentOf(ctx, agent) {
  const { parentSession } = agent.session.header;
  if (!parentSession || !isSubagent(agent.session)) return void 0;
  const live = ctx.get("agents")?.get(parentSession);
  if (live) parents.set(agent, live);
  return parents.get(agent);
}
function lineageOf(ctx, agent) {
  const parent = parentOf(ctx, agent);
  return parent ? [agent, ...lineageOf(ctx, parent)] : [agent];
}
function rootOf(ctx, agent) {
  return lineageOf(ctx, agent).at(-1) ?? agent;
}

export {
  isSubagent,
  parentOf,
  lineageOf,
  rootOf
};
