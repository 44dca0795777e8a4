// Reads the options out of a program's help. An option is `{ names, takes }`, where `takes` is "=" for a value, "?" for
// one that may only be attached, and "" for none.

const NAME = String.raw`--?(?:\[no-\])?[A-Za-z0-9@#:][\w.-]*`;
/** `[=WHEN]`, `[SUFFIX]`, or pflag's `string[="all"]`. */
const ATTACHED = String.raw`\[\S*\]| \w+\[=\S*\]`;
/** `=DIR`, `<file>`, `[scheme://]host` and `FILE` are values anywhere. Any other word is one only if the description starts after it. */
const VALUE = String.raw`=(?:'[^']*'|[^\s,]*)| <[^>]*>[^\s,]*| \[\S*\]\w[^\s,]*| [A-Z][A-Z_0-9.-]*(?![a-z])[^\s,]*| [^\s(-][^\s,]*(?=,| {2}|\t|$)`;
/** A comma joins any two spellings. A bar or a space joins only a letter to a long name. */
const JOINT = String.raw`, *(?=-)|(?<=(?:^|[\s[])-\w(?: \S+)?)(?:\|| {1,2})(?=--)`;
const SPELLING = new RegExp(`(${NAME})(?:(${ATTACHED})|(${VALUE}))?(${JOINT})?`, "y");

/** Go programs show a switch with its default. */
const isDefaultOfSwitch = (value) => /^=(?:true|false):?$/.test(value);

function optionAt(line, start) {
  const option = { names: [], takes: "" };
  SPELLING.lastIndex = start;
  for (let match = SPELLING.exec(line); match; match = match[4] ? SPELLING.exec(line) : undefined) {
    const [, name, attached, value] = match;
    option.names.push(name.replace("[no-]", "").replace(/\.+$/, ""));
    if (attached) option.takes = "?";
    else if (value && !isDefaultOfSwitch(value)) option.takes ||= "=";
  }
  return option.names.length > 0 && !/^-(?:NUM|\d\d|-no-OPTION)$/.test(option.names[0]) ? option : [];
}

/** For help that gives each option a line. One that is indented further continues a description. */
export const optionsInLines = (help) =>
  help.split("\n").flatMap((line) => {
    const indent = /^ {0,8}(?=-)/.exec(line)?.[0];
    return indent === undefined ? [] : optionAt(line.trimEnd(), indent.length);
  });

/** For help that lists options in brackets, as in `[-w|--workspace <name>]`. */
export const optionsInBrackets = (help) =>
  help
    .split("\n")
    .flatMap((line) =>
      [...line.matchAll(/\[(?=-)|(?<!\[-\w)\| ?(?=-)/g)].flatMap(({ 0: mark, index }) =>
        optionAt(line, index + mark.length),
      ),
    );

/** The verbs that help lists under a heading that speaks of commands. */
export function verbsIn(help) {
  const sections = help.split(/\n(?=\S)/).filter((section) => /^[^\n]*commands\b[^\n.]*\n/i.test(section));
  const listed = sections.filter((section) => !section.startsWith("ALIAS")).join("\n");
  return [...listed.matchAll(/^ {2}([a-z][\w-]*)[:*]? +[A-Z]/gm)].map(([, verb]) => verb);
}

/** One list for all the verbs of a program. A name that they disagree on is left out, and so gets both readings. */
export function merged(options) {
  const uses = new Map();
  for (const option of options) for (const name of option.names) uses.set(name, [...(uses.get(name) ?? []), option]);
  const groups = new Map();
  for (const [name, [first, ...others]] of uses) {
    if (others.some(({ takes }) => (takes === "=") !== (first.takes === "="))) continue;
    const isAlwaysPaired = others.every(({ names }) => names.length === 1 || names.includes(first.names.at(-1)));
    const key = isAlwaysPaired ? first.names.at(-1) : name;
    groups.set(key, { names: [...(groups.get(key)?.names ?? []), name], takes: first.takes });
  }
  return [...groups.values()];
}
