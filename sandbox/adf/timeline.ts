import type { Instant } from "../../src/model/clock.js";

/** Work that takes simulated time. It yields whenever it waits, handing over the way to wake it. */
export type Task<Result> = Generator<(wake: () => void) => void, Result, void>;

interface Event {
  readonly at: Instant;
  readonly order: number;
  readonly happen: () => void;
}

/** A queue of future events. `now` is the time of the one that is happening, so a jump of the clock skips nothing. */
export class Timeline {
  private readonly heap: Event[] = [];
  private serial = 0;

  constructor(public now: Instant) {}

  nextSerial(): number {
    return this.serial++;
  }

  at(at: Instant, happen: () => void): void {
    const event = { at: Math.max(at, this.now), order: this.nextSerial(), happen };
    let index = this.heap.length;
    for (; index > 0; index = (index - 1) >> 1) {
      const parent = this.heap[(index - 1) >> 1] as Event;
      if (precedes(parent, event)) break;
      this.heap[index] = parent;
    }
    this.heap[index] = event;
  }

  runUntil(end: Instant): void {
    while (this.heap[0] && this.heap[0].at <= end) {
      const event = this.takeFirst();
      this.now = event.at;
      event.happen();
    }
    this.now = Math.max(this.now, end);
  }

  spawn(task: Task<void>): void {
    const wake = (): void => this.at(this.now, step);
    const step = (): void => task.next().value?.(wake);
    wake();
  }

  /** Runs `tasks` side by side and waits for them all. */
  *all(tasks: readonly Task<void>[]): Task<void> {
    if (tasks.length <= 1) return yield* tasks[0] ?? [];
    let open = tasks.length;
    function* counted(task: Task<void>, wake: () => void): Task<void> {
      yield* task;
      if (--open === 0) wake();
    }
    yield (wake) => {
      for (const task of tasks) this.spawn(counted(task, wake));
    };
  }

  private takeFirst(): Event {
    const first = this.heap[0] as Event;
    const last = this.heap.pop() as Event;
    if (last === first) return first;
    let index = 0;
    for (;;) {
      const [left, right] = [this.heap[2 * index + 1], this.heap[2 * index + 2]];
      const child = left && right && precedes(right, left) ? right : left;
      if (!child || precedes(last, child)) break;
      this.heap[index] = child;
      index = 2 * index + (child === left ? 1 : 2);
    }
    this.heap[index] = last;
    return first;
  }
}

function precedes(a: Event, b: Event): boolean {
  return a.at < b.at || (a.at === b.at && a.order < b.order);
}
