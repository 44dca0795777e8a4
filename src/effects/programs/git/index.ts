import { wordSet } from "../../../system/values.ts";
import type { Invocation, Programs } from "../../invocation.ts";
import { UNKNOWN } from "../../marks.ts";
import { once } from "../shell/shells.ts";
import { splitWords } from "../shell/wrappers.ts";
import { checkoutVerbs } from "./checkout.ts";
import { Git, type Verbs } from "./context.ts";
import { listingVerbs } from "./listings.ts";
import { outputVerbs } from "./output.ts";
import { refVerbs } from "./refs.ts";
import { workTreeVerbs } from "./work-tree.ts";

const VERBS: Verbs = { ...checkoutVerbs, ...workTreeVerbs, ...refVerbs, ...outputVerbs, ...listingVerbs };

/** Built-in verbs with nothing to describe. Any other word may be an alias, and looking that up costs a process. */
const HARMLESS = wordSet("ls-tree ls-remote rev-list describe shortlog merge-base check-ignore fsck help version");

function run(call: Invocation): void {
  const args = call.parse({ valued: "-C -c --git-dir --work-tree --namespace --config-env", optionsFirst: true });
  const settings = args.values("-c");
  const [verb = "", ...words] = args.operands;
  const folders = [...args.values("-C"), ...args.values("--work-tree")];
  if (folders.length > 0) {
    const cwd = folders.reduce((base, next) => (next.startsWith("/") ? next : `${base}/${next}`));
    return call.exec(["git", ...settings.flatMap((setting) => ["-c", setting]), verb, ...words], { cwd });
  }
  if (args.has("--help -h --version") || words[0] === "-h" || words.includes("--help") || HARMLESS.has(verb)) return;

  const git = new Git(call, words, settings);
  const output = /^(?:diff|log|show)$/.test(verb) ? git.parse("--output").value("--output") : undefined;
  if (output) call.write(output, UNKNOWN);
  if (Object.hasOwn(VERBS, verb)) return VERBS[verb]?.(git);
  const inline = [...settings, ...git.session.settings]
    .find((setting) => setting.startsWith(`alias.${verb}=`))
    ?.replace(/^[^=]*=/, "");
  const alias = inline ?? git.repository?.config().get(`alias.${verb}`);
  if (alias === undefined) return;
  once(call, `git ${verb}`, () => {
    if (alias.startsWith("!")) call.script(`${alias.slice(1)} "$@"`, { args: [verb, ...words], cwd: git.root });
    else call.exec(["git", ...splitWords(alias), ...words]);
  });
}

export const git: Programs = {
  git: run,
  "git-filter-repo": (call) => call.exec(["git", "filter-repo", ...call.args]),
  bfg: (call) => (call.args.length > 0 ? call.exec(["git", "filter-repo"]) : undefined),
};
