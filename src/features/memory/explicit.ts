// Finds what the person said to remember, with no model.

import { ordersIn } from "../../assess/instructions/orders.ts";
import { isQuestion, LIST_ITEM, type Piece, piecesOf } from "../../assess/instructions/own-words.ts";
import { either, OPENING, standingIn } from "./standing.ts";

export interface Request {
  readonly text: string;
  /** The stretch of the message that asks for it. */
  readonly quote: string;
  readonly everywhere: boolean;
}

const EVERYWHERE = either(
  /\b(?:in|for|across|on) (?:all|every|any)(?: of)?(?: my)? (?:projects?|repos?|repositor(?:y|ies))\b|\bglobally\b/,
  /(?:所有|全部|任何|每个)的?(?:项目|仓库)/,
);

// A form has a "remember me" box, and "remember when" opens a story.
const ASKING = either(
  /remember\b(?![-_(.]|\s+(?:me|when(?! \w+ing\b)|what|how|why|where|who)\b)/,
  /(?:don['’]?t|do not|never) forget\b|(?:keep|bear) in mind\b|(?:make a note|memori[sz]e)(?= that| this|:)/,
  /(?:save|add|commit) (?:this |that )?to (?:your )?memory(?= that|:)/,
  /(?:(?:one|another|a few) (?:more )?things?|something) to (?:remember|keep in mind)(?: is)?(?= that|:)/,
  /(?:note )?for (?:the future|future reference|future sessions|next time)(?=[,:])/,
  /(?:记住|記住|记着|牢记|记一下|记下来|别忘[了记]|不要忘[了记]|別忘[了記])(?!了|(?:密码|我|登录状态)[”"」]? ?的?(?:功能|选项|按钮|复选框))/,
  /(?:记住了|记下|记录一下)(?=[：:，,])/,
  // 记得 also means "I recall".
  /记得(?![吗么不那你我有是昨前]|[之以]前|上[次回周个]|当[时初]|好像)/,
);

const JOINING = either(
  /[\s:,，：—–*-]+/,
  /that\b|to\b|for (?:next time|later|the future|future (?:sessions|reference))\b/,
  /(?:this|these|the following)(?: (?:rules?|things?|points?))?(?=\s*[:,—–]| - | for (?:next|later|(?:the )?future)|\.?$)/,
  /(?:这|以下|下面)[一两几]?[个点条件]?(?:规则|事)?(?=[：:，,。]|$)|一下|[啊哦哈呀](?=[，,：:])/,
);

const LEADING = new RegExp(`^[*]*${OPENING}{0,4}(?:${EVERYWHERE}[\\s,，]*)?${ASKING}${JOINING}{0,5}(.*)$`, "is");

/** Later in a sentence, only the forms that cannot end a description such as "it should validate and remember that". */
const LATER_CLAUSE = new RegExp(
  `${either(
    /(?<=[,;—]\s?(?:(?:but|and|so|also) )?)(?:please remember|(?:remember|don['’]?t forget|keep in mind)(?: that|:))/,
    /(?<=(?: and| but|,) )(?:please )?(?:remember|don['’]?t forget) (?:that|to|we|i)\b(?<!\b(?:should|must|can|will|to|it)\b.{3,200} (?:remember|forget) \w+)/,
    /(?<=[，；,\s])(?:请你?记住|记住(?:[：，:,]|不要|别|要|以后|我们|必须)|别忘了)/,
  )}.*`,
  "is",
);

/** "Remember that." or "…, remember that.", which point back. */
const TRAILING = new RegExp(
  `^(?:(.{6,}?)[,;，；—–-]\\s*)?${OPENING}{0,3}${either(/remember (?:that|this|it)(?: for (?:next time|the future|later))?(?:,? please)?/, /(?:记住|記住|记一下)(?:这一?点|这个|它|了)?/)}[.!。！]*$`,
  "is",
);

const LONGEST_SENTENCE = 2000;

/** What follows "Remember this:": a list, or else one sentence or block. */
function announced(following: readonly Piece[]): string[] {
  const end = following.findIndex(({ text }) => !LIST_ITEM.test(text));
  return following.slice(0, end < 0 ? undefined : Math.max(end, 1)).map(({ text }) => text);
}

export function requestsIn(message: string): Request[] {
  const pieces = piecesOf(message);
  const orders = new Set(ordersIn(message));
  const requests = pieces.flatMap(({ text: sentence, isOwn }, index) => {
    const bare = sentence.replace(LIST_ITEM, "");
    if (!isOwn || bare.length > LONGEST_SENTENCE || isQuestion(bare)) return [];
    const request = (text: string, quote: string): Request[] => {
      const everywhere = new RegExp(EVERYWHERE, "i").test(`${sentence} ${quote}`);
      const plain = text.replace(/[?？]$/, "").trim();
      return /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(plain) ? [{ text: plain, quote, everywhere }] : [];
    };
    const whole = (other: string, leadIn = ""): Request[] =>
      request(`${leadIn} ${other.replace(LIST_ITEM, "")}`, other);
    const following = (leadIn?: string): Request[] =>
      announced(pieces.slice(index + 1, index + 21)).flatMap((item) => whole(item, leadIn));

    const trailing = TRAILING.exec(bare);
    if (trailing?.[1]) return request(trailing[1], sentence);
    if (trailing) return index > 0 ? whole(pieces[index - 1]?.text ?? "") : following();
    const rest =
      (LEADING.exec(bare) ?? LEADING.exec(LATER_CLAUSE.exec(bare)?.[0] ?? ""))?.[1] ??
      standingIn(bare, orders.has(bare));
    if (rest === undefined || (/[?？]$/.test(bare) && /^(?:if|whether)\b/i.test(rest))) return [];
    if (/^[.。]?$/.test(rest)) return following();
    // "Remember that we deploy with:" is half of each thing that follows.
    return /[:：]$/.test(rest) ? following(rest) : request(rest, sentence);
  });
  return [...new Map(requests.map((request) => [request.text, request])).values()];
}
