import fc from "fast-check";

const fragment = fc.constantFrom(
  ...[
    "<!channel>",
    "@here",
    "@everyone",
    "<@U0EVIL000>",
    "U0EVIL000",
    "<!subteam^S0EVIL000>",
    "```",
    "*",
    "&",
    "<",
    "&amp;",
    "'\"",
  ],
  ...[
    "",
    " ",
    "\n",
    "\r",
    "\t",
    "\0",
    "\x1b[2J",
    "\x9b",
    "\u202e",
    "\ud83d",
    "😀",
    "🇯🇵",
    "👩‍👩‍👧",
    "日本",
    "e\u0301",
    "word ",
    "x",
  ],
);
export const short = fc.array(fragment, { maxLength: 4 }).map((pieces) => pieces.join(""));
const long = fc.tuple(short, fc.constantFrom(10, 80, 3001)).map(([text, times]) => text.repeat(times));
export const text = fc.oneof({ arbitrary: short, weight: 6 }, long);
/** A few distinct items, repeated up to a size that breaks a limit. */
export const many = (item, ...sizes) =>
  fc
    .tuple(fc.array(item, { minLength: 1, maxLength: 4 }), fc.constantFrom(0, 1, 2, 3, ...sizes))
    .map(([items, size]) => Array.from({ length: size }, (_, index) => items[index % items.length]));
export const maybe = (value) => fc.option(value, { nil: undefined });
export const url = fc.oneof(
  text,
  fc.constantFrom("https://example.com/a?b=1&c=2", `https://example.com/${"a".repeat(2900)}`),
);
