import type { screens as en } from "../en/screens.js";
import { number } from "../numbers.js";

const span = (first: number, last: number): string =>
  first === last ? number(first) : `${number(first)}〜${number(last)}`;

export const screens: typeof en = {
  lists: {
    errors: "問題",
    steps: "ステップ",
    values: "行数の内訳",
    windows: "ウィンドウ",
    incidents: "インシデント",
    pipelines: "パイプライン",
  },
  range: (list, first, last) => `${list} ${span(first, last)}`,
  pageOf: (list, first, last, total) => `${list}（${number(total)} 件中 ${span(first, last)}）`,
  loading: "読み込んでいます…",
  notOpened: "ダイアログを開けなかったため、何も実行していません。もう一度クリックしてください。",
  details: "詳細",
  open: "開く",
  status: "状況を見る",
  help: "ヘルプ",
  refresh: "更新",
  allWindows: "‹ ウィンドウ一覧",
  allIncidents: "インシデント一覧",
  past: "（対応済み）",
  continued: "（続き）",
  incident: (id) => `インシデント ${id}`,
  opened: (time) => `発生 ${time}`,
  closed: (time) => `終了 ${time}`,
  openIncidents: (count) => `未解決のインシデントが ${number(count)} 件あります`,
  noIncidents: "未解決のインシデントはありません",
  asOf: (time) => `${time} 時点`,
  atWork: "実行中",
  stepsDone: (done, steps) => `${number(steps)} ステップ中 ${number(done)} 件完了`,
  waiting: (windows) => `${number(windows)} ウィンドウが待機中`,
  search: {
    open: "パイプラインを検索…",
    title: "パイプラインを検索",
    submit: "検索",
    query: "名前（一部でも可）",
    found: (query, count) =>
      count > 0 ? `「${query}」の検索結果: ${number(count)} 件` : `「${query}」に近い名前のパイプラインはありません`,
    clear: "すべて表示",
  },
  backfill: {
    open: "バックフィル…",
    title: "バックフィル",
    submit: "実行計画を見る",
    pipeline: "パイプライン",
    first: "開始日",
    last: "終了日",
    succeeded: "成功済みのウィンドウ",
    all: "あわせて再実行する",
    hint: "開始日と終了日を含みます（パイプラインのタイムゾーン）。実行計画を確定するまで何も実行しません。",
    change: "‹ 条件を変更",
  },
  mute: {
    title: "ミュート",
    submit: "ミュートする",
    duration: "期間",
    hint: "例: 30m、4h、2d。このインシデントの全パイプラインの通知を止めます。実行は続き、終了時にまとめをお知らせします。",
  },
  resolve: {
    title: "インシデントをクローズ",
    submit: "クローズする",
    note: "メモ",
    hint: "クローズしてもデータは修復されません。メモはスレッドに表示されます。",
  },
};
