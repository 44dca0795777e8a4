/** Refuses a call, a prompt or a stop. `reason` is written for the model, which reads it next. */
export interface Deny {
  readonly kind: "deny";
  readonly reason: string;
  readonly rule?: string;
}

/** Lets a person decide. Where nobody can be asked, the call does not run. */
export interface Ask {
  readonly kind: "ask";
  readonly reason: string;
  readonly rule?: string;
}

/** Replaces a tool call's whole input. Later interceptors see the new one. */
export interface Rewrite {
  readonly kind: "rewrite";
  readonly input: unknown;
}

/** Ends the run: the model is not called again until the next prompt. */
export interface Stop {
  readonly kind: "stop";
  readonly reason: string;
}

/** Nobody objected. This is no approval: a host's own permission prompt still applies. */
export interface Pass {
  readonly kind: "pass";
}

export type Decision = Pass | Ask | Deny;

export const PASS: Pass = Object.freeze({ kind: "pass" });

export const deny = (reason: string, rule?: string): Deny => ({ kind: "deny", reason, ...(rule && { rule }) });

export const ask = (reason: string, rule?: string): Ask => ({ kind: "ask", reason, ...(rule && { rule }) });

export const rewrite = (input: unknown): Rewrite => ({ kind: "rewrite", input });

export const stop = (reason = "A hook ended the run."): Stop => ({ kind: "stop", reason });
