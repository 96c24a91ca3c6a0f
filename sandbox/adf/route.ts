import type { IncomingHttpHeaders } from "node:http";
import type { Factory } from "./factory.js";

export interface Call {
  readonly factory: Factory;
  /** The parts of the path that stand for `*`. */
  readonly names: readonly string[];
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  readonly body: unknown;
}

export interface Route {
  /** As the SDK names it. */
  readonly operation: string;
  /** Method and path below the factory. */
  readonly request: string;
  /** The permission it takes, below `Microsoft.DataFactory/factories/`. */
  readonly action: string | undefined;
  readonly monitoring?: boolean;
  /** The body of a 200 answer; `undefined` for an empty one. */
  readonly answer: (call: Call) => unknown;
}
