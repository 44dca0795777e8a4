// Cursor and Copilot CLI also run the hooks in Claude Code's settings. They send payloads of their own, and read only
// replies of their own.
import { join } from "node:path";
import type { Env } from "../system/place.ts";
import { peekText } from "../workspace/peek-text.ts";
import { claudeCode } from "./claude-code/index.ts";
import { configDir, copilotCli } from "./copilot-cli/index.ts";
import { PROJECT_FILE } from "./copilot-cli/settings.ts";
import { cursor, registeredEventOf } from "./cursor/index.ts";
import { type Fields, fieldsIn, fieldsOf } from "./fields.ts";
import type { Host, HostRequest } from "./host.ts";
import { actionsOf } from "./translate/calls.ts";
import { asRepeat } from "./translate/request.ts";

/** The environment does not tell: Claude Code inherits all of it when one of the others starts it. */
function guestBehind(payload: Fields): Host | undefined {
  if ("cursor_version" in payload) return cursor;
  const { transcript_path: transcript = "events.jsonl", timestamp } = payload;
  return timestamp !== undefined && !("tool_use_id" in payload) && /(?:^|[\\/])events\.jsonl$/.test(String(transcript))
    ? copilotCli
    : undefined;
}

const startsPawl = (text = ""): boolean => /\.pawl[\\/]+hook\./.test(text);

/** The guest's own settings. A project's count only if this call came by the project's too, or they could silence the person's Pawl. */
function settingsOf(guest: Host, env: Env): string[] {
  const home = env.HOME ?? env.USERPROFILE ?? "";
  const inProject = (folder: string | undefined, file: string): string[] => (folder ? [join(folder, file)] : []);
  if (guest !== cursor)
    return [join(configDir(env), "hooks/pawl.json"), ...inProject(env.COPILOT_PROJECT_DIR, PROJECT_FILE)];
  const isPersonsOwn = startsPawl(peekText(join(home, ".claude/settings.json")));
  return [
    join(home, ".cursor/hooks.json"),
    ...(isPersonsOwn ? [] : inProject(env.CURSOR_PROJECT_DIR, ".cursor/hooks.json")),
  ];
}

/** Whether the guest sends this event to Pawl by its own settings too. In doubt it does not: twice is better than never. */
function isRegistered(guest: Host, request: HostRequest, env: Env): boolean {
  return settingsOf(guest, env).some((file) => {
    const { version, hooks } = fieldsIn(peekText(file));
    const handlers = fieldsOf(hooks)[guest === cursor ? registeredEventOf(request) : request.name];
    return typeof version === "number" && startsPawl(JSON.stringify(handlers));
  });
}

/** Claude Code's hook, answering whichever host has really called it. */
export const claudeCodeAndGuests: Host = {
  ...claudeCode,
  decode(payload, env) {
    const guest = guestBehind(payload);
    if (!guest) return claudeCode.decode(payload, env);
    const request = guest.decode(payload, env);
    return isRegistered(guest, request, env) ? asRepeat(request) : request;
  },
  encode: (request, ...rest) =>
    ([cursor, copilotCli].find(({ id }) => id === request.session.host) ?? claudeCode).encode(request, ...rest),
  actionsOf,
  mustFailClosed: (raw) =>
    (raw.includes('"cursor_version"') && cursor.mustFailClosed(raw)) || claudeCode.mustFailClosed(raw),
};
