import type { HostServices } from "../../protocol/caller.ts";
import type { Completion, ModelCli } from "../../system/models/model.ts";
import type { Env } from "../../system/place.ts";
import { mcpServer } from "../claude-code/mcp-servers.ts";
import { type Fields, fieldsIn } from "../fields.ts";

/** How a host's program is asked one question. It reads the instructions and the question on stdin. */
interface Asking {
  readonly program: string;
  /** With these it runs no hook and offers no tool. */
  readonly args: readonly string[];
  readonly env?: Env;
  readonly files?: ModelCli["files"];
  /** `rows` are the lines of `stdout` that hold JSON. */
  answerIn(rows: readonly Fields[], stdout: string): { text: unknown; input?: unknown; output?: unknown };
}

const USUAL = "its usual model";

/** Hooks written for Claude Code may name one of these, which only it knows. */
const ALIASES = [USUAL, "haiku", "sonnet", "opus"];

function modelCliOf({ program, args, env, files, answerIn }: Asking): ModelCli {
  return {
    program,
    files,
    // Which cheap models a login has is not known, so the person's own choice answers unless config names another.
    defaultModel: USUAL,
    args: (_question, model) => [...args, ...(ALIASES.includes(model) ? [] : ["--model", model])],
    input: ({ system, prompt }) => `${system}\n\n${prompt}`,
    env: (_question, inherited) => ({ ...inherited, ...env }),
    parse(stdout): Completion {
      const { text, input, output } = answerIn(stdout.split("\n").map(fieldsIn), stdout);
      if (typeof text !== "string" || text === "") throw new Error(`its output holds no answer: ${stdout.slice(-250)}`);
      return { text, usage: { input: Number(input) || 0, output: Number(output) || 0 } };
    },
  };
}

/** A hook written for Claude Code names that host's MCP servers, wherever it runs. */
export const servicesOf = (asking?: Asking): HostServices => ({ mcpServer, modelCli: asking && modelCliOf(asking) });
