// Causes that Pawl throws or stores in English, such as how a run ended, and later shows to the person. One that is only
// handed on in memory does not belong here: make it a `Phrase` where it arises.
import { messageOf } from "../engine/errors.ts";
import { inEachLanguage, type Phrase, verbatim } from "./language.ts";
import { oneLine } from "./text.ts";
import { lazy } from "./values.ts";

/** `{1}` stands for any text, and `{cause}` for a text that may be in this list too. The first that fits counts. */
// biome-ignore format: a line for each cause
export const knownCauses = (): Phrase[] => [
  { en: "exited with code {1}: {2}", zh: "以退出码 {1} 结束：{2}" },
  { en: "exited with code {1}", zh: "以退出码 {1} 结束" },
  { en: "exit code {1}", zh: "退出码 {1}" },
  { en: "was ended by {1}", zh: "被信号 {1} 终止" },
  { en: "timed out after {1} s", zh: "运行 {1} 秒后超时" },
  { en: "took longer than {1} ms", zh: "运行超过了 {1} 毫秒" },
  { en: "was cancelled", zh: "被取消" },
  { en: "could not start: {cause}", zh: "无法启动：{cause}" },
  { en: "there is no folder {1}", zh: "目录 {1} 不存在" },

  { en: "it was paused", zh: "Pawl 已被暂停" },
  { en: 'no time was left for the gate "{1}"', zh: "没有剩余时间运行关卡“{1}”" },
  { en: "used {1} from the work tree itself", zh: "用到了工作区本身的 {1}" },
  { en: "the record of how this turn began is damaged", zh: "本轮开始时的记录已损坏" },
  { en: "the record of how this turn began is no longer kept", zh: "本轮开始时的记录已不再保留" },
  { en: "Pawl refused this stop (attempt {1} of {2}).", zh: "Pawl 没有允许本轮结束（第 {1} 次尝试，共 {2} 次）。" },
  { en: "Pawl refused this stop (attempt {1}).", zh: "Pawl 没有允许本轮结束（第 {1} 次尝试）。" },

  { en: "too large for undo.snapshotMegabytes", zh: "大小超过了 undo.snapshotMegabytes" },
  { en: "there was no time to copy it", zh: "来不及复制" },
  { en: "more than {1} files", zh: "文件超过 {1} 个" },
  { en: "the home folder is no project", zh: "主目录不算项目" },
  { en: "it cannot be read", zh: "无法读取" },
  { en: "it was left to git, which no longer has it", zh: "原本由 git 保存，但 git 中已经没有了" },
  { en: "the stored copy is missing or damaged", zh: "保存的副本已丢失或损坏" },
  { en: "a stored copy is missing", zh: "有一份保存的副本已丢失" },
  { en: "a stored copy is damaged", zh: "有一份保存的副本已损坏" },
  { en: "{1} was not looked through: {cause}", zh: "没有查看 {1} 的内容：{cause}" },
  { en: "the earlier {1} was not kept: {cause}", zh: "没有保留原来的 {1}：{cause}" },
  { en: "git could not read the committed text of {1}", zh: "git 无法读取 {1} 已提交的内容" },
  { en: "git could not list the files of {1}", zh: "git 无法列出 {1} 中的文件" },
  { en: "with its dependencies the project has over {1} MB or {2} files", zh: "项目连同依赖超过了 {1} MB 或 {2} 个文件" },

  { en: "it could not be loaded: {cause}", zh: "无法加载：{cause}" },
  { en: "its default export must be a function that takes the hooks", zh: "默认导出必须是一个接收 hooks 的函数" },
  { en: "{1} is not valid TypeScript: {2}", zh: "{1} 不是有效的 TypeScript：{2}" },
  { en: "{1} is not trusted, and needs `pawl trust`", zh: "{1} 尚未获得信任，需要运行 `pawl trust`" },
  { en: "{1} has changed, and needs `pawl trust`", zh: "{1} 已更改，需要运行 `pawl trust`" },
  { en: "it printed more than 16 MB", zh: "输出超过了 16 MB" },
  { en: "its reply is larger than 16 MB", zh: "答复超过了 16 MB" },
  { en: "its reply is not a JSON object", zh: "答复不是 JSON 对象" },
  { en: "{1} could not be reached ({2})", zh: "无法连接 {1}（{2}）" },
  { en: "{1} answered with status {2}", zh: "{1} 返回了状态码 {2}" },
  { en: "the model gave no verdict after {1} steps", zh: "模型在 {1} 步之后仍未给出结论" },
  { en: 'the tool "{1}" of the MCP server "{2}" failed: {cause}', zh: "MCP 服务器“{2}”的工具“{1}”出错：{cause}" },
];

const SLOT = /\{(\w+)\}/g;

function patternOf({ en }: Phrase): RegExp {
  const literal = en.replace(/[.()?]/g, "\\$&").replace(SLOT, (_slot, name) => `(?<_${name}>.+?)`);
  // How a run ended may follow a name or an "it".
  return new RegExp(`^(?:it )?${literal}$`, "s");
}

const patterns = lazy(() => knownCauses().map((known) => ({ known, pattern: patternOf(known) })));

/** An English cause in every language. One that is not listed, as Node's and git's are not, stays as it is. */
export function causeInWords(english: string): Phrase {
  for (const { known, pattern } of patterns()) {
    const match = pattern.exec(english);
    if (!match) continue;
    return inEachLanguage((code) => {
      const filling = (_slot: string, name: string): string => {
        const text = match.groups?.[`_${name}`] ?? "";
        return name === "cause" ? causeInWords(text)[code] : text;
      };
      return code === "en" ? english : known[code].replace(SLOT, filling);
    });
  }
  return verbatim(english);
}

export const errorInWords = (error: unknown): Phrase => causeInWords(oneLine(messageOf(error), 300));
