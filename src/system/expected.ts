// Errors that are answers. Any other must be thrown on, or recorded with `failures.ts`.

/** Errors by their `code`, such as "ENOENT", or by their `name`. A class would not do: each bundle has its own copy. */
export type ErrorKinds = string | readonly string[];

export const MISSING = ["ENOENT", "ENOTDIR"] as const;

/**
 * What is wrong with a path, so that the agent could not read it either. Running out of descriptors or memory is not
 * among these: taking that for an empty folder would let the folder's removal pass.
 */
// biome-ignore format: one cause a line
export const UNREADABLE = [
  ...MISSING,
  "EACCES", "EPERM", "EBUSY",
  "ELOOP", "ENAMETOOLONG", "EILSEQ", "ERR_INVALID_ARG_VALUE", // no such path can exist
  "EISDIR", "EINVAL", "ENXIO", "ESPIPE", "EAGAIN", "ENOTSUP", "ESRCH", // it is no plain file
  "EIO", "ESTALE", "ENODEV", "ENOTCONN", "EHOSTDOWN", "ETIMEDOUT", "UNKNOWN", // its disk or mount is broken
] as const;

export const UNWRITABLE = [...UNREADABLE, "EEXIST", "EROFS", "ENOSPC", "EDQUOT", "EFBIG"] as const;

/** How a pipe or a socket says that its other end has gone. */
export const HUNG_UP = [
  "EPIPE",
  "EOF",
  "ECONNRESET",
  "ECONNABORTED",
  "ENOTCONN",
  "ERR_STREAM_DESTROYED",
  "ERR_STREAM_WRITE_AFTER_END",
] as const;

export function isOneOf(error: unknown, kinds: ErrorKinds): boolean {
  const { code = "", name = "" } = Object(error) as { code?: string; name?: string };
  return typeof kinds === "string" ? kinds === code || kinds === name : kinds.includes(code) || kinds.includes(name);
}

/** What `work` returns; `undefined` if it throws one of the expected errors. Any other error is thrown on. */
export function expecting<T>(kinds: ErrorKinds, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isOneOf(error, kinds)) return undefined;
    throw error;
  }
}

/** As `expecting`, for a promise's `catch`. */
export const expected =
  (kinds: ErrorKinds) =>
  (error: unknown): undefined => {
    if (!isOneOf(error, kinds)) throw error;
  };

/** Somebody else's pattern; `undefined` if JavaScript does not accept it. */
export const regexOf = (source: string, flags?: string): RegExp | undefined =>
  expecting("SyntaxError", () => new RegExp(source, flags));
