// What the person is told about secrets in prompts and in output.
import type { Phrase } from "../../system/language.ts";

export const exposed = (secrets: string, hasFailed: boolean): Phrase => ({
  en: `Pawl: a call ${hasFailed ? "that failed " : ""}printed a secret (${secrets}), and such output cannot be redacted. Consider replacing it.`,
  zh: `Pawl：一次${hasFailed ? "失败的" : ""}调用输出了密钥（${secrets}），而这类输出无法脱敏。建议更换该密钥。`,
});

export const linesKept = (secret: string): Phrase => ({
  en: `Pawl kept a background command's latest lines from the model, because they hold a secret (${secret}).`,
  zh: `后台命令最新的几行输出含有密钥（${secret}），Pawl 没有把它们交给模型。`,
});

export const promptStopped = (danger: Phrase, word: string): Phrase => ({
  en: `Pawl stopped this prompt [secrets.prompt]. ${danger.en} To send it as it is, add ${word} as its last word.`,
  zh: `Pawl 拦下了这条指令 [secrets.prompt]。${danger.zh}如果仍要原样发送，请在末尾加上 ${word}。`,
});

export const pasted = (secret: string): Phrase => ({
  en: `It holds a live credential (${secret}), which the model would receive. Put it in a file such as .env, and name the variable instead.`,
  zh: `其中含有真实的密钥（${secret}），模型会看到它。请把它放进 .env 之类的文件，指令里只写变量名。`,
});

export const attachedLeak = (file: string): Phrase => ({
  en: `@${file} would give the model a secret that is in that file. Name the file without the @, and the agent can read it with the secret hidden.`,
  zh: `@${file} 会把该文件中的密钥交给模型。请去掉 @ 只写文件名，智能体读取时密钥会被隐藏。`,
});

export const attachedSecretFile = (file: string, pawl: string): Phrase => ({
  en: `@${file} would give the model that file's secrets. Name the file without the @, and the agent can see its structure with \`${pawl} peek\`.`,
  zh: `@${file} 会把该文件中的密钥交给模型。请去掉 @ 只写文件名，智能体可以用 \`${pawl} peek\` 查看它的结构。`,
});
