import {
  admit,
  confinedCall,
  lastWord,
  runAdmitted,
  sources,
  withNote
} from "./chunk-3AZWUHR4.js";
import {
  parentOf
} from "./chunk-W52PNVHA.js";
import {
  readerLang,
  requireMethods
} from "./chunk-LQZDDTXE.js";

// server-plugin/src/gate/index.ts
function restrict(scope, source) {
  requireMethods("tools", scope.tools, ["guard"]);
  scope.on("tools/pre-execute", (exec, next) => admit(scope, exec, next));
  scope.tools.guard((exec) => lastWord(scope, exec));
  scope.on("tools/execute", (exec, next) => runAdmitted(scope, exec, next));
  scope.on("tools/post-execute", async (exec, result, next) => {
    const call = confinedCall(exec);
    const note = call?.note;
    if (!call || !note) return next();
    call.note = void 0;
    return withNote(exec, result, await next(), note, readerLang(scope));
  });
  scope.on("agent/created", ({ agent }) => void parentOf(scope, agent));
  scope.effect(() => {
    sources.add(source);
    return () => sources.delete(source);
  });
}

export {
  restrict
};
