import {
  stopBuildJobs
} from "./chunk-RXZI77SQ.js";
import {
  checkCommand,
  confinerFor,
  dshHome,
  removeLeftoversSoon
} from "./chunk-IKOKY6WR.js";
import {
  Config,
  core,
  currentStatus,
  featureRow,
  onlyCarriesPageCode,
  trapLines
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/status/command.ts
function tillerCommand(row) {
  return {
    name: "tiller",
    description: core((c) => c.tillerDescription()),
    input: { hint: "[check <shell command> | stop]" },
    async handler({ agent, rawInput }) {
      const { lang } = row;
      const command = core((c) => c.readTillerCommand(rawInput, lang));
      switch (command.verb) {
        case "status": {
          const status = await currentStatus(lang);
          const level = (await confinerFor(row.ctx, agent))?.level ?? "none";
          const lines = core((c) => [c.statusText(status, lang), c.confineLevelText(level, lang)]);
          return { kind: "success", text: lines.join("\n") };
        }
        case "stop":
          return { kind: "success", text: stopBuildJobs(row.ctx, agent) };
        case "check":
          return { kind: "success", text: await checkCommand(row.ctx, agent, command.command, lang) };
        case "help":
          return { kind: "success", text: command.text };
        case "mistyped":
          return { kind: "error", text: command.text };
      }
    }
  };
}

// server-plugin/src/index.ts
var name = "tiller";
var startRow = featureRow("core", (row) => {
  row.report(trapLines);
  row.ctx.effect(() => removeLeftoversSoon(dshHome(row.ctx)));
  row.uses(["commands"], (scope) => row.command(scope, tillerCommand(row)));
});
function apply(ctx, config) {
  if (!onlyCarriesPageCode(config)) startRow(ctx, config);
}
export {
  Config,
  apply,
  name
};
