import type { SpiderFlags } from "../flags/spider-flags.js";
import type { FileContents } from "../loader/describe-file.js";
import { formatSeconds } from "../terminal/units.js";
import type { ToSurvey } from "./messages.js";
import { Thread } from "./thread.js";

/** No spider can begin until every file has been loaded, so one file may take only this long. */
const LONGEST_LOAD_MS = 30_000;
/** After other files, the fault may be theirs. So the file soon gets a thread to itself. */
const LONGEST_SHARED_LOAD_MS = 5000;

/** Looks into files in a thread, which is replaced whenever one of them hangs it or ends it. */
export class Survey {
  #thread: Thread | undefined;
  /** Takes the answer, or else why the thread has ended. */
  #settle: (answer: FileContents | string) => void = () => {};

  readonly describe = async (file: string, flags: SpiderFlags): Promise<FileContents> => {
    const isAlone = !this.#thread;
    const thread = (this.#thread ??= this.#start());
    const boundMs = isAlone ? LONGEST_LOAD_MS : LONGEST_SHARED_LOAD_MS;
    const tooSlow = `It took longer than ${formatSeconds(boundMs / 1000)}. Move slow work into onStart().`;
    thread.onSilence = (silentMs) => silentMs >= boundMs && thread.kill(tooSlow);

    thread.worker.postMessage({ file, flags } satisfies ToSurvey);
    const answer = await new Promise<FileContents | string>((resolve) => (this.#settle = resolve));
    if (typeof answer !== "string") return answer;
    if (!isAlone) return this.describe(file, flags);
    return { candidates: [], problem: `Cannot load ${file}. ${answer}` };
  };

  /** Frees all that the files hold: their modules, timers and connections. */
  async close(): Promise<void> {
    await this.#thread?.worker.terminate();
  }

  #start(): Thread {
    const thread = new Thread({ kind: "survey" });
    // What a file prints as it loads is shown when its spider runs.
    thread.worker.stdout.resume();
    thread.worker.stderr.resume();
    thread.worker.on("message", (contents: FileContents) => this.#settle(contents));
    void thread.ended.then((cause) => {
      this.#thread = undefined;
      this.#settle(cause);
    });
    return thread;
  }
}
