import { type Format, messageFrom } from "./reader.ts";

const GO_HEADING = /^(?:===|\s*---) (RUN|CONT|NAME|FAIL|PASS|SKIP):? +(\S+)|^FAIL(?:\t|$)/;
const GO_LOG = /^\s+\S[^:]*\.go:\d+: /;

/** A test's last words are the likeliest to say why it failed. */
function lastLogged(lines: readonly string[]): string[] {
  const starts = lines.flatMap((line, index) => (GO_LOG.test(line) ? index : []));
  return starts.length === 0 ? [] : lines.slice(starts.at(-3) ?? starts[0]);
}

/** A failure is reported once all that its test logged has gone by, however much that is. */
export const goTest: Format = () => {
  /** With -v, what a test logs comes before its result, under a line that names it. */
  const logged = new Map<string, string[]>();
  let current: string[] | undefined;
  let failed: { name: string; lines: string[]; panic: string[] } | undefined;
  return (line) => {
    const [, place, error] = /^((?:\S+|[^\s:=][^:=]*)\.go:\d+):\d+: (.+)$/.exec(line) ?? [];
    if (place && error) return { name: place, message: error };

    const heading = GO_HEADING.exec(line);
    if (!heading) {
      if (line.startsWith("panic: ")) failed?.panic.push(line);
      else if (/^\s/.test(line) && !failed?.panic.length && current && current.push(line) > 50) current.shift();
      return undefined;
    }
    const [, word, name = ""] = heading;
    const finished = failed;
    current = (word === "RUN" ? undefined : logged.get(name)) ?? [];
    if (word === "RUN") logged.set(name, current);
    else if (!line.startsWith("===")) logged.delete(name);
    failed = word === "FAIL" ? { name, lines: current, panic: [] } : undefined;

    if (!finished) return undefined;
    const message = messageFrom([...finished.panic, ...lastLogged(finished.lines)]);
    const isOnlyParent = message === "" && name.startsWith(`${finished.name}/`);
    return isOnlyParent ? undefined : { name: finished.name, message };
  };
};

export const cargo: Format = () => {
  const failed = new Set<string>();
  return (line, around) => {
    const announced = /^test (.+?)(?: - should panic)? \.\.\. FAILED$|^---- (.+) stdout ----$/.exec(line);
    if (announced) failed.add(announced[1] ?? announced[2] ?? "");

    const [, thread = "", at] = /^thread '(.+)'(?: \(\d+\))? panicked at (.+:\d+):\d+:$/.exec(line) ?? [];
    if (failed.delete(thread))
      return { name: thread, message: messageFrom(around.until(/^(?:$|note: |stack backtrace:)/)), at };

    // A test that returned an error or did not panic shows only in the closing list.
    const listed = line.startsWith("    ") ? line.trim() : "";
    if (failed.delete(listed)) {
      const above = around.since(/^running \d+ tests?$/);
      const own = above.slice(above.indexOf(`---- ${listed} stdout ----`) + 1 || above.length);
      return { name: listed, message: messageFrom(own.slice(0, own.indexOf(""))) };
    }

    const error = /^error(?:\[E\d+\])?: .+$/.test(line) ? around.until(/^$/) : [];
    const place = /^\s*--> (.+:\d+):\d+$/.exec(error[0] ?? "")?.[1];
    return place ? { name: place, message: messageFrom([line, ...error.slice(2)]) } : undefined;
  };
};
