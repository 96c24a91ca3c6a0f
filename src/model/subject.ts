import type { DigestSpan } from "./digest.js";
import type { Problem } from "./problem.js";

/** What a message is about. It is rendered from the ledger's state at the moment it is sent. */
export type Subject =
  | { readonly kind: "window"; readonly windowId: number }
  | { readonly kind: "batch"; readonly requestId: number }
  | { readonly kind: "incident"; readonly incidentId: number }
  | { readonly kind: "more-trouble"; readonly incidentId: number; readonly wave: string }
  | { readonly kind: "recovery"; readonly incidentId: number }
  | { readonly kind: "digest"; readonly span: DigestSpan }
  | { readonly kind: "first-look"; readonly factory: string }
  | { readonly kind: "not-done"; readonly command: string; readonly problem: Problem }
  | { readonly kind: "notice"; readonly problem: Problem };

export const incidentKey = (incidentId: number): string => `incident:${incidentId}`;
export const batchKey = (requestId: number): string => `batch:${requestId}`;
