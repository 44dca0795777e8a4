import { parseJson } from "../../../system/json.ts";
import { isRecord, valueAt } from "../../../system/values.ts";
import { soundsThrowaway } from "../../addresses.ts";
import type { Invocation } from "../../invocation.ts";

/** Buckets whose objects are meant to expire. */
const PASSING = /(?<![a-z])(?:logs?|caches?|artifacts?)(?![a-z])/i;

/** Describes a rule that lets every object of a bucket expire, which deletes them as surely as `rm` does. */
export function expireAll(call: Invocation, bucket = ""): void {
  if (!PASSING.test(bucket) && !soundsThrowaway(bucket)) call.destroy("stored-objects", bucket);
}

/** Describes setting a bucket's lifecycle from JSON in the form of S3 or of Google Cloud Storage. */
export function setLifecycle(call: Invocation, json: string, bucket: string | undefined): void {
  if (rulesIn(json).some(expiresEverything)) expireAll(call, bucket);
}

function rulesIn(json: string): Record<string, unknown>[] {
  const parsed = parseJson(json);
  const config = valueAt(parsed, "lifecycle") ?? parsed;
  const rules = valueAt(config, "Rules") ?? valueAt(config, "rule");
  return Array.isArray(rules) ? rules.filter(isRecord) : [];
}

function expiresEverything(rule: Record<string, unknown>): boolean {
  const { Status, Expiration, Filter, Prefix, action, condition } = rule;
  if (isRecord(action) && isRecord(condition)) {
    const goesByAge = ([key, value]: [string, unknown]): boolean =>
      key === "age" || key === "createdBefore" || (key === "isLive" && value === true);
    return action.type === "Delete" && Object.entries(condition).every(goesByAge);
  }
  const isNarrowed = Boolean(Prefix) || (isRecord(Filter) && Object.values(Filter).some(Boolean));
  return Status === "Enabled" && isRecord(Expiration) && ("Days" in Expiration || "Date" in Expiration) && !isNarrowed;
}
