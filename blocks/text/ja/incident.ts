import type { incident as en } from "../en/incident.js";
import { number } from "../numbers.js";

export const incident: typeof en = {
  failed: "失敗しました",
  stepsFailed: (failed, steps) => `${number(steps)} ステップ中 ${number(failed)} 件が失敗しました`,
  failedIn: (windows) => `${number(windows)} ウィンドウで失敗しました`,
  needsLook: "確認が必要です",
  troubleIn: (windows) => `${number(windows)} ウィンドウで問題があります`,
  rerunning: "再実行中です",
  nothingToDo: "終了までお待ちください。結果はこのメッセージに表示されます。",
  blocked: (steps) => `影響で未実行: ${steps}`,
  earlierWindows: (windows) => `ほかに、それ以前の ${number(windows)} ウィンドウ`,
  recovered: "復旧しました",
  rowsNow: (before, after) => (before === null ? `現在 ${after}です。` : `${before}から ${after}になりました。`),
  repairedBy: "対応者: ",
  lasted: (duration) => `継続時間 ${duration}`,
  was: (cause) => `原因: ${cause}`,
};
