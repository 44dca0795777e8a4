// Leads the pages of earlier runs to this one.
//
// Each run has a new port, and so a new origin. Anybody may listen on an old one while no inbox runs, and serve a page
// that reads that origin's storage or stays behind in it. So nothing of worth is ever kept there or given to it, but to
// a page that is still open and has its run's pass in memory.
import { createHash, createHmac } from "node:crypto";
import { join } from "node:path";
import { Hono } from "hono";
import { readDocument, writeDocument } from "../system/store.ts";
import { bearerIn, isSame, type Keys } from "./security.ts";

export interface Run {
  readonly port: number;
  /** The SHA-256 of its pass. It lets a later run prove itself to a page, and signs nobody in. */
  readonly digest: string;
}

interface Runs {
  readonly v: 1;
  readonly runs: readonly Run[];
}

const RUNS_KEPT = 10;

const fileOf = (state: string): string => join(state, "inbox-runs.json");

const digestOf = (pass: string): string => createHash("sha256").update(pass).digest("hex");

export const earlierRuns = (state: string): readonly Run[] => readDocument<Runs>(fileOf(state), 1)?.runs ?? [];

export function recordRun(state: string, earlier: readonly Run[], port: number, { pass }: Keys): void {
  const runs = [...earlier.filter((run) => run.port !== port), { port, digest: digestOf(pass) }].slice(-RUNS_KEPT);
  writeDocument<Runs>(fileOf(state), { v: 1, runs });
}

/** What is served on an earlier run's port. `origin` is this run's. */
export const forwardingRoutes = (origin: string): Hono =>
  new Hono().get("/", (context) => context.redirect(origin)).all("*", (context) => context.text("Gone", 410));

/** On the port of the run just before this one, a pass counts too. So a pass that has leaked is good for one restart. */
export const handoverRoutes = ({ digest }: Run, origin: string, keys: Keys): Hono =>
  new Hono()
    .get("/api/proof/:challenge", (context) =>
      context.text(createHmac("sha256", digest).update(context.req.param("challenge")).digest("hex")),
    )
    .post("/api/handover", (context) =>
      isSame(digestOf(bearerIn(context.req.header("Authorization"))), digest)
        ? context.json({ origin, ticket: keys.newTicket() })
        : context.text("Unauthorized", 401),
    )
    .route("/", forwardingRoutes(origin));
