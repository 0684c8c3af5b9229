// What passes between the command and its threads.
import type { MessagePort } from "node:worker_threads";
import type { RunOptions } from "@crawl/core";
import type { Figures, Snapshot } from "@crawl/engine/internal";
import type { SpiderFlags } from "../flags/spider-flags.js";
import type { FoundSpider } from "../loader/find-spiders.js";
import type { Outcome } from "./outcome.js";

export interface ThreadData {
  task: Task;
  /** The thread sets it to 1 as a sign of life. */
  pulse: Int32Array;
  compiler: MessagePort;
}

export type Task = { kind: "survey" } | SpiderTask;

export interface SpiderTask {
  kind: "spider";
  spider: FoundSpider;
  flags: SpiderFlags;
  options: RunOptions;
  progress: "snapshots" | "words" | "fields";
  hasMetrics: boolean;
  /** Leads to the limits that the command's spiders share. */
  hub: MessagePort;
}

/** The survey answers with the file's contents. */
export interface ToSurvey {
  file: string;
  flags: SpiderFlags;
}

export type ToSpider =
  | { type: "stop" | "timeUp" | "scrape" }
  /** Answers `items`, with the error if there was one. */
  | { type: "written"; problem: string | undefined };

export type FromSpider =
  | { type: "opened"; patienceMs: number; logFile: string | undefined }
  | { type: "log"; line: string }
  /** Whole lines for standard output. */
  | { type: "items"; text: string }
  | { type: "snapshot"; snapshot: Snapshot }
  | { type: "figures"; figures: Figures }
  | { type: "ended"; outcome: Outcome };
