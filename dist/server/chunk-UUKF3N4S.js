// server-plugin/src/host/page-code.ts
var CARRIER = { name: "dsh-tiller", config: { carriesPageCode: true } };
function offerPageCode(scope) {
  const entries = scope.get("loader");
  scope.effect(() => {
    const created = entries.create(structuredClone(CARRIER));
    created.catch((error) => scope.logger.warn(error));
    return () => void created.then((id) => entries.remove(id)).catch(() => {
    });
  });
}
function onlyCarriesPageCode(config) {
  return Object(config.get()).carriesPageCode === true;
}

// server-plugin/src/host/config.ts
var WRITE = /* @__PURE__ */ Symbol.for("cosmokit.volatile.write");
function liveConfig(written) {
  let current2 = written ?? {};
  const write = (next) => {
    current2 = next;
  };
  return Object.freeze({ get: () => current2, [WRITE]: write });
}
var anySchemaJson = () => ({ uid: 0, refs: { 0: { type: "any", meta: {} } } });
var Config = {
  type: "any",
  meta: { volatile: true },
  toJSON: anySchemaJson,
  "~standard": {
    version: 1,
    // For any other vendor, the loader restarts the row at each save.
    vendor: "schemastery",
    validate: (written) => ({ value: liveConfig(written) })
  }
};
function onConfigEdit(row, listener) {
  row.on("loader/volatile-update", listener);
}

// server-plugin/src/runtime/core.ts
import { readFileSync } from "node:fs";

