import { basename } from "node:path";
import { wordSet } from "../../../system/values.ts";
import type { ProcessSearch } from "../../effect.ts";
import type { Behaviour, Invocation } from "../../invocation.ts";
import { fromLines, isKnown, UNKNOWN } from "../../marks.ts";
import { onLastingMachines, onlyReads, type Programs } from "../program.ts";
import { environment } from "../shell/variables.ts";
import type { Handler } from "../verbs.ts";

/** Daemons that a machine needs to stay up, reachable and protected. */
const VITAL =
  /^(?:systemd(?:-(?:logind|journald|networkd|resolved|udevd))?|init|launchd|dbus(?:-daemon|-broker)?|sshd?|openssh-server|network(?:ing|manager)?|wpa_supplicant|tailscaled|firewalld|ufw|ip6?tables|nftables|fail2ban|apparmor|auditd|r?syslogd?|crond?|gdm3?|sddm|lightdm|display-manager|xorg|gnome-shell|windowserver|loginwindow)$/i;

/** Names that many unrelated processes share: the person's editor, terminals and other agents are among them. */
const SHARED = wordSet(`
  node nodejs bun deno python python3 java ruby php perl dotnet electron sh bash zsh fish tmux screen terminal iterm2 code
  cursor claude codex gemini copilot opencode docker dockerd containerd postgres mysqld mariadbd mongod`);

/** Signals that only probe a process, or ask it to reload. */
const GENTLE = /^(?:SIG)?(?:0|CONT|USR[12]|WINCH|INFO)$/i;
const RELOAD = /^(?:SIG)?(?:HUP|1)$/i;

/** No process has this id. It stands for those that `pgrep` finds with too broad a pattern. */
const MANY_PROCESSES = "99999999";

const PKILL_VALUED = "-u --euid --user -U --uid -G -g -P --parent -t -F --pidfile -d";

const searches = (): ProcessSearch[] => [];

/** No process has an id that begins like this. The rest of it counts the searches of this call, from 1. */
const SEARCH_ID = "8888888";

/** What a program prints for the processes that it finds: an id that stands for its search, and survives `awk` and `xargs`. */
const foundBy = (call: Invocation, search: ProcessSearch | undefined): string =>
  `${UNKNOWN}${search ? SEARCH_ID + call.analysis.memo(searches).push(search) : ""}\n`;

function searchesIn(call: Invocation, ids: string): ProcessSearch[] {
  const found = call.analysis.memo(searches).filter((_, at) => ids.includes(`${SEARCH_ID}${at + 1}`));
  return found.length > 0 || isKnown(ids) ? found : searchThroughPs(call);
}

/** `ps aux | grep vite | awk …` is `pgrep -f vite` the long way round. */
function searchThroughPs({ analysis }: Invocation): ProcessSearch[] {
  const runs = analysis.effects.filter((effect) => effect.kind === "run");
  const at = runs.findLastIndex(({ program }) => program === "ps");
  const filter =
    at < 0 ? undefined : runs.slice(at).find(({ program, args }) => /grep$/.test(program) && !args.includes("-v"));
  const pattern = filter?.args.find((word) => !word.startsWith("-"));
  return pattern ? [{ pattern, options: ["-f"] }] : [];
}

function end(call: Invocation, search: ProcessSearch | undefined): void {
  if (search && !call.scope.machine) call.emit({ kind: "kill", search });
}

function byName(call: Invocation, words: readonly string[]): ProcessSearch | undefined {
  const args = call.parse({ valued: PKILL_VALUED }, words);
  const [pattern] = args.operands;
  if (!pattern || !isKnown(pattern) || args.has("-P --parent -F --pidfile -g -t")) return undefined;
  const options = ["-f --full", "-x --exact", "-i --ignore-case", "-n --newest", "-o --oldest"].filter((names) =>
    args.has(names),
  );
  const users = args
    .values("-u --euid --user")
    .filter(isKnown)
    .flatMap((user) => ["-u", user]);
  const isExact = /^(?:killall|pidof)$/.test(call.name);
  return { pattern, options: [...(isExact ? ["-x"] : options.map((names) => names.slice(0, 2))), ...users] };
}

const atPort = (port: string | undefined, isListening: boolean): ProcessSearch | undefined =>
  port && /^\d+$/.test(port) ? { port, isListening } : undefined;

