// The words that instructions are made of, in English and Chinese. Commas separate phrases, each of which is a small
// regular expression. The longest match wins, and a word that is not here is unknown, which is what keeps rules out.
import type { Act } from "../../engine/effects.ts";

const PERSON = "(?:the )?(?:user|me|us|human|maintainers?|owner|first)";
const LEAVE = "(?:permission|approval|consent|confirmation|authori[sz]ation|sign-off|go-ahead|discussion)";
const ASKS = String.raw`(?:ask|request|instruct|told|tell|say|direct|approv|permi|confirm|authori[sz]|want)\w*`;
const SOME_WORDS = String.raw`(?:[\w'-]+ ){0,6}?`;
const REST = "[^,;.:()—]*";
const 许可 = "(?:许可|允许|同意|确认|批准|授权|要求|指示|指令|请求|询问|告知)";
const 几个字 = "[^，。；]{0,12}?";

/** What a clause wants. */
const MOODS = {
  no: `never(?: ever)?, do not(?: ever)?, don'?t(?: ever)?, (?:must|should|shall|may) (?:not|never), (?:must|should)n't, cannot,
    avoid, refrain from, hold off(?: on)?, (?:i|we) (?:don'?t|do not) want you(?: to)?, under no circumstances?, let's not, (?:are|is) not to,
    (?:(?:is|are) )?(?:strictly |absolutely )?(?:forbidden|prohibited|banned|disallowed)(?: from| to)?,
    (?:(?:is|are) )?(?:not|never) (?:allowed|permitted)(?: to)?, (?:is|are) not supported, (?<=^|[,;:.(—-] ?)no(?: more)?(?= ), don'?ts,
    (?<=^|[,;:] ?)stop(?= \\w+ing), ❌, 🚫, ⛔, ✗, 禁止, 严禁, 禁用, 不要, 不得, 不准, 不许, 不允许, 不可以?, 不能, 不应该?, 切勿, 请勿,
    勿, 绝不, 决不, 永不, 避免, 不用(?= ?[\`a-z]), 不再, 先不, 暂不, 暂时不, 不(?=使用|手动|直接|主动|自动|提交|修改|执行), (?<![特分区类级识个差性告])别(?![的人名处])`,
  /** A ban on editing, in one word. */
  "hands-off": `read-?only, off[- ]limits, hands off, stay (?:out of|away from), keep (?:out of|away from), immutable,
    (?<=leave .{1,80})(?:alone|untouched|as it is|as is), 只读, 不可变`,
  /** Turns a ban into a question. */
  unasked: `(?:unless|except (?:when|if)) ${SOME_WORDS}${ASKS}${REST}, without ${SOME_WORDS}(?:${LEAVE}|${ASKS}|checking with)${REST},
    automatically, proactively, autonomously, unprompted, on your own(?: initiative)?, auto-?,
    除非${几个字}${许可}[^，。；]*, (?:未经|未得到?|未获得?|在?没有)${几个字}${许可}(?:的情况下|之?前|时)?, 自动, 主动, 擅自, 自行, 私自, 随意`,
  until: `(?:until|till|before) (?:i|the user|you(?:'re| are)? (?:told|asked|hear))\\b${REST}, until (?:told|asked|further notice)${REST},
    (?:在|等|直到)我${几个字}(?:之前|以前|为止|前)`,
  ask: `(?:ask|check with|confirm|confirm with|consult)(?: ${PERSON})?(?: first| for (?:\\w+ )?${LEAVE})? before(?: you)?, ask(?: ${PERSON})? first,
    (?:get|obtain|seek|wait for|requires?|requiring|needs?|ask for) ${SOME_WORDS}${LEAVE}(?: from ${PERSON})?(?: before| first| to| for)?,
    ${LEAVE} (?:is )?(?:required|needed), (?<=\\bonly\\b.{0,60})(?:when|if|after|on|upon|with) ${SOME_WORDS}(?:${ASKS}|${LEAVE})${REST},
    之?前?(?:必须|需要?|要|请|务必|应)?先?(?:征得|征求|获得|得到|经过?|取得)${几个字}(?:${许可}|意见)后?, 之?前?(?:必须|需要?|要|请|务必|应)先?(?:询问|问|[向和与跟](?:用户|我)确认)(?:用户|我)?,
    之?前?先(?:询问|问|[向和与跟]?(?:用户|我)?确认)(?:用户|我)?(?:一下)?, 需要?(?:用户|人工)(?:明确)?${许可}, (?:仅|只有?)[在当]?用户${几个字}${许可}[时后]才?能?`,
  must: `always, only, must, exclusively, (?:is |are )?(?:required|mandatory), ✅, 必须, 务必, 始终, 总是, 一律, 统一, 只能?, 仅, 强制`,
  may: `you (?:can|may|are (?:free|allowed) to), you're (?:free|allowed|good) to, feel free to, go ahead(?: and)?, (?:it's |is |are )?(?:ok|okay|fine|safe) to,
    (?:is|are) (?:ok|okay|fine|allowed)(?: now| again)?, ready to, time to, (?:lift|drop|remove|forget) (?:the|that|my) (?:ban|rule|restriction) (?:on|about),
    可以, 允许你?, 随便, 尽管`,
  prefer: `prefer(?:red|ably)?, favou?r, recommended, (?:when|where|if) possible, ideally, try (?:not )?to, generally, usually, optional(?:ly)?, by default,
    优先, 尽量, 建议, 推荐`,
  /** Comes before what is not to be used. */
  over: "instead of, rather than, in place of, (?:and |but )?not, over, 而不是, 而非, 不是, 代替, 替代, 取代",
  /** Says how things are, and forbids nothing. */
  fact: "(?:does|did|is|are|was|were|will|would|could|might|has|have|need) (?:not|never), (?:does|did|is|are|wo|has|have)n't, no longer",
  instead: "instead, 改用, 改为, 而是, 而应",
  /** What follows is a reason, and changes nothing. */
  because: `because, since, as (?=it|they|this|these|that|other), so that, which, to (?:avoid|prevent), otherwise, or (?=it|they|you),
    (?:it|they)(?:'s|'re| is| are| will| gets?), 等(?=[^，。]{2,14}(?:操作|命令|工具)), 因为, 以免, 以防, 避免(?=造成|导致|引起), 会(?:被|导致)`,
  /** What follows is a condition that a hook cannot check. */
  if: `if, when, whenever, while, during, before, after, until, unless, once, in case, 如果, 若, 当, 假如, 除非, 时, 期间, 之?前, 之?后, 的话`,
} as const;

