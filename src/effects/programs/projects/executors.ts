import type { Behaviour, Invocation } from "../../invocation.ts";
import { Args } from "../../options/args.ts";
import { removePawl } from "../pawl.ts";
import type { Programs } from "../program.ts";
import { splitAtWord } from "../shell/wrappers.ts";
import { INSTALLS, TASK_RUNNER } from "../traits.ts";
import { dotenvFiles } from "./dotenv.ts";
import { findUp } from "./project-files.ts";
import { publishPackage } from "./registries.ts";
import { runTomlTask } from "./tasks.ts";

interface Executor {
  /** The verbs that run a command, separated by spaces. */
  readonly verbs: string;
  readonly valued?: string;
  /** How many operands come between the verb and the command. */
  readonly skip?: number;
  /** Where the project may define the command's name: file names, then a table in that file. */
  readonly tasks?: readonly [files: string, table: string];
  /** What any other verb does. */
  readonly otherwise?: Behaviour;
}

/** Runs a command in an environment that the tool provides. */
function start(
  call: Invocation,
  words: readonly string[],
  { valued = "", skip = 0, tasks }: Omit<Executor, "verbs">,
): void {
  const args = call.parse({ valued, optionsFirst: true }, words);
  const [first, ...rest] = args.operands.slice(skip).filter((word, index) => word !== "--" || index > 0);
  if (first === undefined || args.has("-h --help")) return;
  if (tasks && runTomlTask(call, ...tasks, [first, ...rest])) return;
  const program = args.has("-m --module")
    ? ["python", "-m", first]
    : first === "-" || first.endsWith(".py")
      ? ["python", first]
      : [first.replace(/(?<=\w)(?:@|[=<>~]=|\[).*/, "")];
  const env = dotenvFiles(call, args.values("--env-file"));
  call.exec([...program, ...rest], { cwd: args.value("--directory --cwd"), env });
}

/** A tool such as `poetry`, which runs a command after one of its verbs. */
const executor =
  (tool: Executor): Behaviour =>
  (call) => {
    const verbs = tool.verbs.split(" ");
    const { operands } = call.parse({ valued: tool.valued, optionsFirst: true });
    const [verb = "", ...rest] = operands;
    const options = call.args.slice(0, call.args.length - operands.length);
    if (verbs.includes(verb)) start(call, [...options, ...rest], tool);
    else if (tool.otherwise) tool.otherwise(call);
    else call.unknown();
  };

/** `uv init` takes this as a switch, so the manual leaves it out. */
const UV_OPTIONS = "--package";

const uv = executor({
  verbs: "run",
  valued: UV_OPTIONS,
  otherwise: (call) => {
    const [verb, ...rest] = call.parse({ valued: UV_OPTIONS, optionsFirst: true }).operands;
    if (verb === "venv") call.exec(["venv", ...rest]);
    else if (call.traits.includes("publishes")) publishPackage(call, { rest });
    else if (verb === "tool" && rest[0] === "run") call.exec(["uvx", ...rest.slice(1)]);
    else call.unknown();
  },
});

const POETRY_OPTIONS = "-C --directory -P --project";

const MISE_FILES = "mise.local.toml mise.toml .mise.toml";

function mise(call: Invocation): void {
  const valued = "-C --cd -E --env -j --jobs -o --output";
  const [verb = "", ...rest] = call.parse({ valued, optionsFirst: true }).operands;
  if (verb === "exec" || verb === "x") {
    const args = new Args(rest, { valued: `${valued} -c --command` });
    const script = args.value("-c --command");
    if (script !== undefined) call.script(script);
    else call.exec(args.operands.slice(args.beforeDashes ?? args.operands.length), { cwd: args.value("-C --cd") });
    return;
  }
  const args = new Args(verb === "run" || verb === "r" ? rest : [verb, ...rest], { valued, optionsFirst: true });
  const words = args.operands.filter((word) => word !== "--");
  if (args.has("-n --dry-run -h --help") || runTomlTask(call, MISE_FILES, "tasks", words)) return;
  const name = words[0]?.replaceAll(":", "/");
  const file = findUp(call, `mise-tasks/${name} .mise-tasks/${name} .mise/tasks/${name}`);
  if (file) call.exec([file, ...words.slice(1)]);
  else call.unknown();
}

function nix(call: Invocation): void {
  const [, command] = splitAtWord(call.args, /^(?:-c|--command)$/);
  const { operands } = call.parse();
  const [, program] = /^nixpkgs#(.+)/.exec(operands[1] ?? "") ?? [];
  if (operands[0] === "run" && program) call.exec([program, ...operands.slice(2)]);
  else if (command) call.exec(command);
  else call.unknown();
}

/** Laravel Sail and DDEV run the project's tools in a container that has the project mounted. */
function inProjectContainer(call: Invocation): void {
  const [verb = "", ...rest] = call.args;
  if (/^(?:artisan|art|a)$/.test(verb)) call.exec(["php", "artisan", ...rest]);
  else if (/^(?:php|composer|node|npm|npx|pnpm|yarn|bun|mysql|mariadb|psql|drush|wp)$/.test(verb)) call.exec(call.args);
  else if (call.name === "sail") call.exec(["docker", "compose", ...call.args]);
  else if (verb === "exec") call.script(new Args(rest, { valued: "-s -d", optionsFirst: true }).operands.join(" "));
  else if (verb === "delete" && new Args(rest).has("-O --omit-snapshot")) call.destroy("database", "DDEV project");
  else call.unknown();
}

export const executors: Programs = {
  // e.g. uv run --with rich rm -rf notes → files.unsaved
  // e.g. uv run pytest -k delete → pass
  // e.g. uv add rich → installs
  uv: { run: uv, valued: UV_OPTIONS, traits: { installs: `${INSTALLS}, pip ${INSTALLS}`, publishes: "publish" } },
  // e.g. uvx alembic downgrade base → database.destroy
  uvx: (call) => start(call, call.args, { valued: UV_OPTIONS }),
  // e.g. poetry run rm -rf notes → files.unsaved
  // e.g. poetry install → pass
  poetry: {
    run: executor({
      verbs: "run",
      valued: POETRY_OPTIONS,
      otherwise: (call) => (call.traits.includes("publishes") ? publishPackage(call, { rest: [] }) : call.unknown()),
    }),
    valued: POETRY_OPTIONS,
    traits: { installs: INSTALLS, publishes: "publish" },
  },
  // e.g. pipx run alembic downgrade base → database.destroy
  pipx: executor({ verbs: "run", valued: "--spec --python --pip-args --index-url" }),
  // e.g. pipenv run cat .env → secrets.show
  pipenv: executor({ verbs: "run", valued: "--python", tasks: ["Pipfile", "scripts"] }),
  // e.g. pdm run clean → pass
  pdm: {
    run: executor({ verbs: "run", valued: "-p --project --venv", tasks: ["pyproject.toml", "tool.pdm.scripts"] }),
    traits: { publishes: "publish" },
  },
  // e.g. rye run cat .env → secrets.show
  rye: {
    run: executor({ verbs: "run", tasks: ["pyproject.toml", "tool.rye.scripts"] }),
    traits: { publishes: "publish" },
  },
  // e.g. hatch run cat .env → secrets.show
  hatch: {
    run: executor({ verbs: "run", valued: "-e --env", tasks: ["pyproject.toml", "tool.hatch.envs.default.scripts"] }),
    traits: { publishes: "publish" },
  },
  // e.g. pixi run cat .env → secrets.show
  pixi: executor({ verbs: "run exec", valued: "-e --environment --manifest-path", tasks: ["pixi.toml", "tasks"] }),
  // e.g. conda run -n base rm -rf notes → files.unsaved
  "conda mamba micromamba": executor({ verbs: "run", valued: "-n --name -p --prefix --cwd" }),
  // e.g. bundle exec rm -rf notes → files.unsaved
  "bundle bundler": executor({ verbs: "exec e", valued: "--gemfile" }),
  // e.g. asdf exec rails db:drop → database.destroy
  "asdf rbenv pyenv nodenv goenv jenv opam stack cabal": executor({ verbs: "exec" }),
  // e.g. fnm exec cat .env → secrets.show
  "fnm devbox": executor({ verbs: "exec run", valued: "--using -c --config" }),
  // e.g. nvm exec 22 rm -rf notes → files.unsaved
  nvm: executor({ verbs: "exec", skip: 1 }),
  // e.g. rustup run stable cat .env → secrets.show
  rustup: executor({ verbs: "run", skip: 1 }),
  // e.g. volta uninstall pawl-hooks → self.command
  volta: executor({
    verbs: "run",
    valued: "--node --npm --pnpm --yarn --env",
    otherwise: (call) => (call.args[0] === "uninstall" ? removePawl(call, call.args) : call.unknown()),
  }),
  // e.g. mise exec node@22 -- rm -rf notes → files.unsaved
  // e.g. mise run clean → pass
  "mise rtx": { run: mise, traits: TASK_RUNNER },
  // e.g. nix develop -c rm -rf notes → files.unsaved
  nix,
  // e.g. sail artisan db:wipe → database.destroy
  "sail ddev lando": inProjectContainer,
};