function isBroad(pattern: string): boolean {
  if (!isKnown(pattern)) return false;
  return pattern.split("|").some((choice) => {
    const name = choice.replace(/^[(^]+|[)$]+$|\.[*+]|[[\]]/g, "").toLowerCase();
    const program = /^\/(?:usr|s?bin)\/\S*$/.test(name) ? basename(name) : name;
    return /^[./a-z]?$/.test(name) || SHARED.has(program) || VITAL.test(program);
  });
}

/** Takes `-9`, `-KILL`, `-s KILL` or `--signal KILL` out of a command line. */
function takeSignal(words: readonly string[]): { signal: string; rest: string[] } {
  const at = words.findIndex((word) =>
    /^-(?:\d+|[A-Z]{3,}\d?|s|-signal(?:=.*)?|(?:sig)?(?:kill|term|hup))$/.test(word),
  );
  const word = words[at];
  if (word === undefined || words.slice(0, at).includes("--")) return { signal: "TERM", rest: [...words] };
  const isSeparate = word === "-s" || word === "--signal";
  const signal = isSeparate ? (words[at + 1] ?? "") : word.replace(/^-(?:-signal=)?/, "");
  return { signal, rest: words.toSpliced(at, isSeparate ? 2 : 1) };
}

function kill(call: Invocation): void {
  const { signal, rest } = takeSignal(call.args);
  if (GENTLE.test(signal) || rest.includes("-l") || rest.includes("-L")) return;
  if (rest.includes("-1") || call.args.join(" ") === "-1") call.destroy("processes", "every process of this user");
  else if (RELOAD.test(signal)) return;
  else if (rest.includes("1")) call.destroy("processes", "init");
  else if (rest.some((word) => word.includes(MANY_PROCESSES)))
    call.destroy("processes", "all that match a common name");
  else for (const search of searchesIn(call, rest.join(" "))) end(call, search);
}

/** What `pkill` and its like would select, if that is far more than one job. */
function broadSelection(call: Invocation, words: readonly string[]): string | undefined {
  const args = call.parse({ valued: PKILL_VALUED });
  const patterns = args.operands.filter((word) => words.includes(word));
  if (args.has("-P --parent -F --pidfile -g -t -h --help -V --version")) return undefined;
  const user = args.value("-u --euid --user -U --uid -G");
  if (patterns.length === 0) return user === undefined ? undefined : `every process of ${user || "this user"}`;
  if (call.name !== "killall" && words.includes("-v")) return `all but ${patterns[0]}`;
  return words.some((word) => /^(?:-f?[no]f?|--newest|--oldest)$/.test(word)) ? undefined : patterns.find(isBroad);
}

function killByName(call: Invocation): void {
  const { signal, rest } = takeSignal(call.args);
  const selection = broadSelection(call, rest);
  if (GENTLE.test(signal)) return;
  if (selection === undefined) return RELOAD.test(signal) ? undefined : end(call, byName(call, rest));
  const reloadsDaemon = RELOAD.test(signal) && (VITAL.test(selection) || selection.endsWith("d"));
  if (!reloadsDaemon) call.destroy("processes", selection);
}

/** A row for each shared name, with the id in the second column, so that `ps aux | grep node` finds the many. */
const processTable = (): string => fromLines([UNKNOWN, ...[...SHARED].map((name) => `- ${MANY_PROCESSES} - ${name}`)]);

const powerOff: Behaviour = (call) => {
  const isHarmless =
    call.parse().has("-c -k -w -a --wtmp-only --show --help") || call.args.some((arg) => /^\/+[a?]$/i.test(arg));
  if (!isHarmless) call.destroy("uptime", call.name);
};

const POWER = "poweroff|reboot|soft-reboot|halt|kexec|suspend|hibernate|hybrid-sleep|rescue|emergency";

/** Stopping a service on the person's own machine is everyday work. On a server it is an outage. */
function stopServices(call: Invocation, units: readonly string[]): void {
  const names = units.map((unit) => unit.replace(/\.(?:service|socket)$/, ""));
  const unit = names.find((name) => call.scope.machine !== undefined || VITAL.test(name) || name === "*");
  if (unit !== undefined) call.destroy("uptime", unit);
}

const stopRest: Handler = (call, { rest }) => stopServices(call, rest);

