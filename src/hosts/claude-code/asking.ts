// Whether Claude Code puts an ask to the person. Where it may not, the call is parked.
import type { Env } from "../../system/place.ts";
import type { Fields } from "../fields.ts";

/** The oldest version that the tests have seen ask in every mode. Older ones are reported to approve unseen. */
const OLDEST_TRUSTED = "2-1-358";

function isTrustedVersion({ AI_AGENT = "", CLAUDE_CODE_SESSION_ATTENDED }: Env): boolean {
  const version = /^claude-code_(\d+-\d+-\d+)/.exec(AI_AGENT)?.[1];
  // Claude Code keeps another program's name in AI_AGENT. The versions in the reports do not set the other variable.
  if (!version) return CLAUDE_CODE_SESSION_ATTENDED === "1";
  const rank = (text: string): number => text.split("-").reduce((sum, part) => sum * 10_000 + Number(part), 0);
  return rank(version) >= rank(OLDEST_TRUSTED);
}

/** A mode that is not known counts as one that approves. */
function modeApproves({ permission_mode: mode = "default", tool_name: tool }: Fields): boolean {
  if (mode === "acceptEdits") return /Edit$|^Write$/.test(String(tool));
  return mode !== "default" && mode !== "plan";
}

export function asksThePerson(payload: Fields, env: Env): boolean {
  // In `dontAsk` mode, whatever would open a dialog is denied.
  if (env.CLAUDE_CODE_SESSION_ATTENDED === "0" || payload.permission_mode === "dontAsk") return false;
  // A permission request is the dialog itself.
  if (payload.hook_event_name === "PermissionRequest" || !modeApproves(payload)) return true;
  // The editor extension is reported to approve an ask where the terminal of the same version shows it.
  return (env.CLAUDE_CODE_ENTRYPOINT ?? "cli") === "cli" && isTrustedVersion(env);
}
