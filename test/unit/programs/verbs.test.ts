import { expect, test } from "vitest";
import { Args } from "../../../src/effects/options/args.ts";
import { cli } from "../../../src/effects/programs/verbs.ts";

const program = cli({
  valued: "-o -n",
  dryRun: "--plan",
  launchers: { exec: (call, { tail }) => call.destroy("exec", tail.join(" ")) },
  verbs: {
    "volume rm|delete-*, prune --volumes !--local": "volume",
    "get -o=json|yaml, ** wipe $": "rows",
  },
});

function outcomeOf(line) {
  const args = line.split(" ");
  let outcome = "nothing";
  program({
    traits: [],
    args,
    skim: (syntax) => new Args(args, syntax),
    destroy: (thing, name) => (outcome = `${thing} ${name}`.trim()),
    unknown: () => (outcome = "unknown"),
  });
  return outcome;
}

test.each([
  ["volume rm a b", "volume a b"],
  ["--unlisted value volume --quiet delete-all", "volume"],
  ["prune --volumes", "volume"],
  ["prune --volumes=false", "unknown"],
  ["prune --volumes --local", "unknown"],
  ["get -oyaml", "rows"],
  ["get -o name", "unknown"],
  ["a b wipe", "rows"],
  ["a wipe b", "unknown"],
  ["describe volume rm", "unknown"],
  ["-n volume rm", "unknown"],
  ["volume rm a -h", "nothing"],
  ["volume rm a --plan", "nothing"],
  ["volume rm a --dry-run=none", "volume a"],
  ["exec psql -h db", "exec psql -h db"],
])("%s: %s", (line, outcome) => expect(outcomeOf(line)).toBe(outcome));
