import { expect, test } from "vitest";
import { wordsOf } from "../../src/slack/typed-text.js";

test.each([
  ["rerun *users 2024-06-05*", ["rerun", "users", "2024-06-05"]],
  ["rerun _daily_users_ `2024-06-05` --all", ["rerun", "daily_users", "2024-06-05", "--all"]],
  ["rerun users --step __id__", ["rerun", "users", "--step", "__id__"]],
  ["rerun users --step '_raw_'", ["rerun", "users", "--step", "_raw_"]],
  ['run users "q=a *b* c" glob=*.csv', ["run", "users", "q=a *b* c", "glob=*.csv"]],
])("pasted markup is dropped and other marks are kept: %s", (text, words) => {
  expect(wordsOf(text, "/pipeline")).toEqual(words);
});
