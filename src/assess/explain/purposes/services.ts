// Forges, containers, clusters, the network and task runners.

import { always, type Entries, type Entry, joined, task, type Words } from "./words.ts";

const FIELDS = "-f|-F|--field|--raw-field";
const WITH_FIELDS: Words = ["[: {-f -F --field --raw-field --input}]", "[：{-f -F --field --raw-field --input}]"];
const OF_REPOSITORY: Words = ["[, in {-R --repo}]", "[，仓库 {-R --repo}]"];
const SAYING: Words = ["[: “{-b --body -m --message}”]", "[：“{-b --body -m --message}”]"];

/** `request` is what the forge calls a proposed change. A request with fields is a POST unless it says otherwise. */
function forge(site: string, [request, zhRequest]: Words): Entry {
  const on = (en: string, zh: string): Words => joined([`${en} on ${site}`, `在 ${site} 上${zh}`], OF_REPOSITORY);
  const one = (en: string, zh: string, part = ""): Words =>
    on(`${en} the ${request}[ {1}]`, `${zh}${zhRequest}[ {1}]${part}`);
  const api = (en: string, zh: string): Words => joined([en, zh], WITH_FIELDS);
  // biome-ignore format: a table
  const says = {
    [`api graphql ${FIELDS}=*mutation*`]: api(`Asks ${site}'s GraphQL API for a change`, `请求 ${site} 的 GraphQL API 做出更改`),
    "api graphql": api(`Sends a request to ${site}'s GraphQL API`, `向 ${site} 的 GraphQL API 发送请求`),
    [`api -X|--method=GET|get, api !-X|--method !${FIELDS}|--input`]: [`Reads {1} from ${site}'s API`, `从 ${site} 的 API 读取 {1}`],
    "api */comments|*/replies|*/notes !-X|--method, api */comments|*/replies|*/notes -X|--method=POST": api(`Posts a comment on ${site}, at {0}`, `在 ${site} 的 {0} 发表评论`),
    "api -X|--method": api(`Sends a {-X --method} request to {1} on ${site}`, `向 ${site} 的 {1} 发送 {-X --method} 请求`),
    api: api(`Sends a POST request to {1} on ${site}`, `向 ${site} 的 {1} 发送 POST 请求`),
    "pr|mr list|ls|status": on(`Lists ${request}s`, `列出${zhRequest}`),
    "pr|mr view": one("Reads", "查看"),
    "pr|mr diff": one("Reads the diff of", "查看", " 的改动"),
    "pr checks": one("Reads the checks of", "查看", " 的检查结果"),
    "pr|mr comment|note": joined(one("Comments on", "评论"), SAYING),
    "pr review -a|--approve, mr approve": one("Approves", "批准"),
    "pr review": joined(one("Posts a review of", "评审"), SAYING),
    "pr|mr edit|update|ready|reopen": one("Changes", "修改"),
    "pr close -d|--delete-branch": one("Deletes the branch of, and closes,", "关闭", " 并删除其分支"),
    "pr|mr close": one("Closes", "关闭"),
    "pr|mr create": on(`Opens a ${request}`, `创建${zhRequest}`),
    "mr merge": one("Merges", "合并"),
    "pr|mr checkout": [`Fetches and checks out the ${request} {1}`, `获取并检出${zhRequest} {1}`],
    "issue list|ls|status": on("Lists issues", "列出议题"),
    "issue view": on("Reads the issue {1}", "查看议题 {1}"),
    "issue create": on("Opens an issue[ “{-t --title}”]", "创建议题[“{-t --title}”]"),
    "issue comment|note": joined(on("Comments on the issue {1}", "评论议题 {1}"), SAYING),
    "issue close": on("Closes the issue {1}", "关闭议题 {1}"),
    "issue edit|update|reopen": on("Changes the issue {1}", "修改议题 {1}"),
    "run|ci list|ls": on("Lists CI runs", "列出 CI 运行记录"),
    "run|ci view|watch|status|trace": on("Reads the CI run[ {1}]", "查看 CI 运行记录[ {1}]"),
    "run rerun, workflow|ci run": on("Starts a CI run[ of {1}]", "启动 CI 运行[ {1}]"),
    "run cancel": on("Cancels the CI run[ {1}]", "取消 CI 运行[ {1}]"),
    "auth status": [`Shows who is logged in to ${site}`, `查看 ${site} 的登录状态`],
    search: on("Searches for {}", "搜索 {}"),
    "* list|ls|view|status": on("Looks up “{*}”", "查询“{*}”"),
  } satisfies Entry["says"];
  return {
    says,
    valued: "-R --repo -X --method -f -F --field --raw-field --input -H -q --jq --json -b --body -t --title",
  };
}

