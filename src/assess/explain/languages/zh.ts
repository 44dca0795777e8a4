import type { Operation, Outward, Thing } from "../../../effects/effect.ts";
import { namedIn, type TouchOf } from "../../../protocol/explanation.ts";
import type { Language } from "./en.ts";
import { page } from "./zh-page.ts";

const on = (host?: string): string => (host ? `（位于 ${host}）` : "");
const dirty = (unsaved: boolean): string => (unsaved ? "，其中有尚未提交的内容" : "");
const listed = ({ names, unsaved }: TouchOf<"delete" | "discard">): string =>
  `（${names.join("、")}${unsaved > names.length ? " 等" : ""}）`;

const operations: Record<Operation, string> = {
  stage: "用 git add 暂存改动",
  unstage: "取消暂存，文件内容不变",
  untrack: "停止跟踪文件，文件仍留在磁盘上",
  stash: "把尚未提交的改动移入贮藏（stash）",
  unstash: "取回贮藏的改动",
  switch: "切换分支",
  "check-out": "检出分支、提交或文件",
  "move-branch": "把当前分支移到另一个提交，文件内容不变",
  "create-branch": "新建分支",
  "create-tag": "新建标签",
  merge: "合并到当前分支",
  rebase: "改写当前分支的提交，变基到",
  pull: "把远程提交拉取到当前分支",
  "cherry-pick": "把提交复制到当前分支",
  revert: "新增提交以撤回之前的提交",
  "configure-git": "更改 git 设置",
  publish: "发布到软件仓库",
  upload: "把文件复制到另一台机器",
  "remote-command": "在另一台机器上执行命令",
  "change-cluster": "更改集群中的资源",
  "change-infrastructure": "更改基础设施，可能替换或删除资源",
  "open-pull-request": "创建拉取请求",
  "merge-pull-request": "合并拉取请求",
};

const things: Record<Thing, string> = {
  database: "清空或删除数据库",
  table: "删除或清空数据表",
  column: "删除列及其数据",
  rows: "批量删除或改写数据行",
  volume: "删除数据卷及其中的数据",
  "cluster-resource": "删除集群资源",
  infrastructure: "销毁基础设施",
  "cloud-resource": "删除云资源",
  "stored-objects": "删除存储对象",
  "hosted-app": "删除托管应用或其一部分",
  "hosted-repository": "删除托管仓库或其一部分",
  "published-package": "撤回已发布的软件包",
  "api-resource": "通过 API 删除资源",
  "remote-files": "删除另一台机器上的文件",
  privacy: "把私有内容设为公开",
  disk: "抹掉磁盘上的数据",
  backup: "删除备份",
  user: "删除或锁定账户",
  key: "删除密钥或已保存的机密",
  crontab: "清除全部定时任务",
  processes: "结束不属于智能体的进程",
  uptime: "关停机器或关键服务",
  "system-setting": "清除或关闭系统设置",
  "system-package": "卸载系统依赖的软件包",
};

const outward: Record<Outward, string> = {
  message: "发送消息",
  payment: "转移资金",
  publish: "对外发布",
  upload: "把本地数据上传到任何人凭链接可见的地方",
  production: "更改生产环境",
  download: "运行没人读过的下载代码",
  shell: "向网络开放本机的 shell",
  protection: "削弱保护措施",
};

