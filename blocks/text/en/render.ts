const count = (n: number, noun: string): string => `${n.toLocaleString("en")} more ${noun}${n === 1 ? "" : "s"}`;

export const renderWords = {
  more: (n: number): string => `… and ${n.toLocaleString("en")} more`,
  moreLines: (n: number): string => `… and ${count(n, "line")}`,
  moreCharacters: (n: number): string => `… and ${count(n, "character")}`,
  moreColumns: (n: number): string => `… and ${count(n, "column")}`,
  moreSeries: (n: number): string => `… and ${n.toLocaleString("en")} more series`,
  moreParts: (n: number): string => `… and ${count(n, "section")} that did not fit`,
  moreButtons: (n: number): string => `… and ${count(n, "button")} that Slack cannot show`,
  latest: (shown: number, all: number): string => `The latest ${shown} of ${all.toLocaleString("en")}`,
  noData: (labels: string): string => `No data: ${labels}`,
  submit: "Submit",
  close: "Close",
};

export type RenderWords = typeof renderWords;
