// What the gates tell the person. A doubt is a sentence without its full stop.
import type { TestFate } from "../../effects/checks/fates.ts";
import type { GateMoment } from "../../system/config/schema.ts";
import { COMMA, inEachLanguage, type Phrase, sentence } from "../../system/language.ts";
import { count } from "../../system/text.ts";

export const PASSED_WITHOUT_RUN: Phrase = {
  en: "Pawl: passed without a run, since no gate covers the changed files.",
  zh: "Pawl：改动的文件不在任何关卡的范围内，无需检查即通过。",
};

export const passed = (gates: string): Phrase => ({
  en: `Pawl: gates passed (${gates}).`,
  zh: `Pawl：关卡检查通过（${gates}）。`,
});

export const CHANGED_TESTS: Phrase = {
  en: "Pawl: the gates are green, but this turn changed what the tests expect. Check that you wanted this.",
  zh: "Pawl：关卡检查通过了，但本轮改变了测试的预期。请确认这是你想要的。",
};

export const MAY_BE_OVERRIDDEN: Phrase = {
  en: "Pawl still refuses this stop. If the agent stops all the same, its work is UNVERIFIED.",
  zh: "Pawl 仍不允许本轮结束。如果智能体还是停了下来，它的工作就是未经验证的。",
};

export const ONLY_WORK_TREE: Phrase = {
  en: "Pawl: a gate does not run in a scratch copy, so it checked the work tree, which has changes that this call leaves out.",
  zh: "Pawl：有关卡无法在临时副本中运行，因此改为检查工作区，而工作区里还有这次调用不包含的改动。",
};

export const notFollowed = (cause: Phrase): Phrase => ({
  en: `Pawl could not follow this call, so its changes are UNVERIFIED: ${cause.en}`,
  zh: `Pawl 无法跟踪这次调用，因此它的改动未经验证：${cause.zh}`,
});

export const listItem = (doubt: Phrase): Phrase => ({ en: `- ${doubt.en}.`, zh: `- ${doubt.zh}。` });
export const moreItems = (n: number): Phrase => ({ en: `… and ${n} more.`, zh: `……另有 ${n} 项。` });
export const allOfItIn = (file: string): Phrase => ({ en: `All of it is in ${file}`, zh: `完整内容见 ${file}` });
export const SAME_DIFF: Phrase = { en: "(the same change as above)", zh: "（改动同上）" };

const logged = (text: Phrase, log: string): Phrase => ({
  en: `${text.en} (log: ${log})`,
  zh: `${text.zh}（日志：${log}）`,
});

export function failures(names: readonly string[], others: number, log: string): Phrase {
  const { en, zh } = inEachLanguage((code) => names.join(COMMA[code]));
  return logged(others > 0 ? { en: `${en} and ${others} more`, zh: `${zh}，另有 ${others} 项` } : { en, zh }, log);
}

export const unnamedFailure = (ending: Phrase, log: string): Phrase =>
  logged({ en: `it ${ending.en}`, zh: ending.zh }, log);

export const silentFailure = (ending: Phrase): Phrase => ({ en: `It ${ending.en}.`, zh: `${ending.zh}。` });

export const unfinished = (gate: string, ending: Phrase, log: string): Phrase =>
  logged({ en: `the gate "${gate}" ${ending.en}`, zh: `关卡“${gate}”${ending.zh}` }, log);

export const flaky = (gate: string): Phrase => ({
  en: `the gate "${gate}" is flaky: it failed, then passed on the same files`,
  zh: `关卡“${gate}”不稳定：同样的文件，先是失败，后来又通过了`,
});

export const fails = (gate: string, failures: Phrase): Phrase => ({
  en: `the gate "${gate}" fails: ${failures.en}`,
  zh: `关卡“${gate}”未通过：${failures.zh}`,
});

export const alreadyFailed = (gate: string, failures: Phrase): Phrase => ({
  en: `the gate "${gate}" fails only as it already did before this turn: ${failures.en}. Checks that come after a failure may not have run`,
  zh: `关卡“${gate}”未通过，但这些失败在本轮之前就已存在：${failures.zh}。排在失败之后的检查可能没有运行`,
});

const FATES: Readonly<Record<Exclude<TestFate, "changed">, Phrase>> = {
  skipped: { en: "skipped", zh: "跳过" },
  deleted: { en: "deleted", zh: "删除" },
  emptied: { en: "emptied", zh: "清空" },
  "left out": { en: "left out", zh: "排除" },
  silenced: { en: "silenced with a comment", zh: "用注释屏蔽" },
};