export const zh: Language = {
  code: "zh",
  names: ["中文", "简体中文", "Chinese"],
  touch: {
    delete(it) {
      const { path, files, unsaved, atLeast, takesGit } = it;
      if (!path.endsWith("/"))
        return `删除 ${path}${dirty(unsaved > 0) || (takesGit ? "，这是 git 仓库自身的数据" : "，该文件已提交")}`;
      const losses = [unsaved && `其中 ${unsaved} 个尚未提交${listed(it)}`, takesGit && "包括 git 仓库自身的数据"];
      const saved = losses.filter(Boolean).join("，") || "均已提交";
      return `删除 ${path}：${files || atLeast ? `${atLeast ? "至少" : "共"} ${files} 个文件，${saved}` : "其中没有文件"}`;
    },
    discard: (it) =>
      it.unsaved
        ? `丢弃${it.atLeast ? "至少" : ""} ${it.unsaved} 个文件中尚未提交的内容${listed(it)}`
        : `重置 ${it.path}，其中未发现尚未提交的内容`,
    overwrite: ({ path, unsaved }) => `覆盖 ${path}${dirty(unsaved)}`,
    edit: ({ path, unsaved }) => `修改 ${path}${dirty(unsaved)}`,
    append: ({ path }) => `向 ${path} 追加内容`,
    create: ({ path }) => `新建 ${path}`,
    read: ({ path }) => `读取 ${path}`,
    chmod: ({ path }) => `更改 ${path} 的权限或所有者`,
    move: ({ path, to }) => `把 ${path} 移到 ${to}`,
    "delete-disposable": ({ path }) => `删除 ${path}（构建产物或临时文件）`,
    "delete-absent": ({ path }) => `删除 ${path}（目前并不存在）`,
    "delete-everything": ({ path }) => `删除 ${path} 及其中的全部内容`,
    "delete-unknown": ({ path }) => `删除${path ? ` ${path} 中的` : ""}文件，具体目标未知，运行时才能确定`,
    destroy: ({ thing, name, host }) => `${things[thing]}${name ? `：${name}` : ""}${on(host)}`,
    table: ({ name, host }) => `修改数据表 ${name}${on(host)}`,
    "drop-ref": ({ ref, movesTo }) => (movesTo ? `把 ${ref} 移到 ${movesTo}` : `删除分支或标签 ${ref}`),
    "drop-stash": ({ entry }) => (entry ? `丢弃贮藏 ${entry}` : "丢弃全部贮藏（stash）"),
    "purge-history": () => "抹除或改写 git 历史",
    push: ({ remote, branch }) => `${branch ? `把 ${branch} ` : ""}推送到 ${remote}`,
    "force-push": ({ remote, branch }) => `强制推送，覆盖 ${remote} 上的分支${branch ? ` ${branch}` : ""}`,
    "delete-remote": ({ remote, branch }) => `删除 ${remote} 上的分支${branch ? ` ${branch}` : ""}`,
    commit: ({ branch }) => `${branch ? `在 ${branch} 上` : ""}创建一次提交`,
    amend: ({ branch }) => `改写${branch ? ` ${branch} 上的` : ""}最近一次提交`,
    branch: ({ name }) => `新建并切换到分支 ${name}`,
    operation: ({ operation, target }) => operations[operation] + (target && `：${target}`),
    git: ({ verb }) => (verb === "fetch" ? "从远程仓库获取提交" : `用 git ${verb} 更改仓库`),
    packages: ({ program, names }) => `更改已安装的软件包：${[program, ...names].join(" ")}`,
    outward: ({ act, to, what }) => `${outward[act]}：${to}${what ? `（${what}）` : ""}`,
    kill: ({ name, port }) => `结束所有${port ? `使用端口 ${port}` : `匹配 ${name}`} 的进程`,
    contact: ({ host }) => `访问 ${host}`,
    disclose: ({ secret, to }) => (to ? `把机密 ${secret} 发送到 ${to}` : `把机密 ${secret} 暴露给模型`),
    bypass: ({ how }) => `绕过安全检查（${how}）`,
    purpose: ({ translations }) => translations.zh,
    unknown: (it) => `Pawl 无法确定${namedIn(it).length > 0 ? ` ${namedIn(it).join("、")} ` : "这次调用"}的全部行为`,
    unreadable: () => "调用中有一部分过于复杂，无法分析",
  },
  undo: {
    yes: "可以，运行 `pawl undo` 即可",
    partly: "部分可以，`pawl undo` 只能恢复文件",
    no: "不能，`pawl undo` 无法恢复",
    checkpoint: "`pawl undo` 只能恢复到你上一条指令时的状态",
    git: "git 中有当前版本；`pawl undo` 不另存副本",
    unknown: "`pawl undo` 能恢复项目中的文件，其他影响无法撤销",
    harmless: "`pawl undo` 不能撤销，但不会丢失任何内容",
    needless: "无需撤销，不会丢失有价值的内容",
  },
  asker: ({ host, project, branch, subagent }) =>
    `${host}${subagent ? `（子智能体 ${subagent}）` : ""}，项目 ${project}${branch ? `，分支 ${branch}` : ""}`,
  quote: (text) => `“${text}”`,
  more: (n) => `另有 ${n} 项`,
  omitted: (n) => `（另有 ${n} 个字符未显示）`,
  diffGap: { secret: "机密文件，内容已隐藏", long: "改动过长，未全部显示" },
  labels: {
    colon: "：",
    separator: "；",
    fullStop: "。",
    agent: "智能体",
    task: "你的任务",
    claim: "智能体声称",
    folder: "目录",
    undo: "能否撤销",
    why: "模型推测的原因",
    hook: "钩子给出的说明",
    nothing: "不会改动任何内容",
    unknown: "影响未知",
    restUnknown: "其余影响未知",
    instead: "更稳妥的做法",
    always: "以后不再询问",
  },
  verdicts: { pass: "放行", ask: "询问", deny: "拦截" },
  requests: {
    held: { title: "等你决定", hint: "你一答复，智能体就会继续。" },
    parked: { title: "已拦下，待你批准", hint: "批准后，完全相同的调用可在十分钟内执行一次。" },
    terminal: { title: "在终端中等待", hint: "这个请求只能在智能体所在的终端中答复。" },
    question: { title: "有问题要问你", hint: "请到智能体所在的终端中回答。" },
    gate: { title: "结束时未经验证", hint: "本轮已经结束，但检查未能证明结果可靠。" },
    refusal: { title: "被自动模式拒绝", hint: "智能体的自动模式拒绝了这次调用，它没有执行。" },
  },
  results: {
    approved: "已批准，智能体已收到答复。",
    denied: "已拒绝，智能体已收到答复。",
    granted: "已批准。完全相同的调用可在十分钟内执行一次。",
    refused: "已拒绝。智能体重试时会收到答复。",
    dismissed: "已忽略。",
    gone: "该请求已不再等待：它已在别处答复，或已过期。",
    unanswerable: "该请求无法在这里批准或拒绝。",
    undelivered: "智能体没有收到答复，请到它的终端中答复。",
  },
  notEnforced: "Pawl 已暂停或处于仅观察模式，因此这条命令现在会照常执行。",
  nothingPending: "没有等待处理的请求。",
  serving: {
    running: "Pawl 收件箱已在上面的地址运行，按 Ctrl-C 结束。拿到这个地址就能批准调用，请不要给任何智能体看。",
    noBrowser: "无法打开浏览器，请手动打开上面的地址。",
  },
  page,
};
