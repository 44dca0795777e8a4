// Usage: npm run build && node scripts/demo-picture.mjs
// Runs the real demo and draws its first acts as docs/images/demo.svg.
import { execFileSync } from "node:child_process";
import fs from "node:fs";

const [COLUMNS, ROWS, CELL, LINE, MARGIN] = [112, 44, 7.85, 18, 20];
const COLOURS = { pass: "#56d364", ask: "#e3b341", deny: "#ff7b72", you: "#79c0ff" };

const escaped = (text) => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

/** Browsers collapse ordinary spaces. */
const spaced = (line) => line.replace(/ {2,}/g, (run) => "\u00a0".repeat(run.length));

/** Breaks a long line at a space, and indents the rest alike. */
function wrap(line) {
  if (line.length <= COLUMNS) return [line];
  const end = line.lastIndexOf(" ", COLUMNS);
  return [line.slice(0, end), ...wrap(/^ */.exec(line)[0] + line.slice(end + 1))];
}

function draw(text, row) {
  const [, indent, word, rest] = /^( *)(\w*)(.*)$/.exec(text);
  const at = `x="${MARGIN}" y="${MARGIN + (row + 0.8) * LINE}"`;
  if (indent === "") return `<text ${at} font-weight="bold">${escaped(text)}</text>`;
  if (indent.length > 2) return `<text ${at} fill="#9da7b3">${escaped(text)}</text>`;
  return `<text ${at}>${indent}<tspan fill="${COLOURS[word] ?? COLOURS.you}">${word}</tspan>${escaped(rest)}</text>`;
}

const [, ...acts] = execFileSync(process.execPath, ["dist/cli.cjs", "demo"], { encoding: "utf8" }).split("\n\n");
const lines = ["$ npm start"];
for (const act of acts.map((text) => ["", ...text.split("\n").flatMap(wrap)])) {
  if (lines.length + act.length > ROWS) break;
  lines.push(...act);
}

const size = `width="${Math.ceil(COLUMNS * CELL) + 2 * MARGIN}" height="${lines.length * LINE + 2 * MARGIN}"`;
const font = 'font-family="ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="13"';
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font} fill="#e6edf3">`,
  "<title>Pawl's demo: a scripted agent's calls, each with its verdict</title>",
  `<rect ${size} rx="8" fill="#0d1117"/>`,
  ...lines.map(draw).map(spaced),
  "</svg>\n",
];
fs.writeFileSync("docs/images/demo.svg", svg.join("\n"));
