// The report as a page. Whatever an agent or a person wrote is in a code span, where it stays text.
import { homePath } from "../../system/paths.ts";
import type { Place } from "../../system/place.ts";
import { count, oneLine } from "../../system/text.ts";
import type { AgentReport, Stopped, Verification } from "./agents.ts";
import type { Need } from "./needs.ts";
import type { Report } from "./report.ts";

/** `--json` has all of a list. */
const MAX_ITEMS = 20;

function code(text: string, length = 200): string {
  const line = oneLine(text, length);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

const timeOf = (at: string): string => new Date(at).toLocaleString("sv").slice(0, -3); // Swedish writes dates as ISO does

function some<T>(items: readonly T[], describe: (item: T) => string): string[] {
  const rest = items.length - MAX_ITEMS;
  return [...items.slice(0, MAX_ITEMS).map((item) => describe(item)), ...(rest > 0 ? [`and ${rest} more`] : [])];
}

/** One item stays on the line of its title. */
function entry(title: string, items: readonly string[]): string[] {
  return items.length > 1
    ? [`- ${title}:`, ...items.map((item) => `  - ${item}`)]
    : items.map((item) => `- ${title}: ${item}`);
}

const TITLES: Readonly<Record<Need["kind"], string>> = {
  parked: "Waits for your answer",
  lost: "Work was lost",
  unverified: "Unverified",
};

function needLines(
  { kind, at, project, session, text, reasons = [], files = [], commands }: Need,
  place: Place,
): string[] {
  return [
    `- **${TITLES[kind]}** in ${code(homePath(project, place))}, ${timeOf(at)}: ${code(text, 500)}`,
    ...(session ? [`  - Session: ${code(session, 40)}`] : []),
    ...reasons.map((reason) => `  - Why: ${code(reason)}`),
    ...(files.length > 0 ? [`  - Files: ${some(files, code).join(", ")}`] : []),
    `  - Run ${commands.map((command) => code(command, 1000)).join(" or ")}`,
    ...(kind === "parked"
      ? ["  - An approval lets the agent try again for ten minutes, so resume it if it has ended."]
      : []),
  ];
}

function verdictLines({ verifications, files }: AgentReport): string[] {
  const ended = verifications.filter(({ outcome }, at) => outcome !== "refused" || at === verifications.length - 1);
  const describe = ({ at, outcome, gates, text }: Verification): string =>
    `${timeOf(at)} ${outcome}: ${outcome === "passed" && gates.length > 0 ? gates.map((name) => code(name)).join(", ") : code(text, 500)}`;
  const refusals = verifications.filter(({ outcome }) => outcome === "refused").length;
  if (verifications.length === 0) return files.length > 0 ? ["no gate ran"] : [];
  return [
    ...some(ended.toReversed(), describe),
    ...(refusals > 0 ? [`${count(refusals, "stop was", "stops were")} refused`] : []),
  ];
}

const describeStopped = ({ call, rule, outcome, times }: Stopped): string =>
  `${code(call)} was ${outcome === "asked" ? "asked about" : outcome}${times > 1 ? ` ${times} times` : ""} (${code(rule, 60)})`;

const LOOP_ENDS = { told: "the agent was told", blocked: "it was blocked" } as const;

function agentLines(agent: AgentReport, place: Place): string[] {
  const { host, session, project, from, until, tasks, files, commits, stopped, loops } = agent;
  return [
    `### ${code(host, 40)} in ${code(homePath(project, place))}`,
    "",
    `Session ${code(session, 40)}, from ${timeOf(from)} to ${timeOf(until)}.`,
    "",
    ...entry("Task", some([...new Set(tasks)], code)),
    ...entry(
      "Files changed",
      files.length > 0 ? some(files, ({ path, change }) => `${code(path)} (${change})`) : ["none"],
    ),
    ...entry("Commits", some(commits, code)),
    ...entry("Verified", verdictLines(agent)),
    ...entry("Stopped", some(stopped, describeStopped)),
    ...entry(
      "Looped",
      some(loops, ({ call, outcome }) => `${code(call)}, and ${LOOP_ENDS[outcome]}`),
    ),
    "",
  ];
}

export function markdownOf({ since, needs, agents }: Report, place: Place): string {
  const lines = [
    `# Report since ${timeOf(since)}`,
    "",
    "## Needs you",
    "",
    ...(needs.length > 0 ? needs.flatMap((need) => needLines(need, place)) : ["Nothing."]),
    "",
    "## Agents",
    "",
    ...(agents.length > 0 ? agents.flatMap((agent) => agentLines(agent, place)) : ["No agent was at work."]),
  ];
  return lines.join("\n").trimEnd();
}
