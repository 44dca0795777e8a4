import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { stream } from "hono/streaming";
import * as v from "valibot";
import { respond } from "../features/approvals/respond.ts";
import { MAX_MESSAGE } from "../records/requests/request.ts";
import { RequestStore } from "../records/requests/store.ts";
import { expected } from "../system/expected.ts";
import type { Place } from "../system/place.ts";
import { allowing } from "./allowing.ts";
import { VERBS } from "./api.ts";
import { chartOf } from "./chart.ts";
import type { Feed } from "./feed.ts";
import { allMemories, forgetMemory } from "./memories.ts";
import { Recorded } from "./recorded.ts";
import { allRules, removeRule } from "./rules.ts";
import { timelineOf } from "./timeline.ts";
import { undoing } from "./undoing.ts";

const MAX_BODY = 64 * 1024;

const answerSchema = v.object({
  choice: v.picklist(["approve", "deny", "dismiss"]),
  message: v.optional(v.pipe(v.string(), v.maxLength(MAX_MESSAGE))),
});

async function bodyOf<Schema extends v.GenericSchema>(
  context: Context,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  const { success, output, issues } = v.safeParse(schema, await context.req.json().catch(expected("SyntaxError")));
  if (!success) throw new HTTPException(400, { message: issues[0].message });
  return output;
}

/** The page words a 404 itself, in the person's language. */
function found<T>(value: T | undefined): T {
  if (value === undefined) throw new HTTPException(404, { message: "Not found" });
  return value;
}

/** Every route that gives or takes data. The caller puts them behind the token. */
export function dataRoutes(place: Place, feed: Feed): Hono {
  const { history } = feed;
  const recorded = new Recorded(place);
  const restoreOf = ({ verb, id }: Record<"verb" | "id", string>) =>
    found(undoing(place, found(VERBS.find((each) => each === verb)), id));

  return new Hono()
    .use(bodyLimit({ maxSize: MAX_BODY }))
    .get("/live", (context) => {
      context.header("Content-Type", "application/x-ndjson");
      return stream(context, async (lines) => {
        const visible = context.req.query("visible") === "true";
        const unwatch = feed.watch({ visible, send: (json) => void lines.writeln(json) });
        await new Promise<void>((resolve) => lines.onAbort(resolve));
        unwatch();
      });
    })
    .post("/requests/:id", async (context) => {
      const { choice, message } = await bodyOf(context, answerSchema);
      return context.json({ result: await respond(place, context.req.param("id"), choice, message) });
    })
    .get("/requests/:id/listing", (context) =>
      context.json(found(new RequestStore(place.state).listingOf(context.req.param("id")))),
    )
    .get("/requests/:id/allow", (context) => context.json(found(allowing(place, context.req.param("id"))).reach))
    .post("/requests/:id/allow", async (context) => {
      const { ids } = await bodyOf(context, v.object({ ids: v.array(v.string()) }));
      const { reach, carryOut } = found(allowing(place, context.req.param("id")));
      // The person agreed to the reach that they saw.
      const isAsShown = reach.allowances.map(({ id }) => id).join() === ids.join();
      return context.json({ result: await found(isAsShown ? carryOut : undefined)() });
    })
    .get("/timeline", async (context) => {
      await history.catchUp();
      recorded.refresh();
      return context.json(timelineOf(history.entries, context.req.query(), recorded));
    })
    .get("/changes/:id", (context) => context.json(recorded.filesOf(context.req.param("id"))))
    .get("/changes/:id/diff", (context) =>
      context.json(found(recorded.diffOf(context.req.param("id"), context.req.query("path") ?? ""))),
    )
    .get("/chart", async (context) => {
      await history.catchUp();
      return context.json(chartOf(history.entries, context.req.queries("start") ?? []));
    })
    .get("/rules", async (context) => {
      await history.catchUp();
      return context.json(allRules(place, history.projects));
    })
    .delete("/rules/:id", async (context) => {
      const { project } = await bodyOf(context, v.object({ project: v.string() }));
      return context.json({ removed: removeRule(place, history.projects, project, context.req.param("id")) });
    })
    .get("/memories", async (context) => {
      await history.catchUp();
      return context.json(allMemories(place, history.projects));
    })
    .delete("/memories/:scope/:id", (context) =>
      context.json({ forgotten: forgetMemory(place, context.req.param("scope"), context.req.param("id")) }),
    )
    .get("/restore/:verb/:id", (context) => context.json(restoreOf(context.req.param()).plan))
    .post("/restore/:verb/:id", async (context) => {
      const { stamp } = await bodyOf(context, v.object({ stamp: v.string() }));
      const { plan, carryOut } = restoreOf(context.req.param());
      // The person agreed to the steps that they saw.
      if (plan.stamp === stamp) carryOut();
      return context.json({ restored: plan.stamp === stamp });
    });
}
