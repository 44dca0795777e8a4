// A small module loader. Node's own would read a project's files from the disk, and not as they were trusted.
import { createRequire, isBuiltin } from "node:module";
import { dirname, resolve } from "node:path";
import vm from "node:vm";
import * as library from "../../../engine/index.ts";
import type { Pinned } from "../../../system/config/trust.ts";
import type { Place } from "../../../system/place.ts";
import { type Compiled, compile } from "./compile.ts";
import { isRelative, LIBRARY, resolveImport, type Sources, sourcesOnDisk } from "./sources.ts";

export interface Module extends Compiled {
  readonly source: string;
}

/** A hook and every file that it imports, by name. Runs none of them. */
export async function gather(sources: Sources, hook: string, state: string): Promise<Map<string, Module>> {
  const modules = new Map<string, Module>();
  const queue = new Set([hook]);
  for (const name of queue) {
    const source = sources.read(name);
    if (source === undefined) throw new Error(`${name} cannot be read`);
    const { code, imports } = await compile(resolve(sources.root, name), source, state);
    modules.set(name, { source, code, imports });
    for (const specifier of imports.filter(isRelative)) queue.add(resolveImport(sources, name, specifier) ?? name);
  }
  return modules;
}

/** Why a file may not import something, if it may not. */
function importMistake(sources: Sources, from: string, specifier: string): string | undefined {
  if (isRelative(specifier)) {
    return resolveImport(sources, from, specifier)
      ? undefined
      : `${from} imports "${specifier}", which cannot be found`;
  }
  if (sources.isOwn || specifier === LIBRARY || isBuiltin(specifier)) return undefined;
  return `${from} imports "${specifier}". A project's hooks may import only files by a relative path, Node's own modules and "${LIBRARY}", because a package cannot be pinned`;
}

/** A project's TypeScript hooks and all that they import, as they are now. Throws on one that could not be loaded. */
export async function currentTypeScript(place: Place): Promise<Pinned> {
  const sources = sourcesOnDisk(place.project, false);
  const files: Record<string, string> = {};
  for (const hook of sources.names) {
    for (const [name, { source, imports }] of await gather(sources, hook, place.state)) {
      const mistake = imports.map((specifier) => importMistake(sources, name, specifier)).find(Boolean);
      if (mistake) throw new Error(mistake);
      files[name] = source;
    }
  }
  return files;
}

/** Runs a hook's file, and returns its exports. */
export function evaluate(sources: Sources, modules: ReadonlyMap<string, Module>, hook: string): unknown {
  const started = new Map<string, { exports: unknown }>();
  const load = (name: string): unknown => {
    const known = started.get(name);
    if (known) return known.exports;
    const code = modules.get(name)?.code;
    if (code === undefined) throw new Error(`${name} is imported by a name that is only known at run time`);

    const filename = resolve(sources.root, name);
    const importer = (specifier: string): unknown => {
      const mistake = importMistake(sources, name, specifier);
      if (mistake) throw new Error(mistake);
      if (isRelative(specifier)) return load(resolveImport(sources, name, specifier) ?? specifier);
      return specifier === LIBRARY ? library : createRequire(filename)(specifier);
    };
    const module = { exports: {} };
    started.set(name, module);
    const body = vm.compileFunction(code, ["module", "exports", "require", "__filename", "__dirname"], { filename });
    body(module, module.exports, importer, filename, dirname(filename));
    return module.exports;
  };
  return load(hook);
}
