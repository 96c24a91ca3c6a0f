import { ConfigError, type Mistake, type Note, type Path } from "./mistake.js";

const MOST_REPORTED = 200;

/** Collects the mistakes of one file, each once however many pipelines inherit it. */
export class MistakeLog {
  private readonly found = new Map<string, Mistake>();
  private readonly wrong = new Set<string>();
  private readonly aboveWrong = new Set<string>();

  constructor(private readonly file: string) {}

  readonly note: Note = ({ line, key }, message) => {
    if (this.found.size < MOST_REPORTED)
      this.found.set(`${line} ${key} ${message}`, { file: this.file, line, key, message });
  };

  markWrong(path: Path): void {
    this.wrong.add(path.join("\n"));
    for (const prefix of prefixesOf(path)) this.aboveWrong.add(prefix);
  }

  isWrong(path: Path): boolean {
    return this.wrong.size > 0 && prefixesOf(path).some((prefix) => this.wrong.has(prefix));
  }

  isSound(path: Path): boolean {
    return !this.isWrong(path) && !this.aboveWrong.has(path.join("\n"));
  }

  get any(): boolean {
    return this.found.size > 0;
  }

  toError(secrets: readonly string[] = []): ConfigError {
    const hide = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
    // Only what is in quotes can have come from a value.
    const safe = [...this.found.values()].map((mistake) => ({
      ...mistake,
      message: mistake.message.replace(/".*"/s, hide),
    }));
    return new ConfigError(safe.sort((a, b) => a.line - b.line));
  }
}

function prefixesOf(path: Path): string[] {
  return path.map((_, index) => path.slice(0, index + 1).join("\n"));
}
