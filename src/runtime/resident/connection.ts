// The resident's side of one call. `launcher.bash` has the other:
//   > callerToken, newline     < residentToken, newline
//   > environment (see environment.ts), host, block|notify, folder and payload, each ended by a zero byte
//   < w (go on sending), and at last one of:  0 <reply>   2 <reason to block>   c (take the cold path)
import { timingSafeEqual } from "node:crypto";
import type { Socket } from "node:net";
import { expected, HUNG_UP } from "../../system/expected.ts";
import type { Address } from "./address.ts";

export interface LauncherRequest {
  readonly host: string;
  readonly failClosed: boolean;
  readonly cwd: string;
  readonly environment: string;
  readonly payload: string;
}

export const GO_COLD = "c";

const FIELDS = 5;

/** A larger call would keep the others waiting, and its memory would stay with the resident. */
const MAX_BYTES = 512 * 1024;

const TOKEN_MS = 2000;
const CALL_MS = 20_000;

function callIn(bytes: Buffer, ends: readonly number[]): LauncherRequest {
  const field = (index: number, encoding?: BufferEncoding): string =>
    bytes.toString(encoding, (ends[index - 1] ?? -1) + 1, ends[index]);
  const failClosed = field(2) !== "notify";
  return { environment: field(0, "latin1"), host: field(1), failClosed, cwd: field(3), payload: field(4) };
}

/** Reads one call from a caller that knows its token, and sends it the line that `serve` gives. */
export function receive(
  socket: Socket,
  { callerToken, residentToken }: Address,
  serve: (call: LauncherRequest) => Promise<string>,
): void {
  const wanted = Buffer.from(`${callerToken}\n`);
  const chunks: Buffer[] = [];
  const ends: number[] = [];
  let length = 0;
  let timer = setTimeout(() => socket.destroy(), TOKEN_MS);

  const onToken = (chunk: Buffer): void => {
    chunks.push(chunk);
    const heard = Buffer.concat(chunks);
    if (heard.length < wanted.length) return;
    if (heard.length > wanted.length || !timingSafeEqual(heard, wanted)) return void socket.destroy();
    chunks.length = 0;
    clearTimeout(timer);
    timer = setTimeout(() => socket.destroy(), CALL_MS);
    socket.off("data", onToken).on("data", onPart).write(`${residentToken}\n`);
  };

  const onPart = (chunk: Buffer): void => {
    for (let at = chunk.indexOf(0); at >= 0; at = chunk.indexOf(0, at + 1)) ends.push(length + at);
    length += chunk.length;
    if (length <= MAX_BYTES) chunks.push(chunk);
    // Bash holds back its next small write until this one is acknowledged, which silence would delay by 40 ms.
    if (ends.length < FIELDS) return void socket.write("w\n");
    socket.off("data", onPart);
    const reply = length > MAX_BYTES ? Promise.resolve(GO_COLD) : serve(callIn(Buffer.concat(chunks), ends));
    void reply.then((line) => socket.end(`${line}\n`));
  };

  socket.on("data", onToken);
  socket.on("error", expected(HUNG_UP)); // a caller may be cancelled at any moment
  socket.on("close", () => clearTimeout(timer));
}
