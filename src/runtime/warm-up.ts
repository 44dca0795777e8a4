import { objectionsTo } from "../assess/own-rules/objections.ts";
import type { Action } from "../effects/action.ts";
import type { OwnRule } from "../system/config/own-rules.ts";
import type { Place } from "../system/place.ts";
import { openOwnContext } from "./context.ts";

const shell = (command: string): Action => ({ kind: "shell", command, dialect: "bash" });

/** What agents do all day. */
const EVERYDAY: readonly Action[] = [
  shell('cd . && git status --short && npm test 2>&1 | tail -20; echo "$HOME" >/dev/null'),
  shell("ls -la | grep -n 'a' | head -5; cat README.md"),
  { kind: "read", path: "README.md" },
];

const OWN_RULES: readonly OwnRule[] = [
  { program: "git status", args: ["--long"], verdict: "deny" },
  { does: "push", verdict: "deny" },
  { paths: ["dist"], actions: ["read"], verdict: "deny" },
];

/** Judges everyday calls, to no effect, so that the code they need has been compiled. */
export function warmUp(place: Place): void {
  const ctx = openOwnContext({ place });
  for (const input of EVERYDAY) {
    const call = ctx.assess({ id: "", name: "", input });
    call.findings();
    objectionsTo(call, OWN_RULES);
  }
  ctx.workspace.secrets.mask("ls src/components/Button2.test.tsx");
}
