import type { incident as en } from "../en/incident.js";
import { number } from "../numbers.js";

export const incident: typeof en = {
  stepsFailed: (failed, steps) => `${number(steps)} ステップ中 ${number(failed)} 件が失敗しました`,
  failedIn: (windows) => `${number(windows)} ウィンドウで失敗しました`,
  failed: "失敗しました",
  needsLook: "確認が必要です",
  found: {
    warning: "行が見つかりませんでした",
    "stopped-trigger": "トリガーが停止しています",
    vanished: "コピーされていないテーブルがあります",
    blocked: "待機したままのウィンドウがあります",
    "runtime-offline": "ランタイムがオフラインです",
    blind: "監視できていません",
  },
  troubleIn: (windows) => `${number(windows)} ウィンドウで問題があります`,
  rerunning: "再実行中です",
  nothingToDo: "終了までお待ちください。結果はこのメッセージに表示されます。",
  blocked: (steps) => `影響で未実行: ${steps}`,
  earlierWindows: (windows) => `ほかに、それ以前の ${number(windows)} ウィンドウ`,
  recovered: "復旧しました",
  outage: (blame, pipelines) =>
    blame === null
      ? `同じエラーによる障害（${number(pipelines)} パイプライン）`
      : `${blame} の障害（${number(pipelines)} パイプライン）`,
  affected: (names) => `影響: ${names}`,
  stillOpen: (duration) => `発生から ${duration}、未解決です`,
  pleaseAcknowledge: "まだ誰も対応していません。担当する方は「対応する」を押してください。",
  acknowledgedBy: "対応中: ",
  progress: (repaired, left) => `${number(repaired)} ウィンドウ復旧、残り ${number(left)}`,
  running: (windows) => `${number(windows)} 件実行中`,
  mutedUntil: (time) => `${time} までミュート中`,
  escalatedAt: (time) => `${time} にエスカレーション済み`,
  probing: (pipeline) => `まず ${pipeline} を試しています。成功したら残りを実行します。`,
  pacing: (released, total) => `${number(total)} パイプライン中 ${number(released)} 件を開始しました。`,
  probeFailed: (pipeline) => `一括再実行を中止しました。${pipeline} が成功しなかったため、ほかは実行していません。`,
  batchFailed: (untried) =>
    `一括再実行を中止しました。失敗が続いたため、残り ${number(untried)} 件は実行していません。`,
  partlyResolvedBy: "一部を手動でクローズ: ",
  resolvedByHand: "手動でクローズしました",
  setAside: "対応不要としてクローズしました",
  resolvedBy: "クローズした人: ",
  withoutGoodData: (windows) => `${number(windows)} ウィンドウのデータは復旧していません。`,
  leftAsItWas: "データは変更していません。",
  number: (id) => `インシデント ${id}`,
  buttons: {
    rerunAll: "すべて再実行",
    acknowledge: "対応する",
    mute: "ミュート",
    unmute: "ミュート解除",
    details: "詳細",
    resolve: "クローズ",
  },
  templateFailed: (cause) => `notify.template を評価できませんでした: ${cause}`,
  rowsNow: (before, after) =>
    before === null ? `現在 ${after}です（復旧前は記録なし）。` : `${before}から ${after}になりました。`,
  rowsUnchanged: (rows) => `${rows}のまま変わりません。`,
  repairedBy: "対応者: ",
  lasted: (duration) => `継続時間 ${duration}`,
  was: (cause) => `原因: ${cause}`,
};
