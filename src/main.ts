#!/usr/bin/env node
import { runCli } from "#cli";

// A reader such as `head` may close the pipe early, which is no error.
process.stdout.on("error", () => {});

const code = await runCli(process.argv.slice(2));
// Ends once the output is written, without waiting for the SDKs' idle connections.
process.stdout.write("", () => process.exit(code));
