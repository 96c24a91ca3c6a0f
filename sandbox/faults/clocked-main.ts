// The `rowcall` program itself, with the wall clock of its parent process moved, SDKs included.
import { SharedClock } from "./clock.js";

const clock = new SharedClock(process.env.CLOCK_FILE as string);
Date.now = () => clock.now();
await import("../../src/main.js");
