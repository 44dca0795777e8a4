import { type Format, messageFrom } from "./reader.ts";

/** A heading. The row of `_ _ _` between the frames of a traceback is none. */
const SECTION = /^(?:_+ (?!_ )\S.* _+|=+ .* =+|-+ Captured .* -+)$/;

/** A path may hold spaces and dashes, so it ends at its extension: `my tests/a - b.py`. */
const FILE = /(?:(?!: ).)+?\.(?:py|\w+(?=::))/;
/** `::TestCart::test_adds[a - b]` */
const TEST = /::[^\s[]+(?:\[.*?\])?/;
/** `FAILED <file><test> - <message>`. What could not be collected may be a folder. */
const SUMMARY_LINE = new RegExp(`^(?:FAILED|ERROR) (${FILE.source}(?:${TEST.source})?|.+?)(?: - (.*))?$`);
/** `my tests/a.py:4: AssertionError`, but no line of code or of a message that reads like it. */
const PLACE = /^(?![E>] )(\S.*?\.py:\d+): /;

/** The closing summary has the full names but cuts messages short, so they are taken from the sections above it. */
export const pytest: Format = () => {
  const details = new Map<string, { message: string; at?: string }>();
  let isSummary = false;
  return (line, around) => {
    const title = /^_+ (?:ERROR (?:at \w+ of|collecting) )?([^\s_].*|_\w.*) _+$/.exec(line)?.[1];
    if (title !== undefined) {
      const block = around.until(SECTION);
      const message = messageFrom(block.filter((each) => each.startsWith("E ")).map((each) => each.slice(1)));
      const places = block.flatMap((each) => PLACE.exec(each)?.[1] ?? []);
      const at = places.findLast((place) => !/^(?:\/|\.\.\/)|site-packages/.test(place)) ?? places.at(-1);
      if (message) details.set(title, { message, at });
    }
    if (SECTION.test(line)) isSummary = line.includes(" short test summary info ");

    const [, name, brief = ""] = (isSummary && SUMMARY_LINE.exec(line)) || [];
    if (name === undefined) return undefined;
    const heading = name.includes("::") ? name.slice(name.indexOf("::") + 2).replaceAll("::", ".") : name;
    const detail = details.get(heading);
    // Tests in two files may share a heading.
    const isOwn = detail?.message.includes(brief.replace(/\.\.\.$/, "").replace(/^\w+: /, ""));
    return { name, ...(detail && isOwn ? detail : { message: brief }) };
  };
};