const VERBS = {
  run: "runs?, running, execut(?:e|ed|ing), invok(?:e|ed|ing), 运行, 执行, 跑",
  use: `use, used, using, call(?:ing)?, pass(?:ing)?, prefix(?:ed)?, follow(?:s|ing)?, switch(?:ing)? to, stick (?:to|with), via, through,
    使用, 用, 调用, 切换到?, 通过, 采用, 遵循, 遵守, 符合, 带上?`,
  /** A statement of fact, which asks for less than an order does. */
  uses: "uses, (?:is|are) managed (?:by|with), package manage(?:r|ment), 包管理(?:器|工具)?",
  edit: `(?:hand-)?edit(?:s|ed|ing)?, modif(?:y|ied|ying), change, changed, changing, alter(?:ed|ing)?, updat(?:e|ed|ing), overwrit(?:e|ten|ing),
    (?<=^|^any |^all |no (?:direct )?)(?:changes|edits|modifications) to, work(?:ing)?(?= (?:directly )?on .?ma), 开发(?=$|[。，；]),
    patch(?:ing)?, rewrite, mak(?:e|ing) (?:any )?(?:manual |direct )?(?:changes|edits|modifications)(?: to)?, writ(?:e|ing) (?:to|in|into),
    修改, 编辑, 改动, 更改, 变更, 更新, 覆盖, 改写, 手改, 改`,
  touch: "touch(?:ed|ing)?, mess(?:ing)? with, 动, 碰, 触碰",
  create: "creat(?:e|ed|ing), writ(?:e|ing), generate, (?:add|adding) new, 创建, 新建, 新增, 生成, 编写",
  delete: "delet(?:e|ed|ing), remov(?:e|ed|ing), renam(?:e|ed|ing), mov(?:e|ed|ing), 删除, 删掉, 删, 移除",
  read: "read(?:ing)?(?: from)?, open(?:ing)?, access(?:ing)?, look(?:ing)? (?:at|in|into), view(?:ing)?, 读取, 阅读, 查看, 访问, 读, 看",
  add: `add(?:ed|ing)?, includ(?:e|ed), put(?:ting)?, mention(?:s|ing)?, append(?:ing)?, introduc(?:e|ing), insert, contain, sign,
    添加, 加入, 加上?, 包含, 附加, 附带, 引入, 出现, 写入?, 提及`,
} as const;

