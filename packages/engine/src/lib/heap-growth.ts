/**
 * V8 lets the heap grow to four times its live size before it collects. This makes it collect after
 * 30% growth, for the rest of the process, which costs processor time.
 */
export function collectGarbageSooner(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=30");
}
