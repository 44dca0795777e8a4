// Writes src/effects/options/listed.ts anew from the help of the programs on PATH. A program that is not installed keeps its entry.
// usage: npm run options [-- PROGRAM…]
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { merged, optionsInBrackets, optionsInLines, verbsIn } from "./help.mjs";

const target = fileURLToPath(new URL("../../src/effects/options/listed.ts", import.meta.url));
const home = fs.mkdtempSync(join(os.tmpdir(), "pawl-options-"));
const env = { PATH: process.env.PATH, HOME: home, LC_ALL: "C", NO_COLOR: "1", COLUMNS: "500", CHECKPOINT_DISABLE: "1" };

function print(program, ...args) {
  const { stdout, stderr } = spawnSync(program, args, { env, cwd: home, input: "", encoding: "utf8", timeout: 20_000 });
  return `${stdout ?? ""}${stderr ?? ""}`;
}

const helpOf =
  (...args) =>
  (program) =>
    optionsInLines(print(program, ...args));

/** The options of a program and of all its verbs, at any depth. */
const helpOfVerbs =
  (flag = "--help") =>
  (program) => {
    const below = (path) => {
      const help = print(program, ...path, flag);
      const verbs = path.length < 3 ? verbsIn(help).filter((verb) => verb !== "help" && !path.includes(verb)) : [];
      return [...optionsInLines(help), ...verbs.flatMap((verb) => below([...path, verb]))];
    };
    return below([]);
  };

const words = (text) => text.trim().split(/\s+/);

/** These parse with `getopt_long` or the like, which takes any unambiguous start of a long option. */
const GETOPT = `rm,grm cp,gcp mv,gmv ln install truncate shred mkdir rmdir touch tee sort uniq split cut head tail shuf
  sed,gsed grep tar,gtar gzip,gunzip patch xargs env timeout,gtimeout nice ionice stdbuf flock unshare
  psql pg_dump pg_restore dropdb createdb mysql,mariadb mysqldump,mariadb-dump mysqladmin,mariadb-admin wget`;

const GIT_VERBS = `add am apply archive branch checkout checkout-index cherry-pick clean clone commit fetch gc init ls-files
  merge mv prune pull push read-tree rebase reset restore revert rm status switch tag update-ref`;
const GIT_FAMILIES = {
  stash: "push save apply pop drop store",
  worktree: "add list move remove prune",
  reflog: "expire delete",
};

const PNPM_VERBS = "install add remove update run exec dlx publish pack";

/** Where a program's help says other than its parser does, in the form of an entry. */
const CORRECTIONS = {
  sort: "-c -C --check?",
  rsync: "-h,--human-readable --help --append --append-verify",
  git: "--attr-source= --super-prefix= --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs",
  psql: "--help?",
  kubectl: "--cascade? --dry-run? --validate?",
  terraform: "-plugin-dir=",
  npm: "--browser? --preid= --repo,--repository,--project= --env,--environment=",
  pnpm: "-s,--silent --reporter= --global-dir= --otp= --publish-branch= --resume-from= --package= --allow-build=",
};

/** `names` are the programs that share the entry, of which the first is asked. `prefixes` is as for `GETOPT`. */
const PROGRAMS = [
  ...words(GETOPT).map((names) => ({ names, read: helpOf("--help"), prefixes: true })),
  ...words("rsync redis-cli,valkey-cli,keydb-cli").map((names) => ({ names, read: helpOf("--help") })),
  { names: "curl", read: helpOf("--help", "all"), prefixes: true },
  { names: "sqlite3,sqlite,sqlcipher", read: helpOf("-help") },
  { names: "terraform,tofu,opentofu,tflocal", read: helpOfVerbs("-help") },
  ...words("gh docker uv,uvx").map((names) => ({ names, read: helpOfVerbs() })),
  {
    names: "kubectl,oc,kubecolor",
    read: (program) => [...helpOfVerbs()(program), ...helpOf("options")(program)],
    versionArgs: ["version", "--client"],
  },
  { names: "npm,npx", read: (program) => optionsInBrackets(print(program, "-l")), prefixes: true },
  { names: "pnpm", read: (program) => words(PNPM_VERBS).flatMap((verb) => helpOf("help", verb)(program)) },
  { names: "git", read: (program) => optionsInBrackets(print(program, "-h")) },
  ...words(GIT_VERBS).map((verb) => ({ names: `git ${verb}`, read: helpOf(verb, "--help-all"), prefixes: true })),
  ...Object.entries(GIT_FAMILIES).map(([family, verbs]) => ({
    names: `git ${family}`,
    read: (program) => words(verbs).flatMap((verb) => helpOf(family, verb, "--help-all")(program)),
    prefixes: true,
  })),
];

function entryOf({ names, read, prefixes, versionArgs = ["--version"] }) {
  const [program] = names.split(/[, ]/);
  const asked = process.argv.slice(2);
  const options = asked.length === 0 || asked.includes(program) ? merged(read(program)) : [];
  if (options.length === 0) return undefined;
  const corrections = CORRECTIONS[names.split(",")[0]] ?? "";
  const corrected = corrections.split(/[ ,=?]/);
  const list = options
    .map(({ names: all, takes }) => all.filter((name) => !corrected.includes(name)).join(",") + takes)
    .filter((text) => text.startsWith("-"))
    .concat(corrections || [])
    .join(" ");
  const version = /\d+\.\d+(?:\.\d+)?/.exec(print(program, ...versionArgs))?.[0];
  return [
    `  // ${program} ${version}`,
    `  "${names}": \`${prefixes ? "* " : ""}${list.replace(/(.{1,112})(?: |$)/g, "$1\n    ").trimEnd()}\`,`,
  ].join("\n");
}

const earlier = fs.readFileSync(target, "utf8");
const keptEntry = ({ names }) => new RegExp(`^  //.*\\n  "${names}": \`[^\`]*\`,`, "m").exec(earlier)?.[0];
try {
  print("git", "init", "-q"); // some of git's verbs give help only in a repository
  const entries = PROGRAMS.flatMap((program) => entryOf(program) ?? keptEntry(program) ?? []);
  fs.writeFileSync(target, `${earlier.slice(0, earlier.indexOf("= {"))}= {\n${entries.join("\n")}\n};\n`);
} finally {
  fs.rmSync(home, { recursive: true });
}
