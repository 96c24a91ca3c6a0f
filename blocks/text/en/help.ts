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
    ack: "Says that you are on it, which stops reminders and escalation.",
    resolve: "Closes an incident by hand, with a note. The data stays as it is.",
    mute: "Holds back alerts for a while, such as 2h. A summary follows.",
    unmute: "Ends a mute now.",
    audit: "Who changed what, and what was refused.",
    counts: "Rows by value and window, with a chart.",
    digest: "The digest of the last 24 hours, or of a day.",
    expected: "Dismisses a window's flags, and teaches the volume check that such counts are right.",
    watermark: "Sets where an incremental step goes on from. --reset copies everything again.",
    help: "This list.",
  },
};
