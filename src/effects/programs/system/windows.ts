import { posix } from "node:path";
import { shellQuote } from "../../../system/text.ts";
import { drivePath } from "../../drives.ts";
import type { Thing } from "../../effect.ts";
import { escapeRegExp } from "../../glob.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { fromLines, linesOf, UNKNOWN } from "../../marks.ts";
import { foreignRegex, matches } from "../../partial-text.ts";
import { matching, removeFiles, removeFolder, switchesOf } from "../../windows/cmd/builtins.ts";
import { cmdLine } from "../../windows/command-line.ts";
import { Files, wildcard } from "../../windows/files.ts";
import { stopByName } from "../../windows/processes.ts";
import { isMachineKey } from "../../windows/registry.ts";
import type { Programs } from "../program.ts";
import { forEachItem } from "../shell/wrappers.ts";

/** The arguments in lower case, with Git Bash's `//x` and the `-x` that most tools also take spelt `/x`. */
const normalised = ({ args }: Invocation): string[] =>
  args.map((arg) => arg.toLowerCase().replace(/^(?:\/\/|--?)(?=[\w?])/, "/"));

const valueAfter = (call: Invocation, name: string): string | undefined => {
  const index = normalised(call).indexOf(name);
  return index < 0 ? undefined : call.args[index + 1];
};

const POWERSHELL_VALUED = /^\/(?:ex\w*|ep|w|wi\w*|wd|wo\w*|o|of|ou\w*|if|inp\w*|v|ve\w*|config\w*|settings\w*|psc\w*)$/;

function powershell(call: Invocation): void {
  const options = normalised(call);
  const launch = {
    dialect: "powershell",
    cwd: valueAfter(call, "/workingdirectory") ?? valueAfter(call, "/wd"),
  } as const;
  let index = 0;
  for (let option = options[0]; option && /^\/\w+$/.test(option); option = options[index]) {
    index++;
    if (option === "/ec" || "/encodedcommand".startsWith(option))
      return call.script(Buffer.from(call.args[index] ?? "", "base64").toString("utf16le"), launch);
    if ("/command".startsWith(option) || "/file".startsWith(option)) break;
    if (POWERSHELL_VALUED.test(option)) index++;
  }
  const [first = "-", ...rest] = call.args.slice(index);
  const quoted = (word: string): string => (/^-\w+$/.test(word) ? word : `'${word.replaceAll("'", "''")}'`);
  if (first === "-") call.script(call.stdin() ?? "", launch);
  else if (/^[^\s;]+\.ps1$/i.test(first)) call.script(`& ${[first, ...rest].map(quoted).join(" ")}`, launch);
  else call.script([first, ...rest].join(" "), launch);
}

/** The switch after which cmd's command starts, with or without a space: `/c`, `/d/s/c`, `/c"dir"`. */
const RUNS_REST = /^(?:\/\/?|--?)(?:[a-z]\/)*[ckr]/i;

function cmd(call: Invocation): void {
  const start = call.args.findIndex((arg) => RUNS_REST.test(arg));
  if (start < 0) return call.script(call.stdin() ?? "", { dialect: "cmd" });
  const [option = "", ...rest] = call.args.slice(start);
  const words = [option.replace(RUNS_REST, "") || [], rest].flat();
  call.script(cmdLine(words.map((word) => word.replace(/^\/\/(?=\w(?::|$))/, "/"))), { dialect: "cmd" });
}

function wsl(call: Invocation): void {
  const args = call.parse({ valued: "-d --distribution -u --user --cd --unregister --shell-type", optionsFirst: true });
  if (args.has("--unregister")) call.destroy("volume", args.value("--unregister"));
  else if (args.has("-e --exec")) call.exec(args.operands, { cwd: args.value("--cd") });
  else if (!args.has("-l --list --export --import --install -t --terminate -s --set-default")) {
    const words = args.operands.map((word) => (args.operands.length > 1 && /\s/.test(word) ? shellQuote(word) : word));
    call.script(words.join(" "), { cwd: args.value("--cd") });
  }
}

