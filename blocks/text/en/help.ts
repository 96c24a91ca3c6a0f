export const help = {
  title: "What Rowcall can do",
  windows:
    "A window is 2024-06-05, 2024-06-05T03, 2024-06, yesterday, last, 7d or A..B. " +
    "Pipeline and window may come in either order.",
  commands: {
    status: "Trouble first. With a pipeline: its recent windows. With a window: its steps, counts and errors.",
    rerun: "Runs only the failed steps again, and those that they blocked. --all includes what succeeded.",
    backfill: "Runs the missing and failed windows of a range, behind live ones.",
    run: "Runs a pipeline now.",
    cancel: "Stops running and waiting work.",
    pause: "Stops the schedule or trigger.",
    resume: "Starts the schedule or trigger again.",
    help: "This list.",
  },
};
