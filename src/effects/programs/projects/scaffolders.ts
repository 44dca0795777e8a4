import type { Args } from "../../args.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";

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
  (act: (call: Invocation, folder: string) => void, output: Output): Behaviour =>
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
export const railsNew: Behaviour = tool(overwrite, { when: "-f --force", folder: 1, valued: "-d --database -m -c -j" });

/** Tools that start a project in a folder, or clear one for their output. */
export const scaffolders: Programs = {
  "create-vite create-vite-extra": {
    run: tool(empty, { when: "--overwrite", folder: 0, valued: TEMPLATE }),
    examples: { pass: "npx create-vite ." },
  },
  "create-vue create-tauri-app create-electron-app": {
    run: tool(empty, { when: "-f --force", folder: 0, valued: TEMPLATE }),
    examples: { "files.unsaved": "create-vue notes --force" },
  },
  "create-rsbuild create-rspack": {
    run: tool(empty, { when: "--override", folder: "-d --dir" }),
    examples: { "files.unsaved": "create-rsbuild -d notes --override" },
  },
  "create-remix create-react-router": {
    run: tool(overwrite, { when: "--overwrite", folder: 0, valued: TEMPLATE }),
    examples: { "files.unsaved": "create-remix . --overwrite" },
  },
  "create-nuxt": {
    run: tool(overwrite, { when: "-f --force", folder: 0, valued: TEMPLATE }),
    examples: { "files.unsaved": "create-nuxt . --force" },
  },
  "nuxi nuxt": {
    run: tool(overwrite, { when: "-f --force", folder: 1, verb: /^init$/, valued: TEMPLATE }),
    examples: { "files.unsaved": "nuxi init . --force" },
  },
  vue: {
    run: tool(empty, { when: "-f --force", folder: 1, verb: /^create$/, valued: "-p --preset" }),
    examples: { "files.unsaved": "vue create notes --force" },
  },
  ng: {
    run: tool(overwrite, { when: "-f --force", folder: "--directory", verb: /^(?:new|n)$/ }),
    examples: { "files.unsaved": "ng new shop --directory . --force" },
  },
  "degit tiged": {
    run: tool(overwrite, { when: "-f --force", folder: 1, fallback: "." }),
    examples: {
      "files.unsaved": "npx degit user/template --force",
      pass: "npx degit user/template /tmp/template --force",
    },
  },
  giget: {
    run: tool(empty, { when: "--force-clean", folder: 1 }),
    examples: { "files.unsaved": "giget gh:a/b notes --force-clean" },
  },
  copier: {
    run: tool(overwrite, { when: "-f --force -w --overwrite", folder: 2, verb: /^copy$/, valued: "-d --data -r" }),
    examples: { "files.unsaved": "copier copy gh:a/b . --force" },
  },

  vite: {
    run: tool(empty, { when: "--emptyOutDir", folder: "--outDir" }),
    traits: { server: "$, dev|serve|preview" },
    examples: {
      "files.unsaved": "npx vite build --outDir notes --emptyOutDir",
      pass: "npx vite build --outDir dist --emptyOutDir",
      server: "npx vite --port 5173",
    },
  },
  "tsup tsdown": {
    run: tool(empty, { when: "--clean", folder: "-d --out-dir" }),
    examples: { "files.unsaved": "tsup --clean -d notes" },
  },
  "webpack webpack-cli rspack": {
    run: tool(empty, { when: "--output-clean", folder: "-o --output-path" }),
    examples: { "files.unsaved": "webpack --output-clean -o notes" },
  },
  "babel swc": {
    run: tool(empty, { when: "--delete-dir-on-start", folder: "-d --out-dir" }),
    examples: { "files.unsaved": "swc src -d notes --delete-dir-on-start" },
  },
  hugo: {
    run: tool(empty, { when: "--cleanDestinationDir", folder: "-d --destination" }),
    examples: { "files.unsaved": "hugo --cleanDestinationDir -d notes" },
  },
  jekyll: {
    run: tool(empty, { folder: "-d --destination", verb: /^(?:build|b|serve|s|clean)$/ }),
    examples: { "files.unsaved": "jekyll build -d notes" },
  },
  mkdocs: {
    run: tool(empty, { folder: "-d --site-dir", verb: /^build$/ }),
    examples: { "files.unsaved": "mkdocs build -d notes" },
  },
  mdbook: {
    run: tool(empty, { folder: "-d --dest-dir", verb: /^(?:build|clean)$/ }),
    examples: { "files.unsaved": "mdbook build -d notes" },
  },
  docusaurus: {
    run: tool(empty, { folder: "--out-dir", verb: /^build$/ }),
    examples: { "files.unsaved": "docusaurus build --out-dir notes" },
  },
  storybook: {
    run: tool(empty, { folder: "-o --output-dir", verb: /^build$/ }),
    examples: { "files.unsaved": "storybook build -o notes" },
  },
  typedoc: { run: tool(empty, { folder: "--out" }), examples: { "files.unsaved": "typedoc --out notes src/index.ts" } },
  pytest: {
    run: tool(empty, { folder: "--basetemp" }),
    traits: { check: true },
    examples: { "files.unsaved": "pytest --basetemp=notes", pass: "pytest --basetemp=/tmp/pawl-tests" },
  },
  "venv virtualenv": {
    run: tool(empty, { when: "--clear", folder: 0, valued: "-p --python --prompt" }),
    examples: { "files.unsaved": "uv venv --clear notes" },
  },
  "jest vitest mocha rspec phpunit tox unittest tsc eslint ruff mypy": {
    traits: { check: true },
    examples: { check: "npx vitest run" },
  },
  "uvicorn gunicorn live-server": { traits: { server: true }, examples: { server: "uvicorn app:api" } },
  "next astro remix streamlit": { traits: { server: "start|run" }, examples: { server: "next start" } },
};
