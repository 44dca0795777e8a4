// Usage: npm run bench:shapes -- <gitleaks.toml>
// Makes tokens from each of a scanner's rules that go by form alone, and counts the shapes that Pawl hides. Exits 1 below 90%.
import fs from "node:fs";
import RandExp from "randexp";
import { parse } from "smol-toml";
import { secretsAt } from "./source.mjs";

const TARGET = 0.9;
const SAMPLES = 10;
const [file] = process.argv.slice(2);
if (!file) throw new Error("Name the file of rules, config/gitleaks.toml in a checkout of gitleaks.");

/** The other rules need a file's name, a variable's name or a command beside the value. */
const goesByForm = ({ regex, path }) => regex && !path && !/\(\?:=\|>\||^\\bcurl/.test(regex);

/** Go's pattern as JavaScript reads it, without what must stand before and after the token. */
function patternOf(regex) {
  const source = regex
    .replace(/^\(\?:\^\|\[[^\]]*\]\)|\(\?:(?:\$\|)?\[[^\]]*\](?:\|(?:\\\\\[nr\]|\$|\\[bz]))*\)$/g, "")
    .replaceAll("[[:alnum:]]", "[A-Za-z0-9]")
    .replace(/\(\?(?:-?i:|P<\w+>)/g, "(?:");
  // Where case is ignored, a prefix keeps its spelling and the generated part takes both cases.
  const ignoresCase = /\(\?i[):]/.test(regex);
  return (ignoresCase ? source.replace(/(?<=\[[^\]]*)a-z/g, "a-zA-Z") : source).replaceAll("(?i)", "");
}

let seed = 1;
RandExp.prototype.randInt = (from, to) => {
  seed = (seed * 48_271) % 2_147_483_647;
  return from + (seed % (to - from + 1));
};

const secrets = secretsAt();
const rules = parse(fs.readFileSync(file, "utf8")).rules.filter(goesByForm);
const missed = rules.filter(({ id, regex }) => {
  const generator = new RandExp(patternOf(regex));
  const tokens = Array.from({ length: SAMPLES }, () => generator.gen());
  const shown = tokens.filter((token) => secrets.find(`it printed ${token} and went on`).length === 0);
  if (shown.length > 1) console.log(`${id}: ${shown.length} of ${SAMPLES} are shown`);
  return shown.length > 1;
});

const hidden = rules.length - missed.length;
console.log(`${hidden} of ${rules.length} shapes are hidden: ${((100 * hidden) / rules.length).toFixed(0)}%.`);
if (hidden / rules.length < TARGET) process.exitCode = 1;
