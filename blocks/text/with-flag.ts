import { flagOf } from "../../src/model/country.js";

export function withFlag(value: string): string {
  const flag = flagOf(value);
  return flag ? `${flag} ${value}` : value;
}
