import { presentAudit } from "../../blocks/audit.js";
import { fail } from "../model/problem.js";
import type { Query } from "./command.js";

const USUAL_ENTRIES = 20;
const MAX_ENTRIES = 1000;

export const audit: Query = {
  name: "audit",
  usage: "[count]",
  async show({ positional, usage }, { store, voice }) {
    const count = positional.length === 0 ? USUAL_ENTRIES : Number(positional.join(" ").normalize("NFKC"));
    if (!Number.isInteger(count) || count < 1) fail("usage-wrong", { usage });
    return { doc: presentAudit(await store.audit.latest(Math.min(count, MAX_ENTRIES)), voice) };
  },
};
