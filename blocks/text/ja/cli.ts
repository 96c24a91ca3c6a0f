import type { cli as en } from "../en/cli.js";

export const cli: typeof en = {
  preview: (url) => `Slack の設定がないため、チャンネルを ${url} に表示します`,
  serving: (url) => `Rowcall を起動しました。ヘルスチェック: ${url}/healthz`,
  valid: (file, pipelines, factories) =>
    `${file} に問題はありません（ネイティブパイプライン ${pipelines} 件、ファクトリ ${factories} 件）。`,
  backedUp: (path) => `状態データを ${path} にバックアップしました。`,
  willWrite: (paths) => `${paths.join(" と ")} を作成しますか？`,
  wrote: (paths) => `${paths.join(" と ")} を作成しました。次の手順:`,
};
