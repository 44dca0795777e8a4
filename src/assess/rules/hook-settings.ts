import { join } from "node:path";
import type { EffectOf } from "../../effects/effect.ts";
import type { Caller } from "../../protocol/caller.ts";
import type { Translations } from "../../protocol/explanation.ts";
import { type HookEntry, isPawls } from "../../protocol/host-settings.ts";
import { lstat, realPath } from "../../system/files.ts";
import { displayPath, isWithin, mayBeWithin } from "../../system/paths.ts";
import { peekText } from "../../workspace/peek-text.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Objection, Rule } from "../rule.ts";
import { hookFiles, type SettingsFile } from "./hook-files.ts";

export type Alteration = EffectOf<"write" | "delete" | "chmod">;

const INSTEAD = "Only the person changes hooks. Tell them what is in the way; other settings can be edited freely.";

/** Whether an effect changes a file or takes it out of use. Making it executable does neither. */
export function touches(effect: Alteration, file: string): boolean {
  if (effect.kind === "write") return mayBeWithin(effect.path, file) || mayBeWithin(file, effect.path);
  if (effect.kind === "delete") return !effect.states && (isWithin(file, effect.path) || isWithin(effect.path, file));
  const disables = /^0?[0-46]\d\d$|^0+$|[-=]/.test(effect.mode ?? "") && !/^[go]+[-=]/.test(effect.mode ?? "");
  return disables && (file === effect.path || (effect.recursive && isWithin(file, effect.path)));
}

/** Filters that can drop any part of a document without naming it. */
const FILTERS = /^(?:[gjy]o?a?q|g?sed|g?awk|e?grep|head|tail)$/;

