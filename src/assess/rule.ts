import type { Translations } from "../protocol/explanation.ts";
import type { ProposedCall } from "./proposed-call.ts";

export type Stop = "ask" | "deny";

/** One reason not to let a call through. */
export interface Objection {
  /** The part of the call that is at fault. */
  readonly source: string;
  /** What it would do, as a phrase that follows its name: "deletes notes/draft.md, which is in no commit". */
  readonly consequence: string;
  /** A safe way on, as a sentence. If `command` is given, the sentence leads up to it. */
  readonly instead: string;
  /** A command that the guard lets through. */
  readonly command?: string;
  /** Overrides the rule's own verdict, though not one from config. */
  readonly verdict?: Stop;
  /** What `pawl allow` lets pass from then on. Without it, only the very same call. */
  readonly about?: About;
  /** The whole objection as a sentence without its full stop, where that says more than the rule's own. */
  readonly translations?: Translations;
}

export interface About {
  /** The thing in words, which are the same whenever it is the same thing. */
  readonly label: string;
  /** The files and folders that `label` is done to. */
  readonly paths?: readonly string[];
  /** Which of the person's own rules it is under. */
  readonly under?: unknown;
}

export interface Finding extends Objection {
  readonly rule: string;
  readonly translations: Translations;
  readonly verdict: Stop;
}

/** A rule reports what it sees. Config decides the verdict, and `message.ts` the wording. */
export interface Rule {
  readonly id: string;
  readonly verdict: Stop;
  /** What it stops, in one line. */
  readonly summary: string;
  /** What it fears, for a dialog in each language but English, where a finding's own words say more. */
  readonly translations: Translations;
  /**
   * Shown by `pawl rules` and in the reference, and run as tests. They are judged in a project with uncommitted changes
   * in src/app.ts, an untracked notes/draft.md, an ignored .env and dist/, one stash entry and an unpushed feature/wip.
   */
  readonly examples?: { readonly stops: readonly string[]; readonly passes: readonly string[] };
  /** Absent for a rule that another feature enforces. */
  check?(call: ProposedCall): Iterable<Objection>;
}
