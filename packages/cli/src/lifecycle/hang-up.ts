import { closeSync, fstatSync, readFileSync, readSync, statSync } from "node:fs";
import { devNull } from "node:os";
import { isatty } from "node:tty";

/** `nohup` makes a process ignore SIGHUP, but Node resets that on start, so look for other signs. */
export function isUnderNohup(): boolean {
  return hasUnreadableInput() || wasStartedByNohup();
}

/** In place of a terminal, GNU's `nohup` gives the null device, opened for writing only. */
function hasUnreadableInput(): boolean {
  try {
    const input = fstatSync(0, { bigint: true });
    if (input.rdev === statSync(devNull, { bigint: true }).rdev) readSync(0, Buffer.alloc(1));
    return false;
  } catch (error: any) {
    return error.code === "EBADF";
  }
}

/** A shell sets `$_` to the command that it runs. If the parent has the same, it was inherited. */
function wasStartedByNohup(): boolean {
  const command = process.env._;
  if (!command?.endsWith("/nohup")) return false;
  try {
    const parentEnv = readFileSync(`/proc/${process.ppid}/environ`, "latin1").split("\0");
    return !parentEnv.includes(`_=${command}`);
  } catch {
    return true;
  }
}

/** As it exits, Node restores the terminal's settings, and aborts if the terminal is gone. */
export function closeLostTerminalsOnExit(): void {
  const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));
  process.on("exit", () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}
