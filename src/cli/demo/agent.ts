import { print } from "../command.ts";
import { paint, paintVerdict } from "../style.ts";
import type { Stage } from "./stage.ts";

export function heading(text: string): void {
  print(`\n${paint("bold", text)}`);
}

export function aside(text = ""): void {
  for (const line of text.trimEnd().split("\n").filter(Boolean)) print(paint("dim", `        ${line}`));
}

export const you = (text: string): void => print(`  ${paint("cyan", "you ")}  ${text}`);

/** A scripted agent. It obeys the hook's replies as a host would, and prints each one. */
export class Agent {
  readonly #stage: Stage;
  #calls = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  hear(prompt: string): void {
    you(prompt);
    aside(this.#stage.send("UserPromptSubmit", { prompt }).systemMessage);
  }

  /** Runs the command unless it is denied. The person says yes to an ask. */
  shell(command: string): void {
    const { verdict, fields } = this.#propose(command);
    if (verdict === "deny") return;
    if (verdict === "ask") you("Yes.");
    const stdout = this.#stage.run("sh", ["-c", command]);
    aside(stdout);
    aside(this.#stage.send("PostToolUse", { ...fields, tool_response: { stdout, stderr: "" } }).systemMessage);
  }

  /** Only asks for a verdict. The command never runs, whatever that is. */
  attempt(command: string): void {
    this.#propose(command);
  }

  stop(message: string): void {
    const { decision, reason, systemMessage } = this.#stage.send("Stop", { last_assistant_message: message });
    print(`  ${paintVerdict(decision === "block" ? "deny" : "pass")}  "${message}"`);
    aside(reason ?? systemMessage);
  }

  #propose(command: string): { verdict: string; fields: object } {
    const fields = { tool_name: "Bash", tool_input: { command }, tool_use_id: `call-${++this.#calls}` };
    const { permissionDecision: verdict = "pass", permissionDecisionReason } =
      this.#stage.send("PreToolUse", fields).hookSpecificOutput ?? {};
    print(`  ${paintVerdict(verdict === "allow" ? "pass" : verdict)}  ${command}`);
    aside(permissionDecisionReason?.replace(/^Pawl(?: .*\n|: )/, ""));
    return { verdict, fields };
  }
}