// server-plugin/generated/glue.js
function createGlue(FinalizationRegistry2) {
  var glue = (() => {
    var __defProp = Object.defineProperty;
    var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
    var __getOwnPropNames = Object.getOwnPropertyNames;
    var __hasOwnProp = Object.prototype.hasOwnProperty;
    var __export = (target, all) => {
      for (var name in all)
        __defProp(target, name, { get: all[name], enumerable: true });
    };
    var __copyProps = (to, from, except, desc) => {
      if (from && typeof from === "object" || typeof from === "function") {
        for (let key of __getOwnPropNames(from))
          if (!__hasOwnProp.call(to, key) && key !== except)
            __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
      }
      return to;
    };
    var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);
    var core_exports = {};
    __export(core_exports, {
      SolState: () => SolState,
      brainstormCommandDescription: () => brainstormCommandDescription,
      brainstormConduct: () => brainstormConduct,
      brainstormCopiesWanted: () => brainstormCopiesWanted,
      brainstormCopyOf: () => brainstormCopyOf,
      brainstormDecide: () => brainstormDecide,
      brainstormDetails: () => brainstormDetails,
      brainstormExport: () => brainstormExport,
      brainstormFault: () => brainstormFault,
      brainstormFold: () => brainstormFold,
      brainstormJoinRecord: () => brainstormJoinRecord,
      brainstormMarkdown: () => brainstormMarkdown,
      brainstormMembership: () => brainstormMembership,
      brainstormNextInQueue: () => brainstormNextInQueue,
      brainstormNotice: () => brainstormNotice,
      brainstormRead: () => brainstormRead,
      brainstormReadTool: () => brainstormReadTool,
      brainstormReportTool: () => brainstormReportTool,
      brainstormSelect: () => brainstormSelect,
      brainstormSessions: () => brainstormSessions,
      brainstormSplitTool: () => brainstormSplitTool,
      brainstormSurvey: () => brainstormSurvey,
      brainstormView: () => brainstormView,
      confineDevices: () => confineDevices,
      confineIsProduct: () => confineIsProduct,
      confineLaunch: () => confineLaunch,
      confineLevel: () => confineLevel,
      confineLevelText: () => confineLevelText,
      confineMeans: () => confineMeans,
      confinePathsOfInterest: () => confinePathsOfInterest,
      confineProbeCommand: () => confineProbeCommand,
      confineProbeHolds: () => confineProbeHolds,
      confineSpoiledCaches: () => confineSpoiledCaches,
      copyFailureOf: () => copyFailureOf,
      copyInstalledFrom: () => copyInstalledFrom,
      copyIsPath: () => copyIsPath,
      copyKeepingPythonGuard: () => copyKeepingPythonGuard,
      copyLooksStopped: () => copyLooksStopped,
      copyMayNameWorkspace: () => copyMayNameWorkspace,
      copyMovedCommand: () => copyMovedCommand,
      copyMovedText: () => copyMovedText,
      copyPart: () => copyPart,
      copyTellsOfFullDisk: () => copyTellsOfFullDisk,
      default: () => __wbg_init,
      describeStatus: () => describeStatus,
      gateChangesLine: () => gateChangesLine,
      gateCheck: () => gateCheck,
      gateFinalRefusal: () => gateFinalRefusal,
      gateGrantRecord: () => gateGrantRecord,
      gateHowToRun: () => gateHowToRun,
      gateIsSameQuestion: () => gateIsSameQuestion,
      gateIsYes: () => gateIsYes,
      gateJudge: () => gateJudge,
      gateNeeds: () => gateNeeds,
      gateOutcome: () => gateOutcome,
      gateProjectGrants: () => gateProjectGrants,
      gateQuestion: () => gateQuestion,
      gateRanConfined: () => gateRanConfined,
      gateReadGrant: () => gateReadGrant,
      gateReportRun: () => gateReportRun,
      gateRunKey: () => gateRunKey,
      gateWithProjectGrant: () => gateWithProjectGrant,
      initSync: () => initSync,
      judgeConfigEdit: () => judgeConfigEdit,
      judgeEnding: () => judgeEnding,
      judgeRunaway: () => judgeRunaway,
      langOfLocale: () => langOfLocale,
      mayRetryUnbounded: () => mayRetryUnbounded,
      onPanic: () => onPanic,
      planAppliedRecord: () => planAppliedRecord,
      planEnforcement: () => planEnforcement,
      planJobsStillRunning: () => planJobsStillRunning,
      planJobsStopped: () => planJobsStopped,
      planLoadModel: () => planLoadModel,
      planModeToSet: () => planModeToSet,
      planModelChange: () => planModelChange,
      readArguments: () => readArguments,
      readTillerCommand: () => readTillerCommand,
      readWords: () => readWords,
      refusalMessage: () => refusalMessage,
      repairAttempted: () => repairAttempted,
      repairCovers: () => repairCovers,
      repairGaveUp: () => repairGaveUp,
      repairNoticeRecord: () => repairNoticeRecord,
      repairNoticeText: () => repairNoticeText,
      repairStatusLines: () => repairStatusLines,
      resolveConfig: () => resolveConfig,
      rowId: () => rowId,
      solAfterReminder: () => solAfterReminder,
      solCommandDescription: () => solCommandDescription,
      solDecisionRecord: () => solDecisionRecord,
      solGoverns: () => solGoverns,
      solHostActionText: () => solHostActionText,
      solInactiveView: () => solInactiveView,
      solInterruptionText: () => solInterruptionText,
      solIsCodeUnderTest: () => solIsCodeUnderTest,
      solOwnRunAccount: () => solOwnRunAccount,
      solOwnRunActivity: () => solOwnRunActivity,
      solOwnRunEnd: () => solOwnRunEnd,
      solPresetId: () => solPresetId,
      solPresetProblemText: () => solPresetProblemText,
      solRecordLine: () => solRecordLine,
      solRestoreOutcome: () => solRestoreOutcome,
      solSection: () => solSection,
      solSectionHeading: () => solSectionHeading,
      solSwitchIn: () => solSwitchIn,
      solUsage: () => solUsage,
      solWaitedRecord: () => solWaitedRecord,
      statusText: () => statusText,
      tillerDescription: () => tillerDescription,
      trapText: () => trapText,
      trialApplyPreview: () => trialApplyPreview,
      trialFailureText: () => trialFailureText,
      trialMergeFile: () => trialMergeFile,
      trialRoomRefusal: () => trialRoomRefusal,
      unsavedText: () => unsavedText,
      workspaceBlobPair: () => workspaceBlobPair,
      workspaceChanges: () => workspaceChanges,
      workspaceCountableTrees: () => workspaceCountableTrees,
      workspaceCoverageNames: () => workspaceCoverageNames,
      workspaceDiff: () => workspaceDiff,
      workspaceFailureText: () => workspaceFailureText,
      workspaceIsBytecode: () => workspaceIsBytecode,
      workspaceIsCorruption: () => workspaceIsCorruption,
      workspaceKeeps: () => workspaceKeeps,
      workspaceLimits: () => workspaceLimits,
      workspaceLooksSecret: () => workspaceLooksSecret,
      workspaceNestedExcludes: () => workspaceNestedExcludes,
      workspaceOtherFailure: () => workspaceOtherFailure,
      workspaceRefusal: () => workspaceRefusal,
      workspaceRewriteLayout: () => workspaceRewriteLayout,
      workspaceRewritePlan: () => workspaceRewritePlan,
      workspaceShownPath: () => workspaceShownPath,
      workspaceSizeQuery: () => workspaceSizeQuery,
      workspaceSweepPlan: () => workspaceSweepPlan,
      workspaceUnreadablePrefix: () => workspaceUnreadablePrefix
    });
    var SolState = class {
      __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        SolStateFinalization.unregister(this);
        return ptr;
      }
      free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_solstate_free(ptr, 0);
      }
      /**
       * @param {string | null | undefined} child
       * @param {SolFailure} failure
       * @returns {boolean}
       */
      allowsRetry(child, failure) {
        var ptr0 = isLikeNone(child) ? 0 : passStringToWasm0(child, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        var len0 = WASM_VECTOR_LEN;
        const ret = wasm.solstate_allowsRetry(this.__wbg_ptr, ptr0, len0, failure);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return ret[0] !== 0;
      }
      /**
       * @param {string} child
       * @param {number} at
       * @param {SolEvent} event
       */
      applyChild(child, at, event) {
        const val2 = +at;
        const ptr0 = passStringToWasm0(child, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.solstate_applyChild(this.__wbg_ptr, ptr0, len0, val2, event);
        if (ret[1]) {
          throw takeFromExternrefTable0(ret[0]);
        }
      }
      /**
       * @param {number} at
       * @param {SolEvent} event
       */
      apply(at, event) {
        const ret = wasm.solstate_apply(this.__wbg_ptr, at, event);
        if (ret[1]) {
          throw takeFromExternrefTable0(ret[0]);
        }
      }
      /**
       * @returns {boolean}
       */
      awaitsLimit() {
        const ret = wasm.solstate_awaitsLimit(this.__wbg_ptr);
        return ret !== 0;
      }
      /**
       * @param {CallFacts} facts
       * @returns {string}
       */
      callRecord(facts) {
        let deferred2_0;
        let deferred2_1;
        try {
          const ret = wasm.solstate_callRecord(this.__wbg_ptr, facts);
          var ptr1 = ret[0];
          var len1 = ret[1];
          if (ret[3]) {
            ptr1 = 0;
            len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
          }
          deferred2_0 = ptr1;
          deferred2_1 = len1;
          return getStringFromWasm0(ptr1, len1);
        } finally {
          wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
        }
      }
      /**
       * @param {string} child
       * @param {Lang} lang
       * @returns {SolStep}
       */
      childStep(child, lang) {
        const ptr0 = passStringToWasm0(child, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.solstate_childStep(this.__wbg_ptr, ptr0, len0, lang);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @returns {string | undefined}
       */
      childrenRecord() {
        const ret = wasm.solstate_childrenRecord(this.__wbg_ptr);
        let v1;
        if (ret[0] !== 0) {
          v1 = getStringFromWasm0(ret[0], ret[1]);
          wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
        }
        return v1;
      }
      /**
       * @param {SolCommand} command
       * @returns {SolAnswer}
       */
      command(command) {
        const ret = wasm.solstate_command(this.__wbg_ptr, command);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {SolConfig} config
       */
      configure(config) {
        const ret = wasm.solstate_configure(this.__wbg_ptr, config);
        if (ret[1]) {
          throw takeFromExternrefTable0(ret[0]);
        }
      }
      /**
       * @param {SolCopyCheck} copy_check
       * @param {CopyRun[]} runs
       * @param {Lang} lang
       * @returns {SolCopyCheckStep}
       */
      copyCheckStep(copy_check, runs, lang) {
        const ptr0 = passArrayJsValueToWasm0(runs, wasm.__wbindgen_export);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.solstate_copyCheckStep(this.__wbg_ptr, copy_check, ptr0, len0, lang);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {CallFacts} facts
       * @returns {string[]}
       */
      editedPaths(facts) {
        const ret = wasm.solstate_editedPaths(this.__wbg_ptr, facts);
        if (ret[3]) {
          throw takeFromExternrefTable0(ret[2]);
        }
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
        return v1;
      }
      /**
       * @returns {string | undefined}
       */
      firstLookRecord() {
        const ret = wasm.solstate_firstLookRecord(this.__wbg_ptr);
        let v1;
        if (ret[0] !== 0) {
          v1 = getStringFromWasm0(ret[0], ret[1]);
          wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
        }
        return v1;
      }
      /**
       * @returns {boolean}
       */
      hasLooked() {
        const ret = wasm.solstate_hasLooked(this.__wbg_ptr);
        return ret !== 0;
      }
      /**
       * @returns {boolean}
       */
      hasTask() {
        const ret = wasm.solstate_hasTask(this.__wbg_ptr);
        return ret !== 0;
      }
      /**
       * @param {DiskQuestion} question
       * @param {DiskAnswer} answer
       */
      learn(question, answer2) {
        const ret = wasm.solstate_learn(this.__wbg_ptr, question, answer2);
        if (ret[1]) {
          throw takeFromExternrefTable0(ret[0]);
        }
      }
      /**
       * Two snapshots, or none.
       * @returns {string[]}
       */
      listedSpan() {
        const ret = wasm.solstate_listedSpan(this.__wbg_ptr);
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
        return v1;
      }
      /**
       * @param {Snapshot} snapshot
       * @param {FileChanges | null | undefined} changes
       * @param {boolean} busy
       * @returns {string | undefined}
       */
      lookRecord(snapshot, changes, busy) {
        const val1 = +busy;
        const ret = wasm.solstate_lookRecord(this.__wbg_ptr, snapshot, isLikeNone(changes) ? 0 : addToExternrefTable0(changes), val1);
        if (ret[3]) {
          throw takeFromExternrefTable0(ret[2]);
        }
        let v2;
        if (ret[0] !== 0) {
          v2 = getStringFromWasm0(ret[0], ret[1]);
          wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
        }
        return v2;
      }
      /**
       * @param {Snapshot} snapshot
       */
      look(snapshot) {
        const ret = wasm.solstate_look(this.__wbg_ptr, snapshot);
        if (ret[1]) {
          throw takeFromExternrefTable0(ret[0]);
        }
      }
      /**
       * @returns {boolean}
       */
      mayActOnStop() {
        const ret = wasm.solstate_mayActOnStop(this.__wbg_ptr);
        return ret !== 0;
      }
      /**
       * @param {SolConfig} config
       * @param {string} workspace
       * @param {string | null} [preset]
       */
      constructor(config, workspace, preset) {
        let ptr0, len0, ptr1, len1;
        try {
          ptr0 = passStringToWasm0(workspace, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len0 = WASM_VECTOR_LEN;
          ptr1 = isLikeNone(preset) ? 0 : passStringToWasm0(preset, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len1 = WASM_VECTOR_LEN;
        } catch (e) {
          if (ptr1) {
            wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
          }
          if (ptr0) {
            wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
          }
          throw e;
        }
        const ret = wasm.solstate_new(config, ptr0, len0, ptr1, len1);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        this.__wbg_ptr = ret[0];
        SolStateFinalization.register(this, this.__wbg_ptr, this);
        return this;
      }
      /**
       * @returns {string | undefined}
       */
      passedRecord() {
        const ret = wasm.solstate_passedRecord(this.__wbg_ptr);
        let v1;
        if (ret[0] !== 0) {
          v1 = getStringFromWasm0(ret[0], ret[1]);
          wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
        }
        return v1;
      }
      /**
       * @returns {string | undefined}
       */
      recordedSnapshot() {
        const ret = wasm.solstate_recordedSnapshot(this.__wbg_ptr);
        let v1;
        if (ret[0] !== 0) {
          v1 = getStringFromWasm0(ret[0], ret[1]);
          wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
        }
        return v1;
      }
      /**
       * @param {SolRestoreAsk} ask
       * @param {SolRestoreFacts} facts
       * @returns {SolAnswer | undefined}
       */
      restoreAnswer(ask, facts) {
        const ret = wasm.solstate_restoreAnswer(this.__wbg_ptr, ask, facts);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {SolRestoreFacts} facts
       * @returns {SolRestorePreview}
       */
      restorePreview(facts) {
        const ret = wasm.solstate_restorePreview(this.__wbg_ptr, facts);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {Rewritten} rewrite
       * @returns {string | undefined}
       */
      restoreRecord(rewrite) {
        const ret = wasm.solstate_restoreRecord(this.__wbg_ptr, rewrite);
        if (ret[3]) {
          throw takeFromExternrefTable0(ret[2]);
        }
        let v1;
        if (ret[0] !== 0) {
          v1 = getStringFromWasm0(ret[0], ret[1]);
          wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
        }
        return v1;
      }
      /**
       * @returns {RewriteRequest | undefined}
       */
      restoreRequest() {
        const ret = wasm.solstate_restoreRequest(this.__wbg_ptr);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * Two snapshots, or none.
       * @returns {string[]}
       */
      restoreSpan() {
        const ret = wasm.solstate_restoreSpan(this.__wbg_ptr);
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
        return v1;
      }
      /**
       * @returns {SolRestrictions}
       */
      restrictions() {
        const ret = wasm.solstate_restrictions(this.__wbg_ptr);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {Lang} lang
       * @returns {SolNotice | undefined}
       */
      resumption(lang) {
        const ret = wasm.solstate_resumption(this.__wbg_ptr, lang);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {string | null} [activity]
       */
      setActivity(activity) {
        var ptr0 = isLikeNone(activity) ? 0 : passStringToWasm0(activity, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        var len0 = WASM_VECTOR_LEN;
        wasm.solstate_setActivity(this.__wbg_ptr, ptr0, len0);
      }
      /**
       * @param {string[]} arriving
       * @param {boolean} planning
       * @param {Lang} lang
       * @returns {SolStep}
       */
      step(arriving, planning, lang) {
        const val2 = +planning;
        const ptr0 = passArrayJsValueToWasm0(arriving, wasm.__wbindgen_export);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.solstate_step(this.__wbg_ptr, ptr0, len0, val2, lang);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {SolStop} stop
       * @param {Lang} lang
       * @returns {SolStopStep}
       */
      stopStep(stop, lang) {
        const ret = wasm.solstate_stopStep(this.__wbg_ptr, stop, lang);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {Lang} lang
       * @returns {SolSummary}
       */
      summary(lang) {
        const ret = wasm.solstate_summary(this.__wbg_ptr, lang);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @returns {DiskQuestions}
       */
      takeQuestions() {
        const ret = wasm.solstate_takeQuestions(this.__wbg_ptr);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @returns {string}
       */
      trialRecord() {
        let deferred1_0;
        let deferred1_1;
        try {
          const ret = wasm.solstate_trialRecord(this.__wbg_ptr);
          deferred1_0 = ret[0];
          deferred1_1 = ret[1];
          return getStringFromWasm0(ret[0], ret[1]);
        } finally {
          wasm.__wbindgen_export3(deferred1_0, deferred1_1, 1);
        }
      }
      /**
       * @param {SolTuning} request
       * @param {SolCapabilities | null} [model]
       * @returns {SolTuned}
       */
      tune(request, model) {
        const ret = wasm.solstate_tune(this.__wbg_ptr, request, isLikeNone(model) ? 0 : addToExternrefTable0(model));
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {Lang} lang
       * @returns {string}
       */
      verdictLine(lang) {
        let deferred2_0;
        let deferred2_1;
        try {
          const ret = wasm.solstate_verdictLine(this.__wbg_ptr, lang);
          var ptr1 = ret[0];
          var len1 = ret[1];
          if (ret[3]) {
            ptr1 = 0;
            len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
          }
          deferred2_0 = ptr1;
          deferred2_1 = len1;
          return getStringFromWasm0(ptr1, len1);
        } finally {
          wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
        }
      }
      /**
       * @param {SolRoute} route
       * @param {SolCapabilities} model
       * @param {Lang} lang
       * @returns {SolView}
       */
      view(route, model, lang) {
        const ret = wasm.solstate_view(this.__wbg_ptr, route, model, lang);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
      }
      /**
       * @param {GateCall} call
       * @param {boolean} persistent_shell
       * @returns {boolean}
       */
      watches(call, persistent_shell) {
        const ret = wasm.solstate_watches(this.__wbg_ptr, call, persistent_shell);
        if (ret[2]) {
          throw takeFromExternrefTable0(ret[1]);
        }
        return ret[0] !== 0;
      }
    };
    if (Symbol.dispose) SolState.prototype[Symbol.dispose] = SolState.prototype.free;
    function brainstormCommandDescription() {
      const ret = wasm.brainstormCommandDescription();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormConduct(situation, facts) {
      const ret = wasm.brainstormConduct(situation, facts);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormCopiesWanted(situation) {
      const ret = wasm.brainstormCopiesWanted(situation);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
      return v1;
    }
    function brainstormCopyOf(situation, node, verb) {
      const ret = wasm.brainstormCopyOf(situation, node, verb);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormDecide(situation, event) {
      const ret = wasm.brainstormDecide(situation, event);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormDetails(situation, nodes) {
      const ret = wasm.brainstormDetails(situation, nodes);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormExport(situation) {
      const ret = wasm.brainstormExport(situation);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormFault(fault, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.brainstormFault(fault, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function brainstormFold(record) {
      const ptr0 = passStringToWasm0(record, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      wasm.brainstormFold(ptr0, len0);
    }
    function brainstormJoinRecord(membership) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.brainstormJoinRecord(membership);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function brainstormMarkdown(request) {
      const ret = wasm.brainstormMarkdown(request);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormMembership(record) {
      const ptr0 = passStringToWasm0(record, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.brainstormMembership(ptr0, len0);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormNextInQueue(underway) {
      const ptr0 = passArrayJsValueToWasm0(underway, wasm.__wbindgen_export);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.brainstormNextInQueue(ptr0, len0);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      var v2 = getArrayJsValueFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
      return v2;
    }
    function brainstormNotice(situation, receipts, reader) {
      const ret = wasm.brainstormNotice(situation, receipts, reader);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormRead(situation, _arguments, reader) {
      const ptr0 = passStringToWasm0(_arguments, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.brainstormRead(situation, ptr0, len0, reader);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormReadTool() {
      const ret = wasm.brainstormReadTool();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormReportTool() {
      const ret = wasm.brainstormReportTool();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormSelect(root, stored) {
      const val2 = +stored;
      const ptr0 = passStringToWasm0(root, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.brainstormSelect(ptr0, len0, val2);
      return ret >>> 0;
    }
    function brainstormSessions(situation, every_tree) {
      const ret = wasm.brainstormSessions(situation, every_tree);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormSplitTool() {
      const ret = wasm.brainstormSplitTool();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormSurvey(event) {
      const ret = wasm.brainstormSurvey(event);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function brainstormView(situation) {
      const ret = wasm.brainstormView(situation);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function confineDevices() {
      const ret = wasm.confineDevices();
      var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
      return v1;
    }
    function confineIsProduct(path) {
      const ptr0 = passStringToWasm0(path, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.confineIsProduct(ptr0, len0);
      return ret !== 0;
    }
    function confineLaunch(confinement, command, machine, found) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passStringToWasm0(command, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passArrayJsValueToWasm0(found, wasm.__wbindgen_export);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export7(ptr1, len1);
          wasm.__wbindgen_export3(ptr1, len1 * 4, 4);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.confineLaunch(confinement, ptr0, len0, machine, ptr1, len1);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function confineLevel(means, workspace, temp_folders) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passStringToWasm0(workspace, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passArrayJsValueToWasm0(temp_folders, wasm.__wbindgen_export);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export7(ptr1, len1);
          wasm.__wbindgen_export3(ptr1, len1 * 4, 4);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.confineLevel(means, ptr0, len0, ptr1, len1);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function confineLevelText(level, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.confineLevelText(level, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function confineMeans(platform) {
      const ptr0 = passStringToWasm0(platform, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.confineMeans(ptr0, len0);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      var v2 = getArrayJsValueFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
      return v2;
    }
    function confinePathsOfInterest(confinement, command, machine) {
      const ptr0 = passStringToWasm0(command, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.confinePathsOfInterest(confinement, ptr0, len0, machine);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      var v2 = getArrayJsValueFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
      return v2;
    }
    function confineProbeCommand(bait, means) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.confineProbeCommand(bait, means);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function confineProbeHolds(findings, means, connected) {
      const ret = wasm.confineProbeHolds(findings, means, connected);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return ret[0] !== 0;
    }
    function confineSpoiledCaches(command, writes) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passStringToWasm0(command, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passArrayJsValueToWasm0(writes, wasm.__wbindgen_export);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export7(ptr1, len1);
          wasm.__wbindgen_export3(ptr1, len1 * 4, 4);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.confineSpoiledCaches(ptr0, len0, ptr1, len1);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      var v3 = getArrayJsValueFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
      return v3;
    }
    function copyFailureOf(message) {
      const ptr0 = passStringToWasm0(message, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.copyFailureOf(ptr0, len0);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function copyInstalledFrom(name, paths) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passStringToWasm0(name, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passArrayJsValueToWasm0(paths, wasm.__wbindgen_export);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export7(ptr1, len1);
          wasm.__wbindgen_export3(ptr1, len1 * 4, 4);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.copyInstalledFrom(ptr0, len0, ptr1, len1);
      let v3;
      if (ret[0] !== 0) {
        v3 = getStringFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
      }
      return v3;
    }
    function copyIsPath(path) {
      const ptr0 = passStringToWasm0(path, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.copyIsPath(ptr0, len0);
      return ret !== 0;
    }
    function copyKeepingPythonGuard(line) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ptr0 = passStringToWasm0(line, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.copyKeepingPythonGuard(ptr0, len0);
        deferred2_0 = ret[0];
        deferred2_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function copyLooksStopped(means, output) {
      const ptr0 = passStringToWasm0(output, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.copyLooksStopped(means, ptr0, len0);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return ret[0] !== 0;
    }
    function copyMayNameWorkspace(path) {
      const ptr0 = passStringToWasm0(path, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.copyMayNameWorkspace(ptr0, len0);
      return ret !== 0;
    }
    function copyMovedCommand(way, command, has_venv) {
      const val2 = +has_venv;
      const ptr0 = passStringToWasm0(command, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.copyMovedCommand(way, ptr0, len0, val2);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function copyMovedText(way, text) {
      let deferred3_0;
      let deferred3_1;
      try {
        const ptr0 = passStringToWasm0(text, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.copyMovedText(way, ptr0, len0);
        var ptr2 = ret[0];
        var len2 = ret[1];
        if (ret[3]) {
          ptr2 = 0;
          len2 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred3_0 = ptr2;
        deferred3_1 = len2;
        return getStringFromWasm0(ptr2, len2);
      } finally {
        wasm.__wbindgen_export3(deferred3_0, deferred3_1, 1);
      }
    }
    function copyPart(entry) {
      const ret = wasm.copyPart(entry);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function copyTellsOfFullDisk(output) {
      const ptr0 = passStringToWasm0(output, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.copyTellsOfFullDisk(ptr0, len0);
      return ret !== 0;
    }
    function describeStatus(facts, lang) {
      const ret = wasm.describeStatus(facts, lang);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateChangesLine(changes, lang) {
      const ret = wasm.gateChangesLine(isLikeNone(changes) ? 0 : addToExternrefTable0(changes), lang);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      let v1;
      if (ret[0] !== 0) {
        v1 = getStringFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
      }
      return v1;
    }
    function gateCheck(call, config, level, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.gateCheck(call, config, level, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function gateFinalRefusal(now, allowed) {
      const ret = wasm.gateFinalRefusal(now, isLikeNone(allowed) ? 0 : addToExternrefTable0(allowed));
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      let v1;
      if (ret[0] !== 0) {
        v1 = getStringFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
      }
      return v1;
    }
    function gateGrantRecord(grant, session, lang) {
      const ptr0 = passStringToWasm0(session, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.gateGrantRecord(grant, ptr0, len0, lang);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateHowToRun(request) {
      const ret = wasm.gateHowToRun(request);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateIsSameQuestion(asked, now) {
      const ret = wasm.gateIsSameQuestion(asked, now);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return ret[0] !== 0;
    }
    function gateIsYes(reply) {
      const ret = wasm.gateIsYes(reply);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return ret[0] !== 0;
    }
    function gateJudge(request) {
      const ret = wasm.gateJudge(request);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateNeeds(restrictions) {
      const ptr0 = passArrayJsValueToWasm0(restrictions, wasm.__wbindgen_export);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.gateNeeds(ptr0, len0);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateOutcome(request, answer2) {
      const ret = wasm.gateOutcome(request, answer2);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateProjectGrants(stored, folder) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passStringToWasm0(stored, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passStringToWasm0(folder, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.gateProjectGrants(ptr0, len0, ptr1, len1);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      var v3 = getArrayJsValueFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
      return v3;
    }
    function gateQuestion(request, arguments_json, remark, lang) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passStringToWasm0(arguments_json, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len0 = WASM_VECTOR_LEN;
        ptr1 = isLikeNone(remark) ? 0 : passStringToWasm0(remark, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.gateQuestion(request, ptr0, len0, ptr1, len1, lang);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateRanConfined(lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.gateRanConfined(lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function gateReadGrant(args, session) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passStringToWasm0(args, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passStringToWasm0(session, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.gateReadGrant(ptr0, len0, ptr1, len1);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateReportRun(ended) {
      const ret = wasm.gateReportRun(ended);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function gateRunKey(command, directory, temp) {
      let deferred4_0;
      let deferred4_1;
      try {
        let ptr0, len0, ptr1, len1, ptr2, len2;
        try {
          ptr0 = passStringToWasm0(command, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len0 = WASM_VECTOR_LEN;
          ptr1 = passStringToWasm0(directory, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len1 = WASM_VECTOR_LEN;
          ptr2 = isLikeNone(temp) ? 0 : passStringToWasm0(temp, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len2 = WASM_VECTOR_LEN;
        } catch (e) {
          if (ptr2) {
            wasm.__wbindgen_export3(ptr2, len2 * 1, 1);
          }
          if (ptr1) {
            wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
          }
          if (ptr0) {
            wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
          }
          throw e;
        }
        const ret = wasm.gateRunKey(ptr0, len0, ptr1, len1, ptr2, len2);
        deferred4_0 = ret[0];
        deferred4_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred4_0, deferred4_1, 1);
      }
    }
    function gateWithProjectGrant(stored, folder, grant) {
      let deferred4_0;
      let deferred4_1;
      try {
        let ptr0, len0, ptr1, len1;
        try {
          ptr0 = passStringToWasm0(stored, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len0 = WASM_VECTOR_LEN;
          ptr1 = passStringToWasm0(folder, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len1 = WASM_VECTOR_LEN;
        } catch (e) {
          if (ptr1) {
            wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
          }
          if (ptr0) {
            wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
          }
          throw e;
        }
        const ret = wasm.gateWithProjectGrant(ptr0, len0, ptr1, len1, grant);
        var ptr3 = ret[0];
        var len3 = ret[1];
        if (ret[3]) {
          ptr3 = 0;
          len3 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred4_0 = ptr3;
        deferred4_1 = len3;
        return getStringFromWasm0(ptr3, len3);
      } finally {
        wasm.__wbindgen_export3(deferred4_0, deferred4_1, 1);
      }
    }
    function judgeConfigEdit(edit, on_windows) {
      const ret = wasm.judgeConfigEdit(edit, on_windows);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function judgeEnding(ending) {
      const ret = wasm.judgeEnding(ending);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function judgeRunaway() {
      const ret = wasm.judgeRunaway();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function langOfLocale(locale) {
      const ptr0 = passStringToWasm0(locale, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.langOfLocale(ptr0, len0);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function mayRetryUnbounded(turn) {
      const ret = wasm.mayRetryUnbounded(turn);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return ret[0] !== 0;
    }
    function onPanic(listener) {
      wasm.onPanic(listener);
    }
    function planAppliedRecord(applied) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.planAppliedRecord(applied);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function planEnforcement(enforce, gate_attached, config, lang) {
      const ret = wasm.planEnforcement(enforce, gate_attached, config, lang);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function planJobsStillRunning(running, lang) {
      let deferred3_0;
      let deferred3_1;
      try {
        const ptr0 = passArrayJsValueToWasm0(running, wasm.__wbindgen_export);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.planJobsStillRunning(ptr0, len0, lang);
        var ptr2 = ret[0];
        var len2 = ret[1];
        if (ret[3]) {
          ptr2 = 0;
          len2 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred3_0 = ptr2;
        deferred3_1 = len2;
        return getStringFromWasm0(ptr2, len2);
      } finally {
        wasm.__wbindgen_export3(deferred3_0, deferred3_1, 1);
      }
    }
    function planJobsStopped(stopped, lang) {
      let deferred3_0;
      let deferred3_1;
      try {
        const ptr0 = passArrayJsValueToWasm0(stopped, wasm.__wbindgen_export);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.planJobsStopped(ptr0, len0, lang);
        var ptr2 = ret[0];
        var len2 = ret[1];
        if (ret[3]) {
          ptr2 = 0;
          len2 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred3_0 = ptr2;
        deferred3_1 = len2;
        return getStringFromWasm0(ptr2, len2);
      } finally {
        wasm.__wbindgen_export3(deferred3_0, deferred3_1, 1);
      }
    }
    function planLoadModel(log) {
      const ret = wasm.planLoadModel(log);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function planModeToSet(moment, facts) {
      const ret = wasm.planModeToSet(moment, facts);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function planModelChange(facts) {
      const ret = wasm.planModelChange(facts);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function readArguments(state, fragment) {
      const val2 = +state;
      const ptr0 = passStringToWasm0(fragment, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.readArguments(val2, ptr0, len0);
      return ret >>> 0;
    }
    function readTillerCommand(input, lang) {
      const ptr0 = passStringToWasm0(input, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.readTillerCommand(ptr0, len0, lang);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function readWords(recent, words) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passArray8ToWasm0(recent, wasm.__wbindgen_export);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passStringToWasm0(words, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.readWords(ptr0, len0, ptr1, len1);
      let v3;
      if (ret[0] !== 0) {
        v3 = getArrayU8FromWasm0(ret[0], ret[1]).slice();
        wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
      }
      return v3;
    }
    function refusalMessage(refusal, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.refusalMessage(refusal, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function repairAttempted(history, route, judgement) {
      const ret = wasm.repairAttempted(history, route, judgement);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function repairCovers(config, provider, model) {
      const ptr0 = passStringToWasm0(provider, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.repairCovers(config, ptr0, len0, model);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return ret[0] !== 0;
    }
    function repairGaveUp(history, config, route, model) {
      const ret = wasm.repairGaveUp(history, config, route, model);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function repairNoticeRecord(notice2) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.repairNoticeRecord(notice2);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function repairNoticeText(notice2, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.repairNoticeText(notice2, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function repairStatusLines(status, lang) {
      const ret = wasm.repairStatusLines(status, lang);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
      wasm.__wbindgen_export3(ret[0], ret[1] * 4, 4);
      return v1;
    }
    function resolveConfig(layers, on_windows) {
      const ret = wasm.resolveConfig(layers, on_windows);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function rowId(feature) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.rowId(feature);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function solAfterReminder(step) {
      const ret = wasm.solAfterReminder(step);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function solCommandDescription() {
      const ret = wasm.solCommandDescription();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function solDecisionRecord(decision) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.solDecisionRecord(decision);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function solGoverns(config, route) {
      const ret = wasm.solGoverns(config, route);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return ret[0] !== 0;
    }
    function solHostActionText(outcome, lang) {
      const ret = wasm.solHostActionText(outcome, lang);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function solInactiveView(available) {
      const ret = wasm.solInactiveView(available);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function solInterruptionText(news, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.solInterruptionText(news, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function solIsCodeUnderTest(path) {
      const ptr0 = passStringToWasm0(path, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.solIsCodeUnderTest(ptr0, len0);
      return ret !== 0;
    }
    function solOwnRunAccount(run, end, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.solOwnRunAccount(run, end, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function solOwnRunActivity(run, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.solOwnRunActivity(run, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function solOwnRunEnd(status, was_stopped) {
      const val1 = +was_stopped;
      const ret = wasm.solOwnRunEnd(isLikeNone(status) ? 0 : addToExternrefTable0(status), val1);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function solPresetId() {
      let deferred1_0;
      let deferred1_1;
      try {
        const ret = wasm.solPresetId();
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred1_0, deferred1_1, 1);
      }
    }
    function solPresetProblemText(problem, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.solPresetProblemText(problem, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function solRecordLine(json, lang) {
      const ptr0 = passStringToWasm0(json, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.solRecordLine(ptr0, len0, lang);
      if (ret[3]) {
        throw takeFromExternrefTable0(ret[2]);
      }
      let v2;
      if (ret[0] !== 0) {
        v2 = getStringFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
      }
      return v2;
    }
    function solRestoreOutcome(preview, outcome, lang) {
      const ret = wasm.solRestoreOutcome(isLikeNone(preview) ? 0 : addToExternrefTable0(preview), outcome, lang);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function solSection() {
      let deferred1_0;
      let deferred1_1;
      try {
        const ret = wasm.solSection();
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred1_0, deferred1_1, 1);
      }
    }
    function solSectionHeading() {
      let deferred1_0;
      let deferred1_1;
      try {
        const ret = wasm.solSectionHeading();
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred1_0, deferred1_1, 1);
      }
    }
    function solSwitchIn(record) {
      const ptr0 = passStringToWasm0(record, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.solSwitchIn(ptr0, len0);
      return ret === 16777215 ? void 0 : ret !== 0;
    }
    function solUsage(reported, exchange) {
      const ret = wasm.solUsage(reported, exchange);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function solWaitedRecord(waited_ms) {
      const ret = wasm.solWaitedRecord(waited_ms);
      let v1;
      if (ret[0] !== 0) {
        v1 = getStringFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_export3(ret[0], ret[1] * 1, 1);
      }
      return v1;
    }
    function statusText(status, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.statusText(status, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function tillerDescription() {
      const ret = wasm.tillerDescription();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function trapText(count, last, lang) {
      let deferred4_0;
      let deferred4_1;
      try {
        const val2 = +count;
        const ptr0 = passStringToWasm0(last, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.trapText(val2, ptr0, len0, lang);
        var ptr3 = ret[0];
        var len3 = ret[1];
        if (ret[3]) {
          ptr3 = 0;
          len3 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred4_0 = ptr3;
        deferred4_1 = len3;
        return getStringFromWasm0(ptr3, len3);
      } finally {
        wasm.__wbindgen_export3(deferred4_0, deferred4_1, 1);
      }
    }
    function trialApplyPreview(result) {
      const ret = wasm.trialApplyPreview(result);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function trialFailureText(failure, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.trialFailureText(failure, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function trialMergeFile(file) {
      const ret = wasm.trialMergeFile(file);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function trialRoomRefusal(room) {
      const ret = wasm.trialRoomRefusal(room);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function unsavedText(why, lang) {
      let deferred3_0;
      let deferred3_1;
      try {
        const ptr0 = passStringToWasm0(why, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.unsavedText(ptr0, len0, lang);
        var ptr2 = ret[0];
        var len2 = ret[1];
        if (ret[3]) {
          ptr2 = 0;
          len2 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred3_0 = ptr2;
        deferred3_1 = len2;
        return getStringFromWasm0(ptr2, len2);
      } finally {
        wasm.__wbindgen_export3(deferred3_0, deferred3_1, 1);
      }
    }
    function workspaceBlobPair(raw, sizes, text_bytes) {
      const val3 = +text_bytes;
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passArray8ToWasm0(raw, wasm.__wbindgen_export);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passStringToWasm0(sizes, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.workspaceBlobPair(ptr0, len0, ptr1, len1, val3);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceChanges(raw, numstat, limit) {
      const val3 = +limit;
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passArray8ToWasm0(raw, wasm.__wbindgen_export);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passStringToWasm0(numstat, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.workspaceChanges(ptr0, len0, ptr1, len1, val3);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceCountableTrees(raw, sizes) {
      let deferred3_0;
      let deferred3_1;
      try {
        let ptr0, len0, ptr1, len1;
        try {
          ptr0 = passArray8ToWasm0(raw, wasm.__wbindgen_export);
          len0 = WASM_VECTOR_LEN;
          ptr1 = passStringToWasm0(sizes, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len1 = WASM_VECTOR_LEN;
        } catch (e) {
          if (ptr1) {
            wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
          }
          if (ptr0) {
            wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
          }
          throw e;
        }
        const ret = wasm.workspaceCountableTrees(ptr0, len0, ptr1, len1);
        deferred3_0 = ret[0];
        deferred3_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred3_0, deferred3_1, 1);
      }
    }
    function workspaceCoverageNames() {
      const ret = wasm.workspaceCoverageNames();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceDiff(patch) {
      const ptr0 = passArray8ToWasm0(patch, wasm.__wbindgen_export);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.workspaceDiff(ptr0, len0);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceFailureText(why, lang) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ret = wasm.workspaceFailureText(why, lang);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
          ptr1 = 0;
          len1 = 0;
          throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function workspaceIsBytecode(path) {
      const ptr0 = passStringToWasm0(path, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.workspaceIsBytecode(ptr0, len0);
      return ret !== 0;
    }
    function workspaceIsCorruption(complaint) {
      const ptr0 = passStringToWasm0(complaint, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.workspaceIsCorruption(ptr0, len0);
      return ret !== 0;
    }
    function workspaceKeeps(path, bytes) {
      const val2 = +bytes;
      const ptr0 = passStringToWasm0(path, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.workspaceKeeps(ptr0, len0, val2);
      return ret !== 0;
    }
    function workspaceLimits() {
      const ret = wasm.workspaceLimits();
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceLooksSecret(path) {
      const ptr0 = passStringToWasm0(path, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.workspaceLooksSecret(ptr0, len0);
      return ret !== 0;
    }
    function workspaceNestedExcludes(folder, rules) {
      let deferred3_0;
      let deferred3_1;
      try {
        let ptr0, len0, ptr1, len1;
        try {
          ptr0 = passStringToWasm0(folder, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len0 = WASM_VECTOR_LEN;
          ptr1 = passStringToWasm0(rules, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          len1 = WASM_VECTOR_LEN;
        } catch (e) {
          if (ptr1) {
            wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
          }
          if (ptr0) {
            wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
          }
          throw e;
        }
        const ret = wasm.workspaceNestedExcludes(ptr0, len0, ptr1, len1);
        deferred3_0 = ret[0];
        deferred3_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred3_0, deferred3_1, 1);
      }
    }
    function workspaceOtherFailure(message) {
      const ptr0 = passStringToWasm0(message, wasm.__wbindgen_export, wasm.__wbindgen_export2);
      const len0 = WASM_VECTOR_LEN;
      const ret = wasm.workspaceOtherFailure(ptr0, len0);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceRefusal(folder, home) {
      let ptr0, len0, ptr1, len1;
      try {
        ptr0 = passStringToWasm0(folder, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len0 = WASM_VECTOR_LEN;
        ptr1 = passStringToWasm0(home, wasm.__wbindgen_export, wasm.__wbindgen_export2);
        len1 = WASM_VECTOR_LEN;
      } catch (e) {
        if (ptr1) {
          wasm.__wbindgen_export3(ptr1, len1 * 1, 1);
        }
        if (ptr0) {
          wasm.__wbindgen_export3(ptr0, len0 * 1, 1);
        }
        throw e;
      }
      const ret = wasm.workspaceRefusal(ptr0, len0, ptr1, len1);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceRewriteLayout(site) {
      const ret = wasm.workspaceRewriteLayout(site);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceRewritePlan(facts) {
      const ret = wasm.workspaceRewritePlan(facts);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceShownPath(path) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ptr0 = passArray8ToWasm0(path, wasm.__wbindgen_export);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.workspaceShownPath(ptr0, len0);
        deferred2_0 = ret[0];
        deferred2_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function workspaceSizeQuery(raw) {
      let deferred2_0;
      let deferred2_1;
      try {
        const ptr0 = passArray8ToWasm0(raw, wasm.__wbindgen_export);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.workspaceSizeQuery(ptr0, len0);
        deferred2_0 = ret[0];
        deferred2_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred2_0, deferred2_1, 1);
      }
    }
    function workspaceSweepPlan(used, limits) {
      const ret = wasm.workspaceSweepPlan(used, limits);
      if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
      }
      return takeFromExternrefTable0(ret[0]);
    }
    function workspaceUnreadablePrefix() {
      let deferred1_0;
      let deferred1_1;
      try {
        const ret = wasm.workspaceUnreadablePrefix();
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
      } finally {
        wasm.__wbindgen_export3(deferred1_0, deferred1_1, 1);
      }
    }
    function __wbg_get_imports() {
      const import0 = {
        __proto__: null,
        __wbg_Error_562e9416b3d784fb: function(arg0, arg1) {
          const ret = Error(getStringFromWasm0(arg0, arg1));
          return ret;
        },
        __wbg_Number_de2ab425d9b8b3e8: function(arg0) {
          const ret = Number(arg0);
          return ret;
        },
        __wbg_String_8564e559799eccda: function(arg0, arg1) {
          const ret = String(arg1);
          const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          const len1 = WASM_VECTOR_LEN;
          getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
          getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg___wbindgen_bigint_get_as_i64_72b11ef758a09f43: function(arg0, arg1) {
          const v = arg1;
          const ret = typeof v === "bigint" ? v : void 0;
          getDataViewMemory0().setBigInt64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? BigInt(0) : ret, true);
          getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
        },
        __wbg___wbindgen_boolean_get_7ad5fa40acd34b97: function(arg0) {
          const v = arg0;
          const ret = typeof v === "boolean" ? v : void 0;
          return isLikeNone(ret) ? 16777215 : ret ? 1 : 0;
        },
        __wbg___wbindgen_debug_string_dc1dadd35b3e7e2d: function(arg0, arg1) {
          const ret = debugString(arg1);
          const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          const len1 = WASM_VECTOR_LEN;
          getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
          getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg___wbindgen_in_7762ce0ce674c936: function(arg0, arg1) {
          const ret = arg0 in arg1;
          return ret;
        },
        __wbg___wbindgen_is_bigint_aa73974e4ecf1816: function(arg0) {
          const ret = typeof arg0 === "bigint";
          return ret;
        },
        __wbg___wbindgen_is_function_4c000aa02c8b9599: function(arg0) {
          const ret = typeof arg0 === "function";
          return ret;
        },
        __wbg___wbindgen_is_object_4d0b3e7add4a4675: function(arg0) {
          const val = arg0;
          const ret = typeof val === "object" && val !== null;
          return ret;
        },
        __wbg___wbindgen_is_string_025f5a7e962c86ed: function(arg0) {
          const ret = typeof arg0 === "string";
          return ret;
        },
        __wbg___wbindgen_is_undefined_d7900680c4b516fa: function(arg0) {
          const ret = arg0 === void 0;
          return ret;
        },
        __wbg___wbindgen_jsval_eq_a6eb8430514a3851: function(arg0, arg1) {
          const ret = arg0 === arg1;
          return ret;
        },
        __wbg___wbindgen_jsval_loose_eq_922a1281bffd8150: function(arg0, arg1) {
          const ret = arg0 == arg1;
          return ret;
        },
        __wbg___wbindgen_number_get_b43464d9a51bf96f: function(arg0, arg1) {
          const obj = arg1;
          const ret = typeof obj === "number" ? obj : void 0;
          getDataViewMemory0().setFloat64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? 0 : ret, true);
          getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
        },
        __wbg___wbindgen_string_get_79aced79d7fa0b56: function(arg0, arg1) {
          const obj = arg1;
          const ret = typeof obj === "string" ? obj : void 0;
          var ptr1 = isLikeNone(ret) ? 0 : passStringToWasm0(ret, wasm.__wbindgen_export, wasm.__wbindgen_export2);
          var len1 = WASM_VECTOR_LEN;
          getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
          getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg___wbindgen_throw_a69a1cfc42edeaa0: function(arg0, arg1) {
          throw new Error(getStringFromWasm0(arg0, arg1));
        },
        __wbg_call_a3262fb19e5defc3: function() {
          return handleError(function(arg0, arg1, arg2) {
            const ret = arg0.call(arg1, arg2);
            return ret;
          }, arguments);
        },
        __wbg_call_b2e2ed489b729391: function() {
          return handleError(function(arg0, arg1) {
            const ret = arg0.call(arg1);
            return ret;
          }, arguments);
        },
        __wbg_done_41e55af55bb94b06: function(arg0) {
          const ret = arg0.done;
          return ret;
        },
        __wbg_entries_a31dffc9f67b64e3: function(arg0) {
          const ret = Object.entries(arg0);
          return ret;
        },
        __wbg_get_36ef201c5738bd16: function() {
          return handleError(function(arg0, arg1) {
            const ret = Reflect.get(arg0, arg1);
            return ret;
          }, arguments);
        },
        __wbg_get_7fc740d84c515190: function(arg0, arg1) {
          const ret = arg0[arg1 >>> 0];
          return ret;
        },
        __wbg_get_unchecked_d336d9096ad9175f: function(arg0, arg1) {
          const ret = arg0[arg1 >>> 0];
          return ret;
        },
        __wbg_get_with_ref_key_fc601247060b7204: function(arg0, arg1) {
          const ret = arg0[arg1];
          return ret;
        },
        __wbg_instanceof_ArrayBuffer_b34c238bb3272da7: function(arg0) {
          let result;
          try {
            result = arg0 instanceof ArrayBuffer;
          } catch (_) {
            result = false;
          }
          const ret = result;
          return ret;
        },
        __wbg_instanceof_Map_20b28558888621cc: function(arg0) {
          let result;
          try {
            result = arg0 instanceof Map;
          } catch (_) {
            result = false;
          }
          const ret = result;
          return ret;
        },
        __wbg_instanceof_Uint8Array_0ac50cdf1cf32205: function(arg0) {
          let result;
          try {
            result = arg0 instanceof Uint8Array;
          } catch (_) {
            result = false;
          }
          const ret = result;
          return ret;
        },
        __wbg_isArray_8492a18557f65e14: function(arg0) {
          const ret = Array.isArray(arg0);
          return ret;
        },
        __wbg_isSafeInteger_0c415db762494101: function(arg0) {
          const ret = Number.isSafeInteger(arg0);
          return ret;
        },
        __wbg_iterator_6affe24e895f4d1e: function() {
          const ret = Symbol.iterator;
          return ret;
        },
        __wbg_length_b759258cbcb7eee4: function(arg0) {
          const ret = arg0.length;
          return ret;
        },
        __wbg_length_f910e4387e9c59ad: function(arg0) {
          const ret = arg0.length;
          return ret;
        },
        __wbg_new_47440762304a86e7: function(arg0) {
          const ret = new Uint8Array(arg0);
          return ret;
        },
        __wbg_new_6c8302ee24a11b7b: function() {
          const ret = new Object();
          return ret;
        },
        __wbg_new_94914f37b8cd0451: function() {
          const ret = /* @__PURE__ */ new Map();
          return ret;
        },
        __wbg_new_faf1c9a2329cf89c: function() {
          const ret = new Array();
          return ret;
        },
        __wbg_next_1cc2e4027cf9472d: function() {
          return handleError(function(arg0) {
            const ret = arg0.next();
            return ret;
          }, arguments);
        },
        __wbg_next_a8b66715790d7b74: function(arg0) {
          const ret = arg0.next;
          return ret;
        },
        __wbg_prototypesetcall_bbd428f999d16198: function(arg0, arg1, arg2) {
          Uint8Array.prototype.set.call(getArrayU8FromWasm0(arg0, arg1), arg2);
        },
        __wbg_set_0070b962dc36f994: function(arg0, arg1, arg2) {
          const ret = arg0.set(arg1, arg2);
          return ret;
        },
        __wbg_set_7bc5962bc5c5e39a: function(arg0, arg1, arg2) {
          arg0[arg1 >>> 0] = arg2;
        },
        __wbg_set_e4b9a833d288759a: function(arg0, arg1, arg2) {
          arg0[arg1] = arg2;
        },
        __wbg_value_0cfd08ada53ba480: function(arg0) {
          const ret = arg0.value;
          return ret;
        },
        __wbindgen_generic_0000000000000001: function(arg0) {
          const ret = arg0;
          return ret;
        },
        __wbindgen_generic_0000000000000002: function(arg0) {
          const ret = arg0;
          return ret;
        },
        __wbindgen_generic_0000000000000003: function(arg0, arg1) {
          const ret = getStringFromWasm0(arg0, arg1);
          return ret;
        },
        __wbindgen_generic_0000000000000004: function(arg0) {
          const ret = BigInt.asUintN(64, arg0);
          return ret;
        },
        __wbindgen_init_externref_table: function() {
          const table = wasm.__wbindgen_externrefs;
          table.set(0, void 0);
          table.set(1024, void 0);
          table.set(1025, null);
          table.set(1026, true);
          table.set(1027, false);
        }
      };
      return {
        __proto__: null,
        "./core_bg.js": import0
      };
    }
    var SolStateFinalization = typeof FinalizationRegistry2 === "undefined" ? { register: () => {
    }, unregister: () => {
    } } : new FinalizationRegistry2((ptr) => wasm.__wbg_solstate_free(ptr, 1));
    function addToExternrefTable0(obj) {
      const idx = wasm.__wbindgen_export5();
      wasm.__wbindgen_externrefs.set(idx, obj);
      return idx;
    }
    function debugString(val) {
      switch (typeof val) {
        // primitive types
        case "number":
        case "boolean":
        case "undefined":
          return `${val}`;
        case "string":
          return JSON.stringify(val);
        case "bigint":
          return `${val}n`;
        case "symbol":
          return val.description !== void 0 ? `Symbol(${val.description})` : "Symbol";
        case "function":
          return typeof val.name === "string" && val.name !== "" ? `Function(${val.name})` : "Function";
        case "object": {
          if (val === null) {
            return "null";
          }
          if (Array.isArray(val)) {
            return "[" + Array.from(val, debugString).join(", ") + "]";
          }
          if (val instanceof Error) {
            return `${val.name}: ${val.message}
${val.stack}`;
          }
          const toStringOutput = toString.call(val);
          const className = /\[object ([^\]]+)\]/.exec(toStringOutput)?.[1];
          if (className === void 0) {
            return toStringOutput;
          }
          if (className === "Object") {
            try {
              return "Object(" + JSON.stringify(val) + ")";
            } catch (_) {
              return "Object";
            }
          }
          return className;
        }
      }
    }
    function getArrayJsValueFromWasm0(ptr, len) {
      ptr = ptr >>> 0;
      const mem = getDataViewMemory0();
      const result = [];
      for (let i = ptr; i < ptr + 4 * len; i += 4) {
        result.push(wasm.__wbindgen_externrefs.get(mem.getUint32(i, true)));
      }
      wasm.__wbindgen_export7(ptr, len);
      return result;
    }
    function getArrayU8FromWasm0(ptr, len) {
      ptr = ptr >>> 0;
      return getUint8ArrayMemory0().subarray(ptr / 1, ptr / 1 + len);
    }
    var cachedDataViewMemory0 = null;
    function getDataViewMemory0() {
      if (cachedDataViewMemory0 === null || cachedDataViewMemory0.buffer.detached === true || cachedDataViewMemory0.buffer.detached === void 0 && cachedDataViewMemory0.buffer !== wasm.memory.buffer) {
        cachedDataViewMemory0 = new DataView(wasm.memory.buffer);
      }
      return cachedDataViewMemory0;
    }
    function getStringFromWasm0(ptr, len) {
      ptr = ptr >>> 0;
      if (len <= 12) {
        const mem = getUint8ArrayMemory0();
        const end = ptr + len;
        let str = "";
        let i = ptr;
        for (; i + 4 <= end; i += 4) {
          const a = mem[i], b = mem[i + 1], c = mem[i + 2], d = mem[i + 3];
          if ((a | b | c | d) > 127) break;
          str += String.fromCharCode(a, b, c, d);
        }
        for (; i < end; i++) {
          if (mem[i] > 127) break;
          str += String.fromCharCode(mem[i]);
        }
        if (i === end) return str;
      }
      return decodeText(getUint8ArrayMemory0().subarray(ptr, ptr + len));
    }
    var cachedUint8ArrayMemory0 = null;
    function getUint8ArrayMemory0() {
      if (cachedUint8ArrayMemory0 === null || cachedUint8ArrayMemory0.byteLength === 0) {
        cachedUint8ArrayMemory0 = new Uint8Array(wasm.memory.buffer);
      }
      return cachedUint8ArrayMemory0;
    }
    function handleError(f, args) {
      try {
        return f.apply(this, args);
      } catch (e) {
        const idx = addToExternrefTable0(e);
        wasm.__wbindgen_export4(idx);
        return null;
      }
    }
    function isLikeNone(x) {
      return x === void 0 || x === null;
    }
    function passArray8ToWasm0(arg, malloc) {
      const ptr = malloc(arg.length * 1, 1) >>> 0;
      getUint8ArrayMemory0().set(arg, ptr / 1);
      WASM_VECTOR_LEN = arg.length;
      return ptr;
    }
    function passArrayJsValueToWasm0(array, malloc) {
      const ptr = malloc(array.length * 4, 4) >>> 0;
      for (let i = 0; i < array.length; i++) {
        const add = addToExternrefTable0(array[i]);
        getDataViewMemory0().setUint32(ptr + 4 * i, add, true);
      }
      WASM_VECTOR_LEN = array.length;
      return ptr;
    }
    function passStringToWasm0(arg, malloc, realloc) {
      if (realloc === void 0) {
        const buf = cachedTextEncoder.encode(arg);
        const ptr2 = malloc(buf.length, 1) >>> 0;
        getUint8ArrayMemory0().subarray(ptr2, ptr2 + buf.length).set(buf);
        WASM_VECTOR_LEN = buf.length;
        return ptr2;
      }
      let len = arg.length;
      let ptr = malloc(len, 1) >>> 0;
      const mem = getUint8ArrayMemory0();
      let offset = 0;
      for (; offset < len; offset++) {
        const code = arg.charCodeAt(offset);
        if (code > 127) break;
        mem[ptr + offset] = code;
      }
      if (offset !== len) {
        if (offset !== 0) {
          arg = arg.slice(offset);
        }
        ptr = realloc(ptr, len, len = offset + arg.length * 3, 1) >>> 0;
        const view = getUint8ArrayMemory0().subarray(ptr + offset, ptr + len);
        const ret = cachedTextEncoder.encodeInto(arg, view);
        offset += ret.written;
        ptr = realloc(ptr, len, offset, 1) >>> 0;
      }
      WASM_VECTOR_LEN = offset;
      return ptr;
    }
    function takeFromExternrefTable0(idx) {
      const value = wasm.__wbindgen_externrefs.get(idx);
      wasm.__wbindgen_export6(idx);
      return value;
    }
    var cachedTextDecoder = new TextDecoder("utf-8", { ignoreBOM: true });
    cachedTextDecoder.decode();
    var MAX_SAFARI_DECODE_BYTES = 2146435072;
    var numBytesDecoded = 0;
    function decodeText(bytes) {
      numBytesDecoded += bytes.length;
      if (numBytesDecoded >= MAX_SAFARI_DECODE_BYTES) {
        cachedTextDecoder = new TextDecoder("utf-8", { ignoreBOM: true });
        cachedTextDecoder.decode();
        numBytesDecoded = bytes.length;
      }
      return cachedTextDecoder.decode(bytes);
    }
    var cachedTextEncoder = new TextEncoder();
    if (!("encodeInto" in cachedTextEncoder)) {
      cachedTextEncoder.encodeInto = function(arg, view) {
        const buf = cachedTextEncoder.encode(arg);
        view.set(buf);
        return {
          read: arg.length,
          written: buf.length
        };
      };
    }
    var WASM_VECTOR_LEN = 0;
    var wasmModule;
    var wasmInstance;
    var wasm;
    function __wbg_finalize_init(instance, module) {
      wasmInstance = instance;
      wasm = instance.exports;
      wasmModule = module;
      cachedDataViewMemory0 = null;
      cachedUint8ArrayMemory0 = null;
      wasm.__wbindgen_start();
      return wasm;
    }
    async function __wbg_load(module, imports) {
      if (typeof Response === "function" && module instanceof Response) {
        if (!module.ok) {
          throw new Error(`failed to fetch Wasm: ${module.status} ${module.statusText} fetching '${module.url}'`);
        }
        if (typeof WebAssembly.instantiateStreaming === "function") {
          try {
            return await WebAssembly.instantiateStreaming(module, imports);
          } catch (e) {
            const validResponse = expectedResponseType(module.type);
            if (validResponse && module.headers.get("Content-Type") !== "application/wasm") {
              console.warn("`WebAssembly.instantiateStreaming` failed because your server does not serve Wasm with `application/wasm` MIME type. Falling back to `WebAssembly.instantiate` which is slower. Original error:\n", e);
            } else {
              throw e;
            }
          }
        }
        const bytes = await module.arrayBuffer();
        return await WebAssembly.instantiate(bytes, imports);
      } else {
        const instance = await WebAssembly.instantiate(module, imports);
        if (instance instanceof WebAssembly.Instance) {
          return { instance, module };
        } else {
          return instance;
        }
      }
      function expectedResponseType(type) {
        switch (type) {
          case "basic":
          case "cors":
          case "default":
            return true;
        }
        return false;
      }
    }
    function initSync(module) {
      if (wasm !== void 0) return wasm;
      if (module !== void 0) {
        if (Object.getPrototypeOf(module) === Object.prototype) {
          ({ module } = module);
        } else {
          console.warn("using deprecated parameters for `initSync()`; pass a single object instead");
        }
      }
      const imports = __wbg_get_imports();
      if (!(module instanceof WebAssembly.Module)) {
        module = new WebAssembly.Module(module);
      }
      const instance = new WebAssembly.Instance(module, imports);
      return __wbg_finalize_init(instance, module);
    }
    var __wbg_init_promise;
    async function __wbg_init(module_or_path) {
      if (wasm !== void 0) return wasm;
      if (__wbg_init_promise === void 0) {
        __wbg_init_promise = __wbg_init_once(module_or_path);
        __wbg_init_promise.catch(() => {
          __wbg_init_promise = void 0;
        });
      }
      return __wbg_init_promise;
    }
    async function __wbg_init_once(module_or_path) {
      if (module_or_path !== void 0) {
        if (Object.getPrototypeOf(module_or_path) === Object.prototype) {
          ({ module_or_path } = module_or_path);
        } else {
          console.warn("using deprecated parameters for the initialization function; pass a single object instead");
        }
      }
      if (module_or_path === void 0) {
        module_or_path = new URL("core_bg.wasm", "");
      }
      const imports = __wbg_get_imports();
      if (typeof module_or_path === "string" || typeof Request === "function" && module_or_path instanceof Request || typeof URL === "function" && module_or_path instanceof URL) {
        module_or_path = fetch(module_or_path);
      }
      const { instance, module } = await __wbg_load(await module_or_path, imports);
      return __wbg_finalize_init(instance, module);
    }
    return __toCommonJS(core_exports);
  })();
  return glue;
}

// server-plugin/src/runtime/core.ts
var CoreTrap = class extends Error {
};
var traps = { count: 0, last: "" };
var compiled;
var current;
var panic;
var ContainedFinalizers = class extends FinalizationRegistry {
  constructor(free) {
    super((held) => {
      try {
        free(held);
      } catch {
      }
    });
  }
};
function instantiate() {
  compiled ??= new WebAssembly.Module(readFileSync(new URL("./core.wasm", import.meta.url)));
  const glue = createGlue(ContainedFinalizers);
  glue.initSync({ module: compiled });
  glue.onPanic((message) => {
    panic = message;
  });
  return glue;
}
function core(use) {
  try {
    current ??= instantiate();
    return use(current);
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
    traps.count++;
    traps.last = panic ?? error.message;
    current = void 0;
    panic = void 0;
    throw new CoreTrap(`Tiller's core failed and was restarted (${traps.last})`);
  }
}

// server-plugin/src/host/version.ts
import { readFile, realpath } from "node:fs/promises";
import { findPackageJSON } from "node:module";
async function hostVersion() {
  try {
    const manifest = findPackageJSON(".", await realpath(process.argv[1] ?? "")) ?? "";
    const { name, version } = JSON.parse(await readFile(manifest, "utf8"));
    return name === "@deepseek-ai/dsh" ? version : void 0;
  } catch {
    return void 0;
  }
}

// server-plugin/src/runtime/hub.ts
var hub = {
  rows: /* @__PURE__ */ new Map(),
  endpoints: /* @__PURE__ */ new Map(),
  /** The language of the page that last asked for status. */
  pageLang: "en",
  /** The places that this page lacked for each feature's views. */
  missingSlots: /* @__PURE__ */ new Map(),
  /** Set while Sol's row is on. */
  sol: void 0,
  /** Set while a row can tell open pages. */
  onStatusChange: void 0
};
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// server-plugin/src/status/status.ts
var host;
function trapLines(lang) {
  return traps.count > 0 ? [core((c) => c.trapText(traps.count, traps.last, lang))] : [];
}
async function currentStatus(lang) {
  host ??= hostVersion();
  const versions = { version: "0.2.0", host: await host };
  const rows = [...hub.rows.values()].map((row) => row.facts(lang));
  return core((c) => c.describeStatus({ ...versions, rows }, lang));
}

// server-plugin/src/host/loader.ts
async function everyRowStarted(ctx) {
  await ctx.get("loader")?.await().catch(() => {
  });
}

// server-plugin/src/host/seams.ts
var MissingSeam = class extends Error {
  constructor(seam) {
    super(`this DSH has no ${seam}`);
    this.seam = seam;
  }
  seam;
};
function requireMethods(name, service, methods) {
  const lacking = methods.find((method) => typeof service[method] !== "function");
  if (lacking) throw new MissingSeam(`${name}.${lacking}`);
}

// server-plugin/src/host/session.ts
var LOG_READER = "session.snapshotEvents";
function lackedForLogs(session) {
  if (!("snapshotEvents" in session || "events" in session)) return LOG_READER;
  return "requestHeader" in session ? void 0 : "session.requestHeader";
}
function eventsOf(session) {
  const events = session.snapshotEvents?.() ?? session.events;
  if (!events) throw new MissingSeam(LOG_READER);
  return events;
}

// server-plugin/src/host/settings.ts
import { isDeepStrictEqual } from "node:util";
var LOCALE = "locale";
var ANY = Object.assign((section) => section ?? {}, {
  type: "any",
  toJSON: anySchemaJson
});
var describedLocale;
function described(ctx, namespace) {
  return ctx.get("settings")?.describe().find(({ ns }) => ns === namespace);
}
function savesToPatch(ctx) {
  const settings = ctx.get("settings");
  return settings !== void 0 && !settings.register;
}
function followSettings(row, scope, namespace, saved) {
  const { settings } = scope;
  if (!settings.register) {
    describedLocale = void 0;
    scope.on("settings/document-updated", (updated) => {
      if (updated === LOCALE) describedLocale = void 0;
    });
    scope.effect(() => settings.configure?.({ auto: false }, row.fiber) ?? (() => {
    }));
    return;
  }
  const validate = (section) => {
    const faults = saved.faults(section);
    const stored = faults.length > 0 && described(scope, namespace);
    if (!stored) return;
    const fault = faults.find(({ key }) => !isDeepStrictEqual(section[key], stored.user?.[key]));
    if (fault) throw new Error(`${fault.key}: ${fault.message}`);
  };
  let registration;
  try {
    registration = settings.register(namespace, ANY, { validate });
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    const advice = "Give it key: value lines or delete it, then restart DSH.";
    throw new Error(`Ignored ${namespace} in settings.yaml. ${advice}`, { cause });
  }
  saved.changed(registration.get());
  scope.effect(() => registration.watch(saved.changed));
}
function refreshPages(ctx, namespace) {
  ctx.emit("settings/document-updated", namespace, described(ctx, namespace)?.revision ?? 0);
}
function chosenLocale(ctx) {
  const settings = ctx.get("settings");
  if (!settings) return void 0;
  if (!settings.get) describedLocale ??= { value: described(ctx, LOCALE)?.value };
  const locale = settings.get ? settings.get(LOCALE) : describedLocale?.value;
  return locale?.preference;
}
function savedSettings(ctx, namespace) {
  return described(ctx, namespace)?.user ?? {};
}
async function clearSettings(ctx, namespace) {
  const saved = savedSettings(ctx, namespace);
  if (Object.keys(saved).length > 0) await ctx.get("settings")?.replace(namespace, {});
  return saved;
}

// server-plugin/src/host/rpc.ts
var REACHES = ["trusted-host", "loopback"];
var CHANNELS = { "trusted-host": "/tiller", loopback: "/tiller-local" };
var ROUTE = "/api/tiller/call";
function serveRpc({ connection }, dispatch2) {
  if (connection.fetch) {
    const fetch2 = (request) => answer(request, dispatch2);
    connection.fetch.register({ path: ROUTE, methods: ["POST"], requestBody: "buffered", fetch: fetch2 });
    return;
  }
  for (const authority of REACHES) {
    connection.rpc.handle(
      CHANNELS[authority],
      async (endpoint, payload, signal) => ({
        ok: true,
        value: await dispatch2({ endpoint, payload, signal, reaches: [authority] })
      }),
      { authority }
    );
  }
}
async function answer(request, dispatch2) {
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? "")) {
    return new Response("send application/json", { status: 415 });
  }
  const { rpcId, payload: sent } = Object(await request.json().catch(() => void 0));
  const { endpoint, payload } = Object(sent);
  if (typeof rpcId !== "string" || typeof endpoint !== "string") {
    return new Response("send {rpcId, payload: {endpoint, payload}}", { status: 400 });
  }
  const value = await dispatch2({ endpoint, payload, signal: request.signal, reaches: REACHES });
  return Response.json({ type: "server-response", rpcId, result: { ok: true, value } });
}

// server-plugin/src/runtime/described.ts
var translators = /* @__PURE__ */ new Set();
function registerDescribed(scope, command, first) {
  const register = (lang) => scope.commands.register({ ...command, description: command.description[lang] });
  let shown = first;
  let unregister = register(shown);
  const translate = (lang) => {
    if (lang === shown) return;
    shown = lang;
    unregister();
    unregister = register(lang);
  };
  scope.effect(() => {
    translators.add(translate);
    return () => translators.delete(translate);
  });
}
function describeCommandsIn(lang) {
  for (const translate of translators) translate(lang);
}

// server-plugin/src/status/pages.ts
var DEBOUNCE_MS = 50;
var MAX_SLOTS = 16;
var TEXT_FIELDS = ["session", "parent"];
function slotNames(reported) {
  const isName = (name) => typeof name === "string" && /^[\w.-]{1,64}$/.test(name);
  const of = (id) => [reported[id]].flat().slice(0, MAX_SLOTS).filter(isName);
  return new Map([...hub.rows.keys()].map((id) => [id, of(id)]));
}
function malformed(payload) {
  if (typeof payload !== "object" || !payload || Array.isArray(payload))
    return "The payload must be an object.";
  const fields = payload;
  const notText = TEXT_FIELDS.find((name) => fields[name] != null && typeof fields[name] !== "string");
  return notText && `${notText} must be a text.`;
}
async function dispatch({ endpoint: name, payload, signal, reaches }) {
  const endpoint = hub.endpoints.get(name);
  if (!endpoint || !reaches.includes(endpoint.reach))
    return { failure: `Tiller has no ${name} here. See /tiller, or reload the page.` };
  const failure = malformed(payload);
  if (failure) return { failure };
  try {
    return { value: await endpoint.handle(payload, signal) ?? null };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}
function checkSetting(scope, { feature, key, text, lang }) {
  const row = hub.rows.get(feature);
  if (!row) throw new Error(`Tiller's ${feature} row is disabled.`);
  const verdict = row.settings.preview(key, text ?? void 0, savesToPatch(scope));
  if (verdict.kind === "refused") throw new Error(verdict.why[lang]);
  return verdict.value;
}
function servePages(row, scope) {
  serveRpc(scope, dispatch);
  row.rpc(scope, "status", async ({ lang, missingSlots }) => {
    if (missingSlots) hub.missingSlots = slotNames(missingSlots);
    const status = await currentStatus(lang);
    hub.pageLang = lang;
    describeCommandsIn(lang);
    return status;
  });
  row.rpc(scope, "settings/check", (edit) => checkSetting(scope, edit), "loopback");
  scope.effect(() => {
    let timer;
    const tell = () => {
      try {
        refreshPages(scope, "tiller");
      } catch (error) {
        scope.logger.warn(error);
      }
    };
    hub.onStatusChange = () => {
      clearTimeout(timer);
      timer = setTimeout(tell, DEBOUNCE_MS).unref();
    };
    return () => {
      hub.onStatusChange = void 0;
      clearTimeout(timer);
      setTimeout(tell, DEBOUNCE_MS).unref();
    };
  });
}

// server-plugin/src/status/serving.ts
var GRACE_MS = 200;
var candidates = /* @__PURE__ */ new Set();
var server;
function offerToServePages(row, id) {
  row.uses(["connection"], (scope) => {
    let loaded = true;
    const serve = () => {
      if (server || !loaded) return;
      servePages(row, scope);
      server = scope;
      if (!hub.rows.has("core")) offerPageCode(scope);
      hub.onStatusChange?.();
    };
    const serveIfNobodyDoes = () => {
      everyRowStarted(scope).then(serve).catch((error) => scope.logger.warn(error));
    };
    scope.effect(() => {
      candidates.add(serveIfNobodyDoes);
      return () => {
        loaded = false;
        candidates.delete(serveIfNobodyDoes);
        if (server === scope) server = void 0;
        setTimeout(() => [...candidates][0]?.(), GRACE_MS).unref();
      };
    });
    if (id === "core") serve();
    else serveIfNobodyDoes();
  });
}

// server-plugin/src/runtime/config.ts
var ON_WINDOWS = process.platform === "win32";
var lastGood = /* @__PURE__ */ new Map();
var RowConfig = class {
  constructor(feature, patch) {
    this.feature = feature;
    this.patch = patch;
    this.resolved = this.save({});
  }
  feature;
  patch;
  resolved;
  saved = {};
  save(section) {
    this.resolved = this.resolve(section);
    this.saved = section;
    lastGood.set(this.feature, this.resolved.values);
    return this.resolved;
  }
  /** The patch was edited, and the row goes on. */
  repatch(patch) {
    this.patch = patch;
    this.save(this.saved);
  }
  /** For a host that saves Settings in the patch: whatever that names can be reset. */
  get resettingPatch() {
    const customized = Object.keys(this.resolved.values).filter(
      (key) => Object.hasOwn(Object(this.patch), key)
    );
    return { ...this.resolved, customized };
  }
  /** What would be wrong with Settings if it held this section. */
  problems(section) {
    return this.resolve(section).problems.filter(({ source }) => source === "settings");
  }
  /** What one typed value would be saved as, or why it cannot be. No text is a reset. */
  preview(key, text, savesToPatch2) {
    return core(
      (c) => c.judgeConfigEdit({ layers: this.layers(this.saved), key, text, savesToPatch: savesToPatch2 }, ON_WINDOWS)
    );
  }
  resolve(settings) {
    return core((c) => c.resolveConfig(this.layers(settings), ON_WINDOWS));
  }
  layers(settings) {
    const { feature, patch } = this;
    return { feature, patch, settings, previous: lastGood.get(feature) ?? {} };
  }
};

// server-plugin/src/runtime/lang.ts
function readerLang(scope) {
  const locale = chosenLocale(scope);
  try {
    return locale ? core((c) => c.langOfLocale(locale)) : hub.pageLang;
  } catch {
    return hub.pageLang;
  }
}

// server-plugin/src/runtime/row.ts
var Row = class {
  constructor(ctx, id, patch) {
    this.ctx = ctx;
    this.id = id;
    this.settings = new RowConfig(id, patch.get());
    onConfigEdit(ctx, () => {
      this.settings.repatch(patch.get());
      this.configChanged();
    });
    this.optional.push(this.attach(["settings"], (scope) => this.followSettings(scope), []));
  }
  ctx;
  id;
  settings;
  failure;
  required = /* @__PURE__ */ new Map();
  optional = [];
  parts = [];
  seams = [];
  takenCommands = /* @__PURE__ */ new Set();
  reporters = [];
  configListeners = /* @__PURE__ */ new Set();
  /** Every key, valid. The same object until a value changes. */
  get config() {
    return this.settings.resolved.values;
  }
  get lang() {
    return readerLang(this.ctx);
  }
  /** Calls `listener` after each change of config, for as long as `scope` lives. */
  onConfig(scope, listener) {
    scope.effect(() => {
      this.configListeners.add(listener);
      return () => this.configListeners.delete(listener);
    });
  }
  /** Attaches a part without which the feature is off. */
  needs(services, attach) {
    const attachment = this.attach(services, attach);
    this.required.set(attachment, services);
    return attachment;
  }
  /** Attaches a part that the feature can do without. Use `report` to say what is lost. */
  uses(services, attach) {
    const attachment = this.attach(services, attach);
    this.optional.push(attachment);
    return attachment;
  }
  /** The feature is off for as long as `lacked` names a seam. Its parts stay, and must then do nothing. */
  needsSeam(lacked) {
    this.seams.push(lacked);
  }
  /** Turns the feature off if sessions' logs cannot be read, which only a session can show. */
  needsLogs() {
    let lacked;
    this.needsSeam(() => lacked);
    const check = ({ session }) => {
      lacked ??= lackedForLogs(session);
      if (!lacked) return;
      for (const part of this.parts.splice(0)) part.dispose();
      hub.onStatusChange?.();
    };
    this.ctx.on("agent/created", ({ agent }) => check(agent), { prepend: true });
    this.ctx.get("agents")?.list?.().slice(0, 1).forEach(check);
  }
  /** Registers a slash command, unless another plugin has the name. A throw becomes its error text. */
  command(scope, command) {
    const handler = async (invocation) => {
      try {
        return await command.handler(invocation);
      } catch (error) {
        return { kind: "error", text: messageOf(error) };
      }
    };
    const register = () => {
      try {
        registerDescribed(scope, { ...command, handler }, this.lang);
        this.takenCommands.delete(command.name);
      } catch {
        this.takenCommands.add(command.name);
        hub.onStatusChange?.();
      }
    };
    scope.effect(() => {
      let wanted = true;
      void everyRowStarted(scope).then(() => wanted && register());
      return () => {
        wanted = false;
      };
    });
  }
  /** Answers the browser's calls to `endpoint` for as long as `scope` lives. */
  rpc(scope, endpoint, handle, reach = "trusted-host") {
    scope.effect(() => {
      const entry = { reach, handle };
      hub.endpoints.set(endpoint, entry);
      return () => hub.endpoints.get(endpoint) === entry && hub.endpoints.delete(endpoint);
    });
  }
  /** Adds lines under the feature in `/tiller` and Settings. */
  report(lines) {
    this.reporters.push(lines);
  }
  facts(lang) {
    const waiting = [...this.required].filter(([{ attached }]) => !attached);
    const missing = waiting.flatMap(
      ([{ lacked }, services]) => lacked ?? services.filter((name) => !this.ctx.get(name))
    );
    const faults = this.optional.flatMap(({ failure }) => failure ?? []);
    const notes = this.reporters.flatMap((lines) => {
      try {
        return lines(lang);
      } catch (error) {
        return messageOf(error);
      }
    });
    return {
      id: this.id,
      config: savesToPatch(this.ctx) ? this.settings.resettingPatch : this.settings.resolved,
      missing: [.../* @__PURE__ */ new Set([...missing, ...this.seams.flatMap((lacked) => lacked() ?? [])])],
      missingSlots: hub.missingSlots.get(this.id) ?? [],
      failure: this.failure ?? waiting.find(([{ failure, lacked }]) => failure && !lacked)?.[0].failure,
      faults,
      takenCommands: [...this.takenCommands],
      notes
    };
  }
  // A top-level `inject` of a service that the profile lacks would abort DSH's start.
  attach(services, attach, parts = this.parts) {
    const attachment = { attached: false };
    const update = (outcome) => {
      Object.assign(attachment, { failure: void 0, lacked: void 0 }, outcome);
      hub.onStatusChange?.();
    };
    const part = this.ctx.inject(services, (scope) => {
      try {
        attach(scope);
        update({ attached: true });
        scope.effect(() => () => update({ attached: false }));
      } catch (error) {
        scope.logger.warn(error);
        const lacked = error instanceof MissingSeam ? error.seam : void 0;
        update({ attached: false, failure: messageOf(error), lacked });
        queueMicrotask(() => part.dispose());
      }
    });
    parts.push(part);
    return attachment;
  }
  configChanged() {
    for (const listener of this.configListeners) listener(this.config);
    hub.onStatusChange?.();
  }
  followSettings(scope) {
    const namespace = core((c) => c.rowId(this.id));
    followSettings(this.ctx, scope, namespace, {
      changed: (section) => {
        this.settings.save(section);
        this.configChanged();
      },
      faults: (section) => this.settings.problems(section).map(({ key, why }) => ({ key, message: why[this.lang] }))
    });
  }
};
function featureRow(id, start) {
  return (ctx, patch) => {
    let row;
    try {
      const loaded = new Row(ctx, id, patch);
      row = loaded;
      ctx.effect(() => {
        hub.rows.set(id, loaded);
        hub.onStatusChange?.();
        return () => {
          if (hub.rows.get(id) === loaded) hub.rows.delete(id);
          hub.onStatusChange?.();
        };
      });
      offerToServePages(loaded, id);
      start(loaded);
    } catch (error) {
      if (row) row.failure = messageOf(error);
      else console.error(`dsh-tiller: ${id} could not start:`, error);
    }
  };
}

// server-plugin/src/host/commands.ts
function requireRecords({ commands, sessions }) {
  requireMethods("commands", commands, ["register", "execute"]);
  requireMethods("sessions", sessions, ["flush"]);
}
var Unsaved = class extends Error {
};
function runCommand(commands, agent, line) {
  const { signal } = new AbortController();
  const rest = commands.execute.length === 3 ? [signal] : [[], signal];
  return commands.execute(agent, line, ...rest);
}
async function writeRecord(scope, agent, { name, args, line }) {
  const result = line ? { kind: "success", text: line } : { kind: "success" };
  const unregister = scope.commands.register({ name, description: "Tiller record", handler: () => result });
  const written = runCommand(scope.commands, agent, `/${name} ${args}`);
  unregister();
  if ((await written)?.result.kind !== "success") throw new Error(`DSH did not accept the ${name} record`);
  await flush(scope, agent.session);
}
async function flush({ sessions }, session) {
  await sessions.flush(session).catch((cause) => {
    throw new Unsaved(messageOf(cause), { cause });
  });
}
async function tellPerson(ctx, agent, line) {
  const [commands, sessions] = [ctx.get("commands"), ctx.get("sessions")];
  if (commands && sessions)
    await writeRecord({ commands, sessions }, agent, { name: "tiller-notice", args: '{"v":1}', line });
}
function storedRecords(session, name) {
  const begun = /* @__PURE__ */ new Map();
  const records = [];
  for (const { type, data } of eventsOf(session)) {
    if (type === "command/run") {
      const run = data;
      if (run.name === name) begun.set(run.commandId, run.args ?? "");
    } else if (type === "command/done") {
      const { commandId, kind } = data;
      const args = begun.get(commandId);
      if (kind === "success" && args !== void 0) records.push(args);
    }
  }
  return records;
}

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
function isRepeatReminder({ source }) {
  return (source.plugin ?? source.kind) === "repeat-tool-reminder";
}
function isFromPerson({ source }) {
  return source.kind === "user";
}
function textOf(content) {
  return content.flatMap((block) => block.type === "text" ? [block.text ?? ""] : []).join("\n");
}

export {
  onlyCarriesPageCode,
  Config,
  everyRowStarted,
  MissingSeam,
  requireMethods,
  eventsOf,
  savesToPatch,
  refreshPages,
  savedSettings,
  clearSettings,
  hub,
  messageOf,
  CoreTrap,
  core,
  trapLines,
  currentStatus,
  readerLang,
  featureRow,
  requireRecords,
  Unsaved,
  runCommand,
  writeRecord,
  flush,
  tellPerson,
  storedRecords,
  notice,
  isOurs,
  isRepeatReminder,
  isFromPerson,
  textOf
};
