// Which programs people choose between, for reading an instruction such as "always use pnpm".
import { wordSet } from "../../system/values.ts";

const NODE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const PYTHON_TOOLS = ["python", "pytest", "ruff", "mypy"];

/** What is ruled out by choosing a program. */
export const RIVALS: ReadonlyMap<string, readonly string[]> = new Map([
  ...NODE_MANAGERS.map((name) => [name, NODE_MANAGERS.filter((other) => other !== name)] as const),
  ["uv", ["pip", "poetry", "pipenv"]],
  ["poetry", ["pip install", "pipenv"]],
  ["pdm", ["pip install", "poetry"]],
  ["pixi", ["pip install", "conda"]],
  ["gradlew", ["gradle"]],
  ["mvnw", ["mvn"]],
  ["podman", ["docker"]],
]);

/** The programs that people run through a launcher, where they have one. */
export const LAUNCHED_BY: ReadonlyMap<string, readonly string[]> = new Map([
  ["bundle exec", ["rspec", "rubocop", "rake", "rails"]],
  ...["uv", "poetry", "pdm", "pipenv", "pixi", "hatch"].map((name) => [`${name} run`, PYTHON_TOOLS] as const),
]);

/** Programs that have one job, so that a ban on them "for formatting" or "to install packages" is a ban. */
export const SINGLE_PURPOSE = wordSet(`
  npm npx pnpm pnpx yarn bun bunx deno pip pip3 pipx pipenv poetry pdm uv uvx pixi conda virtualenv gradle gradlew mvn mvnw
  jest vitest mocha pytest rspec phpunit tox prettier eslint biome oxlint tsc ts-node tsx webpack rubocop ruff mypy flake8
  isort pylint pyright gofmt rustfmt golangci-lint clang-format xcodebuild docker-compose`);

/** Programs whose names are no everyday words and no names in code, so that they are known without backticks too. */
export const TOOL_NAMES = new Set([
  ...SINGLE_PURPOSE,
  ...wordSet(`
    git gh glab jj sudo su rm grep rg sed awk curl wget ssh scp rsync docker podman kubectl helm terraform tofu pulumi
    cargo rustc node python python3 ruby php composer dotnet cmake ninja bazel rake brew apt apt-get pkill killall
    psql chmod systemctl gcloud`),
]);

/** These are programs only where a sentence says to run them, or where they have arguments and are in backticks. */
export const WORDS_OF_CODE = wordSet(`
  eval exec export set unset read test type time wait sleep print printf echo let local declare source return exit alias
  import install next env true false select for if while case function async await const var new as use`);
