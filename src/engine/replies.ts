import type { Point, ReplyOf } from "./points.ts";

type Reply = Readonly<Record<string, unknown>>;

interface Form {
  /** As a hook's author would write it. */
  readonly words: string;
  fits(reply: Reply): boolean;
}

const FIELDS = {
  content: () => true,
  model: () => true,
  isError: (value: unknown) => typeof value === "boolean",
  context: (value: unknown) => typeof value === "string",
  messages: Array.isArray,
};

const reasoned = (kind: string): Form => ({
  words: `${kind}(reason)`,
  fits: (reply) => reply.kind === kind && typeof reply.reason === "string",
});

/** Any of these fields and no other, so that a misspelt one is not passed over in silence. */
const changing = (...keys: (keyof typeof FIELDS)[]): Form => ({
  words: `{ ${keys.join(", ")} }`,
  fits: (reply) =>
    Object.entries(reply).every(([name, value]) =>
      keys.some((key) => key === name && (value === undefined || FIELDS[key](value))),
    ),
});

const DENY = reasoned("deny");
const STOP = reasoned("stop");
const REWRITE: Form = { words: "rewrite(input)", fits: (reply) => reply.kind === "rewrite" };
const ADDITION = changing("context");

const FORMS: Readonly<Record<Point, readonly Form[]>> = {
  beforeToolCall: [DENY, reasoned("ask"), REWRITE],
  afterToolCall: [changing("content", "isError", "context"), STOP],
  shouldStopAfterTurn: [DENY, STOP],
  prepareNextTurn: [changing("model", "messages", "context")],
  convertToLlm: [changing("messages")],
  onSessionStart: [ADDITION],
  onTurnStart: [],
  onSessionEnd: [],
  beforePrompt: [DENY, ADDITION],
  beforeCompact: [DENY, ADDITION],
  beforeConfigChange: [DENY],
  onHostEvent: [DENY, ADDITION],
};

/** Throws when a reply means nothing at its point. The error quotes no value, which may be just what was to be hidden. */
export function checkReply<P extends Point>(point: P, reply: NonNullable<unknown>): ReplyOf<P> {
  const forms = FORMS[point];
  const type = Object.prototype.toString.call(reply).slice("[object ".length, -1).toLowerCase();
  if (type === "object" && forms.some(({ fits }) => fits(reply as Reply))) return reply as ReplyOf<P>;
  const shape = type === "object" ? `{ ${Object.keys(reply).slice(0, 8).join(", ")} }` : `a value of type ${type}`;
  const choices = ["nothing", ...forms.map(({ words }) => words)].join(" or ");
  throw new TypeError(`it replied ${shape}, which means nothing here. It may reply ${choices}`);
}
