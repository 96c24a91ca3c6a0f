/** Stands still until a test moves it. */
export function manualClock(iso) {
  let now = Date.parse(iso);
  return {
    now: () => now,
    advance: (milliseconds) => {
      now += milliseconds;
    },
    set: (time) => {
      now = Date.parse(time);
    },
  };
}
