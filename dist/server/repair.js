import {
  IMPLIED_FINISH,
  finishOf,
  parametersOf,
  purposeOf,
  repairedFinish,
  retryableFailure,
  wrapStreams
} from "./chunk-B7J2PVUX.js";
import {
  Config,
  core,
  featureRow,
  messageOf,
  writeRecord
} from "./chunk-LQZDDTXE.js";

// server-plugin/src/repair/reporter.ts
var RECORD = { name: "tiller-repair", version: 1 };
var tally = { repaired: 0, refused: 0 };
var streaks = /* @__PURE__ */ new Map();
var advised = /* @__PURE__ */ new Map();
var turns = /* @__PURE__ */ new WeakMap();
var routeKey = ({ provider, model }) => `${provider}
${model}`;
function turnOf({ signal }) {
  const turn = (signal && turns.get(signal)) ?? {};
  if (signal) turns.set(signal, turn);
  return turn;
}
var Reporter = class {
  constructor(row) {
    this.row = row;
    row.uses(["agents", "commands", "sessions"], (scope) => {
      this.records = scope;
      scope.effect(() => () => {
        this.records = void 0;
      });
    });
    row.report((lang) => this.lines(lang));
  }
  row;
  records;
  fault;
  get lang() {
    return this.row.lang;
  }
  recall(request) {
    return { doubted: turnOf(request).doubted, streak: streaks.get(routeKey(request)) ?? 0 };
  }
  /** Never rejects: a notice that cannot be written must not change how the stream ends. */
  async judged(request, judgement) {
    if (purposeOf(request) !== "reply") return;
    try {
      this.remember(request, judgement);
      const notice = this.noticeOf(request, judgement);
      if (notice) await this.tell(request, notice);
    } catch (error) {
      this.failed(error);
    }
  }
  failed(error) {
    this.fault = messageOf(error);
    this.row.ctx.logger.warn(error);
  }
  remember(request, { remedy, streak }) {
    if (streak > 0) streaks.set(routeKey(request), streak);
    else streaks.delete(routeKey(request));
    turnOf(request).doubted = remedy.kind === "refuse" ? remedy.doubted : void 0;
    if (remedy.kind === "repair") tally.repaired++;
    if (remedy.kind === "refuse") tally.refused++;
  }
  noticeOf(request, { remedy, advise }) {
    if (advise && !advised.has(routeKey(request))) {
      const route = { provider: request.provider, model: request.model };
      advised.set(routeKey(request), route);
      return core((c) => c.repairAdvice(this.row.config, route));
    }
    if (remedy.kind !== "repair") return void 0;
    if (remedy.reason !== "tool-calls") return { kind: "answer" };
    const turn = turnOf(request);
    if (turn.toldOfCalls) return void 0;
    turn.toldOfCalls = true;
    return { kind: "calls" };
  }
  // Written before the reply is: a row after a turn's last reply turns off the host's Branch button.
  async tell({ sessionId }, notice) {
    if (!sessionId) return;
    const { records, lang } = this;
    const line = core((c) => c.repairNoticeText(notice, lang));
    if (!this.row.ctx.get("connection")) console.error(`${RECORD.name}: ${line}`);
    const agent = records?.agents.get(sessionId);
    if (!records || !agent) return;
    const args = JSON.stringify({ v: RECORD.version, ...notice });
    await writeRecord(records, agent, { name: RECORD.name, args, line });
  }
  lines(lang) {
    const { config } = this.row;
    return core((c) => [
      c.repairTallyText(tally, lang),
      ...[...advised.values()].filter((route) => !c.repairCovers(config, route)).flatMap((route) => c.repairNoticeText(c.repairAdvice(config, route), lang).split("\n")),
      ...this.fault ? [this.fault] : []
    ]);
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
        if (!this.#covered) break;
        const block = this.#open(chunk.index, chunk.type === "text-delta" ? "text" : "reasoning");
        if (block) block.body += chunk.text;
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
  describe(request, withText) {
    const content = (block) => {
      if (block.type === "text") return { text: withText ? block.body : "" };
      if (block.type !== "tool-call") return block.type === "reasoning" ? "reasoning" : "other";
      const named = block.id !== "" && block.name !== "";
      return {
        call: { named, arguments: readArguments(block), parameters: parametersOf(request, block.name) }
      };
    };
    return Array.from(this.#blocks.values(), (block) => ({ closed: block.closed, content: content(block) }));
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
    block.body = this.#covered && whole.type === "text" ? whole.text : "";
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

// server-plugin/src/repair/watch.ts
async function* watch(request, source, covered, reporter) {
  let attempt = new Attempt(request, covered, reporter);
  for await (const chunk of source) {
    if (!attempt) yield chunk;
    else if (chunk.type === "finish") {
      yield* await attempt.end(chunk) ?? [...attempt.held, chunk];
      attempt = void 0;
    } else if (attempt.passes(chunk)) yield chunk;
  }
  if (attempt) yield* await attempt.end(IMPLIED_FINISH) ?? attempt.held;
}
var Attempt = class {
  constructor(request, covered, reporter) {
    this.request = request;
    this.covered = covered;
    this.reporter = reporter;
    this.blocks = new StreamBlocks(covered);
  }
  request;
  covered;
  reporter;
  /** Usage of zero, the one chunk that waits: a repair drops it, so that usage stays unknown. */
  held = [];
  /** Gone once the core has failed on this stream, which then passes through as it is. */
  blocks;
  outputTokens;
  /** Takes note of a chunk. False if it is held. */
  passes(chunk) {
    try {
      this.blocks?.add(chunk);
      if (chunk.type !== "usage") return true;
      this.outputTokens = chunk.usage.outputTokens;
      if (!this.covered || this.outputTokens > 0) return true;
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
    const { request, covered, reporter, blocks, outputTokens } = this;
    if (!blocks) return void 0;
    try {
      const finish = finishOf(chunk, request);
      const ending = {
        covered,
        purpose: purposeOf(request),
        finish,
        blocks: blocks.describe(request, chunk.replayState === void 0),
        outputTokens,
        maxTokens: request.maxTokens,
        ...reporter.recall(request)
      };
      const judgement = core((c) => c.judgeEnding(ending));
      const chunks = this.apply(judgement.remedy, blocks);
      await reporter.judged(request, judgement);
      return chunks;
    } catch (error) {
      reporter.failed(error);
      return void 0;
    }
  }
  apply(remedy, blocks) {
    switch (remedy.kind) {
      case "pass":
        return void 0;
      case "repair":
        return [...blocks.closings(), repairedFinish(remedy.reason)];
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
  const reporter = new Reporter(row);
  const matched = /* @__PURE__ */ new Map();
  row.onConfig(row.ctx, () => matched.clear());
  const covers = ({ provider, model }) => {
    const route = `${provider}
${model}`;
    const covered = matched.get(route) ?? core((c) => c.repairCovers(row.config, { provider, model }));
    matched.set(route, covered);
    return covered;
  };
  wrapStreams(row.ctx, (request, source) => {
    try {
      return watch(request, source, covers(request), reporter);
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
