/** Both languages group digits by threes. Done by hand because loading `Intl.NumberFormat` slows every start. */
export function number(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}
