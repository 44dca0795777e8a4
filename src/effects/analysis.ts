import { clip } from "../system/text.ts";
import { peekText } from "../workspace/peek-text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Copies } from "./copies.ts";
import type { Change, Command, Effect, EffectOf, Outward, Selection } from "./effect.ts";
import { isDownload, shown } from "./marks.ts";
import { Overlay } from "./overlay.ts";
import { Reading } from "./readings.ts";
import { isNearCopy } from "./rewrite.ts";
import { Taint } from "./taint.ts";

const MAX_NESTING = 200;
const VERIFIES = /^(?:sha\d*sum .*(?:-c|--check)\b|(?:gpg|cosign|minisign|gh attestation) .*(?:verify|-V))/;
export const MAX_SOURCE = 400;

/** Ends the analysis of a call that is past a limit. */
export class Unreadable extends Error {
  readonly why: EffectOf<"unreadable">["why"];

  constructor(why: EffectOf<"unreadable">["why"]) {
    super(why);
    this.why = why;
  }
}

/** The state of one dry run: the effects so far, and the world as they have left it. Nothing is ever executed. */
export class Analysis {
  readonly workspace: Workspace;
  readonly reading: Reading;
  readonly overlay = new Overlay();
  readonly taint = new Taint();
  readonly effects: Effect[] = [];
  readonly copies = new Copies(this.effects);
  /** The command that effects are being put down to. */
  source = "";
  /** The scripts that it is written in, and the commands that led to it. */
  scripts: readonly string[] = [];
  starters: readonly Command[] = [];
  /** The name of production, once a command has chosen that for those that follow it. */
  chosen: string | undefined;
  /** Whether an archive from the network has been unpacked, whose files are not known. */
  hasUnpackedDownload = false;
  /** The address of the latest download. */
  origin = "the network";
  /** Where the effects of the present pipeline begin. */
  pipelineStart = 0;
  /** Once a program that Pawl does not know has run, a missing file may have come to exist. */
  unknownProgramRan = false;
  /** Commands followed so far. Loops get shorter as this grows. */
  steps = 0;
  #depth = 0;
  readonly #memos = new Map<unknown, unknown>();

  constructor(workspace: Workspace, reading = new Reading()) {
    this.workspace = workspace;
    this.reading = reading;
  }

  /** Counts a command, and puts the effects that follow down to it. */
  begin(command: string): void {
    this.steps++;
    this.source = clip(shown(command), MAX_SOURCE);
  }

  emit(change: Change): void {
    const { source, scripts } = this;
    this.effects.push(scripts.length > 0 ? { ...change, source, scripts } : { ...change, source });
  }

  /** Notes that `holder` now has the present content of some real files. */
  keep(selection: Selection, holder: string, except?: readonly string[]): void {
    this.copies.add(selection, holder, this.source, except);
  }

  /** Notes that `holder` now has those of the real files `sources` that its `text` is a copy of. */
  keepCopied(sources: readonly string[], text: string, holder: string): void {
    for (const path of new Set(sources)) {
      const whole = path === holder ? undefined : peekText(path)?.trimEnd();
      if (!whole) continue;
      const isWhole = this.taint.filter(text, (clear) => (clear.includes(whole) ? "yes" : "")) === "yes";
      if (isWhole || (isNearCopy(whole, text) && !this.workspace.secrets.isSecretFile(path)))
        this.keep({ path }, holder);
    }
  }

  /** Emits a disclosure for each secret in text that is shown to the model, or sent `to` somewhere. */
  disclose(text: string, to?: string): void {
    const secrets = new Map(this.taint.secretsIn(text).map((secret) => [JSON.stringify(secret), secret]));
    for (const secret of secrets.values()) this.emit({ kind: "disclose", secret, ...(to && { to }) });
  }

  /** Notes text that goes where other people can read it, and discloses the secrets that it was made from. */
  share(text: string, to: string): void {
    this.disclose(text, to);
    if (shown(text, "").trim() !== "") this.emit({ kind: "share", to, content: { type: "text", text: shown(text) } });
  }

  outward(act: Outward, to: string, what?: string): void {
    this.emit({ kind: "outward", act, to: shown(to), ...(what && { what: shown(what) }) });
  }

  /** A message goes to `recipients`, as far as the call names them, by way of a service. */
  message(recipients: readonly string[], service: string): void {
    if (recipients.length > 0) this.outward("message", [...new Set(recipients)].join(", "), service);
    else this.outward("message", service);
  }

  /** Notes that text is run as code. A download counts unless the call has checked it against a sum or a signature. */
  runCode(code: string): void {
    const isCheck = (effect: Effect): boolean =>
      effect.kind === "run" && VERIFIES.test([effect.program, ...effect.args].join(" "));
    if (!isDownload(code) || this.effects.some(isCheck)) return;
    // The code has no text to show, so the command that runs it stands for it.
    this.source = this.effects.findLast(({ source }) => /\w/.test(source))?.source ?? this.source;
    this.outward("download", this.origin);
  }

  /** State that a family of programs shares for the length of the call, made by `create` on first use. */
  memo<T>(create: () => T): T {
    if (!this.#memos.has(create)) this.#memos.set(create, create());
    return this.#memos.get(create) as T;
  }

  /** Runs something one level further in. */
  nested<T>(work: () => T): T {
    if (++this.#depth > MAX_NESTING) throw new Unreadable("nesting");
    const result = work();
    this.#depth--;
    return result;
  }
}
