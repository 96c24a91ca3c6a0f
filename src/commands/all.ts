import { presentHelp } from "../../blocks/help.js";
import { ack } from "./ack.js";
import { audit } from "./audit.js";
import { backfill } from "./backfill.js";
import { cancel } from "./cancel.js";
import type { Command, Query } from "./command.js";
import { counts } from "./counts.js";
import { digest } from "./digest.js";
import { expected } from "./expected.js";
import { mute, unmute } from "./mute.js";
import { pause, resume } from "./pause.js";
import { rerun } from "./rerun.js";
import { resolve } from "./resolve.js";
import { run } from "./run.js";
import { status } from "./status.js";
import { watermark } from "./watermark.js";

const help: Query = {
  name: "help",
  usage: "",
  show: async (_args, { voice }) => ({ doc: presentHelp(COMMANDS, voice) }),
};

/** The same in Slack and in a shell, in the order that `help` lists them. */
export const COMMANDS: readonly Command[] = [
  status,
  rerun,
  backfill,
  run,
  cancel,
  pause,
  resume,
  counts,
  digest,
  expected,
  ack,
  resolve,
  mute,
  unmute,
  watermark,
  audit,
  help,
];
