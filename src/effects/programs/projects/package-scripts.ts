import { basename, dirname, join, resolve } from "node:path";
import { escapeGlob, expandGlob, globMatcher } from "../../glob.ts";
import type { Invocation } from "../../invocation.ts";
import type { Programs } from "../program.ts";
import { once } from "../shell/shells.ts";
import { splitWords } from "../shell/wrappers.ts";
import { TASK_RUNNER } from "../traits.ts";
import { findIn, findUp, foldersUp, jsonOf, recordOf, stringsOf, textOf, withArguments } from "./project-files.ts";

/** A folder with a `package.json`. */
export interface Package {
  readonly folder: string;
  readonly manifest: Readonly<Record<string, unknown>>;
}

/** No more of a monorepo is followed, so that `pnpm -r build` stays within the time limit. */
const MAX_PACKAGES = 60;

const load = (call: Invocation, path: string): Package => ({ folder: dirname(path), manifest: jsonOf(call, path) });

/** The package that a folder is in. One that cannot be found has no scripts. */
export function packageAt(call: Invocation, folder = "."): Package {
  const path = findUp(call, "package.json", folder);
  return path ? load(call, path) : { folder: call.disk.absolute(folder), manifest: {} };
}

function workspacePatterns(call: Invocation, folder: string): string[] {
  const { workspaces } = jsonOf(call, findIn(call, folder, "package.json"));
  const listed = textOf(call, findIn(call, folder, "pnpm-workspace.yaml")).matchAll(/^\s*-\s*["']?([^"'\s#!]+)/gm);
  return [...stringsOf(recordOf(workspaces).packages ?? workspaces), ...[...listed].flatMap(([, glob]) => glob ?? [])];
}

/** The workspaces around a folder whose name or path matches one of `filters`; with none, all of them. */
export function workspacesAt(call: Invocation, folder: string, filters: readonly string[]): Package[] {
  const root = foldersUp(call, folder).find((above) => workspacePatterns(call, above).length > 0);
  if (root === undefined) return [];
  const paths = workspacePatterns(call, root).flatMap((pattern) =>
    expandGlob(join(escapeGlob(root), pattern, "package.json"), call.disk),
  );
  const matches = ({ folder: path, manifest }: Package, filter: string): boolean => {
    const pattern = filter.replace(/^\.\.\.\^?|\^?\.\.\.$|[{}]/g, "");
    const [name = ""] = stringsOf(manifest.name);
    const byPath = globMatcher(resolve(call.disk.absolute(folder), pattern));
    return [name, basename(name)].some(globMatcher(pattern)) || [path, dirname(path)].some(byPath);
  };
  const wanted = filters.filter((filter) => !filter.startsWith("!"));
  const unwanted = filters.filter((filter) => filter.startsWith("!"));
  return [...new Set(paths)]
    .map((path) => load(call, path))
    .filter((member) => wanted.length === 0 || wanted.some((filter) => matches(member, filter)))
    .filter((member) => !unwanted.some((filter) => matches(member, filter.slice(1))))
    .slice(0, MAX_PACKAGES);
}

export const scriptOf = ({ manifest }: Package, name: string): string | undefined =>
  stringsOf(recordOf(manifest.scripts)[name])[0];

/** Runs one script if the package has it, and not its `pre` and `post` companions. */
export function runBareScript(call: Invocation, owner: Package, name: string, args: readonly string[] = []): void {
  const script = scriptOf(owner, name);
  if (script === undefined) return;
  const settings = Object.entries(recordOf(owner.manifest.config));
  const env = {
    INIT_CWD: call.scope.cwd,
    npm_lifecycle_event: name,
    npm_package_name: stringsOf(owner.manifest.name)[0],
    npm_package_version: stringsOf(owner.manifest.version)[0],
    ...Object.fromEntries(settings.map(([key, value]) => [`npm_package_config_${key}`, stringsOf(value)[0]])),
  };
  once(call, join(owner.folder, "package.json"), name, () =>
    call.script(withArguments(script, args), { cwd: owner.folder, env }),
  );
}

/** Runs a script between its `pre` and `post` companions. */
export function runScript(call: Invocation, owner: Package, name: string, args: readonly string[] = []): void {
  if (scriptOf(owner, name) === undefined) return call.unknown();
  runBareScript(call, owner, `pre${name}`);
  runBareScript(call, owner, name, args);
  runBareScript(call, owner, `post${name}`);
}

/** The names of the scripts that pass a test. */
export const scriptsWhere = ({ manifest }: Package, test: (name: string) => boolean): string[] =>
  Object.keys(recordOf(manifest.scripts)).filter(test);

function runAll(call: Invocation): void {
  const args = call.parse({ valued: "--max-parallel --npm-path" });
  const owner = packageAt(call);
  for (const task of args.operands.slice(0, args.beforeDashes)) {
    const [pattern = "", ...rest] = splitWords(task);
    const depth = pattern.split(":").length;
    const reaches = (name: string): boolean => pattern.includes("**") || name.split(":").length === depth;
    for (const name of scriptsWhere(owner, globMatcher(pattern)).filter(reaches)) runScript(call, owner, name, rest);
  }
}

/** `turbo run build`, `lerna run build`: the script of that name in each workspace. */
function runInWorkspaces(call: Invocation): void {
  const args = call.parse({ valued: "-F --filter --scope --ignore --concurrency --cwd --cache-dir --output-logs" });
  if (args.has("--dry --dry-run -h --help")) return;
  const [verb, ...rest] = args.operands;
  const names = args.operands.slice(verb === "run" ? 1 : 0, args.beforeDashes);
  call.unknown();
  for (const member of workspacesAt(call, args.value("--cwd") ?? ".", args.values("-F --filter --scope"))) {
    if (verb === "exec") call.script(rest.join(" "), { cwd: member.folder });
    else for (const name of names) runScript(call, member, name);
  }
}

export const packageScripts: Programs = {
  // e.g. npx run-p 'lint:*' → pass
  "npm-run-all npm-run-all2 run-s run-p": runAll,
  // e.g. npx turbo run wipe --dry-run → pass
  "turbo lerna": { run: runInWorkspaces, traits: { ...TASK_RUNNER, publishes: "publish" } },
};
