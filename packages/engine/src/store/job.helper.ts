import { createHash } from "node:crypto";
import type { Entry, Job, Lease } from "./job.js";

export function entry(path, { queue = "https://a.test", unique = true, ...fields } = {}): Entry {
  const url = `${queue}/${path}`;
  const key = createHash("sha1").update(url).digest("hex").slice(0, 24);
  return { key, queue, domain: new URL(queue).hostname, unique, request: { url, ...fields } };
}

export const pathOf = (lease: Lease) => new URL(lease.request.url).pathname.slice(1);

/** What a job has last said of each queue that has requests. */
export function watched(job: Job) {
  const queues = new Map<string, { size: number; priority: number }>();
  job.watch((queue, size, priority) => {
    if (size > 0) queues.set(queue, { size, priority });
    else queues.delete(queue);
  });
  return queues;
}

/** Leases and finishes all that is queued, many at a time. */
export async function drain(job: Job): Promise<Lease[]> {
  const queues = watched(job);
  const all = [];
  while (queues.size > 0) {
    const asked = [...queues].flatMap(([queue, { size }]) =>
      Array.from({ length: Math.min(size, 40) }, () => job.lease(queue)),
    );
    const leases = await Promise.all(asked);
    await job.commit({ finished: leases });
    all.push(...leases);
  }
  return all;
}
