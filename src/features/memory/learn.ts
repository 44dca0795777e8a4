import type { EventContext } from "../../assess/assessment.ts";
import { sentencesOf } from "../../assess/instructions/own-words.ts";
import type { Part } from "../../protocol/conversation.ts";
import { whyNoModel } from "../../system/models/consent.ts";
import type { Usage } from "../../system/models/model.ts";
import { clip } from "../../system/text.ts";
import { askForProposals, proposalsIn } from "./distil.ts";
import { type Proven, proven } from "./evidence.ts";
import { noteHeard } from "./heard.ts";
import { type Message, type Prose, readProse } from "./prose.ts";
import { projectScope, type Scope, scopesAt, userScope } from "./scope.ts";
import { forgottenIn, type Lesson, MAX_TEXT, type Memory, memoriesIn, remember } from "./store.ts";
import { keyOf, overturnedBy } from "./terms.ts";

/** How far a run has got. It is filled in as the run goes, so that one that fails can still say. */
export interface Tally {
  readonly saved: Set<string>;
  rejected: number;
  usage?: Usage;
}

interface Filed {
  readonly scope: Scope;
  readonly lesson: Lesson;
}

type Substance = Pick<Lesson, "kind" | "text" | "quote" | "origin">;

function file({ place, session }: EventContext, message: Message, everywhere: boolean, substance: Substance): Filed {
  const { speaker, at, cwd } = message;
  const around = sentencesOf(message.text).filter(
    (each) => each.includes(substance.quote) || substance.quote.includes(each),
  );
  const source = { host: session.host, session: session.id };
  const [text, quote] = [clip(substance.text, MAX_TEXT), substance.quote.slice(0, MAX_TEXT * 2)];
  return {
    scope: everywhere ? userScope(place) : projectScope(place, cwd),
    lesson: { ...substance, text, quote, speaker, at, source, sentences: around.map(keyOf) },
  };
}

const told = (ctx: EventContext, { requests }: Prose): Filed[] =>
  requests.map(({ text, quote, everywhere, message }) =>
    file(ctx, message, everywhere, { kind: "note", text, quote, origin: "told" }),
  );

/** Each lesson, with the ids of the earlier ones in its scope that its own words turn away from. */
function withReplaced(filed: readonly Filed[]): Filed[] {
  return filed.map(({ scope, lesson }, index) => {
    const isOverturned = overturnedBy(lesson.text);
    if (!isOverturned) return { scope, lesson };
    const sameSession = filed.slice(0, index).flatMap((each) => (each.scope.dir === scope.dir ? each.lesson : []));
    const replaces = [...memoriesIn([scope]), ...sameSession]
      .filter(({ text, at }) => at <= lesson.at && isOverturned(text))
      .map(({ text }) => keyOf(text));
    return { scope, lesson: replaces.length > 0 ? { ...lesson, replaces: [...new Set(replaces)] } : lesson };
  });
}

/** Where the person's own words are kept already, the model only adds what they replace. */
function distilled(ctx: EventContext, proposal: Proven, kept: readonly Filed[], known: readonly Memory[]): Filed[] {
  const { kind, text, quote, message } = proposal;
  const replaced = known.filter(({ id }) => proposal.replaces.includes(id));
  // A session that is learned from late must not bring back what a later one has overturned.
  if (replaced.some(({ at }) => at > message.at)) return [];
  const twin = kept.find(
    ({ lesson }) => lesson.at === message.at && (lesson.quote.includes(quote) || quote.includes(lesson.quote)),
  );
  const { scope, lesson } =
    twin ?? file(ctx, message, proposal.scope === "user", { kind, text, quote, origin: "distilled" });
  const replaces = replaced.map(({ id }) => id).filter((id) => id !== keyOf(lesson.text));
  if (replaces.length === 0) return [{ scope, lesson }];
  // A memory is replaced in its own scope, so what the person changes of a user-wide one is changed everywhere.
  const scopes = [scope, ...(message.speaker === "person" ? replaced.map((memory) => memory.scope) : [])];
  return scopes.map((each) => ({ scope: each, lesson: { ...lesson, replaces } }));
}

function save({ place }: EventContext, filed: readonly Filed[], tally: Tally): void {
  for (const [dir, scope] of new Map(filed.map((each) => [each.scope.dir, each.scope]))) {
    const isForgotten = forgottenIn([scope, ...scopesAt(place)]);
    const lessons = filed.flatMap(({ scope: own, lesson }) => (own.dir === dir && !isForgotten(lesson) ? lesson : []));
    for (const { id } of remember(scope, lessons)) tally.saved.add(id);
  }
}

/** Learns from what is new in one session. Every step can be done again, so a run that is cut short loses nothing. */
export async function learn(
  ctx: EventContext,
  transcript: () => AsyncIterable<Part>,
  tally: Tally,
  signal: AbortSignal,
): Promise<void> {
  const prose = await readProse(ctx, transcript());
  const kept = withReplaced(told(ctx, prose));
  save(ctx, kept, tally);

  if (prose.hasSubstance && !whyNoModel(ctx.place.state, ctx.config.model)) {
    const known = memoriesIn(scopesAt(ctx.place));
    const { text, usage } = await askForProposals(ctx, prose.messages, known, signal);
    tally.usage = usage;
    const { proposals, offered } = proposalsIn(text);
    const masked = proposals.map((each) => ({ ...each, text: ctx.workspace.secrets.mask(each.text) }));
    const sound = await proven(masked, prose.messages, transcript);
    tally.rejected = offered - sound.length;
    const filed = sound.flatMap((each) => distilled(ctx, each, kept, known));
    save(ctx, filed, tally);
  }
  noteHeard(ctx, prose.marks);
}
