import { lstat } from "../files.ts";
import { apply, approvedUnder } from "./merge.ts";
import { type Config, type ConfigFile, DEFAULTS, stricter, type Verdict } from "./schema.ts";

const FILES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/Pawl/policy.json",
  win32: "C:\\Program Files\\Pawl\\policy.json",
};

/** The machine's own config, in a folder that only an administrator can write. No variable moves it. */
export const POLICY_FILE = FILES[process.platform] ?? "/etc/pawl/policy.json";

export const hasPolicy = (): boolean => lstat(POLICY_FILE) !== undefined;

/** The rules that enforce each list. */
const ENFORCERS = {
  protect: ["custom.path"],
  secrets: ["secrets.show", "secrets.send", "secrets.prompt"],
  branches: ["git.force-push"],
  commands: ["custom.command"],
  files: ["custom.path"],
  tools: ["custom.tool"],
} as const;

interface Enforced {
  readonly config: Config;
  /** Each setting of the other files that would have loosened the policy's rules or gates. */
  readonly overruled: string[];
}

/** Lays the policy over all other files. */
export function enforce(wanted: Config, policy: ConfigFile): Enforced {
  const merged = { ...apply(wanted, policy, POLICY_FILE), autoApprove: approvedUnder(policy, wanted) };
  const overruled = merged.autoApprove.length < wanted.autoApprove.length ? ["autoApprove"] : [];
  const hasGates = Boolean(policy.gates?.length);
  if (!policy.rules && !hasGates) return { config: merged, overruled };

  const watchOnly = policy.rules?.watchOnly ?? false;
  if (wanted.rules.watchOnly && !watchOnly) overruled.push("rules.watchOnly");
  const rules = policy.rules && holdRules(wanted.rules, policy.rules, overruled);
  const gates = hasGates ? holdGates(merged, policy, overruled) : {};
  return { config: { ...merged, ...gates, rules: { ...merged.rules, ...rules, watchOnly } }, overruled };
}

function holdRules(
  wanted: Config["rules"],
  policy: NonNullable<ConfigFile["rules"]>,
  overruled: string[],
): Pick<Config["rules"], "release" | "verdicts" | "held"> {
  const { release = [], verdicts: fixed = {} } = policy;
  const listed = (Object.keys(ENFORCERS) as (keyof typeof ENFORCERS)[]).filter((list) => policy[list]?.length);
  const verdicts: Record<string, Verdict> = { ...wanted.verdicts };
  if (wanted.release.length > 0) overruled.push("rules.release");
  const held = [...new Set([...Object.keys(fixed), ...listed.flatMap((list) => ENFORCERS[list])])];
  for (const id of held) {
    const theirs = verdicts[id];
    // A protected path asks. An entry of any other list may deny, which anything short of a deny would lower.
    const least = fixed[id] ?? (id === "custom.path" && !listed.includes("files") ? "ask" : "deny");
    if (theirs && stricter(theirs, least) === theirs) continue;
    if (theirs) overruled.push(`rules.verdicts.${id}`);
    if (fixed[id]) verdicts[id] = fixed[id];
    else delete verdicts[id];
  }
  return { release, verdicts, held };
}

/** The policy's gates run first, so that no other uses up their time, and an agent gets no fewer refusals than is usual. */
function holdGates(merged: Config, policy: ConfigFile, overruled: string[]): Pick<Config, "gates" | "gateAttempts"> {
  const { gates: first = [], gateAttempts: least = DEFAULTS.gateAttempts } = policy;
  const gates = [...first, ...merged.gates.filter((gate) => !first.includes(gate))];
  const isFewer = typeof merged.gateAttempts === "number" && typeof least === "number" && merged.gateAttempts < least;
  if (isFewer) overruled.push("gateAttempts");
  return { gates, gateAttempts: isFewer ? least : merged.gateAttempts };
}
