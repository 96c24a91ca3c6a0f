export interface RunProblems {
  unexpected: { detail: string };
}
