import { allEntries, failureBlocks, isAsync, targetOf, timeoutOf } from "../../features/user-hooks/entries.ts";
import { labelOf } from "../../features/user-hooks/typescript/sources.ts";
import { sourcesInForce } from "../../features/user-hooks/user-hooks.ts";
import type { LoadedContext } from "../../runtime/context.ts";
import { hookFindings } from "../../runtime/doctor/hooks.ts";
import { oneLine, visible } from "../../system/text.ts";
import { print, printJson, warn } from "../command.ts";
import { commandContext } from "../context.ts";
import { paint } from "../style.ts";

/** The command's context, after a warning of each mistake in the hooks. */
export function lintedContext(): LoadedContext {
  const ctx = commandContext();
  for (const { message } of hookFindings(ctx.place, ctx.config)) warn(visible(message));
  return ctx;
}

export function listHooks({ json }: { json?: boolean }): void {
  const { place, config, workspace } = lintedContext();
  const handlers = allEntries(config.hooks).map((entry) => ({
    event: entry.event,
    position: entry.position,
    origin: entry.origin,
    type: entry.handler.type,
    target: workspace.secrets.mask(targetOf(entry.handler)),
    matcher: entry.matcher,
    if: entry.handler.if,
    timeout: timeoutOf(entry),
    async: isAsync(entry),
    onFailure: failureBlocks(entry) ? "block" : "continue",
  }));
  const files = sourcesInForce(place).flatMap((sources) => sources.names.map((name) => labelOf(sources, name)));
  if (json) return printJson([...handlers, ...files.map((origin) => ({ origin, type: "typescript" }))]);
  if (handlers.length + files.length === 0) {
    return print('No hooks are in force here. Add a "hooks" block to a config file, or run `pawl hooks import`.');
  }

  for (const { event, position, origin, type, target, matcher, timeout, onFailure, ...handler } of handlers) {
    if (position === 1) print(paint("bold", event));
    const when = [matcher || "*", handler.if && `if ${handler.if}`].filter(Boolean).join(" ");
    const how = [type, `${timeout} s`, handler.async ? "async" : `on failure: ${onFailure}`, origin];
    print(`  #${position}  ${oneLine(when)}  ${oneLine(target)}  ${paint("dim", `(${how.join(", ")})`)}`);
  }
  if (files.length > 0) print(paint("bold", "TypeScript"));
  for (const file of files) print(`  ${oneLine(file)}`);
}
