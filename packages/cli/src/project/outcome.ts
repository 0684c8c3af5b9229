import { ExitCode } from "../lifecycle/exit.js";

/** How one spider of a project has done. */
export interface Outcome {
  name: string;
  /** A word or two for the table. */
  verdict: string;
  /** 0, 1 or 3. */
  exitCode: number;
  /** Absent if its crawl did not come to an orderly end. */
  totals?: { items: number; lost: number; requests: number; seconds: number };
  problems: string[];
  warnings: string[];
  /** The warnings about `-a` arguments. Absent if it may not have reached the code that reads them. */
  unreadArgs?: string[];
  /** The command was stopped before this spider had come to its own end. */
  wasCutShort?: boolean;
  /** It could not be loaded or opened, so it has sent nothing. */
  wasRefused?: boolean;
}

export function failure(name: string, problem: string, verdict = "failed"): Outcome {
  return { name, verdict, exitCode: ExitCode.failed, problems: [problem], warnings: [] };
}

export function refusal(name: string, problem: string, verdict?: string): Outcome {
  return { ...failure(name, problem, verdict), wasRefused: true };
}

export function notBegun(name: string): Outcome {
  const verdict = "not begun";
  return { name, verdict, exitCode: ExitCode.ok, problems: [], warnings: [], wasCutShort: true };
}

export function worstExitCode(outcomes: readonly Outcome[]): number {
  if (outcomes.every(({ wasRefused }) => wasRefused)) return ExitCode.badUsage;
  const codes = new Set(outcomes.map(({ exitCode }) => exitCode));
  return [ExitCode.failed, ExitCode.missed].find((code) => codes.has(code)) ?? ExitCode.ok;
}
