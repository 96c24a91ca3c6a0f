import type { RenderWords } from "../en/render.js";

const others = (n: number): string => `…ほか${n.toLocaleString("ja")}`;

export const renderWords: RenderWords = {
  more: (n) => `${others(n)}件`,
  moreLines: (n) => `${others(n)}行`,
  moreCharacters: (n) => `${others(n)}文字`,
  moreColumns: (n) => `${others(n)}列`,
  moreSeries: (n) => `${others(n)}系列`,
  moreParts: (n) => `${others(n)}項目は収まらないため省略しました`,
  moreButtons: (n) => `${others(n)}個のボタンは Slack に表示できません`,
  latest: (shown, all) => `全${all.toLocaleString("ja")}件のうち直近${shown}件`,
  noData: (labels) => `データなし: ${labels}`,
  submit: "送信",
  close: "閉じる",
};
