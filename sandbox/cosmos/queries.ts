import type { IncomingHttpHeaders } from "node:http";
import type { Page, Queryable } from "./container.js";
import type { QuerySpec } from "./engine.js";
import { needsMerge, queryPlan } from "./merge-plan.js";

/** Switches that may be changed at any time. */
export interface CosmosFaults {
  /** Added to every query page. */
  latencyMs: number;
  /** The most rows on a page, whatever was asked for. */
  pageSize: number;
  /** Puts an empty page, with a continuation, before every page. */
  emptyPages: boolean;
  /** Indents pages, as a proxy or an emulator may. */
  pretty: boolean;
  /** Answers this many query pages with 429. */
  throttle: number;
  retryAfterMs: number;
  /** Cuts the connection halfway through this many pages. */
  cutPages: number;
  /** Sees each query page before it is served. A status that it returns is sent instead. */
  onQuery?: (query: { container: string; query: string; range?: string; continued: boolean }) => unknown;
}

export interface Reply {
  readonly status: number;
  readonly body: object | readonly (string | Buffer)[];
  readonly headers?: Readonly<Record<string, string | number>>;
  readonly page?: Page;
}

export function refuse(status: number, message: string, headers?: Reply["headers"]): Reply {
  return { status, body: { code: String(status), message }, headers };
}

export function answerQuery(
  container: Queryable,
  spec: QuerySpec,
  headers: IncomingHttpHeaders,
  faults: CosmosFaults,
): Reply {
  try {
    if (headers["x-ms-cosmos-is-query-plan-request"]) return { status: 200, body: queryPlan(spec) };
    const id = headers["x-ms-documentdb-partitionkeyrangeid"];
    const range = container.ranges.find((range) => range.id === id);
    if (id !== undefined && !range) return refuse(410, "Partition key range is gone.", { "x-ms-substatus": 1002 });
    if (!range && needsMerge(spec)) {
      return { status: 400, body: { message: "The gateway cannot serve this query.", additionalErrorInfo: "{}" } };
    }
    const token: { from: number; waited?: boolean } = JSON.parse(String(headers["x-ms-continuation"] ?? '{"from":0}'));
    if (faults.emptyPages && !token.waited) return pageReply({ rows: "", count: 0, next: token.from }, faults, true);
    const asked = Number(headers["x-ms-max-item-count"] ?? 100);
    const limit = Math.min(asked < 0 ? Number.POSITIVE_INFINITY : asked, faults.pageSize);
    return pageReply(container.page(spec, range, token.from, limit), faults, false);
  } catch (error) {
    const errors = [{ severity: "Error", code: "SC1001", message: (error as Error).message.slice(0, 200) }];
    return refuse(
      400,
      `Message: ${JSON.stringify({ errors })}\r\nActivityId: 00000000, Microsoft.Azure.Documents.Common`,
    );
  }
}

function pageReply(page: Page, { pretty }: CosmosFaults, waited: boolean): Reply {
  const body = ['{"_rid":"q0pXAKb3","Documents":[', page.rows, `],"_count":${page.count}}`];
  const headers = {
    // Near what the service charges for a scan of small documents.
    "x-ms-request-charge": (2.8 + page.rows.length / 25_000).toFixed(2),
    "x-ms-item-count": page.count,
    ...(page.next !== undefined && { "x-ms-continuation": JSON.stringify({ from: page.next, waited }) }),
  };
  return { status: 200, body: pretty ? [indented(body.join(""))] : body, headers, page };
}

function indented(json: string): string {
  return json.replace(/"(?:[^"\\]|\\.)*"|[{[,:]|[}\]]/g, (token) => {
    if (token.startsWith('"')) return token;
    return token === ":" ? ": " : "}]".includes(token) ? `\r\n${token}` : `${token}\r\n  `;
  });
}
