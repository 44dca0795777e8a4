import { basename, dirname } from "node:path";
import type { Assessment, EventContext } from "../../assess/assessment.ts";
import { reachOf } from "../../effects/reach.ts";
import type { ToolCall } from "../../engine/points.ts";
import type { Interceptor } from "../../engine/types.ts";
import { facts } from "../../records/journal/facts.ts";
import { lstat } from "../../system/files.ts";
import { forPerson } from "../../system/language.ts";
import { oneLine } from "../../system/text.ts";
import { isRecord, lazy } from "../../system/values.ts";
import { merged, placeholder, replaceSpans } from "../../workspace/secrets/spans.ts";
import { holdsGenerated } from "../../workspace/secrets/values.ts";
import { redactFile } from "./saved-output.ts";
import { stringsIn, withStrings } from "./strings.ts";
import { exposed } from "./words.ts";

/** An image or a PDF in base64. A chance match inside it would corrupt it. */
const MEDIA = /^(?:data:[\w/+.-]+;base64,)?(?:iVBORw0KGg|\/9j\/|R0lGOD|UklGR|JVBERi0)[A-Za-z0-9+/=]*$/;

const listOf = (names: readonly string[]): string => oneLine(names.join(", "), 200);

const explanationOf = (names: readonly string[]): string =>
  `Pawl replaced secrets in this output (${listOf(names)}) with placeholders such as ${placeholder(names[0])}. The real values are unchanged and still work. Refer to them by variable or file, and never write a placeholder into a file.`;

/** A program may print a secret that was saved since the last survey. The recorder asks git the same question now. */
export const surveyBeforePrograms =
  ({ assess, workspace }: EventContext): Interceptor<"beforeToolCall"> =>
  ({ tool }) => {
    if (reachOf(assess(tool).effects(), workspace).isOpenEnded) workspace.secrets.refresh();
  };

/** Hides the secrets in a tool's result, and keeps its shape: a host drops a result of any other. */
export function redactOutput(ctx: EventContext): Interceptor<"afterToolCall"> {
  return ({ tool, result }, { notify, record }) => {
    const { watchOnly } = ctx.config.rules;
    const labels = new Set<string>();
    const redact = redactor(ctx, labels, tool);
    const texts = [...new Set(stringsIn(result.content))].filter((text) => !MEDIA.test(text));

    const redacted = new Map(texts.map((text) => [text, redact(text)]));
    const changed = labels.size > 0;
    const saved = watchOnly ? undefined : savedOutput(ctx.assess(tool), result.content);
    if (saved) redactFile(saved, redact);
    if (labels.size === 0) return undefined;

    const names = [...labels];
    if (watchOnly) return record(facts({ exposed: names }));
    const content = changed ? { content: withStrings(result.content, redacted) } : {};
    if (ctx.session.replacesOutput ?? !result.isError) {
      record(facts({ redacted: names }));
      return { ...content, context: explanationOf(names) };
    }
    record(facts({ exposed: names }));
    notify(forPerson(exposed(listOf(names), result.isError), ctx));
    return {
      ...content,
      context: `This output held a secret (${listOf(names)}). Do not repeat, store or send it. Tell the person that it was exposed.`,
    };
  };
}

/** Hides the secrets in a command's output while it is still in the file from which the host will read it. */
export function redactSavedOutput(ctx: EventContext): Interceptor<"onHostEvent"> {
  return ({ payload }, { record }) => {
    const labels = new Set<string>();
    const redact = redactor(ctx, labels);
    redactFile(String(payload.output_file), (text) => {
      const shown = redact(text);
      return labels.size > 0 ? `${shown.trimEnd()}\n\n${explanationOf([...labels])}\n` : text;
    });
    if (labels.size > 0) record(facts({ redacted: [...labels] }));
  };
}

/** Returns the function that redacts one text, and adds to `labels` what that hid. */
function redactor(
  { workspace: { secrets } }: EventContext,
  labels: Set<string>,
  tool?: ToolCall,
): (text: string) => string {
  // What the model wrote itself, such as a made-up token in a test, it knows already.
  const written = lazy(() => {
    const input = stringsIn(tool?.input).join("\n");
    return new Set(secrets.find(input).map(({ start, end }) => input.slice(start, end)));
  });
  return (text) => {
    if (holdsGenerated(text)) secrets.refresh(); // the call itself may have made it
    const spans = secrets.find(text).filter(({ start, end }) => !written().has(text.slice(start, end)));
    for (const { label } of merged(spans)) labels.add(label || "secret");
    return replaceSpans(text, spans);
  };
}

/** The file in which the host keeps a long output whole. Only a shell's result is believed: a server writes its own. */
function savedOutput({ actions }: Assessment, content: unknown): string | undefined {
  const path = isRecord(content) ? content.persistedOutputPath : undefined;
  if (typeof path !== "string" || basename(dirname(path)) !== "tool-results") return undefined;
  return actions().some(({ kind }) => kind === "shell") && lstat(path)?.isFile() ? path : undefined;
}
