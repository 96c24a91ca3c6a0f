export interface WindowProblems {
  "cron-invalid": { cron: string };
  "interval-invalid": { text: string };
  "date-unreadable": { text: string };
  "date-ambiguous": { text: string; dayFirst: string; monthFirst: string };
  "date-impossible": { text: string };
  "window-unreadable": { text: string };
  "range-reversed": { text: string };
  "too-many-windows": { count: number; limit: number };
}
