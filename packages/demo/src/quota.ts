/** A busy machine can be this late in noticing a request, which is not the client's fault. */
const FORGIVEN_MS = 400;

/** Gives a function that counts a request, and tells whether the quota has room for it. */
export function quota(requests: number, perMs: number): () => boolean {
  const admittedAtMs: number[] = [];
  return () => {
    const nowMs = performance.now();
    while (admittedAtMs[0]! <= nowMs - perMs + FORGIVEN_MS) admittedAtMs.shift();
    if (admittedAtMs.length >= requests) return false;
    admittedAtMs.push(nowMs);
    return true;
  };
}
