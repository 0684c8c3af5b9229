import { SetupError } from "@crawl/core";

/** Rejects if the thread runs out of work while the file loads, where Node would just end it. */
export function unlessDeadlocked<Result>(file: string, loading: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const onNothingLeft = (): void =>
      reject(new SetupError(`Cannot load ${file}. It awaits something that can never happen.`));
    process.once("beforeExit", onNothingLeft);
    void loading.then(resolve, reject).finally(() => process.off("beforeExit", onNothingLeft));
  });
}
