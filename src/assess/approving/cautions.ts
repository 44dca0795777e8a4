// What the project's instruction files forbid, whether or not a rule was made of it. A rule has to be sure of its sentence,
// and keeping back an approval need not be: the person then gets the prompt that they would have had without Pawl.
import { join, posix } from "node:path";
import type { Effect } from "../../effects/effect.ts";
import { listNames } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { ancestors } from "../../system/place.ts";
import { untilChanged } from "../../system/remembered.ts";
import { lazy } from "../../system/values.ts";
import { nameIn } from "../../workspace/git/files.ts";
import { peekText } from "../../workspace/peek-text.ts";
import { currentWorkTree, projectFolderIn } from "../../workspace/work-trees.ts";
import type { Assessment } from "../assessment.ts";
import { clausesOf, FORBIDDING, forbids } from "../instructions/clauses.ts";
import { sentencesOf } from "../instructions/own-words.ts";
import { wordsIn } from "../instructions/statement.ts";
import { has, is, type Token } from "../instructions/tokens.ts";

interface Ban {
  /** What it is about, without any condition. */
  readonly tokens: readonly Token[];
  /** The rest of its sentence, which may say what to do instead. */
  readonly others: readonly Token[];
}

interface Sentence {
  readonly text: string;
  /** Reading them is slow, so that waits until a call comes near the sentence. */
  readonly bans: () => Ban[];
}

/** In "never commit without running `npm test`", what follows this word is wanted. */
const endsBan = (token: Token): boolean =>
  is(token, "if", "unasked", "until", "except", "instead") || /^without$/i.test(token.text);

function subjectOf(tokens: readonly Token[]): readonly Token[] {
  const start = tokens.findIndex((token) => is(token, ...FORBIDDING));
  const end = tokens.findIndex((token, at) => at > start && endsBan(token));
  if (end < 0) return tokens;
  // Chinese puts the condition first: 不要在发布期间修改 `schema/`.
  return /\p{Script=Han}/u.test(tokens[end]?.text ?? "") ? tokens.slice(end + 1) : tokens.slice(0, end);
}

function bansIn(text: string): Ban[] {
  const words = wordsIn(text, { exists: () => false, commands: [] });
  const subjects = clausesOf(words).flatMap((clause) => (forbids(clause) ? [subjectOf(clause.tokens)] : []));
  const others = words.filter((token) => !subjects.some((tokens) => tokens.includes(token)));
  return subjects.map((tokens) => ({ tokens, others }));
}

const sentencesAt = untilChanged(200, (file): Sentence[] => {
  const prose = (peekText(file) ?? "").replace(/^ *```[\s\S]*?^ *```|\*\*(?![/`])|\r/gm, "");
  const unwrapped = prose.replace(/(?<=\S) *\n *(?=[a-z`(])/g, " ");
  return sentencesOf(unwrapped).map((text) => ({ text: text.toLowerCase(), bans: lazy(() => bansIn(text)) }));
});

function sentencesFor(folder: string): Sentence[] {
  const rules = listNames(join(folder, ".claude/rules")).map((name) => `.claude/rules/${name}`);
  return ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", ...rules].flatMap(
    (name) => sentencesAt(join(folder, name)) ?? [],
  );
}

const singular = (word: string): string => word.toLowerCase().replace(/(?<=\w{3})'?s$/, "");

/** "Backlog task files" are those in `backlog/tasks/`. One word of several would fit too much, as "tests" does. */
function isAboutFile(ban: readonly Token[], name: string, steps: readonly string[]): boolean {
  if (!has(ban, "edit", "touch", "hands-off")) return false;
  const spelled = ban.flatMap(({ kind, text }) => (kind === "code" ? posix.normalize(text).replace(/[/*]+$/, "") : []));
  const words = ban.flatMap(({ kind, text }) => (kind === "code" ? [] : text.split(" ").map(singular)));
  return (
    spelled.some((path) => `${name}/`.startsWith(`${path}/`)) ||
    steps.filter((step) => words.includes(step)).length >= Math.min(steps.length, 2)
  );
}

/** `-Dtest='!Foo'` stands for any argument that begins as it does. */
const STAND_IN = /(?:<[^<>]*>|\b(?:foo|bar|xxx)\b|\.{3}$|…).*/i;

function isAboutCommand(ban: readonly Token[], words: readonly string[]): boolean {
  const isGiven = (word: string): boolean =>
    STAND_IN.test(word) ? words.some((each) => each.startsWith(word.replace(STAND_IN, ""))) : words.includes(word);
  return ban.some(({ kind, text }) => {
    const wanted = text.replace(/["']/g, "").split(" ");
    // Alone, a program's name or a short option is too often only the topic.
    const isDefinite = wanted.length > 1 ? wanted[0] === words[0] : /^-\S{3}/.test(text);
    return kind === "code" && isDefinite && wanted.every(isGiven);
  });
}

function isForbiddenIn(folder: string, effect: Effect): boolean {
  const bansNear = (words: readonly string[]): Ban[] =>
    sentencesFor(folder).flatMap(({ text, bans }) => (words.some((word) => text.includes(word)) ? bans() : []));
  if (effect.kind === "run") {
    const words = [effect.program, ...effect.args];
    const near = words.map((word) => word.toLowerCase().replace(/=.*/s, "")).filter((word) => word.length > 1);
    return bansNear(near).some(({ tokens, others }) => isAboutCommand(tokens, words) && !isAboutCommand(others, words));
  }
  const name = "path" in effect && effect.path ? nameIn(folder, effect.path) : "";
  const steps = [
    ...new Set(
      name
        .replace(/\.\w+$/, "")
        .split("/")
        .map(singular),
    ),
  ];
  return bansNear(steps).some(({ tokens }) => isAboutFile(tokens, name, steps));
}

/** Whether an instruction file may forbid a command of the call's or a change that it makes. Its tasks' steps are the project's. */
export function mayBeForbidden(call: Assessment): boolean {
  const project = projectFolderIn(currentWorkTree(call.workspace), call.workspace);
  return call.effects().some((effect) => {
    const where =
      effect.kind === "run" ? effect.folder : /^(?:write|delete)$/.test(effect.kind) && "path" in effect && effect.path;
    if (!where || effect.scripts?.length) return false;
    return ancestors(where).some((folder) => isWithin(folder, project) && isForbiddenIn(folder, effect));
  });
}
