import {
  isConfinedJob,
  rootOf,
  runningCommands,
  shownPlanMode,
  stopJob
} from "./chunk-IKOKY6WR.js";
import {
  core,
  readerLang,
  tellPerson
} from "./chunk-UUKF3N4S.js";

// server-plugin/src/plan/build-jobs.ts
var atSwitch = /* @__PURE__ */ new WeakMap();
async function nameBuildJobs(scope, root) {
  if (shownPlanMode(scope, root) !== "plan") return void atSwitch.delete(root.session);
  if (atSwitch.has(root.session)) return;
  const owners = (scope.get("agents")?.list?.() ?? [root]).filter((agent) => rootOf(scope, agent) === root);
  const jobs = owners.flatMap(
    (owner) => runningCommands(scope, owner).flatMap(
      ({ id, label }) => isConfinedJob(owner, id) ? [] : { id, label, owner }
    )
  );
  atSwitch.set(root.session, jobs);
  if (jobs.length > 0)
    await tellPerson(
      scope,
      root,
      core((c) => c.planJobsStillRunning(jobs.map(bare), readerLang(scope)))
    );
}
var bare = ({ id, label }) => ({ id, label });
function stillRunning(scope, root) {
  const runs = ({ id, owner }) => runningCommands(scope, owner).some((job) => job.id === id);
  return atSwitch.get(root.session)?.filter(runs) ?? [];
}
var buildJobs = (scope, root) => stillRunning(scope, root).map(bare);
function stopBuildJobs(scope, root, only) {
  const jobs = stillRunning(scope, root).filter(({ id }) => only === void 0 || id === only);
  for (const { owner, id } of jobs) stopJob(scope, owner, id);
  return core((c) => c.planJobsStopped(jobs.map(bare), readerLang(scope)));
}

export {
  nameBuildJobs,
  buildJobs,
  stopBuildJobs
};
