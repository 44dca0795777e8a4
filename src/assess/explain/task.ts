import type { Caller } from "../../protocol/caller.ts";
import { sessionRecords } from "../../records/journal/reader.ts";
import { MACHINE_PROMPT } from "../../records/journal/record.ts";
import { oneLine } from "../../system/text.ts";
import { wordSet } from "../../system/values.ts";

const PROMPTS_BACK = 10;

const GO_AHEAD = wordSet(`
  y yes yeah yep ok okay sure fine good great please thanks thank you go on ahead continue proceed do it that keep going
  carry try again retry sounds looks lgtm approved
`);
const CHINESE_GO_AHEAD = /好的|可以|没问题|继续|同意|谢谢|重试|再试一次|[好是对行嗯请吧的]/g;

/** Whether a prompt only tells the agent to go on, so that the task before it still holds. */
export function isGoAhead(prompt: string): boolean {
  const words =
    prompt
      .toLowerCase()
      .replace(CHINESE_GO_AHEAD, " ")
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.every((word) => GO_AHEAD.has(word));
}

/** What the person last asked of this session. The journal has masked it. */
export function taskIn({ place, session }: Caller): string | undefined {
  const prompts: string[] = [];
  for (const { summary, verdict } of sessionRecords(place.state, session, "beforePrompt")) {
    if (summary === MACHINE_PROMPT || verdict === "deny") continue;
    if (prompts.push(summary) >= PROMPTS_BACK || !isGoAhead(summary)) break;
  }
  const task = prompts.find((prompt) => !isGoAhead(prompt)) ?? prompts[0];
  return task && oneLine(task, 300);
}
