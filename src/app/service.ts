import { setTimeout as delay } from "node:timers/promises";
import { Pacer } from "../commands/pacer.js";
import type { Engines } from "../commands/requests.js";
import type { Work } from "../model/engine.js";
import { DigestSchedule, digestCron } from "../review/digest.js";
import { Removals } from "../review/removals.js";
import { Review } from "../review/review.js";
import { Sweep } from "../review/sweep.js";
import { Escalator } from "../slack/outbox/escalator.js";
import type { Sender } from "../slack/outbox/sender.js";
import { AlarmClock } from "./alarm-clock.js";
import type { App } from "./app.js";
import { Loop } from "./loop.js";

/** A quick window is then reviewed once, when it has ended, and not also while it runs. */
const GATHER_MS = 50;

export interface ServiceOptions {
  /** Without one, messages stay in the outbox for whichever process has one. */
  readonly sender?: Sender;
  /** Does only this request's work, and schedules nothing. */
  readonly requestId?: number;
  /** Called whenever an engine has recorded something. */
  onChange?(): void;
}

/** The engines, the review and the sender, each in its own loop so that none waits for another. */
export class Service {
  readonly loops: readonly Loop[];
  private readonly engineLoops: readonly Loop[];
  private readonly review: Review;
  private readonly removals: Removals;
  private readonly pacer: Pacer;
  private readonly escalator: Escalator;
  private readonly sweep: Sweep;
  private readonly digests: DigestSchedule;
  private readonly alarm = new AlarmClock(() => this.wake());

  constructor(
    private readonly app: App,
    private readonly engines: Engines,
    private readonly options: ServiceOptions,
  ) {
    const { clock, log } = app;
    const { sender, requestId, onChange } = options;
    this.review = new Review(app);
    this.removals = new Removals(app);
    this.pacer = new Pacer(app, engines, requestId);
    this.escalator = new Escalator(app);
    const pacing = new Loop("pacing", async () => (await this.pacer.tick(clock.now())) && this.wake(), log);
    const escalating = new Loop("escalation", () => this.escalator.tick(clock.now()), log);
    this.sweep = new Sweep(app);
    this.digests = new DigestSchedule(app);
    const timekeeping = new Loop(
      "timekeeping",
      async () => {
        await this.alarm.set(digestCron(app.config), app.config.timezone);
        await this.keepTime();
      },
      log,
    );
    const sending = sender && new Loop("delivery", () => sender.tick(clock.now()), log);
    const reviewing = new Loop(
      "review",
      async () => {
        if (requestId === undefined) await this.removals.tick(clock.now());
        const busy = await this.review.tick(clock.now());
        if (busy) sending?.wake();
        if (busy && !this.review.isBehind) await delay(GATHER_MS);
        return busy;
      },
      log,
    );
    this.engineLoops = Object.entries(engines).map(([kind, engine]) => {
      const wake = (): void => {
        loop.wake();
        reviewing.wake();
        onChange?.();
      };
      const loop: Loop = new Loop(kind, () => engine.tick(clock.now(), { requestId, wake }), log);
      return loop;
    });
    this.loops = [
      ...this.engineLoops,
      reviewing,
      pacing,
      ...(requestId === undefined ? [escalating, timekeeping] : []),
      ...(sending ? [sending] : []),
    ];
  }

  start(): void {
    for (const loop of this.loops) loop.start();
  }

  wake(): void {
    for (const loop of this.loops) loop.wake();
  }

  /** Instead of `start`: does everything that is due at the clock's present time, and resolves when that is over. */
  async settle(): Promise<void> {
    if (this.options.requestId === undefined) await this.removals.tick(this.app.clock.now());
    for (let woken = true; woken; ) {
      woken = false;
      const work: Work = {
        requestId: this.options.requestId,
        wake: () => {
          woken = true;
        },
      };
      for (const engine of Object.values(this.engines)) await engine.tick(this.app.clock.now(), work);
      await Promise.all(Object.values(this.engines).map((engine) => engine.idle()));
      await this.report();
      if (await this.pacer.tick(this.app.clock.now())) woken = true;
    }
    if (this.options.requestId === undefined) while (await this.escalator.tick(this.app.clock.now()));
    if (this.options.requestId === undefined) await this.keepTime();
    await this.report();
  }

  /** Reviews all that is recorded, and sends all that Slack will take now. */
  async report(): Promise<void> {
    const { clock } = this.app;
    while (await this.review.tick(clock.now()));
    while (await this.options.sender?.tick(clock.now()));
  }

  /** Takes on nothing new and lets work in hand finish for up to `grace` milliseconds. Alerts go out meanwhile. */
  async stop(grace: number): Promise<void> {
    await Promise.all(this.engineLoops.map((loop) => loop.stop()));
    await Promise.all(Object.values(this.engines).map((engine) => engine.stop(grace)));
    await Promise.all(this.loops.map((loop) => loop.stop()));
    await this.alarm.set();
  }

  private async keepTime(): Promise<void> {
    const now = this.app.clock.now();
    await this.sweep.tick(now);
    await this.digests.tick(now);
  }
}
