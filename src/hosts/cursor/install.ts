import { getNodeValue } from "jsonc-parser";
import { oneLine } from "../../system/text.ts";
import { canonical } from "../../system/values.ts";
import { sha256 } from "../../workspace/digest.ts";
import { NOT_APPROVED, PARKED } from "../abilities.ts";
import { configDirInShell } from "../config-dir.ts";
import { fieldsIn, fieldsOf, optionalText } from "../fields.ts";
import { hookTable } from "../install/hook-table.ts";
import { type DoctorFinding, fault, warning } from "../install/installer.ts";
import { append, membersOf, parseObject, remove } from "../install/json-text.ts";
import { anyShellLine, installerFor, type Registrar, TIMEOUT } from "../install/setup.ts";
import { cursor, EVENTS } from "./index.ts";

const LAYOUT = { flat: true, comments: true };

/** Shell and MCP calls are taken at events of their own, which name the folder and the MCP server. */
const OTHER_TOOLS = "^(?!Shell$|MCP:)";

const OTHER_EVENTS =
  /^(?:after(?:ShellExecution|MCPExecution|FileEdit|TabFileEdit|AgentResponse|AgentThought)|workspaceOpen)$/;

const table = hookTable((event, launcher) => {
  const failClosed = EVENTS[event] === "PreToolUse";
  return {
    command: anyShellLine(launcher.launch(event, { failClosed })),
    timeout: TIMEOUT,
    ...(failClosed && { failClosed }),
    ...(event === "preToolUse" && { matcher: OTHER_TOOLS }),
    ...(/stop$/i.test(event) && { loop_limit: null }), // `gateAttempts` is the only limit
  };
}, LAYOUT);

const membersIn = (text: string) => membersOf(parseObject(text, LAYOUT));

/** Stands for the hooks in a text, to tell later whether they are the same. */
function othersIn(text: string | undefined): string {
  const hooks = text?.trim() ? membersIn(text).get("hooks") : undefined;
  return hooks ? sha256(canonical(getNodeValue(hooks))) : "";
}

/** Cursor reads no file that lacks a version. */
const registrar: Registrar = {
  register(original, launcher, earlier, events) {
    const { text, receipt } = table.register(original, launcher, earlier, events);
    if (membersIn(text).has("version"))
      return { text, receipt: "version" in earlier ? { ...earlier, ...receipt } : receipt };
    const version = original?.trim() ? othersIn(table.unregister(original, launcher, earlier)) : "";
    return { text: append(text, parseObject(text, LAYOUT), 1, "version"), receipt: { ...receipt, version } };
  },
  unregister(text, launcher, receipt) {
    const version = "version" in receipt && text.trim() ? membersIn(text).get("version") : undefined;
    const bare = version && table.unregister(remove(text, version), launcher, receipt);
    // Hooks that the person has added since need the version too.
    return version && othersIn(bare) === receipt.version ? bare : table.unregister(text, launcher, receipt);
  },
};

function obstacles(text: string): DoctorFinding[] {
  const members = membersIn(text);
  if (members.get("version")?.type !== "number")
    return [fault("settings", 'Cursor skips its hooks.json unless "version" is the number 1.')];
  const doubts = [...membersOf(members.get("hooks")).keys()]
    .filter((event) => !Object.hasOwn(EVENTS, event) && !OTHER_EVENTS.test(event))
    .map((event) => `Cursor's CLI may skip its whole hooks.json over the unknown event "${oneLine(event)}".`);
  if (!("version" in fieldsIn(text)))
    doubts.push("Cursor is not known to read a hooks.json with comments. Take them out.");
  return doubts.map((doubt) => warning("settings", doubt));
}

export const installer = installerFor({
  host: cursor,
  name: "Cursor",
  programs: ["cursor", "cursor-agent"],
  // biome-ignore format: in the order of a session
  events: [
    "sessionStart", "beforeSubmitPrompt", "preToolUse", "beforeShellExecution", "beforeMCPExecution",
    "postToolUse", "postToolUseFailure", "stop", "sessionEnd",
  ],
  sends: EVENTS,
  file: "hooks.json",
  project: {
    file: ".cursor/hooks.json",
    runsPersonsOwn: `registers "${configDirInShell(cursor.settings)}/hooks.json"`,
    noOpinion: {},
  },
  registrar,
  obstacles: (_place, _launcher, text) => obstacles(text),
  probes({ command, cwd }) {
    const event = "beforeShellExecution";
    const session = { conversation_id: "pawl-doctor", cursor_version: "0", workspace_roots: [cwd] };
    return [{ event, env: {}, payload: { ...session, hook_event_name: event, command, cwd } }];
  },
  refusalIn: (reply) =>
    fieldsOf(reply).permission === "allow" ? undefined : optionalText(fieldsOf(reply), "agent_message"),
  abilities: {
    testedWith: undefined,
    approve: NOT_APPROVED,
    guard: { partly: "A file that is open in the editor reaches the model with no call" },
    ask: PARKED,
    redaction: {
      partly:
        "Only an MCP tool's; a file that is known to hold a secret cannot be read, and elsewhere the model is told not to repeat one",
    },
    prompt: { partly: "The CLI sends no prompt event with `-p`" },
    gates: { partly: "The CLI sends no stop event with `-p`" },
    subagents: { no: "Its calls are not marked, so its work is checked when the main agent stops" },
    notices: { partly: "Only at a prompt or a call; an unverified turn shows in `pawl pending`" },
    rewrite: { partly: "Not a shell or MCP call: that is refused, and the model is given the new one" },
    recall: { partly: "At the start of a session, and not for each prompt" },
    learn: { no: "It takes an endpoint in `model`" },
    compaction: { no: "No event follows a compaction" },
  },
});
