import { namedHandler, type Settings } from "@crawl/core/internal";
import { openOutput } from "../../items/open-output.js";
import { plainGate } from "../../scheduler/gate.js";
import type { Change } from "../commit-log.js";
import type { Lease } from "../job.js";
import { newPass } from "../pass.js";
import { type Mark, type RunParts, soleWorker, type Store, type Transaction } from "../store.js";
import { KeySet } from "./key-set.js";
import { MemoryJob } from "./memory-job.js";

/** A job that lasts as long as its crawl. */
export function memoryStore({ csv }: Settings): Store {
  const [job, pass] = [new MemoryJob(), newPass(1)];
  const marks = { open: new KeySet(), given: new KeySet(), item: new KeySet() };
  return {
    job,
    pass,
    isResumed: false,
    workers: soleWorker(pass),
    openOutput: (targets, waiting) => openOutput(targets, { csv, waiting }),
    attach: async (run) => ({
      gate: plainGate(run.scheduler),
      check(request) {
        if (request.callback) request.callback = namedHandler(run.spider, request.callback);
        if (request.errback) request.errback = namedHandler(run.spider, request.errback);
      },
      begin: (lease) => writingThrough(run, lease, marks),
      hasMark: async (mark, key) => marks[mark].has(key),
    }),
    close: () => job.close(),
  };
}

/** No later run can repeat the request, so there is nothing to gain by holding anything back. */
function writingThrough(
  { commits, output }: RunParts,
  lease: Lease,
  marks: Record<Mark | "item", KeySet>,
): Transaction {
  const commit = (change: Change): Promise<void> => {
    const committed = commits.commit(change);
    commits.writeNow();
    return committed;
  };
  return {
    open: () => undefined,
    addRequest: (entry) => commits.add(entry),
    claimKey: (digest) => marks.item.add(digest),
    addItem(item, onKept) {
      const drained = item && output.write(item);
      onKept();
      return drained;
    },
    addNotes: () => {},
    addMark: (mark, key) => void marks[mark].add(key),
    whenKept: (count) => count(),
    commit: () => commit({ finished: lease }),
    commitPending: () => commit({ updated: lease }),
    close: () => {},
  };
}
