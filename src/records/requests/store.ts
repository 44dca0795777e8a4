// Each request is a folder of files that are written once. Creating one is exclusive, which settles every race.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { errorCode, isMissing, listNames, lstat, removeTree } from "../../system/files.ts";
import { isAlive } from "../../system/process-tree.ts";
import { appendRecords, readDocument, readRecords, writeDocument } from "../../system/store.ts";
import type { Card, Listing, Remark, Request } from "./request.ts";

/** `none` is the hook's or a later event's: it stops the person from answering what nobody would hear. */
export interface Answer {
  readonly v: 1;
  readonly at: string;
  readonly decision: "approve" | "deny" | "none";
  readonly message?: string;
}

interface Ending {
  readonly v: 1;
  /** `taken`: the answer reached the agent. `retired`: the request went without that. */
  readonly how: "taken" | "retired";
}

export const newRequestId = (): string => randomBytes(4).toString("hex");

export const isRequestId = (text: string): boolean => /^[\da-f]{8}$/.test(text);

/** How long a parked call's answer holds. */
export const ANSWER_LIFE_MS = 10 * 60 * 1000;
/** A holder that has not stirred for this long is gone, whatever its process id says. */
const LEASE_MS = 30_000;
/** Long enough for whoever answered to learn what came of it. */
const KEEP_ENDED_MS = 60_000;

/** The file of every request that is still on disk, ended or not. */
export const requestFiles = (state: string): string[] =>
  listNames(join(state, "requests")).map((id) => join(state, "requests", id, "request.json"));

export class RequestStore {
  readonly #dir: string;

  constructor(state: string) {
    this.#dir = join(state, "requests");
  }

  file(contents: Omit<Request, "v" | "id" | "at" | "expires">, lifeMs: number, id = newRequestId()): Request {
    const now = Date.now();
    const times = { at: new Date(now).toISOString(), expires: new Date(now + lifeMs).toISOString() };
    const request: Request = { v: 1, id, ...times, ...contents };
    writeDocument(this.#path(request.id, "request.json"), request);
    return request;
  }

  /** A request that has not ended, answered or not. */
  get(id: string): Request | undefined {
    if (!isRequestId(id) || this.endingOf(id)) return undefined;
    const request = readDocument<Request>(this.#path(id, "request.json"), 1);
    return request?.id === id && request.asker && !this.#hasLapsed(request) ? request : undefined;
  }

  /** Whether there is, or lately was, a request with this id. */
  knows(id: string): boolean {
    return lstat(this.#path(id, "request.json")) !== undefined;
  }

  /** Oldest first. It also clears away what ended a while ago. */
  all(): Request[] {
    const requests = listNames(this.#dir).flatMap((id) => {
      const request = this.get(id);
      const idleMs = Date.now() - (lstat(join(this.#dir, id))?.mtimeMs ?? 0);
      if (!request && idleMs > KEEP_ENDED_MS) removeTree(join(this.#dir, id));
      return request ?? [];
    });
    return requests.sort((a, b) => a.at.localeCompare(b.at) || a.id.localeCompare(b.id));
  }

  /** A request as the person should see it now; `undefined` once they have answered it. */
  cardOf(request: Request): Card | undefined {
    const answer = this.answerTo(request.id);
    if (answer && answer.decision !== "none") return undefined;
    return { ...request, kind: answer ? "terminal" : request.kind, remarks: this.remarksOn(request.id) };
  }

  cards(): Card[] {
    return this.all().flatMap((request) => this.cardOf(request) ?? []);
  }

  answerTo(id: string): Answer | undefined {
    return readDocument<Answer>(this.#path(id, "answer.json"), 1);
  }

  /** Only the first answer counts. Returns whether this was it. */
  answer(id: string, decision: Answer["decision"], message?: string): boolean {
    return this.#claim(id, "answer.json", { v: 1, at: new Date().toISOString(), decision, message } satisfies Answer);
  }

  endingOf(id: string): Ending["how"] | undefined {
    return readDocument<Ending>(this.#path(id, "end.json"), 1)?.how;
  }

  /** A request ends once. Returns whether this call ended it. */
  end(id: string, how: Ending["how"]): boolean {
    return this.#claim(id, "end.json", { v: 1, how } satisfies Ending);
  }

  /** Shows that the holder is still there. */
  renew(id: string): void {
    fs.utimesSync(this.#path(id, "request.json"), new Date(), new Date());
  }

  /** Notes that the turn which made a parked call is over, so its retry may come from another session. */
  orphan(id: string): void {
    this.#claim(id, "orphan.json", { v: 1 });
  }

  isOrphan({ id, pid }: Request): boolean {
    return lstat(this.#path(id, "orphan.json")) !== undefined || (pid !== undefined && !isAlive(pid));
  }

  addListing(id: string, listing: Listing): void {
    writeDocument(this.#path(id, "listing.json"), listing);
  }

  listingOf(id: string): Listing | undefined {
    return this.get(id) && readDocument<Listing>(this.#path(id, "listing.json"), 1);
  }

  addRemark(id: string, remark: Remark): void {
    appendRecords(this.#path(id, "remarks.jsonl"), remark);
  }

  remarksOn(id: string): Remark[] {
    return readRecords<Remark>(this.#path(id, "remarks.jsonl"), 1);
  }

  #hasLapsed({ id, kind, expires, pid, holder }: Request): boolean {
    const answer = this.answerTo(id);
    const deadline = kind === "parked" && answer ? Date.parse(answer.at) + ANSWER_LIFE_MS : Date.parse(expires);
    if (!(Date.now() <= deadline)) return true;
    if (kind === "held" && answer?.decision !== "none") {
      const renewedAt = lstat(this.#path(id, "request.json"))?.mtimeMs ?? 0;
      return holder === undefined || !isAlive(holder) || Date.now() - renewedAt > LEASE_MS;
    }
    const isDialog = kind === "held" || kind === "terminal" || kind === "question";
    return isDialog && pid !== undefined && !isAlive(pid);
  }

  #claim(id: string, name: string, document: object): boolean {
    const draft = this.#path(id, `${randomBytes(6).toString("hex")}.tmp`);
    try {
      fs.writeFileSync(draft, `${JSON.stringify(document)}\n`, { mode: 0o600 });
      fs.linkSync(draft, this.#path(id, name));
      return true;
    } catch (error) {
      if (errorCode(error) === "EEXIST" || isMissing(error)) return false;
      throw error;
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }

  #path(id: string, name: string): string {
    return join(this.#dir, id, name);
  }
}
