// What the programs that only read are reading.

import type { Entries, Entry, Words } from "./words.ts";

const reading = (says: Entry["says"], valued?: string): Entry => ({ whenReading: true, valued, says });

/** Where the effects name the files, this adds nothing. */
export const READS_FILES: Words = ["Reads {}", "读取 {}"];

/** Its first operand is a program, and not a file. */
export const READS_LATER_FILES: Words = ["Reads {2}", "读取 {2}"];

const SEARCH_OPTIONS = "-e --regexp -A -B -C -m --include --exclude --exclude-dir";

// biome-ignore format: a table
export const readers: Entries = {
  git: reading({
    status: ["Shows which files have changed[ in {}]", "查看[ {} 中]哪些文件有改动"],
    "diff --cached|--staged": ["Shows the staged changes[: {}]", "查看已暂存的改动[：{}]"],
    "diff $": ["Shows the changes that are not staged", "查看尚未暂存的改动"],
    "diff|diff-tree|diff-index|range-diff": ["Shows differences in git: {}", "查看 git 中的差异：{}"],
    "log|shortlog|rev-list|cherry": ["Lists commits[: {}]", "列出提交[：{}]"],
    "show $": ["Shows the last commit", "查看最近一次提交"],
    "show|cat-file": ["Reads from git's history[: {}]", "读取 git 历史中的内容[：{}]"],
    "blame|annotate": ["Shows who last changed each line of {}", "查看 {} 每一行的最后修改者"],
    grep: ["Searches the repository for “{1}”[ in {2}]", "在仓库中搜索“{1}”[，范围 {2}]"],
    "ls-files|ls-tree": ["Lists the files that git has[: {}]", "列出 git 中的文件[：{}]"],
    "branch --show-current": ["Shows the current branch", "查看当前分支"],
    "branch|tag|show-ref|for-each-ref !--dry-run": ["Lists branches or tags[: {}]", "列出分支或标签[：{}]"],
    "ls-remote": ["Lists a remote's branches and tags[: {}]", "列出远程仓库的分支和标签[：{}]"],
    "rev-parse|describe|name-rev|merge-base": ["Looks up a commit, a name or a path in git[: {}]", "在 git 中查询提交、名称或路径[：{}]"],
    "config|remote !--dry-run": ["Reads git's settings: {*}", "读取 git 设置：{*}"],
    "": ["Looks at the repository: git {*}", "查看仓库：git {*}"],
  }, "--format --grep --author --since --until --after --before -S -G -L -A -B -C"),
  "ls tree": reading({ $: ["Lists the files in the current folder", "列出当前目录中的文件"], "": ["Lists the files in {}", "列出 {} 中的文件"] }, "-I"),
  "grep egrep fgrep": reading({
    "-e|--regexp": ["Searches {} for “{-e --regexp}”", "在 {} 中搜索“{-e --regexp}”"],
    "": ["Searches {2} for “{1}”", "在 {2} 中搜索“{1}”"],
  }, SEARCH_OPTIONS),
  "rg ag": reading({
    "--files": ["Lists the files[ in {}]", "列出[ {} 中的]文件"],
    "-e|--regexp": ["Searches[ {}] for “{-e --regexp}”", "[在 {} 中]搜索“{-e --regexp}”"],
    "": ["Searches[ {2}] for “{1}”", "[在 {2} 中]搜索“{1}”"],
  }, `${SEARCH_OPTIONS} -g --glob -t --type -T`),
  find: { ...reading({ "": ["Looks for files[ named {-name -iname}][ in {1}]", "[在 {1} 中]查找文件[，名称为 {-name -iname}]"] }, "-name -iname -type -path"), singleDash: true },
  "fd fdfind": reading({ "": ["Looks for files[ named {1}][ in {2}]", "[在 {2} 中]查找文件[，名称为 {1}]"] }, "-e -t -E"),
  "cat head tail less bat wc nl sort cut diff cmp": reading({ "": READS_FILES }),
  "sed awk jq yq": reading({ "!-e|-f|--arg|--argjson": READS_LATER_FILES }, "-F -v"),
  "stat file du": reading({ "": ["Looks at the size or kind of {}", "查看 {} 的大小或类型"] }, "-c -f"),
  "md5 md5sum shasum sha1sum sha256sum": reading({ "": ["Works out the checksum of {}", "计算 {} 的校验和"] }, "-a"),
  "which whereis type": reading({ "": ["Looks for the program {}", "查找程序 {}"] }),
  "ps pgrep lsof": reading({ "": ["Lists running processes, or what they have open", "列出运行中的进程或其打开的资源"] }),
  pwd: reading({ "": ["Shows the current folder", "显示当前目录"] }),
};
