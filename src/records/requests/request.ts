// What waits for the person. The inbox's page imports this, so it may not use Node.

import type { Asker, Explanation, Touch } from "../../protocol/explanation.ts";

/**
 * `held`: a hook is waiting for the answer. `parked`: the call was blocked, and an approval lets its retry through.
 * The others cannot be answered through Pawl: a dialog in a `terminal`, a `question`, an unverified `gate`, and a
 * `refusal` by the host's auto mode.
 */
export type Kind = "held" | "parked" | "terminal" | "question" | "gate" | "refusal";

export interface Request {
  readonly v: 1;
  readonly id: string;
  readonly kind: Kind;
  readonly at: string;
  readonly expires: string;
  readonly host: string;
  readonly session: string;
  readonly agent?: string;
  readonly project: string;
  /** The host's process, where it is known. */
  readonly pid?: number;
  /** Of a held request: the hook's process. */
  readonly holder?: number;
  /** Equal for identical calls, in one folder of one host. */
  readonly key?: string;
  /** The host's id of the call. */
  readonly call?: string;
  /** Of a parked request: stands for the effects that the person was shown. */
  readonly effects?: string;
  /** Of a parked request: stands for each thing that would have been lost then. Release 0.1.0 stored none. */
  readonly stakes?: readonly string[];
  readonly asker: Asker;
  readonly task?: string;
  /** Absent where there is no call to explain. */
  readonly explanation?: Explanation;
  /** A `Listing` is stored with it. */
  readonly isListed?: true;
  /** The question, the gate's report, or the host's reason. */
  readonly text?: string;
}

/** The gravest first. `lose` takes what is in no commit, and `risk` may: the call deletes what cannot be foreseen. */
export const FATES = ["lose", "risk", "delete", "change", "move", "create"] as const;

export type Fate = (typeof FATES)[number];

/** What an explanation only counts. It can be long, so it is kept beside the request. */
export interface Listing {
  readonly v: 1;
  readonly files: readonly { readonly path: string; readonly fate: Fate }[];
  /** All of them, if the explanation has only the first. */
  readonly touches: readonly Touch[];
  /** False if there were more files than could be looked through. */
  readonly isComplete: boolean;
}

/** A model's words. They arrive after the request does, and decide nothing. */
export interface Remark {
  readonly v: 1;
  readonly by: "why" | "hook";
  readonly text: string;
}

export interface Card extends Request {
  readonly remarks: readonly Remark[];
}

export const MAX_MESSAGE = 4000;

export const isNotice = ({ kind }: Request): boolean => kind === "gate" || kind === "refusal";

export const isAnswerable = ({ kind }: Request): boolean => kind === "held" || kind === "parked";
