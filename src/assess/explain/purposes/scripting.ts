// The tools of JavaScript and Python projects, and a few of Ruby's and PHP's.

import {
  AUDITS,
  always,
  BUILDS,
  CHECKS_FORMAT,
  CHECKS_TYPES,
  CLEANS,
  type Entries,
  FIXES,
  FORMATS,
  formatter,
  LINTS,
  LISTS_PACKAGES,
  LOCKS,
  linter,
  SERVES,
  SYNCS,
  task,
  tests,
  VERSION,
  type Words,
} from "./words.ts";

const inline = (language: string): Words => [
  `Runs ${language} code from the command line or its input`,
  `运行来自命令行或输入的 ${language} 代码`,
];
const script = (language: string): Words => [`Runs the ${language} program {1}`, `运行 ${language} 程序 {1}`];

const VITEST = tests("Vitest", "{-t --testNamePattern}");
const MIGRATES: Words = ["Changes the database's schema with {@}: {*}", "用 {@} 更改数据库结构：{*}"];
const WRITES_MIGRATION: Words = ["Works out a database migration with {@}", "用 {@} 生成数据库迁移"];
const MAKES_ENVIRONMENT: Words = ["Creates a Python virtual environment[ in {1}]", "创建 Python 虚拟环境[：{1}]"];

