import { isAbsolute } from "node:path";
import { wordSet } from "../../../system/values.ts";
import { isOutcome } from "../../effect.ts";
import type { Invocation } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { fullyDescribed, type Programs } from "../program.ts";
import { once } from "../shell/shells.ts";
import { splitWords } from "../shell/wrappers.ts";
import { noteActivities } from "./activities.ts";
import { checkoutVerbs } from "./checkout.ts";
import { Git, type Verbs } from "./context.ts";
import { listingVerbs } from "./listings.ts";
import { outputVerbs } from "./output.ts";
import { refVerbs } from "./refs.ts";
import { sendEmail } from "./sharing.ts";
import { GIT_SYNTAX } from "./syntax.ts";
import { workTreeVerbs } from "./work-tree.ts";

const VERBS: Verbs = {
  ...checkoutVerbs,
  ...workTreeVerbs,
  ...refVerbs,
  ...outputVerbs,
  ...listingVerbs,
  "send-email": sendEmail,
};

/** Built-in verbs with nothing to describe. Any other word may be an alias, and looking that up costs a process. */
const HARMLESS = wordSet("ls-tree ls-remote rev-list describe shortlog merge-base check-ignore fsck help version");

/** Returns false if the verb is no alias. */
function runAlias({ call, words, settings, session, repository, root, verb }: Git): boolean {
  const inline = [...settings, ...session.settings].find((setting) => setting.startsWith(`alias.${verb}=`));
  const alias = inline?.replace(/^[^=]*=/, "") ?? repository?.config().get(`alias.${verb}`);
  if (alias === undefined) return false;
  once(call, undefined, `git ${verb}`, () => {
    if (alias.startsWith("!")) call.script(`${alias.slice(1)} "$@"`, { args: [verb, ...words], cwd: root });
    else call.exec(["git", ...splitWords(alias), ...words]);
  });
  return true;
}

/** The programs that keep passwords for git, such as the one for macOS's keychain, print them when told to `get`. */
function credentialHelper(call: Invocation): void {
  if (call.args.includes("get")) call.print(call.credential("credential helper"));
  else call.unknown();
}

function run(call: Invocation): void {
  const args = call.parse(GIT_SYNTAX);
  const settings = args.values("-c");
  const [verb = "", ...words] = args.operands;
  const folders = [...args.values("-C"), ...args.values("--work-tree")];
  if (folders.length > 0) {
    const cwd = folders.reduce((base, next) => (isAbsolute(next) ? next : `${base}/${next}`));
    call.traits.push("wraps");
    return call.exec(["git", ...settings.flatMap((setting) => ["-c", setting]), verb, ...words], { cwd });
  }
  const isHelp = args.has("--help -h --version") || words[0] === "-h" || words.includes("--help");
  if (isHelp || HARMLESS.has(verb)) return void call.traits.push("reads");

  if (verb.startsWith("credential-")) return credentialHelper(call);

  const git = new Git(call, args.operands, settings);
  const { effects, source } = call.analysis;
  const start = effects.length;
  const output = /^(?:diff|log|show)$/.test(verb) ? git.parse("--output").value("--output") : undefined;
  if (output) call.write(output, UNKNOWN);
  if (Object.hasOwn(VERBS, verb)) VERBS[verb]?.(git);
  else if (runAlias(git)) return void call.traits.push("wraps");
  const isTold = effects.slice(start).some((effect) => effect.source === source && isOutcome(effect));
  noteActivities(git, { isTold, isElsewhere: args.has("--git-dir") });
}

export const git: Programs = {
  // e.g. git commit --no-verif -m x → self.git-hooks
  // e.g. git push --force-with-lease → pass
  // e.g. git stash list → reads
  // e.g. git commit -m Fix → commits
  // e.g. git push → pushes
  git: fullyDescribed(run),
  // e.g. git-credential-osxkeychain get → secrets.show
  "git-credential-osxkeychain git-credential-manager git-credential-wincred git-credential-store": credentialHelper,
  // e.g. git-filter-repo --path src → git.history
  "git-filter-repo": (call) => call.exec(["git", "filter-repo", ...call.args]),
  // e.g. bfg --delete-files .env → git.history
  bfg: (call) => (call.args.length > 0 ? call.exec(["git", "filter-repo"]) : undefined),
};
