// What undo tells the person while an agent works.
import type { Phrase } from "../../system/language.ts";
import { count } from "../../system/text.ts";
import type { Doubt } from "../../workspace/recorder/version.ts";

export const DOUBTS: Readonly<Record<Doubt, Phrase>> = {
  "other-agent": { en: "another agent was at work in the same folder", zh: "当时另一个智能体也在同一目录中工作" },
  subagent: { en: "a subagent was at work in the same folder", zh: "当时有子智能体在同一目录中工作" },
  background: { en: "a command was running in the background", zh: "当时有命令在后台运行" },
  dialog: { en: "the call waited for permission", zh: "这次调用曾等待许可" },
  unfinished: { en: "the call never reported its end", zh: "这次调用始终没有报告结束" },
  older: { en: "the file is older than the call", zh: "文件的时间早于这次调用" },
};

export const withMoreFiles = (names: Phrase, n: number): Phrase => ({
  en: `${names.en} and ${count(n, "more file")}`,
  zh: `${names.zh}，以及另外 ${n} 个文件`,
});

export const stagedVersion = (name: string): Phrase => ({
  en: `the staged version of ${name}`,
  zh: `${name} 的暂存版本`,
});

export const unkeptFile = (name: string, why: Phrase): Phrase => ({
  en: `${name} (${why.en})`,
  zh: `${name}（${why.zh}）`,
});

export const destroyed = (call: string, files: Phrase): Phrase => ({
  en: `Work that was in no commit was destroyed during “${call}”: ${files.en}.`,
  zh: `执行“${call}”期间，有尚未提交的工作被毁掉了：${files.zh}。`,
});

export const authorInDoubt = (doubt: Doubt): Phrase => ({
  en: `It is not certain who did that, because ${DOUBTS[doubt].en}.`,
  zh: `无法确定是谁造成的，因为${DOUBTS[doubt].zh}。`,
});

export const noCopyOf = (files: Phrase): Phrase => ({
  en: `Pawl has no copy of ${files.en}.`,
  zh: `Pawl 没有这些文件的副本：${files.zh}。`,
});

export const ALL_OF_IT: Phrase = { en: "it", zh: "这些内容" };
export const THE_REST: Phrase = { en: "the rest", zh: "其余内容" };

export const bringsBack = (command: string, what: Phrase, others: number): Phrase => ({
  en: `${command} brings ${what.en} back, ${others > 0 ? `along with ${count(others, "other file")} that the call deleted` : "and changes nothing else"}.`,
  zh: `运行 ${command} 可以找回${what.zh}，${others > 0 ? `以及这次调用删除的另外 ${others} 个文件` : "不会改动其他文件"}。`,
});

export const branch = (name: string): Phrase => ({ en: `the branch ${name}`, zh: `分支 ${name}` });

export const stashEntry = (commit: string): Phrase => ({ en: `the stash entry ${commit}`, zh: `贮藏 ${commit}` });

export const dropped = (call: string, names: Phrase): Phrase => ({
  en: `Work that git kept nowhere else was dropped during “${call}”: ${names.en}.`,
  zh: `执行“${call}”期间，有在 git 中别无副本的工作被丢弃了：${names.zh}。`,
});

export const revives = (commands: readonly string[]): Phrase => ({
  en: `To bring it back, run ${commands.join(" and ")}.`,
  zh: `运行 ${commands.join(" 和 ")} 可以找回。`,
});

export const PRUNED: Phrase = {
  en: "What git has pruned already cannot be brought back.",
  zh: "已被 git 清理掉的提交无法找回。",
};

export const manyDropped = (call: string, n: number, command: string): Phrase => ({
  en: `“${call}” dropped many branches or stash entries, and ${n} more of them may have held work. ${command} lists them.`,
  zh: `“${call}”丢弃了许多分支或贮藏，其中另有 ${n} 个可能含有工作。运行 ${command} 可以列出它们。`,
});

export const notKept = (files: Phrase): Phrase => ({
  en: `Pawl has no copy of these, so undo could not bring them back: ${files.en}.`,
  zh: `Pawl 没有这些文件的副本，一旦丢失就无法通过撤销找回：${files.zh}。`,
});

export const callNotRecorded = (cause: Phrase): Phrase => ({
  en: `Pawl could not record this call, so undo cannot take it back: ${cause.en}.`,
  zh: `Pawl 未能记录这次调用，因此它无法撤销：${cause.zh}。`,
});

const GAPS = {
  changes: { en: "what this call changed", zh: "这次调用的改动" },
  "call-end": { en: "a call's end", zh: "一次调用结束时的状态" },
  "turn-start": { en: "the start of this turn", zh: "本轮开始时的状态" },
  "turn-end": { en: "the end of this turn", zh: "本轮结束时的状态" },
  "session-end": { en: "the end of this session", zh: "本次会话结束时的状态" },
} satisfies Record<string, Phrase>;

export type Gap = keyof typeof GAPS;

export const notRecorded = (gap: Gap, cause: Phrase): Phrase => ({
  en: `Pawl could not record ${GAPS[gap].en}: ${cause.en}.`,
  zh: `Pawl 未能记录${GAPS[gap].zh}：${cause.zh}。`,
});
