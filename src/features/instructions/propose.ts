// The rules that one instruction file asks for.
import { join, posix } from "node:path";
import type { EventContext } from "../../assess/assessment.ts";
import { conditionOf, settingIn, spell } from "../../assess/instructions/code.ts";
import { commandsIn } from "../../assess/instructions/context.ts";
import { read, type Understood } from "../../assess/instructions/read.ts";
import { isSound, matchesExample } from "../../assess/own-rules/examples.ts";
import type { CommandRule, FileRule } from "../../system/config/own-rules.ts";
import type { InstructionFile } from "./files.ts";
import { type GateProposal, gatesAskedBy } from "./gates.ts";
import { type Line, statementsOf } from "./statements.ts";

export type ImportedRule = CommandRule | FileRule;

export interface Proposal {
  readonly rule: ImportedRule;
  readonly line: number;
  readonly byModel?: true;
}

export interface FileReading {
  readonly file: InstructionFile;
  readonly statements: readonly Line[];
  readonly proposals: readonly Proposal[];
  readonly gates: readonly GateProposal[];
  /** The statements that forbid or demand something, and have become no rule or gate. */
  readonly unenforced: readonly Line[];
}

/** A file that shows this many commands against a rule does not mean that rule. */
const MAX_EXCEPTIONS = 3;

/** A nested file's rules hold for its own folder. Its paths start there, unless they name that folder themselves. */
export function placed(rule: ImportedRule, { folder, globs, name }: InstructionFile): ImportedRule {
  if (!("paths" in rule)) return { ...rule, ...(folder && { folder }), source: name };
  const below = (path: string): string => {
    const bare = path.replace(/^\*\*\//, "");
    if (!folder || /^[~/]/.test(path)) return path;
    return bare.startsWith(`${folder}/`) ? bare : posix.join(folder, path.includes("/") ? path : `**/${path}`);
  };
  const paths = (rule.adds && globs.length > 0 ? globs : rule.paths).map(below);
  const inFolder = (example: string): string =>
    example.startsWith(`${folder}/`) ? example : posix.join(folder, example);
  const { stops, passes } = rule.examples ?? {};
  const examples = rule.examples && folder && { stops: stops?.map(inFolder), passes: passes?.map(inFolder) };
  return {
    ...rule,
    paths,
    ...(rule.except && { except: rule.except.map(below) }),
    ...(examples && { examples }),
    source: name,
  };
}

/** Lets through the commands that the same file tells the agent to run, where the words only imply the rule. */
function reconciled({ rule, isImplied }: Understood, commands: readonly string[], ctx: EventContext): ImportedRule[] {
  if ("paths" in rule || !isImplied) return [rule];
  const program = rule.program?.split(" ")[0] ?? "";
  const steps = commands.flatMap((command) => command.split(/&&|\|\||[;|]/)).map((step) => step.trim());
  const against = [...new Set(steps)].filter(
    (step) => step.includes(program) && step.includes(" ") && matchesExample(rule, spell(step).text, ctx),
  );
  const unless = [...(rule.unless ?? []), ...against.map((step) => conditionOf(spell(step)))];
  // Where the file itself shows a very command being run, its ban was meant for some occasion only.
  const room = (rule.program?.includes(" ") || rule.args) && !rule.unless ? 0 : MAX_EXCEPTIONS;
  return against.length > room ? [] : [against.length > 0 ? { ...rule, unless } : rule];
}

export function readFile(file: InstructionFile, ctx: EventContext): FileReading {
  const statements = statementsOf(file.text);
  const folder = join(ctx.place.project, file.folder);
  const inBlocks = settingIn(
    folder,
    statements.flatMap(({ command }) => command ?? []),
  );
  const setting = settingIn(folder, [...new Set(statements.flatMap((statement) => commandsIn(statement, inBlocks)))]);
  const readings = statements.map((statement) => {
    const { rules, isInstruction } = read(statement, setting);
    const sound = rules
      .flatMap((understood) => reconciled(understood, setting.commands, ctx))
      .map((rule) => placed(rule, file))
      .filter((rule) => isSound(rule, ctx));
    return { statement, isInstruction, proposals: sound.map((rule) => ({ rule, line: statement.line })) };
  });
  // "Never run:" is enforced if what it leads up to is.
  const leads = readings.flatMap(({ statement, proposals }) => (proposals.length > 0 ? (statement.leads ?? []) : []));
  const gates = gatesAskedBy(file, statements, ctx);
  const isGated = (line: Line): boolean =>
    gates.some(({ statement }) => statement === line || statement.above?.at(-1) === line.text);
  return {
    file,
    statements,
    gates,
    proposals: readings.flatMap(({ proposals }) => proposals),
    unenforced: readings.flatMap(({ statement, isInstruction, proposals }) =>
      isInstruction && proposals.length === 0 && !leads.includes(statement.text) && !isGated(statement)
        ? statement
        : [],
    ),
  };
}
