import fs from "node:fs";
import { basename, dirname } from "node:path";
import type { Assessment, EventContext } from "../../assess/assessment.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { Interceptor } from "../../engine/types.ts";
import { facts } from "../../records/journal/facts.ts";
import { lstat, writeAtomically } from "../../system/files.ts";
import { oneLine } from "../../system/text.ts";
import { isRecord, lazy } from "../../system/values.ts";
import { placeholder, replaceSpans } from "../../workspace/secrets/spans.ts";
import { stringsIn, withStrings } from "./strings.ts";

/** An image or a PDF in base64. A chance match inside it would corrupt it. */
const MEDIA = /^(?:data:[\w/+.-]+;base64,)?(?:iVBORw0KGg|\/9j\/|R0lGOD|UklGR|JVBERi0)[A-Za-z0-9+/=]*$/;

const MAX_SAVED_BYTES = 16 * 1024 * 1024;

/** Hides the secrets in a tool's result, and keeps its shape: a host drops a result of any other. */
export function redactOutput(ctx: EventContext): Interceptor<"afterToolCall"> {
  return async ({ tool, result }, { notify, record }) => {
    const { watchOnly } = ctx.config.rules;
    const labels = new Set<string>();
    const redact = redactor(ctx, tool, labels);

    const redacted = new Map<string, string>();
    for (const text of new Set(stringsIn(result.content))) redacted.set(text, await redact(text));
    const changed = labels.size > 0;

    const saved = watchOnly ? undefined : savedOutput(ctx.assess(tool), result.content);
    if (saved && !(await redactFile(saved, redact))) {
      notify(`Pawl could not redact the full output in ${oneLine(saved, 300)}, which is larger than 16 MB.`);
    }
    if (labels.size === 0) return undefined;

    const names = [...labels];
    const listed = oneLine(names.join(", "), 200);
    if (watchOnly) return record(facts({ exposed: names }));
    const content = changed ? { content: withStrings(result.content, redacted) } : {};
    if (ctx.session.replacesOutput ?? !result.isError) {
      record(facts({ redacted: names }));
      const context = `Pawl replaced secrets in this output (${listed}) with placeholders such as ${placeholder(names[0])}. The real values are unchanged and still work. Refer to them by variable or file, and never write a placeholder into a file.`;
      return { ...content, context };
    }
    record(facts({ exposed: names }));
    notify(
      `Pawl: a call ${result.isError ? "that failed " : ""}printed a secret (${listed}), and such output cannot be redacted. Consider replacing it.`,
    );
    return {
      ...content,
      context: `This output held a secret (${listed}). Do not repeat, store or send it. Tell the person that it was exposed.`,
    };
  };
}

/** Returns the function that redacts one text, and adds to `labels` what that hid. */
function redactor({ workspace }: EventContext, tool: ToolCall, labels: Set<string>): (text: string) => Promise<string> {
  // What the model wrote itself, such as a made-up token in a test, it knows already.
  const written = lazy(async () => {
    const input = stringsIn(tool.input).join("\n");
    return new Set(workspace.secrets.find(input).map(({ start, end }) => input.slice(start, end)));
  });
  return async (text) => {
    const found = MEDIA.test(text) ? [] : workspace.secrets.find(text);
    if (found.length === 0) return text;
    const own = await written();
    const spans = found.filter(({ start, end }) => !own.has(text.slice(start, end)));
    for (const { label } of spans) labels.add(label || "secret");
    return replaceSpans(text, spans);
  };
}

/** The file in which the host keeps a long output whole. Only a shell's result is believed: a server writes its own. */
function savedOutput({ actions }: Assessment, content: unknown): string | undefined {
  const path = isRecord(content) ? content.persistedOutputPath : undefined;
  if (typeof path !== "string" || basename(dirname(path)) !== "tool-results") return undefined;
  return actions().some(({ kind }) => kind === "shell") && lstat(path)?.isFile() ? path : undefined;
}

/** Returns false if the file is too large to be redacted in time. */
async function redactFile(path: string, redact: (text: string) => Promise<string>): Promise<boolean> {
  if (fs.statSync(path).size > MAX_SAVED_BYTES) return false;
  const text = fs.readFileSync(path, "utf8");
  const redacted = await redact(text);
  if (redacted !== text) writeAtomically(path, redacted);
  return true;
}
