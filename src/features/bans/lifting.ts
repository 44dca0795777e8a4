// What is left of a ban once the person has permitted something. No more is lifted than they named.
import { resolve } from "node:path";
import type { Draft } from "../../assess/instructions/draft.ts";
import { samplePath } from "../../assess/instructions/file-bans.ts";
import { pathsOf } from "../../assess/own-rules/files.ts";
import type { CommandRule, FileRule } from "../../system/config/own-rules.ts";
import type { Place } from "../../system/place.ts";
import { canonical } from "../../system/values.ts";

type Permitted<Rule> = Omit<Rule, "verdict">;

function commandsLeft(ban: CommandRule, what: Permitted<CommandRule>): CommandRule | undefined {
  const act = what.does === "force-push" && ban.does === "push" ? "push" : what.does;
  const isSame = ban.does
    ? ban.does === act
    : canonical([ban.program, ban.args, ban.message]) === canonical([what.program, what.args, what.message]);
  if (!isSame) return ban;
  if (!ban.branch) {
    const spared = what.unless?.[0]?.branch;
    if (spared) return { ...ban, branch: spared };
    return what.branch && { ...ban, unless: [...(ban.unless ?? []), { branch: what.branch }] };
  }
  const branch = ban.branch.filter((name) => !what.branch?.includes(name));
  return branch.length > 0 ? { ...ban, branch } : undefined;
}

function filesLeft(ban: FileRule, what: Permitted<FileRule>, place: Place): FileRule | undefined {
  const kindOf = ({ actions = [], adds }: Permitted<FileRule>): string =>
    adds ? adds.join() : (actions.find((action) => action === "read" || action === "commit") ?? "change");
  if (kindOf(ban) !== kindOf(what)) return ban;
  const covers = (rule: Permitted<FileRule>, pattern: string): boolean =>
    pathsOf(rule, place)(resolve(place.project, samplePath(pattern)));
  const paths = ban.paths.filter((pattern) => !covers(what, pattern));
  const inside = what.paths.filter((pattern) => covers({ ...ban, paths }, pattern));
  if (paths.length === 0) return undefined;
  return { ...ban, paths, ...(inside.length > 0 && { except: [...(ban.except ?? []), ...inside] }) };
}

export function leftOf(ban: CommandRule | FileRule, what: Draft, place: Place): CommandRule | FileRule | undefined {
  if ("paths" in ban) return "paths" in what ? filesLeft(ban, what, place) : ban;
  return "paths" in what ? ban : commandsLeft(ban, what);
}
