export interface Mistake {
  readonly file: string;
  readonly line: number;
  /** Where the setting is written, such as `pipelines.users.schedule.every`. Empty for the file as a whole. */
  readonly key: string;
  readonly message: string;
}

export type Place = Pick<Mistake, "line" | "key">;
export type Note = (place: Place, message: string) => void;
export type Path = readonly PropertyKey[];

export const WHOLE_FILE: Place = { line: 1, key: "" };

export class ConfigError extends Error {
  constructor(readonly mistakes: readonly Mistake[]) {
    const lines = mistakes.map(({ file, line, key, message }) => `${file}:${line}: ${key && `${key}: `}${message}`);
    const count = mistakes.length === 1 ? "a mistake" : `${mistakes.length} mistakes`;
    super([`The configuration has ${count}:`, ...lines].join("\n  "));
  }
}
