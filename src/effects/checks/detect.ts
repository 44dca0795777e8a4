import { join } from "node:path";
import type { Gate } from "../../system/config/schema.ts";
import { listNames } from "../../system/files.ts";
import { ancestors } from "../../system/place.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { commandsIn } from "./commands.ts";

type Role = "tests" | "lint" | "types";

/** One ecosystem's command for each role that the project gives it. */
type Commands = Partial<Record<Role, string | false>>;

interface Project {
  readonly folder: string;
  has(...names: string[]): boolean;
  text(name: string): string;
}

const ROLES: readonly Role[] = ["tests", "lint", "types"];

/** What scripts and make targets are usually called, the likeliest first. */
const USUAL_NAMES: Readonly<Record<Role, readonly string[]>> = {
  tests: ["test", "tests", "test:unit"],
  lint: ["lint"],
  types: ["typecheck", "type-check", "check-types", "check:types", "types", "tsc"],
};

const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

/** npm's placeholder, and what would never end or would rewrite the code that it is meant to check. */
const UNFIT = /no test specified|--watch(?:All)?(?![\w=])|--fix\b|--write\b/;

function byUsualName(commands: ReadonlyMap<string, string>, run: (name: string) => string): Commands {
  const pick = (role: Role): string | false => {
    const name = USUAL_NAMES[role].find((each) => commands.has(each) && !UNFIT.test(commands.get(each) ?? ""));
    return name !== undefined && run(name);
  };
  return Object.fromEntries(ROLES.map((role) => [role, pick(role)]));
}

function node({ folder, text }: Project): Commands {
  const manifest = text("package.json");
  const names = ancestors(folder).flatMap(listNames);
  const locked = names.map((name) => Object.entries(LOCKFILES).find(([file]) => file === name)?.[1]).find(Boolean);
  const manager = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(manifest)?.[1] ?? locked ?? "npm";
  // `bun test` is Bun's own runner, and not the script.
  const run = (name: string): string =>
    name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  const commands = byUsualName(commandsIn("package.json", manifest), run);
  const hasCompiler = /"typescript"\s*:/.test(manifest) && text("tsconfig.json") !== "";
  const exec = { npm: "npx --no-install", pnpm: "pnpm exec" }[manager] ?? `${manager} run`;
  return { ...commands, types: commands.types || (hasCompiler && `${exec} tsc --noEmit`) };
}

function python({ folder, has, text }: Project): Commands {
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"]
    .map(text)
    .join("\n");
  const tool = has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : "";
  const prefix = tool || (has(".venv") ? ".venv/bin/python -m " : "python3 -m ");
  const hasTests = [".", "tests", "test"].some((dir) =>
    listNames(join(folder, dir)).some((name) => /^test_.*\.py$/.test(name)),
  );
  return {
    tests: (hasTests || has("pytest.ini", "conftest.py") || /\bpytest\b/.test(settings)) && `${prefix}pytest`,
    lint: (has("ruff.toml", ".ruff.toml") || settings.includes("[tool.ruff")) && `${prefix}ruff check .`,
    types: (has("mypy.ini", ".mypy.ini") || /^\[(?:tool\.)?mypy\]/m.test(settings)) && `${prefix}mypy .`,
  };
}

const go = ({ has }: Project): Commands => (has("go.mod") ? { tests: "go test ./...", lint: "go vet ./..." } : {});

const rust = ({ has }: Project): Commands =>
  has("Cargo.toml")
    ? { tests: "cargo test --no-fail-fast", lint: has("clippy.toml", ".clippy.toml") && "cargo clippy" }
    : {};

function make({ text }: Project): Commands {
  const makefile = text("GNUmakefile") || text("Makefile") || text("makefile");
  return byUsualName(commandsIn("Makefile", makefile), (target) => `make ${target}`);
}

/** The project's own test, lint and type commands. It reads files and runs nothing. */
export function detectGates(folder: string): Gate[] {
  const names = new Set(listNames(folder));
  const project: Project = {
    folder,
    has: (...wanted) => wanted.some((name) => names.has(name)),
    text: (name) => peekText(join(folder, name)) ?? "",
  };
  const made = make(project);
  const ecosystems = Object.entries({ node, python, go, rust }).map(([name, detect]) => ({
    name,
    commands: detect(project),
  }));

  return ROLES.flatMap((role) => {
    // A make target is the project's own word on how to check all of it.
    if (made[role]) return { name: role, run: made[role] };
    const found = ecosystems.flatMap(({ name, commands }) => (commands[role] ? { name, run: commands[role] } : []));
    return found.map(({ name, run }) => ({ name: found.length > 1 ? `${name}-${role}` : role, run }));
  });
}
