import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { CONNECTIONS, load, mistakesIn, STEPS } from "./load-text.js";

const FACTORIES = `factories:
  prod: { subscription: s, resourceGroup: g, name: adf-prod }
  test: { subscription: s, resourceGroup: g, name: adf-test }
`;

test("paths are relative to the file, and each environment has its own state", () => {
  const text = `${CONNECTIONS}environments: { dev: }`;
  const config = load(text);
  expect(config.connections.get("disk")).toMatchObject({ name: "disk", root: join(dirname(config.file), "data") });
  expect(config.connections.get("dw").path).toBe(join(dirname(config.file), "dw.db"));
  expect(config.state).toBe(join(dirname(config.file), ".rowcall/state.db"));
  expect(load(text, { env: "dev" }).state).toMatch(/\.rowcall\/state\.dev\.db$/);
  expect(load(`state: .rowcall/state.db\n${text}`, { env: "dev" }).state).toMatch(/state\.dev\.db$/);
  expect(load("state: postgres://db/rowcall").state).toBe("postgres://db/rowcall");
});

test("values are read as people type them", () => {
  const config = load(
    `\ufefflocale: JA
slack:
digest: { at: 9:30, days: [Monday, TUE] }
${CONNECTIONS}pipelines:
  p:
    schedule: { every: 1 day, start: 20191201, delay: 5 min, timezone: Asia/Tokyo }
    paused: yes
    checks: { sensitivity: Off }
    notify:
    parameters: { code: { default: 007 }, price: { default: 1.10 }, n: { type: Int, default: "4" } }
    ${STEPS}`.replaceAll("\n", "\r\n"),
  );
  expect(config).toMatchObject({ locale: "ja", digest: { at: "09:30", days: ["mon", "tue"] } });
  expect(config.slack).toBeUndefined();
  expect(config.pipelines.get("p")).toMatchObject({
    schedule: { kind: "tumbling", start: Date.parse("2019-12-01T00:00+09:00"), delay: 300_000 },
    paused: true,
    checks: { sensitivity: "off" },
    parameters: { code: { type: "string", default: "007" }, price: { default: "1.10" }, n: { default: 4 } },
  });
});

test("anchors and << share settings", () => {
  const config = load(
    "x-disk: &disk { type: local, root: a, concurrency: 2 }\nconnections: { b: { <<: *disk, concurrency: 3 } }",
  );
  expect(config.connections.get("b")).toMatchObject({ type: "local", concurrency: 3 });
});

describe("variables", () => {
  test("the environment wins over .env, and numbers are converted", () => {
    const config = load("http:\n  host: ${HOST}\n  port: ${PORT}", {
      dotenv: "HOST=saved\nPORT=81",
      variables: { HOST: "live" },
    });
    expect(config.http).toEqual({ host: "live", port: 81 });
  });

  test("a value stays text", () => {
    const HOST = 'x" }\nlocale: ja # ${OTHER} $&';
    expect(load('http: { host: "${HOST}" }', { variables: { HOST } })).toMatchObject({
      locale: "en",
      http: { host: HOST },
    });
  });

  test("a fallback fills in, and $$ escapes", () => {
    expect(load('http: { host: "$${A}", port: "${PORT:-82}" }').http).toEqual({ host: "${A}", port: 82 });
  });

  test("a missing one is one mistake, with the nearest name", () => {
    const text = "slack:\n  botToken: ${BOT_TOKEN}\n  appToken: xapp-1\n  channel: C1";
    expect(mistakesIn(text, { variables: { BOT_TOKN: "xoxb-1" } })).toEqual([
      expect.stringMatching(/^2 slack.botToken: The variable BOT_TOKEN is not set.*BOT_TOKN/),
    ]);
  });
});

describe("environments", () => {
  const text = `slack: { webhookUrl: "\${HOOK}" }
connections:
  lake: { type: adls, url: "\${LAKE}", concurrency: 2 }
  disk: { type: local, root: a, concurrency: 2 }
environments:
  dev:
    slack: null
    connections: { lake: { type: local, root: lake }, disk: { root: b } }
  staging: { state: "\${STAGING_STATE}" }`;

  test("merge by key, replace a connection of another type, and need only the variables in use", () => {
    const config = load(text, { env: "dev" });
    expect(config.slack).toBeUndefined();
    expect(config.connections.get("lake")).toEqual({
      name: "lake",
      type: "local",
      root: expect.stringMatching(/lake$/),
    });
    expect(config.connections.get("disk")).toMatchObject({ root: expect.stringMatching(/b$/), concurrency: 2 });
  });

  test("an unknown one gets the nearest name", () => {
    expect(mistakesIn(text, { env: "stagin" })).toEqual([expect.stringMatching(/Did you mean "staging"/)]);
  });
});

