/**
 * Divides `room` among claims given in order of importance. Each in turn gets up to `floor`, and those from the first
 * that cannot are cut, so the result may be shorter than `wants`. The rest goes round in ever larger helpings, so that
 * no long claim starves a later one.
 */
export function share(wants: readonly number[], room: number, floor: number): number[] {
  const given: number[] = [];
  let left = room;
  for (const want of wants) {
    const least = Math.min(want, floor);
    if (least > left) break;
    given.push(least);
    left -= least;
  }
  for (let most = 2 * floor; left > 0 && most < 2 * room; most *= 2) {
    for (const [index, has] of given.entries()) {
      const extra = Math.min(Math.min(wants[index] as number, most) - has, left);
      given[index] = has + extra;
      left -= extra;
    }
  }
  return given;
}
