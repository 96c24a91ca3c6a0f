/** What the stand-in does with one request in place of answering it properly. */
export type Fault =
  | { readonly kind: "rate-limit"; readonly retryAfter: number }
  | { readonly kind: "refusal"; readonly code: string }
  | { readonly kind: "server-error" | "drop-after-storing" | "down" }
  | { readonly kind: "stall"; readonly until: Promise<unknown> };

export interface FaultTarget {
  /** A Web API method, "webhook" or "response_url". By default, whatever posts: chat.postMessage and the webhook. */
  readonly method?: string;
  /** Once by default. */
  readonly times?: number;
}

const POSTING = ["chat.postMessage", "webhook"];

export class Faults {
  readonly missingScopes = new Set<string>();
  refusesNewBlocks = false;
  isDown = false;
  #planned: { readonly fault: Fault; readonly methods: readonly string[]; left: number }[] = [];

  constructor(
    /** Cuts every Socket Mode connection without a word. */
    readonly dropSockets: () => void,
  ) {}

  /** HTTP 429, with Retry-After in seconds. */
  rateLimit({ retryAfter = 1, ...target }: FaultTarget & { readonly retryAfter?: number } = {}): void {
    this.#plan({ kind: "rate-limit", retryAfter }, target);
  }

  /** HTTP 500, with nothing stored. */
  serverError(target: FaultTarget = {}): void {
    this.#plan({ kind: "server-error" }, target);
  }

  /** The request takes effect, then the connection is cut before the answer. */
  dropAfterStoring(target: FaultTarget = {}): void {
    this.#plan({ kind: "drop-after-storing" }, target);
  }

  /** The request is neither carried out nor answered until the function that this gives is called. */
  stall(target: FaultTarget = {}): () => void {
    let release = (): void => {};
    const until = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.#plan({ kind: "stall", until }, target);
    return release;
  }

  /** Any of Slack's errors, such as "restricted_action". */
  refuse(code: string, target: FaultTarget = {}): void {
    this.#plan({ kind: "refusal", code }, target);
  }

  /** Every request is cut off, until `clear()`. */
  down(): void {
    this.isDown = true;
  }

  removeScope(scope: string): void {
    this.missingScopes.add(scope);
  }

  /** Tables and charts get `invalid_blocks`. */
  refuseNewBlocks(): void {
    this.refusesNewBlocks = true;
  }

  clear(): void {
    this.#planned = [];
    this.missingScopes.clear();
    this.refusesNewBlocks = false;
    this.isDown = false;
  }

  /** The fault that this request meets, if any. */
  take(method: string): Fault | undefined {
    if (this.isDown) return { kind: "down" };
    const next = this.#planned.find(({ methods, left }) => left > 0 && methods.includes(method));
    if (next) next.left -= 1;
    return next?.fault;
  }

  #plan(fault: Fault, { method, times = 1 }: FaultTarget): void {
    this.#planned.push({ fault, methods: method ? [method] : POSTING, left: times });
  }
}
