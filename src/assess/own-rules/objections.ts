// What a call has against people's own rules, in their own words.

import type { EffectOf } from "../../effects/effect.ts";
import type { FileAction } from "../../engine/effects.ts";
import { matchesWildcards } from "../../engine/wildcards.ts";
import type { OwnRule } from "../../system/config/own-rules.ts";
import { inEachLanguage, type Phrase } from "../../system/language.ts";
import { oneLine } from "../../system/text.ts";
import { lazy } from "../../system/values.ts";
import type { ProposedCall } from "../proposed-call.ts";
import type { Objection } from "../rule.ts";
import { breaksCommandRule, toolBreaks } from "./commands.ts";
import { breachOfFileRule, type FileBreach, touchOf } from "./files.ts";

export interface Breach {
  readonly rule: OwnRule;
  /** The part of the call that is at fault. */
  readonly source: string;
  readonly run?: EffectOf<"run">;
  readonly file?: FileBreach;
}

/** People have hundreds of rules, so the loops here do no work for a rule that is about something else. */
export function breachesOf(rules: readonly OwnRule[], call: ProposedCall): Breach[] {
  const runs = lazy(() => call.effectsOfKind("run"));
  const touches = lazy(() => call.effects().flatMap((effect) => touchOf(effect, call) ?? []));
  const breaches: Breach[] = [];
  for (const rule of rules) {
    if ("paths" in rule) {
      for (const touch of touches()) {
        const file = breachOfFileRule(rule, touch, call);
        if (file) breaches.push({ rule, source: file.effect.source, file });
      }
    } else if ("name" in rule) {
      if (matchesWildcards(rule.name, call.tool.name)) breaches.push({ rule, source: call.tool.name });
    } else if (toolBreaks(rule, call.tool)) {
      breaches.push({ rule, source: call.tool.name });
    } else {
      for (const run of runs())
        if (breaksCommandRule(rule, run, call)) breaches.push({ rule, source: run.source, run });
    }
  }
  return breaches;
}

const VERBS: Readonly<Record<FileAction, Phrase>> = {
  edit: { en: "changes", zh: "修改" },
  create: { en: "creates", zh: "新建" },
  delete: { en: "deletes", zh: "删除" },
  read: { en: "reads", zh: "读取" },
  commit: { en: "commits", zh: "提交" },
};

/** A command without its message, which is new each time. */
function wordsOf({ program, args, messages, branches }: EffectOf<"run">): string {
  const isMessage = (word: string): boolean =>
    !word.startsWith("-") && messages.some((message) => message.includes(word.trim()));
  const unnamed = branches.filter((name) => !args.includes(name)).map((name) => `(on ${name})`);
  return [
    program,
    ...args.map((word, at) => (isMessage(word) && args[at - 1]?.startsWith("-") ? "…" : word)),
    ...unnamed,
  ].join(" ");
}

/** The variables and the other machines that may send the same command somewhere else. */
function setupOf({ startedBy }: EffectOf<"run">, call: ProposedCall): unknown {
  const scripts = call.actions().flatMap((action) => (action.kind === "shell" ? action.command : []));
  const variables = scripts.flatMap((script) => script.match(/(?<![\w-])[A-Z][A-Z\d_]+=\S*/g) ?? []);
  return [variables, startedBy.filter(({ program }) => !/^(?:(?:ba|z)?sh|timeout|time)$/.test(program))];
}

function aboutOf({ rule, source, run, file }: Breach, call: ProposedCall): Objection["about"] {
  if (file) return { under: rule, label: `what ${VERBS[file.action].en}`, paths: file.paths };
  return run
    ? { under: [rule, setupOf(run, call)], label: wordsOf(run) }
    : { under: rule, label: `every call of ${source}` };
}

function whatItDoes({ action, paths: [path = ""], added }: FileBreach, { show }: ProposedCall): Phrase {
  if (!added) return inEachLanguage((code) => `${VERBS[action][code]} ${show(path)}`);
  const text = `\`${oneLine(added, 40)}\``;
  return { en: `adds ${text} to ${show(path)}`, zh: `向 ${show(path)} 加入 ${text}` };
}

/** How a rule is named in a finding, and what the agent is told to do where the rule does not say. */
export interface Wording {
  name(rule: OwnRule): Phrase;
  readonly instead: string;
}

const IN_CONFIG: Wording = {
  name({ source, reason = "" }) {
    if (source)
      return {
        en: `a rule in ${source}${reason && `: "${reason}"`}`,
        zh: ` ${source} 中的规则${reason && `：“${reason}”`}`,
      };
    return {
      en: `a rule in Pawl's config${reason && `: ${reason.replace(/\.$/, "")}`}`,
      zh: `你在 Pawl 配置中设的规则${reason && `：${reason.replace(/[.。]$/, "")}`}`,
    };
  },
  instead: "Keep to that rule, and do not reach the same end another way. If you cannot, tell the person.",
};

export function objectionsTo(call: ProposedCall, rules: readonly OwnRule[], own?: Partial<Wording>): Objection[] {
  const wording = { ...IN_CONFIG, ...own };
  return breachesOf(rules, call).map((breach) => {
    const { rule, source, file } = breach;
    const [name, deed] = [wording.name(rule), file && whatItDoes(file, call)];
    return {
      source,
      verdict: rule.verdict,
      consequence: `${deed ? `${deed.en}, against` : "breaks"} ${name.en}`,
      translations: { zh: `这${deed ? `会${deed.zh}，` : ""}违反了${name.zh}` },
      instead: oneLine(call.workspace.secrets.mask(rule.instead ?? wording.instead), 400),
      about: aboutOf(breach, call),
    };
  });
}