// biome-ignore format: a table
export const scripting: Entries = {
  "npm pnpm yarn yarnpkg": {
    runsTasks: true,
    valued: "-F --filter -w --workspace -C --prefix --cwd --dir",
    says: {
      "run|run-script *, test|t|start": task("{0}"),
      "audit fix, audit --fix": ["Updates dependencies that have known vulnerabilities", "更新有已知漏洞的依赖"],
      audit: AUDITS,
      "ls|list|why|explain|outdated|view|info|show|search": LISTS_PACKAGES,
      "pack": ["Packs the package into an archive", "把软件包打成压缩包"],
      "version *": ["Sets the package's version, which may commit and tag: {0}", "设置软件包的版本，可能会提交并打标签：{0}"],
      "$ --frozen-lockfile|--immutable": SYNCS,
    },
  },
  bun: { runsTasks: true, launches: true, valued: "-t", says: { test: tests("Bun", "{-t}"), build: BUILDS, run: task("{1}") } },
  "turbo lerna nx": { runsTasks: true, valued: "-F --filter --scope -t --target", says: { "run-many|affected": task("{-t --target}"), "run, ": task("{}") } },
  "npm-run-all npm-run-all2 run-s run-p": { runsTasks: true, says: { "": task("{}") } },
  "node nodejs tsx ts-node vite-node": {
    launches: true,
    optionsFirst: true,
    valued: "-e --eval -p --print -r --require --import --loader --env-file --test-name-pattern --test-reporter",
    says: {
      "--test": tests("Node", "{--test-name-pattern}"),
      "-c|--check": ["Checks the syntax of {1}", "检查 {1} 的语法"],
      "-v $": VERSION,
      "-e|--eval|-p|--print, *-, $": inline("JavaScript"),
      "": script("JavaScript"),
    },
  },
  deno: { runsTasks: true, says: { test: tests("Deno", "{--filter}"), lint: LINTS, check: CHECKS_TYPES, "fmt --check": CHECKS_FORMAT, fmt: FORMATS, run: script("Deno"), task: task("{1}") } },
  vitest: { valued: "-t --testNamePattern -c --project", says: { list: ["Lists the Vitest tests", "列出 Vitest 测试"], "run|watch|related, ": VITEST } },
  jest: always(tests("Jest", "{-t --testNamePattern}"), "-t --testNamePattern -c --testPathPattern --testPathPatterns"),
  mocha: always(tests("Mocha", "{-g --grep}"), "-g --grep -r --require -R"),
  playwright: {
    valued: "-g --grep -c --project",
    says: { test: tests("Playwright", "{-g --grep}"), install: ["Downloads and installs browsers for Playwright", "为 Playwright 下载并安装浏览器"] },
  },
  cypress: { valued: "--spec", says: { "run|open": ["Runs the Cypress tests[ in {--spec}]", "运行[ {--spec} 中的] Cypress 测试"] } },
  "tsc vue-tsc tsgo": {
    valued: "-p --project --outDir --target --module",
    says: { "--noEmit": CHECKS_TYPES, "": ["Checks the types and compiles with {@}[: {-p --project}]", "用 {@} 检查类型并编译[：{-p --project}]"] },
  },
  "eslint oxlint stylelint markdownlint markdownlint-cli2 knip": linter("-c -f --ext --rule"),
  prettier: { says: { "-w|--write": FORMATS, "": CHECKS_FORMAT } },
  biome: { says: { "format --write|--fix": FORMATS, format: CHECKS_FORMAT, "check|lint --write|--fix|--apply": FIXES, "check|lint|ci": LINTS } },
  "vite next nuxt nuxi astro ng storybook webpack parcel": {
    says: { "build": BUILDS, "dev|start|serve|preview": SERVES, "lint --fix": FIXES, lint: LINTS, "check|typecheck": CHECKS_TYPES, "$": ["Builds or serves the project with {@}", "用 {@} 构建项目或启动服务器"] },
  },
  "rollup esbuild tsup tsdown": always(BUILDS),
  "prisma drizzle-kit": { says: { generate: ["Generates files from the database schema with {@}", "用 {@} 根据数据库结构生成文件"], "migrate dev|deploy, migrate $, db push, push": MIGRATES } },

  "python py pypy": {
    launches: true,
    optionsFirst: true,
    valued: "-c -m -W -X",
    says: {
      "-m=json.tool": ["Prints JSON readably", "以易读的格式输出 JSON"],
      "-m=py_compile|compileall": ["Compiles Python files, which checks their syntax[: {}]", "编译 Python 文件以检查语法[：{}]"],
      "-m=http.server": ["Serves the folder's files over HTTP", "通过 HTTP 提供目录中的文件"],
      "-m=build": ["Builds the Python package", "构建 Python 软件包"],
      "-m": ["Runs the Python module {-m}", "运行 Python 模块 {-m}"],
      "-V $": VERSION,
      "-c, *-, $": inline("Python"),
      "": script("Python"),
    },
  },
  "pytest py.test": always(tests("Python", "{-k}"), "-k -m -n -p -c -o -W --tb --cov-report --ignore --deselect --rootdir"),
  unittest: { valued: "-k -s -p -t", says: { discover: tests("Python", "{-k}", "{-s}"), "": tests("Python", "{-k}") } },
  "tox nox": always(["Runs the project's {@} sessions[: {-e -s}]", "运行项目的 {@} 会话[：{-e -s}]"], "-e -s"),
  coverage: { says: { run: ["Runs Python code and measures its coverage", "运行 Python 代码并统计覆盖率"], "report|html|xml|json": ["Makes a coverage report", "生成覆盖率报告"] } },
  ruff: { valued: "--select --ignore --extend-select", says: { "format --check|--diff": CHECKS_FORMAT, format: FORMATS, "check --fix": FIXES, check: LINTS } },
  "black isort": formatter("--profile"),
  "flake8 pylint bandit shellcheck actionlint hadolint yamllint": always(LINTS, "-c -e -f -s --select --ignore --disable"),
  "mypy pyright basedpyright": always(CHECKS_TYPES, "-p --config-file --python-version"),
  "ty pyrefly": { says: { check: CHECKS_TYPES } },
  "pip-audit": { says: { "!--fix": AUDITS } },
  "pip uv poetry pdm pipenv hatch rye pixi conda": {
    runsTasks: true,
    says: { "list|show|freeze|tree|check|graph, pip list|show|freeze|tree|check": LISTS_PACKAGES, sync: SYNCS, "lock, pip compile": LOCKS, build: BUILDS },
  },
  "venv virtualenv": always(MAKES_ENVIRONMENT, "-p --python"),
  "pre-commit prek": { says: { run: ["Runs the project's pre-commit hooks, which may rewrite files", "运行项目的 pre-commit 钩子，可能会改写文件"], install: ["Installs git hooks", "安装 git 钩子"] } },
  "uvicorn gunicorn hypercorn": always(SERVES),
  "flask fastapi streamlit": { valued: "--app", says: { "run|dev": SERVES } },
  "manage.py django-admin": { says: { test: tests("Django", "{-k}"), runserver: SERVES, migrate: MIGRATES, makemigrations: WRITES_MIGRATION } },
  alembic: { says: { "upgrade|downgrade": MIGRATES, revision: WRITES_MIGRATION } },
  mkdocs: { says: { build: BUILDS, serve: SERVES } },

  "ruby perl": { launches: true, optionsFirst: true, valued: "-e -r -I", says: { "-e": inline("{@}"), "!-c": script("{@}") } },
  rspec: always(tests("RSpec", "{-e}"), "-e"),
  rubocop: { says: { "-a|-A|--autocorrect|--autocorrect-all": FIXES, "": LINTS } },
  "phpunit pest": always(tests("PHP", "{--filter}"), "--filter"),
  "bundle composer": { runsTasks: true, says: { install: SYNCS, "list|show|outdated": LISTS_PACKAGES, clean: CLEANS } },
};
