// The page's way to the server.
import { useEffect, useState } from "preact/hooks";
import { expected, isOneOf } from "../../system/expected.ts";
import type { Live } from "../api.ts";

export type Connection = "connecting" | "open" | "lost" | "refused";

const RETRY_MS = 1500;

/** How `fetch` says that the server has gone, and that the page has left. */
const DISCONNECTED = ["TypeError", "AbortError"];

/** Moves the address's secret into this tab's own storage, where no other port or tab can read it. */
export async function signIn(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1));
  const [token, ticket] = [given.get("token"), given.get("ticket")];
  if (!token && !ticket) return;
  history.replaceState(null, "", "/");
  sessionStorage.setItem("token", token ?? ticket ?? "");
  if (token) return;
  const response = await send("ticket", { method: "POST" }).catch(expected(DISCONNECTED));
  sessionStorage.setItem("token", response?.ok ? (await response.json()).token : "");
}

const send = (path: string, options: RequestInit): Promise<Response> =>
  fetch(`/api/${path}`, { ...options, headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}` } });

/** Rejects with the server's own words. */
export async function call<T>(method: string, path: string, body?: object): Promise<T> {
  const response = await send(path, { method, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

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

/** The server's state. The connection itself says whether the page is visible, so a page that dies stops saying so. */
export function useLive(): { live?: Live; connection: Connection } {
  const [live, setLive] = useState<Live>();
  const [connection, setConnection] = useState<Connection>("connecting");
  const visible = useVisible();

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    async function follow(): Promise<void> {
      const response = await send(`live?visible=${visible}`, { signal }).catch(expected(DISCONNECTED));
      if (response?.status === 401) return setConnection("refused");
      try {
        for await (const line of response?.ok && response.body ? linesOf(response.body) : []) {
          setLive(JSON.parse(line));
          setConnection("open");
        }
      } catch (error) {
        if (!isOneOf(error, DISCONNECTED)) reportError(error);
      }
      if (signal.aborted) return;
      setConnection("lost");
      setTimeout(follow, RETRY_MS);
    }
    void follow();
    return () => leaving.abort();
  }, [visible]);
  return { live, connection };
}

export interface Loaded<T> {
  readonly data?: T;
  readonly error?: string;
}

/** What a route gives, fetched again whenever `revision` changes. The last result stays until the next is in. */
export function useData<T>(path: string, revision?: unknown): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    let isCurrent = true;
    call<T>("GET", path).then(
      (data) => isCurrent && setLoaded({ data }),
      (error: Error) => isCurrent && setLoaded({ error: error.message }),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, revision]);
  return loaded;
}
