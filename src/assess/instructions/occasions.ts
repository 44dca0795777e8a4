// Tells a heading or a lead-in that limits what follows to some occasion from one that only names a topic.
import { anyOf } from "../../system/patterns.ts";

const CONDITION = anyOf(
  /^\W*(?:if|when(?:ever)?|while|during|unless|until)\b/,
  /\bonly (?:if|when|while|during|for|on|in)\b|\bappl(?:y|ies) (?:only|when|if|to)\b/,
  /\b(?:plan(?:ning)?|review|read-only|ask|research) mode\b/,
  /^\W*(?:如果|若|仅[在当限])|(?:时|期间)[:：]?$/,
);

/** An agent is always at one of these, so they limit nothing. */
const USUAL_WORK = anyOf(
  /^\W*(?:if|when(?:ever)?|while) (?:you(?:'re| are)? |asked to |you need to )?(?:mak|writ|edit|modif|chang|updat|add|creat|generat|implement|contribut|develop|cod|commit|push|open|submit|prepar|run|test|us|fix)/,
  /^\W*(?:when|while) (?:you(?:'re| are)? )?work(?:ing)?(?: (?:on|in|with) (?:this|the) (?:repo|project|code)\w*)?\W*$/,
  /(?:提交|修改|编写|开发|编码|创建|生成|执行|运行|推送).{0,10}时/,
);

const OUTDATED =
  /\bno longer appl|\b(?:old|former|obsolete|outdated|superseded) (?:rule|instruction|polic|convention)|已废弃|不再适用/i;

export const setsOccasion = (lead: string): boolean =>
  OUTDATED.test(lead) || (CONDITION.test(lead) && !USUAL_WORK.test(lead));