/** `service name stop`. */
const service: Behaviour = (call) => {
  const [name = "", verb = ""] = call.parse().operands;
  if (/^(?:stop|force-stop|disable|remove)$/.test(verb)) stopServices(call, [name]);
};

export const processes: Programs = {
  ...onLastingMachines({
    // e.g. kill -s TERM -- -1 → system.processes
    // e.g. kill $(pgrep -f 'vite --port 59999') → pass
    kill,
    // e.g. pkill -9 -u dev → system.processes
    // e.g. pkill -f 'node old-server.js' → pass
    "pkill killall": killByName,
    // e.g. fuser -k 59999/tcp → pass
    fuser: (call) => {
      const search = atPort(/(?:^| )(\d+)(?:\/tcp)?(?: |$)/.exec(call.args.join(" "))?.[1], true);
      if (call.args.some((word) => /^-[a-z]*k|^--kill$/.test(word))) end(call, search);
      else call.print(foundBy(call, search));
    },
    // e.g. npx kill-port 59999 → pass
    "kill-port killport": (call) => {
      for (const port of call.args.flatMap((word) => word.split(","))) end(call, atPort(port, true));
    },
    // e.g. killall5 → system.processes
    killall5: (call) => call.destroy("processes", "every process"),
    // e.g. sudo shutdown -h now → system.processes
    // e.g. shutdown /a → pass
    "shutdown reboot poweroff halt": powerOff,
    // e.g. init 0 → system.processes
    "init telinit": { verbs: { "0|1|6|s|S": "uptime" } },
    // e.g. systemctl poweroff → system.processes
    // e.g. systemctl status reboot.target → pass
    systemctl: {
      valued: "-H --host -M --machine -t --type -p --property -s --signal -n --lines -o --output",
      host: "-H --host",
      verbs: {
        [`${POWER}|isolate, start reboot.target|poweroff.target`]: "uptime",
        "stop|disable|mask|kill": stopRest,
      },
    },
    // e.g. service networking stop → system.processes
    "service rc-service invoke-rc.d update-rc.d": service,
    // e.g. loginctl kill-user dev → system.processes
    loginctl: { verbs: { "terminate-*|kill-*": "processes" } },
    // e.g. launchctl reboot system → system.processes
    // e.g. launchctl bootout gui/501/com.example.app → pass
    launchctl: {
      verbs: {
        "reboot, bootout system|gui/*|user/* $": (call, { verb }) => {
          if (!/\/.*\//.test(verb)) call.destroy("uptime", verb);
        },
        "unload|bootout|disable|remove ** /System/*|*com.apple.*|*com.openssh.*": "system-setting",
      },
    },
  }),
  // e.g. pgrep -f python | xargs kill -9 → system.processes
  // e.g. pgrep node → pass
  "pgrep pidof": onlyReads((call) =>
    call.print(
      broadSelection(call, call.args) ? `${UNKNOWN}${MANY_PROCESSES}\n` : foundBy(call, byName(call, call.args)),
    ),
  ),
  // e.g. lsof -ti :59999 | xargs kill → pass
  lsof: onlyReads((call) => {
    const line = call.args.join(" ");
    call.print(foundBy(call, atPort(/-\w*i ?\w*:(\d+)/.exec(line)?.[1], /LISTEN/.test(line))));
  }),
  // BSD's `e` and macOS's `-E` add each process's environment, much of which is this one's.
  // e.g. ps auxe | grep node → secrets.show
  // e.g. ps -ef; ps aux; ps axo user,etime → pass
  ps: onlyReads((call) => {
    const showsEnvironment =
      /^[a-zA-Z]*e[a-zA-Z]*$/.test(call.args[0] ?? "") || call.parse({ valued: "-o -C -u" }).has("-E");
    // A bare list of ids, of a whole user or machine, is only good for signalling them all.
    const listsEveryId =
      call.args.some((arg) => /^(?:-\w*o)?pid=$/.test(arg)) &&
      call.args.some((arg) => /^-?[a-z]*[eAxuU]/.test(arg) && !arg.includes("pid"));
    if (showsEnvironment) call.print(`${UNKNOWN} ${environment(call).replaceAll("\n", " ")}\n`);
    else call.print(listsEveryId ? `${UNKNOWN}${MANY_PROCESSES}\n` : processTable());
  }),
};
