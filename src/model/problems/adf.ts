export interface AdfProblems {
  "adf-no-definitions": { path: string };
  "adf-several-factories": { path: string; count: number; example: string };
  "adf-definition-not-json": { path: string; line: number | null };
}
