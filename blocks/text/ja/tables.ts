import { number } from "../numbers.js";

export const tables = {
  markDone: "実行済みにする",
  watermarks: "ウォーターマーク",
  movedAt: (time: string): string => `（${time} 更新）`,
  setAt: (time: string): string => `（${time} 手動設定）`,
  beginning: "先頭",
  set: (step: string, value: string, before: string): string =>
    `${step} の次回の実行は ${value} から再開します（変更前: ${before}）。`,
  firstRows: (step: string, rows: number): string => `${step}: 先頭 ${number(rows)} 行`,
};
