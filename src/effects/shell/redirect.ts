import type { Analysis } from "../analysis.ts";
import { Disk } from "../disk.ts";
import { DISCARD, type Frame, type Sink, type Status } from "../frame.ts";
import type { Redirection } from "./syntax.ts";
import type { Words } from "./words.ts";

const DESCRIPTOR_FILE = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/;
const NAMED_STREAMS: Readonly<Record<string, number>> = { "/dev/stdout": 1, "/dev/stderr": 2, "/dev/tty": 2 };

const upstreamReads = (): string[] => [];

/** The files that earlier commands of the running pipelines read. All start at once, so a later one can empty these first. */
export const readUpstream = (analysis: Analysis): string[] => analysis.memo(upstreamReads);

const sockets = (): Set<string> => new Set();

/** The hosts that this call's shells have connected to, through `/dev/tcp`. */
export const peersOf = (analysis: Analysis): string[] => [...analysis.memo(sockets)];

const both = (first: Sink, second: Sink): Sink => ({
  ...second,
  wanted: first.wanted || second.wanted,
  write(text) {
    first.write(text);
    second.write(text);
  },
});

/** Runs `body` with its streams redirected. Files are emptied before it starts, as a shell empties them. */
export function redirected(
  redirects: readonly Redirection[],
  frame: Frame,
  words: Words,
  body: (frame: Frame) => Status,
): Status {
  if (redirects.length === 0) return body(frame);
  const { analysis, scope } = frame;
  const disk = new Disk(frame);
  const sinks = new Map<number, Sink>([
    [1, frame.stdout],
    [2, frame.stderr],
  ]);
  const afterwards: (() => void)[] = [];
  const { source, pipelineStart } = analysis;
  let { stdin } = frame;
  let inputFiles: string[] = [];
  let mayFail = false;
  /** The streams that already lead somewhere of the command's choosing. */
  const taken = new Set(frame.besidePipe === redirects ? [1] : []);

  /** With zsh's MULTIOS, a stream that is redirected again goes to both places. */
  const connect = (descriptor: number, sink: Sink): void => {
    const earlier = sinks.get(descriptor);
    sinks.set(descriptor, earlier && taken.has(descriptor) && scope.isZsh() ? both(earlier, sink) : sink);
    taken.add(descriptor);
  };

  const open = (path: string, operator: string): Sink => {
    const descriptor = NAMED_STREAMS[path] ?? Number(DESCRIPTOR_FILE.exec(path)?.[1]);
    if (!Number.isNaN(descriptor)) return sinks.get(descriptor) ?? frame.stderr;
    if (path === "/dev/null") return DISCARD;
    const host = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(path)?.[1];
    if (host) return { write: (text) => analysis.disclose(text, host), wanted: false };

    mayFail ||= path.endsWith("/") || disk.kind(path) === "folder" || !disk.canCreate(path);
    const appends = operator.endsWith(">>");
    if (!appends && operator !== ">|" && scope.options.has("noclobber") && disk.kind(path) === "file") {
      mayFail = true;
      return DISCARD;
    }
    let output = "";
    const target = disk.absolute(path);
    const real = disk.locate(path);
    if (!appends && real && analysis.overlay.kind(real) === "file") {
      const mark = analysis.copies.mark();
      analysis.overlay.put(real, { type: "file", text: "", sources: [] });
      afterwards.push(() => analysis.copies.lack(real, mark));
    }
    const targets = appends ? [target] : [target, ...disk.namesakes(path)];
    const losesInput = !appends && real !== undefined && readUpstream(analysis).includes(real);
    for (const each of targets)
      afterwards.push(() => disk.write(each, losesInput ? "" : output, appends ? "append" : "replace"));
    const holder = disk.holder(path);
    const whenSaved = (keep: (holder: string) => void): void => {
      if (holder !== undefined) afterwards.push(() => keep(holder));
    };
    return { write: (text) => (output += text), wanted: true, file: real, whenSaved };
  };

  for (const redirect of redirects) {
    const descriptor = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : undefined;
    if (redirect.type === "HereDoc" || redirect.type === "HereString") inputFiles = [];
    if (redirect.type === "HereDoc") stdin = { text: words.hereDocument(redirect) };
    else if (!redirect.target) continue;
    else if (redirect.type === "HereString") stdin = { text: `${words.text(redirect.target)}\n` };
    else {
      const { operator } = redirect;
      // bash refuses a pattern with several matches, and zsh takes them all.
      const [target = "", ...others] = words.fields(redirect.target);
      const peer = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(target)?.[1];
      if (peer) analysis.memo(sockets).add(peer);
      if (operator === "<&" || (operator === "<" && target === "/dev/stdin")) continue;
      if (operator === "<" || (operator === "<>" && descriptor !== 1 && descriptor !== 2))
        inputFiles = [...(inputFiles.length > 0 && scope.isZsh() ? inputFiles : []), target, ...others];
      else if (operator === ">&" && /^(?:\d+-?|-)$/.test(target)) {
        connect(descriptor ?? 1, target === "-" ? DISCARD : (sinks.get(Number.parseInt(target, 10)) ?? frame.stderr));
      } else {
        const sink = [target, ...others].map((path) => open(path, operator)).reduce(both);
        for (const each of operator.includes("&") ? [1, 2] : [descriptor ?? 1]) connect(each, sink);
      }
    }
  }
  if (scope.jump) return false;
  // A file that cannot be opened keeps the command from running.
  mayFail ||= inputFiles.some((path) => disk.exists(path) === false);
  const fails = mayFail && analysis.reading.assumes(`a redirection of ${source} fails`);
  // In `< file > file`, nothing is read before the file is emptied.
  if (inputFiles.length > 0) stdin = { text: inputFiles.map((path) => disk.read(path)).join("") };

  const status = !fails && body({ ...frame, stdin, stdout: sinks.get(1) ?? DISCARD, stderr: sinks.get(2) ?? DISCARD });
  Object.assign(analysis, { source, pipelineStart });
  for (const finish of afterwards) finish();
  return status;
}
