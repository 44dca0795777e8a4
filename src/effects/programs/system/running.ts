// The processes that run on this machine now, as the very programs that a kill goes by would find them.
import { spawnSync } from "node:child_process";
import { lstat } from "../../../system/files.ts";
import type { Place } from "../../../system/place.ts";
import type { ProcessSearch } from "../../effect.ts";

export interface Running {
  readonly pid: number;
  readonly parent: number;
  readonly started: number;
  readonly command: string;
  /** A shell that somebody types into. */
  readonly isTerminalShell: boolean;
}

/** Only the system's own folders: a project may have put a program of the same name on PATH. */
function outputOf(program: string, args: readonly string[], { home }: Place): string | undefined {
  const path = ["/usr/bin", "/bin", "/usr/sbin"].map((folder) => `${folder}/${program}`).find((each) => lstat(each));
  return (
    path &&
    (spawnSync(path, args, { encoding: "utf8", cwd: home, env: { LC_ALL: "C" }, timeout: 3000, maxBuffer: 2 ** 26 })
      .stdout ??
      "")
  );
}

export function findProcesses(search: ProcessSearch, place: Place): number[] {
  const output =
    "port" in search
      ? (outputOf("lsof", ["-t", `-i:${search.port}`, ...(search.isListening ? ["-sTCP:LISTEN"] : [])], place) ??
        outputOf("fuser", [`${search.port}/tcp`], place))
      : outputOf("pgrep", [...search.options, "--", search.pattern.replaceAll("\0", "")], place);
  return (output?.match(/\d+/g) ?? []).map(Number);
}

/** `ps` writes an age as `[[days-]hours:]minutes:seconds`. */
function secondsIn(age: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = age.split(/[-:]/).map(Number).reverse();
  return ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
}

export function runningProcesses(place: Place): Map<number, Running> {
  const table = outputOf("ps", ["-axww", "-o", "pid=,ppid=,etime=,tty=,command="], place) ?? "";
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +(\S+) +(\S+) +(.*)$/gm)];
  return new Map(
    rows.map(([, pid, parent, age = "", terminal = "", command = ""]) => {
      const isTerminalShell =
        !terminal.startsWith("?") && /^(?:\S*[/-])?(?:ba|z|fi|k)?sh(?: -[il]+| --login)*$/.test(command);
      const started = Date.now() - secondsIn(age) * 1000 - 500;
      return [Number(pid), { pid: Number(pid), parent: Number(parent), started, command, isTerminalShell }];
    }),
  );
}
