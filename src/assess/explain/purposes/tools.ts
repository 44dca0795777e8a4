// A tool that is known only by its name and arguments. The words repeat what those claim, which nothing has checked.

import type { Caller } from "../../../protocol/caller.ts";
import { isRecord, wordSet } from "../../../system/values.ts";
import { mentionsSecret } from "../../../workspace/secrets/variables.ts";
import { safeLine } from "../concerns.ts";
import type { Words } from "./words.ts";

const MAX_ARGUMENTS = 4;

const pairs = (text: string): ReadonlyMap<string, string> =>
  new Map([...text.matchAll(/([a-z]+):(\S+)/g)].map(([, en = "", zh = ""]) => [en, zh]));

/** The verbs that tools are named with, and their Chinese. */
const VERBS = pairs(`
  get:获取 fetch:获取 read:读取 list:列出 search:搜索 find:查找 query:查询 describe:描述 resolve:解析 check:检查 create:创建
  add:添加 write:写入 save:保存 insert:插入 update:更新 edit:修改 set:设置 replace:替换 rename:重命名 move:移动 copy:复制
  delete:删除 remove:移除 drop:删除 cancel:取消 close:关闭 open:打开 merge:合并 push:推送 send:发送 post:发布 reply:回复
  publish:发布 upload:上传 download:下载 run:运行 execute:执行 evaluate:求值 apply:应用 deploy:部署 start:启动 stop:停止
  navigate:访问 click:点击 fill:填写 take:获取 wait:等待`);

/** Words that only say where the arguments are, or how the answer is paged. */
const WRAPPERS = wordSet("args arguments params input options");
const MINOR = /^(?:page|per_?page|limit|offset|cursor|timeout\w*|format)$/i;

/** Arguments that say what is acted on come before those that carry content. */
const SUBJECT =
  /(?:action|method|owner|repo|project|path|ur[il]|query|sql|command|channel|^to|title|name|id|number)s?$/i;

function mainArguments(input: unknown, caller: Caller): string {
  const fields = Object.entries(isRecord(input) ? input : {}).flatMap(([key, value]): [string, unknown][] =>
    WRAPPERS.has(key) && isRecord(value) ? Object.entries(value) : [[key, value]],
  );
  const rank = (key: string): number => (SUBJECT.test(key) ? 0 : MINOR.test(key) ? 2 : 1);
  const shown = fields
    .sort(([a], [b]) => rank(a) - rank(b))
    .slice(0, MAX_ARGUMENTS)
    .map(([key, value]) => {
      const text = mentionsSecret(key) ? "…" : typeof value === "string" ? value : JSON.stringify(value);
      return safeLine(caller, `${key}: ${text}`, 80);
    });
  return [...shown, ...(fields.length > shown.length ? ["…"] : [])].join(", ");
}

/** `mcp__github__create_issue` asks the server `github` to “create issue”, and `mcp__github__issue_read` to “read issue”. */
function request(name: string): Words {
  const [, server, tool = ""] = /^mcp__(.+?)__(.+)/.exec(name) ?? [];
  if (!server) return [`Calls the tool ${name}`, `调用工具 ${name}`];
  const words = tool
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[\s_-]+/)
    .filter((word) => word !== server.toLowerCase());
  const at = words.findIndex((word) => VERBS.has(word));
  if (at < 0) return [`Calls the tool ${tool} of the MCP server ${server}`, `调用 MCP 服务器 ${server} 的工具 ${tool}`];
  const [verb = "", object] = [words[at], words.filter((_, index) => index !== at).join(" ")];
  // A verb in the middle may be a noun, as in `workflow_run_logs`, so such a name keeps its order.
  const phrase = at === words.length - 1 ? `${verb} ${object}`.trim() : words.join(" ");
  const zh = at === 0 || at === words.length - 1 ? `${VERBS.get(verb)} ${object}`.trim() : phrase;
  return [`Asks the MCP server ${server} to “${phrase}”`, `请求 MCP 服务器 ${server} 执行“${zh}”`];
}

export function toolWords(name: string, input: unknown, caller: Caller): Words {
  const [en, zh] = request(safeLine(caller, name, 120));
  const given = mainArguments(input, caller);
  return given ? [`${en} (${given})`, `${zh}（${given}）`] : [en, zh];
}
