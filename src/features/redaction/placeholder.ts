import type { EventContext } from "../../assess/assessment.ts";
import { placeholderRule } from "../../assess/rules/secrets.ts";
import type { Interceptor } from "../../engine/types.ts";
import { displayPath } from "../../system/paths.ts";
import { oneLine } from "../../system/text.ts";
import { contentOf } from "../../workspace/secrets/disk.ts";
import { placeholdersIn } from "../../workspace/secrets/spans.ts";
import { enforce } from "./enforce.ts";
import { stringsIn } from "./strings.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** An agent that read a redacted file and writes it back would replace the real value with the placeholder. */
export function refusePlaceholders({ config, assess, place }: EventContext): Interceptor<"beforeToolCall"> {
  return ({ tool }, { record }) => {
    const inCall = stringsIn(tool.input).flatMap(placeholdersIn);
    if (inCall.length === 0) return undefined;

    for (const effect of assess(tool).effects()) {
      if (effect.kind !== "write" || effect.path.startsWith("/dev/")) continue;
      const before = contentOf(effect.path, MAX_FILE_BYTES);
      const held = new Set(before.kind === "text" ? placeholdersIn(before.text) : []);
      const added = (effect.text === undefined ? inCall : placeholdersIn(effect.text)).find((one) => !held.has(one));
      if (added === undefined) continue;
      const reason =
        `Pawl blocked this call [secrets.placeholder]. It writes ${added} into ${oneLine(displayPath(effect.path, place))}, ` +
        "and that is only what Pawl shows in place of a secret: the file would not get the real value. " +
        "Edit just the lines that hold no placeholder, or refer to the secret by its variable's name.";
      return enforce(placeholderRule, reason, config.rules, record);
    }
    return undefined;
  };
}
