import type { FindingDraft } from "../model/finding.js";
import { isActive } from "../model/status.js";
import type { WindowCheck } from "./check.js";
import { isAboutSkipping } from "./skipped-rows.js";

/**
 * Trouble that a step reported without failing. It alerts when the step found no rows, which must never pass quietly.
 * Otherwise it is shown with the window, since the same few odd documents are found again every day.
 */
export const warnings: WindowCheck = {
  kinds: ["warning"],
  async judge(_moment, { window, steps }) {
    if (isActive(window.status)) return undefined;
    return (await steps()).flatMap(({ name, result }) =>
      (result?.warnings ?? [])
        .filter((warning) => !isAboutSkipping(warning))
        .map(
          (problem): FindingDraft => ({
            kind: "warning",
            severity: result?.rows === 0 ? "severe" : "mild",
            step: name,
            value: problem.code,
            problem,
          }),
        ),
    );
  },
};
