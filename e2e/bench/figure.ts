/** One measured value. A target is an upper bound, on a ratio of two values from the same run. */
export interface Figure {
  name: string;
  value: number;
  unit: 'x' | 'ms' | 'MB' | 'MB/s' | '%' | '';
  atMost?: number;
  atLeast?: number;
}

export function isMet({ value, atMost = Infinity, atLeast = -Infinity }: Figure): boolean {
  return value <= atMost && value >= atLeast;
}

export function describeFigure(figure: Figure): string {
  const { name, value, unit, atMost, atLeast } = figure;
  const amount = `${value.toFixed(value >= 100 ? 0 : 2).padStart(9)} ${unit.padEnd(4)}`;
  if (atMost === undefined && atLeast === undefined) return `${amount}  ${name}`;
  const target = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
  return `${amount}  ${name} (${target}: ${isMet(figure) ? 'met' : 'MISSED'})`;
}