function robocopy(call: Invocation): void {
  const files = new Files(call);
  const [from, to] = call.args.slice(0, 2).map((path) => files.resolve(path));
  const options = normalised(call).slice(2);
  const has = (names: string): boolean => names.split(" ").some((name) => options.includes(name));
  if (from === undefined || to === undefined || has("/l /?")) return;
  const listAt = (start: number): string[] => {
    const end = options.findIndex((option, index) => index >= start && /^\/[\w+:]+$/.test(option));
    return options.slice(start, end < 0 ? undefined : end);
  };
  const wanted = listAt(0).map(wildcard);
  const spared = ["/xd", "/xf"]
    .flatMap((name) => (has(name) ? listAt(options.indexOf(name) + 1) : []))
    .map((path) => wildcard(posix.basename(files.resolve(path))));
  const purges = has("/mir /purge");

  const visit = (source: string, target: string): void => {
    const names = new Set([source, ...(purges ? [target] : [])].flatMap((dir) => call.disk.list(dir) ?? []));
    for (const name of names) {
      const [one, other] = [`${source}/${name}`, `${target}/${name}`];
      const isFolder = files.isFolder(one) || files.isFolder(other);
      if (spared.some((fits) => fits(name)) || (!isFolder && wanted.length > 0 && !wanted.some((fits) => fits(name))))
        continue;
      if (!call.disk.kind(one)) files.remove(other, true);
      else if (isFolder && !has("/s /e /mir")) continue;
      else if (!files.isFolder(other)) files.transfer(one, other, { move: has("/move /mov") });
      else if (!call.disk.isDisposable(other)) call.analysis.nested(() => visit(one, other));
    }
  };
  if (purges && files.isUnseen(to)) files.remove(to, true);
  else visit(from, to);
}

function xcopy(call: Invocation): void {
  const files = new Files(call);
  const { has, operands } = switchesOf(call);
  const [from = "", to = "."] = operands;
  if (!has("l") && !has("?")) files.transfer(files.isFolder(files.resolve(from)) ? `${from}/*` : from, to);
}

function forfiles(call: Invocation): void {
  const files = new Files(call);
  const pattern = `${valueAfter(call, "/p") ?? "."}/${valueAfter(call, "/m") ?? "*"}`;
  const command = valueAfter(call, "/c") ?? "";
  const lineFor = (path: string): string => command.replace(/@(?:path|file|relpath)/gi, () => `"${path}"`);
  const paths = matching(files, pattern, normalised(call).includes("/s"));
  forEachItem(call, paths, (path) => call.script(lineFor(path), { dialect: "cmd" }));
}

function findstr(call: Invocation): void {
  const files = new Files(call);
  const { has, operands } = switchesOf(call);
  const phrases = call.args.flatMap((arg) => /^\/\/?c:(.*)$/is.exec(arg)?.[1] ?? []);
  const patterns =
    phrases.length > 0 ? phrases.map(has("r") ? String : escapeRegExp) : (operands.shift() ?? "").split(" ");
  const regex = foreignRegex(patterns.join("|"), has("i") ? "i" : "");
  const paths = operands.flatMap((pattern) => matching(files, pattern, has("s")));
  const text = operands.length > 0 ? paths.map((path) => `${files.read(path)}\n`).join("") : (call.stdin() ?? "");
  const isShown = (line: string): boolean => matches(line, call.analysis.taint, regex) !== has("v");
  call.print(has("m") ? UNKNOWN : fromLines(linesOf(text).filter(isShown)));
}

function permissions(call: Invocation): void {
  const options = normalised(call).join(" ");
  const files = new Files(call);
  const path = files.resolve(valueAfter(call, "/f") ?? call.args[0] ?? ".");
  if (call.name !== "takeown" && !/\/(?:grant|deny|remove|reset|setowner|inheritance|[gpd]\b)/.test(options)) return;
  const isSystem = /^(?:$|users$|windows|program files)/i.test(drivePath(path)?.rest ?? "-");
  if (isSystem) call.destroy("system-setting", `the permissions of ${valueAfter(call, "/f") ?? call.args[0]}`);
  else call.disk.chmod(path, { recursive: /\/[tr]\b/.test(options) });
}

/** A tool that destroys `thing` when its command line, as `normalised` spells it, matches. */
const when =
  (pattern: RegExp, thing: Thing): Behaviour =>
  (call) => {
    const line = normalised(call).join(" ");
    if (pattern.test(line) && !line.includes("/?")) call.destroy(thing, `${call.name} ${call.args.join(" ")}`);
  };

