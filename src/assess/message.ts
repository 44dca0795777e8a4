import type { Caller } from "../protocol/caller.ts";
import { oneLine } from "../system/text.ts";
import type { Finding } from "./rule.ts";

/** A host's dialog cuts a reason after about ten lines. */
const MAX_SHOWN = 3;

/** A quotation brings its own. */
export const withFullStop = (text: string): string => (/[.!。！]"$/.test(text) ? text : `${text}.`);

/** What the agent, and for an ask the person, is told: each rule, its consequence, and a way on. */
export function reasonFor(findings: readonly Finding[], { workspace }: Pick<Caller, "workspace">): string {
  const [first] = findings;
  if (!first) return "";
  const safe = (text: string, length: number): string => oneLine(workspace.secrets.mask(text), length);
  // Beside a denial, what would only have asked is noise.
  const decisive = findings.filter(({ verdict }) => verdict === first.verdict);
  const lines = decisive
    .slice(0, MAX_SHOWN)
    .map(
      ({ rule, source, consequence }) => `[${rule}] \`${safe(source, 120)}\` ${withFullStop(safe(consequence, 600))}`,
    );
  if (decisive.length > MAX_SHOWN) lines.push(`(and ${decisive.length - MAX_SHOWN} more)`);
  const heading =
    first.verdict === "deny" ? "Pawl blocked this call." : "Pawl needs the person's approval for this call.";
  return [heading, ...lines, `Instead: ${wayOn(first, { workspace })}`].join("\n");
}

/** A finding's advice, with the command that it suggests. */
export function wayOn(
  { instead, command }: Pick<Finding, "instead" | "command">,
  { workspace }: Pick<Caller, "workspace">,
): string {
  return command ? `${instead} \`${oneLine(workspace.secrets.mask(command), 400)}\`` : instead;
}
