import type { FindingDraft } from "../model/finding.js";
import { problem } from "../model/problem.js";
import { isActive } from "../model/status.js";
import type { WindowCheck } from "./check.js";
import { isChecked, tempered } from "./urgency.js";

/** Whoever turned skipping on expects a few bad rows, but not this share of them. */
const SEVERE_SHARE = 0.01;

export const skippedRows: WindowCheck = {
  kinds: ["skipped"],
  async judge(moment, subject) {
    if (isActive(subject.window.status)) return undefined;
    const drafts = (await subject.steps()).flatMap((step): FindingDraft[] => {
      const { skippedRows: skipped, rows = null } = step.result ?? {};
      if (!skipped || !isChecked(step, subject.settings.checks)) return [];
      const severity = skipped >= SEVERE_SHARE * (skipped + (rows ?? 0)) ? "severe" : "mild";
      return [
        { kind: "skipped", severity, step: step.name, problem: problem("rows-skipped", { skipped, rows }, "data") },
      ];
    });
    return tempered(moment, subject, drafts);
  },
};
