import { messageOf } from "../engine/errors.ts";
import { isTooDeep, MAX_DEPTH } from "../system/json.ts";
import { isRecord } from "../system/values.ts";

export const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;

/** A hook's input as an object. Throws, naming the cause, on anything else and on input past the limits. */
export function parsePayload(raw: string): Record<string, unknown> {
  if (Buffer.byteLength(raw) > MAX_PAYLOAD_BYTES) throw new Error("its input is larger than the limit of 16 MB");
  const text = raw.trim(); // which also drops a byte-order mark
  if (text === "") throw new Error("its input is empty");
  if (isTooDeep(text)) throw new Error(`its input is nested more than ${MAX_DEPTH} levels deep`);

  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch (error) {
    // The parser's message may quote the input, secrets and all.
    const where = /at position \d+/.exec(messageOf(error))?.[0];
    throw new Error(`its input is cut off or is not JSON${where ? ` (${where})` : ""}`);
  }
  if (!isRecord(payload)) throw new Error("its input is not a JSON object");
  return payload;
}

/** How the test payloads of `pawl doctor` begin. An agent has no say in the first key of a host's payload. */
const MARK = '{"pawl_probe":true,';

export const asProbe = (payload: object): string => MARK + JSON.stringify(payload).slice(1);

export const isProbe = (payload: string): boolean => payload.startsWith(MARK);
