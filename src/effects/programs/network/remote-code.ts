// Programs that hand this machine to the network: by running what comes from it, or by giving it a shell.
import { isLoopback } from "../../addresses.ts";
import type { Invocation } from "../../invocation.ts";
import { DOWNLOADED, holdsDownload } from "../../marks.ts";

const FETCHES = /\b(?:urlopen|requests\.get|httpx\.get|fetch|file_get_contents|URI\.open|HTTP\.get)\(\s*["']([^"']*)/;
const EVALUATES =
  /(?<![.\w])(?:exec|eval)\b ?\(?[^;\n]*?(?:urlopen|\.get\(|fetch|get_contents|\.open\(|stdin|readFileSync\(0)|\.then\(\s*eval\b/i;
const OPENS_SOCKET = /\b(?:socket|TCPSocket|fsockopen|net\.(?:connect|Socket|createServer))\b/i;
const JOINS_SHELL = /\bdup2\(|\bpty\.spawn\(|[<>]&\s*(?:\d|S\b|%d)|\.pipe\(\w+\.stdin\)|stdin=\w+\.fileno/;
const SHELL = /\b(?:ba|z|da)?sh\b|\bcmd\.exe\b|\bpowershell\b/;

/** Reads the usual one-liners by their words, since Pawl does not follow sockets and evaluation through code. */
export function noteNetworkCode(call: Invocation, source: string): void {
  const { analysis, frame } = call;
  analysis.runCode(source);
  if (EVALUATES.test(source)) {
    const url = FETCHES.exec(source)?.[1] ?? "";
    analysis.runCode(
      holdsDownload(frame.stdin?.text ?? "") ? DOWNLOADED : /^https?:/.test(url) ? call.download(url) : "",
    );
  }
  if (OPENS_SOCKET.test(source) && JOINS_SHELL.test(source) && SHELL.test(source))
    openShell(call, /["']((?:[\w-]+\.)+[a-z\d]+|localhost)["']/.exec(source)?.[1]);
}

/** With no `host`, whoever connects gets the shell. */
export function openShell({ analysis }: Pick<Invocation, "analysis">, host: string | undefined): void {
  if (!host || host === "0.0.0.0" || !isLoopback(host)) analysis.outward("shell", host || "anyone who connects");
}

export const isShell = (command: string): boolean => SHELL.test(command);
