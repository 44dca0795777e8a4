import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root } from "./package.ts";

const INPUTS = ["src", "scripts", "package.json", "tsconfig.json", "tsconfig.types.json", "package-lock.json"];

/** A folder counts too, since removing a file changes only that. */
function lastChangeOf(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const inside = stats?.isDirectory() ? fs.readdirSync(file).map((name) => lastChangeOf(path.join(file, name))) : [];
  return Math.max(stats?.ctimeMs ?? 0, ...inside);
}

/** Whether `dist/` is whole, and was begun after the last change to what it is made from. */
function isDistCurrent() {
  const inputs = INPUTS.map((name) => lastChangeOf(path.join(root, name)));
  const [first, last] = ["dist/inbox.html", "dist/build.json"].map((name) => lastChangeOf(path.join(root, name)));
  return last > 0 && first > Math.max(...inputs);
}

/** Puts a build into the run's scratch folder, once however many projects ask. Returns the build's folder. */
export function buildFor(project) {
  const dist = path.join(project.getProvidedContext().scratch, "dist");
  project.provide("dist", dist);
  if (fs.existsSync(dist)) return dist;
  if (isDistCurrent()) fs.cpSync(path.join(root, "dist"), dist, { recursive: true });
  else execFileSync(process.execPath, [path.join(root, "scripts/build.mjs"), dist], { stdio: "inherit" });
  return dist;
}

export default function setup(project) {
  const needsBuild = (file) => !file.startsWith(path.join(root, "test/unit/"));
  if (project.name === "shipped" || project.vitest.state.getPaths().some(needsBuild)) buildFor(project);
}
