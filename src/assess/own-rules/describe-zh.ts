// A rule in a few words of Chinese, which puts the place and the means before the act.
import type { Act, FileAction } from "../../engine/effects.ts";
import type { CommandRule, Condition, FileRule, OwnRule } from "../../system/config/own-rules.ts";

const ACTS: Readonly<Record<Act, string>> = {
  stage: "暂存改动",
  "stage-all": "暂存全部改动",
  commit: "提交",
  amend: "改写最近一次提交",
  push: "推送",
  "force-push": "强制推送",
  pull: "拉取",
  merge: "合并",
  rebase: "变基",
  stash: "贮藏改动",
  tag: "打标签",
  "switch-branch": "切换分支",
  "create-branch": "新建分支",
  "delete-branch": "删除分支",
  "open-pull-request": "创建拉取请求",
  "merge-pull-request": "合并拉取请求",
  "open-issue": "创建议题",
  comment: "发表评论",
  publish: "发布",
  deploy: "部署",
  install: "安装软件包",
  "add-dependency": "添加依赖",
  test: "运行测试",
  "test-all": "运行全部测试",
  build: "构建",
  serve: "启动服务器",
  migrate: "执行数据库迁移",
};

const ACTIONS: Readonly<Record<FileAction, string>> = {
  edit: "修改",
  create: "新建",
  delete: "删除",
  read: "读取",
  commit: "提交",
};

const withOr = (items: readonly string[]): string => items.join(" 或 ");

const someOf = (items: readonly string[]): string =>
  items.length > 4 ? `${items.slice(0, 2).join("、")} 等 ${items.length} 项` : `${items.join("、")} `;

function describeCondition({ program, does, args = [], branch, message, folder }: Condition): string {
  const words = [program, ...args].filter(Boolean).join(" ");
  const phrases = message?.map((phrase) => (phrase.startsWith("/") ? ` ${phrase} ` : `“${phrase}”`));
  const parts = [
    folder && `在 ${folder} 中`,
    branch && `在 ${withOr(branch)} 分支上`,
    words && (does ? `用 \`${words}\` ` : `${program ? "运行" : "带有"} \`${words}\``),
    does && ACTS[does],
    phrases && `${does || words ? "时" : ""}在说明中写入${phrases.join("或")}`,
  ];
  return parts.filter(Boolean).join("").trimEnd();
}

function describeCommands(rule: CommandRule): string {
  const unless = rule.unless?.length ? `（例外：${rule.unless.map(describeCondition).join("，或")}）` : "";
  return describeCondition(rule) + unless;
}

function describeFiles({ paths, except, actions, adds, direct }: FileRule): string {
  const files = paths.join("、");
  const verbs = actions?.map((action) => ACTIONS[action]).join("或") ?? "改动";
  const what = adds ? `向 ${files} 加入 ${withOr(adds)}` : `${verbs} ${files}`;
  return `${direct ? "手动" : ""}${what}${except?.length ? `（${someOf(except)}除外）` : ""}`;
}

export const describeInChinese = (rule: OwnRule): string =>
  "paths" in rule ? describeFiles(rule) : "name" in rule ? `调用工具 ${rule.name}` : describeCommands(rule);
