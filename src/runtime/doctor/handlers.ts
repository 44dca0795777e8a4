// Mistakes in people's own hooks that only show beside a host's own settings.

import { messageOf } from "../../engine/errors.ts";
import { allEntries, type Entry, nameOf, workOf } from "../../features/user-hooks/entries.ts";
import { readScopes } from "../../hosts/claude-code/scopes.ts";
import { MANAGED_DIR } from "../../hosts/claude-code/settings.ts";
import { HOSTS } from "../../hosts/index.ts";
import { handlersIn } from "../../hosts/install/hook-table.ts";
import type { Config } from "../../system/config/schema.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { oneLine } from "../../system/text.ts";
import { isRecord } from "../../system/values.ts";
import { placedOf } from "../hook-import/text.ts";

/** The files of Claude Code's that hold this handler too, as happens when a block is copied and not moved. */
function copiesOf(place: Place): (entry: Entry) => string[] {
  const theirs = readScopes(place, MANAGED_DIR).all.flatMap(({ file, root, mistake }) =>
    (root && !mistake ? handlersIn(root) : []).map((found) => ({ file, ...placedOf(found) })),
  );
  return ({ event, matcher, handler }) =>
    theirs
      .filter((other) => other.event === event && (other.group.matcher || "*") === (matcher || "*"))
      .filter((other) => isRecord(other.handler) && workOf(other.handler) === workOf(handler))
      .map(({ file }) => `it is also in ${homePath(file, place)}, so it runs twice. Remove it from one of them`);
}

function missingServer({ handler }: Entry, place: Place, { mcpServers }: Config): string[] {
  if (handler.type !== "mcp_tool" || Object.hasOwn(mcpServers, handler.server)) return [];
  try {
    const isKnown = HOSTS.some(({ services }) => services?.mcpServer?.(handler.server, place));
    return isKnown
      ? []
      : [`there is no MCP server "${oneLine(handler.server)}" in Pawl's mcpServers or a host's config`];
  } catch (error) {
    return [oneLine(messageOf(error), 300)];
  }
}

/** Each mistake as a whole sentence that names the file and the handler. */
export function lintAgainstHosts(place: Place, config: Config, mask: (text: string) => string): string[] {
  const copies = copiesOf(place);
  return allEntries(config.hooks).flatMap((entry) =>
    [...copies(entry), ...missingServer(entry, place, config)].map(
      (mistake) => `${entry.origin}, "${nameOf(entry, mask)}": ${mistake}.`,
    ),
  );
}