// biome-ignore format: a table
const COMPOSE: Entry["says"] = {
  "up|start|restart": ["Starts the project's containers[: {}]", "启动项目的容器[：{}]"],
  "down|stop": ["Stops the project's containers[: {}]", "停止项目的容器[：{}]"],
  "build|pull": ["Builds or downloads the project's images[: {}]", "构建或下载项目的镜像[：{}]"],
  "exec|run": ["Runs a command in the container {1}", "在容器 {1} 中运行命令"],
  "ps|logs|config": ["Looks at the project's containers: {*}", "查看项目的容器：{*}"],
};

// biome-ignore format: a table
export const services: Entries = {
  gh: forge("GitHub", ["pull request", "拉取请求"]),
  glab: forge("GitLab", ["merge request", "合并请求"]),
  "docker-compose": { valued: "-f --file -p -e -w -u", says: COMPOSE },
  "docker podman": {
    valued: "-f --file -p -e -w -u -v --name --network --platform --build-arg --env-file",
    says: {
      "build, buildx build": ["Builds a container image", "构建容器镜像"],
      run: ["Starts a container from the image {1}", "用镜像 {1} 启动容器"],
      exec: ["Runs a command in the container {1}", "在容器 {1} 中运行命令"],
      pull: ["Downloads the image {1}", "下载镜像 {1}"],
      "start|restart": ["Starts containers: {}", "启动容器：{}"],
      "stop|kill|rm": ["Stops or removes containers: {}", "停止或删除容器：{}"],
      "ps|images|logs|inspect|info|version|stats, image|container|volume|network ls": ["Looks at what {@} has: {*}", "查看 {@} 的状态：{*}"],
      ...Object.fromEntries(Object.entries(COMPOSE).map(([verbs, words]) => [`compose ${verbs}`, words])),
    },
  },
  "kubectl oc helm": { valued: "-n --namespace", says: { "get|describe|logs|top|list|status": ["Looks at a cluster: {*}", "查看集群：{*}"] } },
  "terraform tofu": {
    says: {
      plan: ["Works out which infrastructure would change", "推算哪些基础设施会被更改"],
      init: ["Downloads providers and modules, and sets up the backend", "下载提供程序和模块，并初始化后端"],
      validate: ["Checks the infrastructure's configuration", "检查基础设施的配置"],
    },
  },
  curl: {
    says: {
      "-X|--request": ["Sends a {-X --request} request to {}", "向 {} 发送 {-X --request} 请求"],
      "-d|--data|--data-raw|--data-binary|--data-urlencode|--json|-F|--form|-T|--upload-file": ["Sends data to {}", "向 {} 发送数据"],
      "!-K|--config": ["Requests {}", "请求 {}"],
    },
  },
  kill: { valued: "-s", says: { "!-l": ["Sends a signal to processes, which may end them[: {}]", "向进程发送信号，可能使其结束[：{}]"] } },
  "claude codex gemini copilot opencode": always(["Starts the coding agent {@}", "启动编程智能体 {@}"]),
  uuidgen: always(["Makes a random identifier", "生成随机标识符"]),
  "make gmake": { runsTasks: true, valued: "-C -f -I", says: { $: ["Builds the Makefile's default target", "构建 Makefile 的默认目标"], "": task("{}") } },
  "just task go-task poe": { runsTasks: true, says: { "-l|--list": ["Lists the project's tasks", "列出项目的任务"], "": task("{}") } },
  "mise rtx": {
    runsTasks: true,
    says: {
      "run|r": task("{1}"),
      "install|i|use": ["Installs tools with mise[: {}]", "用 mise 安装工具[：{}]"],
      "ls|list|current|which, tasks $, tasks ls|info": ["Asks mise about tools or tasks: {*}", "用 mise 查询工具或任务：{*}"],
    },
  },
};
