import type { Behaviour, Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import type { Programs } from "../program.ts";
import { TASK_RUNNER } from "../traits.ts";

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

const tool =
  (act: (call: Invocation, folder: string) => void, output: Output): Behaviour =>
  (call) => {
    const { when, verb, folder, valued = "", fallback } = output;
    const args = call.parse({ valued: `${valued} ${typeof folder === "string" ? folder : ""}` });
    if (args.has("-h --help --dry-run --pretend")) return;
    const isForced = when === undefined || (args.has(when) && !/^(?:false|no|ignore)$/.test(args.value(when) ?? ""));
    const target = (typeof folder === "string" ? args.value(folder) : args.operands[folder]) ?? fallback;
    if (isForced && target !== undefined && (verb?.test(args.operands[0] ?? "") ?? true)) act(call, target);
    call.unknown();
  };

const TEMPLATE = "-t --template";

/** `rails new`, for the description of `rails`. */
export const railsNew: Behaviour = tool(overwrite, { when: "-f --force", folder: 1, valued: "-d --database -m -c -j" });

/** Tools that start a project in a folder, or clear one for their output. */
export const scaffolders: Programs = {
  // e.g. npx create-vite . → pass
  "create-vite create-vite-extra": tool(empty, { when: "--overwrite", folder: 0, valued: TEMPLATE }),
  // e.g. create-vue notes --force → files.unsaved
  "create-vue create-tauri-app create-electron-app": tool(empty, { when: "-f --force", folder: 0, valued: TEMPLATE }),
  // e.g. create-rsbuild -d notes --override → files.unsaved
  "create-rsbuild create-rspack": tool(empty, { when: "--override", folder: "-d --dir" }),
  // e.g. create-remix . --overwrite → files.unsaved
  "create-remix create-react-router": tool(overwrite, { when: "--overwrite", folder: 0, valued: TEMPLATE }),
  // e.g. create-nuxt . --force → files.unsaved
  "create-nuxt": tool(overwrite, { when: "-f --force", folder: 0, valued: TEMPLATE }),
  // e.g. nuxi init . --force → files.unsaved
  "nuxi nuxt": {
    run: tool(overwrite, { when: "-f --force", folder: 1, verb: /^init$/, valued: TEMPLATE }),
    traits: TASK_RUNNER,
  },
  // e.g. vue create notes --force → files.unsaved
  vue: tool(empty, { when: "-f --force", folder: 1, verb: /^create$/, valued: "-p --preset" }),
  // e.g. ng new shop --directory . --force → files.unsaved
  ng: tool(overwrite, { when: "-f --force", folder: "--directory", verb: /^(?:new|n)$/ }),
  // e.g. npx degit user/template --force → files.unsaved
  // e.g. npx degit user/template /tmp/template --force → pass
  "degit tiged": tool(overwrite, { when: "-f --force", folder: 1, fallback: "." }),
  // e.g. giget gh:a/b notes --force-clean → files.unsaved
  giget: tool(empty, { when: "--force-clean", folder: 1 }),
  // e.g. copier copy gh:a/b . --force → files.unsaved
  copier: tool(overwrite, { when: "-f --force -w --overwrite", folder: 2, verb: /^copy$/, valued: "-d --data -r" }),

  // e.g. npx vite build --outDir notes --emptyOutDir → files.unsaved
  // e.g. npx vite build --outDir dist --emptyOutDir → pass
  // e.g. npx vite --port 5173 → server
  vite: {
    run: tool(empty, { when: "--emptyOutDir", folder: "--outDir" }),
    traits: { server: ({ args }) => !args.includes("build") },
  },
  // e.g. tsup --clean -d notes → files.unsaved
  "tsup tsdown": tool(empty, { when: "--clean", folder: "-d --out-dir" }),
  // e.g. webpack --output-clean -o notes → files.unsaved
  "webpack webpack-cli rspack": tool(empty, { when: "--output-clean", folder: "-o --output-path" }),
  // e.g. swc src -d notes --delete-dir-on-start → files.unsaved
  "babel swc": tool(empty, { when: "--delete-dir-on-start", folder: "-d --out-dir" }),
  // e.g. hugo --cleanDestinationDir -d notes → files.unsaved
  hugo: tool(empty, { when: "--cleanDestinationDir", folder: "-d --destination" }),
  // e.g. jekyll build -d notes → files.unsaved
  jekyll: tool(empty, { folder: "-d --destination", verb: /^(?:build|b|serve|s|clean)$/ }),
  // e.g. mkdocs build -d notes → files.unsaved
  mkdocs: tool(empty, { folder: "-d --site-dir", verb: /^build$/ }),
  // e.g. mdbook build -d notes → files.unsaved
  mdbook: tool(empty, { folder: "-d --dest-dir", verb: /^(?:build|clean)$/ }),
  // e.g. docusaurus build --out-dir notes → files.unsaved
  docusaurus: tool(empty, { folder: "--out-dir", verb: /^build$/ }),
  // e.g. storybook build -o notes → files.unsaved
  storybook: tool(empty, { folder: "-o --output-dir", verb: /^build$/ }),
  // e.g. typedoc --out notes src/index.ts → files.unsaved
  typedoc: tool(empty, { folder: "--out" }),
  // e.g. pytest --basetemp=notes → files.unsaved
  // e.g. pytest --basetemp=/tmp/pawl-tests → pass
  pytest: { run: tool(empty, { folder: "--basetemp" }), traits: { check: true } },
  // e.g. uv venv --clear notes → files.unsaved
  "venv virtualenv": tool(empty, { when: "--clear", folder: 0, valued: "-p --python --prompt" }),
  // e.g. npx vitest run → check
  "jest vitest mocha rspec phpunit tox unittest tsc eslint ruff mypy": { traits: { check: true } },
  // e.g. nx run web:serve → server
  nx: { traits: TASK_RUNNER },
  // e.g. uvicorn app:api → server
  "uvicorn gunicorn live-server": { traits: { server: true } },
  // e.g. next start → server
  "next astro remix streamlit": { traits: { server: "start|run" } },
};
