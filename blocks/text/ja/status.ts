import type { status as en } from "../en/status.js";
import { number } from "../numbers.js";

export const status: typeof en = {
  allWell: (pipelines) => `${number(pipelines)} 件のパイプラインに問題はありません`,
  inTrouble: (troubled, pipelines) => `${number(pipelines)} 件中 ${number(troubled)} 件のパイプラインに対応が必要です`,
  withGaps: (gappy, pipelines) => `${number(pipelines)} 件中 ${number(gappy)} 件のパイプラインにデータの抜けがあります`,
  noneOpen: (pipelines) => `${number(pipelines)} 件のパイプラインに未解決の問題はありません`,
  lookedBack: (days) => `データの抜けは直近 ${days} 日分を確認`,
  needsAttention: "Rowcall に対応が必要です",
  noPipelines: "パイプラインがまだありません。`pipelines` か `factories` に追加してください。",
  pipeline: "パイプライン",
  window: "ウィンドウ",
  paused: "一時停止中",
  muted: "ミュート中",
  noRuns: "実行履歴なし",
  noWindow: (when) => `${when} に実行対象のウィンドウはありません。`,
  next: (time) => `次回 ${time}`,
  timesIn: (timezone) => `時刻は ${timezone}`,
  backfillMissing: "未実行分をバックフィル",
  flagged: "要確認",
};
