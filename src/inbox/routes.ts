import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { stream } from "hono/streaming";
import * as v from "valibot";
import { respond } from "../features/approvals/respond.ts";
import { MAX_MESSAGE } from "../records/requests/request.ts";
import { expected } from "../system/expected.ts";
import type { Place } from "../system/place.ts";
import { PERIODS } from "./api.ts";
import { chartOf } from "./chart.ts";
import type { Feed } from "./feed.ts";
import { allMemories, forgetMemory } from "./memories.ts";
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

/** Every route that gives or takes data. The caller puts them behind the token. */
export function dataRoutes(place: Place, feed: Feed): Hono {
  const { history } = feed;
  const undoOf = (id: string) => {
    const found = undoing(place, id);
    if (!found)
      throw new HTTPException(404, { message: "That call changed nothing, or its snapshot is no longer kept." });
    return found;
  };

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
    .get("/timeline", async (context) => {
      const { agent, filter, search, before } = context.req.query();
      await history.catchUp();
      return context.json(history.timeline({ agent, filter, search, before: Number(before) || undefined }));
    })
    .get("/chart", async (context) => {
      const days = PERIODS.find((period) => String(period) === context.req.query("days")) ?? 7;
      await history.catchUp();
      return context.json(chartOf(history.rows, days));
    })
    .get("/memories", async (context) => {
      await history.catchUp();
      return context.json(allMemories(place, history.projects));
    })
    .delete("/memories/:scope/:id", (context) =>
      context.json({ forgotten: forgetMemory(place, context.req.param("scope"), context.req.param("id")) }),
    )
    .get("/undo/:id", (context) => context.json(undoOf(context.req.param("id")).plan))
    .post("/undo/:id", async (context) => {
      const { stamp } = await bodyOf(context, v.object({ stamp: v.string() }));
      const { plan, carryOut } = undoOf(context.req.param("id"));
      // The person agreed to the steps that they saw.
      if (plan.stamp === stamp) carryOut();
      return context.json({ restored: plan.stamp === stamp });
    });
}
