import { code, page, table } from "./markdown.mjs";

/** `features` gives the label of each ability that an installer declares. */
export function hostsPage(installers, features) {
  const notes = [];
  const cell = (ability) => {
    if (ability === undefined) return "Yes";
    const note = ability.partly ?? ability.no;
    if (!notes.includes(note)) notes.push(note);
    return `${ability.partly ? "Partly" : "No"} (${notes.indexOf(note) + 1})`;
  };
  const row = (label, cellFor) => [label, ...installers.map(cellFor)];
  const rows = [
    row("Host id", ({ host }) => code(host.id)),
    row("Tested against", ({ abilities }) => abilities.testedWith ?? "**Not the real program**"),
    ...Object.entries(features).map(([feature, label]) => row(label, ({ abilities }) => cell(abilities[feature]))),
  ];
  return page({ source: "src/hosts/*/install.ts", title: "What each host can do" }, [
    "A host is a coding agent that Pawl runs in. The numbers refer to the notes below the table, and [Hosts](../hosts.md) says how to set each one up.",
    table(
      row("", ({ name }) => name),
      rows,
    ),
    notes.map((note, index) => `${index + 1}. ${note}.`).join("\n"),
  ]);
}
