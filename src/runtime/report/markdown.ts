// The report as a page. Whatever an agent or a person wrote is in a code span, where it stays text.
import {
  COLON,
  COMMA,
  inEachLanguage,
  joined,
  type LanguageCode,
  type Phrase,
  verbatim,
} from "../../system/language.ts";
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { oneLine } from "../../system/text.ts";
import type { AgentReport, Stopped, Verification } from "./agents.ts";
import type { Need } from "./needs.ts";
import type { Report } from "./report.ts";
import * as words from "./words.ts";

/** `--json` has all of a list. */
const MAX_ITEMS = 20;

function code(text: string, length = 200): string {
  const line = oneLine(text, length);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

const timeOf = (at: string): string => new Date(at).toLocaleString("sv").slice(0, -3); // Swedish writes dates as ISO does

function some<T>(items: readonly T[], describe: (item: T) => Phrase): Phrase[] {
  const rest = items.length - MAX_ITEMS;
  return [...items.slice(0, MAX_ITEMS).map((item) => describe(item)), ...(rest > 0 ? [words.more(rest)] : [])];
}

const quoted = (text: string): Phrase => verbatim(code(text));
const prefixed = (prefix: string, text: Phrase): Phrase => inEachLanguage((language) => prefix + text[language]);
const labelled = (label: Phrase, text: Phrase): Phrase => joined([label, text], COLON);
const BLANK = verbatim("");

/** One item stays on the line of its title. */
function entry(title: Phrase, items: readonly Phrase[]): Phrase[] {
  if (items.length <= 1) return items.map((item) => prefixed("- ", labelled(title, item)));
  const head = inEachLanguage((language) => `- ${title[language]}${COLON[language].trimEnd()}`);
  return [head, ...items.map((item) => prefixed("  - ", item))];
}

function needLines(
  { kind, at, project, session, text, reasons = [], files = [], commands }: Need,
  place: Place,
): Phrase[] {
  const details = [
    ...(session ? [labelled(words.LABELS.session, verbatim(code(session, 40)))] : []),
    ...reasons.map((reason) => labelled(words.LABELS.why, quoted(reason))),
    ...(files.length > 0 ? [labelled(words.LABELS.files, joined(some(files, quoted), COMMA))] : []),
    ...(commands.length > 0 ? [words.runOneOf(commands.map((command) => code(command, 1000)))] : []),
    ...(kind === "parked" ? [words.APPROVAL_LASTS] : []),
  ];
  return [
    prefixed("- ", words.need(kind, code(homePath(project, place)), timeOf(at), code(text, 500))),
    ...details.map((detail) => prefixed("  - ", detail)),
  ];
}

function describeVerification({ at, outcome, gates, text }: Verification): Phrase {
  const what = outcome === "passed" && gates.length > 0 ? joined(gates.map(quoted), COMMA) : verbatim(code(text, 500));
  return prefixed(`${timeOf(at)} `, labelled(words.OUTCOMES[outcome], what));
}

function verdictLines({ verifications, files }: AgentReport): Phrase[] {
  const ended = verifications.filter(({ outcome }, at) => outcome !== "refused" || at === verifications.length - 1);
  const refusals = verifications.filter(({ outcome }) => outcome === "refused").length;
  if (verifications.length === 0) return files.length > 0 ? [words.NO_GATE_RAN] : [];
  return [...some(ended.toReversed(), describeVerification), ...(refusals > 0 ? [words.stopsRefused(refusals)] : [])];
}

const describeStopped = ({ call, rule, outcome, times }: Stopped): Phrase =>
  words.stopped(code(call), outcome, times, code(rule, 60));

function agentLines(agent: AgentReport, place: Place): Phrase[] {
  const { host, session, project, from, until, tasks, files, commits, stopped, loops } = agent;
  const changed = some(files, ({ path, change }) => words.changedFile(code(path), change));
  const looped = some(loops, ({ call, outcome }) => words.looped(code(call), outcome));
  return [
    prefixed("### ", words.agent(code(host, 40), code(homePath(project, place)))),
    BLANK,
    words.session(code(session, 40), timeOf(from), timeOf(until)),
    BLANK,
    ...entry(words.LABELS.task, some([...new Set(tasks)], quoted)),
    ...entry(words.LABELS.changed, files.length > 0 ? changed : [words.NO_FILES]),
    ...entry(words.LABELS.commits, some(commits, quoted)),
    ...entry(words.LABELS.verified, verdictLines(agent)),
    ...entry(words.LABELS.stopped, some(stopped, describeStopped)),
    ...entry(words.LABELS.looped, looped),
    BLANK,
  ];
}

export function markdownOf({ since, needs, agents }: Report, place: Place, language: LanguageCode = "en"): string {
  const lines = [
    prefixed("# ", words.title(timeOf(since))),
    BLANK,
    prefixed("## ", words.LABELS.needs),
    BLANK,
    ...(needs.length > 0 ? needs.flatMap((need) => needLines(need, place)) : [words.NO_NEEDS]),
    BLANK,
    prefixed("## ", words.LABELS.agents),
    BLANK,
    ...(agents.length > 0 ? agents.flatMap((agent) => agentLines(agent, place)) : [words.NO_AGENTS]),
  ];
  return joined(lines, verbatim("\n"))[language].trimEnd();
}