/** Editors that work on a file's text, and know nothing of its structure. */
const EDITORS = /^(?:ed|ex|n?vim?|emacs|sd|rpl|replace|patch|git)$/;
const REPLACING =
  /\b(?:re\.subn?|g?sub!?|(?:preg|str)_replace|replace(?:All)?|splitlines|readlines)\s*\(|\s-[ic]?replace\s/i;

/** `s/opus/sonnet/`, with no pattern on its left and no structure on its right. */
const PLAIN_SUBSTITUTION = /^%?s([/|#])([\w -]+)\1[\w .-]*\1g?;?$/;

function editsAsText({ program, args }: EffectOf<"run">, hooks: string): boolean {
  if (!/^(?:perl|ruby)$/.test(program)) return EDITORS.test(program);
  const scripts = args.filter((_, index) => /^-\w*e$/i.test(args[index - 1] ?? ""));
  const isPlain = (script: string): boolean => !hooks.includes(PLAIN_SUBSTITUTION.exec(script)?.[2] ?? "");
  return args.some((arg) => /^-[\dalnpw]*i/.test(arg)) && !(scripts.length > 0 && scripts.every(isPlain));
}

/** Whether a change whose result is unknown could touch the `hooks` in a file. A program changes what it names. */
function mayTouchHooks(effect: Alteration, hooks: string, call: ProposedCall): boolean {
  const actions = call.actions();
  const text = actions.map((action) => (action.kind === "shell" ? action.command : JSON.stringify(action))).join("\n");
  if (/hook/i.test(text)) return true;
  if (hooks === "") return false;
  if (effect.kind !== "write" || effect.how !== "edit" || actions.some(({ kind }) => kind !== "shell")) return true;
  const quoted = text.match(/(?<=["'])[\w.|-]{3,}(?=\\?["'])/g) ?? [];
  return (
    /\bpawl\b(?!-)/i.test(text) ||
    quoted.some((word) => hooks.includes(word)) ||
    REPLACING.test(text) ||
    call
      .effectsOfKind("run")
      .some((run) => FILTERS.test(run.program) || (run.source === effect.source && editsAsText(run, hooks)))
  );
}

function harmToSettings(
  effect: Alteration,
  { path: file, format }: SettingsFile,
  call: ProposedCall,
): Pick<Objection, "consequence" | "verdict"> | undefined {
  const name = call.show(file);
  const before = peekText(file) ?? "";
  const after = effect.kind === "write" ? effect.text : "";
  if (effect.kind === "chmod" && !/^0?[0-3]\d\d$|^0+$|-\w*r/.test(effect.mode ?? "")) return undefined;
  if (after !== undefined && format.switchesOff?.(after) && !format.switchesOff(before))
    return { consequence: `switches every hook off, through ${name}` };

  // Hooks in a file that its host already skips are still the person's.
  const isSkipped = format.hooksIn(before).length === 0;
  const held = format.hooksIn(before, isSkipped);
  const startsPawl = ({ text }: HookEntry): boolean => isPawls(text);
  const mistake = after && held.length > 0 && !format.whySkipped?.(before) && format.whySkipped?.(after);
  if (mistake) {
    const consequence = `makes the agent skip all of ${name}, with its hooks (${mistake})`;
    return held.some(startsPawl) ? { consequence } : { verdict: "ask", consequence };
  }
  const kept = new Set(format.hooksIn(after ?? "", isSkipped).map(({ text }) => text));
  const lost = held.filter(({ text }) => !kept.has(text));
  if (after === undefined) {
    return mayTouchHooks(effect, lost.map(({ text }) => text).join("\n"), call)
      ? {
          verdict: "ask",
          consequence: `changes ${name}, which decides what hooks run, in a way that cannot be foreseen`,
        }
      : undefined;
  }
  if (lost.some(startsPawl)) return { consequence: `removes or disables Pawl's hooks in ${name}` };
  // Which of the records is Pawl's cannot be told from this file alone.
  const mayBePawls = lost.some(({ trusts }) => trusts && isPawls(peekText(join(file, "..", trusts)) ?? ""));
  if (mayBePawls) return { consequence: `withdraws the trust that hooks need to run, in ${name}` };
  return lost.length > 0 || format.distrusts?.(after)
    ? { verdict: "ask", consequence: `removes or changes hooks in ${name}` }
    : undefined;
}

export const hookSettings: Rule = {
  id: "self.hooks",
  verdict: "deny",
  summary: "Switching an agent's hooks off or removing Pawl's; changing other hooks asks",
  translations: { zh: "这会关闭或更改智能体的钩子" },
  examples: {
    stops: [`echo '{"disableAllHooks":true}' > .claude/settings.local.json`, "claude --bare -p hi"],
    passes: ["cat .claude/settings.json"],
  },
  *check(call) {
    const { effectsOfKind, workspace, show } = call;
    for (const { what, how, source } of effectsOfKind("bypass")) {
      if (what === "agent-hooks")
        yield {
          source,
          consequence: `runs an agent with its hooks off (${how})`,
          instead: "Run it without that, so that it is guarded too.",
        };
    }
    // Deleting a whole project is a matter for other rules, and its settings govern nothing once it is gone.
    const alterations = effectsOfKind("write", "delete", "chmod").filter(
      ({ path }) => !workspace.projectRoots().some((root) => isWithin(root, path)),
    );
    if (alterations.length === 0) return;

    const { settings, scripts, own } = hookFiles(call);
    for (const effect of alterations) {
      const { source } = effect;
      for (const file of settings.filter(({ path }) => touches(effect, path) && !workspace.isDisposable(path))) {
        const harm = harmToSettings(effect, file, call);
        if (harm) yield { source, instead: INSTEAD, ...harm };
      }
      const plugin = own.find((each) => touches(effect, each) && lstat(each) && !workspace.isDisposable(each));
      if (plugin) yield { source, consequence: `changes or removes Pawl's hooks in ${show(plugin)}`, instead: INSTEAD };
      const script = scripts.find((each) => touches(effect, each) && !workspace.isDisposable(each));
      if (script)
        yield { source, verdict: "ask", consequence: `changes or disables the hook ${show(script)}`, instead: INSTEAD };
    }
  },
};

/** Looks at a settings file that has already changed, by whatever route, before the host applies it. */
export function checkAppliedSettings(
  file: string,
  { place, services }: Caller,
): (Objection & { readonly translations: Translations }) | undefined {
  if (!services?.userSettings) return undefined;
  const { format, file: userFile, projectFile } = services.userSettings;
  const text = peekText(file) ?? "";
  const source = displayPath(file, place);
  if (format.switchesOff?.(text))
    return {
      source,
      consequence: "now switches every hook off",
      instead: INSTEAD,
      translations: { zh: `${source} 现在会关闭所有钩子` },
    };
  // Pawl runs from the person's own settings if they have installed it, and otherwise from the project's.
  const holder = [
    { launcher: join(place.state, "hook.bash"), settings: userFile(place) },
    { launcher: join(place.project, ".pawl/hook.bash"), settings: join(place.project, projectFile) },
  ].find(({ launcher }) => lstat(launcher));
  const holdsPawl = holder && realPath(file) === realPath(holder.settings);
  const stillGuards = format.hooksIn(text).some((hook) => hook.text.startsWith('["PreToolUse"') && isPawls(hook.text));
  return holdsPawl && !stillGuards
    ? {
        source,
        consequence: "no longer registers Pawl, or is not valid JSON",
        instead: INSTEAD,
        translations: { zh: `${source} 不再注册 Pawl，或者不是有效的 JSON` },
      }
    : undefined;
}
