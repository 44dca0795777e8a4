// The words of the report.
import type { Phrase } from "../../system/language.ts";
import { count } from "../../system/text.ts";

export const title = (since: string): Phrase => ({ en: `Report since ${since}`, zh: `${since} 以来的报告` });

export const LABELS = {
  needs: { en: "Needs you", zh: "需要你处理" },
  agents: { en: "Agents", zh: "智能体" },
  session: { en: "Session", zh: "会话" },
  why: { en: "Why", zh: "原因" },
  files: { en: "Files", zh: "文件" },
  task: { en: "Task", zh: "任务" },
  changed: { en: "Files changed", zh: "改动的文件" },
  commits: { en: "Commits", zh: "提交" },
  verified: { en: "Verified", zh: "检查" },
  stopped: { en: "Stopped", zh: "被拦下的调用" },
  looped: { en: "Looped", zh: "死循环" },
} satisfies Record<string, Phrase>;

export const NO_NEEDS: Phrase = { en: "Nothing.", zh: "没有。" };
export const NO_AGENTS: Phrase = { en: "No agent was at work.", zh: "这段时间没有智能体在工作。" };
export const NO_FILES: Phrase = { en: "none", zh: "无" };
export const NO_GATE_RAN: Phrase = { en: "no gate ran", zh: "没有运行任何关卡" };
export const A_HOOK: Phrase = { en: "a hook", zh: "钩子" };

export const UNCHECKED: Phrase = {
  en: "the agent changed files, and has not come to a stop at which the gates could check them.",
  zh: "智能体改动了文件，但还没有停下来让关卡检查。",
};

export const APPROVAL_LASTS: Phrase = {
  en: "An approval lets the agent try again for ten minutes, so resume it if it has ended.",
  zh: "批准后智能体可在十分钟内重试；如果它已经结束，请恢复它的会话。",
};

export const more = (n: number): Phrase => ({ en: `and ${n} more`, zh: `另有 ${n} 项` });

const NEEDS = {
  parked: { en: "Waits for your answer", zh: "等你答复" },
  lost: { en: "Work was lost", zh: "有工作丢失" },
  unverified: { en: "Unverified", zh: "未经验证" },
} satisfies Record<string, Phrase>;

export const need = (kind: keyof typeof NEEDS, project: string, time: string, text: string): Phrase => ({
  en: `**${NEEDS[kind].en}** in ${project}, ${time}: ${text}`,
  zh: `**${NEEDS[kind].zh}**（${project}，${time}）：${text}`,
});

export const runOneOf = (commands: readonly string[]): Phrase => ({
  en: `Run ${commands.join(" or ")}`,
  zh: `请运行 ${commands.join(" 或 ")}`,
});

export const agent = (host: string, project: string): Phrase => ({
  en: `${host} in ${project}`,
  zh: `${host}，项目 ${project}`,
});

export const session = (id: string, from: string, until: string): Phrase => ({
  en: `Session ${id}, from ${from} to ${until}.`,
  zh: `会话 ${id}，从 ${from} 到 ${until}。`,
});

const CHANGES = {
  added: { en: "added", zh: "新增" },
  modified: { en: "modified", zh: "修改" },
  deleted: { en: "deleted", zh: "删除" },
} satisfies Record<string, Phrase>;

export const changedFile = (path: string, change: keyof typeof CHANGES): Phrase => ({
  en: `${path} (${CHANGES[change].en})`,
  zh: `${path}（${CHANGES[change].zh}）`,
});

export const OUTCOMES = {
  passed: { en: "passed", zh: "检查通过" },
  refused: { en: "refused", zh: "未通过，已退回" },
  unverified: { en: "unverified", zh: "未经验证" },
} satisfies Record<string, Phrase>;

export const stopsRefused = (n: number): Phrase => ({
  en: `${count(n, "stop was", "stops were")} refused`,
  zh: `共退回 ${n} 次`,
});

const STOPS = {
  denied: { en: "denied", zh: "被拦截" },
  parked: { en: "parked", zh: "被拦下待批准" },
  refused: { en: "refused", zh: "被你拒绝" },
  asked: { en: "asked about", zh: "询问过你" },
} satisfies Record<string, Phrase>;

export const stopped = (call: string, how: keyof typeof STOPS, times: number, rule: string): Phrase => ({
  en: `${call} was ${STOPS[how].en}${times > 1 ? ` ${times} times` : ""} (${rule})`,
  zh: `${call} ${STOPS[how].zh}${times > 1 ? `，共 ${times} 次` : ""}（${rule}）`,
});

const LOOP_ENDS = {
  told: { en: "the agent was told", zh: "已提醒智能体" },
  blocked: { en: "it was blocked", zh: "已被打断" },
} satisfies Record<string, Phrase>;

export const looped = (call: string, end: keyof typeof LOOP_ENDS): Phrase => ({
  en: `${call}, and ${LOOP_ENDS[end].en}`,
  zh: `${call}，${LOOP_ENDS[end].zh}`,
});

export const gatesNotTrusted = (names: readonly string[]): Phrase => ({
  en: `The project's gates are not trusted, so they did not run: ${names.join(", ")}`,
  zh: `项目的关卡尚未获得信任，因此没有运行：${names.join("、")}`,
});

export const wasDropped = (name: Phrase): Phrase => ({ en: `${name.en} was dropped`, zh: `${name.zh} 被丢弃了` });
