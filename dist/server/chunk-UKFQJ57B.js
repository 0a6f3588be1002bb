import {
  judge,
  recordGrant,
  restrictionsBy,
  sources
} from "./chunk-VZ2Q3AM2.js";
import {
  mayChangePlanMode
} from "./chunk-442YSR36.js";
import {
  lineageOf,
  parentOf,
  rootOf
} from "./chunk-XH44PJAY.js";
import {
  core,
  readerLang,
  requireMethods
} from "./chunk-PFQPLIWY.js";

// server-plugin/src/host/questions.ts
var NOBODY_TO_ASK = ["NO_PROVIDER", "DELEGATED_CALLER", "CALLER_NOT_LIVE"];
async function askPerson(ctx, agent, { options, ...wording }, signal) {
  const service = ctx.get("userQuestions");
  if (!service) return { kind: "unattended" };
  const offered = options.map(({ label, description }) => ({ label, description }));
  try {
    const questions = [{ id: "tiller-gate", ...wording, options: offered }];
    const [answer] = (await service.ask({ agent, signal, questions })).answers;
    const chosen = options.find(({ label }) => answer?.selected[0] === label);
    if (chosen && !answer?.custom) return { kind: "chose", choice: chosen.choice };
    return { kind: "wrote", text: answer?.custom ?? "" };
  } catch (error) {
    return { kind: NOBODY_TO_ASK.includes(Object(error).code) ? "unattended" : "dismissed" };
  }
}

// server-plugin/src/gate/admit.ts
var met = /* @__PURE__ */ new WeakSet();
var admitted = /* @__PURE__ */ new WeakMap();
var lines = /* @__PURE__ */ new WeakMap();
var termsOf = (judged) => JSON.stringify(judged?.request.restrictions ?? []);
async function admit(scope, exec, next) {
  if (met.has(exec)) return next();
  met.add(exec);
  const judged = judge(scope, exec);
  if (!judged || judged.verdict.kind === "allow") return next();
  if (judged.verdict.kind === "deny") return judged.verdict;
  const decision = await next();
  if (decision.kind === "deny") return decision;
  const root = rootOf(scope, judged.agent);
  const asked = (lines.get(root) ?? Promise.resolve()).then(() => consult(scope, exec, root));
  lines.set(
    root,
    asked.catch(() => {
    })
  );
  const reason = await asked;
  return reason === void 0 ? decision : { kind: "deny", reason };
}
function lastWord(scope, exec) {
  const judged = judge(scope, exec);
  if (!judged || judged.verdict.kind === "allow") return void 0;
  if (judged.verdict.kind === "deny") return judged.verdict.reason;
  if (admitted.get(exec) === termsOf(judged)) return void 0;
  return core((c) => c.gateSettle(judged.request, { kind: "unattended" })).refusal ?? void 0;
}
async function consult(scope, exec, root) {
  const judged = judge(scope, exec);
  if (judged?.verdict.kind !== "ask") return lastWord(scope, exec);
  const reply = await ask(scope, exec, root, judged);
  if (reply === "outdated") return consult(scope, exec, root);
  const outcome = core((c) => c.gateSettle(judged.request, reply));
  await remember(scope, judged.agent, outcome);
  if (outcome.refusal != null) return outcome.refusal;
  admitted.set(exec, termsOf(outcome.rulings.length > 0 ? judge(scope, exec) : judged));
  return void 0;
}
async function ask(scope, exec, root, judged) {
  const lang = readerLang(scope);
  const question = core((c) => c.gateQuestion(judged.request, JSON.stringify(exec.arguments), lang));
  if (!question) return { kind: "dismissed" };
  const outdated = new AbortController();
  const recheck = () => {
    try {
      if (termsOf(judge(scope, exec)) !== termsOf(judged)) outdated.abort();
    } catch (error) {
      scope.logger.warn(error);
    }
  };
  const stopWatching = scope.on("session/event", (session, event) => {
    if (session === root.session && mayChangePlanMode(event)) setImmediate(recheck);
  });
  const reply = await askPerson(scope, root, question, AbortSignal.any([exec.signal, outdated.signal]));
  stopWatching();
  return reply.kind === "dismissed" && outdated.signal.aborted ? "outdated" : reply;
}
async function remember(scope, agent, { grant, rulings }) {
  if (grant) await recordGrant(scope, rootOf(scope, agent), grant, readerLang(scope));
  for (const holder of lineageOf(scope, agent)) {
    for (const source of sources) {
      if (restrictionsBy(scope, source, holder).length === 0) continue;
      for (const ruling of rulings) await source.ruled?.(holder, ruling);
    }
  }
}

// server-plugin/src/gate/index.ts
function restrict(scope, source) {
  requireMethods("tools", scope.tools, ["guard"]);
  scope.on("tools/pre-execute", (exec, next) => admit(scope, exec, next));
  scope.tools.guard((exec) => lastWord(scope, exec));
  scope.on("agent/created", ({ agent }) => void parentOf(scope, agent));
  scope.effect(() => {
    sources.add(source);
    return () => sources.delete(source);
  });
}

export {
  restrict
};
