import { resolve } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { holdsLeak } from "../../assess/leaks.ts";
import { promptRule } from "../../assess/rules/secrets.ts";
import { type Deny, deny } from "../../engine/decisions.ts";
import type { Interceptor, InterceptorContext } from "../../engine/types.ts";
import { facts } from "../../records/journal/facts.ts";
import { lstat, realPath } from "../../system/files.ts";
import { forPerson, type Phrase } from "../../system/language.ts";
import { pawlCommand } from "../../system/self.ts";
import { oneLine } from "../../system/text.ts";
import { enforce } from "./enforce.ts";
import * as words from "./words.ts";

/** Counts only as the first or last word, so that pasted text does not insist by accident. */
const INSIST = "pawl:allow";

const MENTION = /(?<![\w@])@(?:"([^"\n]{1,1000})"|((?:\\ |\S){1,1000}))/g;
const MAX_MENTIONS = 500;

/** The lines that a watched command has printed come as a prompt, in which they are escaped as XML. */
const WATCHED_OUTPUT = /^\s*<task-notification>[\s\S]*?<event>([\s\S]*)<\/event>/;
const ENTITIES: Readonly<Record<string, string>> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** A prompt cannot be changed, only dropped. */
function dropWatchedSecret(text: string, ctx: EventContext, { notify, record }: InterceptorContext): Deny | undefined {
  const { workspace, config } = ctx;
  const printed = WATCHED_OUTPUT.exec(text)?.[1]?.replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? entity);
  const [found] = printed ? workspace.secrets.find(printed) : [];
  if (!found) return undefined;
  const reason = forPerson(words.linesKept(oneLine(found.label || "secret")), ctx);
  if (!enforce(promptRule, reason, config.rules, record)) return undefined;
  notify(reason);
  return deny(reason, promptRule.id);
}

/** Stops a prompt if it would hand the model a secret. */
export function stopSecretPrompts(ctx: EventContext): Interceptor<"beforePrompt"> {
  return ({ text, byPerson }, hook) => {
    if (!byPerson) return dropWatchedSecret(text, ctx, hook);
    const { record } = hook;
    ctx.workspace.secrets.refresh(); // the person may have saved a new secret since their last prompt
    const danger = attachedSecret(text, ctx) ?? pastedSecret(text, ctx);
    if (danger === undefined) return undefined;
    if (text.trimStart().startsWith(INSIST) || text.trimEnd().endsWith(INSIST))
      return record(facts({ insisted: true }));

    // The reason for stopping a prompt is shown to the person, and not to the model.
    const reason = forPerson(words.promptStopped(danger, INSIST), ctx);
    // A prompt has no dialog to ask in: insisting is the answer.
    return enforce(promptRule, reason, ctx.config.rules, record) && deny(reason, "secrets.prompt");
  };
}

function pastedSecret(text: string, { workspace }: EventContext): Phrase | undefined {
  const [found] = workspace.secrets.find(text);
  if (!found) return undefined;
  return words.pasted(oneLine(found.label || "secret"));
}

/** Hosts attach the file behind `@path` without any tool call that a hook could see. */
function attachedSecret(text: string, { place, workspace }: EventContext): Phrase | undefined {
  const names = [...text.matchAll(MENTION)].slice(0, MAX_MENTIONS).flatMap(([, quoted, bare = ""]) => {
    const name = quoted ?? bare.replaceAll("\\ ", " ");
    return [name, name.replace(/[#,;:!?)\]}'"`，。；：！？、].*$/, "").replace(/\.+$/, "")];
  });
  for (const name of new Set(names)) {
    const path = realPath(resolve(place.cwd, name.replace(/^~(?=\/)/, place.home)));
    if (!lstat(path)?.isFile()) continue;
    if (workspace.secrets.isSecretFile(path)) return words.attachedSecretFile(oneLine(name), pawlCommand(place));
    if (holdsLeak(path, workspace)) return words.attachedLeak(oneLine(name));
  }
  return undefined;
}
