import { randomBytes, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";

const TICKET_LIFE_MS = 2 * 60 * 1000;

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
};

/** The prefix lets redaction know one, should it turn up in what an agent reads. */
const newSecret = (): string => `pawl_inbox_${randomBytes(24).toString("hex")}`;

export function isSame(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** The secrets of one run of the inbox. They exist only in its memory, and in what it prints. */
export class Keys {
  /** It is printed, and so may leak. */
  readonly token = newSecret();
  /** What a ticket buys. Only a browser holds it, and only it is given the pass. */
  readonly browserToken = newSecret();
  /** Lets a page that stays open into a later run. A page keeps it in memory only. */
  readonly pass = newSecret();
  /** Until some browser has signed in, the printed token is a ticket too. */
  #tickets = [{ value: this.token, until: Infinity }];

  /** For a browser's command line, which any process can read: it buys the token once, and only for a moment. */
  newTicket(): string {
    const value = newSecret();
    this.#tickets.push({ value, until: Date.now() + TICKET_LIFE_MS });
    return value;
  }

  redeem(given: string): string | undefined {
    const valid = this.#tickets.filter(({ until }) => Date.now() <= until);
    if (!valid.some(({ value }) => isSame(given, value))) return undefined;
    this.#tickets = valid.filter(({ value }) => value !== given && value !== this.token);
    return this.browserToken;
  }
}

export const bearerIn = (header = ""): string => /^Bearer (\w+)$/.exec(header)?.[1] ?? "";

/** Refuses a name that only resolves to this machine, and whatever another site makes a browser send. */
export const sameOriginOnly =
  (port: () => number): MiddlewareHandler =>
  async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    const [host = "", origin] = [context.req.header("Host"), context.req.header("Origin")];
    const isOurName = host === `127.0.0.1:${port()}` || host === `localhost:${port()}`;
    if (!isOurName || (origin !== undefined && origin !== `http://${host}`)) return context.text("Forbidden", 403);
    return next();
  };

export const tokenOnly =
  ({ token, browserToken }: Keys): MiddlewareHandler =>
  async (context, next) =>
    [token, browserToken].some((each) => isSame(bearerIn(context.req.header("Authorization")), each))
      ? next()
      : context.text("Unauthorized", 401);
