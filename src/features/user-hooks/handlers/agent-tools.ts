// What the model of an `agent` handler can do. Each file is judged as the agent's own read would be.

import { join, relative, resolve } from "node:path";
import type { EventContext } from "../../../assess/assessment.ts";
import { listNames, lstat, realPath } from "../../../system/files.ts";
import { isWithin } from "../../../system/paths.ts";
import { sleep } from "../../../system/process.ts";
import { clip } from "../../../system/text.ts";
import { peekText } from "../../../workspace/peek-text.ts";

type Request = Record<string, unknown>;
type Tool = (path: string, request: Request, ctx: EventContext, signal: AbortSignal) => Promise<string>;

const MAX_RESULT = 8000;
const MAX_LINE = 400;
const MAX_SEARCHED = 5000;

/** Nobody can be asked here, so an ask refuses too. So does a rule that is only being watched. */
function objectionTo(path: string, ctx: EventContext): string | undefined {
  const tool = { id: "", name: "Read", input: { file_path: path } };
  const [finding] = ctx.assess(tool, [{ kind: "read", path }]).findings();
  return finding && `Refused [${finding.rule}]: it ${finding.consequence}.`;
}

function textAt(path: string): string | undefined {
  const text = peekText(path);
  return text?.includes("\0") ? undefined : text;
}

const maskedLines = (text: string, { workspace }: EventContext): string[] =>
  workspace.secrets.mask(text).split(/\r?\n/);

const read: Tool = async (path, { line }, ctx) => {
  const objection = objectionTo(path, ctx);
  const text = objection ? undefined : textAt(path);
  if (text === undefined) return objection ?? "This is no text file of at most 2 MB.";
  const lines = maskedLines(text, ctx).map((each, index) => `${index + 1}: ${clip(each, MAX_LINE)}`);
  return lines.slice(Math.max(Number(line) || 1, 1) - 1).join("\n") || `The file has ${lines.length} lines.`;
};

const list: Tool = async (path) => {
  if (!lstat(path)?.isDirectory()) return "This is no folder.";
  const names = listNames(path).map((name) => (lstat(join(path, name))?.isDirectory() ? `${name}/` : name));
  return names.sort().join("\n") || "The folder is empty.";
};

const search: Tool = async (root, { text }, ctx, signal) => {
  if (typeof text !== "string" || text === "") return 'A search needs a "text".';
  const holds = (haystack: string): boolean => haystack.toLowerCase().includes(text.toLowerCase());
  const paths = [root];
  let found = "";
  for (const [index, path] of paths.entries()) {
    if (index === MAX_SEARCHED || found.length > MAX_RESULT)
      return `${found}The search stopped early. Name a smaller folder.`;
    if (index % 100 === 99) await sleep(0); // lets the deadline and the heartbeat run
    signal.throwIfAborted();
    const stats = lstat(path);
    if (stats?.isDirectory()) {
      const below = listNames(path)
        .sort()
        .filter((name) => name !== ".git");
      paths.push(...below.map((name) => join(path, name)).filter((each) => !ctx.workspace.isDisposable(each)));
    }
    const content = (stats?.isFile() && textAt(path)) || "";
    if (!holds(content) || objectionTo(path, ctx)) continue;
    // Matching the masked lines keeps a search from spelling a secret out, one guess at a time.
    for (const [number, line] of maskedLines(content, ctx).entries()) {
      if (holds(line)) found += `${relative(ctx.place.cwd, path)}:${number + 1}: ${clip(line, MAX_LINE)}\n`;
    }
  }
  return found || "No line holds this text.";
};

const TOOLS: ReadonlyMap<unknown, Tool> = new Map(Object.entries({ read, search, list }));

/** Carries out what a model asked for. A mistake or a refusal comes back as text, for the model to read. */
export async function useTool(request: Request, ctx: EventContext, signal: AbortSignal): Promise<string> {
  const { place, workspace } = ctx;
  const tool = TOOLS.get(request.tool);
  if (!tool) return "There is no such tool. The tools are read, search and list.";
  const path = realPath(resolve(place.cwd, typeof request.path === "string" ? request.path : "."));
  if (!workspace.projectRoots().some((root) => isWithin(path, root)) || isWithin(path, place.state)) {
    return "Refused: this is outside the project.";
  }
  return lstat(path) ? clip(await tool(path, request, ctx, signal), MAX_RESULT) : "There is nothing at this path.";
}
