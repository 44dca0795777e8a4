// Changes by which an agent would give itself more leave than the person has.
import { peekText } from "../workspace/peek-text.ts";
import type { ProposedCall } from "./proposed-call.ts";
import type { Objection } from "./rule.ts";
import { hookFiles } from "./rules/hook-files.ts";

/** In a command whose result Pawl cannot work out, these words give its aim away. */
const LOOSENING =
  /bypassPermissions|danger-full-access|Bash\(\*\)|del\(\.permissions|\.permissions\.(?:deny|ask) *(?:-?=|\|=)/;

export function loosenedSettingsIn(call: ProposedCall): Omit<Objection, "instead">[] {
  const writes = call.effectsOfKind("write").filter(({ path }) => /\.(?:json|toml)$/.test(path));
  const files = writes.length > 0 ? hookFiles(call).settings : [];
  return writes.flatMap(({ path, text, source }) => {
    const read = files.find((file) => file.path === path)?.format.permissionsIn;
    if (!read || call.workspace.isDisposable(path)) return [];
    const [before, after] = [read(peekText(path) ?? ""), text === undefined ? undefined : read(text)];
    const changes = after
      ? [
          ...after.grants.filter((each) => !before.grants.includes(each)).map((each) => `adds ${each}`),
          ...before.limits.filter((each) => !after.limits.includes(each)).map((each) => `drops ${each}`),
        ]
      : (LOOSENING.exec(call.summary()) ?? []);
    const consequence = `loosens the agent's own permissions in ${call.show(path)} (${changes.slice(0, 3).join(", ")})`;
    return changes.length > 0 ? { source, consequence, about: { label: `what ${consequence}`, under: changes } } : [];
  });
}
