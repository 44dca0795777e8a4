// A loop keeps no transcript that memory could learn from, so one is written for it, in Claude Code's format.

import { join } from "node:path";
import type { EventContext } from "../assess/assessment.ts";
import type { Plugin } from "../engine/types.ts";
import { withOptions } from "../engine/wrap.ts";
import type { Place } from "../system/place.ts";
import { type AgentSession, sessionDir } from "../system/session.ts";
import { appendRecords } from "../system/store.ts";
import { clip } from "../system/text.ts";
import { jsonOf, mapStrings } from "../system/values.ts";
import type { Toolbox } from "./tools.ts";

const MAX_TEXT = 20_000;

export const transcriptOf = ({ state }: Place, session: AgentSession): string =>
  join(sessionDir(state, session), "transcript.jsonl");

/** It intercepts, and does not subscribe, so that the file is whole when the session ends. */
export function transcript({ place, session, workspace }: EventContext, toolbox: Toolbox): Plugin {
  const write = (type: "user" | "assistant", content: unknown): void => {
    const safe = mapStrings(content, (text) => clip(workspace.secrets.mask(text), MAX_TEXT));
    const row = { v: 1, type, sessionId: session.id, cwd: place.cwd, timestamp: new Date().toISOString() };
    appendRecords(transcriptOf(place, session), { ...row, message: { role: type, content: JSON.parse(jsonOf(safe)) } });
  };

  return withOptions({ name: "transcript", failClosed: false }, (hooks) => {
    hooks.intercept("beforePrompt", ({ text, byPerson }) => void (byPerson && write("user", text)));
    hooks.intercept("shouldStopAfterTurn", ({ text }) => void (text && write("assistant", text)));
    hooks.intercept("afterToolCall", ({ tool, result }) => {
      const { id, name, input } = toolbox.asClaude(tool);
      write("assistant", [{ type: "tool_use", id, name, input }]);
      write("user", [{ type: "tool_result", tool_use_id: id, content: result.content, is_error: result.isError }]);
    });
  });
}
