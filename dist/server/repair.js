import {
  IMPLIED_FINISH,
  failureIn,
  finishOf,
  parametersOf,
  purposeOf,
  repairedFinish,
  retryableFailure,
  wrapStreams
} from "./chunk-EMJ2FJFG.js";
import {
  retriesForEver
} from "./chunk-ALCXO66G.js";
import {
  Config,
  core,
  featureRow,
  messageOf,
  writeRecord
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/repair/coverage.ts
import { runInNewContext } from "node:vm";
var TIME_LIMIT_MS = 100;
var TOO_SLOW_CPU_MS = 50;
function cpuMs() {
  const { user, system } = process.threadCpuUsage?.() ?? process.cpuUsage();
  return (user + system) / 1e3;
}
function search(pattern, model) {
  const start = cpuMs();
  do {
    try {
      const isFound = runInNewContext("pattern.test(model)", { pattern, model }, { timeout: TIME_LIMIT_MS });
      return isFound ? "found" : "notFound";
    } catch (error) {
      if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    }
  } while (cpuMs() - start < TOO_SLOW_CPU_MS);
  return "tooSlow";
}
var routeKey = ({ provider, model }) => `${provider}
${model}`;
var Coverage = class {
  constructor(row) {
    this.row = row;
    row.onConfig(row.ctx, () => {
      this.#matches.clear();
      this.#covered.clear();
    });
  }
  row;
  #matches = /* @__PURE__ */ new Map();
  #covered = /* @__PURE__ */ new Map();
  match(model) {
    const match = this.#matches.get(model) ?? search(new RegExp(this.row.config.modelPattern), model);
    this.#matches.set(model, match);
    return match;
  }
  covers(route) {
    const key = routeKey(route);
    const match = this.match(route.model);
    const covered = this.#covered.get(key) ?? core((c) => c.repairCovers(this.row.config, route.provider, match));
    this.#covered.set(key, covered);
    return covered;
  }
  get slowModels() {
    return [...this.#matches].flatMap(([model, match]) => match === "tooSlow" ? model : []);
  }
};

// server-plugin/src/repair/reporter.ts
var RECORD = "tiller-repair";
var tally = {};
var sessions = /* @__PURE__ */ new WeakMap();
var turns = /* @__PURE__ */ new WeakMap();
var failedRoutes = /* @__PURE__ */ new Map();
var turnOf = (signal) => (signal && turns.get(signal)) ?? {};
var Reporter = class {
  constructor(row, coverage) {
    this.row = row;
    this.coverage = coverage;
    row.uses(["agents", "commands", "sessions"], (scope) => {
      this.records = scope;
      scope.effect(() => () => {
        this.records = void 0;
      });
      scope.on("agent/error", ({ agent }) => void this.advise(agent).catch((error) => this.failed(error)));
    });
    row.ctx.on("agent/request-error", async (failed, next) => this.mayRetry(failed) ? next() : void 0, {
      prepend: true
    });
    row.report((lang) => this.lines(lang));
  }
  row;
  coverage;
  records;
  fault;
  get lang() {
    return this.row.lang;
  }
  doubted(request) {
    return turnOf(request.signal).doubted ?? void 0;
  }
  /** Never rejects: a notice that cannot be written must not change how the stream ends. */
  async judged(request, judgement) {
    if (purposeOf(request) !== "reply") return;
    try {
      const { provider, model } = request;
      await this.update(
        request,
        (history) => core((c) => c.repairAttempted(history, { provider, model }, judgement))
      );
    } catch (error) {
      this.failed(error);
    }
  }
  failed(error) {
    this.fault = messageOf(error);
    this.row.ctx.logger.warn(error);
  }
  mayRetry(failed) {
    try {
      return !retriesForEver(failed) || core((c) => c.mayRetryUnbounded(turnOf(failed.signal)));
    } catch (error) {
      this.failed(error);
      return true;
    }
  }
  /** For when the host has given up on a turn. */
  async advise(agent) {
    const route = sessions.get(agent)?.coverable;
    if (!route) return;
    failedRoutes.set(routeKey(route), route);
    const match = this.coverage.match(route.model);
    await this.update(
      { sessionId: agent.id },
      (history) => core((c) => c.repairGaveUp(history, this.row.config, route, match))
    );
  }
  // The notice is written before the reply is: a row after a turn's last reply turns off the host's Branch button.
  async update({ sessionId, signal }, decide) {
    const agent = sessionId ? this.records?.agents.get(sessionId) : void 0;
    const { history, notice } = decide({
      tally,
      turn: turnOf(signal),
      session: (agent && sessions.get(agent)) ?? {}
    });
    tally = history.tally;
    if (signal) turns.set(signal, history.turn);
    if (agent) sessions.set(agent, history.session);
    if (!notice) return;
    const { records, lang } = this;
    const record = core((c) => ({
      args: c.repairNoticeRecord(notice),
      line: c.repairNoticeText(notice, lang)
    }));
    if (sessionId && !this.row.ctx.get("connection")) console.error(`${RECORD}: ${record.line}`);
    if (agent && records) await writeRecord(records, agent, { name: RECORD, ...record });
  }
  lines(lang) {
    const { coverage, row, fault } = this;
    const failed = [...failedRoutes.values()].map((route) => [
      route,
      coverage.match(route.model)
    ]);
    const status = { config: row.config, tally, failed, slowModels: coverage.slowModels };
    return [...core((c) => c.repairStatusLines(status, lang)), ...fault ? [fault] : []];
  }
};

// server-plugin/src/host/stream-blocks.ts
var BATCH_CHARS = 4096;
var StreamBlocks = class {
  #blocks = /* @__PURE__ */ new Map();
  #covered;
  constructor(covered) {
    this.#covered = covered;
  }
  /** Like the host's assembler, takes a delta with no start and ignores whatever follows an end. */
  add(chunk) {
    switch (chunk.type) {
      case "block-start":
        this.#open(chunk.index, chunk.blockType);
        break;
      case "text-delta":
      case "reasoning-delta": {
        const block = this.#open(chunk.index, chunk.type === "text-delta" ? "text" : "reasoning");
        if (block && this.#covered) block.body += chunk.text;
        break;
      }
      case "tool-call-delta": {
        const block = this.#open(chunk.index, "tool-call");
        if (!block) break;
        block.id = chunk.id || block.id;
        block.name = chunk.name || block.name;
        if (this.#covered) block.body += chunk.argumentsDelta;
        block.unread += chunk.argumentsDelta;
        if (block.unread.length >= BATCH_CHARS) readArguments(block);
        break;
      }
      case "block-end":
        this.#close(chunk.index, chunk.block);
        break;
    }
  }
  describe(request) {
    const content = (block) => {
      if (block.type === "text") return { text: block.body };
      if (block.type !== "tool-call") return block.type === "reasoning" ? "reasoning" : "other";
      const named = block.id !== "" && block.name !== "";
      return {
        call: { named, arguments: readArguments(block), parameters: parametersOf(request, block.name) }
      };
    };
    return Array.from(this.#blocks.values(), (block) => ({ closed: block.closed, content: content(block) }));
  }
  get lastThought() {
    return [...this.#blocks.values()].findLast(({ type }) => type === "reasoning")?.body ?? "";
  }
  /** The chunks that end every open block. */
  *closings() {
    for (const [index, { closed, type, body, id, name: name2 }] of this.#blocks) {
      if (closed) continue;
      const block = type === "text" || type === "reasoning" ? { type, text: body } : { type: "tool-call", id, name: name2, arguments: body.trim() === "" ? "{}" : body };
      yield { type: "block-end", index, block };
    }
  }
  #open(index, type) {
    let block = this.#blocks.get(index);
    if (!block) {
      block = { type, closed: false, body: "", id: "", name: "", state: 0, unread: "" };
      this.#blocks.set(index, block);
    }
    return block.closed ? void 0 : block;
  }
  #close(index, whole) {
    const block = this.#open(index, whole.type);
    if (!block) return;
    block.closed = true;
    block.body = whole.type === "text" || whole.type === "reasoning" ? whole.text : "";
    if (whole.type !== "tool-call") return;
    block.id = whole.id;
    block.name = whole.name;
    if (block.state === 0 && block.unread === "" && whole.arguments !== "{}") block.unread = whole.arguments;
  }
};
function readArguments(block) {
  block.state = core((c) => c.readArguments(block.state, block.unread));
  block.unread = "";
  return block.state;
}

// server-plugin/src/repair/runaway.ts
var BATCH_CHARS2 = 512;
var noWords = () => ({ recent: new Uint8Array(), unread: "" });
var RunawayWatch = class {
  #text = noWords();
  #reasoning = noWords();
  /** True if the reply is a loop by the end of this chunk. */
  sees(chunk) {
    if (chunk.type !== "text-delta" && chunk.type !== "reasoning-delta") return false;
    const words = chunk.type === "text-delta" ? this.#text : this.#reasoning;
    words.unread += chunk.text;
    if (words.unread.length < BATCH_CHARS2) return false;
    const recent = core((c) => c.readWords(words.recent, words.unread));
    if (!recent) return true;
    words.recent = recent;
    words.unread = "";
    return false;
  }
};

// server-plugin/src/repair/watch.ts
async function* watch(request, source, rules, reporter) {
  let attempt = new Attempt(request, rules, reporter);
  for await (const chunk of source) {
    if (!attempt) yield chunk;
    else if (chunk.type === "finish") {
      yield* await attempt.end(chunk) ?? [...attempt.held, chunk];
      attempt = void 0;
    } else if (attempt.passes(chunk)) yield chunk;
    else if (attempt.ranAway) break;
  }
  if (attempt) yield* await attempt.end(IMPLIED_FINISH) ?? attempt.held;
}
var Attempt = class {
  constructor(request, rules, reporter) {
    this.request = request;
    this.rules = rules;
    this.reporter = reporter;
    this.blocks = new StreamBlocks(rules.covered);
    this.runaway = rules.stopRunaways ? new RunawayWatch() : void 0;
  }
  request;
  rules;
  reporter;
  /** Usage of zero, the one chunk that waits: a repair drops it, so that usage stays unknown. */
  held = [];
  ranAway = false;
  runaway;
  /** Gone once the core has failed on this stream, which then passes through as it is. */
  blocks;
  outputTokens;
  /** Takes note of a chunk. False if it is held, or shows a loop. */
  passes(chunk) {
    try {
      if (!this.blocks) return true;
      this.blocks.add(chunk);
      this.ranAway = this.runaway?.sees(chunk) === true;
      if (chunk.type !== "usage") return !this.ranAway;
      this.outputTokens = chunk.usage.outputTokens;
      if (!this.rules.covered || this.outputTokens > 0) return true;
      this.held.push(chunk);
      return false;
    } catch (error) {
      this.blocks = void 0;
      this.reporter.failed(error);
      return true;
    }
  }
  /** The chunks that take the place of the held ones and `finish`, if any do. */
  async end(chunk) {
    const { request, reporter, blocks, ranAway } = this;
    if (!blocks) return void 0;
    try {
      const judgement = ranAway ? core((c) => c.judgeRunaway()) : this.judge(chunk, blocks);
      const chunks = this.apply(judgement.remedy, blocks, chunk);
      await reporter.judged(request, judgement);
      return chunks;
    } catch (error) {
      reporter.failed(error);
      return ranAway ? [retryableFailure(messageOf(error))] : void 0;
    }
  }
  judge(chunk, blocks) {
    const { request, rules } = this;
    const ending = {
      covered: rules.covered,
      purpose: purposeOf(request),
      finish: finishOf(chunk, request),
      blocks: blocks.describe(request),
      outputTokens: this.outputTokens,
      maxTokens: request.maxTokens,
      doubted: this.reporter.doubted(request),
      tools: rules.retryLeakedCalls ? (request.tools ?? []).map(({ name: name2 }) => name2) : [],
      lastThought: blocks.lastThought
    };
    return core((c) => c.judgeEnding(ending));
  }
  apply(remedy, blocks, finish) {
    switch (remedy.kind) {
      case "pass":
        return void 0;
      case "repair":
        return [...blocks.closings(), repairedFinish(remedy.reason)];
      case "retry":
        return [...this.held, retryableFailure(failureIn(finish))];
      case "refuse": {
        const { lang } = this.reporter;
        return [...this.held, retryableFailure(core((c) => c.refusalMessage(remedy.refusal, lang)))];
      }
    }
  }
};

// server-plugin/src/repair/index.ts
var name = "tiller-repair";
var apply = featureRow("repair", (row) => {
  const coverage = new Coverage(row);
  const reporter = new Reporter(row, coverage);
  wrapStreams(row.ctx, (request, source) => {
    try {
      return watch(request, source, { ...row.config, covered: coverage.covers(request) }, reporter);
    } catch (error) {
      reporter.failed(error);
      return source;
    }
  });
});
export {
  Config,
  apply,
  name
};
