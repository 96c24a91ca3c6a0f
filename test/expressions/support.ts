import { runScope } from "../../src/expressions/scope.js";

export function scopeWith(parameters = {}, more = {}) {
  return runScope({
    pipeline: "users",
    runId: "run-1",
    window: { start: Date.parse("2024-06-04T15:00Z"), end: Date.parse("2024-06-05T15:00Z") },
    timezone: "Asia/Tokyo",
    parameters,
    ingestedAt: Date.parse("2024-06-05T02:46:50.500Z"),
    now: Date.parse("2024-06-06T01:02:03.004Z"),
    ...more,
  });
}
