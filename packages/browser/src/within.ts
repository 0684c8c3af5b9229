/** The work's result, or `undefined` if it takes longer than this. The work itself goes on. */
export async function within<Result>(
  limitMs: number,
  work: Promise<Result>,
): Promise<Result | undefined> {
  let timer: NodeJS.Timeout;
  const timeUp = new Promise<undefined>(
    (resolve) => (timer = setTimeout(resolve, limitMs, undefined)),
  );
  return Promise.race([work, timeUp]).finally(() => clearTimeout(timer));
}

/** For a call to a tab or a browser that may be gone by now. */
export function ignore(): undefined {}