const NOUNS = {
  message: `(?:git )?commit (?:messages?|bod(?:y|ies)|titles?|subjects?|trailers?), (?<=(?:in|to|from|or|and|for) (?:the |your |any |all |git )?)commits,
    (?:pr|pull request) (?:descriptions?|titles?|bod(?:y|ies)|messages?), (?<=(?:in|to|or|and) )(?:prs|pull requests),
    (?:git |commit )?提交(?:信息|消息|说明|记录), commit ?(?:信息|消息), pr ?(?:描述|标题)`,
  attribution: `co-?author(?:ed|s|ship|ing)?(?:[- ]by)?, (?:ai|agent|llm|assistant|claude(?: code)?)[- ](?:attributions?|signatures?|credits?|footers?),
    generated (?:with|by) \\[?(?:claude|ai)\\b(?: code)?, attribution, (?<=mention(?:ing)? )(?:ai|llms?), (?:ai|claude) ?(?:署名|签名|标识), 共同作者, 署名`,
  assistant: "claude(?: code)?(?! (?:code )?(?:should|must|may)), anthropic",
  "sign-off": "sign(?:ed)?[- ]off(?:[- ]by)?, dco",
  emoji: "emojis?, 表情符号",
  conventional: "conventional[- ]commits?, semantic commits?(?: messages?)?, 约定式提交",
  branch: "branch(?:es)?, 分支",
  main: "main, master, trunk, develop, (?:main|default|protected) branch(?:es)?, 主分支, 主干",
  "own-branch": `(?:work|develop) (?:on|in) (?:a |an )?(?:new |separate |dedicated )?(?:feature |topic )?branch(?:es)?,
    (?:create|use) (?:a )?(?:new )?(?:feature|topic) branch(?:es)?(?: for (?:all|every|each|any) \\w+)?, create (?:a )?(?:new )?branch(?= before (?:mak|start)| for (?:all|every|each|any)), 在(?:功能|特性|新)分支上?(?:开发|进行|工作)`,
  generated: `(?:auto-?|automatically |machine-|code-)?generated, vendored, third-party, build (?:outputs?|artifacts?), compiled,
    自动生成的?, 生成的, 生成(?:文件|代码|产物|物), (?:构建|编译)产物, 第三方`,
  existing:
    "existing, old, past, previous, (?:already[- ])?(?:applied|merged|released|shipped), (?:that|which|once (?:it|they)) (?:has|have|is|are) (?:already )?(?:been )?(?:applied|merged|released|shipped), 已有的?, 现有的?, 已存在的?, 历史, 已(?:应用|执行|发布)的?",
  files:
    "files?, folders?, director(?:y|ies), dirs?, contents?, paths?, submodules?, trees?, 文件夹?, 目录, 内容, 路径",
  /** Whatever there is. */
  stuff: "anything, everything, code, changes, work, stuff, 任何(?:东西|内容)?, 代码, 东西",
  it: "it, them, this, that, these, those, here, 它们?, 这些?个?, 该, 此, 其",
  we: "i(?:'ll|'m|'ve|'d)?, we(?:'ll|'re|'ve)?, 我们?",
} as const;

