/** Takes `wanted`, or the first of `wanted_2`, `wanted_3`... that is free whatever the letter case. */
export function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted}_${number}`;
  taken.add(name.toLowerCase());
  return name;
}

/** In the characters that both a native pipeline's name and any name in a factory may have. */
export const plainName = (name: string): string => name.replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_");