describe("defaults and patterns", () => {
  const text = `${CONNECTIONS}${FACTORIES}defaults:
  retry: { count: 5, wait: 1m }
  schedule: { timezone: Asia/Tokyo }
  rerun: confirm
pipelines:
  manual: { retry: { count: 1 }, ${STEPS} }
  nightly: { schedule: { cron: "0 2 * * *" }, ${STEPS} }
  moved: { factory: prod, schedule: { cron: "0 2 * * *" }, ${STEPS} }
  DailySales: { factory: prod, notify: { channel: "#sales" } }
  Daily*: { factory: prod, rerun: never, notify: { channel: "#daily", failures: "#oncall" } }
  "*(old)": { factory: prod, concurrency: 1 }`;

  test("defaults complete a native pipeline without giving it a schedule", () => {
    const { pipelines } = load(text);
    expect([...pipelines.keys()]).toEqual(["manual", "nightly"]);
    expect(pipelines.get("manual")).toMatchObject({ retry: { count: 1, wait: 60_000 }, schedule: { kind: "demand" } });
    expect(pipelines.get("nightly").schedule).toMatchObject({ kind: "cron", timezone: "Asia/Tokyo" });
  });

  test("a factory's pipeline takes defaults, then patterns, then its own entry", () => {
    const { settingsOf } = load(text);
    expect(settingsOf("dailysales", "prod")).toMatchObject({
      name: "dailysales",
      rerun: "never",
      notify: { channel: "#sales", failures: "#oncall", success: "each" },
    });
    expect(settingsOf("Daily (old)", "prod")).toMatchObject({
      concurrency: 1,
      notify: { channel: "#daily", success: "digest" },
    });
    expect(settingsOf("DailySales", "test")).toMatchObject({
      factory: "test",
      rerun: "confirm",
      notify: { success: "digest" },
    });
    expect(settingsOf("Other", "prod")).toBe(settingsOf("Other", "prod"));
  });
});

describe("mistakes", () => {
  test("all are reported at once, each once, where they are written", () => {
    const text = `locale: jp
defaults:
  retry: { wait: 30 }
connections:
  disk: { type: local, rot: data }
  db: { type: postgress, url: "postgres://db/x" }
pipelines:
  a:
    concurrency: 0
    steps:
      s:
        from: { connection: db, table: t }
        to: { connection: dsk, path: a.csv }
  b:
    notify:
      channel: #ops
    steps:
      s: { from: { connection: disk, path: a.csv } }
environments:
  dev: { http: { port: eighty } }`;
    expect(mistakesIn(text, { env: "dev" })).toEqual(
      [
        /^1 locale: .*Did you mean "ja"/,
        /^3 defaults.retry.wait: Not a duration/,
        /^5 connections.disk.rot: Unknown setting. Did you mean "root"/,
        /^6 connections.db.type: .*Did you mean "postgres"/,
        /^9 pipelines.a.concurrency: Must be more than 0/,
        /^13 pipelines.a.steps.s.to.connection: .*Did you mean "disk"/,
        /^16 pipelines.b.notify.channel: YAML reads "#"/,
        /^18 pipelines.b.steps.s/,
        /^20 environments.dev.http.port: Must be a number/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  test.each([
    ["an empty file", "# nothing yet\n", /holds no settings/],
    ["a repeated key", "locale: en\nlocale: ja", /^2 locale: Already set on line 1/],
    ["a full-width space", "locale:\u3000ja\ntimezone: UTC", /^1 .*full-width/],
    ["two documents", "---\nlocale: ja\n---\nlocale: en", /^3 .*second document/],
    ["a tab", "http:\n\tport: 1", /^2 .*tab/],
    ["a variable unquoted in braces", "http: { port: ${PORT} }", /needs quotes/],
    ["another encoding", Buffer.from("locale: ja", "utf16le").fill(0xff, 0, 1), /Save it as UTF-8/],
    ["a huge file", "#".repeat(3_000_000), /larger than 2 MB/],
    ["deep nesting", `a: ${"[".repeat(5000)}${"]".repeat(5000)}`, /levels deep/],
    ["an alias inside itself", "a: &a [*a]", /anchor/],
    [
      "aliases that multiply",
      `x-0: &0 [a]\n${Array.from({ length: 20 }, (_, n) => `x-${n + 1}: &${n + 1} [${`*${n}, `.repeat(9)}]`).join("\n")}`,
      /Use fewer aliases/,
    ],
  ])("%s is named", (_, text, message) => {
    expect(mistakesIn(text)).toEqual([expect.stringMatching(message)]);
  });

  test("a missing file says how to get one", () => {
    expect(() => loadConfig({ file: "absent.yml" })).toThrow(/absent.yml:1: There is no such file.*rowcall init/);
  });

  test.each([
    "slack: { botToken hunter2 }",
    "slack: { botToken:hunter2 }",
    "slack: { botTokn: hunter2 }",
    "slack:\n  botToken: *hunter2",
    "slack:\n  botToken: !hunter2",
    "slack: hunter2",
    "slack: { operators: [hunter2] }",
    'slack: { webhookUrl: "http://example.com/hunter2" }',
    "connections: { a: { type: postgres, url: postgres://u:a,hunter2@db/x } }",
    "connections: { a: { type: hunter2 } }",
    'pipelines: { p: { factory: "${API_KEY}" } }',
  ])("%j is refused without showing the secret", (text) => {
    const mistakes = mistakesIn(text, { variables: { API_KEY: "hunter2" } });
    expect(mistakes).not.toEqual([]);
    expect(mistakes.join()).not.toContain("hunter2");
  });
});

test("secrets are found in keys, URLs and connection strings, in both encodings", () => {
  const { secrets } = load(`state: postgres://me:p%40ss-1@db/state
slack: { webhookUrl: "https://hooks.example/T1/B2/abc" }
connections:
  a: { type: cosmos, endpoint: "https://a.example", key: "k+y/1==", database: sales }
  b: { type: blob, container: inbox, connectionString: "AccountName=acct;AccountKey=second+key==" }
  c: { type: adls, url: "https://c.example/lake?sv=2024&sig=third%2Bsig" }
  d: { type: mssql, url: "Server=db;User Id=admin;Password={four;th}" }`);
  const expected = ["p@ss-1", "p%40ss-1", "https://hooks.example/T1/B2/abc", "k+y/1==", "k%2By%2F1%3D%3D"];
  expect(secrets).toEqual(expect.arrayContaining([...expected, "second+key==", "third+sig", "third%2Bsig", "four;th"]));
  for (const ordinary of ["sales", "inbox", "acct", "admin"]) expect(secrets).not.toContain(ordinary);
});
