import type { Moment } from "../ledger/context.js";
import type { Finding, Incident } from "../model/finding.js";
import type { WindowRecord } from "../model/records.js";
import { needsRepair } from "../model/status.js";
import type { IncidentView, Trouble } from "../model/views/incident.js";
import { pipelineNamed } from "./pipelines.js";
import { rangeOf } from "./range.js";
import { windowById } from "./window.js";

const WINDOWS_IN_FULL = 5;

/** An open incident shows what is still wrong, a closed one all that was. With `wave`: what that wave brought. */
export async function describeIncident(moment: Moment, incidentId: number, wave?: string): Promise<IncidentView> {
  const { store } = moment;
  const incident = (await store.incidents.get(incidentId)) as Incident;
  const all = await store.findings.ofIncident(incidentId);
  const wanted = all.filter((finding) => (wave === undefined ? finding.state === "open" : finding.wave === wave));
  const findings = wanted.length > 0 ? wanted : all;
  const first = findings[0] as Finding;
  const pipeline = first.pipeline === null ? undefined : await pipelineNamed(moment, first.pipeline);

  const windows: WindowRecord[] = [];
  for (const id of new Set(findings.map((finding) => finding.windowId))) {
    if (id !== null) windows.push(await store.windows.get(id));
  }
  windows.sort((a, b) => a.address - b.address);
  const about = (id: number | null): Finding[] => findings.filter((finding) => finding.windowId === id);
  const troubles: Trouble[] = about(null).length > 0 ? [{ findings: about(null) }] : [];
  for (const { id } of windows.slice(-WINDOWS_IN_FULL).reverse()) {
    troubles.push({ window: await windowById(moment, id), findings: about(id) });
  }
  const timezone = pipeline?.timezone ?? moment.config.timezone;
  return {
    incident,
    name: first.pipeline ?? first.factory ?? "",
    owners: pipeline?.settings.notify.owners ?? [],
    troubles,
    windows: windows.length,
    range: rangeOf(windows, timezone),
    failedRange: rangeOf(
      windows.filter((window) => needsRepair(window.status)),
      timezone,
    ),
  };
}
