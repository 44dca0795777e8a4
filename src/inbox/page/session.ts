// How a page comes by this run's token, and finds the next run. `../handover.ts` says why it is done this way.
import { expected } from "../../system/expected.ts";

/** How `fetch` says that the server has gone, and that the page has left. */
export const DISCONNECTED = ["TypeError", "AbortError"];

let token = "";
/** Never stored: once this run has ended, anybody can serve a page that reads this origin's storage. */
let pass: string | undefined;
let isAccepted = false;

/** Another site has sent the browser here, so the token of the other tabs is not for this one. */
const isForeign = document.documentElement.hasAttribute("data-foreign");

export const isSignedIn = (): boolean => isAccepted;

export const send = (path: string, options: RequestInit, secret = token): Promise<Response> =>
  fetch(`/api/${path}`, { ...options, headers: { Authorization: `Bearer ${secret}` } });

/** `undefined` if the secret is refused, or the server has gone. */
async function exchange<T>(method: string, path: string, secret: string): Promise<T | undefined> {
  const response = await send(path, { method }, secret).catch(expected(DISCONNECTED));
  return response?.ok ? response.json() : undefined;
}

/** Takes the secret out of the address. A token that works goes into the storage that this run's tabs share. */
export async function signIn(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1));
  const [printed, ticket] = [given.get("token"), given.get("ticket")];
  if (printed || ticket) history.replaceState(null, "", `/#${given.get("view") ?? "inbox"}`);
  const offered = /^\w+$/.exec(ticket ?? printed ?? "")?.[0];
  const bought = offered && (await exchange<{ token: string }>("POST", "ticket", offered))?.token;
  // The printed token comes last, since it does not lead on to a later run.
  for (const candidate of [
    bought,
    sessionStorage.getItem("token"),
    !isForeign && localStorage.getItem("token"),
    printed,
  ]) {
    if (!candidate || !/^\w+$/.test(candidate)) continue;
    token = candidate;
    const accepted = await exchange<{ pass?: string }>("GET", "pass", token);
    if (!accepted) continue;
    [pass, isAccepted] = [accepted.pass, true];
    // A browser may take the reload of a tab that came from another port for another site's doing.
    for (const storage of [localStorage, sessionStorage]) storage.setItem("token", token);
    return;
  }
  if (!isForeign) addEventListener("storage", () => location.reload());
}

const bytesOf = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

const hexOf = (bytes: ArrayBuffer): string =>
  [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** Whether what listens on this port now is a later run of the person's own inbox. */
async function isSuccessor(secret: string): Promise<boolean> {
  const challenge = crypto.randomUUID();
  const digest = hexOf(await crypto.subtle.digest("SHA-256", bytesOf(secret)));
  const key = await crypto.subtle.importKey("raw", bytesOf(digest), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const wanted = hexOf(await crypto.subtle.sign("HMAC", key, bytesOf(challenge)));
  const proof = fetch(`/api/proof/${challenge}`).then((response) => response.text());
  return (await proof.catch(expected(DISCONNECTED))) === wanted;
}

/** Leaves for the same view in a later run, if there is one. Returns whether there was. */
export async function joinLaterRun(): Promise<boolean> {
  if (!pass || !(await isSuccessor(pass))) return false;
  const next = await exchange<{ origin: string; ticket: string }>("POST", "handover", pass);
  if (next)
    location.replace(`${next.origin}/#${new URLSearchParams({ ticket: next.ticket, view: location.hash.slice(1) })}`);
  return next !== undefined;
}
