import { branchesOf } from "../../adf/definitions/graph.js";
import type { Activity, Declarations } from "../../adf/definitions/types.js";

const SLACK = /hooks\.slack\.com\/services\/|slack\.com\/api\/chat\.postMessage|(parameters|variables)\W+\w*slack/i;
const WRITES =
  /sqlReaderStoredProcedureName|\b(insert|update|delete|merge|exec(ute)?|call|into|truncate|throw|raiserror)\b/i;

/** The activities that only tell Slack, with those that only gather what to tell it. */
export function noticesIn(activities: readonly Activity[], parameters: Declarations): Set<Activity> {
  const hooks = Object.keys(parameters).filter((name) => SLACK.test(`${parameters[name]?.defaultValue}`));
  const inner = (activity: Activity): Activity[] => branchesOf(activity).flat();
  const posts = (activity: Activity): boolean => {
    const url = JSON.stringify(activity.typeProperties?.url) ?? "";
    const isSlack = SLACK.test(url) || hooks.some((name) => url.includes(`parameters.${name}`));
    return activity.type === "WebActivity" ? isSlack : inner(activity).some(posts);
  };
  const changesNothing = (activity: Activity): boolean => {
    if (/^(ForEach|IfCondition|Switch)$/.test(activity.type)) return inner(activity).every(changesNothing);
    if (activity.type === "Lookup") return !WRITES.test(JSON.stringify(activity.typeProperties?.source) ?? "");
    return /^(Set|Append)Variable$/.test(activity.type) || (activity.type === "WebActivity" && posts(activity));
  };

  const notices = new Set(activities.filter((activity) => posts(activity) && changesNothing(activity)));
  const followers = ({ name }: Activity): Activity[] =>
    activities.filter(({ dependsOn }) => dependsOn?.some(({ activity }) => activity === name));
  for (const notice of notices) {
    for (const earlier of activities.filter(({ name }) => notice.dependsOn?.some(({ activity }) => activity === name)))
      if (changesNothing(earlier) && followers(earlier).every((each) => notices.has(each))) notices.add(earlier);
  }
  return notices;
}
