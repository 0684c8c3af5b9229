import { type Benchmark, formatFigure, meetsTarget } from "./figure.js";

const benchmark: Benchmark = (await import(`./benchmarks/${process.argv[2]}.js`)).default;
const figures = await benchmark();
console.log(figures.map(formatFigure).join("\n"));
process.exitCode = figures.every(meetsTarget) ? 0 : 1;
