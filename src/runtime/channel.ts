import fs from "node:fs";
import type { HookReply } from "./answer.ts";
import { writeAll } from "./stdio.ts";

/** How long Node may stay silent before it counts as hung. */
export const DEADLINE_SECONDS = 15;

/** The way back to whoever started the hook. */
export interface Channel {
  send(reply: HookReply): void;
  heartbeat(): void;
  /** Lets the host go on, where that is possible without exiting. */
  release(): void;
}

/** Straight to the host, by its own protocol. */
export const toHost: Channel = {
  send({ code, text }) {
    if (text) writeAll(code === 0 ? 1 : 2, `${text}\n`);
  },
  heartbeat() {},
  release() {},
};

/** A descriptor of its own, so that nothing that any code prints can pass for a reply. */
const LAUNCHER_FD = 3;

/** Past this, the launcher is faster told the length. */
const LONG_LINE = 400;

/** A reply as the launcher reads it, with its end. */
export function lineFor({ code, text }: HookReply): string {
  const line = `${code} ${text.replaceAll("\n", " ")}`;
  return line.length > LONG_LINE ? `+ ${Buffer.byteLength(line)}\n${line}` : `${line}\n`;
}

/** To `launcher.bash`, which describes the lines. */
export function toLauncher(): Channel {
  let isOpen = true;
  const say = (line: string): void => {
    if (isOpen) writeAll(LAUNCHER_FD, line);
  };
  return {
    send: (reply) => say(lineFor(reply)),
    heartbeat: () => say("w\n"),
    release() {
      if (isOpen) fs.closeSync(LAUNCHER_FD);
      isOpen = false;
    },
  };
}
