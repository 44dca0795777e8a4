import { dirname, join } from "node:path";
import { deny } from "../engine/decisions.ts";
import type { InterceptorContext, Plugin } from "../engine/types.ts";
import { withOptions } from "../engine/wrap.ts";
import { codeProblems } from "../features/user-hooks/project-code.ts";
import { facts } from "../records/journal/facts.ts";
import { causeInWords } from "../system/causes.ts";
import { pinnedFiles } from "../system/config/trust.ts";
import { clearFailures, readFailures } from "../system/failures.ts";
import { lstat } from "../system/files.ts";
import { forPerson, fromPawl, type Phrase, verbatim } from "../system/language.ts";
import type { Place } from "../system/place.ts";
import { PROJECT_HOOK, projectRuntimesDir, withPawlCommand } from "../system/self.ts";
import { count, oneLine } from "../system/text.ts";
import type { LoadedContext } from "./context.ts";
import { packageIn, registeredDependencies } from "./install/dependencies.ts";
import { newExampleProblems } from "./rule-check.ts";
import { isNews } from "./told.ts";

const paused = (until: Date): Phrase => ({
  en: `Pawl is paused until ${until.toLocaleString()}. \`pawl resume\` ends that.`,
  zh: `Pawl 已暂停，将于 ${until.toLocaleString("zh")} 恢复。运行 \`pawl resume\` 可立即恢复。`,
});

const failed = (times: number, part: string, cause: Phrase): Phrase => ({
  en: `Pawl had ${count(times, "failure")} since the last start. The latest, in ${part}: ${cause.en}`,
  zh: `自上次启动以来，Pawl 出现了 ${times} 次故障。最近一次发生在 ${part}：${cause.zh}`,
});

/** For a project whose hook has had to borrow the copy that an earlier install left. */
function borrowing(place: Place): Phrase[] {
  if (dirname(__dirname) !== projectRuntimesDir(place) || !lstat(join(place.project, PROJECT_HOOK))) return [];
  const dependencies = registeredDependencies(place);
  if (lstat(join(place.project, packageIn(dependencies)))) return [];
  return [
    {
      en: `This project's Pawl is not installed, so an earlier copy guards it for now. Run \`${dependencies.install}\`.`,
      zh: `本项目的 Pawl 尚未安装，暂时由之前的副本守护。请运行 \`${dependencies.install}\`。`,
    },
  ];
}

/** Keeps Pawl's own state from going unnoticed: a pause, a config that cannot be used, a part that has been failing. */
export function health(ctx: LoadedContext, pausedUntil: Date | undefined): Plugin {
  const { place, problems, config } = ctx;
  const noticeOf = (phrase: Phrase): string => forPerson(fromPawl(phrase), ctx);
  const announce = async ({ notify }: InterceptorContext, isHeard: boolean): Promise<void> => {
    if (pausedUntil) notify(forPerson(paused(pausedUntil), ctx));
    for (const { kind, phrase } of problems) if (kind !== "untrusted") notify(noticeOf(phrase));
    const code = codeProblems(place, config.hooks, pinnedFiles(place));
    const untrusted = [...problems.flatMap(({ kind, phrase }) => (kind === "untrusted" ? phrase : [])), ...code];
    if (isHeard && untrusted.length > 0 && isNews(code, place))
      for (const phrase of untrusted) notify(withPawlCommand(noticeOf(phrase), place));
    for (const message of await newExampleProblems(ctx)) notify(noticeOf(verbatim(message)));
  };

  return withOptions({ name: "health" }, (hooks) => {
    hooks.intercept("onSessionStart", (_event, context) => announce(context, !ctx.session.dropsStartNotices));
    hooks.intercept("beforePrompt", (_event, context) => announce(context, true));

    hooks.intercept("onSessionStart", (_event, { notify }) => {
      for (const phrase of borrowing(place)) notify(noticeOf(phrase));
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
