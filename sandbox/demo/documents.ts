import { DAY, type Instant } from "../../src/model/clock.js";
import type { CosmosStandIn } from "../cosmos/start.js";
import { DATABASE } from "../daily-copy.js";
import { seededRandom, userDocuments } from "../documents.js";

const USUAL_DAY = {
  profiles: { JP: 210, US: 130, GB: 60, DE: 45, BR: 25 },
  orders: { JP: 320, US: 190, GB: 80, DE: 70, BR: 30 },
  signups: { JP: 260, US: 170, DE: 140, GB: 70, BR: 35 },
};

/** Sunday first. */
const WEEK = [0.8, 1.05, 1.05, 1, 1, 1.05, 0.85];

/** Of yesterday's German sign-ups, only this share has arrived when the copy runs. */
const ARRIVED_IN_TIME = 0.03;

/** Loads the days from `start` to `yesterday`. Gives a function that adds the documents that came late. */
export function loadDemoDocuments(cosmos: CosmosStandIn, start: Instant, yesterday: Instant): () => void {
  const random = seededRandom(1);
  let late = 0;
  for (const [container, usual] of Object.entries(USUAL_DAY)) {
    for (let day = start; day <= yesterday; day += DAY) {
      const level = WEEK[new Date(day).getUTCDay()] as number;
      const count = Object.fromEntries(
        Object.entries(usual).map(([country, rows]) => [country, Math.round(rows * level * (0.95 + random() / 10))]),
      );
      if (container === "signups" && day === yesterday) {
        late = Math.round((count.DE as number) * (1 - ARRIVED_IN_TIME));
        count.DE = (count.DE as number) - late;
      }
      cosmos.load(DATABASE, container, userDocuments({ start: day, count }));
    }
  }
  return () => cosmos.load(DATABASE, "signups", userDocuments({ start: yesterday, count: { DE: late }, seed: 2 }));
}
