import { relative } from "node:path";
import type { Assessment, EventContext } from "../../assess/assessment.ts";
import type { Plugin } from "../../engine/types.ts";
import { withHeartbeat } from "../../protocol/caller.ts";
import type { Formatter } from "../../system/config/schema.ts";
import { isWithin } from "../../system/paths.ts";
import { describeEnding, runShell } from "../../system/process.ts";
import { clip, oneLine, plain, shellQuote } from "../../system/text.ts";
import { digestOf } from "../../workspace/digest.ts";
import { pathMatcher } from "../../workspace/patterns.ts";
import { projectFolderIn, workTreeAt } from "../../workspace/work-trees.ts";

/** For all the formatters of one call. The agent waits for them. */
const BUDGET_MS = 30_000;
const MAX_OUTPUT = 64 * 1024;
const MAX_COMPLAINT = 1500;

/** The file's name travels in a variable, so that no name can become code, however `{file}` is quoted. */
function commandFor({ run }: Formatter): string {
  const line = run.includes("{file}") ? run : `${run.trimEnd()} {file}`;
  return process.platform === "win32" ? forCmd(line) : forSh(line);
}

/** To cmd.exe a backslash and a single quote are text. A config that is shared with other systems may have `'{file}'`. */
const forCmd = (line: string): string =>
  line.replace(/"[^"]*"|'\{file\}'|\{file\}/g, (part) =>
    part.startsWith('"') ? part.replaceAll("{file}", "%PAWL_FILE%") : '"%PAWL_FILE%"',
  );

function forSh(line: string): string {
  const reference = "${PAWL_FILE}";
  return line.replace(/\\.|"(?:[^"\\]|\\.)*"|'[^']*'|\{file\}/g, (part) => {
    const value = part.startsWith('"') ? reference : part.startsWith("'") ? `'"${reference}"'` : `"${reference}"`;
    return part.replaceAll("{file}", () => value);
  });
}

/** The files that an edit tool wrote. What a shell command writes is left alone: it may be generated, or a copy. */
function editedBy({ actions, effectsOfKind }: Assessment): string[] {
  if (!actions().some(({ kind }) => kind === "write" || kind === "edit")) return [];
  return [...new Set(effectsOfKind("write").map(({ path }) => path))];
}

/** Formats one file, and returns what the agent should hear of that. */
async function formatFile(path: string, ctx: EventContext, signal: AbortSignal, deadline: number): Promise<string[]> {
  const { place, config, workspace } = ctx;
  const root = workTreeAt(path, workspace);
  const folder = root && projectFolderIn(root, workspace);
  const before = folder && isWithin(path, folder) ? digestOf(path) : undefined;
  if (!folder || before === undefined) return [];

  const name = oneLine(shellQuote(relative(folder, path)), 200);
  const news: string[] = [];
  for (const formatter of config.format) {
    if (!pathMatcher(formatter.paths, { project: folder, home: place.home })(path)) continue;
    let output = "";
    const timeoutMs = Math.max(deadline - Date.now(), 0);
    const ending = await runShell({
      command: commandFor(formatter),
      cwd: folder,
      env: { ...place.env, PAWL_FILE: path },
      timeoutMs,
      signal,
      onOutput: (text) => {
        if (output.length < MAX_OUTPUT) output += text;
      },
    });
    if (ending.kind === "exited" && ending.code === 0) continue;
    // A formatter quotes the lines that it stumbles over.
    const quotable = workspace.secrets.isSecretFile(path) ? "" : plain(output).trim();
    const failure = `The formatter \`${oneLine(formatter.run)}\` failed on ${name}: it ${describeEnding(ending, timeoutMs)}.`;
    news.push(clip(workspace.secrets.mask(`${failure}\n${quotable}`), MAX_COMPLAINT).trim());
  }
  if (digestOf(path) !== before)
    news.unshift(`Pawl formatted ${name}, which changed it. Read it again before you edit it.`);
  return news;
}

/** Runs the configured formatters on each file that the agent edits. Register it before undo, which records the result. */
export function formatOnEdit(ctx: EventContext): Plugin {
  return (hooks) => {
    if (ctx.config.format.length === 0) return;
    hooks.intercept(
      "afterToolCall",
      async ({ tool, result }, { signal }) => {
        const deadline = Date.now() + BUDGET_MS;
        const news: string[] = [];
        await withHeartbeat(ctx, async () => {
          for (const path of result.isError ? [] : editedBy(ctx.assess(tool)))
            news.push(...(await formatFile(path, ctx, signal, deadline)));
        });
        return news.length > 0 ? { context: news.join("\n") } : undefined;
      },
      { name: "format", timeoutMs: BUDGET_MS + 10_000 },
    );
  };
}
