import { serve } from "../app/serve.js";
import { EXIT, type ExitCode, interruption, type Shell } from "./shell.js";

export function serveUntilStopped(shell: Shell): Promise<ExitCode> {
  const stopped = interruption();
  return shell.withApp(async (app) => {
    // A monitor that dies of one stray rejection in an SDK is worse than one that logs it.
    process.on("unhandledRejection", (error) => app.log.error({ error }, "unhandled rejection"));
    const serving = await serve(app);
    serving.service.start();
    const { cli } = shell.voice.text;
    process.stdout.write(`${serving.isPreview ? cli.preview(serving.url) : cli.serving(serving.url)}\n`);
    await stopped;
    await serving.stop();
    return EXIT.ok;
  });
}
