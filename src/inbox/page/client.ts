// The page's way to the server.
import { useEffect, useState } from "preact/hooks";
import type { PageWords } from "../../assess/explain/languages/en-page.ts";
import { messageOf } from "../../engine/errors.ts";
import { expected, isOneOf } from "../../system/expected.ts";
import type { Live } from "../api.ts";
import { usePage } from "./context.ts";
import { DISCONNECTED, isSignedIn, joinLaterRun, send } from "./session.ts";

export type Connection = "connecting" | "open" | "lost" | "refused";

const RETRY_MS = 500;

class NotFound extends Error {}

/** Rejects with the server's own words. */
export async function call<T>(method: string, path: string, body?: object): Promise<T> {
  const response = await send(path, { method, body: body && JSON.stringify(body) });
  if (!response.ok) throw new (response.status === 404 ? NotFound : Error)(await response.text());
  return response.json();
}

/** Why a `call` failed, for the person. */
export const problemIn = (error: unknown, t: PageWords, whenGone = t.gone): string =>
  error instanceof NotFound ? whenGone : t.failed(messageOf(error));

async function* linesOf(body: ReadableStream<BufferSource>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}

interface Heard {
  readonly connection: Connection;
  /** Only while it is open. Cards from a server that has gone would look live, and take a click that nobody hears. */
  readonly live?: Live;
}

/** Tells all that the server says, until the page leaves or `signal` aborts. */
async function follow(visible: boolean, signal: AbortSignal, tell: (heard: Heard) => void): Promise<void> {
  while (!signal.aborted) {
    const response = await send(`live?visible=${visible}`, { signal }).catch(expected(DISCONNECTED));
    try {
      for await (const line of response?.ok && response.body ? linesOf(response.body) : [])
        tell({ connection: "open", live: JSON.parse(line) });
    } catch (error) {
      if (!isOneOf(error, DISCONNECTED)) reportError(error);
    }
    if (signal.aborted || (response?.status === 410 && (await joinLaterRun()))) return;
    if (response?.status === 401) return tell({ connection: "refused" });
    tell({ connection: "lost" });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * The server's state. The connection itself says whether the page is visible, so a page that dies stops saying so.
 * A browser allows six connections to one server, so the hidden tabs share one.
 */
export function useLive(): Heard {
  const [heard, setHeard] = useState<Heard>({ connection: "connecting" });
  const visible = useVisible();

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    if (visible) {
      void follow(true, signal, setHeard);
      return () => leaving.abort();
    }
    const hiddenTabs = new BroadcastChannel("live");
    hiddenTabs.onmessage = ({ data }: MessageEvent<Heard>) => isSignedIn() && setHeard(data);
    const tellAll = (news: Heard): void => {
      setHeard(news);
      if (news.connection !== "refused" && !signal.aborted) hiddenTabs.postMessage(news);
    };
    navigator.locks.request("live", { signal }, () => follow(false, signal, tellAll)).catch(expected(DISCONNECTED));
    return () => {
      leaving.abort();
      hiddenTabs.close();
    };
  }, [visible]);
  return heard;
}

export interface Loaded<T> {
  readonly data?: T;
  readonly error?: string;
}

/** What a route gives, fetched again whenever `revision` changes. The last result stays until the next is in. */
export function useData<T>(path: string | undefined, revision?: unknown, whenGone?: string): Loaded<T> {
  const { t } = usePage();
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    if (path === undefined) return;
    let isCurrent = true;
    call<T>("GET", path).then(
      (data) => isCurrent && setLoaded({ data }),
      (error: unknown) => isCurrent && setLoaded({ error: problemIn(error, t, whenGone) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, revision]);
  return loaded;
}
