/** An error answer of the management API. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }
}

export function badRequest(message: string): never {
  throw new Refusal(400, "BadRequest", message);
}

export function notFound(what: string): never {
  throw new Refusal(404, "NotFound", `${what} was not found.`);
}
