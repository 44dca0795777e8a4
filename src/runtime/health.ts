import { deny } from "../engine/decisions.ts";
import type { InterceptorContext, Plugin } from "../engine/types.ts";
import { withOptions } from "../engine/wrap.ts";
import { codeProblems } from "../features/user-hooks/project-code.ts";
import { facts } from "../records/journal/facts.ts";
import { causeInWords } from "../system/causes.ts";
import { pinnedFiles } from "../system/config/trust.ts";
import { clearFailures, readFailures } from "../system/failures.ts";
import { forPerson, fromPawl, inEachLanguage, type Phrase, verbatim } from "../system/language.ts";
import type { Place } from "../system/place.ts";
import { pawlCommand } from "../system/self.ts";
import { count, oneLine } from "../system/text.ts";
import type { LoadedContext } from "./context.ts";
import { newExampleProblems } from "./rule-check.ts";
import { onlyOnce } from "./told.ts";

const paused = (until: Date): Phrase => ({
  en: `Pawl is paused until ${until.toLocaleString()}. \`pawl resume\` ends that.`,
  zh: `Pawl 已暂停，将于 ${until.toLocaleString("zh")} 恢复。运行 \`pawl resume\` 可立即恢复。`,
});

const failed = (times: number, part: string, cause: Phrase): Phrase => ({
  en: `Pawl had ${count(times, "failure")} since the last start. The latest, in ${part}: ${cause.en}`,
  zh: `自上次启动以来，Pawl 出现了 ${times} 次故障。最近一次发生在 ${part}：${cause.zh}`,
});

/** A teammate who has Pawl only as a dependency has no `pawl` on PATH. */
const withPawlCommand = (phrase: Phrase, place: Place): Phrase =>
  inEachLanguage((language) => phrase[language].replaceAll("`pawl ", `\`${pawlCommand(place)} `));

/** Keeps Pawl's own state from going unnoticed: a pause, a config that cannot be used, a part that has been failing. */
export function health(ctx: LoadedContext, pausedUntil: Date | undefined): Plugin {
  const { place, problems, config } = ctx;
  const noticeOf = (phrase: Phrase): string => forPerson(fromPawl(phrase), ctx);
  const announce = async ({ notify }: InterceptorContext, isHeard: boolean): Promise<void> => {
    if (pausedUntil) notify(forPerson(paused(pausedUntil), ctx));
    for (const { kind, phrase } of problems) if (kind !== "untrusted") notify(noticeOf(phrase));
    const untrusted = [
      ...problems.flatMap(({ kind, phrase }) => (kind === "untrusted" ? phrase : [])),
      ...codeProblems(place, config.hooks, pinnedFiles(place)),
    ];
    for (const phrase of isHeard ? onlyOnce(untrusted, place) : []) notify(noticeOf(withPawlCommand(phrase, place)));
    for (const message of await newExampleProblems(ctx)) notify(noticeOf(verbatim(message)));
  };

  return withOptions({ name: "health" }, (hooks) => {
    hooks.intercept("onSessionStart", (_event, context) => announce(context, !ctx.session.dropsStartNotices));
    hooks.intercept("beforePrompt", (_event, context) => announce(context, true));

    hooks.intercept("onSessionStart", (_event, { notify }) => {
      const failures = readFailures(place.state);
      const latest = failures.at(-1);
      if (!latest) return;
      notify(forPerson(failed(failures.length, latest.part, causeInWords(oneLine(latest.message, 300))), ctx));
      clearFailures(place.state);
    });

    hooks.intercept("beforeToolCall", (_event, { notify, record }) => {
      if (pausedUntil) return record(facts({ paused: true }));
      const fatal = problems.find(({ kind }) => kind === "fatal");
      if (fatal)
        return deny(
          `Pawl blocked this call [config.invalid]. ${fatal.phrase.en} Only the person can fix it.`,
          "config.invalid",
        );
      for (const { kind, phrase } of problems) if (kind === "invalid") notify(noticeOf(phrase));
      return undefined;
    });
  });
}
