import { userInfo } from "node:os";
import { expecting } from "./expected.ts";
import type { Env } from "./place.ts";
import { lazy } from "./values.ts";

/** A user with no entry in the system's list, as in many containers, has none. */
const loginShell = lazy(() => expecting("ERR_SYSTEM_ERROR", () => userInfo())?.shell);

/** Agents cannot use fish, and some then take zsh. */
const LEADS_TO_ZSH = /(?:^|[\\/])(?:zsh|fish)[^\\/]*$/;

/**
 * Whether an agent's commands may run in zsh. A host may have a variable of its own that ends in `SHELL`.
 * A repository can set those, so none of them rules zsh out.
 */
export function mayUseZsh(env: Env): boolean {
  const named = Object.keys(env).flatMap((name) => (name.endsWith("SHELL") ? env[name] : []));
  return process.platform === "darwin" || [...named, loginShell()].some((shell) => LEADS_TO_ZSH.test(shell ?? ""));
}
