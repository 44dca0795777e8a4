// Usage: npm run bench:secrets -- [--list] <repository>…
// Shows every text file of some checkouts as a tool's output, and counts those that redaction alters. Exits 1 above 0.5%.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { secretsAt } from "./source.mjs";

const LIMIT = 0.005;
const lists = process.argv.includes("--list");
const folders = process.argv.slice(2).filter((word) => word !== "--list");
if (folders.length === 0) throw new Error("Name at least one checkout of a git repository.");

function measure(folder) {
  const secrets = secretsAt(folder);
  const names = execFileSync("git", ["-C", folder, "ls-files", "-z"], { maxBuffer: Infinity }).toString().split("\0");
  const row = { repository: path.basename(folder), files: 0, altered: 0, megabytes: 0, seconds: 0 };
  for (const name of names) {
    const file = path.join(folder, name);
    const text = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, "utf8") : "\0";
    if (text.includes("\0")) continue;
    const start = performance.now();
    const [found] = secrets.find(text);
    row.seconds += (performance.now() - start) / 1000;
    row.megabytes += text.length / 1e6;
    row.files++;
    if (found) row.altered++;
    if (found && lists)
      console.log(name, found.label, JSON.stringify(text.slice(Math.max(found.start - 30, 0), found.start + 40)));
  }
  return { ...row, megabytes: Number(row.megabytes.toFixed(1)), seconds: Number(row.seconds.toFixed(1)) };
}

const rows = folders.map(measure);
console.table(rows);
const sum = (key) => rows.reduce((total, row) => total + row[key], 0);
console.log(
  `${sum("altered")} of ${sum("files")} files are altered: ${((100 * sum("altered")) / sum("files")).toFixed(2)}%.`,
);
if (sum("altered") / sum("files") > LIMIT) process.exitCode = 1;
