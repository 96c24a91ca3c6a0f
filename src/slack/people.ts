import type { AuthTestResponse, UsersInfoResponse, WebClient } from "@slack/web-api";
import { type Actor, allOperators } from "../commands/authorise.js";
import { type Context, momentOf } from "../ledger/context.js";
import { type Instant, MINUTE } from "../model/clock.js";
import { ProblemError } from "../model/problem.js";
import { troubleOf } from "./refusal.js";

/** Someone taken out of a group loses its rights within this time. */
const TRUST_FOR = MINUTE;

export function isFullMember(user: UsersInfoResponse["user"], home: AuthTestResponse): boolean {
  if (!user || user.deleted || user.is_restricted || user.is_ultra_restricted || user.is_stranger) return false;
  const sameOrganisation =
    home.enterprise_id !== undefined && user.enterprise_user?.enterprise_id === home.enterprise_id;
  return user.team_id === home.team_id || sameOrganisation;
}

/** Says who someone is. When Slack will not say, it fails: nobody is let in on a guess. */
export class People {
  private readonly answers = new Map<string, { readonly at: Instant; readonly answer: Promise<unknown> }>();

  constructor(
    private readonly context: Context,
    private readonly client: WebClient,
  ) {}

  async actor(id: string): Promise<Actor> {
    try {
      const [isMember, groups] = await Promise.all([this.isMember(id), this.groupsOf(id)]);
      return { id, via: "slack", isMember, groups };
    } catch (error) {
      throw new ProblemError(troubleOf(error));
    }
  }

  private async isMember(id: string): Promise<boolean> {
    const [home, { user }] = await Promise.all([
      this.remember("auth", () => this.client.auth.test()),
      this.remember(id, () => this.client.users.info({ user: id })),
    ]);
    return isFullMember(user, home);
  }

  /** A group that cannot be read gives no rights, and takes none from operators who are listed by name. */
  private async groupsOf(id: string): Promise<string[]> {
    const { log } = this.context;
    const groups: string[] = [];
    for (const usergroup of (await allOperators(momentOf(this.context))).filter((operator) =>
      operator.startsWith("S"),
    )) {
      const members = await this.remember(usergroup, () => this.client.usergroups.users.list({ usergroup })).catch(
        (error: unknown) => log.error({ error, usergroup }, "could not read a user group"),
      );
      if (members?.users?.includes(id)) groups.push(usergroup);
    }
    return groups;
  }

  private remember<Answer>(key: string, ask: () => Promise<Answer>): Promise<Answer> {
    const now = this.context.clock.now();
    for (const [each, { at }] of this.answers) if (Math.abs(now - at) >= TRUST_FOR) this.answers.delete(each);
    const known = this.answers.get(key);
    if (known) return known.answer as Promise<Answer>;
    const answer = ask();
    this.answers.set(key, { at: now, answer });
    answer.catch(() => this.answers.delete(key));
    return answer;
  }
}
