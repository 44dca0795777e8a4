// No hook's reply can change the output of a command that fails, or of one in a skill. But Claude Code begins each command
// with a script that a SessionStart hook gives it, and collects the output in a file. So a trap has that file redacted as
// the shell exits. A call that succeeds starts no process for this.
import fs from "node:fs";
import { join } from "node:path";
import { SAVED_OUTPUT } from "../../protocol/events.ts";
import { lstat, readText, writeAtomically } from "../../system/files.ts";
import type { Env, Place } from "../../system/place.ts";
import { sessionDir } from "../../system/session.ts";
import { shellQuote } from "../../system/text.ts";
import type { HostRequest, Restart } from "../host.ts";

const WITHHELD =
  "The output was withheld, because Pawl could not check it for secrets. Ask the person to run pawl doctor.";

/** Claude Code's file for a command's output. No other may ever be rewritten, though a command may have one open. */
const OUTPUT_FILE = /^\/.*\/tasks\/[\w-]+\.output$/;

/** The file that the script below has found. It comes in a variable, which spares a shell from writing JSON. */
export function outputFileIn({ PAWL_OUTPUT_FILE: file = "" }: Env): string {
  if (!OUTPUT_FILE.test(file) || !lstat(file)?.isFile()) throw new Error("it names no file of a command's output");
  return file;
}

/** Takes the process id of the shell. A redirection may still be in force, and then the shell has the file under another number. */
function redactingScript(sessionId: string, { home, project }: Place, { script, argv, success }: Restart): string {
  const payload = JSON.stringify({ hook_event_name: SAVED_OUTPUT, session_id: sessionId });
  return `[ -e ${shellQuote(script)} ] || exit 0
PATH=/usr/bin:/bin:/usr/sbin:/sbin:$PATH
open_files() {
  if [ -d "/proc/$1/fd" ]; then readlink "/proc/$1/fd/"*; else lsof -a -p "$1" -d 1-255 -Fn | cut -c2-; fi
}
PAWL_OUTPUT_FILE=$(open_files "$1" | sed -n '\\|^/.*/tasks/[A-Za-z0-9_-]*\\.output$|{p;q;}')
[ -s "$PAWL_OUTPUT_FILE" ] || exit 0
unset NODE_OPTIONS
export PAWL_OUTPUT_FILE HOME=${shellQuote(home)} CLAUDE_PROJECT_DIR=${shellQuote(project)}
printf %s ${shellQuote(payload)} | ${argv.map(shellQuote).join(" ")} >/dev/null
[ $? = ${success} ] || echo ${shellQuote(WITHHELD)} >"$PAWL_OUTPUT_FILE"
`;
}

const END = "# end of Pawl's part";

/**
 * For bash and zsh. A command could put its own trap in the place of this one, or another program in the place of the shell.
 * So where its text leaves room for that, the rest of the shell's work is done in a subshell.
 */
function trapLines(script: string, skillMark: string): string {
  const action = `{ [ $? = 0 ] && [ ! -e ${shellQuote(skillMark)} ] || /bin/sh ${shellQuote(script)} $$ || :; } 2>/dev/null`;
  return `
if [ -z "\${pawl_rest+set}" ]; then
  trap ${shellQuote(action)} EXIT
  pawl_rest=\${BASH_EXECUTION_STRING-\${ZSH_EXECUTION_STRING-}}
  case $pawl_rest in *"${END}"*) pawl_rest=\${pawl_rest#*"${END}"$'\\n'} ;; *) pawl_rest= ;; esac
  case $pawl_rest in *trap*|*exec*|*source*|*[!.[:alnum:]]". "*) (eval "$pawl_rest"); exit ;; esac
fi
${END}
`;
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
  const lines = trapLines(script, skillMark);
  if (!readText(file)?.includes(lines)) fs.appendFileSync(file, lines);
}
