// The `rowcall` program itself, on the suite's clock.
import { systemClock } from "../../src/model/clock.js";
import { SharedClock } from "./clock.js";

const clock = new SharedClock(process.env.CLOCK_FILE as string);
systemClock.now = () => clock.now();
await import("../../src/main.js");