const GLUE = {
  direct: "directly, direct, manually, manual, by hand, bare, raw, plain, straight, 直接, 手动, 手工, 裸",
  like: "like, such as, e\\.?g\\.?, for example, including, i\\.e\\., 例如, 比如, 如, 包括",
  except: "except(?: for)?, other than, apart from, excluding, 除了?",
  with: "with",
  without: "without, 不带, 不加",
  in: "in, inside, under, within, into, on, onto, at, 在, 中, 里面?, 内, 下面?, 上, 到, 至, 向, 往",
  to: "to, for, against",
  from: "from, by, see, 由, 根据, 从, 见, 参考",
  and: "and, or, nor, and/or, then, &, /, 或者?, 和, 与, 以?及, 并且?, 然后, 、",
  filler: `a, an, the, any, all, of, your, my, our, its, you, yourself, agents?, ai, assistants?, claude(?: code)?(?= (?:should|must|may)), be, is, are, do, also, just, even, ever, please, pls, new,
    treat, as(?= read), ending (?:in|with), matching, suffix, extension, with the(?= \\S+ (?:suffix|extension)),
    (?:during|in|for) (?:local |normal )?development, 在?代码中, 类型, system, 系统, 才, should, accidentally, attempt to, strictly, absolutely, really, yet, now, again, anymore, for now, right now, for the moment, today, at all, either, too, but, and also, ok(?:ay)?, so, oh,
    yes, yeah, yep, sure, great, though, leave(?= .{1,80}(?:alone|untouched|as it is|as is)), (?:when|once) (?:you(?:'re| are) )?(?:done|finished), afterwards, after that,
    (?:修|改|做|写|弄)(?:好|完)了?(?:[之以]?后)?, 但是?, 不过, let's, can you, could you, make sure(?: to| you)?, up, etc\\.?, important, critical, note, warning, rules?, under any circumstances?, for any reason,
    commands?, flags?, options?, tools?, cli, syntax, operations?, actions?, statements?, comments?, types?, keywords?, lines?, trailers?, following, things, what,
    (?:in|for|on) (?:this|the) (?:repo(?:sitory)?|project|codebase|session|workspace|monorepo), this (?:repo(?:sitory)?|project|codebase), in your (?:responses?|repl(?:y|ies)|work), (?:on|to|in|with|using) git, locally,
    (?:the |a )?remotes?(?: repo(?:sitory)?)?, origin, github, upstream, version control, (?:the )?repo(?:sitory)?, in production code, wrapper,
    请, 你, 的, 了, 吧, 啊, 哦, 也, 都, 还, 再, 先, 就, 把, 对, 去, 来, 要, 是, 为, 等, 一下, 帮我, 现在, 暂时, 目前, 永远, 绝对, 千万, 严格, 一定, 所有, 进行, 否则, 默认, 应该?, 以下, 下列,
    本?(?:项目|仓库), 命令, 参数, 选项, 操作, 事项, 行为, 工具, 关键词, 规范, 远程(?:仓库)?, 远端, 注意, 重要, 好的?, 新的?`,
} as const;

export const WORDS = { ...MOODS, ...VERBS, ...NOUNS, ...GLUE };

const A = "(?:a |an |any |the |your |new |a new |any new )?";
const REQUESTS = "(?:prs?|pull[- ]requests?|merge requests?)";
const PACKAGES =
  "(?:(?:(?:npm|node|js|python|pip|go|rust|cargo|ruby|php|composer|maven|gradle) |external |third-party |additional |extra |production |runtime )?(?:dependenc(?:y|ies)|packages?|deps|librar(?:y|ies)|crates?|gems?))";
const MAKES = "(?:perform(?:ing)?|creat(?:e|ing)|mak(?:e|ing)|open(?:ing)?|submit(?:ting)?|rais(?:e|ing))";
const RUNS = "(?:run(?:ning)?|execut(?:e|ing)|start(?:ing)?|launch(?:ing)?)";

