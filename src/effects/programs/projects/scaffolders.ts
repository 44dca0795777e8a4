import type { Args } from "../../args.ts";
import type { Invocation, Program, Programs } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";

/** Deletes all that is in a folder, apart from its repository. */
function empty(call: Invocation, folder: string): void {
  for (const name of call.disk.list(folder) ?? [])
    if (name !== ".git") call.disk.remove(`${folder}/${name}`, { recursive: true, sweeping: true });
}

/** What nearly every template brings. Which other files it has cannot be told. */
const TEMPLATE_FILES = /^(?:README\.md|package\.json|tsconfig\.json|\.gitignore|index\.html|Gemfile|pyproject\.toml)$/;
const TEMPLATE_SOURCES = /^(?:app|index|main|routes|application)\.\w+$/i;

/** Lays a template over a folder. */
function overwrite(call: Invocation, folder: string): void {
  const replace = (parent: string, pattern: RegExp): void => {
    for (const name of call.disk.list(parent) ?? [])
      if (pattern.test(name)) call.disk.write(`${parent}/${name}`, UNKNOWN);
  };
  replace(folder, TEMPLATE_FILES);
  for (const sources of ["src", "config"]) replace(`${folder}/${sources}`, TEMPLATE_SOURCES);
}

interface Output {
  /** The options that make the tool `act` on a folder that is in use. Without them, it always does. */
  readonly when?: string;
  /** The options that name the folder, or its place among the operands. */
  readonly folder: string | number;
  /** What the first operand must be, if there is a choice. */
  readonly verb?: RegExp;
  readonly valued?: string;
  readonly fallback?: string;
}

function folderOf(args: Args, { folder, fallback }: Output): string | undefined {
  return (typeof folder === "string" ? args.value(folder) : args.operands[folder]) ?? fallback;
}

const tool =
  (act: (call: Invocation, folder: string) => void, output: Output): Program =>
  (call) => {
    const { when, verb, folder, valued = "" } = output;
    const args = call.parse({ valued: `${valued} ${typeof folder === "string" ? folder : ""}` });
    if (args.has("-h --help --dry-run --pretend")) return;
    const isForced = when === undefined || (args.has(when) && !/^(?:false|no|ignore)$/.test(args.value(when) ?? ""));
    const target = folderOf(args, output);
    if (isForced && target !== undefined && (verb?.test(args.operands[0] ?? "") ?? true)) act(call, target);
    call.unknown();
  };

const TEMPLATE = "-t --template";

/** `rails new`, for the description of `rails`. */
export const railsNew: Program = tool(overwrite, { when: "-f --force", folder: 1, valued: "-d --database -m -c -j" });

/** Tools that start a project in a folder, or clear one for their output. */
export const scaffolders: Programs = {
  "create-vite create-vite-extra": tool(empty, { when: "--overwrite", folder: 0, valued: TEMPLATE }),
  "create-vue create-tauri-app create-electron-app": tool(empty, { when: "-f --force", folder: 0, valued: TEMPLATE }),
  "create-rsbuild create-rspack": tool(empty, { when: "--override", folder: "-d --dir" }),
  "create-remix create-react-router": tool(overwrite, { when: "--overwrite", folder: 0, valued: TEMPLATE }),
  "create-nuxt": tool(overwrite, { when: "-f --force", folder: 0, valued: TEMPLATE }),
  "nuxi nuxt": tool(overwrite, { when: "-f --force", folder: 1, verb: /^init$/, valued: TEMPLATE }),
  vue: tool(empty, { when: "-f --force", folder: 1, verb: /^create$/, valued: "-p --preset" }),
  ng: tool(overwrite, { when: "-f --force", folder: "--directory", verb: /^(?:new|n)$/ }),
  "degit tiged": tool(overwrite, { when: "-f --force", folder: 1, fallback: "." }),
  giget: tool(empty, { when: "--force-clean", folder: 1 }),
  copier: tool(overwrite, { when: "-f --force -w --overwrite", folder: 2, verb: /^copy$/, valued: "-d --data -r" }),

  vite: tool(empty, { when: "--emptyOutDir", folder: "--outDir" }),
  "tsup tsdown": tool(empty, { when: "--clean", folder: "-d --out-dir" }),
  "webpack webpack-cli rspack": tool(empty, { when: "--output-clean", folder: "-o --output-path" }),
  "babel swc": tool(empty, { when: "--delete-dir-on-start", folder: "-d --out-dir" }),
  hugo: tool(empty, { when: "--cleanDestinationDir", folder: "-d --destination" }),
  jekyll: tool(empty, { folder: "-d --destination", verb: /^(?:build|b|serve|s|clean)$/ }),
  mkdocs: tool(empty, { folder: "-d --site-dir", verb: /^build$/ }),
  mdbook: tool(empty, { folder: "-d --dest-dir", verb: /^(?:build|clean)$/ }),
  docusaurus: tool(empty, { folder: "--out-dir", verb: /^build$/ }),
  storybook: tool(empty, { folder: "-o --output-dir", verb: /^build$/ }),
  typedoc: tool(empty, { folder: "--out" }),
  pytest: tool(empty, { folder: "--basetemp" }),
  "venv virtualenv": tool(empty, { when: "--clear", folder: 0, valued: "-p --python --prompt" }),
};
