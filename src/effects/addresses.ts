// What the name of a server, a database or an environment says about it.

const PRODUCTION = /(?<![a-z]|non-?|pre-?)(?:prod|production|prd|live)(?:db)?(?![a-z])/i;
const THROWAWAY = /(?<![a-z])(?:tests?|testing|e2e|tmp|temp|scratch|shadow)(?:db)?(?![a-z])/i;

export const soundsLikeProduction = (...names: readonly (string | undefined)[]): boolean =>
  names.some((name) => PRODUCTION.test(name ?? ""));

export const soundsThrowaway = (name = ""): boolean => THROWAWAY.test(name) && !PRODUCTION.test(name);

export const isLoopback = (host: string): boolean =>
  /^(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal)$/i.test(host);

/** The host of a URL, whose scheme may be missing. */
export const hostIn = (url: string): string => /^(?:\w+:\/\/)?(?:[^/]*@)?(\[.*?\]|[^:/?]*)/.exec(url)?.[1] ?? "";
