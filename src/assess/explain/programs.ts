// Effects hold what a call would lose. This adds what it would only change, and admits what neither covers.
import type { Effect, EffectOf } from "../../effects/effect.ts";
import type { Touch } from "../../protocol/explanation.ts";
import { wordSet } from "../../system/values.ts";
import { branchAfter, gitTouches, isRestarted } from "./git.ts";
import { operationsOf } from "./operations.ts";

/** Programs that do nothing beyond their effects. Of any other, silence in the effects proves nothing. */
const ACCOUNTED_FOR = wordSet(`
  : . [ [[ awk base64 basename bash cat cd chgrp chmod chown cmp column comm command cp cut date declare df diff dirname du
  echo egrep env eval exec exit export false fd fgrep file find grep gunzip gzip head hostname id jq less ln local ls md5sum
  mkdir mktemp more mv nice nl nohup od paste popd printenv printf ps pushd pwd read readlink realpath return rev rg rm rmdir
  sed seq set sh sha1sum sha256sum shift shred sleep sort source stat sudo tac tail tar tee test time timeout touch tr tree
  true truncate type uname uniq unlink unset unzip wait wc which whoami xargs yq zip zsh
  add-content copy-item get-childitem get-content move-item new-item remove-item set-content
`);

/** The arguments with which one of those does more. */
const DOES_MORE: Readonly<Record<string, RegExp>> = {
  awk: /\bprintf?\b(?:"[^"]*"|[^;}"]){0,500}[>|]|\bsystem\s*\(/,
  date: /^(?:-s|--set)/,
};

/** The analysis follows these into the script, and says so itself where it cannot. */
const RUNS_SCRIPTS = /^(?:(?:npm|pnpm|yarn) (?:run|run-script|test)$|(?:make|just|npx) )/;

/** Given no script, these run what is piped to them. */
const SHELLS = wordSet("sh bash zsh");

const CHANGES_FOLDER = /^(?:cd|pushd|popd|set-location)$/i;

const PACKAGE_MANAGERS = wordSet("npm pnpm yarn bun pip pip3 uv poetry cargo gem brew apt apt-get");
const PACKAGE_VERBS = wordSet("install i add ci uninstall remove rm update upgrade");
const SQL_CLIENTS = wordSet("psql mysql mariadb sqlite3 duckdb clickhouse-client sqlcmd");
const CHANGED_TABLE =
  /\b(?:insert\s+into|delete\s+from|update(?=\s+\S+\s+set\b)|(?:alter|create)\s+table(?:\s+if(?:\s+not)?\s+exists)?)\s+([\w."`]+)/gi;
const URL_HOST = /^(?:--url=)?[a-z][a-z+]*:\/\/(?:[^/@\s]*@)?([^/?#\s]+)/i;

export const hostsIn = (texts: readonly string[]): string[] => texts.flatMap((text) => URL_HOST.exec(text)?.[1] ?? []);

export const tablesIn = (texts: readonly string[], host?: string): Touch[] =>
  [...texts.join("\n").matchAll(CHANGED_TABLE)].map(([, name = ""]) => ({ kind: "table", name, host }));

/** What the programs that a call starts do besides its effects, and the names of those that cannot be vouched for. */
export function programTouches(effects: readonly Effect[], start?: string): { touches: Touch[]; unknown: string[] } {
  const isOutcome = ({ kind }: Effect): boolean => !/^(?:run|read|keep|unknown|bypass)$/.test(kind);
  const described = new Set(effects.filter(isOutcome).map(({ source }) => source));
  const destroying = new Set(effects.flatMap(({ kind, source }) => (kind === "destroy" ? source : [])));
  const unknown = effects.flatMap((effect) => (effect.kind === "unknown" ? effect.program : []));

  const isDownloading = effects.some((effect) => effect.kind === "run" && /^(?:curl|wget)$/.test(effect.program));

  let branch = start;

  const touchesOf = ({ program, args, source }: EffectOf<"run">): Touch[] => {
    // Another folder may be another repository, and no branch is better than a wrong one.
    if (CHANGES_FOLDER.test(program)) branch = undefined;
    if (program === "git") branch = branchAfter(args, branch);
    if (Object.hasOwn(DOES_MORE, program) && args.some((arg) => DOES_MORE[program]?.test(arg))) unknown.push(program);
    if (SHELLS.has(program) && args.every((arg) => /^-s?$/.test(arg)) && isDownloading) unknown.push(program);
    if (ACCOUNTED_FOR.has(program.toLowerCase()) || destroying.has(source)) return [];
    if (program === "git") return gitTouches(args, branch, described.has(source));
    const [verb = "", ...names] = args.filter((arg) => !arg.startsWith("-"));
    if (RUNS_SCRIPTS.test(`${program} ${verb}`)) return [];
    unknown.push(program);
    const operations = operationsOf(program, args);
    if (operations.length > 0) return operations;
    if (PACKAGE_MANAGERS.has(program) && PACKAGE_VERBS.has(verb))
      return [
        {
          kind: "packages",
          program: [program, verb, ...args.filter((arg) => /^(?:-g|--global)$/.test(arg))].join(" "),
          names: names.slice(0, 8).map((name) => (args[args.indexOf(name) - 1] === "-r" ? `-r ${name}` : name)),
        },
      ];
    const hosts = hostsIn(args);
    const named = args.find((_arg, at) => /^(?:-h|--host)$/.test(args[at - 1] ?? ""));
    const tables = SQL_CLIENTS.has(program) ? tablesIn(args, named ?? hosts[0]) : [];
    return tables.length > 0 ? tables : hosts.map((host) => ({ kind: "contact", host }));
  };
  const isRepeat = (before?: Effect): boolean =>
    before?.kind === "run" && before.program === "git" && isRestarted(before.args);
  const runs = effects.flatMap((effect, at) => (effect.kind === "run" && !isRepeat(effects[at - 1]) ? effect : []));
  return { touches: runs.flatMap(touchesOf), unknown };
}
