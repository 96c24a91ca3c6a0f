/** `id` is the dialect's definition of a generated primary key. */
export function initial(id: string): string[] {
  return [
    `create table pipelines (
      name text primary key, engine text not null, factory text, schedule text, paused integer,
      "scheduledThrough" bigint, "knownSince" bigint, "engineData" text)`,

    `create table windows (
      id ${id}, pipeline text not null, start bigint not null, "end" bigint not null, address bigint not null,
      event text not null, status text not null, "rows" bigint, counts text, "updatedAt" bigint not null,
      "reviewDue" integer not null default 0, pruned integer not null default 0)`,
    "create index windows_to_prune on windows (pipeline, address) where pruned = 0",
    `create unique index windows_identity on windows (pipeline, start, "end", event)`,
    "create index windows_by_address on windows (pipeline, address)",
    "create index windows_by_status on windows (status, pipeline, address)",
    `create index windows_to_review on windows (address) where "reviewDue" = 1`,

    `create table runs (
      id ${id}, "windowId" bigint not null, "requestId" bigint, state text not null,
      parameters text not null default '{}', "allowFewer" integer not null default 0,
      imported integer not null default 0, error text, "externalId" text, url text, "engineData" text,
      "createdAt" bigint not null, "startedAt" bigint, "endedAt" bigint)`,
    `create index runs_by_window on runs ("windowId")`,
    "create index runs_unfinished on runs (id) where state in ('queued', 'open', 'unknown')",
    `create unique index runs_by_external_id on runs ("externalId") where "externalId" is not null`,

    `create table steps (
      id ${id}, "windowId" bigint not null, "runId" bigint not null, pipeline text not null, address bigint not null,
      name text not null, position integer not null, role text not null, mode text, state text not null,
      attempts integer not null default 0, result text, error text, blame text, "startedAt" bigint, "endedAt" bigint,
      "engineData" text, priority integer not null default 0, needs text not null default '[]',
      ready integer not null default 0, connections text not null default '[]', variant text not null default '',
      "notBefore" bigint not null default 0, tries integer not null default 0, "leaseToken" text, "leaseUntil" bigint,
      target text, intent text, "group" text not null default '')`,
    `create unique index steps_identity on steps ("windowId", name)`,
    `create index steps_by_state on steps ("windowId", state, ready)`,
    `create index steps_by_group on steps ("windowId", "group", state)`,
    "create index steps_unsettled on steps (pipeline, name, variant, mode) where intent is not null",
    "create index steps_history on steps (pipeline, name, address)",
    "create index steps_queue on steps (pipeline, priority, address, position) where ready = 1",
    `create index steps_leased on steps ("leaseToken") where "leaseToken" is not null`,
    "create index steps_by_target on steps (target) where target is not null",

    `create table attempts (
      id ${id}, "stepId" bigint not null, "runId" bigint not null, outcome text not null, result text, error text,
      "externalId" text, "startedAt" bigint not null, "endedAt" bigint not null)`,
    `create index attempts_by_step on attempts ("stepId")`,

    `create table requests (
      id ${id}, key text unique, actor text not null, command text not null, plans text not null, state text not null,
      batch integer not null, "createdAt" bigint not null)`,
    `create table "requestWindows" (
      "requestId" bigint not null, "windowId" bigint not null, primary key ("requestId", "windowId"))`,
    `create index request_windows_by_window on "requestWindows" ("windowId")`,
    `create table audit (
      id ${id}, at bigint not null, actor text not null, command text not null, outcome text not null, reason text,
      "requestId" bigint)`,

    `create table findings (
      id ${id}, kind text not null, severity text not null, "windowId" bigint, pipeline text, factory text, step text,
      value text, problem text not null, state text not null, wave text not null, "incidentId" bigint,
      "rowsBefore" bigint, "openedAt" bigint not null, "closedAt" bigint, "reviewDue" integer not null default 1)`,
    `create index findings_to_review on findings (id) where "reviewDue" = 1`,
    `create index findings_by_window on findings ("windowId", pipeline)`,
    `create index findings_by_incident on findings ("incidentId", state)`,
    "create index findings_by_state on findings (state, pipeline)",
    `create index findings_alerting on findings (state, severity, pipeline, "windowId")
      where state = 'open' and severity = 'severe'`,

    `create table incidents (
      id ${id}, key text not null, channel text, "firstWave" text not null, "openedAt" bigint not null,
      "closedAt" bigint, cause text, blame text, "troubleAt" bigint not null default 0,
      owners text not null default '[]', "gatherAt" bigint, "acknowledgedBy" text, "resolvedBy" text, note text,
      reminders integer not null default 0, "remindAt" bigint, "escalateAt" bigint,
      "escalationTries" integer not null default 0, "escalatedAt" bigint)`,
    `create unique index incidents_open on incidents (key) where "closedAt" is null`,
    `create index incidents_open_in_order on incidents (id) where "closedAt" is null`,
    `create table mutes (
      scope text not null, name text not null, actor text not null, since bigint not null, until bigint not null,
      primary key (scope, name))`,
    `create table rollouts (
      "requestId" bigint primary key, "incidentId" bigint not null, state text not null, probe text not null,
      total integer not null, "batchFrom" integer not null, released integer not null, "releasedAt" bigint not null)`,

    `create table outbox (
      id ${id}, key text not null unique, subject text not null, channel text, parent text, urgent integer not null,
      revision integer not null default 1, pending integer not null default 1, "notBefore" bigint not null default 0,
      "channelId" text, ts text, "unclearSince" bigint, classic integer not null default 0,
      failures integer not null default 0, "createdAt" bigint not null, follows text)`,
    "create index outbox_followers on outbox (follows) where follows is not null",
    "create index outbox_pending on outbox (urgent desc, id) where pending = 1",
    "create index outbox_threads on outbox (parent) where parent is not null",

    `create table judgements (
      "stepId" bigint primary key, "windowId" bigint not null, series text not null, address bigint not null,
      role text not null, fingerprint text not null, stale integer not null, learning integer not null,
      "usualRows" bigint, data text not null)`,
    "create index judgements_in_order on judgements (series, address)",
    `create index judgements_by_window on judgements ("windowId")`,
    `create table baselines (
      series text not null, address bigint not null, position integer not null, version integer not null,
      state text not null, primary key (series, address))`,

    `create table digests (
      until bigint primary key, since bigint not null, "previousAt" bigint not null, "madeAt" bigint not null)`,
    `create index windows_by_end on windows ("end", "rows")`,
    `create index runs_by_time on runs ("createdAt")`,
    `create index attempts_by_time on attempts ("endedAt")`,
    "create index findings_by_severity on findings (state, severity, pipeline)",

    `create table watermarks (
      pipeline text not null, name text not null, variant text not null, value text, ties text, source text,
      revision integer not null, "updatedAt" bigint not null, "setBy" text, primary key (pipeline, name, variant))`,
    `create table "seenFiles" (
      pipeline text not null, path text not null, etag text not null, "seenAt" bigint not null,
      primary key (pipeline, path))`,

    "create table leases (name text primary key, token text not null, until bigint not null)",
    "create table marks (key text primary key, data text not null)",
  ];
}
