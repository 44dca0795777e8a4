// What an ask is about, as narrowly as makes sense, and whether the person has allowed that.
import { dirname, join, relative, resolve } from "node:path";
import { surroundingsOf } from "../effects/surroundings.ts";
import { type Allowance, allowancesAt, type Subject } from "../records/decisions.ts";
import { listNames } from "../system/files.ts";
import { isWithin, slashed } from "../system/paths.ts";
import type { Place } from "../system/place.ts";
import { oneLine } from "../system/text.ts";
import { canonical } from "../system/values.ts";
import { sha256 } from "../workspace/digest.ts";
import type { ProposedCall } from "./proposed-call.ts";
import type { Finding } from "./rule.ts";

export const shortId = (value: unknown): string => sha256(canonical(value)).slice(0, 8);

export const describeSubject = ({ label, paths = [] }: Subject): string =>
  oneLine(`${label} ${paths.join(", ")}`.trim(), 2000);

/** All the files of a folder are that folder, unless it is the project or the home, or lies above them. */
function gathered(paths: readonly string[], { project, home }: Place): string[] {
  const named = new Set(paths);
  const isWhole = (folder: string): boolean =>
    !isWithin(project, folder) &&
    !isWithin(home, folder) &&
    listNames(folder).every((name) => named.has(join(folder, name)));
  const whole = paths.length > 5 ? [...new Set(paths.map(dirname))].filter(isWhole) : [];
  return [...new Set(paths.map((path) => (whole.includes(dirname(path)) ? dirname(path) : path)))];
}

function subjectOf({ rule, about, consequence, translations }: Finding, call: ProposedCall): Subject {
  const { place, workspace } = call;
  const safe = (text: string): string => oneLine(workspace.secrets.mask(text), 200);
  const fromProject = (path: string): string =>
    isWithin(path, place.project) ? slashed(relative(place.project, path)) : path;
  if (about) {
    const paths = about.paths && gathered(about.paths, place).map(fromProject);
    return {
      rule,
      key: sha256(canonical([about.label, about.under])),
      label: safe(about.label),
      ...(about.label === `what ${consequence}` && { zh: safe(translations.zh) }),
      ...(paths && { paths }),
    };
  }
  const reachesOut = call.effectsOfKind("destroy").length > 0;
  const parts = [call.actions(), fromProject(place.cwd), consequence, reachesOut && surroundingsOf(place)];
  const label = `this very call${reachesOut ? ", with the settings that choose its server as they are" : ""}: ${call.actions().some(({ kind }) => kind === "opaque") ? `${call.tool.name} ` : ""}${call.summary()}`;
  return { rule, key: sha256(canonical(parts)), label: safe(label) };
}

/** Nobody can allow a denial, or what the machine's policy asks about. What words imposed, only words lift. */
const isAllowable = ({ rule, verdict }: Finding, { config }: Pick<ProposedCall, "config">): boolean =>
  verdict === "ask" && rule !== "custom.spoken" && !config.rules.held.includes(rule);

/** Tells whether the person has allowed a finding of this call. */
export function allowedIn(call: ProposedCall): (finding: Finding) => boolean {
  const allowances = allowancesAt(call.place);
  const covers = ({ paths = [] }: Allowance, path: string): boolean =>
    paths.some((allowed) => isWithin(path, resolve(call.place.project, allowed)));
  return (finding) => {
    const ofRule = isAllowable(finding, call) ? allowances.filter(({ rule }) => rule === finding.rule) : [];
    const wanted = ofRule.length > 0 && subjectOf(finding, call).key;
    const alike = ofRule.filter(({ key }) => key === wanted);
    const paths = finding.about?.paths ?? [];
    return alike.length > 0 && paths.every((path) => alike.some((allowance) => covers(allowance, path)));
  };
}

/** What `pawl allow` would have to allow for a call to pass; nothing if it cannot. */
export const subjectsOf = (findings: readonly Finding[], call: ProposedCall): Subject[] =>
  findings.every((finding) => isAllowable(finding, call)) ? findings.map((finding) => subjectOf(finding, call)) : [];
