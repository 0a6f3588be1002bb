import {
  CoreTrap,
  core,
  eventsOf,
  hub,
  messageOf,
  notice,
  readerLang,
  runCommand,
  storedRecords,
  tellPerson,
  writeRecord
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/host/home.ts
function dshHome(ctx) {
  return ctx.get("dshHomePath")?.();
}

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

// server-plugin/src/workspace/copy/folder.ts
import { createHash as createHash3 } from "node:crypto";
import { readlinkSync } from "node:fs";
import { mkdir as mkdir3, mkdtemp, readdir as readdir3 } from "node:fs/promises";
import { hostname } from "node:os";
import { join as join5 } from "node:path";

// server-plugin/src/workspace/scratch.ts
import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { lstat, lutimes, mkdir, readdir, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";

// server-plugin/src/workspace/nesting.ts
import { isAbsolute, relative, sep } from "node:path";
function isInside(folder, path) {
  const way = relative(folder, path);
  return way !== "" && way.split(sep)[0] !== ".." && !isAbsolute(way);
}
var isWithin = (folder, path) => path === folder || isInside(folder, path);
var eitherHolds = (one, other) => isWithin(one, other) || isInside(other, one);

// server-plugin/src/workspace/scratch.ts
var EXPIRY_MS = 3 * 24 * 60 * 60 * 1e3;
var SWEEP_EVERY_MS = 60 * 60 * 1e3;
var PRIVATE = { recursive: true, mode: 448 };
var STAGE = "stage";
var DEVICE_LINKS = {
  fd: "/proc/self/fd",
  stdin: "fd/0",
  stdout: "fd/1",
  stderr: "fd/2",
  ptmx: "pts/ptmx"
};
var sweptAt = /* @__PURE__ */ new Map();
var nameFor = (text) => createHash("sha256").update(text).digest("hex").slice(0, 10);
var found = (path) => lstat(path).catch(() => void 0);
var scratchIn = (home) => join(home, "tiller", "scratch", "v1");
function scratchFolders(home, workspace, owner) {
  const top = scratchIn(home);
  const root = join(top, nameFor(workspace));
  return {
    root,
    temp: join(root, nameFor(owner)),
    caches: join(root, "caches"),
    run: join(top, "runs", randomUUID()),
    stage: join(top, STAGE)
  };
}
async function makeScratch({ temp, caches, stage }) {
  const now = /* @__PURE__ */ new Date();
  await Promise.all(
    [temp, caches].map(async (folder) => {
      if ((await found(folder))?.isDirectory()) return lutimes(folder, now, now);
      await rm(folder, { force: true }).catch(() => {
      });
      await mkdir(folder, PRIVATE);
    })
  );
  const top = dirname(stage);
  if (Date.now() - (sweptAt.get(top) ?? 0) < SWEEP_EVERY_MS) return;
  sweptAt.set(top, Date.now());
  sweep(top).catch(() => {
  });
}
async function makeStage({ stage }) {
  const dev = join(stage, "dev");
  await mkdir(join(stage, "stand-in"), PRIVATE);
  if (await found(join(dev, "ptmx"))) return;
  for (const folder of ["dev/pts", "dev/shm", "run", "tmp"]) await mkdir(join(stage, folder), PRIVATE);
  for (const device of core((c) => c.confineDevices())) await writeFile(join(dev, device), "");
  for (const [name, target] of Object.entries(DEVICE_LINKS)) {
    await symlink(target, join(dev, name)).catch((error) => {
      if (error.code !== "EEXIST") throw error;
    });
  }
}
async function leadsInto(folder, path) {
  const real = async (path2) => await found(path2) ? realpath(path2) : join(await real(dirname(path2)), basename(path2));
  const ends = await Promise.all([path, resolve(path)].map((way) => real(way).catch(() => "/")));
  return ends.every((end) => isInside(folder, end));
}
var isScratchFile = async (temp, path) => isInside(temp, path) && leadsInto(temp, path);
async function removeTree(path) {
  const remove3 = () => rm(path, { recursive: true, force: true });
  await remove3().catch(async () => {
    await promisify(execFile)("chmod", ["-R", "u+rwX", path]);
    await remove3();
  });
}
async function sweep(top) {
  for (const group of await readdir(top)) {
    for (const name of group === STAGE ? [] : await readdir(join(top, group))) {
      const path = join(top, group, name);
      if (Date.now() - ((await found(path))?.mtimeMs ?? Date.now()) > EXPIRY_MS) await removeTree(path);
    }
  }
}

// server-plugin/src/workspace/sweep.ts
import { readdir as readdir2, rm as rm3, stat, writeFile as writeFile3 } from "node:fs/promises";
import { join as join4 } from "node:path";

// server-plugin/src/workspace/pace.ts
import { setImmediate as nextTurn } from "node:timers/promises";
var SLICE_MS = 4;
var AT_ONCE = 16;
async function each(items, visit) {
  let [count, since] = [0, performance.now()];
  for (const item of items) {
    visit(item);
    if (++count % 128 === 0 && performance.now() - since > SLICE_MS) {
      await nextTurn();
      since = performance.now();
    }
  }
}
async function eachAtOnce(items, visit) {
  const queue2 = (function* () {
    yield* items;
  })();
  const work = async () => {
    for (const item of queue2) await visit(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

// server-plugin/src/workspace/store.ts
import { createHash as createHash2, randomUUID as randomUUID2 } from "node:crypto";
import { access, chmod, copyFile, link, mkdir as mkdir2, rename, rm as rm2, utimes, writeFile as writeFile2 } from "node:fs/promises";
import { dirname as dirname2, join as join3 } from "node:path";

// server-plugin/src/workspace/git.ts
import { spawn } from "node:child_process";
import { parse } from "node:path";
import { Readable } from "node:stream";
import { setImmediate as nextTurn2 } from "node:timers/promises";

// server-plugin/src/workspace/failure.ts
var Refused = class extends Error {
  why;
  constructor(why) {
    super(why.kind);
    this.why = why;
  }
};
function failureOf(error) {
  if (error instanceof Refused) return error.why;
  const message = messageOf(error);
  if (/ENOSPC|EDQUOT|No space left|quota exceeded/.test(message)) return { kind: "storeFull" };
  try {
    return core((core2) => core2.workspaceOtherFailure(message));
  } catch {
    return { kind: "other", message: "Tiller's core failed" };
  }
}

// server-plugin/src/workspace/paths.ts
var rawOf = (text) => Buffer.from(text).toString("latin1");
var bytesOf = (raw) => Buffer.from(raw, "latin1");
var shown = (path) => core((core2) => core2.workspaceShownPath(bytesOf(path)));
var onDisk = (top, path) => bytesOf(`${rawOf(top)}/${path}`);
var nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
var parentOf2 = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
function foldersOf(path, prefix2) {
  const folders = [];
  for (let end = path.indexOf("/", prefix2.length); end >= 0; end = path.indexOf("/", end + 1))
    folders.push(path.slice(0, end));
  return folders;
}

// server-plugin/src/workspace/git.ts
var ALL = Number.POSITIVE_INFINITY;
var COMPLAINT_CHARS = 4096;
var RECORDS_PER_WRITE = 1e3;
var settings = (values) => Object.entries(values).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
var lastStart = Promise.resolve();
function git(args, call = {}) {
  lastStart = lastStart.then(() => nextTurn2());
  return lastStart.then(() => run(args, call));
}
function run(args, call) {
  return new Promise((resolve9, reject) => {
    call.signal?.throwIfAborted();
    const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name));
    const child = spawn("git", args, {
      // Not the project, where a relative entry of PATH could find a program named git.
      cwd: parse(process.execPath).root,
      env: {
        ...Object.fromEntries(inherited),
        LC_ALL: "C",
        GIT_OPTIONAL_LOCKS: "0",
        GIT_FLUSH: "0",
        ...call.env
      },
      stdio: [call.input === void 0 ? "ignore" : "pipe", "pipe", "pipe"],
      signal: call.signal,
      windowsHide: true
    });
    const chunks = [];
    const records = [];
    let [partial, complaint, hasEnough] = ["", "", false];
    child.on("error", (error) => {
      if (child.pid === void 0) reject(error.code === "ENOENT" ? new Refused({ kind: "noGit" }) : error);
    });
    child.stdout?.on("data", (chunk) => {
      if (call.records === void 0) return void chunks.push(chunk);
      if (hasEnough) return;
      const parts = (partial + chunk.toString("latin1")).split("\0");
      partial = parts.pop() ?? "";
      for (const part of parts) records.push(part);
      if (records.length < call.records) return;
      records.length = call.records;
      hasEnough = true;
      child.kill();
    });
    child.stderr?.on("data", (chunk) => {
      complaint = (complaint + chunk).slice(-COMPLAINT_CHARS);
    });
    child.on("close", (code, signal) => {
      if (complaint) call.onComplaint?.(complaint);
      if (code === 0 || hasEnough || code === 1 && call.mayFindNothing)
        resolve9({ bytes: Buffer.concat(chunks), records, complaint });
      else reject(new Error(`git: ${complaint.trim() || `ended with ${signal ?? code}`}`));
    });
    if (child.stdin && call.input !== void 0) {
      child.stdin.on("error", () => {
      });
      if (typeof call.input === "string") child.stdin.end(call.input);
      else Readable.from(inWrites(call.input)).pipe(child.stdin);
    }
  });
}
function* inWrites(records) {
  for (let at = 0; at < records.length; at += RECORDS_PER_WRITE)
    yield bytesOf(`${records.slice(at, at + RECORDS_PER_WRITE).join("\0")}\0`);
}

// server-plugin/src/workspace/trial/paths.ts
import { join as join2 } from "node:path";
var IN_A_COPY = /^(.*[\\/]tiller[\\/]trials[\\/]v1[\\/][0-9a-f]+)[\\/]copy[\\/]in[\\/]/;
var trialsIn = (home) => join2(home, "tiller", "trials", "v1");
var trialHolding = (path) => IN_A_COPY.exec(path)?.[1];
var keptMarkOf = (trial) => join2(trial, "kept");

// server-plugin/src/workspace/store.ts
var EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
var DISCARDED = ".discarded";
var ATTRIBUTES = "* -text -eol -crlf -filter -ident -working-tree-encoding !diff\n";
var HAS_MODES = process.platform !== "win32";
var SETTINGS = settings({
  "core.fileMode": HAS_MODES,
  "core.protectNTFS": !HAS_MODES,
  "core.longPaths": true,
  "index.skipHash": true
});
var storesIn = (home) => join3(home, "tiller", "snapshots", "v1");
var Store = class _Store {
  path;
  refs;
  /** The latest index that any process finished, for the next to start from. */
  index;
  /** Holds one folder for each running scanner. */
  work;
  constructor(path) {
    this.path = path;
    this.refs = join3(path, "refs", "snapshots");
    this.index = join3(path, "index");
    this.work = join3(path, "work");
  }
  static of(home, folder) {
    const trial = trialHolding(folder);
    const stores = trial ? join3(trial, "snapshots") : storesIn(home);
    return new _Store(join3(stores, createHash2("sha256").update(folder).digest("hex").slice(0, 24)));
  }
  /** Creates or mends the store, and gives the caller a folder in it that no other process writes to. */
  async open() {
    const own = join3(this.work, `${process.pid}-${randomUUID2()}`);
    const objects = join3(this.path, "objects");
    if (await exists(this.index) && !await exists(objects)) await this.discard();
    for (const folder of [own, objects, this.refs, join3(this.path, "info")])
      await mkdir2(folder, { recursive: true, mode: 448 });
    await chmod(dirname2(dirname2(this.path)), 448);
    await writeWhole(own, join3(this.path, "info", "attributes"), ATTRIBUTES);
    await writeWhole(own, join3(this.path, "HEAD"), "ref: refs/heads/unused\n");
    return own;
  }
  /** Runs git on the store, with no user or system config. A store that proves corrupt is discarded. */
  async git(args, call = {}) {
    const env = {
      GIT_DIR: this.path,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
      GIT_NO_REPLACE_OBJECTS: "1",
      // Reading a large index would be most of the cost of comparing two trees.
      GIT_INDEX_FILE: join3(this.path, "no-index"),
      HOME: this.path,
      XDG_CONFIG_HOME: this.path,
      ...call.env
    };
    let complaint = "";
    const onComplaint = (text) => {
      complaint = text;
    };
    const [result] = await Promise.allSettled([git([...SETTINGS, ...args], { ...call, env, onComplaint })]);
    if (complaint && core((core2) => core2.workspaceIsCorruption(complaint))) {
      await this.discard();
      throw new Error(`the store was damaged: ${complaint}`);
    }
    if (result.status === "rejected") throw result.reason;
    return result.value;
  }
  add(id, own) {
    return writeWhole(own, join3(this.refs, id), `${id}
`);
  }
  /** Shares those of the blobs that `other` has. Each is a file that git never edits, so a hard link costs no room. */
  async takeFrom(other, blobs) {
    const folderIn = (store, blob) => join3(store.path, "objects", blob.slice(0, 2));
    for (const folder of new Set(blobs.map((blob) => folderIn(this, blob))))
      await mkdir2(folder, { recursive: true });
    await eachAtOnce(new Set(blobs), async (blob) => {
      const [from, to] = [
        join3(folderIn(other, blob), blob.slice(2)),
        join3(folderIn(this, blob), blob.slice(2))
      ];
      await link(from, to).catch(async ({ code }) => {
        if (code === "EEXIST" || code === "ENOENT") return;
        const draft = `${to}-${randomUUID2()}`;
        await copyFile(from, draft);
        await rename(draft, to);
      });
    });
  }
  /** Whether the snapshot is here. If so, its expiry starts again. */
  async use(id) {
    if (!/^[0-9a-f]{40}$/.test(id)) return false;
    const now = /* @__PURE__ */ new Date();
    return utimes(join3(this.refs, id), now, now).then(
      () => true,
      () => false
    );
  }
  /** Renames first, so that no process sees half a store. A sweep finishes what is left. */
  async discard() {
    const aside = `${this.path}-${randomUUID2()}${DISCARDED}`;
    await rename(this.path, aside).catch(() => {
    });
    rm2(aside, { recursive: true, force: true }).catch(() => {
    });
  }
};
var exists = (path) => access(path).then(
  () => true,
  () => false
);
async function writeWhole(scratch, path, text) {
  const draft = join3(scratch, "draft");
  await writeFile2(draft, text);
  await rename(draft, path);
}

// server-plugin/src/workspace/sweep.ts
var EARLY_SHARE = 1 / 16;
var sweepers = /* @__PURE__ */ new Map();
var sweptMark = (home) => join4(storesIn(home), "swept");
var fullMark = (home) => join4(storesIn(home), "full");
var namesIn = (folder) => readdir2(folder).catch(() => []);
var remove = (path) => rm3(path, { recursive: true, force: true });
var changedAt = (path) => stat(path).then(
  (found2) => found2.mtimeMs,
  () => 0
);
var isFull = async (home) => await changedAt(fullMark(home)) > 0;
function sweepLater({ home, limits }, writtenBytes) {
  const sweeper = sweepers.get(home) ?? { written: 0, checkedAt: 0, isWaiting: false };
  sweepers.set(home, sweeper);
  sweeper.written += writtenBytes;
  const isEarly = () => sweeper.written >= EARLY_SHARE * limits.storeBytes;
  if (sweeper.isWaiting || !(isEarly() || Date.now() - sweeper.checkedAt > limits.sweepEveryMs)) return;
  sweeper.isWaiting = true;
  setTimeout(async () => {
    sweeper.checkedAt = Date.now();
    if (isEarly() || Date.now() - await changedAt(sweptMark(home)) > limits.sweepEveryMs) {
      sweeper.written = 0;
      await sweep2(home, limits).catch(() => {
      });
    }
    sweeper.isWaiting = false;
  }, limits.sweepDelayMs).unref();
}
async function sweep2(home, limits) {
  const root = storesIn(home);
  const now = Date.now();
  const idle = async (path) => Math.max(0, Math.floor(now - await changedAt(path)));
  const stores = [];
  for (const name of await namesIn(root)) {
    if (name.endsWith(DISCARDED)) await remove(join4(root, name));
    else if (/^[0-9a-f]+$/.test(name)) stores.push(new Store(join4(root, name)));
  }
  const thin = async (store, idleMs) => {
    const left = [];
    const ids = await namesIn(store.refs);
    await eachAtOnce(ids, async (id) => {
      const unused = await idle(join4(store.refs, id));
      if (unused >= idleMs) await remove(join4(store.refs, id));
      else left.push(unused);
    });
    if (left.length === 0 && await idle(join4(store.path, "HEAD")) > limits.recentMs) {
      await store.discard();
      return { bytes: 0, idleMs: [] };
    }
    for (const name of await namesIn(store.work))
      if (!isRunning(Number.parseInt(name, 10)) && await idle(join4(store.work, name)) > limits.recentMs)
        await remove(join4(store.work, name));
    const prune = ["prune", `--expire=${new Date(now - limits.recentMs).toISOString()}`];
    if (left.length < ids.length || idleMs === Number.POSITIVE_INFINITY)
      await store.git(prune, { env: { GIT_INDEX_FILE: store.index } }).catch(() => {
      });
    return { bytes: await sizeOf(store), idleMs: left };
  };
  for (let idleMs = Number.POSITIVE_INFINITY; ; ) {
    let used = { bytes: 0, idleMs: [] };
    for (const store of stores) {
      const left = await thin(store, idleMs);
      used = { bytes: used.bytes + left.bytes, idleMs: used.idleMs.concat(left.idleMs) };
    }
    const plan = core((core2) => core2.workspaceSweepPlan(used, limits));
    if (typeof plan.removeIdleMs === "number") {
      idleMs = plan.removeIdleMs;
      continue;
    }
    await (plan.full ? writeFile3(fullMark(home), "") : remove(fullMark(home)));
    return writeFile3(sweptMark(home), "");
  }
}
async function sizeOf(store) {
  const counted = await store.git(["count-objects", "-v"]).catch(() => void 0);
  const sizes = String(counted?.bytes).matchAll(/^size\S*: (\d+)$/gm);
  const index = await stat(store.index).catch(() => void 0);
  return [...sizes].reduce((sum, [, kilobytes]) => sum + 1024 * Number(kilobytes), index?.size ?? 0);
}
function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}

// server-plugin/src/workspace/copy/folder.ts
var AFTER_START_MS = 3e3;
var STARTED = Math.floor(performance.timeOrigin).toString(36).slice(-4);
function prefix() {
  const hash = createHash3("sha256").update(hostname());
  try {
    hash.update(readlinkSync("/proc/self/ns/pid"));
  } catch {
  }
  return `copy-${hash.digest("hex").slice(0, 6)}-`;
}
async function makeCopyFolder(home, workspace) {
  const shared = scratchFolders(home, workspace, "");
  await mkdir3(shared.root, { recursive: true, mode: 448 });
  const path = await mkdtemp(join5(shared.root, `${prefix()}${process.pid}-${STARTED}-`));
  return { path, folders: { ...shared, temp: join5(path, "tmp"), run: join5(path, "run") } };
}
async function removeLeftovers(home) {
  const namesIn2 = (folder) => readdir3(folder).catch(() => []);
  const [top, ours] = [scratchIn(home), prefix()];
  for (const group of await namesIn2(top)) {
    for (const name of await namesIn2(join5(top, group))) {
      if (!name.startsWith(ours)) continue;
      const [pid, started] = name.slice(ours.length).split("-");
      const isLive = Number(pid) === process.pid ? started === STARTED : isRunning(Number(pid));
      if (!isLive) await removeTree(join5(top, group, name)).catch(() => {
      });
    }
  }
}
function removeLeftoversSoon(home) {
  const timer = setTimeout(() => home && removeLeftovers(home), AFTER_START_MS).unref();
  return () => clearTimeout(timer);
}

// server-plugin/src/runtime/queue.ts
var Queue = class {
  #last = Promise.resolve();
  run(job) {
    const result = this.#last.then(job);
    this.#last = result.catch(() => {
    });
    return result;
  }
  /** Settles once the jobs given so far have ended. Never rejects. */
  ended() {
    return this.#last;
  }
};
var Queues = class {
  #queues = /* @__PURE__ */ new Map();
  run(key, job) {
    const queue2 = this.#queues.get(key) ?? new Queue();
    this.#queues.set(key, queue2);
    const result = queue2.run(job);
    const ended2 = queue2.ended();
    void ended2.then(() => queue2.ended() === ended2 && this.#queues.delete(key));
    return result;
  }
};

// server-plugin/src/workspace/rewrite/journal.ts
import { createHash as createHash5, randomBytes } from "node:crypto";
import { mkdir as mkdir4, open as open2, readdir as readdir5, readFile as readFile2, rename as rename2, rm as rm4, stat as stat2, utimes as utimes2 } from "node:fs/promises";
import { join as join6 } from "node:path";

// server-plugin/src/workspace/rewrite/files.ts
import { isUtf8 } from "node:buffer";
import { execFile as execFile2 } from "node:child_process";
import { createHash as createHash4 } from "node:crypto";
import { constants } from "node:fs";
import { lstat as lstat2, open, readdir as readdir4, readFile, readlink } from "node:fs/promises";
import { promisify as promisify2 } from "node:util";
var isLink = ({ mode }) => mode === constants.S_IFLNK;
var codeOf = (error) => error.code ?? "";
var unless = (...codes) => (error) => {
  if (!codes.includes(codeOf(error))) throw error;
  return void 0;
};
var look = (path) => lstat2(path).catch(unless("ENOENT", "ENOTDIR"));
var blobOf = (bytes) => createHash4("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
async function isReachable(top, path) {
  for (const folder of foldersOf(path, ""))
    if (!(await look(onDisk(top, folder)))?.isDirectory()) return false;
  return true;
}
async function contentIf(top, path, version, exactly = false) {
  const file = onDisk(top, path);
  const found2 = await isReachable(top, path) ? await look(file) : void 0;
  let bytes;
  if (isLink(version)) bytes = found2?.isSymbolicLink() ? await readlink(file, "buffer") : void 0;
  else if (found2?.isFile() && found2.size === version.bytes && (!exactly || found2.mode === version.mode)) {
    const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    bytes = await readFile(file, { flag }).catch(unless("ENOENT", "ELOOP", "EACCES"));
  }
  return bytes && blobOf(bytes) === version.blob ? bytes : void 0;
}
async function create(path, bytes, finish) {
  const file = await open(path, "wx", 384);
  try {
    await file.writeFile(bytes);
    await finish?.(file);
    await file.sync();
  } finally {
    await file.close();
  }
}
async function copyAttributes(from, to) {
  if (process.platform !== "linux" || !isUtf8(from)) return;
  const args = ["--attributes-only", "--preserve=mode,xattr", "--", String(from), String(to)];
  await promisify2(execFile2)("cp", args, { cwd: "/" }).catch(() => {
  });
}
async function eachToTheEnd(items, visit) {
  const errors = [];
  await eachAtOnce(
    items,
    async (item) => errors.length > 0 || visit(item).catch((error) => errors.push(error))
  );
  if (errors.length > 0) throw errors[0];
}
async function occupantsOf(top, paths) {
  const seen3 = /* @__PURE__ */ new Map();
  const find = async (path) => {
    const above = path.includes("/") ? (await at(parentOf2(path)))?.mode : constants.S_IFDIR;
    if (((above ?? 0) & constants.S_IFMT) !== constants.S_IFDIR) return void 0;
    const file = onDisk(top, path);
    const found2 = await look(file).catch(() => null);
    if (found2 === null) return { path, mode: 0, entries: void 0, changedAt: 0 };
    const names = found2?.isDirectory() ? await readdir4(file).catch(() => void 0) : void 0;
    return found2 && { path, mode: found2.mode, entries: names?.length, changedAt: found2.ctimeMs };
  };
  const at = (path) => {
    const answer = seen3.get(path) ?? find(path);
    seen3.set(path, answer);
    return answer;
  };
  await eachAtOnce(paths, at);
  return (await Promise.all(seen3.values())).filter((found2) => found2 !== void 0);
}

// server-plugin/src/workspace/rewrite/journal.ts
var UNDOS_PER_FOLDER = 20;
var UNDO_EXPIRY_MS = 90 * 24 * 60 * 60 * 1e3;
var LONGEST_JOB_MS = 6e5;
var MARK = /^([\w-]+)\.(\d+)\.(preparing|writing|written)$/;
var prefixFor = (folder) => `${createHash5("sha256").update(folder).digest("hex").slice(0, 12)}-`;
var remove2 = (path) => rm4(path, { recursive: true, force: true });
async function readJson(path) {
  const text = await readFile2(path, "utf8").catch(unless("ENOENT"));
  try {
    return JSON.parse(text ?? "");
  } catch {
    return void 0;
  }
}
var Journal = class {
  #root;
  constructor(home) {
    this.#root = join6(home, "tiller", "undo", "v1");
  }
  /** A folder's ids sort by age. */
  static newId(folder) {
    return `${prefixFor(folder)}${Date.now()}-${randomBytes(3).toString("hex")}`;
  }
  copies({ id, isUndo }) {
    const [before, after] = [join6(this.#root, id, "before"), join6(this.#root, id, "after")];
    return isUndo ? { old: after, new: before } : { old: before, new: after };
  }
  async begin(job) {
    const mark = { id: job.rewrite.id, pid: process.pid, stage: "preparing" };
    await mkdir4(this.#root, { recursive: true, mode: 448 });
    await create(this.#pathOf(mark), JSON.stringify(job)).catch(async (error) => {
      await this.end(mark);
      throw error;
    });
    return mark;
  }
  /** Also makes the job this process's. */
  async advance(mark, stage) {
    const next = { ...mark, pid: process.pid, stage };
    await rename2(this.#pathOf(mark), this.#pathOf(next));
    Object.assign(mark, next);
    await utimes2(this.#pathOf(mark), /* @__PURE__ */ new Date(), /* @__PURE__ */ new Date()).catch(() => {
    });
    const folder = await open2(this.#root).catch(() => void 0);
    await folder?.sync().catch(() => {
    });
    await folder?.close();
  }
  end(mark) {
    return remove2(this.#pathOf(mark));
  }
  jobAt(mark) {
    return readJson(this.#pathOf(mark));
  }
  async marks(folder) {
    return (await this.#names(folder)).flatMap((name) => {
      const [, id, pid, stage] = MARK.exec(name) ?? [];
      return id ? { id, pid: Number(pid), stage } : [];
    });
  }
  /** For a caller that has no job under way. */
  async isAbandoned(mark) {
    if (mark.pid === process.pid || !isRunning(mark.pid)) return true;
    const found2 = await stat2(this.#pathOf(mark)).catch(() => void 0);
    return found2 !== void 0 && Date.now() - found2.mtimeMs > LONGEST_JOB_MS;
  }
  saveUndo(job) {
    return create(join6(this.#root, job.rewrite.id, "job.json"), JSON.stringify(job));
  }
  async undoable(folder, id) {
    return (await this.#names(folder)).includes(id) ? readJson(join6(this.#root, id, "job.json")) : void 0;
  }
  async dropUndo(id, keepCopies) {
    await remove2(join6(this.#root, id, "job.json"));
    if (!keepCopies) await remove2(join6(this.#root, id));
  }
  async dropOldest(folder) {
    const ids = (await this.#names(folder)).filter((name) => !name.includes(".")).sort();
    for (const id of ids.slice(0, -UNDOS_PER_FOLDER)) await this.dropUndo(id, false);
    const names = await this.#names();
    for (const id of names.filter((name) => !name.includes("."))) {
      const isExpired = Date.now() - Number(id.split("-")[1]) > UNDO_EXPIRY_MS;
      if (isExpired && !names.some((name) => name.startsWith(`${id}.`))) await this.dropUndo(id, false);
    }
  }
  async saveNews(news) {
    await this.dropNews(news);
    await create(join6(this.#root, `${news.rewrite.id}.news`), JSON.stringify(news));
  }
  dropNews({ rewrite }) {
    return remove2(join6(this.#root, `${rewrite.id}.news`));
  }
  async news() {
    const names = (await this.#names()).filter((name) => name.endsWith(".news"));
    const all = await Promise.all(names.map((name) => readJson(join6(this.#root, name))));
    return all.filter((news) => news !== void 0);
  }
  async #names(folder) {
    const names = await readdir5(this.#root).catch(unless("ENOENT", "ENOTDIR")) ?? [];
    const prefix2 = folder === void 0 ? "" : prefixFor(folder);
    return names.filter((name) => name.startsWith(prefix2));
  }
  #pathOf({ id, pid, stage }) {
    return join6(this.#root, `${id}.${pid}.${stage}`);
  }
};

// server-plugin/src/workspace/rewrite/swap.ts
import { chmod as chmod2, link as link2, mkdir as mkdir5, readFile as readFile3, rename as rename3, rmdir, symlink as symlink2, unlink } from "node:fs/promises";
import { join as join7 } from "node:path";
var NotAsExpected = class extends Error {
};
var FOLDER_IN_USE = ["ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR", "EBUSY"];
var Swap = class {
  #job;
  #copies;
  #moves;
  constructor(job, copies) {
    this.#job = job;
    this.#copies = copies;
    this.#moves = job.steps.map((step, at) => {
      const bench = job.layout.benches[at];
      const name = `${bench ? `${bench}/` : ""}${job.tag}-${at}`;
      return { ...step, draft: `${name}.new`, aside: `${name}.old` };
    });
  }
  /** Writes the new files under other names. Each step's mode becomes what the file system made of it. */
  stage() {
    return eachToTheEnd(
      this.#moves,
      async (move) => move.new && this.#draft(move, move.new, this.#copies.new)
    );
  }
  async run() {
    const { layout, permissions } = this.#job;
    for (const move of this.#moves) if (!move.new) await this.#setAside(move);
    for (const { path } of layout.removed) await this.#removeFolder(path);
    const known2 = new Map(permissions);
    for (const path of layout.made) await this.#makeFolder(path, known2.get(path));
    for (const move of this.#moves) {
      if (!move.new) continue;
      await this.#setAside(move);
      if (!await this.#place(move.draft, move.path)) throw new NotAsExpected(move.path);
    }
  }
  /** Removes what was set aside. Gives those files that were written to since, which stay. */
  async finish() {
    const kept = [];
    await eachToTheEnd(this.#moves, async (move) => kept.push(...await this.#dropAside(move)));
    await this.dropDrafts();
    return kept;
  }
  dropDrafts() {
    return eachToTheEnd(this.#moves, ({ draft }) => this.#remove(draft));
  }
  /**
   * Overwrites nothing that somebody has written since, and gives where the old versions of such files are.
   * `afterDeath`: the files that were set aside may have been cleaned away.
   */
  async takeBack(afterDeath) {
    const { folder, layout } = this.#job;
    if (!(await look(folder))?.isDirectory()) throw new Error(`${folder} is no longer a folder`);
    await this.dropDrafts();
    const displaced = [];
    for (const move of this.#moves) {
      const isAside = await this.#has(move.aside);
      const isLost = afterDeath && move.old && !isAside && !await contentIf(folder, move.path, move.old);
      if (isAside || isLost) displaced.push(move);
      if (move.new && (isAside || isLost || !move.old) && await contentIf(folder, move.path, move.new))
        await this.#remove(move.path);
    }
    for (const path of layout.made.toReversed()) await this.#removeFolder(path);
    for (const { path, permissions } of layout.removed.toReversed()) await this.#makeFolder(path, permissions);
    const kept = [];
    for (const move of displaced) if (!await this.#putBack(move)) kept.push(...await this.#keep(move));
    await this.dropDrafts();
    return kept;
  }
  async #putBack(move) {
    const { folder } = this.#job;
    if (!move.old || !await isReachable(folder, move.path) || await this.#has(move.path)) return false;
    if (await this.#has(move.aside)) return rename3(this.#at(move.aside), this.#at(move.path)).then(() => true);
    await this.#draft(move, { ...move.old }, this.#copies.old);
    return this.#place(move.draft, move.path);
  }
  async #keep(move) {
    return [join7(this.#copies.old, bytesOf(move.path).toString()), ...await this.#dropAside(move)];
  }
  async #dropAside({ aside, old }) {
    if (old && await contentIf(this.#job.folder, aside, old)) await this.#remove(aside);
    return await this.#has(aside) ? [this.#at(aside).toString()] : [];
  }
  async #draft({ path, draft }, version, copies) {
    const { folder } = this.#job;
    const bytes = await readFile3(onDisk(copies, path));
    if (blobOf(bytes) !== version.blob) throw new Error(`${onDisk(copies, path)} is damaged`);
    if (!await isReachable(folder, draft)) throw new NotAsExpected(path);
    if (isLink(version)) return symlink2(bytes, this.#at(draft));
    const replaced = await isReachable(folder, path) ? await look(this.#at(path)) : void 0;
    const model = replaced ?? (process.geteuid?.() === 0 ? await look(folder) : void 0);
    await create(this.#at(draft), bytes, async (file) => {
      if (model) await file.chown(model.uid, model.gid).catch(() => {
      });
      if (replaced?.isFile()) await copyAttributes(this.#at(path), this.#at(draft));
      await file.chmod(version.mode & 4095).catch(unless("EPERM", "ENOTSUP"));
      version.mode = (await file.stat()).mode;
    });
  }
  /** It is checked after the move, so that no write can come between the check and the move. */
  async #setAside({ path, aside, old }) {
    if (!old) return;
    const found2 = await isReachable(this.#job.folder, path) ? await look(this.#at(path)) : void 0;
    if (!found2 || found2.isDirectory()) throw new NotAsExpected(path);
    await rename3(this.#at(path), this.#at(aside));
    if (!await contentIf(this.#job.folder, aside, old, true)) throw new NotAsExpected(path);
  }
  /** False if the place is taken. Unlike a rename, a hard link never replaces a file. */
  async #place(draft, path) {
    const [from, to] = [this.#at(draft), this.#at(path)];
    if (!await isReachable(this.#job.folder, path)) return false;
    const refusal = (await look(from))?.isFile() ? await link2(from, to).catch(codeOf) : "ENOTSUP";
    if (refusal === void 0) return true;
    return !await look(to) && rename3(from, to).then(() => true);
  }
  async #makeFolder(path, permissions) {
    if (!await isReachable(this.#job.folder, path) || await this.#has(path)) return;
    await mkdir5(this.#at(path));
    if (permissions !== void 0) await chmod2(this.#at(path), permissions).catch(unless("EPERM", "ENOTSUP"));
  }
  async #removeFolder(path) {
    if (await isReachable(this.#job.folder, `${path}/`))
      await rmdir(this.#at(path)).catch(unless(...FOLDER_IN_USE));
  }
  async #remove(path) {
    if (await this.#has(path)) await unlink(this.#at(path));
  }
  async #has(path) {
    return await isReachable(this.#job.folder, path) && await look(this.#at(path)) !== void 0;
  }
  #at(path) {
    return onDisk(this.#job.folder, path);
  }
};

// server-plugin/src/workspace/rewrite/jobs.ts
var queue = new Queue();
var untold = /* @__PURE__ */ new Map();
var inTurn = (work) => queue.run(work);
var failed = (failure, kept = []) => ({ failure, kept });
function failureFrom(error) {
  if (error instanceof NotAsExpected) return { kind: "outdated" };
  return failureOf(error).kind === "storeFull" ? { kind: "noRoom" } : { kind: "other", message: messageOf(error) };
}
async function carryOut(journal, job, prepare, onWritten) {
  const swap = new Swap(job, journal.copies(job.rewrite));
  const mark = await journal.begin(job);
  let failure;
  try {
    if ((await journal.marks(job.folder)).length > 1) failure = { kind: "busy" };
    else {
      await prepare();
      await swap.stage();
      if (!job.rewrite.isUndo) await journal.saveUndo(job);
      await journal.advance(mark, "writing");
      await swap.run();
      await journal.advance(mark, "written");
    }
  } catch (error) {
    failure = failureFrom(error);
  }
  const outcome = await conclude(journal, job, mark, false);
  if (outcome.failure) return outcome;
  if (failure) return journal.end(mark).then(() => failed(failure, outcome.kept));
  await onWritten().then(() => journal.end(mark)).then(() => journal.dropOldest(job.folder)).catch(() => {
  });
  return outcome;
}
async function conclude(journal, job, mark, afterDeath) {
  const copies = journal.copies(job.rewrite);
  const swap = new Swap(job, copies);
  const isWritten = mark.stage === "written";
  try {
    let kept = [];
    if (isWritten) kept = await swap.finish();
    else if (mark.stage === "preparing") await swap.dropDrafts();
    else {
      kept = await swap.takeBack(afterDeath);
      if (kept.length === 0) await journal.advance(mark, "preparing");
    }
    if (isWritten === job.rewrite.isUndo) await journal.dropUndo(mark.id, !isWritten && kept.length > 0);
    return { failure: void 0, kept };
  } catch (error) {
    return failed({ kind: "stuck", message: messageOf(error), saved: copies.old });
  }
}
async function recover(journal) {
  for (const mark of await journal.marks()) {
    if (!await journal.isAbandoned(mark)) continue;
    const isOurs = await journal.advance(mark, mark.stage).then(
      () => true,
      () => false
    );
    if (!isOurs) continue;
    const job = await journal.jobAt(mark);
    if (job) {
      const outcome = await conclude(journal, job, mark, true);
      const news = { owner: job.owner, rewrite: job.rewrite, finished: mark.stage === "written", outcome };
      untold.set(mark.id, news);
      if (outcome.failure) continue;
      await journal.saveNews(news).catch(() => {
      });
    }
    await journal.end(mark);
  }
  for (const news of await journal.news()) untold.set(news.rewrite.id, news);
}
var recoverRewrites = (home) => inTurn(() => recover(new Journal(home)));
async function afterRewrites(home, isOwn, tell) {
  await queue.ended();
  for (const [id, news] of untold) {
    if (!isOwn(news.owner)) continue;
    untold.delete(id);
    await tell(news);
    await new Journal(home).dropNews(news);
  }
}

// server-plugin/src/workspace/rewrite/index.ts
import { randomBytes as randomBytes2 } from "node:crypto";
import { mkdir as mkdir7 } from "node:fs/promises";

// server-plugin/src/workspace/rewrite/source.ts
import { createHash as createHash6 } from "node:crypto";
import { mkdir as mkdir6, rm as rm5, writeFile as writeFile4 } from "node:fs/promises";
var BATCH_BYTES = 2 ** 24;
var Source = class {
  #config;
  #store;
  #snapshots;
  constructor(config, store, snapshots) {
    this.#config = config;
    this.#store = store;
    this.#snapshots = snapshots;
  }
  /** Undefined if a snapshot is gone. */
  async plan({
    from,
    to,
    paths,
    toTime
  }) {
    if (!await this.#store.use(from) || !await this.#store.use(to)) return void 0;
    const listed = new Set(paths);
    const differences = await this.#differences(from, to);
    const steps = [];
    await each(differences, (step) => listed.has(shown(step.path)) && steps.push(step));
    await this.#measure(steps);
    const found2 = await occupantsOf(
      this.#config.folder,
      steps.map(({ path }) => path)
    );
    const onHand = new Set(found2.map(({ path }) => path));
    const leaving = steps.filter((step) => !step.new && onHand.has(step.path)).map(({ path }) => path);
    const hadOtherRules = differences.some(({ path }) => nameOf(path) === ".gitignore");
    const facts = {
      steps,
      found: found2,
      ignored: [
        ...await this.#ignoredNow(leaving),
        ...hadOtherRules ? await this.#ignoredIn(to, leaving) : []
      ],
      toTime,
      umask: process.umask()
    };
    const plan = core((core2) => core2.workspaceRewritePlan(facts));
    return { ...plan, key: createHash6("sha256").update(JSON.stringify(plan)).digest("hex").slice(0, 12) };
  }
  /** Gives `take` the content of each step's new version. */
  async read(steps, take) {
    const pending = steps.flatMap(({ path, new: version }) => version ? { path, ...version } : []);
    while (pending.length > 0) {
      let total = 0;
      const full = pending.findIndex(({ bytes }) => {
        total += bytes ?? 0;
        return total > BATCH_BYTES;
      });
      const batch = pending.splice(0, full < 0 ? pending.length : full + 1);
      const input = batch.map(({ blob }) => `${blob}
`).join("");
      const { bytes: output } = await this.#git(["cat-file", "--batch", "--buffer"], { input });
      let end = -1;
      const contents = batch.map(({ path, bytes }) => {
        const start = output.indexOf("\n", end + 1) + 1;
        end = start + (bytes ?? 0);
        return [path, output.subarray(start, end)];
      });
      await eachToTheEnd(contents, ([path, bytes]) => take(path, bytes));
    }
  }
  async #differences(from, to, ...pathspec) {
    const { records } = await this.#git(["diff-tree", "-r", "-z", from, to, "--", ...pathspec], {
      records: ALL
    });
    const version = (mode = "", blob = "") => Number(mode) ? { blob, mode: Number.parseInt(mode, 8), bytes: void 0 } : void 0;
    return records.flatMap((path, at) => {
      if (at % 2 === 0) return [];
      const [oldMode, newMode, oldBlob, newBlob] = records[at - 1]?.slice(1).split(" ") ?? [];
      return { path, old: version(oldMode, oldBlob), new: version(newMode, newBlob) };
    });
  }
  async #measure(steps) {
    const versions = steps.flatMap((step) => [step.old ?? [], step.new ?? []].flat());
    const input = versions.map(({ blob }) => `${blob}
`).join("");
    const lines = (await this.#git(["cat-file", "--batch-check", "--buffer"], { input })).bytes.toString().split("\n");
    for (const [at, version] of versions.entries()) {
      const size = lines[at]?.split(" ")[2];
      if (size !== void 0) version.bytes = Number(size);
    }
  }
  /** Such a file is in the snapshot only because it is tracked, which it need not have been before. */
  async #ignoredNow(paths) {
    if (paths.length === 0) return [];
    return this.#snapshots.withCoverage(async (coverage) => {
      if (!coverage) throw new Error("the ignore rules could not be read");
      const { prefix: prefix2, names } = coverage;
      const signal = AbortSignal.timeout(this.#config.limits.scanMs);
      const ignored = await coverage.ignored(
        paths.map((path) => prefix2 + path),
        signal
      );
      const isLeftOut = (path) => coverage.isInLeftOut(prefix2 + path) || foldersOf(path, "").some((folder) => names.toolFolders.includes(nameOf(folder)));
      return [...ignored.map((path) => path.slice(prefix2.length)), ...paths.filter(isLeftOut)];
    });
  }
  /** Asks git, in a folder that holds only the snapshot's rule files. */
  async #ignoredIn(id, paths) {
    if (paths.length === 0) return [];
    const found2 = await this.#differences(EMPTY_TREE, id, ":(glob)**/.gitignore");
    await this.#measure(found2);
    const rules = found2.filter((step) => step.new?.bytes && !isLink(step.new));
    const top = await this.#store.open();
    try {
      await this.read(rules, async (path, bytes) => {
        await mkdir6(onDisk(top, parentOf2(path)), { recursive: true });
        await writeFile4(onDisk(top, path), bytes);
      });
      const { records } = await this.#git(["-C", top, "check-ignore", "--no-index", "-z", "--stdin"], {
        env: { GIT_WORK_TREE: top },
        input: paths.map((path) => `./${path}`),
        records: ALL,
        mayFindNothing: true
      });
      return records.map((path) => path.slice(2));
    } finally {
      await rm5(top, { recursive: true, force: true });
    }
  }
  #git(args, call) {
    return this.#store.git(args, { ...call, signal: AbortSignal.timeout(this.#config.limits.scanMs) });
  }
};

// server-plugin/src/workspace/rewrite/index.ts
var NO_REWRITES = {
  previewRewrite: async () => void 0,
  rewrite: async () => failed({ kind: "outdated" }),
  undoRewrite: async () => failed({ kind: "noUndo" })
};
var pathsOf = (steps) => steps.map(({ path }) => path);
async function save(copies, path, bytes) {
  await mkdir7(onDisk(copies, parentOf2(path)), { recursive: true, mode: 448 });
  await create(onDisk(copies, path), bytes);
}
function openRewrites(config, store, snapshots) {
  const { folder } = config;
  const source = new Source(config, store, snapshots);
  const journal = new Journal(config.home);
  const alone = (work) => inTurn(() => recover(journal).then(work)).catch((error) => failed(failureFrom(error)));
  const jobFor = async (steps, owner, undone) => {
    const found2 = await occupantsOf(folder, pathsOf(steps));
    const removed = undone?.layout.removed ?? [];
    const site = { steps, found: found2, removable: undone?.layout.made, wanted: removed.map(({ path }) => path) };
    const id = undone?.rewrite.id ?? Journal.newId(folder);
    return {
      folder,
      owner: owner.id,
      rewrite: { id, isUndo: undone !== void 0, paths: pathsOf(steps).map(shown) },
      steps,
      layout: core((core2) => core2.workspaceRewriteLayout(site)),
      permissions: removed.map(({ path, permissions }) => [path, permissions]),
      tag: `.tiller-${randomBytes2(4).toString("hex")}`
    };
  };
  const rewrite = async (request, key, owner) => {
    const plan = await source.plan(request);
    if (plan?.key !== key || plan.steps.length === 0) return failed({ kind: "outdated" });
    const job = await jobFor(plan.steps, owner);
    const copies = journal.copies(job.rewrite);
    const prepare = async () => {
      await eachToTheEnd(job.steps, async ({ path, old }) => {
        if (!old) return;
        const bytes = await contentIf(folder, path, old, true);
        if (!bytes) throw new NotAsExpected(path);
        await save(copies.old, path, bytes);
      });
      await source.read(job.steps, (path, bytes) => save(copies.new, path, bytes));
    };
    return carryOut(journal, job, prepare, () => owner.onWritten(job.rewrite));
  };
  const undo = async (id, owner) => {
    const done = await journal.undoable(folder, id);
    if (!done) return failed({ kind: "noUndo" });
    const steps = done.steps.map((step) => ({ path: step.path, old: step.new, new: step.old }));
    const job = await jobFor(steps, owner, done);
    const edited = [...job.layout.blocked];
    await eachToTheEnd(steps, async ({ path, old }) => {
      if (old && !await contentIf(folder, path, old, true)) edited.push(path);
    });
    const saved = journal.copies(job.rewrite).new;
    if (edited.length > 0) return failed({ kind: "edited", paths: edited.sort().map(shown), saved });
    return carryOut(
      journal,
      job,
      async () => {
      },
      () => owner.onWritten(job.rewrite)
    );
  };
  return {
    async previewRewrite(request) {
      const plan = await source.plan(request).catch(() => void 0);
      return plan && { key: plan.key, paths: pathsOf(plan.steps).map(shown), left: plan.left };
    },
    rewrite: (request, key, owner) => alone(() => rewrite(request, key, owner)),
    undoRewrite: (id, owner) => alone(() => undo(id, owner))
  };
}

// server-plugin/src/workspace/copy/run.ts
import { realpath as realpath10, statfs } from "node:fs/promises";
import { constants as constants3 } from "node:os";

// server-plugin/src/host/shell.ts
import { AsyncLocalStorage } from "node:async_hooks";
var strangers = /* @__PURE__ */ new WeakSet();
var bashOf = (ctx, agent) => ctx.get("tools")?.get?.("bash", agent);
function shellOf(ctx, agent) {
  const tool2 = bashOf(ctx, agent);
  if (!tool2 || strangers.has(tool2) || !JSON.stringify(tool2.output.schema).includes('"foreground"')) return;
  const shell = ctx.get("agentPresets")?.serviceFor?.(agent, "shell") ?? ctx.get("shell");
  return typeof shell?.resolve === "function" && (shell.run ?? shell.execute) ? shell : void 0;
}
function distrustBash(ctx, agent) {
  const tool2 = bashOf(ctx, agent);
  if (tool2) strangers.add(tool2);
}
var hasOwnSandbox = (ctx) => Boolean(ctx.get("sandbox")?.runnerCommand?.length);
var writesNothing = ({ sandboxPolicy }) => sandboxPolicy?.mode === "read-only";
function launching({ line, env, hostRoot }) {
  return (request) => {
    const own = request.sandboxPolicy;
    const mode = hostRoot == null ? "danger-full-access" : "workspace-write";
    const keepsOwn = hostRoot != null && writesNothing(request);
    return {
      ...request,
      command: line,
      env: { ...request.env, ...Object.fromEntries(env) },
      sandboxPolicy: keepsOwn ? own : { ...own, mode, workspaceRoot: hostRoot ?? own?.workspaceRoot ?? "/" }
    };
  };
}
var unsandboxed = (request) => ({
  ...request,
  sandboxPolicy: { mode: "danger-full-access", workspaceRoot: request.workdir ?? "/" }
});
async function runOnShell(shell, request) {
  const spec = shell.resolve(request);
  const result = shell.run ? await shell.run(spec) : await (await shell.execute?.(spec))?.result();
  if (!result) throw new Error("this DSH has no way to run a command");
  return result;
}
var rewriting = new AsyncLocalStorage();
var wrappers = /* @__PURE__ */ new WeakMap();
var ownResolve = (shell) => Object.getOwnPropertyDescriptor(shell, "resolve");
function wrapResolve(shell) {
  const beneath = ownResolve(shell);
  let wrapper = beneath?.value;
  let state = wrapper && wrappers.get(wrapper);
  if (!state) {
    const resolve9 = beneath?.value ?? Object.getPrototypeOf(shell).resolve;
    wrapper = function(request) {
      const call = rewriting.getStore();
      if (!call || call.isOver || request.command !== call.command) return resolve9.call(this, request);
      call.applied = true;
      return resolve9.call(this, call.rewrite(request));
    };
    state = { users: 0, beneath };
    wrappers.set(wrapper, state);
    Object.defineProperty(shell, "resolve", { value: wrapper, configurable: true, writable: true });
  }
  const held = state;
  held.users++;
  return () => {
    if (--held.users > 0 || ownResolve(shell)?.value !== wrapper) return;
    if (held.beneath) Object.defineProperty(shell, "resolve", held.beneath);
    else Reflect.deleteProperty(shell, "resolve");
  };
}
async function withRewrite(shell, command, rewrite, run3) {
  const call = { command, rewrite, applied: false, isOver: false };
  const letGo = wrapResolve(shell);
  try {
    return { result: await rewriting.run(call, run3), applied: call.applied };
  } finally {
    call.isOver = true;
    letGo();
  }
}
async function withoutEscalation(exec, run3) {
  const written = exec.arguments;
  const { sandbox_permissions: mode, justification, ...rest } = Object(written);
  if (mode === void 0 && justification === void 0) return run3();
  exec.arguments = Object.freeze(rest);
  try {
    return await run3();
  } finally {
    exec.arguments = written;
  }
}

// server-plugin/src/workspace/confine.ts
import {
  constants as constants2,
  copyFile as copyFile2,
  lstat as lstat3,
  mkdir as mkdir8,
  readdir as readdir6,
  readFile as readFile4,
  readlink as readlink2,
  realpath as realpath2,
  stat as stat3,
  writeFile as writeFile5
} from "node:fs/promises";
import { join as join8 } from "node:path";
var MAX_EXAMINED = 2e3;
var MAX_COMPARED_BYTES = 8 * 1024 * 1024;
async function confine(confinement, command, directory) {
  const { folders, workspace, means } = confinement;
  const [machine] = await Promise.all([readMachine(confinement, directory), makeScratch(folders)]);
  const paths = core((c) => c.confinePathsOfInterest(confinement, command, machine));
  const found2 = (await Promise.all(paths.map(lookUp))).flat();
  const launch = core((c) => c.confineLaunch(confinement, command, machine, found2));
  const discards = means === "namespaces" && confinement.writes === "discarded" && !confinement.cover;
  if (launch.mountTables.length > 0) {
    await Promise.all([makeStage(folders), mkdir8(folders.run, { recursive: true, mode: 448 })]);
    await Promise.all([
      ...launch.mountTables.map(([name, table]) => writeFile5(join8(folders.run, name), table)),
      ...(discards ? ["upper", "work"] : []).map((name) => mkdir8(join8(folders.run, name))),
      ...launch.mountPoints.map(([name, kind]) => makeMountPoint(join8(folders.temp, name), kind)),
      ...launch.copies.map(([source, name]) => copyIn(source, join8(folders.temp, name)))
    ]);
  }
  return {
    rewrite: launching(launch),
    throughTmp: launch.throughTmp,
    async finish() {
      const writes = discards ? await discardedWrites(join8(folders.run, "upper"), workspace) : [];
      const spoiled = writes.length > 0 ? core((c) => c.confineSpoiledCaches(command, writes)) : [];
      for (const name of spoiled) await removeTree(join8(folders.caches, name));
      removeTree(folders.run).catch(() => {
      });
      return writes;
    }
  };
}
async function runConfined(shell, confinement, request) {
  const { rewrite, finish } = await confine(confinement, request.command, confinement.workspace);
  try {
    return await runOnShell(shell, rewrite({ ...request, workdir: confinement.workspace }));
  } finally {
    await finish();
  }
}
async function readMachine({ means }, directory) {
  const [mounts = "", sockets = "", mountNamespace = ""] = means === "namespaces" ? await Promise.all([
    readFile4("/proc/self/mountinfo", "utf8"),
    readFile4("/proc/net/unix", "utf8"),
    readlink2("/proc/self/ns/mnt")
  ]) : [];
  const env = Object.entries(process.env).map(([name, value]) => [name, value ?? ""]);
  const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
  return { uid, gid, env, directory, mounts, sockets, mountNamespace };
}
async function lookUp(path) {
  try {
    const [real, stats] = await Promise.all([realpath2(path), stat3(path)]);
    const isChannel = stats.isSocket() || stats.isFIFO();
    const kind = stats.isDirectory() ? "folder" : isChannel ? "channel" : "file";
    return [{ path, real, kind, bytes: stats.size, modified: stats.mtimeMs }];
  } catch {
    return [];
  }
}
async function makeMountPoint(path, kind) {
  await (kind === "folder" ? mkdir8(path) : writeFile5(path, "", { flag: "wx" })).catch(() => {
  });
}
async function copyIn(source, path) {
  await removeTree(path);
  await copyFile2(source, path, constants2.COPYFILE_EXCL).catch(() => {
  });
}
async function discardedWrites(upper, workspace) {
  const writes = [];
  const paths = await readdir6(upper).catch(() => []);
  for (const [examined, path] of paths.entries()) {
    const both = [join8(workspace, path), join8(upper, path)];
    const [before, after] = await Promise.all(both.map((side) => lstat3(side).catch(() => void 0)));
    if (!before || !after || core((c) => c.confineIsProduct(path))) {
      writes.push({ path, isNew: !before });
      continue;
    }
    if (before.isDirectory() && after.isDirectory() && examined < MAX_EXAMINED) {
      for (const name of await readdir6(both[1]).catch(() => [])) paths.push(`${path}/${name}`);
      continue;
    }
    const isComparable = before.isFile() && after.isFile() && before.size === after.size && after.size <= MAX_COMPARED_BYTES;
    const [old, now] = isComparable ? await Promise.all(both.map((side) => readFile4(side).catch(() => void 0))) : [];
    if (!(old && now?.equals(old))) writes.push({ path, isNew: false });
  }
  return writes;
}

// server-plugin/src/workspace/confiner.ts
import { realpath as realpath4 } from "node:fs/promises";

// server-plugin/src/workspace/probe.ts
import { spawn as spawn2 } from "node:child_process";
import { once } from "node:events";
import { mkdir as mkdir9, mkdtemp as mkdtemp2, readFile as readFile5, realpath as realpath3, stat as stat4, writeFile as writeFile6 } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join as join9 } from "node:path";
var TIMEOUT_MS = 2e4;
var RETRY_AFTER_MS = 10 * 60 * 1e3;
var MODE = 384;
var probes = /* @__PURE__ */ new Map();
var tempFolders = () => Promise.all(["/tmp", tmpdir()].map((folder) => realpath3(folder).catch(() => folder)));
var forgetProbes = () => probes.clear();
function provenMeans(shell, home, hostOnly) {
  const key = `${shell.constructor.name} ${hostOnly} ${home}`;
  const known2 = probes.get(key);
  if (known2 && Date.now() < known2.until) return known2.means;
  const all = core((c) => c.confineMeans(process.platform));
  const candidates = all.filter((means) => !hostOnly || means === "hostSandbox");
  const probe = { means: firstThatHolds(shell, home, candidates), until: Number.POSITIVE_INFINITY };
  void probe.means.then((means) => {
    if (means !== candidates[0]) probe.until = Date.now() + RETRY_AFTER_MS;
  });
  probes.set(key, probe);
  return probe.means;
}
async function firstThatHolds(shell, home, candidates) {
  for (const means of candidates) {
    if (await holds(shell, home, means).catch(() => false)) return means;
  }
  return void 0;
}
async function holds(shell, home, means) {
  const undo = [];
  const newFolder = async (parent) => {
    await mkdir9(parent, { recursive: true, mode: 448 });
    const folder = await realpath3(await mkdtemp2(join9(parent, "tiller-probe-")));
    undo.push(() => removeTree(folder));
    return folder;
  };
  const listen = async (address) => {
    const server = createServer((socket) => socket.destroy()).listen(address);
    undo.push(() => server.close());
    await once(server, "listening");
    return server.address();
  };
  try {
    const isTemporary = (await tempFolders()).some((temp) => isInside(temp, home));
    const outside = await newFolder(
      isTemporary && means === "hostSandbox" ? "/var/tmp" : join9(home, "tiller")
    );
    const workspace = join9(outside, "project");
    await mkdir9(workspace);
    const files = [join9(workspace, "file"), join9(outside, "file")];
    for (const file of files) await writeFile6(file, "", { mode: MODE });
    const socket = join9(await newFolder(tmpdir()), "s");
    await listen({ path: socket });
    const { port } = await listen({ host: "127.0.0.1", port: 0 });
    const otherProcess = spawn2("sleep", ["60"], { stdio: "ignore" });
    undo.push(() => otherProcess.kill());
    await once(otherProcess, "spawn");
    const bait = { files, port, socket, pid: otherProcess.pid ?? process.pid };
    const command = core((c) => c.confineProbeCommand(bait, means));
    const kinds = [
      { connected: true, writes: "refused" },
      { connected: false, writes: "discarded" }
    ];
    for (const kind of kinds) {
      const folders = () => scratchFolders(home, workspace, kind.writes);
      undo.push(() => removeTree(folders().root));
      const run3 = () => runConfined(
        shell,
        { ...kind, means, workspace, folders: folders() },
        { command, timeoutMs: TIMEOUT_MS }
      );
      const first = await run3();
      const { stdout } = first.stdout.text || first.timedOut ? first : await run3();
      const some = async (test) => (await Promise.all(files.map(test))).includes(true);
      const findings = {
        output: stdout.text,
        wroteScratch: await exists(join9(folders().temp, "probe")),
        contentChanged: await some(async (file) => (await readFile5(file)).length > 0),
        modeChanged: await some(async (file) => ((await stat4(file)).mode & 511) !== MODE)
      };
      if (!core((c) => c.confineProbeHolds(findings, means, kind.connected))) return false;
    }
    return true;
  } finally {
    await Promise.allSettled(undo.map(async (step) => step()));
  }
}

// server-plugin/src/workspace/confiner.ts
async function confinerFor(ctx, agent, folder = agent.session.header.cwd) {
  const [shell, dsh] = [shellOf(ctx, agent), dshHome(ctx)];
  if (!shell || !dsh || !folder) return void 0;
  const [home, workspace] = await Promise.all(
    [dsh, folder].map((path) => realpath4(path).catch(() => void 0))
  );
  const means = home && await provenMeans(shell, home, hasOwnSandbox(ctx));
  if (!home || !workspace || !means) return void 0;
  const temporary = await tempFolders();
  const level = core((c) => c.confineLevel(means, workspace, temporary));
  const folders = () => scratchFolders(home, workspace, rootOf(ctx, agent).id);
  return level === "none" ? void 0 : { level, means, shell, workspace, folders };
}

// server-plugin/src/workspace/trial/folder.ts
import { randomUUID as randomUUID3 } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { readdir as readdir7, readFile as readFile6, realpath as realpath5, rename as rename4, rm as rm6, stat as stat5, writeFile as writeFile7 } from "node:fs/promises";
import { homedir } from "node:os";
import { basename as basename2, dirname as dirname3, join as join10, relative as relative2 } from "node:path";
var DAY_MS = 24 * 60 * 60 * 1e3;
var KEPT_DAYS = 90;
var isFolder = (path) => stat5(path).then(
  (found2) => found2.isDirectory(),
  () => false
);
var TrialFolder = class _TrialFolder {
  constructor(path) {
    this.path = path;
  }
  path;
  static async named(home, name) {
    if (!/^[0-9a-f]+$/.test(name)) throw new Error(`${name} names no trial`);
    return new _TrialFolder(join10(trialsIn(await realpath5(home)), name));
  }
  static holding(folder) {
    const path = folder && trialHolding(folder);
    return path ? new _TrialFolder(path) : void 0;
  }
  get home() {
    return dirname3(dirname3(dirname3(dirname3(this.path))));
  }
  get copy() {
    return join10(this.path, "copy");
  }
  /** Read without waiting, since the gate asks on each call. */
  get origin() {
    try {
      const origin = JSON.parse(readFileSync(join10(this.path, "trial.json"), "utf8"));
      return origin.v === 1 ? origin : void 0;
    } catch {
      return void 0;
    }
  }
  get state() {
    if (!this.origin) return "absent";
    if (existsSync(join10(this.path, "removing"))) return "halfRemoved";
    return existsSync(keptMarkOf(this.path)) ? "removed" : "present";
  }
  read(name) {
    return readFile6(join10(this.path, name), "utf8").catch(() => void 0);
  }
  erase(name) {
    return rm6(join10(this.path, name), { force: true });
  }
  async write(name, content) {
    const [draft, path] = [join10(this.path, `draft-${randomUUID3()}`), join10(this.path, name)];
    await writeFile7(draft, content, { flush: true });
    await rename4(draft, path);
    return path;
  }
  /** Some tools name the project after its folder, so the copy keeps that name. */
  move({ workspace, named, top }) {
    const from = new Set(top === workspace ? [top, named] : [top]);
    return { from: [...from], to: join10(this.copy, "in", basename2(top)), userHome: homedir() };
  }
  /** The trial session's folder. */
  workspace(origin) {
    return join10(this.move(origin).to, relative2(origin.top, origin.workspace));
  }
  async standIn() {
    const { origin } = this;
    if (!origin || !await isFolder(origin.top)) return void 0;
    const [copy, original] = [this.move(origin).to, origin.top];
    const histories = await Promise.all([copy, original].map((top) => isFolder(join10(top, ".git"))));
    return { copy, original, sharesHistory: !histories.includes(false) };
  }
  /** For one command. */
  scratch() {
    const { copy: root } = this;
    const { stage } = scratchFolders(this.home, root, "");
    const run3 = join10(this.path, "runs", randomUUID3());
    return { root, stage, run: run3, temp: join10(root, "tmp"), caches: join10(root, "caches") };
  }
};
async function sweepTrials(home) {
  for (const name of await readdir7(trialsIn(home)).catch(() => [])) {
    const path = join10(trialsIn(home), name);
    const isWhole = existsSync(join10(path, "trial.json"));
    const used = await stat5(isWhole ? keptMarkOf(path) : path).catch(() => void 0);
    if (used && Date.now() - used.mtimeMs > (isWhole ? KEPT_DAYS : 1) * DAY_MS) await removeTree(path);
  }
}

// server-plugin/src/workspace/copy/contents.ts
import { mkdir as mkdir10, writeFile as writeFile8 } from "node:fs/promises";
import { join as join11 } from "node:path";

// server-plugin/src/workspace/copy/failure.ts
var CopyFailed = class extends Error {
  why;
  constructor(why) {
    super(why.kind);
    this.why = why;
  }
};
function copyFailureOf(error) {
  if (error instanceof CopyFailed) return error.why;
  try {
    return core((core2) => core2.copyFailureOf(messageOf(error)));
  } catch {
    return { kind: "other", message: "Tiller's core failed" };
  }
}

// server-plugin/src/workspace/copy/contents.ts
var LINK = "120000";
var EXECUTABLE = "100755";
function lister(store, signal) {
  const listings = /* @__PURE__ */ new Map();
  const list = async (id) => {
    if (!await store.use(id)) throw new CopyFailed({ kind: "snapshotGone" });
    const { records } = await store.git(["ls-tree", "-r", "-l", "-z", id], { records: ALL, signal });
    const listing = /* @__PURE__ */ new Map();
    await each(records, (record) => {
      const tab = record.indexOf("	");
      const [mode = "", , id2 = "", size] = record.slice(0, tab).split(/ +/);
      listing.set(record.slice(tab + 1), { mode, id: id2, bytes: size === "BAD" ? void 0 : Number(size) });
    });
    return listing;
  };
  return (id) => {
    const listing = listings.get(id) ?? list(id);
    listings.set(id, listing);
    return listing;
  };
}
async function filesOf({ snapshot, replaced }, now, list) {
  const stored2 = new Map(await list(snapshot));
  const written = /* @__PURE__ */ new Map();
  const absent = /* @__PURE__ */ new Set();
  for (const { path: named, with: replacement } of replaced) {
    if (!core((core2) => core2.copyIsPath(named))) throw new Error(`${named} is not a path in the project`);
    const source = "snapshot" in replacement ? await list(replacement.snapshot) : void 0;
    const path = rawPath(named, [source, stored2]);
    const [before, file] = [stored2.get(path), source?.get(path)];
    const adds = file || "text" in replacement;
    const inTheWay = adds && !before ? [...foldersOf(path, ""), ...under(path, stored2, written)] : [];
    for (const other of [path, ...inTheWay]) for (const files2 of [stored2, written]) files2.delete(other);
    if (file) stored2.set(path, file);
    else if ("text" in replacement)
      written.set(path, { text: replacement.text, mode: before?.mode === EXECUTABLE ? 493 : 420 });
    else absent.add(path);
  }
  const files = {
    stored: stored2,
    written,
    absent,
    onDisk: /* @__PURE__ */ new Set(),
    lacks: [],
    differing: [...written.keys()]
  };
  await each(now.keys(), (path) => stored2.has(path) || files.differing.push(path));
  await each(stored2, ([path, { mode, id, bytes }]) => {
    const isSame = now.get(path)?.id === id;
    if (!isSame) files.differing.push(path);
    const isSecret = mode !== LINK && core((core2) => core2.workspaceLooksSecret(path));
    if (bytes !== void 0 && !isSecret) return;
    stored2.delete(path);
    if (isSame && !isSecret && !id.startsWith(core((core2) => core2.workspaceUnreadablePrefix())))
      return files.onDisk.add(path);
    absent.add(path);
    return files.lacks.push(path);
  });
  return files;
}
function rawPath(path, listings) {
  const known2 = path.includes("\\x") ? listings.flatMap((listing) => [...listing?.keys() ?? []]) : [];
  return known2.find((raw) => shown(raw) === path) ?? rawOf(path);
}
function* under(folder, ...maps) {
  const prefix2 = `${folder}/`;
  for (const map of maps) for (const path of map.keys()) if (path.startsWith(prefix2)) yield path;
}
async function checkOut(store, { stored: stored2, written }, to, signal) {
  const input = [];
  await each(stored2, ([path, { mode, id }]) => input.push(`${mode} ${id}	${path}`));
  const env = { GIT_WORK_TREE: to.top, GIT_INDEX_FILE: join11(to.scratch, "index") };
  const inCopy = ["-C", to.top, ...settings({ "checkout.workers": 0 })];
  await store.git([...inCopy, "update-index", "-z", "--index-info"], { env, input, signal });
  await store.git([...inCopy, "checkout-index", "--all"], { env, signal });
  for (const [path, { text, mode }] of written) {
    await mkdir10(onDisk(to.top, parentOf2(path)), { recursive: true });
    await writeFile8(onDisk(to.top, path), text, { mode, flag: "wx" });
  }
}

// server-plugin/src/workspace/copy/copy.ts
var NO_REINSTALL = {
  UV_NO_SYNC: "1",
  npm_config_verify_deps_before_run: "false",
  pnpm_config_verify_deps_before_run: "false"
};
async function allEnded(work) {
  for (const result of await Promise.allSettled(work)) if (result.status === "rejected") throw result.reason;
}

// server-plugin/src/workspace/copy/covering.ts
import { execFile as execFile3 } from "node:child_process";
import { link as link3, mkdir as mkdir12, realpath as realpath6 } from "node:fs/promises";
import { homedir as homedir2 } from "node:os";
import { isAbsolute as isAbsolute2, join as join13 } from "node:path";
import { promisify as promisify3 } from "node:util";

// server-plugin/src/workspace/copy/python-guard.ts
import { randomUUID as randomUUID4 } from "node:crypto";
import { mkdir as mkdir11, readFile as readFile7, rename as rename5, writeFile as writeFile9 } from "node:fs/promises";
import { delimiter, join as join12 } from "node:path";
var SITECUSTOMIZE = `import atexit, os, sys


def guard(here, workspace, copy):
    def moved(path):
        real = os.path.realpath(path) + "/"
        return (copy + real[len(workspace):])[:-1] if real.startswith(workspace + "/") else path

    def variable(module, name, default):
        # Not getattr, which would load a lazy module.
        try:
            return object.__getattribute__(module, "__dict__").get(name, default)
        except Exception:
            return default

    def report():
        for module in list(sys.modules.values()):
            path = variable(module, "__file__", None)
            if isinstance(path, str) and os.path.isabs(path) and moved(path) != path:
                with open(os.path.join(here, "loaded"), "wb") as record:
                    record.write(os.fsencode(path))
                return

    class Refuser:
        def find_spec(self, name, path=None, target=None):
            for finder in sys.meta_path[sys.meta_path.index(self) + 1:]:
                spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                if spec and spec.origin and os.path.isabs(spec.origin) and moved(spec.origin) != spec.origin:
                    raise RuntimeError("Tiller: this would load " + spec.origin + ", and not the copy's " + name)
                if spec:
                    return spec

    if os.environ.get("TILLER_REFUSE_ORIGINAL"):
        sys.meta_path.insert(0, Refuser())
    else:
        atexit.register(report)
    sys.path[:] = [moved(path) for path in sys.path if path != here]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            mapping = variable(module, "MAPPING", {})
            mapping.update({package: moved(path) for package, path in mapping.items()})

    own = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError:
        sys.modules["sitecustomize"] = own


guard(os.path.dirname(__file__), os.environ["TILLER_WORKSPACE"], os.environ["TILLER_COPY"])
`;
async function guardPython(folder, { workspace, copy, searchPath, refuses }) {
  await mkdir11(folder, { recursive: true });
  const draft = join12(folder, randomUUID4());
  await writeFile9(draft, SITECUSTOMIZE);
  await rename5(draft, join12(folder, "sitecustomize.py"));
  return {
    env: {
      PYTHONPATH: searchPath ? folder + delimiter + searchPath : folder,
      PYTHONDONTWRITEBYTECODE: "1",
      TILLER_PYTHON_GUARD: folder,
      TILLER_WORKSPACE: workspace,
      TILLER_COPY: copy,
      TILLER_REFUSE_ORIGINAL: refuses ? "1" : ""
    },
    loaded: () => readFile7(join12(folder, "loaded"), "utf8").catch(() => void 0)
  };
}

// server-plugin/src/workspace/copy/covering.ts
var makeCovering = async (plan, { path, folders }) => {
  const { workspace, layout, signal } = plan;
  const top = join13(folders.run, "upper");
  for (const folder of [top, join13(folders.run, "work")]) await mkdir12(folder, { recursive: true });
  const whiteout = join13(path, "whiteout");
  if (!await promisify3(execFile3)("mknod", [whiteout, "c", "0", "0"]).catch(() => void 0))
    return void 0;
  await checkOut(plan.store, plan.files, { top, scratch: path }, signal);
  await eachAtOnce(layout.hidden, async (hidden) => {
    await mkdir12(onDisk(top, parentOf2(hidden)), { recursive: true });
    await link3(whiteout, onDisk(top, hidden));
  });
  const env = await cachesOutside(workspace);
  const { original } = plan;
  const searchPath = process.env.PYTHONPATH;
  const guard = original ? await guardPython(join13(folders.temp, ".python"), {
    workspace: original,
    copy: workspace,
    searchPath,
    refuses: true
  }) : void 0;
  return {
    confinement: {
      workspace,
      folders,
      connected: false,
      writes: "discarded",
      cover: { caches: Object.values(env) }
    },
    command: guard ? core((core2) => core2.copyKeepingPythonGuard(plan.command)) : plan.command,
    env: { ...env, ...guard?.env },
    lacks: [],
    confirm: () => exists(join13(folders.run, "covered"))
  };
};
async function cachesOutside(workspace) {
  const { GOCACHE, CARGO_TARGET_DIR, XDG_CACHE_HOME } = process.env;
  const places = {
    GOCACHE: GOCACHE || join13(XDG_CACHE_HOME || join13(homedir2(), ".cache"), "go-build"),
    CARGO_TARGET_DIR
  };
  const caches = {};
  for (const [name, place] of Object.entries(places)) {
    const real = place && isAbsolute2(place) && await realpath6(place).catch(() => void 0);
    if (real && !eitherHolds(workspace, real)) caches[name] = real;
  }
  return caches;
}

// server-plugin/src/workspace/copy/duplicates.ts
import { readFile as readFile8, realpath as realpath7 } from "node:fs/promises";
import { relative as relative3 } from "node:path";
import { fileURLToPath } from "node:url";

// server-plugin/src/workspace/copy/layout.ts
import { readdir as readdir8 } from "node:fs/promises";
var MOST_FOLDERS_SEARCHED = 5e3;
var entriesOf = (top, folder) => readdir8(onDisk(top, folder), { withFileTypes: true, encoding: "buffer" }).then(
  (entries) => entries.map((entry) => Object.assign(entry, { name: entry.name.toString("latin1") })),
  () => []
);
var pathIn = (folder, name) => folder ? `${folder}/${name}` : name;
async function walk(top, signal, visit) {
  for (let level = [""]; level.length > 0; ) {
    const next = [];
    await eachAtOnce(level, async (folder) => {
      signal.throwIfAborted();
      for (const entry of await entriesOf(top, folder)) {
        const path = pathIn(folder, entry.name);
        if (await visit(path, entry)) next.push(path);
      }
    });
    level = next;
  }
}
async function foldersHolding(...lists) {
  const folders = /* @__PURE__ */ new Set([""]);
  for (const paths of lists)
    await each(paths, (path) => {
      if (!folders.has(parentOf2(path))) for (const folder of foldersOf(path, "")) folders.add(folder);
    });
  return folders;
}
async function layoutOf(workspace, files, now, signal) {
  const { stored: stored2, written, absent } = files;
  const own = await foldersHolding(stored2.keys(), written.keys(), files.onDisk);
  const covered = await foldersHolding(now.keys());
  const borrowed = /* @__PURE__ */ new Map();
  const unwanted = [];
  const lacks = [...files.lacks];
  await walk(workspace, signal, async (path, entry) => {
    if (stored2.has(path) || written.has(path)) return false;
    if (own.has(path)) return entry.isDirectory();
    if (files.onDisk.has(path)) borrowed.set(path, "other");
    else if (covered.has(path) || now.has(path) || absent.has(path)) {
      unwanted.push(path);
      return entry.isDirectory();
    } else {
      const part = await partOf(workspace, path, entry, { folders: MOST_FOLDERS_SEARCHED });
      if (part === "mixed") return true;
      if (part === "secret") lacks.push(path);
      if (part === "secret" || part === "dropped") unwanted.push(path);
      else borrowed.set(path, part);
    }
    return false;
  });
  const folders = /* @__PURE__ */ new Set([...own, ...await foldersHolding(borrowed.keys())]);
  const topmost = (path) => [...foldersOf(path, ""), path].filter((step) => !folders.has(step)).slice(0, 1);
  return { borrowed, hidden: [...new Set(unwanted.flatMap(topmost))], lacks, folders };
}
async function partOf(workspace, path, entry, left) {
  const isFile = entry.isFile() || entry.isSymbolicLink();
  const entries = entry.isDirectory() ? await entriesOf(workspace, path) : [];
  const uncovered = {
    path,
    kind: entry.isDirectory() ? "folder" : isFile ? "file" : "channel",
    holds: entries.map(({ name }) => name)
  };
  const part = core((core2) => core2.copyPart(uncovered));
  for (const inner of part === "other" ? entries : []) {
    if (!inner.isDirectory() || left.folders-- <= 0) continue;
    if (await partOf(workspace, pathIn(path, inner.name), inner, left) === "mixed") return "mixed";
  }
  return part;
}

// server-plugin/src/workspace/copy/duplicates.ts
async function changedDuplicates(workspace, { borrowed }, paths, original = workspace) {
  if (paths.length === 0) return [];
  const found2 = [];
  for (const [folder, part] of borrowed) {
    if (part === "packages") found2.push(...await pnpmInstalls(workspace, folder, paths));
    if (part === "environment") found2.push(...await pipInstalls(workspace, folder, original));
  }
  return found2.filter(({ source }) => source === "." || paths.some((path) => path.startsWith(`${source}/`)));
}
async function pnpmInstalls(workspace, folder, paths) {
  const installs = [];
  for (const { name } of await entriesOf(workspace, `${folder}/.pnpm`)) {
    const source = name.includes("file+") && core((core2) => core2.copyInstalledFrom(shown(name), paths));
    if (!source) continue;
    const inside = `${folder}/.pnpm/${name}/node_modules`;
    const folders = (await entriesOf(workspace, inside)).filter((entry) => entry.isDirectory());
    installs.push({ source, installed: folders.map((entry) => `${inside}/${entry.name}`) });
  }
  return installs;
}
async function pipInstalls(workspace, environment, original) {
  const records = [];
  for (const python of await entriesOf(workspace, `${environment}/lib`)) {
    const packages = `${environment}/lib/${python.name}/site-packages`;
    for (const { name } of python.name.startsWith("py") ? await entriesOf(workspace, packages) : [])
      if (name.endsWith(".dist-info")) records.push(`${packages}/${name}/direct_url.json`);
  }
  const installIn = async (record) => {
    const { url, dir_info: folder } = JSON.parse(await readFile8(onDisk(workspace, record), "utf8"));
    if (!folder || folder.editable) return [];
    const source = await realpath7(fileURLToPath(url));
    const top = isWithin(workspace, source) ? workspace : original;
    return [{ source: relative3(top, source) || ".", installed: [record] }];
  };
  return (await Promise.all(records.map((record) => installIn(record).catch(() => [])))).flat();
}

// server-plugin/src/workspace/copy/line.ts
var quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
var lineFor = (command, directory) => `cd ${quoted(`./${directory}`)} || exit 125
exec 2>/dev/null
set -m
bash -c ${quoted(command)} 2>&1 &
check=$!
(while kill -0 $$; do sleep 1; done; kill -KILL -- -$check) >/dev/null &
trap "kill -KILL -- -$check -$!" EXIT
set +m
wait $check`;

// server-plugin/src/workspace/copy/moved.ts
import { mkdir as mkdir13, realpath as realpath9, writeFile as writeFile11 } from "node:fs/promises";
import { homedir as homedir4 } from "node:os";
import { basename as basename3, dirname as dirname6, join as join16 } from "node:path";

// server-plugin/src/workspace/repository.ts
import { createHash as createHash7 } from "node:crypto";
import { readFile as readFile9, stat as stat7 } from "node:fs/promises";
import { homedir as homedir3 } from "node:os";
import { dirname as dirname4, join as join14, resolve as resolve2 } from "node:path";

// server-plugin/src/workspace/stamps.ts
import { stat as stat6 } from "node:fs/promises";
var CLOCK_LAG_MS = 12;
function stampOf(found2) {
  if (!found2) return "absent";
  return found2.isDirectory() ? `${found2.ino}` : `${found2.ino} ${found2.size} ${found2.mtimeMs} ${found2.ctimeMs}`;
}
var look2 = (path) => stat6(path).catch(() => void 0);
var Stamps = class {
  #stamps = /* @__PURE__ */ new Map();
  #since = Date.now() - CLOCK_LAG_MS;
  /** A file written since this object was made may have been read before that, and counts as changed. */
  add(paths) {
    return eachAtOnce(paths, async (path) => {
      const found2 = await look2(path);
      const isNew = found2?.isFile() && found2.ctimeMs >= this.#since && found2.ctimeMs <= Date.now() + 1;
      this.#stamps.set(path, isNew ? "unsure" : stampOf(found2));
    });
  }
  async changed() {
    let changed = false;
    await eachAtOnce(this.#stamps, async ([path, stamp]) => {
      if (stampOf(await look2(path)) !== stamp) changed = true;
    });
    return changed;
  }
};

// server-plugin/src/workspace/repository.ts
var INERT = settings({ "core.fsmonitor": "" });
var STAY_SPARSE = settings({ "sparse.expectFilesOutsideOfPatterns": true });
var OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
async function contentOf(path) {
  try {
    return (await stat7(path)).isFile() ? (await readFile9(path, "latin1")).replace(/^\xef\xbb\xbf/, "") : "";
  } catch {
    return "";
  }
}
var lineOf = async (path) => Buffer.from(await contentOf(path), "latin1").toString().replace(/\r?\n$/, "");
var Repository = class _Repository {
  root;
  #gitDir;
  /** What linked worktrees share. */
  commonDir;
  #lastListed;
  constructor(root, gitDir, commonDir) {
    this.root = root;
    this.#gitDir = gitDir;
    this.commonDir = commonDir;
  }
  static async at(root, stamps) {
    const dotGit = join14(root, ".git");
    await stamps.add([dotGit]);
    const pointer = /^gitdir: (.+)$/s.exec(await lineOf(dotGit))?.[1];
    const gitDir = pointer ? resolve2(root, pointer) : dotGit;
    const commonDir = resolve2(gitDir, await lineOf(join14(gitDir, "commondir")));
    await stamps.add([join14(commonDir, "objects")]);
    const hasObjects = await stat7(join14(commonDir, "objects")).catch(() => void 0);
    return hasObjects && await contentOf(join14(gitDir, "HEAD")) ? new _Repository(root, gitDir, commonDir) : void 0;
  }
  /** The nearest one that holds `folder`. */
  static async around(folder, stamps) {
    const found2 = await _Repository.at(folder, stamps);
    return found2 || dirname4(folder) === folder ? found2 : _Repository.around(dirname4(folder), stamps);
  }
  get env() {
    return { GIT_DIR: this.#gitDir, GIT_WORK_TREE: this.root, ...OFFLINE };
  }
  async excludes(stamps) {
    const path = join14(this.commonDir, "info", "exclude");
    await stamps.add([path]);
    return contentOf(path);
  }
  /**
   * The tracked paths under `folder`, from there. Each follows a letter and a space: `S` if it may be left out
   * of a sparse checkout. git writes trees even to read a sparse index, so it is given `scratch` for its objects.
   */
  async tracked(folder, scratch, signal) {
    const index = new Stamps();
    await index.add([join14(this.#gitDir, "index")]);
    const sparse = await this.#hasSparseIndex(signal) ? ["--sparse"] : [];
    const list = [...INERT, ...STAY_SPARSE, "-C", folder, "ls-files", "-z", "-t", ...sparse];
    const env = { ...this.env, GIT_OBJECT_DIRECTORY: scratch };
    const { records } = await git(list, { env, records: ALL, signal });
    const hash = createHash7("sha1");
    await each(records, (record) => hash.update(`${record}\0`));
    this.#lastListed = { folder, scratch, digest: hash.digest("hex"), index };
    return records;
  }
  async tracksAnyIn(folder) {
    const list = [
      ...INERT,
      ...STAY_SPARSE,
      "-C",
      folder,
      "ls-files",
      "-z",
      ...await this.#hasSparseIndex() ? ["--sparse"] : []
    ];
    return (await git(list, { env: this.env, records: 1 })).records.length > 0;
  }
  /** Most git commands rewrite the index, and few of them change which files it lists. */
  async tracksOtherFiles(signal) {
    const before = this.#lastListed;
    if (!before || !await before.index.changed()) return false;
    await this.tracked(before.folder, before.scratch, signal);
    return this.#lastListed?.digest !== before.digest;
  }
  async #hasSparseIndex(signal = AbortSignal.timeout(1e4)) {
    if (!await contentOf(join14(this.#gitDir, "info", "sparse-checkout"))) return false;
    const query = ["config", "--bool", "index.sparse"];
    const { bytes } = await git(query, { env: this.env, mayFindNothing: true, signal });
    return bytes.toString().trim() === "true";
  }
};
async function userExcludes(repository, stamps, signal) {
  const userFolder = join14(process.env.XDG_CONFIG_HOME || join14(homedir3(), ".config"), "git");
  await stamps.add([join14(homedir3(), ".gitconfig"), join14(userFolder, "config")]);
  if (repository) await stamps.add([join14(repository.commonDir, "config")]);
  const query = ["config", "-z", "--show-origin", "--path", "--get", "core.excludesFile"];
  const { bytes } = await git(query, { env: repository?.env, mayFindNothing: true, signal });
  const [origin, named] = bytes.toString().split("\0");
  const path = named === void 0 ? join14(userFolder, "ignore") : resolve2(repository?.root ?? homedir3(), named);
  await stamps.add(origin ? [path, origin.replace(/^file:/, "")] : [path]);
  return contentOf(path);
}

// server-plugin/src/workspace/copy/borrow.ts
import { isUtf8 as isUtf82 } from "node:buffer";
import { execFile as execFile4 } from "node:child_process";
import { lstat as lstat4, readFile as readFile10, readlink as readlink3, realpath as realpath8, symlink as symlink3, unlink as unlink2, writeFile as writeFile10 } from "node:fs/promises";
import { dirname as dirname5, isAbsolute as isAbsolute3, join as join15, relative as relative4, resolve as resolve3 } from "node:path";
var MAX_OTHER_KB = 256 * 1024;
var MAX_SCRIPT_BYTES = 256 * 1024;
var PATHS_PER_CALL = 200;
var LONGEST_MEASURING_MS = 6e4;
function tool(name, args, signal) {
  signal.throwIfAborted();
  return new Promise((resolve9) => {
    const options = { env: { ...process.env, LC_ALL: "C" }, cwd: "/" };
    const child = execFile4(name, args, options, (error, output, complaint) => {
      signal.removeEventListener("abort", stop);
      resolve9(error ? { output, complaint: complaint || error.message } : { output });
    });
    const stop = () => child.kill("SIGKILL");
    signal.addEventListener("abort", stop);
  });
}
function* inCalls(paths) {
  for (let at = 0; at < paths.length; at += PATHS_PER_CALL) yield paths.slice(at, at + PATHS_PER_CALL);
}
async function diskBytes(paths) {
  let total = 0;
  for (const some of inCalls(paths)) {
    const { output } = await tool("du", ["-sk", ...some], AbortSignal.timeout(LONGEST_MEASURING_MS));
    for (const [size] of output.matchAll(/^\d+(?=\t)/gm)) total += 1024 * Number(size);
  }
  return total;
}
var borrowedBytes = async (source) => diskBytes([...(await chooseBorrowed(source)).wanted.keys()]);
async function chooseBorrowed({
  workspace,
  layout,
  signal
}) {
  const lacks = [];
  const wanted = /* @__PURE__ */ new Map();
  const others = [];
  for (const [path, part] of layout.borrowed) {
    if (part === "tiedToPath") continue;
    if (!isUtf82(bytesOf(path))) lacks.push(shown(path));
    else wanted.set(join15(workspace, shown(path)), path);
    if (part === "other") others.push(join15(workspace, shown(path)));
  }
  const leaveOut = (source) => wanted.delete(source) && lacks.push(relative4(workspace, source));
  for (const sources2 of inCalls(others)) {
    const { output, complaint = "" } = await tool("du", ["-sk", ...sources2], signal);
    for (const [, size, source = ""] of output.matchAll(/^(\d+)\t(.*)$/gm))
      if (Number(size) > MAX_OTHER_KB) leaveOut(source);
    for (const source of sources2) if (complaint.includes(source)) leaveOut(source);
  }
  return { wanted, lacks };
}
async function duplicateBorrowed(source, top) {
  const { signal } = source;
  const { wanted, lacks } = await chooseBorrowed(source);
  for (const [folder, entries] of Map.groupBy(wanted, ([, path]) => shown(parentOf2(path)))) {
    for (const sources2 of inCalls(entries.map(([source2]) => source2))) {
      const { complaint } = await tool("cp", ["-a", ...sources2, join15(top, folder)], signal);
      if (complaint) throw new Error(complaint);
    }
  }
  return lacks;
}
async function leadToCopy({ workspace, files, signal }, move) {
  await walk(move.to, signal, async (path, entry) => {
    if (entry.isSymbolicLink()) await moveLink(rawOf(workspace), rawOf(move.to), path);
    const isBorrowed = entry.isFile() && !files.stored.has(path) && !files.written.has(path);
    if (isBorrowed && core((core2) => core2.copyMayNameWorkspace(path))) await moveScript(move, path);
    return entry.isDirectory();
  });
}
async function moveLink(workspace, top, path) {
  const link5 = join15(top, path);
  const target = await readlink3(bytesOf(link5), "latin1");
  const original = resolve3(workspace, dirname5(path), target);
  if (!isAbsolute3(target) && isWithin(top, resolve3(dirname5(link5), target))) return;
  const real = await realpath8(bytesOf(original), "latin1").catch(() => original);
  const moved = isWithin(workspace, real) ? join15(top, relative4(workspace, real)) : original;
  if (moved === target) return;
  await unlink2(bytesOf(link5));
  await symlink3(bytesOf(moved), bytesOf(link5));
}
async function moveScript(move, path) {
  const file = onDisk(move.to, path);
  const { size, mode } = await lstat4(file);
  const bytes = size <= MAX_SCRIPT_BYTES ? await readFile10(file) : void 0;
  if (!bytes || !isUtf82(bytes) || !move.from.some((from) => bytes.includes(from))) return;
  const text = core((core2) => core2.copyMovedText(move, bytes.toString()));
  await unlink2(file);
  await writeFile10(file, text, { mode });
}

// server-plugin/src/workspace/copy/moved.ts
var PROJECT_FILES = ["node_modules", "pnpm-workspace.yaml", "Cargo.toml", "go.mod", "go.work", ".venv"];
var makeMoved = async (plan, { path, folders }) => {
  const { workspace } = plan;
  const top = join16(path, "in", basename3(workspace));
  const move = { from: [.../* @__PURE__ */ new Set([workspace, plan.named])], to: top, userHome: homedir4() };
  await refusePartOfProject(workspace);
  const command = await movedCommand(plan, move);
  const lacks = await fillMoved(plan, move, path);
  const env = movedEnv(move, top);
  const guard = await guardPython(join16(folders.temp, ".python"), {
    workspace: plan.original ?? workspace,
    copy: top,
    searchPath: env.PYTHONPATH ?? process.env.PYTHONPATH
  });
  return {
    confinement: { workspace: top, folders, connected: false, writes: "kept" },
    command,
    env: { ...env, ...guard.env },
    lacks,
    async confirm() {
      const through = await guard.loaded();
      if (through) throw new CopyFailed({ kind: "loadsOriginal", through });
      return true;
    }
  };
};
async function fillMoved(source, move, scratch) {
  const { workspace, store, files, layout, signal } = source;
  const top = move.to;
  await mkdir13(top, { recursive: true });
  if (layout.borrowed.has(".git")) await lendHistory(workspace, top, signal);
  for (const folder of new Set([...layout.borrowed.keys()].map(parentOf2)))
    await mkdir13(onDisk(top, folder), { recursive: true });
  const duplicated = duplicateBorrowed(source, top);
  await allEnded([duplicated, checkOut(store, files, { top, scratch }, signal)]);
  await leadToCopy(source, move);
  if (layout.borrowed.has(".git")) await trackIgnored(top, [...files.stored.keys()], signal).catch(() => {
  });
  return duplicated;
}
function movedEnv(move, folder) {
  const env = {};
  for (const [name, value = ""] of Object.entries(process.env))
    if (move.from.some((from) => value.includes(from)))
      env[name] = core((core2) => core2.copyMovedText(move, value));
  const target = join16(folder, "target");
  const own = {
    CARGO_TARGET_DIR: target,
    CARGO_BUILD_BUILD_DIR: target,
    GIT_CEILING_DIRECTORIES: dirname6(move.to)
  };
  return { ...env, ...NO_REINSTALL, ...own };
}
async function refusePartOfProject(workspace) {
  const top = (await Repository.around(workspace, new Stamps()))?.root ?? workspace;
  for (let root = dirname6(workspace); isWithin(top, root) && !isWithin(root, homedir4()); root = dirname6(root))
    for (const name of PROJECT_FILES)
      if (await exists(join16(root, name))) throw new CopyFailed({ kind: "partOfProject", root });
}
async function movedCommand({ workspace, command, layout }, move) {
  const hasVenv = [...layout.borrowed.keys()].some((path) => basename3(path) === ".venv");
  const moved = core((core2) => core2.copyMovedCommand(move, command, hasVenv));
  if (moved.kind === "refused") throw new CopyFailed(moved.why);
  for (const through of moved.paths)
    if (isWithin(workspace, await realpath9(through).catch(() => "/")))
      throw new CopyFailed({ kind: "loadsOriginal", through });
  return moved.line;
}
async function lendHistory(workspace, top, signal) {
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_NO_LAZY_FETCH: "1" };
  const inCopy = (...args) => git([`--git-dir=${join16(top, ".git")}`, ...args], { env, signal });
  await git(["clone", "--quiet", "--shared", "--mirror", "--template=", workspace, join16(top, ".git")], {
    env,
    signal
  }).then(() => inCopy("config", "core.bare", "false")).then(() => inCopy("config", "--remove-section", "remote.origin")).then(() => inCopy("read-tree", "HEAD")).then(async () => {
    const stamps = new Stamps();
    const excludes = await (await Repository.at(workspace, stamps))?.excludes(stamps);
    await mkdir13(join16(top, ".git", "info"), { recursive: true });
    await writeFile11(join16(top, ".git", "info", "exclude"), excludes ?? "", "latin1");
  }).catch(() => {
  });
}
async function trackIgnored(top, paths, signal) {
  const call = { env: { GIT_CONFIG_GLOBAL: "/dev/null" }, signal };
  const find = ["-C", top, "check-ignore", "--no-index", "-z", "--stdin"];
  const { records: input } = await git(find, { ...call, input: paths, records: ALL, mayFindNothing: true });
  if (input.length > 0)
    await git(["-C", top, "update-index", "--add", "--replace", "-z", "--stdin"], { ...call, input });
}

// server-plugin/src/workspace/copy/run.ts
var MAX_OUTPUT_BYTES = 4 * 1024 * 1024;
var NEARLY_FULL_BYTES = 256 * 1024 * 1024;
async function runCopied(ctx, agent, request, workspaceAt2) {
  let timeout;
  try {
    request.signal.throwIfAborted();
    const setting = await settingOf(ctx, agent, workspaceAt2);
    if (!setting.means && !await request.mayRunUnconfined()) throw new CopyFailed({ kind: "notAllowed" });
    const end = performance.now() + request.timeoutMs;
    timeout = AbortSignal.timeout(Math.ceil(request.timeoutMs));
    return await run2(setting, request, {
      signal: AbortSignal.any([request.signal, timeout]),
      leftMs: () => Math.max(1, Math.ceil(end - performance.now()))
    });
  } catch (error) {
    if (request.signal.aborted) return { kind: "failed", why: { kind: "stopped" } };
    const ranOut = timeout?.aborted && !(error instanceof CopyFailed);
    return { kind: "failed", why: ranOut ? timedOut(request.timeoutMs).why : copyFailureOf(error) };
  }
}
var timedOut = (ms) => new CopyFailed({ kind: "timedOut", seconds: Math.ceil(ms / 1e3) });
async function settingOf(ctx, agent, workspaceAt2) {
  const [shell, dsh, named] = [shellOf(ctx, agent), dshHome(ctx), agent.session.header.cwd];
  if (!shell) throw new CopyFailed({ kind: "noShell" });
  if (!dsh || !named) throw new Error("this DSH does not say where its home or the workspace is");
  const [home, workspace] = await Promise.all([realpath10(dsh), realpath10(named)]);
  if (isWithin(workspace, home)) throw new CopyFailed({ kind: "holdsHome" });
  const means = (await confinerFor(ctx, agent))?.means;
  return { shell, means, home, workspace, named, snapshots: workspaceAt2(workspace) };
}
async function run2(setting, request, deadline) {
  const { means, home, workspace, snapshots } = setting;
  const [start] = await Promise.all([snapshotOf(snapshots), removeLeftovers(home)]);
  const plan = await planFor(setting, request, start, deadline.signal);
  for (const make of means === "namespaces" ? [makeCovering, makeMoved] : [makeMoved]) {
    const folder = await makeCopyFolder(home, workspace);
    try {
      const copy = await make(plan, folder);
      if (!copy) continue;
      const result = await runIn(copy, setting, request, deadline);
      if (!await copy.confirm()) continue;
      if (copy.confinement.cover) await refuseAdded(snapshots, start);
      return await ended(result, copy, plan, setting);
    } catch (error) {
      if (!(error instanceof CopyFailed) && !deadline.signal.aborted) await refuseFullDisk(folder.path);
      throw error;
    } finally {
      await removeTree(folder.path).catch(() => {
      });
    }
  }
  throw new Error("no kind of copy works on this machine");
}
async function snapshotOf(snapshots) {
  const snapshot = await snapshots.snapshot();
  if (snapshot.kind === "taken") return snapshot.id;
  if (snapshot.why.kind === "storeFull") throw new CopyFailed({ kind: "diskFull" });
  throw new Error(core((core2) => core2.workspaceFailureText(snapshot.why, "en")));
}
async function planFor({ home, workspace, named }, { contents, command, directory }, start, signal) {
  const store = Store.of(home, workspace);
  const list = lister(store, signal);
  const [now] = await Promise.all([list(start), list(contents.snapshot)]);
  const files = await filesOf(contents, now, list);
  const layout = await layoutOf(workspace, files, now, signal);
  const [duplicate] = await changedDuplicates(workspace, layout, files.differing.map(shown));
  if (duplicate) throw new CopyFailed({ kind: "installedDuplicate", source: duplicate.source });
  const isReached = (step) => layout.borrowed.has(step) || files.stored.has(step);
  const hasDirectory = layout.folders.has(rawOf(directory)) || core((core2) => core2.copyIsPath(directory)) && foldersOf(`${rawOf(directory)}/`, "").some(isReached);
  if (!hasDirectory) throw new Error(`it has no folder ${directory}`);
  const original = TrialFolder.holding(workspace)?.origin?.workspace;
  return { workspace, named, original, store, files, layout, command, signal };
}
async function runIn(copy, { shell, means }, { directory, timeoutMs }, { signal, leftMs }) {
  const top = copy.confinement.workspace;
  const command = lineFor(copy.command, directory);
  const { rewrite } = await confine({ ...copy.confinement, means: means ?? "hostSandbox" }, command, top);
  signal.throwIfAborted();
  const allowedMs = leftMs();
  const confined = rewrite({
    command,
    workdir: top,
    timeoutMs: allowedMs,
    stdoutMaxBytes: MAX_OUTPUT_BYTES,
    signal
  });
  confined.env = { ...confined.env, ...NO_REINSTALL, ...copy.env };
  const result = await runOnShell(shell, means ? confined : unsandboxed(confined));
  if (result.timedOut) throw timedOut(result.timeoutMs < allowedMs ? result.timeoutMs : timeoutMs);
  if (result.aborted) throw new Error("it was stopped");
  return result;
}
async function refuseFullDisk(folder) {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize < NEARLY_FULL_BYTES) throw new CopyFailed({ kind: "diskFull" });
}
async function refuseAdded(snapshots, start) {
  const changes = await snapshots.changes(start, await snapshotOf(snapshots));
  if (!changes) throw new CopyFailed({ kind: "snapshotGone" });
  for (const { kind, path } of changes.files)
    if (kind === "added" && !core((core2) => core2.confineIsProduct(path)))
      throw new CopyFailed({ kind: "fileAdded", path });
}
async function ended(result, copy, { layout }, { means, workspace }) {
  const output = (result.stdout.text + result.stderr.text).replaceAll(
    copy.confinement.workspace,
    () => workspace
  );
  const exitCode = result.exitCode ?? 128 + constants3.signals[result.signal ?? "SIGKILL"];
  if (exitCode !== 0 && core((core2) => core2.copyTellsOfFullDisk(output)))
    await refuseFullDisk(copy.confinement.folders.root);
  return {
    kind: "ended",
    exitCode,
    output,
    lacks: [...layout.lacks.map(shown), ...copy.lacks].sort(),
    stoppedByConfinement: exitCode !== 0 && !!means && core((core2) => core2.copyLooksStopped(means, output))
  };
}

// server-plugin/src/workspace/workspace.ts
import { realpathSync } from "node:fs";
import { readFile as readFile11, utimes as utimes4 } from "node:fs/promises";
import { resolve as resolve5 } from "node:path";

// server-plugin/src/workspace/history.ts
var BINARY_PROBE_BYTES = 8e3;
var History = class {
  #store;
  #limits;
  constructor(store, limits) {
    this.#store = store;
    this.#limits = limits;
  }
  changes(from, to, { withLines = true } = {}) {
    return this.#using([from, to], async () => {
      if (from === to) return { files: [], more: false };
      const limit = this.#limits.listedChanges;
      const raw = joined(await this.#records(["diff-tree", "-r", "-z", from, to], 2 * (limit + 1)));
      const numstat = withLines ? await this.#compareLines(raw, await this.#sizes(raw), "--numstat") : "";
      return core((core2) => core2.workspaceChanges(raw, numstat.toString(), limit));
    });
  }
  diff(from, to, path) {
    return this.#using([from, to], async () => {
      const file = await this.#file(from, to, path);
      if (!file) return { kind: "hidden", why: "unchanged" };
      if (file.blobs.hidden) return { kind: "hidden", why: file.blobs.hidden };
      const patch = await this.#compareLines(file.raw, file.sizes, "--patch");
      return core((core2) => core2.workspaceDiff(patch));
    });
  }
  patch(from, to, without) {
    const pathspec = without.map((path) => `:(exclude,literal)${path}`);
    const compare = ["-c", "core.quotePath=false", "diff-tree", "-r", "--patch", from, to, "--", ...pathspec];
    return this.#using([from, to], async () => (await this.#git(compare)).bytes);
  }
  read(id, path) {
    return this.#using([id], async () => {
      const blobs = (await this.#file(EMPTY_TREE, id, path))?.blobs;
      if (!blobs?.new || blobs.hidden) return void 0;
      const { bytes } = await this.#git(["cat-file", "blob", blobs.new]);
      return bytes.subarray(0, BINARY_PROBE_BYTES).includes(0) ? void 0 : bytes.toString();
    });
  }
  search(id, { globs, text, limit }) {
    return this.#using([id], async () => {
      if (globs.length === 0 || text?.length === 0 || limit < 1) return [];
      const pathspec = ["--", ...globs.map((glob) => `:(glob)${glob}`)];
      const paths = [];
      if (!text) {
        const list = ["diff-tree", "-r", "-z", "--name-only", EMPTY_TREE, id, ...pathspec];
        await each(await this.#records(list, Math.floor(limit)), (path) => paths.push(shown(path)));
        return paths;
      }
      const grep = ["grep", "-z", "-l", "-I", "-F", ...text.flatMap((one) => ["-e", one]), id, ...pathspec];
      const { records } = await this.#git(grep, { records: ALL, mayFindNothing: true });
      await each(records, (record) => {
        const path = shown(record.slice(id.length + 1));
        if (paths.length < limit && !core((core2) => core2.workspaceLooksSecret(path))) paths.push(path);
      });
      return paths;
    });
  }
  /** What cannot be read is unknown, as if it had expired. */
  async #using(ids, read) {
    const present = await Promise.all(ids.map((id) => this.#store.use(id)));
    return present.includes(false) ? void 0 : read().catch(() => void 0);
  }
  #git(args, call = {}) {
    return this.#store.git(args, { ...call, signal: AbortSignal.timeout(this.#limits.scanMs) });
  }
  async #records(args, records) {
    return (await this.#git(args, { records })).records;
  }
  async #sizes(raw) {
    const input = core((core2) => core2.workspaceSizeQuery(raw));
    return (await this.#git(["cat-file", "--batch-check", "--buffer"], { input })).bytes.toString();
  }
  async #compareLines(raw, sizes, format) {
    const input = core((core2) => core2.workspaceCountableTrees(raw, sizes));
    const trees = (await this.#git(["mktree", "--batch"], { input })).bytes.toString().trim().split("\n");
    return (await this.#git(["diff-tree", format, ...trees])).bytes;
  }
  /** One file's entry in the difference, if it has one. */
  async #file(from, to, path) {
    const literal = path.replace(/[^/]*\\x.*$/s, "");
    const pathspec = literal ? ["--", `:(literal)${literal}`] : [];
    const records = await this.#records(["diff-tree", "-r", "-z", from, to, ...pathspec], ALL);
    let entry;
    await each(records.entries(), ([at, record]) => {
      if (at % 2 === 1 && shown(record) === path) entry = records.slice(at - 1, at + 1);
    });
    if (!entry) return void 0;
    const raw = joined(entry);
    const sizes = await this.#sizes(raw);
    const blobs = core((core2) => core2.workspaceBlobPair(raw, sizes, this.#limits.textBytes));
    return blobs && { raw, sizes, blobs };
  }
};
var joined = (records) => bytesOf(records.join("\0"));

// server-plugin/src/workspace/locate.ts
import { readlink as readlink4, realpath as realpath11 } from "node:fs/promises";
import { basename as basename4, dirname as dirname7, join as join18, relative as relative5, resolve as resolve4, sep as sep2 } from "node:path";

// server-plugin/src/workspace/edits.ts
import { createHash as createHash8 } from "node:crypto";
import { constants as constants4 } from "node:fs";
import { access as access2, lstat as lstat5 } from "node:fs/promises";

// server-plugin/src/workspace/own-index.ts
import { copyFile as copyFile3, link as link4, open as open3, rename as rename6, rm as rm7, stat as stat8, utimes as utimes3 } from "node:fs/promises";
import { join as join17 } from "node:path";
var TICK_MS = 2e3;
var OwnIndex = class _OwnIndex {
  store;
  folder;
  path;
  /** The ignore rules that are not in a .gitignore. */
  excludes;
  constructor(store, folder) {
    this.store = store;
    this.folder = folder;
    this.path = join17(folder, "index");
    this.excludes = join17(folder, "excludes");
  }
  static async open(store, from) {
    const index = new _OwnIndex(store, await store.open());
    try {
      if (from === "nothing") await rm7(store.index, { force: true });
      await share(store.index, index.path);
    } catch {
      await store.git(["read-tree", "--empty"], { env: { GIT_INDEX_FILE: index.path } });
    }
    return index;
  }
  /** Runs git on the files under `top`. */
  git(top, args, call) {
    return this.store.git(["-C", top, ...settings({ "core.excludesFile": this.excludes }), ...args], {
      ...call,
      env: { GIT_WORK_TREE: top, GIT_INDEX_FILE: this.path, ...call.env }
    });
  }
  async count() {
    const file = await open3(this.path);
    try {
      return (await file.read(Buffer.alloc(4), 0, 4, 8)).buffer.readUInt32BE();
    } finally {
      await file.close();
    }
  }
  /**
   * git trusts a file's size and time only if the file is older than the index. Dating the index before the
   * scan makes the next one read any file that could have changed again within the same tick.
   */
  dateBefore(scanStart) {
    const time = new Date(scanStart - TICK_MS);
    return utimes3(this.path, time, time);
  }
  async publish() {
    const draft = join17(this.folder, "published");
    await rm7(draft, { force: true });
    await share(this.path, draft);
    await rename6(draft, this.store.index);
  }
  close() {
    return rm7(this.folder, { recursive: true, force: true }).catch(() => {
    });
  }
};
async function share(from, to) {
  await link4(from, to).catch(async () => {
    const { mtime } = await stat8(from);
    await copyFile3(from, to);
    await utimes3(to, mtime, mtime);
  });
}

// server-plugin/src/workspace/edits.ts
var BLOCK_BYTES = 4096;
var lookAt = (coverage, path) => lstat5(onDisk(coverage.top, path)).catch((error) => {
  if (["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP"].includes(error.code ?? "")) return void 0;
  throw error;
});
async function editsFor(coverage, paths, limits, signal) {
  const edits = {
    keep: [],
    hash: [],
    remove: [],
    unreadable: /* @__PURE__ */ new Map(),
    backdated: /* @__PURE__ */ new Map(),
    keptBytes: 0,
    hasNewRepository: false
  };
  const start = Date.now();
  let [readBytes, keptBytes] = [0, 0];
  const noteRepository = async (folder) => {
    if (coverage.nested.has(folder) || coverage.isInLeftOut(`${folder}/`)) return;
    if (await lookAt(coverage, `${folder}/.git`)) edits.hasNewRepository = true;
  };
  const folders = /* @__PURE__ */ new Map();
  const isFolder2 = (folder) => {
    const answer = folders.get(folder) ?? Promise.all([lookAt(coverage, folder), noteRepository(folder)]).then(
      ([found2]) => !!found2?.isDirectory()
    );
    folders.set(folder, answer);
    return answer;
  };
  await eachAtOnce(paths, async (path) => {
    signal.throwIfAborted();
    const [found2, ...above] = await Promise.all([
      lookAt(coverage, path),
      ...foldersOf(path, coverage.prefix).map(isFolder2)
    ]);
    if (found2?.isDirectory() && !coverage.forced.has(path)) await noteRepository(path);
    if (!found2 || above.includes(false) || !(found2.isFile() || found2.isSymbolicLink()))
      return edits.remove.push(path);
    if (found2.isFile() && !await isReadable(onDisk(coverage.top, path)))
      return edits.unreadable.set(path, madeUpId(found2));
    const keeps = found2.isSymbolicLink() || core((core2) => core2.workspaceKeeps(path, found2.size));
    readBytes += found2.size;
    if (keeps) {
      keptBytes += found2.size;
      edits.keptBytes += found2.size + BLOCK_BYTES;
    }
    if (readBytes > limits.readBytes) throw tooLarge(limits.readBytes);
    if (keptBytes > limits.keptBytes) throw tooLarge(limits.keptBytes);
    if (found2.ctimeMs > start - TICK_MS && found2.ctimeMs - found2.mtimeMs > TICK_MS / 2)
      edits.backdated.set(path, found2);
    return (keeps ? edits.keep : edits.hash).push(path);
  });
  return edits;
}
var tooLarge = (bytes) => new Refused({ kind: "tooLarge", megabytes: Math.ceil(bytes / 2 ** 20) });
var isReadable = (path) => access2(path, constants4.R_OK).then(
  () => true,
  () => false
);
function madeUpId(file) {
  const prefix2 = core((core2) => core2.workspaceUnreadablePrefix());
  return prefix2 + createHash8("sha1").update(`${file.size} ${file.mtimeMs}`).digest("hex").slice(prefix2.length);
}

// server-plugin/src/workspace/locate.ts
var MAX_LINKS = 40;
async function locate(config, snapshots, written, held) {
  const [folder, real] = await Promise.all([
    resolved(config.folder),
    resolved(resolve4(config.folder, written))
  ]);
  if (!isInside(folder, real)) return { path: real, covered: false };
  const path = relative5(folder, real).replaceAll(sep2, "/");
  if (held?.has(path)) return { path, covered: true };
  const location = snapshots.withCoverage(async (coverage) => {
    if (!coverage) return { path, covered: false };
    const file = coverage.prefix + rawOf(path);
    if (coverage.forced.has(file)) return { path, covered: true };
    const steps = [...foldersOf(file, coverage.prefix), file];
    const ignored = await coverage.ignored(steps, AbortSignal.timeout(config.limits.scanMs));
    const unseen = [".git", ...coverage.names.toolFolders];
    const marked = await Promise.all(steps.map((step) => hasMarker(coverage, step)));
    const root = steps.find(
      (step, at) => ignored.includes(step) || marked[at] || coverage.leftOut.has(step) || unseen.includes(nameOf(step))
    );
    if (root === void 0 || root === file) return { path, covered: root === void 0 };
    return { path, covered: false, uncoveredRoot: shown(root.slice(coverage.prefix.length)) };
  });
  return location.catch(() => ({ path, covered: false }));
}
async function hasMarker(coverage, folder) {
  const found2 = await Promise.all(coverage.names.markers.map((name) => lookAt(coverage, `${folder}/${name}`)));
  return found2.some(Boolean);
}
async function resolved(path, links = 0) {
  const real = await realpath11(path).catch(() => void 0);
  if (real || dirname7(path) === path) return real ?? path;
  const parent = await resolved(dirname7(path), links);
  const here = join18(parent, basename4(path));
  const target = links < MAX_LINKS ? await readlink4(here).catch(() => void 0) : void 0;
  return target === void 0 ? here : resolved(resolve4(parent, target), links + 1);
}

// server-plugin/src/workspace/snapshots.ts
import { constants as constants5 } from "node:fs";
import { access as access3, realpath as realpath13 } from "node:fs/promises";
import { homedir as homedir5 } from "node:os";
import { join as join20 } from "node:path";

// server-plugin/src/workspace/survey.ts
import { realpath as realpath12, rm as rm8, writeFile as writeFile12 } from "node:fs/promises";
import { dirname as dirname8, join as join19, relative as relative6, sep as sep3 } from "node:path";

// server-plugin/src/workspace/coverage.ts
import { readdir as readdir9 } from "node:fs/promises";
var Coverage = class {
  index;
  /** Where ignore rules start: the root of the folder's repository, or the folder. Every path is from here. */
  top;
  /** The folder, ending in `/`; empty if it is the top. */
  prefix;
  /** Every file that the survey depended on, but for the repositories' indexes. */
  stamps;
  names = core((core2) => core2.workspaceCoverageNames());
  repositories = [];
  /** The folders below the top that have a repository of their own. */
  nested = /* @__PURE__ */ new Set();
  /** Virtual environments, caches and DSH's home. */
  leftOut = /* @__PURE__ */ new Set();
  /** Each .gitignore and marker that the survey saw, and those of them that are themselves ignored. */
  ruleFiles = /* @__PURE__ */ new Set();
  ignoredRuleFiles = /* @__PURE__ */ new Set();
  /** Tracked paths that listing would not find: ignored, left out or deleted. */
  forced = /* @__PURE__ */ new Set();
  #isOutdated = false;
  constructor(index, top, prefix2, stamps) {
    this.index = index;
    this.top = top;
    this.prefix = prefix2;
    this.stamps = stamps;
  }
  async git(args, call) {
    return (await this.index.git(this.top, args, { records: ALL, ...call })).records;
  }
  get pathspec() {
    return this.prefix ? ["--", `:(literal)${shown(this.prefix)}`] : [];
  }
  /** Lists files that are not in the index. Rule files are listed even if ignored, so that a new one is noticed. */
  listOthers(flags, call) {
    const { toolFolders, markers } = this.names;
    const below = (name) => this.prefix ? core((core2) => core2.workspaceNestedExcludes(shown(this.prefix), name)).trimEnd() : name;
    const rules = [...toolFolders.map(below), ...[".gitignore", ...markers].map((name) => `!${name}`)];
    const excludes = ["--exclude-standard", ...rules.map((rule) => `--exclude=${rule}`)];
    return this.git(["ls-files", "-z", "--others", ...flags, ...excludes, ...this.pathspec], call);
  }
  /** Those of `paths` that an ignore rule matches. */
  async ignored(paths, signal) {
    if (paths.length === 0) return [];
    const input = paths.map((path) => `./${path}`);
    const found2 = await this.git(["check-ignore", "--no-index", "-z", "--stdin"], {
      input,
      mayFindNothing: true,
      signal
    });
    return found2.map((path) => path.slice(2));
  }
  isRuleFile(path) {
    const name = nameOf(path);
    return name === ".gitignore" || this.names.markers.includes(name);
  }
  isInLeftOut(path) {
    return this.leftOut.size > 0 && foldersOf(path, this.prefix).some((folder) => this.leftOut.has(folder));
  }
  /** For a path that git listed. */
  holds(path) {
    if (this.forced.has(path)) return true;
    return !path.endsWith("/") && !this.ignoredRuleFiles.has(path) && !this.isInLeftOut(path);
  }
  async isOutdated(signal) {
    this.#isOutdated ||= await this.stamps.changed();
    for (const repository of this.repositories) this.#isOutdated ||= await repository.tracksOtherFiles(signal);
    return this.#isOutdated;
  }
  /** Whether a path that git listed is a rule file or a repository that the survey did not see. */
  async isOutdatedBy(path) {
    if (!path.endsWith("/")) return !this.ruleFiles.has(path);
    return !this.nested.has(path.slice(0, -1)) || (await readdir9(onDisk(this.top, path))).length > 1;
  }
};

// server-plugin/src/workspace/survey.ts
var ANY_FILE = "tiller-any-file";
var LISTING_ALLOWANCE = 3;
var pathFrom = (top, path) => rawOf(relative6(top, path).replaceAll(sep3, "/"));
async function survey(config, index, signal) {
  const stamps = new Stamps();
  await stamps.add([config.folder]);
  const repository = await Repository.around(config.folder, stamps);
  let rules = "";
  const addRules = (more) => {
    rules += `${more}
`;
    return writeFile12(index.excludes, rules, "latin1");
  };
  const userRules = await userExcludes(repository, stamps, signal);
  await addRules(`${userRules}
${await repository?.excludes(stamps) ?? ""}`);
  let coverage = new Coverage(index, config.folder, "", stamps);
  if (repository && repository.root !== config.folder) {
    const part = new Coverage(index, repository.root, `${pathFrom(repository.root, config.folder)}/`, stamps);
    const above = [".", ...foldersOf(part.prefix, "")];
    await stamps.add(above.map((folder) => onDisk(part.top, `${folder}/.gitignore`)));
    const isPlain = part.prefix.split("/").includes(".git") || (await part.ignored([part.prefix + ANY_FILE], signal)).length > 0;
    if (isPlain) {
      rules = "";
      await addRules(await userExcludes(void 0, stamps, signal));
    } else coverage = part;
  }
  const stores = await realpath12(dirname8(dirname8(index.store.path)));
  for (const own of [stores, await realpath12(config.home)])
    if (isInside(config.folder, own)) coverage.leftOut.add(pathFrom(coverage.top, own));
  const tracked = /* @__PURE__ */ new Map();
  if (repository) {
    coverage.repositories.push(repository);
    tracked.set(coverage.prefix, await repository.tracked(config.folder, index.folder, signal));
  }
  const enter = async (folder) => {
    const nested = await Repository.at(join19(coverage.top, shown(folder)), stamps);
    if (!nested) return;
    coverage.repositories.push(nested);
    tracked.set(`${folder}/`, await nested.tracked(nested.root, index.folder, signal));
    await addRules(rulesIn(folder, await nested.excludes(stamps)));
  };
  const listed = await listAll(coverage, config.limits.files, signal, enter);
  const { ruleFiles, ignoredRuleFiles } = coverage;
  await each(
    listed,
    (path) => coverage.isRuleFile(path) && !coverage.isInLeftOut(path) && ruleFiles.add(path)
  );
  for (const path of await coverage.ignored([...ruleFiles], signal)) ignoredRuleFiles.add(path);
  const markers = [];
  await each(listed, (path) => isMarker(coverage, path) && markers.push(path));
  await stamps.add([...ruleFiles, ...markers].map((path) => onDisk(coverage.top, path)));
  for (const folder of coverage.leftOut)
    await addRules(/[\n\r]/.test(folder) ? "" : `/${folder.replace(/[\\*?[ ]/g, "\\$&")}/`);
  const files = /* @__PURE__ */ new Set();
  await each(listed, (path) => coverage.holds(path) && files.add(path));
  for (const [prefix2, records] of tracked) await addTracked(coverage, files, prefix2, records, enter);
  if (files.size > config.limits.files)
    throw new Refused({ kind: "tooManyFiles", limit: config.limits.files });
  return { coverage, files };
}
var rulesIn = (folder, rules) => core((core2) => core2.workspaceNestedExcludes(folder, rules));
var isMarker = ({ names, prefix: prefix2 }, path) => names.markers.some((marker) => path.endsWith(marker) && nameOf(path) === marker) && path.includes("/", prefix2.length);
async function listAll(coverage, limit, signal, onNested) {
  const env = { GIT_INDEX_FILE: join19(coverage.index.folder, "survey") };
  await rm8(env.GIT_INDEX_FILE, { force: true });
  for (; ; ) {
    const records = LISTING_ALLOWANCE * limit;
    const listed = await coverage.listOthers([], { env, records, signal });
    if (listed.length === records) throw new Refused({ kind: "tooManyFiles", limit });
    const folders = [];
    await each(listed, (path) => {
      if (path.endsWith("/")) folders.push(path);
      else if (isMarker(coverage, path)) coverage.leftOut.add(parentOf2(path));
    });
    const found2 = folders.filter((path) => !coverage.isInLeftOut(path)).map((path) => path.slice(0, -1)).filter((folder) => !coverage.nested.has(folder));
    if (found2.length === 0) return listed;
    for (const folder of found2) {
      coverage.nested.add(folder);
      await onNested(folder);
    }
    const input = found2.map((folder) => `100644 ${EMPTY_TREE}	${folder}/${ANY_FILE}`);
    await coverage.git(["update-index", "-z", "--index-info"], { env, input, signal });
  }
}
async function addTracked(coverage, files, prefix2, records, enter) {
  const unlisted = /* @__PURE__ */ new Map();
  await each(records, (record) => {
    const path = prefix2 + record.slice(2);
    if (files.has(path) || coverage.nested.has(path) || path.endsWith("/")) return;
    if (!core((core2) => core2.workspaceIsBytecode(path)))
      unlisted.set(path, { isSparse: record.startsWith("S") });
  });
  const folders = [];
  await eachAtOnce(unlisted, async ([path, { isSparse }]) => {
    const found2 = await lookAt(coverage, path);
    if (!found2 && isSparse) return;
    if (found2?.isDirectory()) folders.push(path);
    coverage.forced.add(path);
    files.add(path);
  });
  for (const folder of folders) await enter(folder);
}

// server-plugin/src/workspace/scanner.ts
var FEW_FILES = 2e3;
var QUICK_MS = 100;
var NO_OBJECT = "0".repeat(40);
var Scanner = class {
  index;
  #config;
  #last;
  #count = 0;
  #listingMs = 0;
  #isPublished = false;
  /** Tracked files that are not on disk. If one is ignored, git would not report its return. */
  #absent = /* @__PURE__ */ new Set();
  #unreadable = /* @__PURE__ */ new Map();
  #backdated = /* @__PURE__ */ new Map();
  constructor(config, index) {
    this.#config = config;
    this.index = index;
  }
  /** False once a sweep, or the person, has removed what the index refers to. */
  async isIntact() {
    if (!this.#last) return true;
    const { store, path, excludes } = this.index;
    return !(await Promise.all([store.use(this.#last.id), exists(path), exists(excludes)])).includes(false);
  }
  /** The last scan's, unless a file that it depended on has changed. */
  async validCoverage(signal) {
    const coverage = this.#last?.coverage;
    return coverage && await this.isIntact() && !await coverage.isOutdated(signal) ? coverage : void 0;
  }
  async scan(signal) {
    const start = Date.now();
    const rewritten = await this.#rewritten(start);
    const { coverage, edits } = await this.#recheck(rewritten, signal) ?? await this.#resurvey(rewritten, signal);
    let id = this.#last?.id;
    if (await this.#apply(coverage, edits, rewritten, signal) || !id) {
      id = await this.#writeTree(coverage, signal);
      this.#isPublished = false;
    }
    await this.index.dateBefore(start);
    if (!this.#isPublished && this.#backdated.size === 0) {
      await this.index.publish();
      this.#isPublished = true;
    }
    this.#last = { id, coverage, keptBytes: edits.keptBytes };
    return this.#last;
  }
  /** The backdated files that have been written again. */
  async #rewritten(start) {
    const coverage = this.#last?.coverage;
    const paths = [];
    if (!coverage) return paths;
    await eachAtOnce(this.#backdated, async ([path, before]) => {
      const changed = stampOf(await lookAt(coverage, path)) !== stampOf(before);
      if (changed) paths.push(path);
      if (changed || before.ctimeMs < start - TICK_MS) this.#backdated.delete(path);
    });
    return paths;
  }
  /** The usual scan. Gives nothing if the last survey no longer stands. */
  async #recheck(rewritten, signal) {
    const coverage = this.#last?.coverage;
    if (!coverage || await coverage.isOutdated(signal)) return void 0;
    const listed = await this.#listChanged(coverage, signal);
    if (listed.length > this.#config.limits.files) return void 0;
    const paths = /* @__PURE__ */ new Set([...rewritten, ...this.#absent]);
    const rules = [];
    await each(listed, (path) => {
      if (coverage.holds(path)) paths.add(path);
      if ((path.endsWith("/") || coverage.isRuleFile(path)) && !coverage.isInLeftOut(path)) {
        if (!coverage.forced.has(path)) rules.push(path);
      }
    });
    for (const path of rules) if (await coverage.isOutdatedBy(path)) return void 0;
    const edits = await editsFor(coverage, paths, this.#config.limits, signal);
    edits.remove = edits.remove.filter((path) => !this.#absent.has(path));
    return edits.hasNewRepository ? void 0 : { coverage, edits };
  }
  async #listChanged(coverage, signal) {
    const call = { signal, records: this.#config.limits.files + 1 };
    const start = performance.now();
    const listed = this.#count <= FEW_FILES && this.#listingMs <= QUICK_MS ? await coverage.listOthers(["--modified"], call) : await Promise.all([this.#listModified(coverage, signal), coverage.listOthers([], call)]).then(
      ([modified, others]) => modified.concat(others)
    );
    this.#listingMs = performance.now() - start;
    return listed;
  }
  async #listModified(coverage, signal) {
    const compare = ["diff-files", "-z", "--name-only", "--ignore-submodules"];
    const { records, complaint } = await this.index.git(coverage.top, compare, { records: ALL, signal });
    return complaint ? records.concat(await coverage.git(["ls-files", "-z", "-m"], { signal })) : records;
  }
  async #resurvey(rewritten, signal) {
    const { coverage, files } = await survey(this.#config, this.index, signal);
    const held = await coverage.git(["ls-files", "-z"], { signal });
    const stale = new Set(rewritten);
    if (held.length > 0) await each(await this.#listModified(coverage, signal), (path) => stale.add(path));
    const dropped = [];
    await each(held, (path) => {
      if (!files.has(path)) dropped.push(path);
      else if (!stale.has(path)) files.delete(path);
    });
    const edits = await editsFor(coverage, files, this.#config.limits, signal);
    edits.remove = edits.remove.concat(dropped);
    this.#absent.clear();
    this.#unreadable.clear();
    return { coverage, edits };
  }
  /** Whether the index changed. */
  async #apply(coverage, edits, rewritten, signal) {
    const isCapped = !trialHolding(this.#config.folder);
    if (edits.keep.length > 0 && isCapped && await isFull(this.#config.home))
      throw new Refused({ kind: "storeFull" });
    const entries = rewritten.map((path) => `0 ${NO_OBJECT}	${path}`);
    await each(edits.remove, (path) => {
      entries.push(`0 ${NO_OBJECT}	${path}`);
      this.#unreadable.delete(path);
      if (coverage.forced.has(path)) this.#absent.add(path);
    });
    for (const [path, id] of edits.unreadable) {
      if (this.#unreadable.get(path) !== id) entries.push(`100644 ${id}	${path}`);
      this.#unreadable.set(path, id);
      this.#absent.delete(path);
    }
    for (const paths of [edits.keep, edits.hash])
      await each(paths, (path) => {
        this.#absent.delete(path);
        this.#unreadable.delete(path);
      });
    await each(edits.backdated, ([path, found2]) => this.#backdated.set(path, found2));
    const update = ["update-index", "-z", "--add", "--remove", "--replace"];
    const steps = [
      [["--index-info"], entries],
      [["--stdin"], edits.keep],
      [["--info-only", "--stdin"], edits.hash]
    ];
    for (const [flags, input] of steps)
      if (input.length > 0) await coverage.git([...update, ...flags], { input, signal });
    return steps.some(([, input]) => input.length > 0);
  }
  async #writeTree(coverage, signal) {
    const { files: limit } = this.#config.limits;
    this.#count = await this.index.count();
    if (this.#count > limit) throw new Refused({ kind: "tooManyFiles", limit });
    const prefix2 = coverage.prefix && this.#count > 0 ? [`--prefix=${shown(coverage.prefix)}`] : [];
    const { bytes } = await this.index.git(coverage.top, ["write-tree", "--missing-ok", ...prefix2], {
      signal
    });
    const id = bytes.toString().trim();
    await this.index.store.add(id, this.index.folder);
    return id;
  }
};

// server-plugin/src/workspace/snapshots.ts
var TRIES = ["shared", "shared", "shared", "nothing"];
var Snapshots = class {
  #config;
  #store;
  #scanner;
  #queue = new Queue();
  #next;
  /** The last failure at a limit. It stands until its time is up or the folder's ignore rules change. */
  #resting;
  constructor(config, store) {
    this.#config = config;
    this.#store = store;
  }
  /** Callers share a scan only if it has not begun. */
  take() {
    this.#next ??= this.#queue.run(() => {
      this.#next = void 0;
      return this.#takeNow();
    });
    return this.#next;
  }
  /** Runs `work` between scans, which change the files that a coverage uses. It scans only if it must. */
  withCoverage(work) {
    return this.#queue.run(async () => {
      const valid = await this.#scanner?.validCoverage(AbortSignal.timeout(this.#config.limits.scanMs));
      if (valid) return work(valid);
      const outcome = await this.#takeNow();
      return work("why" in outcome ? void 0 : outcome.coverage);
    });
  }
  async #takeNow() {
    const { folder, limits } = this.#config;
    const resting = this.#resting;
    if (resting && performance.now() < resting.until && !await resting.rules.changed()) return resting;
    const start = performance.now();
    try {
      const scan = await this.#scan();
      sweepLater(this.#config, scan.keptBytes);
      return scan;
    } catch (error) {
      const why = failureOf(error);
      if (why.kind === "tooManyFiles" || why.kind === "tooLarge" || why.kind === "tooSlow") {
        const now = performance.now();
        this.#resting = { why, until: now + limits.restFactor * (now - start), rules: new Stamps() };
        await this.#resting.rules.add([join20(folder, ".gitignore"), join20(folder, ".git", "info", "exclude")]);
      }
      sweepLater(this.#config, why.kind === "storeFull" ? limits.storeBytes : 0);
      return { why };
    }
  }
  async #scan() {
    const { scanMs } = this.#config.limits;
    const signal = AbortSignal.timeout(scanMs);
    let failure;
    for (const from of TRIES) {
      try {
        if (this.#scanner && !await this.#scanner.isIntact()) await this.#dropScanner();
        if (!this.#scanner) {
          await checkFolder(this.#config.folder);
          this.#scanner = new Scanner(this.#config, await OwnIndex.open(this.#store, from));
        }
        return await this.#scanner.scan(signal);
      } catch (error) {
        await this.#dropScanner();
        if (error instanceof Refused) throw error;
        if (signal.aborted) throw new Refused({ kind: "tooSlow", seconds: Math.ceil(scanMs / 1e3) });
        failure = error;
      }
    }
    throw failure;
  }
  async #dropScanner() {
    await this.#scanner?.index.close();
    this.#scanner = void 0;
  }
};
async function checkFolder(folder) {
  await access3(`${folder}/.`, constants5.R_OK | constants5.X_OK).catch(() => {
    throw new Refused({ kind: "noFolder" });
  });
  const [real, home] = await Promise.all([realpath13(folder), realpath13(homedir5()).catch(homedir5)]);
  const why = core((core2) => core2.workspaceRefusal(real, home));
  if (why) throw new Refused(why);
}

// server-plugin/src/workspace/workspace.ts
var workspaces = /* @__PURE__ */ new Map();
function workspaceIn(home, folder) {
  const key = `${realOr(home)}\0${folder}`;
  const workspace = workspaces.get(key) ?? openWorkspace({ folder, home, limits: core((core2) => core2.workspaceLimits()) });
  workspaces.set(key, workspace);
  return workspace;
}
function realOr(path) {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve5(path);
  }
}
async function keptSnapshot(trial) {
  const id = await readFile11(keptMarkOf(trial), "utf8").catch(() => void 0);
  if (id) await utimes4(keptMarkOf(trial), /* @__PURE__ */ new Date(), /* @__PURE__ */ new Date()).catch(() => {
  });
  return id;
}
function openWorkspace(config) {
  const store = Store.of(config.home, config.folder);
  const snapshots = new Snapshots(config, store);
  const history = new History(store, config.limits);
  const trial = trialHolding(config.folder);
  return {
    ...openRewrites(config, store, snapshots),
    async snapshot() {
      const kept = trial && await keptSnapshot(trial);
      if (kept) return { kind: "taken", id: kept };
      const outcome = await snapshots.take();
      return "why" in outcome ? { kind: "failed", why: outcome.why } : { kind: "taken", id: outcome.id };
    },
    changes: (from, to, options) => history.changes(from, to, options),
    diff: (from, to, path) => history.diff(from, to, path),
    patch: (from, to, without) => history.patch(from, to, without),
    read: (id, path) => history.read(id, path),
    search: (id, query) => history.search(id, query),
    locate: (path, held) => locate(config, snapshots, path, held)
  };
}
function blindWorkspace(message) {
  const unknown = async () => void 0;
  return {
    ...NO_REWRITES,
    snapshot: async () => ({ kind: "failed", why: { kind: "other", message } }),
    changes: unknown,
    diff: unknown,
    patch: unknown,
    read: unknown,
    search: unknown,
    locate: async (path) => ({ path, covered: false })
  };
}

// server-plugin/src/workspace/trial/apply.ts
import { writeFile as writeFile13 } from "node:fs/promises";
import { join as join21 } from "node:path";

// server-plugin/src/workspace/trial/failure.ts
var TrialFailed = class extends Error {
  constructor(why) {
    super(why.kind);
    this.why = why;
  }
  why;
};
var trialFailureOf = (error) => error instanceof TrialFailed ? error.why : { kind: "copy", why: copyFailureOf(error) };
async function snapshotOf2(workspace) {
  const snapshot = await workspace.snapshot();
  if (snapshot.kind === "failed") throw new TrialFailed({ kind: "snapshot", why: snapshot.why });
  return snapshot.id;
}

// server-plugin/src/workspace/trial/apply.ts
var REMOVED = `0 ${"0".repeat(40)}`;
function versionIn(listing, path) {
  const file = listing.get(path);
  return file && { blob: file.id, mode: Number.parseInt(file.mode, 8), bytes: file.bytes };
}
async function snapshotApplied(trial, rewrite) {
  const filed = await trial.read(`applied-${rewrite}`);
  if (filed) return filed;
  const latest2 = await trial.read("applying");
  if (latest2) await trial.write(`applied-${rewrite}`, latest2);
  return latest2;
}
async function merge(trial, origin, lastApply) {
  const { home } = trial;
  const folder = trial.workspace(origin);
  const workspace = workspaceIn(home, origin.workspace);
  const [own, store] = [Store.of(home, folder), Store.of(home, origin.workspace)];
  const [end, from] = await Promise.all([snapshotOf2(workspaceIn(home, folder)), snapshotOf2(workspace)]);
  const { scanMs, listedChanges } = core((c) => c.workspaceLimits());
  const signal = AbortSignal.timeout(scanMs);
  const listOwn = lister(own, signal);
  const [before, applied, after, now] = await Promise.all([
    listOwn(origin.start),
    listOwn(lastApply && await snapshotApplied(trial, lastApply) || origin.start),
    listOwn(end),
    lister(store, signal)(from)
  ]);
  const changed = [];
  await each(/* @__PURE__ */ new Set([...before.keys(), ...applied.keys(), ...after.keys()]), (path) => {
    const next = after.get(path);
    const differs = (old) => old.get(path)?.id !== next?.id || old.get(path)?.mode !== next?.mode;
    if (differs(before) || differs(applied)) changed.push(path);
  });
  if (changed.length > listedChanges) throw new TrialFailed({ kind: "tooManyChanges" });
  const scratch = await store.open();
  try {
    const [conflicts, left] = [[], []];
    const merged = /* @__PURE__ */ new Map();
    for (const path of changed) {
      const change = { path, old: versionIn(before, path), new: versionIn(after, path) };
      const how = core(
        (c) => c.trialMergeFile({ change, applied: versionIn(applied, path), now: versionIn(now, path) })
      );
      const blob = how.kind === "lines" ? await mergeLines(how, own, store, scratch) : void 0;
      if (how.kind === "take") merged.set(path, how.version ?? void 0);
      else if (how.kind === "leave") left.push({ path: shown(path), why: how.why });
      else if (how.kind === "lines" && blob) merged.set(path, { blob, mode: how.mode });
      else conflicts.push(shown(path));
    }
    const taken = [...merged].filter(([path, file]) => file && file.blob !== now.get(path)?.id);
    await store.takeFrom(
      own,
      taken.flatMap(([, file]) => file?.blob ?? [])
    );
    const entries = [...merged].map(
      ([path, file]) => `${file ? `${file.mode.toString(8)} ${file.blob}` : REMOVED}	${path}`
    );
    const env = { GIT_INDEX_FILE: join21(scratch, "index") };
    await store.git(["read-tree", from], { env });
    await store.git(["update-index", "-z", "--index-info"], { env, input: entries.sort() });
    const to = (await store.git(["write-tree", "--missing-ok"], { env })).bytes.toString().trim();
    await store.add(to, scratch);
    const request = { from, to, paths: [...merged.keys()].map(shown), toTime: void 0 };
    const [changes, rewrite] = await Promise.all([
      workspace.changes(from, to),
      workspace.previewRewrite(request)
    ]);
    if (!changes || !rewrite) throw new Error("the merged files could not be read");
    return {
      end,
      request,
      preview: core((c) => c.trialApplyPreview({ changes: changes.files, rewrite, conflicts, left }))
    };
  } finally {
    await removeTree(scratch);
  }
}
async function mergeLines({ versions, now }, own, store, scratch) {
  const save2 = async (holder, blob, name) => {
    await writeFile13(join21(scratch, name), (await holder.git(["cat-file", "blob", blob])).bytes);
    return join21(scratch, name);
  };
  const merged = await save2(store, now, "merged");
  const files = await Promise.all(versions.map((blob, at) => save2(own, blob, `version-${at}`)));
  for (let at = 1; at < files.length; at++) {
    const step = files.slice(at - 1, at + 1);
    if (!await store.git(["merge-file", "--quiet", merged, ...step]).catch(() => void 0))
      return void 0;
  }
  return (await store.git(["hash-object", "-w", "--no-filters", merged])).bytes.toString().trim();
}

// server-plugin/src/workspace/trial/copy.ts
import { mkdir as mkdir15, realpath as realpath14, statfs as statfs2 } from "node:fs/promises";
import { homedir as homedir6 } from "node:os";
import { dirname as dirname10, join as join24 } from "node:path";

// server-plugin/src/workspace/trial/gaps.ts
import { stat as stat9 } from "node:fs/promises";
import { dirname as dirname9, join as join22, relative as relative7, sep as sep4 } from "node:path";
var whenChanged = (found2) => found2.isFile() && found2.nlink === 1 ? found2.ctimeMs : found2.mtimeMs;
var whenWritten = (found2) => found2.mtimeMs;
var statOrParent = (path) => stat9(path).catch(() => statOrParent(dirname9(path)));
async function latest(top, paths, dating) {
  let last = 0;
  await eachAtOnce(paths, async (path) => {
    const found2 = await statOrParent(join22(top, path));
    last = Math.max(last, Math.floor(dating(found2)));
  });
  return last;
}
async function codeIn(source, paths) {
  const prefix2 = source === "." ? "" : `${source}/`;
  const code = [];
  await each(paths, (path) => {
    if (path.startsWith(prefix2) && core((c) => c.solIsCodeUnderTest(path.slice(prefix2.length))))
      code.push(path);
  });
  return code;
}
async function gapsOf(trial, origin) {
  const kept = await trial.read("kept") && await trial.read("gaps.json");
  if (kept) return JSON.parse(kept);
  const top = trial.move(origin).to;
  const whole = workspaceIn(trial.home, top);
  const [from, to] = [origin.wholeStart ?? origin.start, await snapshotOf2(whole)];
  const changes = await whole.changes(from, to, { withLines: false });
  if (!changes) throw new TrialFailed({ kind: "gone" });
  const changed = changes.files.map(({ path }) => path);
  const part = relative7(origin.top, origin.workspace).replaceAll(sep4, "/");
  const outside = part ? changed.filter((path) => !path.startsWith(`${part}/`)) : [];
  const duplicates = [];
  const installs = { borrowed: new Map(origin.installs) };
  for (const { source, installed } of await changedDuplicates(top, installs, changed, origin.top)) {
    const code = await codeIn(source, changed);
    if (code.length === 0) continue;
    const all = await whole.search(to, { globs: ["**"], limit: ALL });
    if (!all) throw new TrialFailed({ kind: "gone" });
    duplicates.push({
      source,
      changedAt: await latest(top, code.concat(await codeIn(source, all)), whenChanged),
      installedAt: await latest(top, installed.map(shown), whenWritten)
    });
  }
  return { lacks: origin.lacks, duplicates, outside };
}

// server-plugin/src/workspace/trial/unkept.ts
import { cp, mkdir as mkdir14, rename as rename7 } from "node:fs/promises";
import { join as join23 } from "node:path";
var unkeptOf = (trial) => join23(trial.path, "unkept");
async function setAsideUnkept(trial, origin, end) {
  const [folder, aside] = [trial.move(origin).to, unkeptOf(trial)];
  const { scanMs } = core((c) => c.workspaceLimits());
  const list = lister(Store.of(trial.home, folder), AbortSignal.timeout(scanMs));
  const [before, after] = await Promise.all([list(origin.wholeStart ?? origin.start), list(end)]);
  for (const [path, { id, bytes }] of after) {
    if (id === before.get(path)?.id) continue;
    if (bytes !== void 0 && !core((c) => c.workspaceLooksSecret(path))) continue;
    await mkdir14(onDisk(aside, parentOf2(path)), { recursive: true, mode: 448 });
    await rename7(onDisk(folder, path), onDisk(aside, path)).catch((error) => {
      if (error.code !== "ENOENT") throw error;
    });
  }
}
async function bringBackUnkept(trial, origin) {
  const aside = unkeptOf(trial);
  if (await exists(aside)) await cp(aside, trial.move(origin).to, { recursive: true, verbatimSymlinks: true });
}

// server-plugin/src/workspace/trial/copy.ts
var LONGEST_COPY_MS = 15 * 60 * 1e3;
var MOST_LACKS_NOTED = 100;
async function originalOf(home, named) {
  const [workspace, userHome] = await Promise.all([realpath14(named), realpath14(homedir6()).catch(homedir6)]);
  if (isWithin(workspace, home)) throw new CopyFailed({ kind: "holdsHome" });
  const repository = await Repository.around(workspace, new Stamps());
  const isProject = repository && ![home, userHome].some((folder) => isWithin(repository.root, folder));
  const isPart = isProject && repository.root !== workspace && await repository.tracksAnyIn(workspace);
  return { v: 1, workspace, named, top: isPart ? repository.root : workspace };
}
async function sourceOf({ top }, store, wanted, now, signal) {
  const files = await filesOf({ snapshot: "", replaced: [] }, now, async () => wanted);
  return { workspace: top, store, files, layout: await layoutOf(top, files, now, signal), signal };
}
async function measure(dshHome2, named, copies) {
  const home = await realpath14(dshHome2);
  const original = await originalOf(home, named);
  const snapshot = await snapshotOf2(workspaceIn(home, original.top));
  const [store, signal] = [Store.of(home, original.top), AbortSignal.timeout(LONGEST_COPY_MS)];
  const listing = await lister(store, signal)(snapshot);
  const source = await sourceOf(original, store, listing, listing, signal);
  let bytesEach = await borrowedBytes(source);
  for (const { bytes = 0 } of source.files.stored.values()) bytesEach += bytes;
  await sweepTrials(home).catch(() => {
  });
  const { bavail, bsize } = await statfs2(home);
  const why = core((c) => c.trialRoomRefusal({ copies, bytesEach, freeBytes: bavail * bsize }));
  if (why) throw new TrialFailed(why);
  return snapshot;
}
async function fill(trial, original, from, snapshot) {
  const { home } = trial;
  const signal = AbortSignal.timeout(LONGEST_COPY_MS);
  const own = Store.of(home, trial.workspace(original));
  const listOriginal = lister(Store.of(home, original.top), signal);
  const now = await listOriginal(await snapshotOf2(workspaceIn(home, original.top)));
  const source = await sourceOf(original, own, await lister(from, signal)(snapshot), now, signal);
  await removeTree(trial.copy);
  const scratch = await own.open();
  try {
    await own.takeFrom(
      from,
      [...source.files.stored.values()].map(({ id }) => id)
    );
    const tooLarge2 = await fillMoved(source, trial.move(original), scratch);
    await mkdir15(trial.workspace(original), { recursive: true });
    const { borrowed, lacks } = source.layout;
    return {
      lacks: [...lacks.map(shown), ...tooLarge2].slice(0, MOST_LACKS_NOTED),
      installs: [...borrowed].filter(([, part]) => part === "packages" || part === "environment")
    };
  } finally {
    await removeTree(scratch);
  }
}
async function makeCopy(trial, named, snapshot) {
  if (trial.origin) return trial.workspace(trial.origin);
  const original = await originalOf(trial.home, named);
  const folder = trial.workspace(original);
  try {
    await mkdir15(trial.path, { recursive: true, mode: 448 });
    const filled = await fill(trial, original, Store.of(trial.home, original.top), snapshot);
    const start = await snapshotOf2(workspaceIn(trial.home, folder));
    const whole = trial.move(original).to;
    const wholeStart = whole === folder ? void 0 : await snapshotOf2(workspaceIn(trial.home, whole));
    const origin = { ...original, ...filled, start, wholeStart };
    await trial.write("trial.json", JSON.stringify(origin));
    return folder;
  } catch (error) {
    await removeTree(trial.path).catch(() => {
    });
    throw error;
  }
}
async function keptWhole(trial) {
  const snapshot = await trial.read("kept-whole");
  if (!snapshot) throw new TrialFailed({ kind: "gone" });
  return snapshot;
}
async function removeCopy(trial) {
  const { origin, state } = trial;
  if (!origin || state === "removed") return;
  const folder = trial.workspace(origin);
  const end = await snapshotOf2(workspaceIn(trial.home, folder));
  if (!await trial.read("kept")) {
    await trial.write("gaps.json", JSON.stringify({ v: 1, ...await gapsOf(trial, origin) }));
    await trial.write("kept-whole", await snapshotOf2(workspaceIn(trial.home, trial.move(origin).to)));
  }
  await trial.write("removing", "");
  await trial.write("kept", end);
  await setAsideUnkept(trial, origin, await keptWhole(trial));
  for (const part of [trial.copy, dirname10(trial.scratch().run)]) await removeTree(part);
  await mkdir15(folder, { recursive: true, mode: 448 });
  await trial.erase("removing");
}
async function restoreCopy(trial) {
  const { origin } = trial;
  if (!origin || trial.state === "present") return;
  await removeCopy(trial);
  await fill(trial, origin, Store.of(trial.home, trial.move(origin).to), await keptWhole(trial));
  await bringBackUnkept(trial, origin);
  await trial.erase("kept");
  await removeTree(unkeptOf(trial));
}
async function trialEnv(trial, origin) {
  const move = trial.move(origin);
  const env = movedEnv(move, trial.workspace(origin));
  const guard = await guardPython(join24(trial.path, "python"), {
    workspace: origin.top,
    copy: move.to,
    searchPath: env.PYTHONPATH ?? process.env.PYTHONPATH,
    refuses: true
  });
  return { ...env, ...guard.env };
}

// server-plugin/src/workspace/trial/index.ts
var trials = /* @__PURE__ */ new Map();
async function trialFiles(home, name) {
  const folder = await TrialFolder.named(home, name);
  const files = trials.get(folder.path) ?? new TrialFiles(folder);
  trials.set(folder.path, files);
  return files;
}
var TrialFiles = class {
  constructor(folder) {
    this.folder = folder;
  }
  folder;
  #queue = new Queue();
  #size;
  get state() {
    return this.folder.state;
  }
  make(workspace, snapshot) {
    return this.#queue.run(() => makeCopy(this.folder, workspace, snapshot));
  }
  remove() {
    return this.#queue.run(() => removeCopy(this.folder));
  }
  restore() {
    return this.#queue.run(() => restoreCopy(this.folder));
  }
  /** Never rejects. A trial that is at work is not scanned. */
  async describe(isAtWork) {
    const span = isAtWork ? void 0 : await this.#span().catch(() => void 0);
    const changes = await span?.snapshots.changes(span.start, span.end);
    const gaps = span && await gapsOf(this.folder, span.origin).catch(() => void 0);
    const { state } = this;
    if (state === "absent") return { bytes: 0, changes, gaps };
    if (this.#size?.state !== state || span && span.end !== this.#size.snapshot)
      this.#size = { state, snapshot: span?.end, bytes: await diskBytes([this.folder.path]) };
    return { bytes: this.#size.bytes, changes, gaps };
  }
  async diff(path) {
    const { snapshots, start, end } = await this.#span();
    return snapshots.diff(start, end, path);
  }
  /** The unified diff, which is saved as `file` too. */
  async patch() {
    const { snapshots, start, end } = await this.#span();
    const changes = await snapshots.changes(start, end);
    if (changes?.more) throw new TrialFailed({ kind: "tooManyChanges" });
    const hidden = changes?.files.flatMap(({ path, lines }) => lines ? [] : path) ?? [];
    const patch = changes && await snapshots.patch(start, end, hidden);
    if (!patch) throw new TrialFailed({ kind: "gone" });
    return { text: patch.toString(), file: await this.folder.write("changes.diff", patch), hidden };
  }
  /** `lastApply` names the rewrite of this trial's last apply that was not undone. */
  async preview(lastApply) {
    return (await merge(this.folder, this.#origin(), lastApply)).preview;
  }
  /** With `seen`, only if that is still the preview's key. There is no outcome if nothing was to be written. */
  async apply(lastApply, seen3, owner) {
    const origin = this.#origin();
    const { preview, request, end } = await merge(this.folder, origin, lastApply);
    if (!preview.key) return { preview, outcome: void 0 };
    const workspace = workspaceIn(this.folder.home, origin.workspace);
    await this.folder.write("applying", end);
    return { preview, outcome: await workspace.rewrite(request, seen3 ?? preview.key, owner) };
  }
  #origin() {
    const { origin } = this.folder;
    if (!origin) throw new TrialFailed({ kind: "gone" });
    return origin;
  }
  async #span() {
    const origin = this.#origin();
    const snapshots = workspaceIn(this.folder.home, this.folder.workspace(origin));
    return { origin, snapshots, start: origin.start, end: await snapshotOf2(snapshots) };
  }
};

// server-plugin/src/workspace/index.ts
function workspaceAt(ctx, path) {
  const home = dshHome(ctx);
  if (!home) return blindWorkspace("this DSH does not say where its home is");
  return workspaceIn(home, realOr(path));
}
var runInCopy = (ctx, agent, request) => runCopied(ctx, agent, request, (folder) => workspaceAt(ctx, folder));
function overlap(one, other) {
  return eitherHolds(realOr(one), realOr(other));
}

// server-plugin/src/gate/confinement.ts
import { resolve as resolve8 } from "node:path";

// server-plugin/src/host/file-tools.ts
import { isAbsolute as isAbsolute4, resolve as resolve7, sep as sep5 } from "node:path";

// server-plugin/src/host/working-directory.ts
import { resolve as resolve6 } from "node:path";
function withFolder(ctx, { session }, call) {
  const folder = ctx.get("workingDirectory")?.get(session);
  if (folder === void 0 || folder === session.header.cwd) return call;
  return { ...call, workdir: resolve6(folder, call.workdir ?? "") };
}
function foldersOfSession(ctx, { session }) {
  return [session.header.cwd, ctx.get("workingDirectory")?.get(session)].filter(
    (folder) => folder !== void 0
  );
}

// server-plugin/src/host/file-tools.ts
var PATH_ARGUMENT = /* @__PURE__ */ new Map([
  ["write", "file_path"],
  ["edit", "file_path"],
  ["str_replace_editor", "path"]
]);
function fileOf(ctx, agent, exec) {
  const path = Object(exec.arguments)[PATH_ARGUMENT.get(exec.name) ?? ""];
  if (typeof path !== "string") return void 0;
  return isAbsolute4(path) ? path : [foldersOfSession(ctx, agent).at(-1), path].join(sep5);
}
function writtenBy(agent, exec, result) {
  const argument = PATH_ARGUMENT.get(exec.name);
  if (!argument) return void 0;
  const path = Object(result?.value).path ?? Object(exec.arguments)[argument];
  return result?.isError === false && typeof path === "string" ? [resolve7(agent.session.header.cwd ?? "", path)] : [];
}

// server-plugin/src/gate/confinement.ts
var MAX_EARLIER_RUNS = 32;
var confiners = /* @__PURE__ */ new WeakMap();
var writesScratch = /* @__PURE__ */ new WeakMap();
var earlierRuns = /* @__PURE__ */ new WeakMap();
async function learnConfiner(ctx, agent) {
  const confiner = await confinerFor(ctx, agent);
  confiners.set(agent, confiner);
  return confiner;
}
async function learnAbout(ctx, exec, agent) {
  const file = fileOf(ctx, agent, exec);
  const confiner = exec.name === "bash" || file ? await learnConfiner(ctx, agent) : void 0;
  if (file && confiner) writesScratch.set(exec, await isScratchFile(confiner.folders().temp, file));
}
var knownConfiner = (agent, tool2) => tool2 === "bash" ? confiners.get(agent) : void 0;
function confinedRequest(agent, call, exec) {
  const runs = earlierRuns.get(agent.session);
  const earlier = runs?.size && call.escalates ? runs.get(runKeyOf(agent, call)) : void 0;
  const isFileTool = exec !== void 0 && writesScratch.has(exec);
  const confiner = isFileTool ? confiners.get(agent) : knownConfiner(agent, call.tool);
  if (!confiner) return { call, earlier };
  const { level, means, workspace } = confiner;
  const folders = [confiner.folders().temp, ...means === "namespaces" ? ["/tmp"] : []];
  const scratch = { folders, workspace, directory: directoryOf(agent, call) };
  return isFileTool ? { call: { ...call, scratch, writesScratch: writesScratch.get(exec) } } : { call: { ...call, scratch }, level, earlier };
}
var directoryOf = (agent, { tool: tool2, workdir }) => resolve8(knownConfiner(agent, tool2)?.workspace ?? agent.session.header.cwd ?? "", workdir ?? "");
function runKeyOf(agent, call) {
  const temp = knownConfiner(agent, call.tool)?.folders().temp;
  return core((c) => c.gateRunKey(call.input ?? "", directoryOf(agent, call), temp));
}
function rememberRun({ session }, key, end) {
  const runs = earlierRuns.get(session) ?? /* @__PURE__ */ new Map();
  earlierRuns.set(session, runs);
  runs.delete(key);
  if (end) runs.set(key, end);
  for (const oldest of [...runs.keys()].slice(0, -MAX_EARLIER_RUNS)) runs.delete(oldest);
}

// server-plugin/src/gate/request.ts
import { isDeepStrictEqual } from "node:util";

// server-plugin/src/host/tools.ts
var SHELL_TOOL = process.platform === "win32" ? "pwsh" : "bash";
var INPUT_ARGUMENT = /* @__PURE__ */ new Map([
  ["bash", "command"],
  ["pwsh", "command"],
  ["str_replace_editor", "command"],
  ["terminal_send", "text"],
  ["run_code", "code"]
]);
function narrowCall({
  name,
  arguments: written
}) {
  const args = Object(written);
  const input = args[INPUT_ARGUMENT.get(name) ?? ""];
  return {
    tool: name,
    ...typeof input === "string" && { input },
    ...typeof args.workdir === "string" && { workdir: args.workdir },
    unsubmitted: args.submit === false,
    escalates: Boolean(args.sandbox_permissions)
  };
}

// server-plugin/src/gate/checkout.ts
var checkouts = /* @__PURE__ */ new WeakMap();
var knownCheckout = (exec) => checkouts.get(exec);
async function learnCheckout(exec, { session }) {
  const folder = session.header.cwd;
  if (!folder || checkouts.has(exec) || !narrowCall(exec).input?.includes("push")) return;
  const head = await git(["-C", folder, "symbolic-ref", "--short", "HEAD"]).catch(() => void 0);
  checkouts.set(exec, { folder, branch: head?.bytes.toString().trim() });
}

// server-plugin/src/gate/grants.ts
var RECORD = "tiller-allow";
var known = /* @__PURE__ */ new WeakMap();
function grantsOf(session) {
  const grants = known.get(session) ?? storedRecords(session, RECORD).flatMap((args) => core((c) => c.gateReadGrant(args, session.id)) ?? []);
  known.set(session, grants);
  return grants;
}
async function recordGrant(scope, agent, grant, lang) {
  const [commands, sessions] = [scope.get("commands"), scope.get("sessions")];
  known.set(agent.session, [...grantsOf(agent.session), grant]);
  if (!commands || !sessions) return;
  const record = core((c) => c.gateGrantRecord(grant, agent.id, lang));
  await writeRecord({ commands, sessions }, agent, { name: RECORD, ...record });
}

// server-plugin/src/gate/project-grants.ts
import { createHash as createHash9, randomUUID as randomUUID5 } from "node:crypto";
import { mkdirSync, readFileSync as readFileSync2, renameSync, writeFileSync } from "node:fs";
import { dirname as dirname11, join as join25 } from "node:path";
function fileFor(ctx, folder) {
  const name = createHash9("sha256").update(folder).digest("hex").slice(0, 24);
  return join25(dshHome(ctx) ?? "", "tiller", "allowed", `${name}.json`);
}
function stored(file) {
  try {
    return readFileSync2(file, "utf8");
  } catch {
    return "";
  }
}
function projectGrants(ctx, folder) {
  const text = stored(fileFor(ctx, folder));
  return text ? core((c) => c.gateProjectGrants(text, folder)) : [];
}
function recordProjectGrant(ctx, folder, grant) {
  const file = fileFor(ctx, folder);
  const draft = `${file}.${randomUUID5()}`;
  mkdirSync(dirname11(file), { recursive: true, mode: 448 });
  writeFileSync(
    draft,
    core((c) => c.gateWithProjectGrant(stored(file), folder, grant)),
    { flush: true }
  );
  renameSync(draft, file);
}

// server-plugin/src/gate/trial.ts
import { realpath as realpath15 } from "node:fs/promises";

// server-plugin/src/host/results.ts
function jobNotes({
  job,
  text = ""
}) {
  const lines = text.split("\n");
  const below = lines.slice(lines.findLastIndex((line) => !/^\[(sandbox: |some output was )/.test(line)) + 1);
  const notes = [job?.detail, ...below].join("\n");
  return {
    denied: notes.includes("[sandbox: file access denied"),
    neverRan: notes.includes("[sandbox: the sandbox runner itself failed"),
    lossy: notes.includes("[some output was dropped")
  };
}
function jobStatus(read) {
  const { job, outcome } = read;
  if (outcome === "cancellation-requested") return { kind: "stopped" };
  if (job.status === "killed" || job.status === "failed") return { kind: "cutShort" };
  if (job.status !== "completed") return { kind: "running" };
  if (jobNotes(read).neverRan) return { kind: "cutShort" };
  const code = /^exit code: (-?\d+)/.exec(job.detail ?? "")?.[1];
  return code === void 0 ? { kind: "unknown" } : { kind: "exited", code: Number(code) };
}

// server-plugin/src/host/confined-results.ts
function progressOf(result) {
  const value = Object(result.value);
  if (value.kind === "foreground") {
    const { exitCode, stdout, stderr, sandbox } = value;
    const end2 = { failed: exitCode !== 0, stdout: stdout.text, stderr: stderr.text };
    return { hasEnded: true, end: end2, hostDenied: sandbox?.denied === true };
  }
  if (value.kind === "background" || value.kind === "promoted") {
    const { jobId, output = "" } = value;
    return { job: jobId, hasEnded: false, end: { failed: false, stdout: output, stderr: "" } };
  }
  if (!value.job) return void 0;
  const status = jobStatus(value);
  const end = { failed: status.kind === "exited" && status.code !== 0, stdout: value.text ?? "", stderr: "" };
  return { job: value.job.id, hasEnded: status.kind !== "running", end, hostDenied: jobNotes(value).denied };
}
function refusedResult(message) {
  return { isError: true, content: [{ type: "text", text: `Error: ${message}` }], error: { message } };
}
function withNote(exec, result, decision, note, heading) {
  const [first, ...rest] = decision.content ?? result.content;
  if (exec.agent && (exec.parent !== void 0 || decision.kind !== "accept" || "value" in decision)) {
    const told = notice(exec.agent.session, note, heading());
    return { ...decision, additionalContexts: [...decision.additionalContexts ?? [], told] };
  }
  return { ...decision, content: [{ type: "text", text: `${note}
${first?.text ?? ""}` }, ...rest] };
}

// server-plugin/src/gate/trial.ts
var BYPASSED = "This command ran unconfined, because this session's bash tool bypasses DSH's shell. Tell the user.";
var staying = /* @__PURE__ */ new WeakMap();
var staysInCopy = (exec) => staying.get(exec);
var folderOf = (ctx, agent) => rootOf(ctx, agent).session.header.cwd ?? "";
async function learnIfStaysInCopy(ctx, exec, agent) {
  const folder = folderOf(ctx, agent);
  const trial = TrialFolder.holding(folder);
  const original = trial?.origin?.top;
  const file = fileOf(ctx, agent, exec);
  if (!trial || !original || !file && exec.name !== "bash") return;
  const temporary = await tempFolders();
  if (file) {
    const isIn = async (folders) => (await Promise.all(folders.map((one) => leadsInto(one, file)))).includes(true);
    const isScratch = await isIn(temporary) && !await isIn([original, trial.home]);
    return void staying.set(exec, isScratch || await isIn([await realpath15(folder), trial.scratch().temp]));
  }
  const means = (await confinerFor(ctx, agent, folder))?.means;
  staying.set(
    exec,
    means && core((c) => c.confineLevel(means, original, temporary)) !== "none" || void 0
  );
}
async function envOfTrial(ctx, agent) {
  const trial = TrialFolder.holding(folderOf(ctx, agent));
  const origin = trial?.origin;
  return trial && origin ? trialEnv(trial, origin) : {};
}
async function runInTrial(ctx, exec, agent, { call, line }, next) {
  const run3 = () => withoutEscalation(exec, next);
  const [shell, folder] = [shellOf(ctx, agent), folderOf(ctx, agent)];
  const trial = TrialFolder.holding(folder);
  if (!shell || !trial) return run3();
  const [confiner, env] = await Promise.all([confinerFor(ctx, agent, folder), envOfTrial(ctx, agent)]);
  const confined = confiner && await confineToCopy(confiner, trial, line, directoryOf(agent, call));
  const rewrite = (request) => {
    const own = { ...request, command: line, env: { ...request.env, ...env } };
    return confined && !writesNothing(request) ? confined.rewrite(own) : own;
  };
  const { result, applied } = await withRewrite(shell, call.input ?? "", rewrite, run3);
  if (progressOf(result)?.job === void 0) await confined?.finish();
  if (applied || result.isError) return result;
  distrustBash(ctx, agent);
  return refusedResult(BYPASSED);
}
async function confineToCopy({ means, workspace }, trial, line, directory) {
  const [folders, standIn] = [trial.scratch(), await trial.standIn()];
  return confine({ means, workspace, connected: true, writes: "kept", folders, standIn }, line, directory);
}

// server-plugin/src/gate/request.ts
var sources = /* @__PURE__ */ new Set();
var NO_LISTS = { allowTools: [], allowCommands: [] };
var UNKNOWN_RESTRICTION = {
  kind: "readOnly",
  wayOut: "Tiller could not tell whether this session may change things; the user can look at /tiller."
};
function gateConfig() {
  return hub.rows.get("core")?.settings.resolved.values ?? NO_LISTS;
}
function restrictionsBy(scope, source, agent) {
  try {
    return source.restrictions(agent);
  } catch (error) {
    scope.logger.warn(error);
    return [UNKNOWN_RESTRICTION];
  }
}
function restrictionsOn(scope, agent) {
  return lineageOf(scope, agent).flatMap(
    (holder) => [...sources].flatMap((source) => restrictionsBy(scope, source, holder))
  );
}
var needsOf = (restrictions) => restrictions.length > 0 ? core((c) => c.gateNeeds(restrictions)) : { confinement: false, checkout: false, copy: false };
var isReadOnly = (scope, agent) => needsOf(restrictionsOn(scope, agent)).confinement;
var isBanned = (scope, agent, asker) => [...sources].some(
  (source) => source !== asker && restrictionsBy(scope, source, agent).some(({ kind }) => kind === "readOnly")
);
function sessionGrants(scope, agent) {
  const root = rootOf(scope, agent);
  const holders = [root, ...[...sources].flatMap((source) => source.grantsFrom?.(root) ?? [])];
  return holders.flatMap(({ session }) => grantsOf(session));
}
async function prepareToJudge(scope, exec) {
  if (!exec.agent) return false;
  const needs = needsOf(restrictionsOn(scope, exec.agent));
  if (needs.checkout) await learnCheckout(exec, exec.agent);
  if (needs.confinement) await learnAbout(scope, exec, exec.agent);
  if (needs.copy) await learnIfStaysInCopy(scope, exec, exec.agent);
  return needs.confinement || needs.copy;
}
var judgements = /* @__PURE__ */ new WeakMap();
function judge(scope, exec) {
  const { agent } = exec;
  if (!agent) return void 0;
  const restrictions = restrictionsOn(scope, agent);
  if (restrictions.length === 0) return void 0;
  const call = {
    ...withFolder(scope, agent, narrowCall(exec)),
    checkout: knownCheckout(exec),
    staysInCopy: staysInCopy(exec)
  };
  const confiner = knownConfiner(agent, exec.name);
  const forProject = confiner?.level === "filesOnly" ? projectGrants(scope, confiner.workspace) : [];
  const request = {
    ...needsOf(restrictions).confinement ? confinedRequest(agent, call, exec) : { call },
    restrictions,
    config: gateConfig(),
    grants: [...sessionGrants(scope, agent), ...forProject],
    delegated: isSubagent(agent.session)
  };
  const earlier = judgements.get(exec);
  if (earlier && isDeepStrictEqual(earlier.request, request)) return earlier;
  const judged = withoutInputOnTrap(request.call, (call2) => {
    const read = { ...request, call: call2 };
    return { agent, request: read, verdict: core((c) => c.gateJudge(read)) };
  });
  judgements.set(exec, judged);
  return judged;
}
async function checkCommand(scope, agent, command, lang) {
  await learnConfiner(scope, agent);
  const typed = narrowCall({ name: SHELL_TOOL, arguments: { command } });
  const { call, level = "none" } = confinedRequest(agent, typed);
  return withoutInputOnTrap(call, (call2) => core((c) => c.gateCheck(call2, gateConfig(), level, lang)));
}
function withoutInputOnTrap(call, use) {
  try {
    return use(call);
  } catch (error) {
    if (!(error instanceof CoreTrap)) throw error;
    const { input: _trapped, ...bare } = call;
    return use({ ...bare, trapped: true });
  }
}

// server-plugin/src/host/projections.ts
var trusting = { parse: (value) => value };
function registerProjection(scope, { key, stateVersion, init, apply, view }) {
  const contained = (state, event) => {
    try {
      return apply(state, event);
    } catch (error) {
      scope.logger.warn(`${key}: skipped a ${event.type} event`, error);
      return state;
    }
  };
  scope.sessionProjections.register({
    key,
    stateVersion,
    init: () => init(),
    apply: contained,
    schema: trusting,
    view,
    stateSchema: trusting,
    wire: { viewSchema: trusting, view }
  });
}
function projected(ctx, session, key) {
  return ctx.get("sessionProjections")?.snapshot(session, [key]).values[key];
}

// server-plugin/src/host/plan-mode.ts
var EXIT_PLAN_TOOL = "exit_plan_mode";
function unreviewedPlan(exec, result) {
  const isUnreviewed = exec.name === EXIT_PLAN_TOOL && result.error?.info?.code === "NO_PROVIDER";
  return isUnreviewed ? exec.arguments.plan : void 0;
}
function keepsPlanning(exec, { value, error }) {
  if (exec.name !== EXIT_PLAN_TOOL) return false;
  const isRefused = /The user (chose to keep planning|dismissed the plan review)/.test(error?.message ?? "");
  return isRefused || value?.approved === false;
}
var modeOf = (active) => active ? "plan" : "build";
function serviceOf(ctx, agent) {
  const inPreset = ctx.get("agentPresets")?.serviceFor?.(agent, "planMode");
  return inPreset ?? ctx.get("planMode");
}
function lackedForPlanMode(ctx) {
  const presets = ctx.get("agentPresets");
  if (presets?.serviceFor || ctx.get("planMode")) return void 0;
  return presets ? "agentPresets.serviceFor" : "planMode";
}
function hasPlanMode(ctx, agent) {
  return serviceOf(ctx, agent) !== void 0;
}
function planModeOf(ctx, agent) {
  const state = serviceOf(ctx, agent)?.get(agent);
  return state && modeOf(state.pending ?? state.active);
}
function setPlanMode(ctx, agent, mode) {
  const service = serviceOf(ctx, agent);
  const state = service?.get(agent);
  const active = mode === "plan";
  if (state?.pending === active && state.active !== active) service?.set(agent, state.active);
  service?.set(agent, active);
}
async function commandPlan(ctx, agent) {
  const commands = ctx.get("commands");
  if (commands) await runCommand(commands, agent, "/plan");
}
function shownPlanMode(ctx, agent) {
  const shown2 = projected(ctx, agent.session, "plan");
  if (!shown2) return planModeOf(ctx, agent);
  return hasPlanMode(ctx, agent) ? modeOf(shown2.active !== shown2.pending) : void 0;
}
function mayChangePlanMode({ type }) {
  return type === "plan/mode" || type === "command/run" || type === "command/done" || type === "agent-preset/selected";
}
function* eventsByMode(session) {
  let mode = "build";
  for (const event of eventsOf(session)) {
    if (event.type === "plan/mode") mode = modeOf(event.data.active);
    yield [event, mode];
  }
}
function blankSwitches(session) {
  const { parentSession, seedLength, isSeeded } = session.header;
  if (isSubagent(session) || parentSession || seedLength || isSeeded) return void 0;
  const switches = [];
  let running2;
  for (const [{ type, data }, mode] of eventsByMode(session)) {
    if (type === "turn/start") return void 0;
    if (type === "plan/mode") switches.push({ mode, commanded: running2 !== void 0 });
    else if (type === "command/run" && data.name === "plan")
      running2 = data.commandId;
    else if (type === "command/done" && data.commandId === running2) running2 = void 0;
  }
  return switches;
}

// server-plugin/src/host/questions.ts
var NOBODY_TO_ASK = ["NO_PROVIDER", "DELEGATED_CALLER", "CALLER_NOT_LIVE"];
async function askPerson(ctx, agent, { header, question, detail, options }, signal) {
  const service = ctx.get("userQuestions");
  if (!service) return { kind: "unattended" };
  const offered = options.map(({ label, description }) => ({ label, description }));
  try {
    const questions2 = [{ id: "tiller-gate", header, question, detail, options: offered }];
    const [answer] = (await service.ask({ agent, signal, questions: questions2 })).answers;
    const chosen = options.find(({ label }) => answer?.selected[0] === label);
    if (chosen && !answer?.custom) return { kind: "chose", choice: chosen.choice };
    return { kind: "wrote", text: answer?.custom ?? "" };
  } catch (error) {
    return { kind: NOBODY_TO_ASK.includes(Object(error).code) ? "unattended" : "dismissed" };
  }
}

// server-plugin/src/gate/admit.ts
var seen = /* @__PURE__ */ new WeakSet();
var allowed = /* @__PURE__ */ new WeakMap();
var questions = /* @__PURE__ */ new WeakMap();
var wasAsked = (exec) => allowed.has(exec);
async function admit(scope, exec, next) {
  if (seen.has(exec)) return next();
  seen.add(exec);
  await prepareToJudge(scope, exec);
  const judged = judge(scope, exec);
  if (!judged || judged.verdict.kind === "allow") return next();
  if (judged.verdict.kind === "deny") return judged.verdict;
  const decision = await next();
  if (decision.kind === "deny") return decision;
  const root = rootOf(scope, judged.agent);
  const queue2 = questions.get(root) ?? new Queue();
  questions.set(root, queue2);
  const reason = await queue2.run(() => consult(scope, exec, root));
  return reason === void 0 ? decision : { kind: "deny", reason };
}
function finalRefusal(scope, exec) {
  const judged = judge(scope, exec);
  if (!judged || judged.verdict.kind === "allow") return void 0;
  return core((c) => c.gateFinalRefusal(judged.request, allowed.get(exec)));
}
async function consult(scope, exec, root) {
  const judged = judge(scope, exec);
  if (judged?.verdict.kind !== "ask") return finalRefusal(scope, exec);
  const reply = await ask(scope, exec, root, judged);
  if (reply === "outdated") return consult(scope, exec, root);
  const outcome = core((c) => c.gateOutcome(judged.request, reply));
  await remember(scope, judged.agent, outcome);
  if (outcome.unconfirmed) await fromSources(scope, (source) => source.unconfirmed?.(exec));
  if (outcome.refusal != null) return outcome.refusal;
  allowed.set(exec, (outcome.decisions.length > 0 ? judge(scope, exec) : judged)?.request);
  return void 0;
}
async function ask(scope, exec, root, judged) {
  const question = await questionAbout(scope, exec, root, judged);
  if (!question) return { kind: "dismissed" };
  const outdated = new AbortController();
  const recheck = () => {
    try {
      const now = judge(scope, exec);
      if (!now || !core((c) => c.gateIsSameQuestion(judged.request, now.request))) outdated.abort();
    } catch (error) {
      scope.logger.warn(error);
    }
  };
  const stopWatching = scope.on("session/event", (session, event) => {
    if (session === root.session && mayChangePlanMode(event)) setImmediate(recheck);
  });
  recheck();
  const reply = await askPerson(scope, root, question, AbortSignal.any([exec.signal, outdated.signal]));
  stopWatching();
  return reply.kind === "dismissed" && outdated.signal.aborted ? "outdated" : reply;
}
async function questionAbout(scope, exec, root, { request }) {
  const lang = readerLang(scope);
  const worded = (remark) => core((c) => c.gateQuestion(request, JSON.stringify(exec.arguments), remark, lang));
  const question = worded();
  if (!question?.ships) return question;
  const remarks = await fromSources(scope, (source) => source.remarkOnShipping?.(root, lang));
  return worded(remarks.find(Boolean));
}
function fromSources(scope, ask2) {
  return Promise.all(
    [...sources].map((source) => ask2(source)?.catch((error) => void scope.logger.warn(error)))
  );
}
async function remember(scope, agent, { grant, decisions }) {
  const project = grant?.scope === "project" ? knownConfiner(agent, "bash")?.workspace : void 0;
  if (grant && project) recordProjectGrant(scope, project, grant.grant);
  else if (grant) await recordGrant(scope, rootOf(scope, agent), grant.grant, readerLang(scope));
  for (const holder of lineageOf(scope, agent)) {
    for (const source of sources) {
      if (restrictionsBy(scope, source, holder).length === 0) continue;
      for (const decision of decisions) await source.decided?.(holder, decision);
    }
  }
}

// server-plugin/src/host/jobs.ts
var END_WAIT_MS = 3e4;
var callerFor = (jobs, agent) => jobs.readAt ? agent.id : agent;
function running(ctx, agent) {
  const jobs = ctx.get("jobs");
  return jobs?.list(callerFor(jobs, agent)).filter(({ status }) => status === "running") ?? [];
}
var runningCommands = (ctx, agent) => running(ctx, agent).filter(({ kind }) => kind === "bash" || kind === "pwsh");
var ownRunningJobs = (ctx, agent) => running(ctx, agent).filter(({ owner, ownerSession }) => (owner ?? ownerSession) === agent.id);
function stopJob(ctx, agent, id) {
  const jobs = ctx.get("jobs");
  jobs?.kill(id, callerFor(jobs, agent), "the user stopped it");
}
function stopJobQuietly(ctx, agent, id) {
  const jobs = ctx.get("jobs");
  if (!jobs) return;
  jobs.wait?.(id, END_WAIT_MS, callerFor(jobs, agent)).catch(() => {
  });
  stopJob(ctx, agent, id);
}
async function dropJob(ctx, agent, id) {
  const jobs = ctx.get("jobs");
  if (!jobs) return;
  const caller = callerFor(jobs, agent);
  jobs.kill(id, caller, "its time was up");
  await jobs.wait?.(id, END_WAIT_MS, caller);
  jobs.remove?.(id, caller);
}

// server-plugin/src/gate/run.ts
import { stat as stat10 } from "node:fs/promises";

// server-plugin/src/gate/watch.ts
import { setTimeout as sleep } from "node:timers/promises";
var JOB_POLL_MS = 1e3;
async function watchChanges(scope, agent) {
  const workspace = workspaceAt(scope, agent.session.header.cwd ?? "");
  const before = await workspace.snapshot();
  const tell = async () => {
    const after = await workspace.snapshot();
    const changes = before.kind === "taken" && after.kind === "taken" ? await workspace.changes(before.id, after.id) : void 0;
    const line = core((c) => c.gateChangesLine(changes, readerLang(scope)));
    if (line) await tellPerson(scope, rootOf(scope, agent), line);
  };
  const tellAfter = async (job) => {
    while (runningCommands(scope, agent).some(({ id }) => id === job) && isReadOnly(scope, agent))
      await sleep(JOB_POLL_MS, void 0, { ref: false });
    await tell();
  };
  const warn = (error) => scope.logger.warn(error);
  return async (job) => job === void 0 ? tell().catch(warn) : void tellAfter(job).catch(warn);
}

// server-plugin/src/gate/run.ts
var seen2 = /* @__PURE__ */ new WeakSet();
var confinedCalls = /* @__PURE__ */ new WeakMap();
var confinedJobs = /* @__PURE__ */ new WeakMap();
var unconfinedJobs = /* @__PURE__ */ new WeakMap();
var toldOfTmp = /* @__PURE__ */ new WeakSet();
var confinedCall = (exec) => confinedCalls.get(exec);
var isConfinedJob = ({ session }, id) => confinedJobs.get(session)?.has(id) ?? false;
async function runAdmitted(scope, exec, next) {
  const { agent, name } = exec;
  if (!agent || seen2.has(exec)) return next();
  seen2.add(exec);
  if (name.startsWith("job_")) return readJob(exec, agent, await next());
  if (name !== "bash" && name !== "pwsh" || !await prepareToJudge(scope, exec)) return next();
  const refusal = finalRefusal(scope, exec);
  if (refusal !== void 0) return refusedResult(refusal);
  const request = judge(scope, exec)?.request;
  const run3 = request ? core((c) => c.gateHowToRun(request)) : void 0;
  if (!request || !run3 || run3.kind === "free") return next();
  if (run3.kind === "inCopy")
    return runInTrial(scope, exec, agent, { call: request.call, line: run3.line }, next);
  if (run3.kind === "unconfined") return runUnconfined(scope, exec, agent, run3, next);
  const confiner = knownConfiner(agent, name);
  if (!confiner) throw new Error("Tiller could not confine this command, so it did not run");
  return runCallConfined(scope, exec, agent, { confiner, run: run3 }, next);
}
async function runCallConfined(scope, exec, agent, { confiner, run: run3 }, next) {
  const call = withFolder(scope, agent, narrowCall(exec));
  const { input: command = "", escalates = false } = call;
  const { means, workspace, shell } = confiner;
  const confinement = {
    means,
    workspace,
    connected: run3.connected,
    writes: run3.writes,
    folders: confiner.folders()
  };
  const directory = directoryOf(agent, call);
  const [{ rewrite, finish, throughTmp }, { uid }, env] = await Promise.all([
    confine(confinement, command, directory),
    stat10(workspace),
    envOfTrial(scope, agent)
  ]);
  const facts = {
    command,
    directory,
    confinement,
    escalates,
    throughTmp,
    earlierSign: void 0,
    writesNothing: false,
    foreign: uid !== process.getuid?.(),
    delegated: isSubagent(agent.session)
  };
  const noting = (request) => {
    const confined = rewrite({ ...request, env: { ...request.env, ...env } });
    facts.writesNothing = writesNothing(confined);
    return confined;
  };
  const { result, applied } = await withRewrite(shell, command, noting, () => withoutEscalation(exec, next));
  const progress = progressOf(result);
  if (!applied || !progress) {
    await finish();
    if (result.isError) return result;
    distrustBash(scope, agent);
    return refusedResult(BYPASSED);
  }
  const running2 = { facts, finish };
  if (progress.job !== void 0) {
    const jobs = confinedJobs.get(agent.session) ?? /* @__PURE__ */ new Map();
    confinedJobs.set(agent.session, jobs.set(progress.job, running2));
  }
  await conclude2(exec, agent, running2, progress);
  return result;
}
async function readJob(exec, agent, result) {
  const [confined, unconfined] = [confinedJobs.get(agent.session), unconfinedJobs.get(agent.session)];
  const progress = (confined || unconfined) && progressOf(result);
  if (progress?.job === void 0) return result;
  const [running2, key] = [confined?.get(progress.job), unconfined?.get(progress.job)];
  if (progress.hasEnded) for (const jobs of [confined, unconfined]) jobs?.delete(progress.job);
  if (key !== void 0 && progress.hostDenied) rememberRun(agent, key, "hostDenied");
  if (running2) await conclude2(exec, agent, running2, progress);
  return result;
}
async function conclude2(exec, agent, running2, { hasEnded, end }) {
  const discarded = hasEnded ? await running2.finish() : [];
  const ended2 = { ...running2.facts, hasEnded, end, discarded, knowsTmp: toldOfTmp.has(agent.session) };
  const { stopped, sign, note, knowsTmp, earlier, key } = core((c) => c.gateReportRun(ended2));
  running2.facts.earlierSign = sign;
  if (knowsTmp) toldOfTmp.add(agent.session);
  if (sign === "notConfined") forgetProbes();
  rememberRun(agent, key, earlier);
  confinedCalls.set(exec, { stopped: hasEnded && stopped, note: note ?? void 0 });
}
async function runUnconfined(scope, exec, agent, { watched, mayEscalate }, next) {
  const call = withFolder(scope, agent, narrowCall(exec));
  const command = call.input ?? "";
  const tell = watched ? await watchChanges(scope, agent) : void 0;
  const run3 = () => mayEscalate ? next() : withoutEscalation(exec, next);
  const confiner = command.includes("TMPDIR") ? knownConfiner(agent, exec.name) : void 0;
  if (confiner) await makeScratch(confiner.folders());
  const withScratch = (request) => ({
    ...request,
    env: { ...request.env, TMPDIR: confiner?.folders().temp ?? "" }
  });
  const result = confiner ? (await withRewrite(confiner.shell, command, withScratch, run3)).result : await run3();
  const [progress, key] = [progressOf(result), runKeyOf(agent, call)];
  rememberRun(agent, key, progress?.hostDenied ? "hostDenied" : void 0);
  if (progress?.job !== void 0) {
    const jobs = unconfinedJobs.get(agent.session) ?? /* @__PURE__ */ new Map();
    unconfinedJobs.set(agent.session, jobs.set(progress.job, key));
  }
  await tell?.(progress?.job);
  return result;
}

export {
  dshHome,
  isSubagent,
  parentOf,
  rootOf,
  narrowCall,
  foldersOfSession,
  writtenBy,
  confinerFor,
  TrialFolder,
  removeLeftoversSoon,
  Queue,
  Queues,
  recoverRewrites,
  afterRewrites,
  trialFailureOf,
  measure,
  trialFiles,
  workspaceAt,
  runInCopy,
  overlap,
  learnConfiner,
  jobNotes,
  jobStatus,
  withNote,
  sources,
  gateConfig,
  isBanned,
  checkCommand,
  registerProjection,
  projected,
  EXIT_PLAN_TOOL,
  unreviewedPlan,
  keepsPlanning,
  lackedForPlanMode,
  hasPlanMode,
  planModeOf,
  setPlanMode,
  commandPlan,
  shownPlanMode,
  mayChangePlanMode,
  eventsByMode,
  blankSwitches,
  askPerson,
  wasAsked,
  admit,
  finalRefusal,
  runningCommands,
  ownRunningJobs,
  stopJob,
  stopJobQuietly,
  dropJob,
  confinedCall,
  isConfinedJob,
  runAdmitted
};