export function oldTestsFail(gate: string, fate: TestFate): Phrase {
  const en = `the gate "${gate}" fails on the new code with its earlier tests and settings`;
  const zh = `用原来的测试和设置检查新代码，关卡“${gate}”不通过`;
  if (fate === "changed") return { en, zh };
  return { en: `${en}, and tests were ${FATES[fate].en}`, zh: `${zh}，而且有测试被${FATES[fate].zh}了` };
}

export function oldTestFails(name: string, at: string, fate: TestFate): Phrase {
  const [en, zh] = [`"${name}"${at && ` (${at})`}`, `测试“${name}”${at && `（${at}）`}`];
  if (fate === "changed") return { en: `the earlier ${en} fails on the new code`, zh: `原来的${zh}在新代码上不通过` };
  return {
    en: `${en} fails on the new code, and was ${FATES[fate].en}`,
    zh: `${zh}在新代码上不通过，而且被${FATES[fate].zh}了`,
  };
}

export const NEW_TESTS_FAIL_TOO: Phrase = { en: "fails there with the new tests too", zh: "换用新的测试也不通过" };

export function oldTestsNotRun(gate: string, why: Phrase, log: string): Phrase {
  const text = {
    en: `this turn changed tests or their settings, and the earlier ones could not be run: in a scratch copy the gate "${gate}" ${why.en}`,
    zh: `本轮改动了测试或其设置，而原来的测试无法运行：在临时副本中，关卡“${gate}”${why.zh}`,
  };
  return log ? logged(text, log) : text;
}

export const gateChanged = (gate: string, file: string): Phrase => ({
  en: `the gate "${gate}" was changed in ${file}`,
  zh: `${file} 中的关卡“${gate}”被修改了`,
});

export const gateRemoved = (gate: string, file: string): Phrase => ({
  en: `the gate "${gate}" was removed from ${file}`,
  zh: `${file} 中的关卡“${gate}”被移除了`,
});

export const ONLY_WATCHING: Phrase = {
  en: "the stop would have been refused, but Pawl is only watching",
  zh: "本轮原本不能结束，但 Pawl 处于仅观察模式",
};

export const attemptsUsed = (n: number): Phrase => ({
  en: `the agent has used up its ${count(n, "attempt")}`,
  zh: `智能体已用完 ${n} 次尝试机会`,
});

export const handedOff = (reason: string): Phrase => ({
  en: `the agent handed off, saying "${reason}"`,
  zh: `智能体把工作交还给你，并说：“${reason}”`,
});

export const waitingForTasks = (n: number): Phrase => ({
  en: `the gates wait for the last stop, since the agent still has ${count(n, "background task")} running`,
  zh: `智能体还有 ${n} 个后台任务在运行，关卡要等它最终停下时再检查`,
});

export const notRun = (cause: Phrase): Phrase => ({
  en: `Pawl could not run the gates: ${cause.en}`,
  zh: `Pawl 无法运行关卡：${cause.zh}`,
});

export const MOMENTS: Readonly<Record<GateMoment, Phrase>> = {
  commit: { en: "commit", zh: "提交" },
  push: { en: "push", zh: "推送" },
  "pull-request": { en: "pull request", zh: "创建拉取请求" },
};

const mustPass = (gate: string, moment: GateMoment): Phrase => ({
  en: `The gate "${gate}" must pass before a ${MOMENTS[moment].en}`,
  zh: `${MOMENTS[moment].zh}之前必须通过关卡“${gate}”`,
});

export function askUnfinished(gate: string, moment: GateMoment, ending: Phrase, log: string): Phrase {
  const { en, zh } = mustPass(gate, moment);
  return sentence(logged({ en: `${en}, and it ${ending.en}`, zh: `${zh}，但它${ending.zh}` }, log));
}

export function askAlreadyRed(gate: string, moment: GateMoment, failures: Phrase): Phrase {
  const { en, zh } = mustPass(gate, moment);
  return {
    en: `${en}. It is red, and was already red in the same way without these changes: ${failures.en}.`,
    zh: `${zh}。它没有通过，不过没有这些改动时也是同样的失败：${failures.zh}。`,
  };
}

export const askNotRun = (cause: Phrase): Phrase => ({
  en: `Pawl could not run the gates that this call waits for: ${cause.en}`,
  zh: `Pawl 无法运行这次调用须先通过的关卡：${cause.zh}`,
});
