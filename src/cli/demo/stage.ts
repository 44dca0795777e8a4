import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { thisBuild } from "../../runtime/install/build.ts";
import type { Verdict } from "../../system/config/schema.ts";
import { removeTree } from "../../system/files.ts";
import { UserError } from "../command.ts";

/** A hook's reply, as far as the demo reads it. */
export interface Reply {
  readonly decision?: string;
  readonly reason?: string;
  readonly systemMessage?: string;
  readonly hookSpecificOutput?: {
    readonly permissionDecision?: Verdict | "allow";
    readonly permissionDecisionReason?: string;
  };
}

interface Settings {
  readonly hooks: Record<string, { hooks: { command: string; args?: string[] }[] }[] | undefined>;
}

/** A throwaway home and project, and the part of a host: it calls whatever `init` has registered there. */
export class Stage {
  readonly home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pawl-demo-")));
  readonly project = join(this.home, "shop");
  session = "day";
  /** Whether a person sits at the agent's terminal. */
  attended = true;
  readonly #env = {
    PATH: [join(this.home, ".pawl/bin"), dirname(process.execPath), process.env.PATH ?? ""].join(delimiter),
    HOME: this.home,
    USERPROFILE: this.home,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_update_notifier: "false",
    CLAUDE_PROJECT_DIR: this.project,
  };

  write(files: Readonly<Record<string, string>>): void {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.project, name)), { recursive: true });
      fs.writeFileSync(join(this.project, name), text);
    }
  }

  /** Runs a program in the project and returns its output. Throws if it fails. */
  run(program: string, args: readonly string[], input = ""): string {
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: this.project,
      env: { ...this.#env, CLAUDE_CODE_SESSION_ATTENDED: this.attended ? "1" : "0" },
      input,
      encoding: "utf8",
    });
    if (status !== 0)
      throw new UserError(`The demo could not run ${program} ${args[0]}: ${error?.message ?? (stderr || stdout)}`);
    return stdout;
  }

  pawl(...args: string[]): string {
    return this.run(process.execPath, [join(thisBuild().dir, "cli.cjs"), ...args]);
  }

  send(event: string, fields: object): Reply {
    const settings = JSON.parse(fs.readFileSync(join(this.home, ".claude/settings.json"), "utf8")) as Settings;
    const hook = settings.hooks[event]?.[0]?.hooks[0];
    if (!hook) throw new UserError(`The demo found no ${event} hook after installing.`);
    const session = { session_id: this.session, cwd: this.project, permission_mode: "default" };
    const payload = JSON.stringify({ ...session, hook_event_name: event, ...fields });
    const reply = hook.args
      ? this.run(hook.command, hook.args, payload)
      : this.run("/bin/sh", ["-c", hook.command], payload);
    return JSON.parse(reply || "{}") as Reply;
  }

  remove(): void {
    removeTree(this.home);
  }
}