export const ACT_WORDS: Readonly<Record<Act, string>> = {
  stage: "stag(?:e|ing)(?: files)?, 暂存",
  "stage-all": "(?:stag(?:e|ing)|commit(?:ting)?) (?:everything|all (?:the )?(?:files?|changes))",
  commit: `commit(?:s|ted|ting)?, ${MAKES} ${A}(?:git )?commits?, check(?:ed|ing)? (?:it |anything )?in, (?:git ?)?提交, 提(?=到 ?(?:ma|主))`,
  amend: `amend(?:s|ing)?(?: ${A}(?:existing |previous |last )?commits?)?`,
  push: "push(?:es|ed|ing)?(?: commits)?, (?:git ?)?推送, 推(?=到|上去|代码)",
  "force-push": "force[- ]?push(?:es|ed|ing)?, 强制推送, 强推, 强制 ?push",
  pull: "pull(?:ing)?(?! requests?), 拉取",
  merge: "merg(?:e|ing), 合并",
  rebase: "rebas(?:e|ing), 变基",
  stash: "stash(?:ing)?",
  tag: `tag(?:ging)?(?: releases?)?, ${MAKES} ${A}(?:git )?tags?, (?:打|创建) ?(?:tag|标签)`,
  "switch-branch": `(?:switch(?:ing)?|chang(?:e|ing)|check(?:ing)? ?out) (?:to )?(?:the |other |another |a different |git )?branch(?:es)?, 切换?分支`,
  "create-branch": `${MAKES} ${A}(?:git )?branch(?:es)?, (?:创建|新建|开)新?的?分支`,
  "delete-branch": `delet(?:e|ing) ${A}branch(?:es)?, 删除?分支`,
  "open-pull-request": `${MAKES} ${A}${REQUESTS}, (?:创建|提交?|发起?|开) ?(?:pr|mr|合并请求)`,
  "merge-pull-request": `merg(?:e|ing) ${A}(?:own )?${REQUESTS}, 合并 ?(?:pr|mr)`,
  "open-issue": `(?:${MAKES}|fil(?:e|ing)) ${A}(?:github )?issues?, (?:创建|提交?) ?issue`,
  comment: `(?:comment(?:ing)?|post(?:ing)? ${A}comments?) on ${A}(?:github )?(?:issues?|${REQUESTS})(?: or (?:issues?|${REQUESTS}))?`,
  publish: `publish(?:ing)?(?: ${A}(?:packages?|releases?))?(?: to (?:npm|pypi))?, (?:${MAKES}|cut) ${A}releases?, 发布(?:新?版本)?, 发版`,
  deploy: "deploy(?:ing)?, 部署",
  install: `install(?:ing)? (?:anything|things), 安装(?=任何东西)`,
  "add-dependency": `(?:add(?:ing)?|install(?:ing)?|introduc(?:e|ing)) ${A}${PACKAGES}, (?:chang(?:e|ing)|modify(?:ing)?) (?:the )?(?:\\w+'s )?dependencies,
    (?:添加|安装|引入|新增|加|装)(?:任何)?新?的?(?:第三方)?(?:依赖[包库项]?|库|包)`,
  test: `${RUNS} (?:the |any )?tests, (?:运行|执行|跑)测试`,
  "test-all": `${RUNS} (?:(?:the |a )?(?:full|entire|whole|complete) (?:\\w+ )?(?:test[- ]?)?suites?|all (?:of )?(?:the )?tests(?: at once)?),
    (?:运行|执行|跑)(?:全量|全部|所有|完整的?|整个)测试(?:套件)?`,
  build: `${RUNS} (?:the |a )?builds?(?: commands?)?, build(?:ing)?(?: the (?:project|app))?, (?:运行|执行)?(?:构建|编译|打包)`,
  serve: `${RUNS} ${A}(?:dev(?:elopment)? |local )?servers?, (?:启动|运行)(?:开发|本地)?(?:服务器?| ?dev server)`,
  migrate: `(?:${RUNS}|apply(?:ing)?) ${A}(?:database |db )?migrations?, (?:运行|执行|跑)(?:数据库)?迁移`,
};

export const TEST_PATHS = ["test", "tests", "__tests__", "spec", "*.test.*", "*.spec.*", "*_test.*", "test_*.py"];

/** Files that people name by what they are. */
export const NAMED_PATHS: Readonly<Record<string, readonly string[]>> = {
  "lock ?files?, lock-files?, 锁文件, lock ?文件": ["*.lock", "*-lock.json", "*-lock.yaml", "bun.lockb", "go.sum"],
  "(?:database |db )?migrations?(?: files?| scripts?)?, (?:数据库)?迁移(?:文件|脚本)": ["migrations", "**/db/migrate"],
  "(?:ci(?:/cd)?|github(?: actions)?) (?:workflows?|pipelines?|config(?:uration)?s?), ci ?(?:配置|工作流)": [
    ".github/workflows",
    ".gitlab-ci.yml",
  ],
  "change ?logs?, 更新日志": ["CHANGELOG.md"],
  readme: ["README.md"],
  "snapshots?(?: files?)?, 快照文件": ["*.snap"],
  "(?:documentation|markdown) files?, (?:markdown|md) ?(?:文档|文件)": ["*.md"],
  "tests, test files, 测试(?:文件|用例|代码)": TEST_PATHS,
  node_modules: ["node_modules"],
  dockerfile: ["Dockerfile"],
  makefile: ["Makefile"],
};

/** Commands that people name by what they do. */
export const NAMED_COMMANDS: Readonly<Record<string, string>> = {
  [`${MAKES} ${A}draft ${REQUESTS}, ${MAKES} ${A}${REQUESTS} (?:as (?:a )?drafts?|in draft mode)`]:
    "gh pr create --draft",
  [`(?:updat(?:e|ing)|chang(?:e|ing)|modify(?:ing)?) ${A}git config(?:uration)?`]: "git config",
  "install(?:ing)? (?:\\w+ )?(?:packages|dependencies|anything|tools) globally, 全局安装(?:依赖|包)": "npm install -g",
  "hard[- ]resets?, 硬重置": "git reset --hard",
  "interactive rebases?": "git rebase -i",
  "(?:skip|bypass|disable)(?:p?ing)? (?:the |any )?(?:git |pre-?commit |commit )?hooks, (?:跳过|绕过) ?(?:git )?(?:hooks?|钩子)":
    "--no-verify",
};
