// Made-up credentials, put together at run time so that no scanner takes this repository for a leak.
import { createHash } from "node:crypto";

const ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** Random-looking characters that are the same on every run. */
export function noise(length, seed = "", alphabet = ALPHANUMERIC) {
  const bytes = createHash("shake256", { outputLength: length }).update(`${seed}${length}`).digest();
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join("");
}

export const GITHUB_TOKEN = ["ghp", noise(36)].join("_");

export const FIGMA_TOKEN = ["figd", noise(44)].join("_");

const pem = (kind, lines) => [`-----BEGIN ${kind}-----`, ...lines, `-----END ${kind}-----`, ""].join("\n");

export const KEY_LINES = [noise(64, "a"), noise(64, "b"), `${noise(10, "c")}==`];
export const PRIVATE_KEY = pem("PRIVATE KEY", KEY_LINES);
export const CERTIFICATE = pem("CERTIFICATE", [noise(64, "d"), noise(64, "e")]);
