import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";

const clipboard = (): { text: string } => ({ text: UNKNOWN });

/** Copying a secret hands it to the person. It is disclosed only if the same call pastes it back. */
export function copy(call: Invocation, text: string): void {
  call.analysis.memo(clipboard).text = text;
}

export const clipboardText = (call: Invocation): string => call.analysis.memo(clipboard).text;

export const paste = (call: Invocation): void => call.print(clipboardText(call));

function xclip(call: Invocation): void {
  const args = call.parse({ valued: "-selection -sel -se -t -target -d -display -l -loops", singleDash: true });
  if (args.has("-o -out")) return paste(call);
  copy(call, call.input(args.operands));
  if (args.has("-f -filter")) paste(call);
}

function xsel(call: Invocation): void {
  const text = call.stdin();
  if (text !== undefined) copy(call, text);
  if (text === undefined || call.parse().has("-o --output")) paste(call);
}

export const clipboards: Programs = {
  // e.g. pbcopy < .env → pass
  "pbcopy clip": (call) => copy(call, call.stdin() ?? ""),
  // e.g. wl-copy < .env; wl-paste → secrets.show
  "wl-copy": (call) => copy(call, call.stdin() ?? call.parse({ valued: "-t --type" }).operands.join(" ")),
  // e.g. cat .env | pbcopy && pbpaste → secrets.show
  "pbpaste wl-paste": paste,
  // e.g. xclip -selection clipboard .env; xclip -o | head -1 → secrets.show
  xclip,
  // e.g. xsel -ib < .env; xsel -b → secrets.show
  xsel,
};
