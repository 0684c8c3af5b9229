/** One measurement, with its target if it has one. */
export interface Figure {
  name: string;
  value: number;
  unit?: string;
  atLeast?: number;
  atMost?: number;
}

/** The default export of each file in `benchmarks/`. It has a process to itself, and `gc()`. */
export type Benchmark = () => Figure[] | Promise<Figure[]>;

export function meetsTarget({ value, atLeast = -Infinity, atMost = Infinity }: Figure): boolean {
  return value >= atLeast && value <= atMost;
}

export function formatFigure(figure: Figure): string {
  const { name, value, unit = "", atLeast, atMost } = figure;
  const target = [
    atLeast !== undefined && `at least ${formatNumber(atLeast)}`,
    atMost !== undefined && `at most ${formatNumber(atMost)}`,
    !meetsTarget(figure) && "MISSED",
  ];
  const measured = `${name.padEnd(52)} ${formatNumber(value).padStart(9)} ${unit.padEnd(8)}`;
  return `  ${measured} ${target.filter(Boolean).join(", ")}`.trimEnd();
}

function formatNumber(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}
