import type { Action } from "../effects/action.ts";
import type { Place } from "../system/place.ts";
import { openContext } from "./context.ts";

const shell = (command: string): Action => ({ kind: "shell", command, dialect: "bash" });

/** What agents do all day. */
const EVERYDAY: readonly Action[] = [
  shell('cd . && git status --short && npm test 2>&1 | tail -20; echo "$HOME" >/dev/null'),
  shell("ls -la | grep -n 'a' | head -5; cat README.md"),
  { kind: "read", path: "README.md" },
];

/** Judges everyday calls, to no effect, so that the code they need has been compiled. */
export function warmUp(place: Place): void {
  const session = { host: "", id: "", attended: true };
  const ctx = openContext({ place, session, actionsOf: ({ input }) => [input as Action] });
  for (const input of EVERYDAY) ctx.assess({ id: "", name: "", input }).findings();
  ctx.workspace.secrets.mask("ls src/components/Button2.test.tsx");
}
