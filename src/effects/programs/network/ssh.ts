import type { Invocation, Launch } from "../../invocation.ts";
import { fromLines, linesOf, shown } from "../../marks.ts";
import { Args } from "../../options/args.ts";
import type { Programs } from "../program.ts";
import { splitWords } from "../shell/wrappers.ts";
import { isOnServer, transfer } from "./transfer.ts";

const LISTS_ENVIRONMENT = /^(?:sudo )?(?:env|printenv)$/;
const TYPICAL_SECRETS = ["DATABASE_URL", "DB_PASSWORD", "API_KEY", "SECRET_KEY", "AUTH_TOKEN"];

/** Another machine's variables cannot be seen. Typical ones stand in, to tell `grep NODE_ENV` from `grep KEY`. */
function printEnvironment(call: Invocation, host: string): void {
  const secret = call.analysis.taint.mark({ kind: "credential", name: shown(`${host} env`) }, "0f6c1e7a94b2d385");
  call.print(fromLines(TYPICAL_SECRETS.map((name) => `${name}=${secret}`)));
}

/** Runs a program on a machine that holds data of its own. With no program, that is a shell on standard input. */
export function execOn(call: Invocation, name: string, argv: readonly string[], launch: Launch = {}): void {
  if (LISTS_ENVIRONMENT.test(argv.join(" "))) printEnvironment(call, name);
  else call.exec(argv.length > 0 ? argv : ["sh"], { ...launch, machine: { name } });
}

/** Runs a shell command on a server. A secret file that is piped to it leaves this machine. */
export function scriptOn(call: Invocation, host: string, command: string): void {
  const stdin = call.stdin();
  const { taint } = call.analysis;
  if (stdin && taint.secretsIn(stdin).some(({ kind }) => kind === "file") && !command.includes("-stdin"))
    call.send(stdin, host);
  if (LISTS_ENVIRONMENT.test(command)) printEnvironment(call, host);
  else call.script(command || (stdin ?? ""), { machine: { name: host }, stdin: command ? (stdin ?? null) : null });
}

const hostOf = (destination: string): string => destination.replace(/^\w+:\/\/|^.*@/g, "").replace(/^.*@|:.*/g, "");

const SSH = "-B -b -c -D -E -e -F -I -i -J -L -l -M -m -O -o -P -p -Q -R -S -W -w";

function ssh(call: Invocation): void {
  const valued = call.name === "autossh" ? SSH : SSH.replace(" -M", "");
  const args = call.parse({ valued, optionsFirst: true });
  const [destination, ...rest] = args.operands;
  // Options may follow the host too.
  const later = new Args(rest, { valued, optionsFirst: true });
  if (destination === undefined || [args, later].some((each) => each.has("-N -G -V -O -W"))) return;
  if (later.operands.length > 0) call.does({ kind: "operation", operation: "remote-command", target: destination });
  scriptOn(call, hostOf(destination), later.operands.join(" "));
}

function scp(call: Invocation): void {
  const { operands } = call.parse({ valued: "-c -D -F -i -J -l -o -P -S -X" });
  const target = operands.at(-1) ?? "";
  if (isOnServer(target)) call.does({ kind: "operation", operation: "upload", target });
  transfer(call, operands);
}

function sftp(call: Invocation): void {
  const args = call.parse({ valued: "-B -b -c -D -F -i -J -l -o -P -R -S -s -X -e -u -p" });
  const host = hostOf(args.operands[0] ?? "");
  const script = args.value(call.name === "lftp" ? "-e -c" : "") ?? call.input(args.values("-b"));
  for (const line of linesOf(script.replaceAll(";", "\n"))) {
    const [verb = "", ...words] = splitWords(line);
    const args = new Args(words);
    const paths = args.operands;
    if (/^-?m?(?:rm|delete)$/.test(verb)) call.exec(["rm", "-r", "--", ...paths], { machine: { name: host } });
    else if (/^-?(?:m|re)?put$/.test(verb)) call.send(call.disk.readAll(paths[0] ?? ""), host);
    else if (verb === "mirror" && args.has("-R --reverse") && args.has("-e --delete") && !args.has("--dry-run"))
      call.destroy("remote-files", paths[1], host);
    else if (/^-?get$/.test(verb)) transfer(call, [`${host}:${paths[0]}`, paths[1] ?? "."]);
  }
}

export const remoteShells: Programs = {
  // e.g. ssh web systemctl stop nginx → system.processes
  // e.g. ssh -N -L 5432:db:5432 web.example.com → pass
  "ssh autossh mosh rsh dbclient": ssh,
  // e.g. scp web.example.com:app.ts src/ → files.unsaved
  // e.g. scp -i ~/.ssh/id_ed25519 -r dist web.example.com:/srv → pass
  "scp pscp": scp,
  // e.g. lftp -e 'mirror -R --delete docs /www; quit' ftp.example.com → infra.remote-files
  // e.g. lftp -e 'mirror -R docs /www; quit' ftp.example.com → pass
  "sftp lftp ftp": sftp,
  // e.g. pssh -H web reboot → system.processes
  "pssh parallel-ssh pdsh clush": (call) => {
    const args = call.parse({ valued: "-h -H -l -p -t -o -e -x -w -g -R", optionsFirst: true });
    scriptOn(call, args.value("-H -h -w -g") ?? call.name, args.operands.join(" "));
  },
  // e.g. adb shell rm -rf /sdcard/DCIM → infra.remote-files
  // e.g. adb shell rm /sdcard/screen.png; adb shell rm -rf /data/local/tmp/run → pass
  adb: (call) => {
    const args = call.parse({ valued: "-s -t -H -P", optionsFirst: true });
    const [verb, ...command] = args.operands;
    // A folder on a phone may hold the person's photos. Single files there are a test's own.
    if (verb === "shell" && /\brm +-\w*r/.test(command.join(" ")))
      scriptOn(call, args.value("-s") ?? "adb", command.join(" "));
    else call.unknown();
  },
};
