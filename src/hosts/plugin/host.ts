// The hook's side of a host that has plugins instead of hooks. Pawl's plugin sends Claude Code's payloads, with the
// host's own tools, and gets a `FlatReply` back.

import type { HostServices } from "../../protocol/caller.ts";
import type { HostSettings } from "../../protocol/host-settings.ts";
import { callIn, mayPrecedeTool, optionalText, requiredText, sessionIn } from "../fields.ts";
import type { Host } from "../host.ts";
import { actionsOf, type CallOf, PATCH } from "../translate/calls.ts";
import { flatten, unlessEmpty } from "../translate/flat-reply.ts";
import { mentionsOf } from "../translate/prompts.ts";
import { requestOf, textOf } from "../translate/request.ts";

export function pluginHost(host: string, settings: HostSettings, callOf: CallOf, services: HostServices): Host {
  return {
    id: host,
    settings,
    services,
    decode({ attended, pid, by_machine, attachments, is_error, tool_response, ...payload }, env) {
      const name = requiredText(payload, "hook_event_name");
      const session = {
        ...sessionIn(host, payload),
        attended: attended === true,
        replacesOutput: true,
        pid: typeof pid === "number" ? pid : undefined,
      };
      const cwd = optionalText(payload, "cwd");
      const event = { name, as: name, session, cwd, fields: payload, byMachine: by_machine === true };
      if (!/ToolUse/.test(name)) return requestOf({ ...event, attached: mentionsOf([attachments].flat()) });
      const output = name === "PreToolUse" ? undefined : { text: textOf(tool_response), failed: is_error === true };
      return requestOf({ ...event, call: callOf(callIn(payload), { cwd: cwd ?? ".", env }), output });
    },
    encode: (request, reply) => unlessEmpty(flatten(request, reply)),
    encodeNotice: (notice) => ({ notice }),
    outputEvent: "PostToolUse",
    encodeWithheld: (output) => ({ output, notice: output }),
    // Another plugin may add any tool. Those that have been translated begin with a capital.
    actionsOf: (tool) =>
      /^[a-z]/.test(tool.name) && tool.name !== PATCH
        ? [{ kind: "opaque", name: tool.name, input: tool.input }]
        : actionsOf(tool),
    mustFailClosed: mayPrecedeTool(/^PreToolUse$/),
  };
}
