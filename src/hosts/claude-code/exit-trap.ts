// No hook's reply can change the output of a command that fails, or of one in a skill. But Claude Code begins each command
// with a script that a SessionStart hook gives it, and collects the output in a file. So a trap has that file redacted as
// the shell exits. A call that succeeds does not start Pawl for this.
import fs from "node:fs";
import { join } from "node:path";
import { SAVED_OUTPUT } from "../../protocol/events.ts";
import { lstat, readText, realPath, writeAtomically } from "../../system/files.ts";
import type { Env, Place } from "../../system/place.ts";
import { sessionDir } from "../../system/session.ts";
import { shellQuote } from "../../system/text.ts";
import type { HostRequest, Restart } from "../host.ts";

const WITHHELD =
  "The output was withheld, because Pawl could not check it for secrets. Ask the person to run pawl doctor.";

/** Claude Code's file for a command's output. No other may ever be rewritten, though a command may have one open. */
const OUTPUT_FILE = /^\/.*\/tasks\/[\w-]+\.output$/;

/** The file that the script below has found, or a link to it. It comes in a variable, which spares a shell from writing JSON. */
export function outputFileIn({ PAWL_OUTPUT_FILE: file = "" }: Env): string {
  const target = realPath(file);
  if (!OUTPUT_FILE.test(target) || !lstat(target)?.isFile()) throw new Error("it names no file of a command's output");
  return file;
}

/** Takes the process id of the shell. In Claude Code's sandbox, a shell can write to its output only through what it has open. */
function redactingScript(sessionId: string, { home, project }: Place, { script, argv, success }: Restart): string {
  const payload = JSON.stringify({ hook_event_name: SAVED_OUTPUT, session_id: sessionId });
  return `[ -e ${shellQuote(script)} ] || exit 0
PATH=/usr/bin:/bin:/usr/sbin:/sbin:$PATH
if [ -d "/proc/$1/fd" ]; then file=$(readlink "/proc/$1/fd/1"); else file=$(lsof -a -p "$1" -d 1 -Fn | sed -n 's/^n//p'); fi
case $file in /*/tasks/*.output) [ -s "$file" ] || exit 0 ;; *) exit 0 ;; esac
[ -w "\${file%/*}" ] || file=/proc/$1/fd/1
unset NODE_OPTIONS
export PAWL_OUTPUT_FILE="$file" HOME=${shellQuote(home)} CLAUDE_PROJECT_DIR=${shellQuote(project)}
printf %s ${shellQuote(payload)} | ${argv.map(shellQuote).join(" ")} >/dev/null
[ $? = ${success} ] || echo ${shellQuote(WITHHELD)} >"$file"
`;
}

const END = "# end of Pawl's part";

/**
 * For bash and zsh, on one line so that errors keep their line numbers. A command, or a function that it calls, could put its
 * own trap in the place of this one, or another program in the place of the shell. So the rest is run in a subshell.
 */
function trapLine(script: string, skillMark: string): string {
  const action = `{ [ $? = 0 ] && [ ! -e ${shellQuote(skillMark)} ] || /bin/sh ${shellQuote(script)} $$ || :; } 2>/dev/null`;
  const steps = [
    `trap ${shellQuote(action)} EXIT`,
    "trap 'exit 129' HUP; trap 'exit 130' INT; trap 'exit 143' TERM",
    `pawl_rest=\${BASH_EXECUTION_STRING-\${ZSH_EXECUTION_STRING-}}`,
    `case $pawl_rest in *"${END}"$'\\n'*) (eval "\${pawl_rest#*"${END}"$'\\n'}"); exit ;; esac`,
  ];
  return `if [ -z "\${pawl_rest+set}" ]; then ${steps.join("; ")}; fi ${END}\n`;
}

/** Sets the trap when a session starts, and makes it hold for calls that succeed while a skill's commands may run. */
export function keepExitTrap({ name, session }: HostRequest, place: Place, restart: Restart | undefined): void {
  if (name !== "SessionStart" && name !== "PreSkillShellCommand" && name !== "Stop") return;
  const dir = sessionDir(place.state, session);
  const [script, skillMark] = [join(dir, "redact-output.sh"), join(dir, "in-skill")];
  if (name === "PreSkillShellCommand") return writeAtomically(skillMark, "");
  if (name === "Stop") return fs.rmSync(skillMark, { force: true });

  const file = place.env.CLAUDE_ENV_FILE;
  if (!file || !restart) return;
  writeAtomically(script, redactingScript(session.id, place, restart));
  const [line, earlier = ""] = [trapLine(script, skillMark), readText(file)];
  if (!earlier.includes(line)) fs.appendFileSync(file, earlier === "" ? line : `\n${line}`);
}