export const windows: Programs = {
  // e.g. pwsh -NoProfile -Command "Remove-Item -Recurse -Force coverage" → pass
  "powershell pwsh": powershell,
  // e.g. cmd /c rd /s /q notes → files.unsaved
  cmd,
  // e.g. wsl rm -r notes → files.unsaved
  wsl,
  // e.g. robocopy docs notes /MIR → files.unsaved
  robocopy,
  // e.g. xcopy README.md .env /Y → files.unsaved
  xcopy,
  // e.g. forfiles /p notes /c 'cmd /c del @file' → files.unsaved
  forfiles,
  // e.g. findstr KEY .env → secrets.show
  findstr,
  // e.g. rd /s /q notes → files.unsaved
  rd: removeFolder,
  // e.g. yarn del data → files.unsaved
  "del erase": removeFiles,
  // e.g. icacls C:/Windows /reset → system.settings
  "icacls cacls takeown": permissions,
  // e.g. sdelete notes/draft.md → files.unsaved
  "sdelete sdelete64": (call) => {
    for (const path of call.parse({ valued: "-p", singleDash: true }).operands) new Files(call).remove(path, true);
  },
  // e.g. echo clean | diskpart → system.disk
  diskpart: (call) => {
    const file = valueAfter(call, "/s");
    const script = file === undefined ? (call.stdin() ?? "") : new Files(call).read(file);
    if (/^\s*(?:clean|format|delete|convert|\uFDD0)/im.test(script) || (file !== undefined && script === ""))
      call.destroy("disk");
  },
  // e.g. reg delete 'HKLM\Software' /f → system.settings
  reg: (call) => {
    const [verb = "", key = ""] = normalised(call);
    if (key !== "/?" && (/^(?:delete|restore)$/.test(verb) || (verb === "add" && isMachineKey(key))))
      call.destroy("system-setting", call.args[1]);
    if (/^(?:save|export)$/.test(verb) && /[\\/](?:sam|security)$/.test(key))
      new Files(call).write(call.args[2] ?? "", call.credential(verb));
  },
  // e.g. taskkill /f /im node.exe → system.processes
  taskkill: (call) => {
    const image = valueAfter(call, "/im");
    const isWholeUser = image === undefined && /^username/i.test(valueAfter(call, "/fi") ?? "");
    if (isWholeUser) stopByName(call, "*");
    else if (image !== undefined && valueAfter(call, "/fi") === undefined) stopByName(call, image);
  },
  // e.g. format d: → system.disk
  format: when(/^[a-z]:/, "disk"),
  // e.g. cipher /w:c: → system.disk
  cipher: when(/\/w\b/, "disk"),
  // e.g. vssadmin delete shadows /all → system.backup
  vssadmin: when(/^(?:delete|resize) /, "backup"),
  // e.g. wbadmin delete catalog → system.backup
  wbadmin: when(/^delete /, "backup"),
  // e.g. wmic shadowcopy delete → system.backup
  wmic: (call) => {
    when(/shadowcopy.* delete/, "backup")(call);
    when(/useraccount.* delete/, "user")(call);
    when(/product.* uninstall/, "system-package")(call);
  },
  // e.g. net user dev /delete → system.account
  net: when(/^(?:user|localgroup) .*\/del/, "user"),
  // e.g. schtasks /delete /tn '*' → system.cron
  schtasks: when(/\/delete/, "crontab"),
  // e.g. sc delete sshd → system.settings
  sc: when(/^delete |^config .*disabled/, "system-setting"),
  // e.g. bcdedit /delete boot → system.settings
  bcdedit: when(/\/(?:delete|set|import)/, "system-setting"),
  // e.g. wevtutil cl System → system.settings
  wevtutil: when(/^(?:cl|clear-log) /, "system-setting"),
  // e.g. netsh advfirewall reset → system.settings
  netsh: when(/firewall (?:reset|set .*(?:state off|disable))/, "system-setting"),
  // e.g. manage-bde -off c: → system.settings
  "manage-bde": when(/\/(?:off|delete|forcerecovery)/, "system-setting"),
  // e.g. setx PATH c:/tools → system.settings
  setx: when(/^(?:\/m )?path [^;]*$/, "system-setting"),
  // e.g. logoff → system.processes
  logoff: when(/^/, "uptime"),
};
