import { once } from "node:events";
import fs from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { messageOf } from "../engine/errors.ts";
import { expected } from "../system/expected.ts";
import type { Place } from "../system/place.ts";
import { Feed } from "./feed.ts";
import { earlierRuns, forwardingRoutes, handoverRoutes, recordRun } from "./handover.ts";
import { dataRoutes } from "./routes.ts";
import { bearerIn, isSame, Keys, sameOriginOnly, tokenOnly } from "./security.ts";

export interface Inbox {
  /** Whoever has this can approve. The token is in the fragment, which a browser never sends. */
  readonly address: string;
  /** An address that works once. */
  oneTimeAddress(): string;
  close(): void;
}

interface Options {
  readonly language?: string;
  /** Whether the pages of earlier runs are shut out. */
  readonly signOut?: boolean;
}

/** The page holds no data, so it needs no token. */
const PAGE = [
  ["/", "inbox.html", "text/html"],
  ["/inbox.js", "inbox.js", "text/javascript"],
  ["/inbox.css", "inbox.css", "text/css"],
  ["/inbox.svg", "inbox.svg", "image/svg+xml"],
] as const;

function inboxRoutes(place: Place, feed: Feed, keys: Keys): Hono {
  const app = new Hono();
  for (const [route, file, type] of PAGE) {
    const text = fs.readFileSync(join(__dirname, file), "utf8");
    // Another site, or another port of this machine, must not be able to put a live Approve button under the person's pointer.
    const foreign = route === "/" ? text.replace("<html", "<html data-foreign") : text;
    app.get(route, (context) =>
      context.body(/^(?:cross|same)-site$/.test(context.req.header("Sec-Fetch-Site") ?? "") ? foreign : text, 200, {
        "Content-Type": `${type}; charset=utf-8`,
      }),
    );
  }
  return app
    .post("/api/ticket", (context) => {
      const token = keys.redeem(bearerIn(context.req.header("Authorization")));
      return token ? context.json({ token }) : context.text("Unauthorized", 401);
    })
    .use(tokenOnly(keys))
    .get("/api/pass", (context) =>
      context.json(isSame(bearerIn(context.req.header("Authorization")), keys.browserToken) ? { pass: keys.pass } : {}),
    )
    .route("/api", dataRoutes(place, feed));
}

const portOf = (server: Server): number => (server.address() as AddressInfo).port;

async function serve(routes: Hono, port: number): Promise<Server> {
  const app = new Hono();
  const server = createServer(getRequestListener(app.fetch));
  app.use(sameOriginOnly(() => portOf(server))).route("/", routes);
  app.onError((error, context) => context.text(messageOf(error), error instanceof HTTPException ? error.status : 500));
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}

export async function startInbox(place: Place, { language, signOut }: Options): Promise<Inbox> {
  const [keys, feed] = [new Keys(), new Feed(place, language)];
  const own = await serve(inboxRoutes(place, feed, keys), 0);
  const origin = `http://127.0.0.1:${portOf(own)}`;
  const former: Server[] = [];
  const stopServing = (): void => {
    for (const server of [own, ...former]) server.close().closeAllConnections();
  };
  try {
    const earlier = signOut ? [] : earlierRuns(place.state);
    recordRun(place.state, earlier, portOf(own), keys);
    for (const run of earlier) {
      const routes = run === earlier.at(-1) ? handoverRoutes(run, origin, keys) : forwardingRoutes(origin);
      const server = await serve(routes, run.port).catch(expected(["EADDRINUSE", "EACCES"]));
      if (server) former.push(server);
    }
    feed.start({ port: portOf(own), formerPorts: former.map(portOf) });
  } catch (error) {
    stopServing();
    throw error;
  }
  return {
    address: `${origin}/#token=${keys.token}`,
    oneTimeAddress: () => `${origin}/#ticket=${keys.newTicket()}`,
    close() {
      stopServing();
      feed.stop();
    },
  };
}
