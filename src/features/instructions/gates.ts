// The gates that instruction files ask for before a commit, a push or a pull request.
import { join } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { checksDemandedBy } from "../../assess/instructions/check-demands.ts";
import { detectGates } from "../../effects/checks/detect.ts";
import { isFitForGate } from "../../effects/checks/fitness.ts";
import { GATE_MOMENTS, type Gate } from "../../system/config/schema.ts";
import { oneLine, shellQuote } from "../../system/text.ts";
import { lazy } from "../../system/values.ts";
import type { InstructionFile } from "./files.ts";
import type { Line } from "./statements.ts";

export interface GateProposal {
  readonly gate: Gate;
  readonly source: string;
  readonly statement: Line;
}

/** `<file>`, `[name]`, `path/to/a.py` and the like stand for something that the agent is to fill in. */
const PLACEHOLDER = /[<>[\]{}$|…]|(?<!\/)\.\.\.|path\/to|::|\.(?:test|spec)\.\w+|\.py\b|\s-(?:k|run)\s/;

export const idOfGate = ({ run, cwd = "." }: Gate): string => `gate ${cwd} ${run}`;

/** A nested file's gates run in its folder, and only for changes there. */
export function gatesAskedBy(
  { name, folder }: InstructionFile,
  statements: readonly Line[],
  ctx: EventContext,
): GateProposal[] {
  const path = join(ctx.place.project, folder);
  const detected = lazy(() => detectGates(path));
  const isCheck = (run: string): boolean => {
    const command = `cd ${shellQuote(path)} && ${run}`;
    const call = ctx.assess({ id: "", name: "example", input: {} }, [{ kind: "shell", command, dialect: "bash" }]);
    return !PLACEHOLDER.test(run) && isFitForGate(call.effects()) && call.verdict() === "pass";
  };
  return statements.flatMap((statement) =>
    checksDemandedBy(statement, statement.above ?? []).flatMap(({ before, code, roles }) => {
      const named = roles.flatMap((role) => detected().flatMap((gate) => (gate.name.endsWith(role) ? gate.run : [])));
      return [...code.filter(isCheck), ...named].map((run) => ({
        gate: {
          name: oneLine(folder ? `${run} in ${folder}` : run, 200),
          run,
          before: [...before],
          ...(folder && { cwd: folder, paths: [`${folder}/`] }),
        },
        source: name,
        statement,
      }));
    }),
  );
}

/** One proposal for each command. A gate that is `present` keeps its settings, and is proposed only to gain a moment. */
export function newGates(proposals: readonly GateProposal[], present: readonly Gate[]): GateProposal[] {
  const byId = new Map<string, GateProposal>();
  for (const proposal of proposals) {
    const id = idOfGate(proposal.gate);
    const known = byId.get(id)?.gate ?? present.find((gate) => idOfGate(gate) === id);
    const before = GATE_MOMENTS.filter((moment) =>
      [known, proposal.gate].some((gate) => gate?.before?.includes(moment)),
    );
    if (before.every((moment) => known?.before?.includes(moment))) continue;
    byId.set(id, { ...(byId.get(id) ?? proposal), gate: { ...(known ?? proposal.gate), before } });
  }
  return [...byId.values()];
}
