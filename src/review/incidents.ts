import type { Moment } from "../ledger/context.js";
import { type Finding, IMPORTED, type Incident } from "../model/finding.js";
import { incidentKey } from "../model/subject.js";

/** A pipeline's trouble is one thread however many windows it takes in. A factory has one for each kind. */
function groupOf({ pipeline, factory, kind }: Finding): string {
  return pipeline === null ? `factory:${factory}:${kind}` : `pipeline:${pipeline}`;
}

function channelOf({ config }: Moment, { pipeline, factory }: Finding): string | null {
  if (pipeline === null) return null;
  const { notify } = config.settingsOf(pipeline, factory);
  return notify.failures ?? notify.channel ?? null;
}

async function incidentFor(moment: Moment, finding: Finding): Promise<Incident> {
  const { store, now } = moment;
  const key = groupOf(finding);
  return (
    (await store.incidents.openWithKey(key)) ??
    store.incidents.add({ key, channel: channelOf(moment, finding), firstWave: finding.wave, openedAt: now })
  );
}

/** An edit notifies nobody, so each later wave gets a post of its own in the thread. */
async function alert(moment: Moment, finding: Finding): Promise<number> {
  const { store, now } = moment;
  const { id: incidentId, channel, firstWave } = await incidentFor(moment, finding);
  const { wave } = finding;
  const parent = incidentKey(incidentId);
  await store.outbox.want({ key: parent, subject: { kind: "incident", incidentId }, channel, urgent: true }, now);
  if (wave !== firstWave) {
    const subject = { kind: "more-trouble", incidentId, wave } as const;
    await store.outbox.want({ key: `${parent}:${wave}`, subject, channel, parent, urgent: true }, now);
  }
  return incidentId;
}

async function closeIfOver({ store, now }: Moment, incidentId: number): Promise<void> {
  const parent = incidentKey(incidentId);
  await store.outbox.revise(parent);
  const incident = await store.incidents.get(incidentId);
  if (!incident || incident.closedAt !== null || (await store.findings.anyOpenIn(incidentId))) return;
  await store.incidents.update(incidentId, { closedAt: now });
  const subject = { kind: "recovery", incidentId } as const;
  await store.outbox.want({ key: `${parent}:recovery`, subject, channel: incident.channel, parent, urgent: true }, now);
}

/** Brings incidents and their messages into line with findings that changed. */
export async function reviewFindings(moment: Moment, findings: readonly Finding[]): Promise<void> {
  const touched = new Set<number>();
  for (const finding of findings) {
    const alerts = finding.state === "open" && finding.severity === "severe" && finding.wave !== IMPORTED;
    await moment.store.findings.reviewed(finding.id, alerts ? await alert(moment, finding) : finding.incidentId);
    if (finding.incidentId !== null) touched.add(finding.incidentId);
  }
  // Last, so that trouble which replaces other trouble keeps the thread open.
  for (const incidentId of touched) await closeIfOver(moment, incidentId);
}
